"""A source's words without the inline markup that its file keeps around them."""

import re

from deep_researcher.text.markers import without_markers
from deep_researcher.text.words import one_line

_CODE = re.compile(r"(`[^`]+`)")
_BEFORE_CODE = [
    (re.compile(r"^[^\S\n]*>+ ?", re.M), ""),
    (re.compile(r"\A\s*(?:[-*+•]|\d{1,2}[.)])\s+"), ""),
    (re.compile(r"(?::[\w:-]+:)`([^`<]+?)\s*<[^`>]+>`"), r"\1"),
    (re.compile(r"`([^`<]+?)\s*<[^`>]+>`__?"), r"\1"),
    (re.compile(r"(?::[\w:-]+:)`[~!]?([^`]+)`"), r"`\1`"),
    (re.compile(r"``([^`]+)``"), r"`\1`"),
    (re.compile(r"(?<![\w\]])!?\[([^\[\]]*)\]\((?:[^()\s]|\([^()\s]*\))*\)"), r"\1"),
]
_OUTSIDE_CODE = [
    (re.compile(r"(?<![\w*])(\*{1,3})(?=\w)([^*]+?)(?<=\S)\1(?![\w*])"), r"\2"),
    (re.compile(r"\[(?:\^\w+|citation needed|note \d+|clarification needed)\]"), ""),
    (re.compile(r"(?<=[.,;:!?\"”])(?:\[(?:\d+|[a-z])\])+"), ""),
    (re.compile(r"(?<=[.,]):\d+(?:[–-]\d+)?(?=\s|$)"), ""),
]


def plain(text: str) -> str:
    """One line with no links, emphasis, bullet or note markers. Code keeps single backticks."""
    for pattern, replacement in _BEFORE_CODE:
        text = pattern.sub(replacement, text)
    parts = _CODE.split(text)
    for pattern, replacement in _OUTSIDE_CODE:
        parts[::2] = [pattern.sub(replacement, part) for part in parts[::2]]
    return without_markers(one_line("".join(parts)))
