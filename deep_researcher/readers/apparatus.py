"""Bibliographies, contents lists and indexes, which match many queries and support no claim."""

import re
from collections.abc import Iterator
from functools import lru_cache

from deep_researcher.evidence import Block
from deep_researcher.text.sentences import is_finished

_HEADING = re.compile(
    r"\W*(?:(?:[\dIVX]+|[A-Z])[.\d]*\s+)?(?:"
    r"references?(?: cited| and notes| list)?|notes and references|(?:select(?:ed)? )?bibliography"
    r"|works cited|literature(?: cited)?|citations|sources|further reading|external links|see also"
    r"|(?:table of )?contents|list of (?:figures|tables)|index|indices and tables"
    r"|literatur(?:verzeichnis)?|inhalt(?:sverzeichnis)?|stichwortverzeichnis|einzelnachweise"
    r"|références|bibliographie|table des matières|referencias|bibliograf[ií]a|índice"
    r"|参考文献|目录|目次)\W*",
    re.I,
)
_CONTENTS = re.compile("contents|list of|ind[ei]|índice|inhalt|matières|目", re.I)
_SIGNS = re.compile(
    r"https?://|\bdoi\b|\bISBN\b|\barXiv\b|\bet al\b|\bpp?\. ?\d|\bRetrieved\b|\b[Vv]ol\. ?\d"
    r"|[(,.] ?(?:1[6-9]|20)\d\d[a-z]?[).,;]|[A-Z]\w+, [A-Z]\.|\b[A-Z]\. [A-Z]\w+,|\d\(\d+\)"
)
_ENTRY = re.compile(
    r"(?:\[\w{1,12}\]|\d{1,3}\.)?\s*"
    r"(?:[A-Z][\w'’-]+, (?:[A-Z]\.[ -]?)+(?:[,:(&]|and |et al)|(?<=[\].] )(?:[A-Z]\. ?)+[A-Z]\w+,)"
)
_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d[a-z]?\b")
_LEADER = re.compile(r"(?:\. ?){4}\s*(?:\d+|[ivx]+)$", re.M)


@lru_cache(maxsize=256)
def is_apparatus_heading(heading: str) -> bool:
    return len(heading) < 40 and bool(_HEADING.fullmatch(heading))


def without_apparatus(blocks: list[Block]) -> Iterator[Block]:
    heading, listed = "", False
    for block in blocks:
        if block.heading != heading:
            heading, listed = block.heading, is_apparatus_heading(block.heading)
        if not block.text or (block.kind == "prose" and _is_entry(block.text)):
            continue
        if listed and block.kind != "code":
            if _is_listed(block):
                continue
            # Where the next heading was not recognised, the body's prose shows that it has begun.
            listed = block.kind == "row" or len(block.text) < 150
        yield block


def _is_listed(block: Block) -> bool:
    """Under "References" or "Index", a manual may well explain references or an index."""
    text = block.text
    if block.kind == "row":
        return ": " not in text and text[-1].isdigit()
    words = text.split()
    finished = is_finished(text[-40:]) or text.endswith(":")
    if _CONTENTS.search(block.heading):
        return not finished or len(words) < 6
    wordy = len(words) >= 6 and sum(word.islower() for word in words) > 0.6 * len(words)
    return not (finished and wordy) or text.startswith("[") or bool(_SIGNS.search(text))


def _is_entry(text: str) -> bool:
    """A reference or a line of a contents list, whatever heading it stands under."""
    if text[-1] in "0123456789ivx" and _LEADER.search(text[-40:]):
        return True
    return len(text) < 600 and "." in text[:40] and bool(_ENTRY.match(text) and _YEAR.search(text))
