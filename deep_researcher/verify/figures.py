"""Numbers as values with units, so that "5.5 million km" equals "5,500,000 kilometres"."""

import re
import unicodedata
from dataclasses import dataclass

_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_ORDINALS = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {
    **{word: n for names in (_CARDINALS, _ORDINALS) for n, word in enumerate(names.split())},
    **{word: 20 + 10 * n for n, word in enumerate(_TENS.split())},
    **{"dozen": 12, "twice": 2, "double": 2, "doubled": 2, "tripled": 3, "quadrupled": 4},
    **{"both": 2, "pair": 2, "single": 1, "half": 50, "decade": 10, "century": 100},
}
_IDIOMATIC = frozenset(
    "zero one first second twice double doubled tripled quadrupled both pair single half decade "
    "century".split()
)
_SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SCALES |= {"bn": 1e9, "mn": 1e6}
_UNITS = {
    "percentage points": r"percentage points?",
    "%": r"%|per ?cent|pct",
    "dollars": r"\$|(?:us )?dollars?|usd",
    "euros": r"€|euros?|eur",
    "pounds": r"£|pounds?|gbp|lbs?",
    "yen": r"¥|yen",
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
_NUMBER = re.compile(
    r"(?P<sign>(?<![^\s(])[-−](?=\d))?(?P<currency>[$€£¥] ?)?(?:"
    r"(?<![A-Za-z\d_])(?P<digits>\d{1,3}(?:[, ]\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*)"
    rf"|\b(?P<tens>(?:{_TENS.replace(' ', '|')})[- ](?!ten))?(?P<word>{'|'.join(_WORDS)})\b"
    rf"|\ban?(?= (?:{'|'.join(_SCALES)})\b))"
    rf"(?P<scale>(?:[ -]?(?:{'|'.join(_SCALES)})\b)*)",
    re.I,
)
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

    @property
    def is_year(self) -> bool:
        return not self.unit and bool(re.fullmatch(r"1\d{3}|20\d\d", self.text))


def figures(text: str) -> list[Figure]:
    text = unicodedata.normalize("NFKC", text)
    matches = list(_NUMBER.finditer(text))
    found = []
    for n, match in enumerate(matches):
        closing = match
        if n + 1 < len(matches) and _RANGE.fullmatch(text, match.end(), matches[n + 1].start()):
            closing = matches[n + 1]
        opening = matches[n - 1] if n else None
        found.append(_short_year(text, opening, match) or _figure(text, match, closing))
    return found


def _short_year(text: str, opening: re.Match[str] | None, match: re.Match[str]) -> Figure | None:
    """The end of "1973–74" or "the 1980s and 90s", but not the month of "2011-12-05"."""
    if opening and re.match(r"[12]\d{3}[-–/]\d\d(?![-/]?\d)", text[opening.start() :]):
        year = opening[0][:2] + match[0]
        if year > opening[0]:
            return Figure(year, year)
    if opening and re.match(
        r"[12]\d\d0s(?:,| and| or| to|[-–]) ?['’]?\d0s", text[opening.start() :]
    ):
        decade = str(int(opening[0][:2] + match[0]) + 100 * (match[0] < opening[0][2:]))
        return Figure(decade, decade)
    return None


def _figure(text: str, match: re.Match[str], closing: re.Match[str]) -> Figure:
    """In "75 to 200 million tonnes", the closing number's scale and unit count for both."""
    number, last = _number(match), _number(closing)
    own_unit = _UNIT.match(text, match.end())
    shares = not (own_unit or match["scale"] or re.fullmatch(r"1\d{3}|20\d\d", match[0]))
    unit = _UNIT.match(text, closing.end()) if shares else own_unit
    unit = _UNIT.match(match["currency"] or "") or unit
    name = list(_UNITS)[(unit.lastindex or 1) - 1] if unit else ""
    written = match[0] + (own_unit[0] if own_unit else "")
    if number is None:
        return Figure(written, match["digits"], name)
    scaled = closing if shares and last is not None and number < last else match
    for word in re.findall(r"[a-z]+", scaled["scale"].lower()):
        number *= _SCALES.get(word, 1)
    idiomatic = match[0].lower() in _IDIOMATIC and not own_unit
    lead = _LEAD.search(text, max(0, match.start() - 25), match.start())
    value = f"{-number if match['sign'] else number:.14g}"
    rest = text[match.start() + len(written) :][:60]
    following = re.split(r"[\d,.;:()]| (?:and|or|but) ", rest, maxsplit=1)[0]
    return Figure(written, value, name, idiomatic, lead[1].lower() if lead else "", following)


def _number(match: re.Match[str]) -> float | None:
    """None for a version such as 1.2.3, which is compared as written."""
    if digits := match["digits"]:
        return None if digits.count(".") > 1 else float(re.sub("[, ]", "", digits))
    tens = _WORDS.get((match["tens"] or "").lower().rstrip("- "), 0)
    return tens + _WORDS.get((match["word"] or "").lower(), 1)
