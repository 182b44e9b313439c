"""What kind of thing a topic is."""

import re

_ASKS = re.compile(r"\W*(who|whom|whose|what|which|when|where|why|how)\b", re.I)


def is_question(text: str) -> bool:
    return text.rstrip().endswith(("?", "？", "؟")) or bool(_ASKS.match(text))
