"""A model's reply as whole sentences, without the markup and sources that it made up."""

import re

from deep_researcher.text.markup import plain
from deep_researcher.text.sentences import is_finished, split_sentences
from deep_researcher.text.words import word_count

_SOURCE_LIST = re.compile(
    r"^\W*(?:references?|sources?|bibliography|citations|works cited|footnotes)\W*(?::.*)?$",
    re.I | re.M,
)
_NOT_PROSE = re.compile(
    r"^\s*(?:#.*|\*\*[^*\n]+\*\*:?|```.*|\[\^?\d+\].*|.*:|[-=_*]{3,})\s*$", re.M
)
_LABEL = re.compile(r"^\s*(?:paragraph|summary|answer|sentence|rewritten|text)\s*:", re.I)
_MARKER = re.compile(r"\s*(?:(?<!\w)\[\^?\d+(?:\s*[,–-]\s*\d+)*\]|\((?:source|note) \d+\))", re.I)
_ADDRESS = re.compile(r"\s*[(<]?(?:https?://|www\.)[^\s)>]*[\w/][)>]?")
_LAST_CLAUSE = re.compile(
    r"(?:, (?:which|thus|thereby|\w{3,}ing)|,? (?:\w+ly )?(?:due to|because)) [^,]*$"
)
_SHORTEST_CLAIM = 5


def drafted_sentences(reply: str, evidence: str) -> list[str]:
    """An unfinished sentence is dropped. An address stays only if the evidence has it."""
    text = _NOT_PROSE.sub("", _SOURCE_LIST.split(_LABEL.sub("", reply))[0])
    text = re.sub(r"\n(?=\s*(?:[-*•]|\d{1,2}[.)])\s)", "\n\n", text)
    text = "\n\n".join(plain(block) for block in re.split(r"\n\s*\n", text))
    text = _MARKER.sub(lambda found: found[0] if found[0].strip() in evidence else "", text)
    text = _ADDRESS.sub(lambda found: found[0] if found[0].strip(" (<>)") in evidence else "", text)
    whole = [s for s in split_sentences(text) if is_finished(s) and word_count(s) >= 3]
    return list(dict.fromkeys(whole))


def without_last_clause(sentence: str) -> str:
    """Without a closing reason or comment, as in ", making it cheap". Empty if it has none."""
    shorter = _LAST_CLAUSE.sub(".", sentence)
    return shorter if shorter != sentence and word_count(shorter) >= _SHORTEST_CLAIM else ""
