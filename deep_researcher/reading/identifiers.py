"""What is said of KX-4471-A must never answer a question about KX-4471-B.

Nor may one clause answer for another, or one speaker.
"""

import re
from collections.abc import Sequence

from deep_researcher.reading.facts import Fact

_CODE = re.compile(r"(?<![\w.])[A-Za-z\d]+(?:[-‐‑–_/][A-Za-z\d]+|\.\d+)*")
_MODEL = re.compile(r"\b([A-Z][A-Za-z]+|(?i:no\.|number|order|invoice|ticket)) #?(\d+(?:\.\d+)*)\b")
_CLAUSE = re.compile(
    r"(?i)(?:\b(?:clause|section|article|paragraph) |§ ?)(\d+(?:\.\d+)*(?:\(\w+\))?)"
)
_PERIOD = re.compile(
    r"(?i)(?:[fc]y|q\d|h\d)?\W?(?:19|20)\d\d(?:s|\W?q\d)?|fy\d\d|\d+(?:\W?[a-z]+)+"
)
_MONTH = re.compile(
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:\w*(?:ary|ber)|ch|il|e|y|ust)?"
)
_SPEAKER = re.compile(r"(?:^|[.?!] )([^.?!:]{1,40}): ")
_ASKED_OF = r"\b(?:does|did|has|would|ccording to) (?:the )?{0}\b(?!['’])|{0}['’]s (?:view|opinion)"

Identifier = tuple[str, str]
"""Its family, within which others look alike, and its letters and digits."""


def without_lookalikes(question: str, lines: Sequence[Fact]) -> list[Fact]:
    """Less the lines that are about another identifier of the same form as one in the question."""
    if clauses := _CLAUSE.findall(question):
        # Many clauses cite a number. Only one has it.
        own = [line for line in lines if any(_is_numbered(line, number) for number in clauses)]
        lines = own or lines
    speakers = {name for line in lines for name in _SPEAKER.findall(line.speech)}
    if named := [n for n in speakers if re.search(_ASKED_OF.format(re.escape(n)), question)]:
        lines = [f for f in lines if not f.speech or any(name in f.speech for name in named)]
    if not (asked := _identifiers(question)):
        return list(lines)
    families, codes = {family for family, _ in asked}, {code for _, code in asked}

    def among(text: str) -> set[str]:
        return {code for family, code in _identifiers(text) if family in families or code in codes}

    kept = []
    for line in lines:
        # A line that names none is about the last one named before it, or in its headings.
        before = line.passage.text.partition(line.quote)[0] if line.passage.kind == "prose" else ""
        texts = (line.shown, *reversed(re.split(r"(?<=\.)\s+", before)), line.passage.context)
        about = next(filter(None, map(among, texts)), set())
        if not about or about & codes:
            kept.append(line)
    return kept


def _is_numbered(line: Fact, number: str) -> bool:
    own = rf"(?:^|: )(?:Clause |Section |Article |§ ?)?{re.escape(number)}(?![\d,]|\.\d)"
    return any(re.search(own, text) for text in (line.passage.caption, line.passage.heading))


def _identifiers(text: str) -> list[Identifier]:
    found = [
        (name.lower(), name.lower() + number)
        for name, number in _MODEL.findall(text)
        if not (_PERIOD.fullmatch(number) or _MONTH.fullmatch(name.lower()))
    ]
    for token in _CODE.findall(text):
        code = re.sub(r"[^a-z\d.]", "", token.lower())
        if (
            len(code) > 3
            and re.search(r"[a-z]\W?\d|\d[a-z]", code)
            and not _PERIOD.fullmatch(token)
        ):
            # A suffix may come and go, as in KX-4471 and KX-4471-A.
            family = re.sub(r"\d+", "9", re.sub(r"[a-z]+", "a", code))
            found.append((family.removesuffix("a"), code))
    return found
