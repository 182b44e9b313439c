"""Text that needs its heading: a manual's entry starts with a verb, and a row has bare cells."""

import re

from deep_researcher.evidence import Passage
from deep_researcher.text.terms import heading_term

_VERB_FIRST = re.compile(
    r"(?!(?:Sometimes|Perhaps|Besides|Whereas|Thus|Nowadays|Plus|Was|Does)\b|\w+(?:ss|wards)\b)"
    r"[A-Z][a-z]{2,}s (?:or [a-z]+s )?(?:an?|the|whether|how|true|false)\b"
)
_THIS_TERM = re.compile(
    r"\b[Tt]his (?:parameter|setting|option|variable|flag)"
    r"(?=[,.;]| (?:is|was|has|can|may|must|should|will|only|on|off|to|[a-z]+s (?:an?|the))\b)"
    r"|(?<=^When )(?=(?:enabled|disabled|set|on|off|true|false)(?:,| to ))"
)
# Under "open(file, mode)", "this parameter" is one of the arguments.
_SETTING = re.compile(r"[^(]*(?: \((?:boolean|bool|integer|int|string|enum|floating point)\))?")
_COLUMNS = re.compile(r"(?:^| )\((.* \| .*)\)$")


def term_of(passage: Passage) -> str:
    """What the passage defines, if it is such an entry."""
    opens_with_a_verb = passage.kind == "prose" and _VERB_FIRST.match(passage.text)
    return heading_term(passage.heading) if opens_with_a_verb else ""


def section_of(passage: Passage) -> str:
    """Its heading, without an entry's term or a table's column names."""
    heading = (term_of(passage) and passage.heading.rpartition(": ")[0]) or passage.heading
    return _COLUMNS.sub("", heading)


def with_term(term: str, opening: str) -> str:
    return f"{term} {opening[0].lower()}{opening[1:]}"


def with_term_named(sentence: str, passage: Passage) -> str:
    """With the entry's term for "this setting", or "" if the sentence has no such words."""
    term = heading_term(passage.heading)
    is_setting = term and _SETTING.fullmatch(passage.heading.rpartition(": ")[2])
    if not is_setting or term in sentence or not _THIS_TERM.search(sentence):
        return ""
    return _THIS_TERM.sub(lambda found: term if found[0] else f"{term} is ", sentence, count=1)


def with_columns(row: str, passage: Passage) -> str:
    """A Markdown row as "Column: cell; …", or "" if it is none or its cells do not line up."""
    columns = _COLUMNS.search(passage.heading)
    header = columns[1] if columns else passage.heading
    if " | " not in header:
        return ""
    names, cells = (
        [cell.strip() for cell in text.strip(" |").split("|")] for text in (header, row)
    )
    if len(names) != len(cells):
        return ""
    named = (f"{n}: {cell}" if n else cell for n, cell in zip(names, cells, strict=True) if cell)
    return "; ".join(cell.rstrip(".") for cell in named) + "."
