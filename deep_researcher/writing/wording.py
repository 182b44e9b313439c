"""Slips of grammar that a small model makes when it shortens, and that entailment lets pass."""

import re
from collections import Counter

from deep_researcher.text.words import STOP_WORDS, stem, words

_NOUN_OPENING = re.compile(r"The \w+(?:tion|sion|ment|ing) of\b")
_PRONOUNS = ("it", "he", "she", "they")
_PERFECT = re.compile(r"(?<!to )\b(?:has|have) (?:been|\w+ed)\b")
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
    if _PERFECT.search(draft) and not theirs.keys() & {"has", "have", "having", "been"}:
        return "it changes the tense"
    return _changed_subject(draft, source)


def _changed_subject(draft: str, source: str) -> str:
    """The model sees one sentence, so it can only guess what an opening pronoun stands for."""
    own, theirs = words(draft), words(source)
    if len(own) < 2 or not theirs or theirs[0] not in _PRONOUNS:
        return ""
    if own[0] == "the" and stem(own[1]) not in map(stem, theirs):
        return f'it takes "{theirs[0]}" to mean "the {own[1]}"'
    # From "It lost its funds, causing a panic" comes "It caused a panic", with another "it".
    results = {stem(word) for word in re.findall(r", (\w+ing)\b", source)}
    return f'it changes who "{own[1]}"' if own[0] == theirs[0] and stem(own[1]) in results else ""


def _echo(word: str) -> str:
    """The word as a part of itself: "a conflict in the border conflict"."""
    if word in STOP_WORDS or not word.isalpha():
        return "(?!)"
    return rf"\b{word} (?:in|of) (?:the )?(?:\S+ )?{word}\b"
