"""Transcripts. One spoken sentence says little, so they are read in short exchanges."""

import re
from itertools import pairwise

from deep_researcher.text.language import is_english
from deep_researcher.text.markup import plain
from deep_researcher.text.sentences import sentence_spans
from deep_researcher.text.speech import TURN, speaker_of, time_of
from deep_researcher.text.words import one_line, word_count

_HESITATION = re.compile(r"(?i)\{\w+\}|\b(?:uh-huh|um|uh|erm?|m+-?hm+|hmm+|mm)\b(?: [,.])?")
_FILLER = re.compile(r"\b[Uu][mh]\b")
_STUTTER = re.compile(r"(?i)\b([a-z']+)(?: \1\b)+")
_ASSENT = re.compile(r"(?i)(?:\W*\b(?:yeah|yes|yep|right|okay|ok|sure|oh|ah|well|so)\b)*\W*")
_EXCHANGE_WORDS = 40
_TURN_WORDS = 20
_SHORTEST_TURN = 3


def is_dialogue(text: str) -> bool:
    """Whether its lines open with labels that recur, or it is speech."""
    speakers = [turn["name"] for turn in TURN.finditer(text) if turn["name"]]
    return len(set(speakers)) < len(speakers) or _is_verbatim(text)


def _is_verbatim(text: str) -> bool:
    """Speech as it was spoken. In German, "um" is a word."""
    return len(_FILLER.findall(text)) > 1 and is_english(text)


def exchanges(text: str, opening: str = "") -> list[tuple[str, str, str]]:
    """Each as an exact slice of the text, as its speakers' words without the hesitations, and
    with who began it and when. `opening` says that for a text that starts in mid-turn.

    In a tidy transcript, no exchange goes on past its turn.
    """
    verbatim = _is_verbatim(text) or " .\n" in text
    turns = list(TURN.finditer(text))
    ends = [*(turn.start() for turn in turns), len(text)]
    found: list[tuple[str, str, str]] = []
    said = last = who = ""
    first = closing = 0
    asked = False
    for turn, end in zip([None, *turns], ends, strict=True):
        start = turn.end() if turn else 0
        speaker = speaker_of(turn) if turn else re.sub(r"(?:^| at )[\d:]+$", "", opening)
        label = " at ".join(filter(None, (speaker, time_of(turn)))) if turn else opening
        speaker = speaker or "A speaker" * verbatim
        for left, right in sentence_spans(text[start:end]):
            words = (_fluent if verbatim else plain)(text[start + left : start + right])
            if not _says_something(words, verbatim, answers=asked):
                continue
            if not said:
                first, who = turn.start("label") if turn and not left else start + left, label
            said += f" {speaker}: {words}" if speaker and speaker != last else f" {words}"
            last, closing, asked = speaker, start + right, words.endswith("?")
            if word_count(said) >= (_EXCHANGE_WORDS if verbatim else _TURN_WORDS):
                found.append((text[first:closing], said.strip(), who))
                said = last = ""
        if said and (end == len(text) or not (verbatim or (asked and word_count(said) < 12))):
            found.append((text[first:closing], said.strip(), who))
            said = last = ""
    return found


def turns_in(exchange: str, transcript: str) -> list[str]:
    """An exchange as it is read, cut before each of the transcript's speakers."""
    speakers = sorted({speaker_of(turn) for turn in TURN.finditer(transcript)} - {""})
    labels = "|".join(map(re.escape, sorted(speakers, key=len, reverse=True))) or "(?!)"
    starts = sorted({0, *(found.start() for found in re.finditer(rf"\b(?:{labels}): ", exchange))})
    return [exchange[a:b].strip() for a, b in pairwise([*starts, len(exchange)])]


def _says_something(words: str, verbatim: bool, *, answers: bool) -> bool:
    """ "Yes" does only after a question, and "Mm-hmm" never."""
    bare = re.sub(r"[^\w ]", "", _HESITATION.sub("", words)).strip()
    is_aside = word_count(bare) < _SHORTEST_TURN if verbatim else _ASSENT.fullmatch(bare)
    return bool(bare) and (answers or not is_aside)


def _fluent(speech: str) -> str:
    speech = re.sub(r"(?<=\b[A-Z])_|(?<=_[A-Z])_", "", speech)  # Spelt out, as in T_V_.
    text = _STUTTER.sub(r"\1", one_line(_HESITATION.sub("", speech)))
    return re.sub(r" (?=[,.?!])", "", text).lstrip(",. ")
