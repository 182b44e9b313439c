"""Bibliographies, contents lists and indexes, which match many queries and support no claim."""

import re
from functools import lru_cache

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


def reads_as_prose(text: str) -> bool:
    """Under "References" or "Index", a manual may well explain references or an index."""
    words = text.split()
    lower = sum(word.islower() for word in words)
    return (
        len(words) >= 6
        and lower > 0.6 * len(words)
        and text.rstrip("\"”')").endswith((".", ":", "!", "?"))
        and not text.startswith("[")
        and not _SIGNS.search(text)
    )


def is_entry(text: str) -> bool:
    """A reference or a line of a contents list, whatever heading it stands under."""
    if text[-1] in "0123456789ivx" and _LEADER.search(text[-40:]):
        return True
    return bool(_ENTRY.match(text) and _YEAR.search(text)) and len(text) < 600
