"""The term that heads an entry in a manual."""

import re

# An identifier, an option, or a word with its type or arguments after it.
_TERM = re.compile(r"(?:[\w.]+_\w+|--?\w[\w-]*)(?=$|,| ?\()|[a-z][\w.]*(?= ?\()")


def heading_term(heading: str) -> str:
    """The `max_size` of "Limits: max_size (integer)", or "" for a heading in plain words."""
    found = _TERM.match(heading.rpartition(": ")[2].replace("`", ""))
    return found[0] if found else ""
