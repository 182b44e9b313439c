"""A manual's entry names its term in the heading alone, and then starts with a verb."""

import re

from deep_researcher.evidence import Passage

# An identifier, an option, or a word with its type or arguments after it.
_TERM = re.compile(r"(?:[\w.]+_\w+|--?\w[\w-]*)(?=$|,| ?\()|[a-z][\w.]*(?= ?\()")
_VERB_FIRST = re.compile(
    r"(?!(?:Sometimes|Perhaps|Besides|Whereas|Thus|Nowadays|Plus|Was|Does)\b|\w+(?:ss|wards)\b)"
    r"[A-Z][a-z]{2,}s (?:or [a-z]+s )?(?:an?|the|whether|how|true|false)\b"
)


def term_of(passage: Passage) -> str:
    """What the passage defines, if it is such an entry."""
    term = _TERM.match(passage.heading.rpartition(": ")[2].replace("`", ""))
    return term[0] if term and passage.kind == "prose" and _VERB_FIRST.match(passage.text) else ""


def section_of(passage: Passage) -> str:
    """Its heading, without an entry's term or a table's column names."""
    heading = (term_of(passage) and passage.heading.rpartition(": ")[0]) or passage.heading
    return re.sub(r" \([^()]* \| [^()]*\)$", "", heading)


def with_term(term: str, opening: str) -> str:
    return f"{term} {opening[0].lower()}{opening[1:]}"
