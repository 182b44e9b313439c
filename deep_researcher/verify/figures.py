"""Numbers as values with units, so that "5.5 million km" equals "5,500,000 kilometres"."""

import re
import unicodedata
from dataclasses import dataclass, field

from deep_researcher.verify.numerals import Numeral, numerals

_IDIOMATIC = frozenset(
    "zero one first second twice double doubled tripled quadrupled both pair single half decade "
    "century".split()
)
_UNITS = {
    "percentage points": r"percentage points?",
    "%": r"%|per ?cent|pct",
    "dollars": r"\$|(?:us )?dollars?|usd",
    "euros": r"€|euros?|eur",
    "pounds": r"£|pounds?|gbp|lbs?",
    "yen": r"¥|yen|jpy",
    "square km": r"km2|(?:square|sq\.?) (?:km|kilomet(?:er|re)s?)",
    "square miles": r"mi2|(?:square|sq\.?) mi(?:les?)?",
    "km/h": r"km/h|kph|kilomet(?:er|re)s (?:per|an) hour",
    "mph": r"mph|miles (?:per|an) hour",
    "km": r"km|kilomet(?:er|re)s?",
    "miles": r"mi|miles?",
    "metres": r"m|met(?:er|re)s?",
    "cm": r"cm|centimet(?:er|re)s?",
    "mm": r"mm|millimet(?:er|re)s?",
    "feet": r"ft|feet|foot",
    "inches": r"inch(?:es)?",
    "kg": r"kg|kilo(?:gram)?s?",
    "grams": r"g|grams?",
    "mg": r"mg|milligrams?",
    "micrograms": r"μg|mcg|micrograms?",
    "litres": r"lit(?:er|re)s?",
    "ml": r"ml|millilit(?:er|re)s?",
    "tonnes": r"(?:metric )?ton(?:ne)?s?",
    "Celsius": r"° ?c|(?:degrees )?celsius",
    "Fahrenheit": r"° ?f|(?:degrees )?fahrenheit",
    "ms": r"ms|milliseconds?",
    "seconds": r"secs?|seconds?",
    "minutes": r"mins?|minutes?",
    "kB": r"ki?b|kilobytes?",
    "MB": r"mi?b|megabytes?",
    "GB": r"gi?b|gigabytes?",
    "TB": r"ti?b|terabytes?",
    "Hz": r"hz|hertz",
    "kW": r"kw|kilowatts?",
    "MW": r"mw|megawatts?",
    "GW": r"gw|gigawatts?",
    **{
        f"{unit}s": f"{unit}s?" for unit in "hour day week month year acre hectare byte bit".split()
    },
    **{f"{unit}s": f"{unit}s?" for unit in ("barrel", "gallon", "cent")},
}
_UNIT = re.compile(rf"[ -]?(?:{'|'.join(f'({unit})' for unit in _UNITS.values())})(?![^\W_])", re.I)
AT_MOST = (
    "up to",
    "at most",
    "as many as",
    "as much as",
    "no more than",
    "less than",
    "fewer than",
)
AT_LEAST = ("at least", "more than", "no less than", "no fewer than", "in excess of")
_LEAD = re.compile(rf"\b({'|'.join((*AT_MOST, *AT_LEAST))}|from|to) (?:US)?$", re.I)
_RANGE = re.compile(r" ?(?:[-–—]|to|and|or) ?")


@dataclass(frozen=True)
class Figure:
    text: str
    value: str
    unit: str = ""
    idiomatic: bool = False
    """A word such as "one" or "first": it can back a figure, but claims none."""
    lead: str = ""
    """A bound or a direction before it: "up to", "more than", "from"."""
    following: str = ""
    """The words after it, up to the next figure or mark: what it counts."""
    start: int = field(default=0, compare=False)
    """Its place in the text, once that is in Unicode's form NFKC."""

    @property
    def is_year(self) -> bool:
        return not self.unit and bool(re.fullmatch(r"1\d{3}|20\d\d", self.text))


def figures(text: str) -> list[Figure]:
    text = unicodedata.normalize("NFKC", text)
    numbers = numerals(text)
    found = []
    for n, number in enumerate(numbers):
        closing = number
        if n + 1 < len(numbers) and _RANGE.fullmatch(text, number.end, numbers[n + 1].start):
            closing = numbers[n + 1]
        short = _short_year(text, numbers[n - 1], number) if n else None
        found.append(short or _figure(text, number, closing))
    return found


def _short_year(text: str, opening: Numeral, number: Numeral) -> Figure | None:
    """The end of "1973–74" or "the 1980s and 90s", but not the month of "2011-12-05"."""
    both, first, last = text[opening.start : opening.start + 20], opening.digits, number.digits
    if re.match(r"[12]\d{3}[-–/]\d\d(?![-/]?\d)", both) and (year := first[:2] + last) > first:
        return Figure(year, year, start=number.start)
    if re.match(r"[12]\d\d0s(?:,| and| or| to|[-–]) ?['’]?\d0s", both) and last.isdigit():
        decade = str(int(first[:2] + last) + 100 * (last < first[2:]))
        return Figure(decade, decade, start=number.start)
    return None


def _figure(text: str, number: Numeral, closing: Numeral) -> Figure:
    """In "75 to 200 million tonnes", the closing number's scale and unit count for both."""
    bare = text[number.start : number.end]
    own_unit = _UNIT.match(text, number.end)
    shares = not (own_unit or number.scale != 1 or re.fullmatch(r"1\d{3}|20\d\d", bare))
    unit = _UNIT.match(text, closing.end) if shares else own_unit
    unit = _UNIT.match(number.currency) or unit
    name = list(_UNITS)[(unit.lastindex or 1) - 1] if unit else ""
    written = bare + (own_unit[0] if own_unit else "")
    if number.count is None:
        return Figure(written, number.digits, name, start=number.start)
    is_less = closing.count is not None and abs(number.count) < abs(closing.count)
    value = number.count * (closing if shares and is_less else number).scale
    idiomatic = bare.lower() in _IDIOMATIC and not own_unit
    lead = _LEAD.search(text, max(0, number.start - 25), number.start)
    rest = text[number.start + len(written) :][:60]
    following = re.split(r"[\d,.;:()]| (?:and|or|but) ", rest, maxsplit=1)[0]
    bound = lead[1].lower() if lead else ""
    return Figure(written, f"{value:.14g}", name, idiomatic, bound, following, number.start)
