"""Proper names and code identifiers, and the other ways in which a source may write them."""

import re
import unicodedata
from itertools import pairwise

from deep_researcher.text.dates import MONTH_NAMES
from deep_researcher.text.words import STOP_WORDS

_TOKEN = re.compile(r"`[^`]+`|(?:[A-Z]\.){2,}|[^\W\d]\w*")
MONTHS = {month[:n]: month for month in MONTH_NAMES for n in (3, 4, len(month))}
_TITLES = frozenset("mr mrs ms dr prof sir st president professor".split())
_ALIASES = [
    set(group.split())
    for group in (
        "us usa america american americans",
        "uk britain british",
        "ussr soviet soviets",
        "netherlands dutch holland",
        "france french",
        "spain spanish",
        "denmark danish",
        "norway norwegian",
        "poland polish",
        "finland finnish",
        "ireland irish",
        "wales welsh",
        "scotland scottish scots",
        "switzerland swiss",
        "jew jews jewish",
    )
]


def names(text: str) -> list[str]:
    """A capital at the start of a sentence makes a name only with a second sign."""
    tokens = list(_TOKEN.finditer(text))
    found = []
    for token in tokens:
        word = token[0]
        coded = word[0] == "`" or "_" in word.strip("_") or any(map(str.isupper, word[1:]))
        opens = not re.search(
            r"[\w,;)%’'`–-][\s(]*$", text[max(0, token.start() - 4) : token.start()]
        )
        common = len(word) < 2 or word.lower() in STOP_WORDS or word.lower() in _TITLES
        named = not opens or text.startswith(("'s", "’s"), token.end())
        if coded or (word[0].isupper() and named and not common):
            found.append(word.strip("`"))
    return list(dict.fromkeys(found))


def opening_name(claim: str, source: str) -> str:
    """The claim's first word, if the source has it and never in lower case."""
    first, known = _TOKEN.match(claim), set(_TOKEN.findall(source))
    return first[0] if first and first[0] in known and first[0].lower() not in known else ""


def opening_term(claim: str, source: str) -> str:
    """The claim's first two words, if the source too uses them as a term: "steam barges"."""
    pair = _TOKEN.findall(claim)[:2]
    term = " ".join(pair).lower()
    is_a_term = len(pair) == 2 and pair[1].islower() and STOP_WORDS.isdisjoint(term.split())
    return term if is_a_term and term in source.lower() else ""


def is_of_another_kind(term: str, source: str) -> bool:
    """Whether it speaks of "diesel barges" and never of the term's "steam barges"."""
    kind, _, noun = term.partition(" ")
    pairs = pairwise(_TOKEN.findall(source.lower()))
    kinds = {before for before, word in pairs if word == noun} - STOP_WORDS
    return bool(kinds) and kind not in kinds


def missing_names(claim: str, source: str) -> list[str]:
    folded = _fold(source)
    known = set(re.findall(r"\w+", folded)) | set(_acronyms(source))
    known |= {MONTHS[word] for word in known if word in MONTHS}
    known |= {month for n, month in enumerate(MONTH_NAMES, 1) if f"-{n:02}-" in source}
    aliases = {alias for group in _ALIASES if group & known for alias in group}
    known |= aliases
    # Only an abbreviation that the source writes: another name may well have the same initials.
    written = aliases | {_fold(token) for token in _TOKEN.findall(source) if token.isupper()}
    shortened = {
        word for short, run in _acronyms(claim).items() if short in written for word in run.split()
    }
    shortened |= set(re.findall(r"\b([A-Z]{2,})s\b", source))
    return [name for name in names(claim) if not (name in shortened or _has(name, known, folded))]


def without_abbreviations(text: str) -> str:
    """The "(BP)" of "blood pressure (BP)" is its writer's shorthand, and claims nothing."""

    def kept(found: re.Match[str]) -> str:
        before = re.findall(r"[a-z]+", text[: found.start()].lower())
        initials = "".join(word[0] for word in before if word not in STOP_WORDS)
        return "" if initials.endswith(found[1].lower()) else found[0]

    return re.sub(r" \(([A-Z]{2,6})s?\)", kept, text)


def _has(name: str, known: set[str], source: str) -> bool:
    word = _fold(name)
    if word in known or word.removesuffix("s") in known or MONTHS.get(word) in known:
        return True
    if not word.isalpha():
        return re.sub(r"\W", "", word) in re.sub(r"\W", "", source)
    # Scripts without spaces leave a Latin name glued to its neighbours.
    glued = re.search(rf"(?<![a-z]){re.escape(word)}(?![a-z])", source)
    return bool(glued) or not _forms(word).isdisjoint(set().union(*map(_forms, known)))


def _forms(word: str) -> set[str]:
    """Brazil and Brazilian share a form; Iran and Iraq, or Austria and Australia, do not."""
    endings = "s es n ns an ans ian ians i is ese ish ern ic al ed ing e a o y ia en".split()
    cut = {word.removesuffix(ending) for ending in endings}
    return {word, *(form for form in cut if len(form) > 3)}


def _acronyms(text: str) -> dict[str, str]:
    found = {}
    for run in re.findall(r"[A-Z]\w+(?:[ -](?:(?:of|the|and|for) )*[A-Z]\w+)+", text):
        parts = re.findall(r"[A-Z]\w+", run)[:10]
        for start in range(len(parts)):
            for end in range(start + 2, len(parts) + 1):
                found["".join(p[0] for p in parts[start:end]).lower()] = " ".join(parts[start:end])
    return found


def _fold(text: str) -> str:
    text = re.sub(r"\b(?:[A-Z]\.){2,}", lambda match: match[0].replace(".", ""), text)
    letters = unicodedata.normalize("NFKD", text).casefold()
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
