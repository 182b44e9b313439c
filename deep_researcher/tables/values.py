"""Dates and durations as they stand in a text, each with its one spelling."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache

from deep_researcher.state import ColumnType
from deep_researcher.verify.figures import figures

_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
_MONTH = r"(?P<month>[^\W\d_]{3,10})\.?"
_YEAR = r"(?P<year>1\d{3}|20\d\d|21\d\d)(?!\d)"
_DATES = [
    re.compile(rf"(?<![\d.]){pattern}", re.I)
    for pattern in (
        rf"{_YEAR}[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)(?!\d)",
        rf"{_DAY}[ -](?:day )?(?:of |de )?{_MONTH}[, -]+(?:de )?{_YEAR}",
        rf"\b{_MONTH} {_DAY} ?[, ] ?{_YEAR}",
        rf"(?P<day>\d\d?)(?P<mark>[./-])(?P<month>\d\d?)(?P=mark){_YEAR}",
        r"(?<!/)(?P<day>\d\d?)(?P<mark>/)(?P<month>\d\d?)/(?P<year>\d\d)(?![\d/])",
        rf"\b{_MONTH},? (?:de )?{_YEAR}",
        rf"(?<!_, )(?<!_ )\b{_YEAR}\b",  # but not that of a date which was left blank
    )
]
_LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "pl", "ru", "tr"]
_DURATION = re.compile(
    r"(?P<count>\d[\d,.]*|[a-z]+(?:-[a-z]+)?)(?: ?\((?P<digits>\d+)\))?[ -]"
    r"(?:(?P<kind>business|working) |calendar |full )?"
    r"(?P<unit>minute|hour|day|week|month|year|anniversary)s?\b",
    re.I,
)


@dataclass(frozen=True)
class Value:
    text: str
    start: int
    end: int


def values_in(text: str, type: ColumnType) -> list[Value]:
    """In the order of the text. Other types have no form to be found by."""
    found = _FINDERS[type](text) if type in _FINDERS else ()
    return sorted(found, key=lambda value: value.start)


def has_a_form(type: ColumnType) -> bool:
    return type in _FINDERS


def _dates(text: str) -> Iterator[Value]:
    taken: list[Value] = []
    for match in (match for pattern in _DATES for match in pattern.finditer(text)):
        is_free = not any(v.start < match.end() and match.start() < v.end for v in taken)
        if is_free and (spelt := _iso(match)):
            taken.append(Value(spelt, *match.span()))
    yield from taken


def _iso(match: re.Match[str]) -> str:
    parts = match.groupdict()
    if "month" not in parts:
        return parts["year"]
    month = int(parts["month"]) if parts["month"].isdigit() else _month(parts["month"].lower())
    day = int(parts.get("day", 1))
    if parts.get("mark", ".") != ".":
        if day != month and max(day, month) <= 12:
            return match[0]  # Nothing tells whether 1/6/2012 is in January or in June.
        day, month = max(day, month), min(day, month)
    year = datetime.strptime(parts["year"], "%Y" if parts["year"][2:] else "%y").year
    try:
        return date(year, month, day).isoformat()[: 10 if "day" in parts else 7]
    except ValueError:
        return ""


@lru_cache(maxsize=4096)
def _month(word: str) -> int:
    """0 for a word that names no month."""
    import dateparser  # Slow to load, and most runs have no dates to read.

    found = dateparser.parse(
        f"15 {word} 2001",
        languages=_LANGUAGES,
        settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
    )
    return found.month if found and (found.day, found.year) == (15, 2001) else 0


def _durations(text: str) -> Iterator[Value]:
    for match in _DURATION.finditer(text):
        unit = match["unit"].lower()
        counts = figures(match["digits"] or match["count"])
        # "The second year" is a point in time. "The second anniversary" ends a span of it.
        is_ordinal = re.search(r"(?i)(?:first|nd|rd|th)$", match["count"])
        if counts and (unit == "anniversary" or not is_ordinal):
            count, unit = counts[-1].value, unit.replace("anniversary", "year")
            unit = f"{match['kind'].lower()} {unit}" if match["kind"] else unit
            yield Value(f"{count} {unit}{'' if count == '1' else 's'}", *match.span())


_FINDERS: dict[ColumnType, Callable[[str], Iterator[Value]]] = {
    "date": _dates,
    "duration": _durations,
}
