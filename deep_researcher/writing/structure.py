"""Rewordings that keep the source's words but join them anew, which entailment models pass."""

import re
from itertools import pairwise

from deep_researcher.text.words import covered, stem, stems
from deep_researcher.writing.alignment import Alignment

_MOST_SEAMS = 2
_NEARBY = 3
"""Words may swap places within this distance, as when "the price of oil" becomes "oil prices"."""
_REPORTS = re.compile(r"\b(?:sa(?:ys?|id)|(?:argu|claim|believ|suggest|report|stat)e?[sd]?) that\b")
_NARROWS = re.compile(
    r"(?:\w+, )?(?:[\w’'-]+ ){1,6}?(?:that|who|which|whose|for|(?:more|less)(?= \w+ed\b)) "
)
_YEAR = re.compile(r"1\d{3}|20\d\d")
_SETTING = re.compile(r"(In|On|At|During|By) (the )?[^,]+,")
# What stands before the draft's subject in the source, when it is not the subject there.
_NO_SUBJECT = re.compile(r"(?:In|On|At|With|For|(?:It|This|He|She) (?:is|was)) (?:an? |the )?")
_OWNED = re.compile(
    r"(?:[^,]+, )?(?:[Tt]he |[Aa]n? |On )?([\w -]{3,50}) (?:of|in) (?:an? |the |our )?"
)
_FINITE = re.compile(r"\b(?:is|are|was|were|has|have|had|can|may|will)\b")
_NOT = re.compile(r"\b(?:do|does|did)(?: not|n['’]t) (\w+)")
_WHILE_DOING = re.compile(r"\b(after|before|while|when) ([a-z]+ing)\b")


def misjoined(pair: Alignment) -> str:
    """What is wrong with the way in which an English rewording is put together, or ""."""
    rules = (
        changed_subject,
        generalised,
        dropped_restriction,
        moved_into_report,
        changed_actor,
        moved_date,
        moved_negation,
        changed_direction,
        rearranged,
    )
    return next(filter(None, (rule(pair) for rule in rules)), "")


def rearranged(pair: Alignment) -> str:
    """Each cut or move may put a date, a figure or a clause beside the wrong thing."""
    places = [pair.origin[i] for i in pair.kept]
    moves = sum(a - b > _NEARBY for a, b in pairwise(places))
    gaps = ([word for word in pair.dropped(a, b) if not word.aside] for a, b in pairwise(places))
    cuts = sum(len(gap) > 1 for gap in gaps)
    too_many = moves >= _MOST_SEAMS or moves + cuts > _MOST_SEAMS
    return "it cuts and moves too much to be sure of" if too_many else ""


def moved_date(pair: Alignment) -> str:
    """Among several dates, one that has moved may now stand for another event."""
    years = [i for i in pair.kept if _YEAR.fullmatch(pair.own[i].text)]
    for first, second in pairwise(years):
        between = [pair.origin[i] for i in pair.kept if first < i < second]
        start, end = pair.origin[first], pair.origin[second]
        if start > end or sum(not start < j < end for j in between) > _NEARBY:
            return f'it moves "{pair.own[second].text}"'
    return ""


def moved_negation(pair: Alignment) -> str:
    """From "It does not need oil to run" comes "Oil does not run it"."""
    own, theirs = _NOT.search(pair.draft), _NOT.search(pair.source)
    if own and theirs and stem(own[1]) != stem(theirs[1]) and covered(own[1], pair.source):
        return f'it denies "{own[1]}" where the source denies "{theirs[1]}"'
    return ""


def changed_subject(pair: Alignment) -> str:
    """From "The promise of peace ended it" comes "Peace ended it"."""
    first = int(pair.draft.startswith(("The ", "A ", "An ")))
    if len(pair.own) < first + 2 or not pair.own[first].telling:
        return ""
    subject = pair.own[first]
    if first in pair.origin:
        before = pair.source[: pair.theirs[pair.origin[first]].start]
        owner = _OWNED.fullmatch(before)
        ousted = owner and not _FINITE.search(owner[1]) and covered(owner[1], pair.draft) < 0.3
        changed = _NO_SUBJECT.fullmatch(before) or ousted
    else:
        # A word from later in the source has taken the subject's place.
        replaced = pair.dropped(0, pair.origin.get(first + 1, 0))
        changed = bool(replaced) and stem(subject.lower) in stems(pair.source)
    return f'it makes "{subject.text}" the subject' if changed else ""


def generalised(pair: Alignment) -> str:
    """What holds for "these mills" or "the mill" need not hold for "mills"."""
    if not pair.own or not pair.own[0].lower.endswith("s") or not pair.own[0].telling:
        return ""
    plural = pair.own[0].lower
    particular = re.search(
        rf"(?i)\b(?:(?:these|those|such) {plural}|^the {plural[:-1]})\b", pair.source
    )
    return f'it says of all {plural} what holds for "{particular[0]}"' if particular else ""


def dropped_restriction(pair: Alignment) -> str:
    """What holds for "mills that grind rye" need not hold for "mills"."""
    opening = _NARROWS.match(pair.source)
    if not opening or _REPORTS.search(opening[0]) or _FINITE.search(opening[0]):
        return ""
    j = sum(word.end <= opening.end() for word in pair.theirs)
    clause = [k for k in range(j, len(pair.theirs)) if pair.theirs[k].telling][:2]
    is_noun = pair.theirs[j - 2].telling and j - 2 in pair.copy
    if is_noun and len(clause) == 2 and not any(k in pair.copy for k in clause):
        return f'it drops what follows "{pair.theirs[j - 2].text} {pair.theirs[j - 1].text}"'
    return ""


def moved_into_report(pair: Alignment) -> str:
    """From "In Spain, some say that it works" comes "Some say that it works in Spain"."""
    own, theirs = _REPORTS.search(pair.draft), _REPORTS.search(pair.source)
    setting = _SETTING.match(pair.source)
    if not (own and theirs and setting) or setting.end() > theirs.start():
        return ""
    moved = f"{setting[1]} the" if setting[2] else setting[1]
    said, reported = pair.source[theirs.end() :].lower(), pair.draft[own.end() :].lower()
    gained = reported.count(f" {moved.lower()} ") > said.count(f" {moved.lower()} ")
    lost = not _SETTING.match(pair.draft)
    return f'it moves "{setting[0][:-1]}" into what was said' if gained and lost else ""


def changed_actor(pair: Alignment) -> str:
    """From "Berg built it after Lind saw one" comes "Berg built it after seeing one"."""
    for found in _WHILE_DOING.finditer(pair.draft):
        if found[0] not in pair.source and re.search(rf"\b{found[1]} [A-Z]", pair.source):
            return f'it changes who is "{found[2]}"'
    return ""


def changed_direction(pair: Alignment) -> str:
    """Water that flows "across the plain" does not flow "from the plain"."""
    for found in re.finditer(r"\b(from|to|towards?|into) (the \w+)", pair.draft):
        other = re.search(rf"\b(?:across|on|along|through|from) {found[2]}\b", pair.source)
        if other and not re.search(rf"\b{found[1]}\b", pair.source):
            return f'it changes "{other[0]}" to "{found[0]}"'
    return ""
