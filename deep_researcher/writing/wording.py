"""Slips of grammar and sense that a small model makes when it shortens, and entailment misses."""

import re
from collections import Counter
from itertools import product

from deep_researcher.text.words import STOP_WORDS, covered, stem, stems, words

_NOUN_OPENING = re.compile(r"The \w+(?:tion|sion|ment|ing) of\b")
_PRONOUNS = ("it", "he", "she", "they")
_PERFECT = re.compile(r"(?<!to )\b(?:has|have) (?:been|\w+ed)\b")
_VERBS = "is|are|was|were|has|have|had|can|may|must|will|would|could|led|leads|causes|means"
_FINITE = re.compile(rf"\b(?:{_VERBS})\b")
_SUBJECT = re.compile(rf"((?:[A-Za-z]+ ){{0,3}}?[A-Za-z]+) (?:{_VERBS})\b")
_SETTING = re.compile(r"(?:If|When|Once|Until|Before|As long as) ([^,]+),")


def slip(draft: str, source: str) -> str:
    """What is wrong with an English rewording, or ""."""
    if _NOUN_OPENING.match(draft) and not _NOUN_OPENING.match(source) and not _FINITE.search(draft):
        return "it has no verb"
    own, theirs = Counter(words(draft)), Counter(words(source))
    for word, count in own.items():
        if word.endswith("s") and word not in theirs and _is_past_in(word, source):
            return "it changes the tense"
        if count > max(theirs[word], 1) and re.search(_echo(word), draft, re.I):
            return f'it says "{word}" twice'
    for name in re.findall(r"[A-Z][a-z]+ [A-Z][a-z]+", draft):
        if draft.count(name) > max(source.count(name), 1):
            return f'it says "{name}" twice'
    for name in re.findall(r", (?:on|in|at|during) ([A-Z]\w+)", source):
        if f", {name}" in draft and f", {name}" not in source:
            return f'it drops the word before "{name}"'
    if _PERFECT.search(draft) and not theirs.keys() & {"has", "have", "having", "been"}:
        return "it changes the tense"
    setting = _SETTING.match(source)
    if setting and stems(setting[1]) and covered(setting[1], draft) < 0.25:
        return f'it drops "{setting[0].rstrip(",")}"'
    if draft.endswith("?"):
        return "it is a question"
    rules = (_guessed_pronoun, _widened_subject, _changed_identifier, _garbled_word)
    return next(filter(None, (rule(draft, source) for rule in rules)), "")


def _is_past_in(verb: str, source: str) -> bool:
    """The "limited" of "is limited by" is no past tense of "limits"."""
    past = re.sub("e?s$", "ed", verb)
    return past in words(source) and not re.search(rf"\b(?:is|are|be) (?:\w+ )?{past}\b", source)


def _changed_identifier(draft: str, source: str) -> str:
    """A reader will type it, so it must keep every letter."""
    own, theirs = re.findall(r"\w+", draft), re.findall(r"\w+", source)
    for name in (name for name in theirs if name not in own):
        spelt_out = "_" in name.strip("_") and " ".join(words(name.replace("_", " "))[:2])
        recased = "_" in name and name.lower() in map(str.lower, own)
        clipped = any(len(w) > 7 and w not in theirs and name[3:].endswith(w) for w in own)
        added = spelt_out and spelt_out in draft.lower() and spelt_out not in source.lower()
        was_subject = name == theirs[0] and "_" in name.strip("_")
        if recased or clipped or added or was_subject:
            return f'it changes "{name}"'
    return ""


def _garbled_word(draft: str, source: str) -> str:
    """A rare word is several tokens long, and the model can lose its way among them."""
    own, theirs = set(words(draft)), set(words(source))
    for word, meant in product(sorted(own - theirs), sorted(theirs - own)):
        if min(len(word), len(meant)) > 11 and (word[:6], word[-5:]) == (meant[:6], meant[-5:]):
            return f'it changes "{meant}"' if abs(len(word) - len(meant)) > 1 else ""
    return ""


def _widened_subject(draft: str, source: str) -> str:
    """What holds for "exception messages" need not hold for "exceptions"."""
    own, theirs = _SUBJECT.match(draft), _SUBJECT.match(source)
    if not (own and theirs) or not theirs[1].split()[-1].islower():
        return ""
    *modifiers, head = map(stem, words(theirs[1]))
    if stem(words(own[1])[-1]) in modifiers and head not in map(stem, words(draft)):
        return f'it says of "{own[1]}" what the source says of "{theirs[1]}"'
    return ""


def _guessed_pronoun(draft: str, source: str) -> str:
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
    return rf"\b{word} (?:in|of|or|and) (?:the )?(?:\S+ )?{word}\b"
