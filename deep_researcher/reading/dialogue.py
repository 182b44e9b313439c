"""Transcripts. One spoken sentence says little, so they are read in short exchanges."""

import re

from deep_researcher.text.markup import plain
from deep_researcher.text.sentences import sentence_spans
from deep_researcher.text.words import one_line, word_count
from deep_researcher.verify.language import likely_languages

_SPEAKER = re.compile(r"^([^\W\d_][\w .'’-]{0,30}): +", re.M)
_HESITATION = re.compile(r"(?i)\{\w+\}|\b(?:um|uh|erm?|mm-hmm|hmm)\b(?: [,.])?")
_FILLER = re.compile(r"\b[Uu][mh]\b")
_STUTTER = re.compile(r"(?i)\b([a-z']+)(?: \1\b)+")
_EXCHANGE_WORDS = 40
_SHORTEST_TURN = 3


def is_dialogue(text: str) -> bool:
    """Whether its lines open with labels that recur, or it is speech."""
    speakers = _SPEAKER.findall(text)
    return len(set(speakers)) < len(speakers) or _is_verbatim(text)


def _is_verbatim(text: str) -> bool:
    """Speech as it was spoken. In German, "um" is a word."""
    return len(_FILLER.findall(text)) > 1 and "en" in likely_languages(text)


def exchanges(text: str) -> list[tuple[str, str]]:
    """Each as an exact slice of the text, and as its speakers' words without the hesitations.

    In a tidy transcript, each sentence stands by itself.
    """
    verbatim = _is_verbatim(text) or " .\n" in text
    labels = list(_SPEAKER.finditer(text))
    starts = [0, *(label.end() for label in labels)]
    ends = [*(label.start() for label in labels), len(text)]
    found: list[tuple[str, str]] = []
    opening, said, last = None, "", ""
    for label, start, end in zip([None, *labels], starts, ends, strict=True):
        for left, right in sentence_spans(text[start:end]):
            words = (_fluent if verbatim else plain)(text[start + left : start + right])
            is_aside = word_count(re.sub(r"[^\w ]", "", words)) < _SHORTEST_TURN
            if not words or (verbatim and is_aside and not said.endswith("?")):
                continue
            if opening is None:
                opening = label.start() if label and not left else start + left
            speaker = label[1] if label else "A speaker" * verbatim
            said += f" {speaker}: {words}" if speaker and speaker != last else f" {words}"
            last, closing = speaker, start + right
            if word_count(said) >= _EXCHANGE_WORDS or not verbatim:
                found.append((text[opening:closing], said.strip()))
                opening, said, last = None, "", ""
    return found if opening is None else [*found, (text[opening:closing], said.strip())]


def _fluent(speech: str) -> str:
    text = _STUTTER.sub(r"\1", one_line(_HESITATION.sub("", speech)))
    return re.sub(r" (?=[,.?!])", "", text).lstrip(",. ")
