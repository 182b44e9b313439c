"""Numbers in a text, however they are spelt: "5,000,000", "$5m", "two hundred and fifty"."""

import math
import re
from dataclasses import dataclass, replace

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
_SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SCALES |= {"dozen": 12, "mn": 1e6, "mln": 1e6, "bn": 1e9, "bln": 1e9, "tn": 1e12}
_LETTERS = {"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9, "t": 1e12}
_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
_NUMBER = re.compile(
    r"(?P<sign>(?<![^\s(])[-−](?=\d))?(?P<currency>[$€£¥] ?|\b(?-i:USD|EUR|GBP|JPY) ?)?(?:"
    r"(?P<digits>(?(currency)|(?<![A-Za-z\d_]))"
    r"(?:\d{1,3}(?:[, ]\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*|(?<![^\s(=<>$])\.\d+))"
    rf"|\b(?P<part>half|(?:a )?quarter of) an?(?= {_SCALE})"
    rf"|\b(?P<tens>(?:{_TENS.replace(' ', '|')})[- ](?!ten))?(?P<word>{'|'.join(_WORDS)})\b"
    rf"|\ban?(?= {_SCALE}))"
    rf"(?P<half> and a half\b)?(?P<scale>(?:[ -]?{_SCALE})*)",
    re.I,
)
_LETTER_OF_MONEY = re.compile(r" ?(k|mm?)(?![\w-])|(k|mm?|b|t)\b", re.I)
# With no currency, "5m high" is a length and "4K" a name, but "5m users" and "40k" are counts.
_LETTER_OF_A_COUNT = re.compile(
    r"(k)\b|([mM])(?= (?:people|EUR|USD|GBP|(?!across|towards)[a-z]{3,}[^\Wsu]s)\b)"
)
_LETTER_OF_A_RANGE = re.compile(r"[$€£¥][\d.,]+ ?(?:[-–]|to) ?$")


@dataclass(frozen=True)
class Numeral:
    start: int
    end: int
    count: float | None
    """Before its scale. None for a version such as 1.2.3, which is compared as written."""
    scale: float
    currency: str
    digits: str


def numerals(text: str) -> list[Numeral]:
    found: list[Numeral] = []
    for match in _NUMBER.finditer(text):
        found.append(_read(match))
        while len(found) > 1 and (whole := _joined(text, *found[-2:])):
            found[-2:] = [whole]
    return found


def _read(match: re.Match[str]) -> Numeral:
    text, end, digits = match.string, match.end(), match["digits"] or ""
    scale = math.prod(_SCALES.get(w, 1) for w in re.findall(r"[a-z]+", match["scale"].lower()))
    if digits and scale == 1:
        before = text[max(0, match.start() - 20) : match.start()]
        is_money = match["currency"] or _LETTER_OF_A_RANGE.search(before)
        if letter := (_LETTER_OF_MONEY if is_money else _LETTER_OF_A_COUNT).match(text, end):
            scale, end = _LETTERS.get(letter[0].strip().lower(), 1), letter.end()
    return Numeral(match.start(), end, _count(match), scale, match["currency"] or "", digits)


def _count(match: re.Match[str]) -> float | None:
    if part := match["part"]:
        return 0.5 if part.lower() == "half" else 0.25
    if not (digits := match["digits"]):
        tens = _WORDS.get((match["tens"] or "").lower().rstrip("- "), 0)
        count: float = tens + _WORDS.get((match["word"] or "").lower(), 1)
    elif digits.count(".") > 1:
        return None
    else:
        count = float(re.sub("[, ]", "", digits))
    return (count + 0.5 * bool(match["half"])) * (-1 if match["sign"] else 1)


def _joined(text: str, first: Numeral, second: Numeral) -> Numeral | None:
    """As one number, unless they are two, as in "between two hundred and three hundred"."""
    if first.digits or second.digits or first.count is None or second.count is None:
        return None
    if first.scale < 100 or text[first.end : second.start] not in (" ", "-", " and "):
        return None
    if first.scale == 100 and second.count < 100 and second.scale % 1000 == 0:
        return replace(
            first, end=second.end, count=first.count * 100 + second.count, scale=second.scale
        )
    if second.count * second.scale >= first.scale or not _goes_on(text[second.start : second.end]):
        return None
    count = first.count * first.scale / second.scale + second.count
    return replace(first, end=second.end, count=count, scale=second.scale)


def _goes_on(written: str) -> bool:
    """The "second" of "a hundred second pause" is no part of the number."""
    return re.split("[ -]", written.lower())[0] in f"{_CARDINALS} {_TENS}".split()
