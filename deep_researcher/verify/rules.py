"""Faults that code finds more reliably than an entailment model. Each rule gives a reason or ""."""

import re
from collections.abc import Sequence

from deep_researcher.text.sentences import is_finished
from deep_researcher.text.words import STOP_WORDS, stem, words
from deep_researcher.verify.clauses import clauses
from deep_researcher.verify.figures import AT_LEAST, AT_MOST, figures
from deep_researcher.verify.lines import Line, premise, terms
from deep_researcher.verify.names import MONTHS, missing_names, names

_NEGATION = re.compile(
    r"\b(?:(?<!or )not(?! only| just)|no(?!\.)|never|cannot|neither|nor)\b|n['’]t\b", re.I
)
_NEGATIVE_SENSE = re.compile(
    r"\b(?:none|nothing|nobody|without|fail\w*|refus\w+|den[iy]\w+|lack\w*|reject\w*|declin\w+|"
    r"prevent\w*|avoid\w*|bann\w+|prohibit\w*|forb\w+|stop\w*|ceas\w+|rather than|instead|only|"
    r"until|unless|except|absen\w+|little|few|hardly|rarely|free|"
    r"(?:un|non|dis)[a-z-]{4,}|i[nml]\w+ble)\b",
    re.I,
)
_REPORTING = (
    r"(?:sa(?:ys?|id)|claim(?:s|ed)?|argue[sd]?|allege[sd]?|believe[sd]?|suggest(?:s|ed)?|"
    r"speculate[sd]?|suspect(?:s|ed)?|assert(?:s|ed)?|contend(?:s|ed)?|predict(?:s|ed)?|"
    r"hypothesi[sz]e[sd]?|thinks?|thought|fear(?:s|ed)?|propose[sd]?|insist(?:s|ed)?)"
)
_HEDGE = re.compile(
    r"\b(?:may|might|could(?= have| be\b)|[Rr]eportedly|[Aa]llegedly|[Ss]upposedly|[Aa]pparently|"
    r"[Pp]ossibly|[Pp]robably|[Pp]erhaps|[Pp]resumably|[Aa]rguably|(?<!more )(?<!less )likely|"
    r"(?:appear|seem)(?:s|ed)? to|[Aa]ccording to (?:some|legend|critics|rumou?rs?)[^,]*,|"
    r"(?:thought|believed|said|expected|estimated|alleged|rumou?red|reported|projected) "
    r"(?:to|that)|"
    rf"{_REPORTING} that|(?:[Ss]ome|[Mm]any|[Oo]thers|[Cc]ritics)(?: \w+)? {_REPORTING})\b"
)
_HEDGED = re.compile(
    rf"\b(?:{_REPORTING}|might|can|could|would|(?-i:may)|according|perhaps|\w*likely|possib\w+|"
    r"probabl\w+|potential\w*|presum\w+|apparent\w*|argu\w+|alleg\w+|suppos\w+|report\w*|appear\w*|"
    r"seem\w*|expect\w*|estimat\w+|project\w+|rumou?r\w*|consider\w*|theor\w+|hypothes\w+|risks?|"
    r"stat(?:es|ed)|saying|not(?:es|ed)(?= that)|"
    r"suggest\w+|view\w*|belief|warn\w*|allow\w*|optional\w*|sometimes|wr[io]tes?|"
    r"(?:about|around|approximately|roughly|some|up to)(?= \W?\d))\b",
    re.I,
)
_CONDITION = re.compile(
    r"(?<!even )(?<!as )(?<!\()\b(if|unless|only when|provided that|as long as|"
    r"^when(?![^,]*\b(?:\w+ed|was|were|had)\b)(?=[^,]*\b(?:is|are|[a-z]+s)\b)) "
    r"(?P<condition>[^,;.]*)(?P<rest>[^;]*)",
    re.I,
)
_NOT_FOUND = re.compile(
    r"\b(?:no|little|insufficient) (?:\w+ )?evidence\b(?:(?!, (?:and|but|yet) )[^;])*|"
    r"\bevidence\b[^;]*\b(?:is|was) (?:lacking|absent|not found)\b[^;]*",
    re.I,
)
_CEILING = re.compile(
    rf"\b(?:{'|'.join(AT_MOST)}|under|below|within|max\w*|limit\w*|reach\w*|as \w+ as)\b", re.I
)
_BE = frozenset("is are was were be been being".split())
_MUTUAL = frozenset(
    stem(word)
    for word in "met meets married borders joined fought agreed signed played faced merged equals "
    "matches resembles versus vs between called named known means like near".split()
)


def wrong_figure(claim: str, lines: Sequence[Line]) -> str:
    known = figures(premise(lines))
    for figure in figures(claim):
        units = {other.unit for other in known if other.value == figure.value}
        if not (units or figure.idiomatic or _is_in_a_code(figure.text, claim, lines)):
            return f'the figure "{figure.text}" is not in the source'
        if figure.unit and units and not units & {figure.unit, ""}:
            return f'the source gives "{figure.text}" in another unit: {min(units)}'
    return ""


def _is_in_a_code(figure: str, claim: str, lines: Sequence[Line]) -> bool:
    """The "10" of "S-10", where the source writes "S10"."""
    code = re.search(rf"\b([A-Z]+)-({re.escape(figure)})\b", claim)
    return code is not None and f"{code[1]}{code[2]}".lower() in words(premise(lines))


def exchanged_figure(claim: str, lines: Sequence[Line]) -> str:
    """A figure followed by the words that the source puts after another figure."""
    known = [figure for line in lines for figure in figures(line.text) if not figure.idiomatic]
    for figure in figures(claim):
        counted = _opening_terms(figure.following, 3)
        own = [_opening_terms(f.following, 3) for f in known if f.value == figure.value]
        if figure.idiomatic or figure.is_year or not own or not all(own):
            continue
        best = max(len(counted & after) for after in own)
        for other in known:
            theirs = _opening_terms(other.following, 3)
            alike = other.unit == figure.unit and not other.is_year
            if alike and theirs <= counted and len(theirs) > best:
                return f'the source gives "{other.text}" here, not "{figure.text}"'
    return ""


def wrong_bound(claim: str, lines: Sequence[Line]) -> str:
    """A ceiling given as the amount or as a floor, or the two ends of a change exchanged."""
    known, exchanged = figures(premise(lines)), set()
    for figure in figures(claim):
        leads = {other.lead for other in known if other.value == figure.value}
        if figure.idiomatic or figure.is_year or not leads:
            continue
        ceiling = leads <= {*AT_MOST} and (figure.lead in AT_LEAST or not _CEILING.search(claim))
        if ceiling or (leads <= {*AT_LEAST} and figure.lead in AT_MOST):
            return f'the source says "{min(leads)} {figure.text}"'
        if len(leads) == 1 and leads | {figure.lead} == {"from", "to"}:
            exchanged.add(figure.lead)
    return "it swaps the figures before and after a change" if len(exchanged) == 2 else ""


def wrong_name(claim: str, lines: Sequence[Line]) -> str:
    units = {word for figure in figures(claim) for word in figure.text.split()[1:]}
    missing = [name for name in missing_names(claim, premise(lines)) if name not in units]
    return f'the name "{missing[0]}" is not in the source' if missing else ""


def moved_figure(claim: str, lines: Sequence[Line]) -> str:
    """A date or amount that the source gives only in a sentence about something else."""
    for clause in clauses(claim):
        own = terms(clause)
        numbers = {f.value: f.text for f in figures(clause) if not f.idiomatic}
        main = max(lines, key=lambda line: len((own - set(numbers)) & line.terms))
        elsewhere = own - main.terms - terms(main.context)
        for value in sorted(elsewhere & set(numbers)):
            holders = [line for line in lines if value in line.terms]
            if holders and not any(
                line is main.antecedent
                or main is line.antecedent
                or _is_dateline(line, own)
                or (elsewhere - set(numbers)) & line.terms
                for line in holders
            ):
                return f'the source gives "{numbers[value]}" for something else'
    return ""


def _is_dateline(line: Line, claimed: set[str]) -> bool:
    """A line such as "Published 7 May 2017" dates its whole document."""
    other = {term for term in line.terms - claimed if term.isalpha() and term not in MONTHS}
    return len(other) < (2 if is_finished(line.text) else 6)


def flipped_negation(claim: str, lines: Sequence[Line]) -> str:
    own = terms(claim)
    if own - terms(premise(lines)) - {"not", "no", "never", "cannot"}:
        return ""  # A word of its own may carry the negation, which the model judges better.
    closest = max(lines, key=lambda line: len(own & line.terms))
    related = (line.text for line in lines if len(own & line.terms) > len(own) / 2)
    if denies(claim, " ".join([closest.text, *related])):
        return "it adds a negation that the source does not have"
    return "it drops the source's negation" if denies(closest.text, claim) else ""


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


def denies(text: str, other: str) -> bool:
    """Whether `text` negates words that `other` states with nothing negative about them."""
    if is_negated(other) or {*_NEGATIVE_SENSE.findall(other)} - {*_NEGATIVE_SENSE.findall(text)}:
        return False
    known = terms(other)
    for mark in _NEGATION.finditer(text):
        scope = _opening_terms(text[mark.end() :], 2)
        if scope and scope <= known and not scope <= terms(text[: mark.start()]):
            return True
    return False


def dropped_hedge(claim: str, lines: Sequence[Line]) -> str:
    if _HEDGED.search(claim):
        return ""
    own = terms(claim)
    for line in lines:
        for hedge in _HEDGE.finditer(line.text):
            # What the source also says outside the hedge may be stated plainly.
            others = (other.terms for other in lines if other is not line)
            scope = _opening_terms(line.text[hedge.end() :], 6)
            scope -= terms(line.text[: hedge.start()])
            taken = scope & own
            if taken and len(taken) >= len(scope) / 2 and not any(taken <= t for t in others):
                return f'it drops the source\'s hedge "{hedge[0]}"'
    return ""


def dropped_doubt(claim: str, lines: Sequence[Line]) -> str:
    if is_negated(claim) or re.search(
        r"(?i)\b(?:evidence|un(?:proven|clear|likely|known|certain)|lack\w*|little)\b", claim
    ):
        return ""
    own = terms(claim)
    doubted = (terms(found[0]) for line in lines for found in _NOT_FOUND.finditer(line.text))
    is_doubted = any(len(scope & own) > len(own) / 2 for scope in doubted)
    return "the source finds no evidence for it" if is_doubted else ""


def dropped_condition(claim: str, lines: Sequence[Line]) -> str:
    if _HEDGED.search(claim) or re.search(r"\b(?:if|unless|when|where|otherwise)\b", claim, re.I):
        return ""
    own = terms(claim)
    for line in lines:
        for mark in _CONDITION.finditer(line.text):
            *earlier, before = re.split(r"[;:]|, (?:and|but) ", line.text[: mark.start()])
            if own <= terms(" ".join(earlier)):
                continue
            outcome = terms(before) if len(terms(before)) > 1 else terms(mark["rest"])
            condition = terms(mark["condition"]) - outcome
            if len(condition) > 1 and not condition & own and len(outcome & own) > len(own) / 2:
                return f'it drops the source\'s condition "{mark[1]} {mark["condition"]}"'
    return ""


def _opening_terms(text: str, count: int) -> set[str]:
    clause = re.split(r"[;(]|, | but ", text.lstrip(", "), maxsplit=1)[0]
    return terms(" ".join([w for w in clause.split() if w.lower() not in STOP_WORDS][:count]))


def swapped_roles(claim: str, lines: Sequence[Line]) -> str:
    """Two parties on opposite sides of the same action, in the same voice."""
    sources = [_actions(line.text) for line in lines]
    found = names(" ".join([claim, *(line.text for line in lines)]))
    named = {stem(name.lower()) for name in found if name.lower() not in MONTHS}
    for (action, voice), (before, after) in _actions(claim).items():
        sides = [source[action, voice] for source in sources if (action, voice) in source]
        flipped = [source[action, not voice] for source in sources if (action, not voice) in source]
        sides += [(right, left) for left, right in flipped]
        if any(before & left or after & right for left, right in sides):
            # Other words may stay in place while two names change sides.
            before = (before & named).difference(*(left for left, _ in sides))
            after = (after & named).difference(*(right for _, right in sides))
        if any(before & right and after & left for left, right in sides):
            return "it swaps who did what to whom"
    return ""


def _actions(text: str) -> dict[tuple[str, bool], tuple[set[str], set[str]]]:
    """For each word that may be an action, and whether it is passive: the terms on each side."""
    tokens, lower = words(text), set(re.findall(r"\b[a-z]+\b", text))
    found: dict[tuple[str, bool], tuple[set[str], set[str]]] = {}
    for n, token in enumerate(tokens):
        if token not in lower or token in STOP_WORDS or stem(token) in _MUTUAL:
            continue
        if tokens[n + 1 : n + 2] in (["with"], ["and"], ["or"], ["of"], ["for"], ["in"]):
            continue
        linked = tokens[n + 1 : n + 2] in (["on"], ["against"], ["than"], ["by"])
        if linked or re.search(r"(?:ed|[^su]s|ght|won|beat|sold|took|gave|sent|paid)$", token):
            passive = "by" in tokens[n + 1 : n + 3]
            before, after = (
                [stem(word) for word in side if word not in STOP_WORDS]
                for side in (tokens[:n], tokens[n + 1 :])
            )
            stative = token.endswith("ed") and {*tokens[max(0, n - 2) : n]} & _BE and not passive
            if not stative:
                left, right = found.setdefault((stem(token), passive), (set(), set()))
                left.update(before[-4:])
                right.update(after[:3])
    return found
