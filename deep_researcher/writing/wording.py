"""Slips of grammar that a small model makes when it shortens, and that entailment lets pass."""

import re
from collections import Counter

from deep_researcher.text.words import STOP_WORDS, words

_NOUN_OPENING = re.compile(r"The \w+(?:tion|sion|ment|ing) of\b")
_FINITE = re.compile(
    r"\b(?:is|are|was|were|has|have|had|can|may|must|will|would|could|led|leads|causes|means)\b"
)


def slip(draft: str, source: str) -> str:
    """What is wrong with an English rewording, or ""."""
    if _NOUN_OPENING.match(draft) and not _NOUN_OPENING.match(source) and not _FINITE.search(draft):
        return "it has no verb"
    own, theirs = Counter(words(draft)), Counter(words(source))
    for word, count in own.items():
        if word.endswith("s") and word not in theirs and theirs[re.sub("e?s$", "ed", word)]:
            return "it changes the tense"
        if count > max(theirs[word], 1) and re.search(_echo(word), draft, re.I):
            return f'it says "{word}" twice'
    for name in re.findall(r", (?:on|in|at|during) ([A-Z]\w+)", source):
        if f", {name}" in draft and f", {name}" not in source:
            return f'it drops the word before "{name}"'
    return ""


def _echo(word: str) -> str:
    """The word as a part of itself: "a conflict in the border conflict"."""
    if word in STOP_WORDS or not word.isalpha():
        return "(?!)"
    return rf"\b{word} (?:in|of) (?:the )?(?:\S+ )?{word}\b"
