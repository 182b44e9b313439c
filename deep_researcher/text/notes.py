"""Footnotes as Markdown and reST write them."""

import re

MARKER = re.compile(r"\[\^([\w-]+)\](?!: )| ?\[(\d+|#[\w-]+)\]_")
NOTE = re.compile(r"\[\^([\w-]+)\]: +|\.\. +\[(\d+|#[\w-]+)\]\s+")
NOTES_AT = "; notes: "
"""In a passage's locator, between its own place and that of its notes."""


def label_in(match: re.Match[str]) -> str:
    return match[1] or match[2]
