"""Takes a model's reasoning out of its reply."""

from __future__ import annotations

import re

_TAG = re.compile(r"<(/?)(?:think|thinking)>", re.IGNORECASE)


def strip_thinking(text: str) -> str:
    kept: list[str] = []
    depth = start = 0
    for tag in _TAG.finditer(text):
        if not tag[1]:
            if not depth:
                kept.append(text[start : tag.start()])
            depth += 1
        elif depth:
            depth -= 1
        else:
            # The chat template opened the block, so everything so far was reasoning.
            kept.clear()
        start = tag.end()
    if not depth:
        kept.append(text[start:])
    answer = "".join(kept)
    # Joining the pieces can spell a new tag, and what surrounds that cannot be trusted.
    return "" if _TAG.search(answer) else answer.strip()
