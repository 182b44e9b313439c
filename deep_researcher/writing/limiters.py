"""Words such as "usually" and "In England", which a model that shortens takes for padding."""

import re
from collections.abc import Iterator

from deep_researcher.verify.names import missing_names
from deep_researcher.writing.alignment import Alignment

_OFTEN = (
    r"usually|generally|normally|typically|often|frequently|commonly|mostly|mainly|largely|"
    r"primarily|predominantly|chiefly|sometimes|occasionally|routinely"
)
_NEARLY = r"virtually|almost|nearly|practically"
_ABOUT = r"about|around|approximately|roughly|some|an estimated|circa"
# What a source says, and the other ways in which a draft may say the same.
_LIMITERS = [
    (re.compile(rf"\b(?:{said})\b", re.I), re.compile(rf"\b(?:{same})\b", re.I))
    for said, same in (
        (
            rf"(?<!most )(?<!more )(?<!how )(?:{_OFTEN})|"
            r"in (?:most|many|some) (?:cases|situations)",
            rf"{_OFTEN}|some|many|main|primary|common|typical|most|tend\w*|can|may",
        ),
        (r"in some (?:ways|respects)|partly|partially", r"some\w*|part\w*|arguably"),
        (
            r"(?<!as )(?<!a )(?<!is )(?<!are )(?<!was )(?<!were )(?<!came )parts? of",
            r"part\w*|some|portions?",
        ),
        (_NEARLY, rf"{_NEARLY}|{_ABOUT}|most\w*|largely|close to"),
        (rf"(?:{_ABOUT})(?= \W?\d)", rf"{_ABOUT}|{_NEARLY}|estimat\w+"),
        (
            r"(?<!how )(?<!as )(?<!for )(?:some|many|several)(?= (?!of\b)[a-z])",
            r"some\w*|many|several|various|certain|numerous|multiple|few|part\w*",
        ),
    )
]
_RESPECTIVELY = re.compile(r",? respectively\b")
_PLACE = re.compile(
    r"((?:In|On|At|For|Under) (?:the )?[A-Z]\w+(?: [A-Z]\w+)*, )"
    r"(?:(?:in|by|at) [^,]+, )?([a-z]+ \w+)"
)


def restored(draft: str, source: str) -> str:
    """The draft with each lost limiter back, if the words on both sides of it still stand."""
    pair = Alignment(draft, source)
    for limiter, i in sorted(_lost(pair), key=lambda lost: -lost[1]):
        # With its sign, if it has one, and in the source's case.
        word = source[limiter.end() + 1 : pair.theirs[pair.origin[i]].end]
        before, after = draft[: pair.own[i].end], draft[pair.own[i].end :]
        fits = " " not in word and before.lower().endswith(word.lower())
        before = before[: -len(word)]
        if fits and _last_word(before) == _last_word(source[: limiter.start()]):
            draft = f"{before}{limiter[0]} {word}{after}"
    places = [pair.origin[i] for i in pair.kept]
    if (last := _unpaired(pair)) and draft.endswith(f"{last}.") and places == sorted(places):
        draft = f"{draft[:-1]}, respectively."
    return _placed(draft, source)


def _last_word(text: str) -> list[str]:
    """With what follows it, so that "a well-" differs from "a "."""
    return re.findall(r"\w*\W*$", text)[:1]


def _placed(draft: str, source: str) -> str:
    """Without its "In England,", a figure seems to hold everywhere."""
    place = _PLACE.match(source)
    if place and draft.lower().startswith(place[2].lower()) and missing_names(place[1], draft):
        return place[1] + draft[0].lower() + draft[1:]
    return draft


def changed_limiter(pair: Alignment) -> str:
    for limiter, _ in _lost(pair):
        return f'it drops "{limiter[0]}"'
    said, same = _LIMITERS[0]
    if (added := said.search(pair.draft)) and not same.search(pair.source):
        return f'it adds "{added[0]}"'
    return 'it drops "respectively"' if _unpaired(pair) else ""


def _lost(pair: Alignment) -> Iterator[tuple[re.Match[str], int]]:
    """Each limiter that is gone while its word is kept, with that word's place in the draft."""
    for said, same in _LIMITERS:
        for limiter in () if same.search(pair.draft) else said.finditer(pair.source):
            after = (j for j, w in enumerate(pair.theirs) if w.start > limiter.end() and w.telling)
            if (j := next(after, -1)) in pair.copy:
                yield limiter, pair.copy[j]


def _unpaired(pair: Alignment) -> str:
    """The last word of two lists that "respectively" paired, if the draft keeps just the lists."""
    mark = _RESPECTIVELY.search(pair.source)
    before = [j for j, word in enumerate(pair.theirs) if mark and word.end <= mark.start()]
    lists = before and before[-1] in pair.copy and pair.draft.count(" and ") > 1
    return pair.theirs[before[-1]].text if lists and "respective" not in pair.draft else ""
