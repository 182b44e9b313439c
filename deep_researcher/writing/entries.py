"""Text that needs its heading: a manual's entry starts with a verb, and a row has bare cells."""

import re

from deep_researcher.evidence import Passage

# An identifier, an option, or a word with its type or arguments after it.
_TERM = re.compile(r"(?:[\w.]+_\w+|--?\w[\w-]*)(?=$|,| ?\()|[a-z][\w.]*(?= ?\()")
_VERB_FIRST = re.compile(
    r"(?!(?:Sometimes|Perhaps|Besides|Whereas|Thus|Nowadays|Plus|Was|Does)\b|\w+(?:ss|wards)\b)"
    r"[A-Z][a-z]{2,}s (?:or [a-z]+s )?(?:an?|the|whether|how|true|false)\b"
)
_COLUMNS = re.compile(r"(?:^| )\((.* \| .*)\)$")


def term_of(passage: Passage) -> str:
    """What the passage defines, if it is such an entry."""
    term = _TERM.match(passage.heading.rpartition(": ")[2].replace("`", ""))
    return term[0] if term and passage.kind == "prose" and _VERB_FIRST.match(passage.text) else ""


def section_of(passage: Passage) -> str:
    """Its heading, without an entry's term or a table's column names."""
    heading = (term_of(passage) and passage.heading.rpartition(": ")[0]) or passage.heading
    return _COLUMNS.sub("", heading)


def with_term(term: str, opening: str) -> str:
    return f"{term} {opening[0].lower()}{opening[1:]}"


def with_columns(row: str, passage: Passage) -> str:
    """A Markdown row as "Column: cell; …", or "" if it is none or its cells do not line up."""
    columns = _COLUMNS.search(passage.heading)
    header = columns[1] if columns else passage.heading
    if passage.kind != "row" or " | " not in header:
        return ""
    names, cells = (
        [cell.strip() for cell in text.strip(" |").split("|")] for text in (header, row)
    )
    if len(names) != len(cells):
        return ""
    named = (f"{n}: {cell}" if n else cell for n, cell in zip(names, cells, strict=True) if cell)
    return "; ".join(cell.rstrip(".") for cell in named) + "."
