"""Checks a sentence against its sources, with an entailment model and rules."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from deep_researcher.evidence import Citation, Passage, Verdict
from deep_researcher.protocols import Entailer, Entailment
from deep_researcher.text.markup import plain
from deep_researcher.verify import links, qualifiers, rules
from deep_researcher.verify.clauses import clauses
from deep_researcher.verify.foreign import ForeignCheck
from deep_researcher.verify.lines import (
    Line,
    Search,
    in_order,
    passage_lines,
    premise,
    quote_lines,
    terms,
)
from deep_researcher.verify.names import without_abbreviations

_NEUTRAL_RULES = (rules.wrong_figure, rules.wrong_name)
_RULES = (
    *_NEUTRAL_RULES,
    rules.wrong_bound,
    qualifiers.dropped_change,
    qualifiers.dropped_qualifier,
    qualifiers.dropped_exception,
    qualifiers.dropped_attempt,
    qualifiers.widened_superlative,
    rules.flipped_negation,
    links.invented_link,
    rules.swapped_roles,
    rules.dropped_hedge,
    rules.dropped_doubt,
    rules.dropped_condition,
    rules.moved_figure,
    rules.exchanged_figure,
    links.spliced,
)
_ENTAILED = 0.5
_CLEARLY = 0.85
_CLAUSE_ENTAILED = 0.2
"""Lower, because a clause that has lost its subject is harder to recognise."""
_CONTRADICTED = 0.7
_SAME_SUBJECT = 0.4


@dataclass
class _Case:
    """One claim on its way through the checks."""

    text: str
    claim: str
    search: Search
    lines: list[Line]
    verdict: Verdict | None = None
    whole: Entailment = field(default_factory=lambda: Entailment(0.0, 0.0))
    parts: dict[str, float] = field(default_factory=dict)
    """How well each doubtful clause is entailed."""

    def faults(self) -> list[str]:
        return [reason for rule in _RULES if (reason := rule(self.claim, self.lines))]

    def citations(self) -> list[Citation]:
        return [line.citation for line in in_order(self.lines)]


class Checker:
    def __init__(self, entailer: Entailer, *, languages: str = "en") -> None:
        self._entailer = entailer
        self._foreign = ForeignCheck(entailer, languages)

    def knows(self, text: str) -> bool:
        """If not, only figures, names and wording are checked."""
        return self._foreign.knows(text)

    def check(self, claim: str, passages: Sequence[Passage]) -> Verdict:
        return self.check_all([(claim, passages)])[0]

    def check_all(self, items: Sequence[tuple[str, Sequence[Passage]]]) -> list[Verdict]:
        return self._decide([self._open(claim, passage_lines(found)) for claim, found in items])

    def check_quotes(self, claim: str, quotes: Sequence[Citation], context: str = "") -> Verdict:
        """`quotes` are source sentences in their order; `context` is their title and heading."""
        return self._decide([self._open(claim, quote_lines(quotes, context))])[0]

    def check_lines(
        self, claims: Sequence[str], lines: list[Line], least: float = _CLEARLY
    ) -> list[Verdict]:
        """For our own rewordings, where a narrow pass is most often a changed word."""
        cases = [self._open(claim, lines) for claim in claims]
        return [
            replace(verdict, verdict="unsupported", reason="the source barely bears it out")
            if verdict.verdict == "supported" and not case.verdict and case.whole.entails < least
            else verdict
            for case, verdict in zip(cases, self._decide(cases), strict=True)
        ]

    def _open(self, text: str, lines: list[Line]) -> _Case:
        """Settles what needs no model."""
        whole = plain(text)
        claim = without_abbreviations(whole)
        search = Search(claim, lines)
        case = _Case(text, claim, search, search.fewest())
        if same := next((line for line in lines if _bare(line.text) == _bare(whole) != ""), None):
            case.verdict = Verdict(text, "supported", 1.0, [same.citation])
        elif foreign := self._foreign.verdict(text, lines):
            case.verdict = foreign
        elif not case.lines:
            case.verdict = Verdict(text, "unsupported", 0.0, reason="no source speaks of this")
        return case

    def _decide(self, cases: list[_Case]) -> list[Verdict]:
        pending = [case for case in cases if case.verdict is None]
        for case, result in zip(
            pending, self._judge([(c.lines, c.claim) for c in pending]), strict=True
        ):
            case.whole = result
        self._widen([case for case in pending if case.whole.entails < _ENTAILED])
        self._judge_clauses([case for case in pending if case.whole.entails >= _ENTAILED])
        return [case.verdict or _weigh(case) for case in cases]

    def _widen(self, cases: list[_Case]) -> None:
        wider = [(case, case.search.widened(case.lines)) for case in cases]
        wider = [(case, lines) for case, lines in wider if len(lines) > len(case.lines)]
        results = self._judge([(lines, case.claim) for case, lines in wider])
        for (case, lines), result in zip(wider, results, strict=True):
            if result.entails >= _ENTAILED:
                case.lines, case.whole = self._narrowed(case, lines, result)
            elif result.entails > case.whole.entails:
                case.whole = replace(case.whole, entails=result.entails)

    def _narrowed(
        self, case: _Case, wide: list[Line], result: Entailment
    ) -> tuple[list[Line], Entailment]:
        """One of the added lines is usually all that was missing, so the rest go uncited."""
        added = wide[len(case.lines) :]
        for line in added if len(added) > 1 else ():
            (fewer,) = self._judge([([*case.lines, line], case.claim)])
            if fewer.entails >= _ENTAILED:
                return [*case.lines, line], fewer
        return wide, result

    def _judge_clauses(self, cases: list[_Case]) -> None:
        """A model that has seen most of a sentence confirmed tends to wave the rest through."""
        asked = [(case, clause) for case in cases for clause in _doubtful_clauses(case)]
        results = self._judge([(case.lines, clause) for case, clause in asked])
        for (case, clause), result in zip(asked, results, strict=True):
            case.parts[clause] = result.entails

    def _judge(self, asked: Sequence[tuple[Sequence[Line], str]]) -> list[Entailment]:
        pairs = [(premise(lines), claim) for lines, claim in asked]
        return self._entailer.judge(pairs) if pairs else []


def _bare(text: str) -> str:
    return re.sub(r"[`\"“”]", "", text).replace("’", "'").rstrip(".。 ").casefold()


def _doubtful_clauses(case: _Case) -> list[str]:
    parts = clauses(case.claim)
    if len(parts) < 2:
        return []
    held = [line.terms | terms(line.context) for line in case.lines]
    return [part for part in parts if not any(terms(part) <= known for known in held)]


def _weigh(case: _Case) -> Verdict:
    faults, coverage = case.faults(), case.search.coverage(case.lines)
    weakest = min(case.parts, key=case.parts.__getitem__, default="")
    reason = faults[0] if faults else ""
    verdict: Literal["supported", "contradicted", "unsupported"] = "unsupported"
    if case.whole.contradicts >= _CONTRADICTED and coverage >= _SAME_SUBJECT:
        verdict, reason = "contradicted", reason or "the source says otherwise"
    elif case.whole.entails < _ENTAILED:
        reason = reason or "the source does not say this"
    elif weakest and case.parts[weakest] < _CLAUSE_ENTAILED:
        reason = reason or f'the source does not say "{weakest.rstrip(".")}"'
    elif not reason:
        verdict = "supported"
    score = (_strength(case, coverage, len(faults)) + (verdict == "supported")) / 2
    near = verdict != "unsupported" or coverage >= _SAME_SUBJECT
    return Verdict(case.text, verdict, score, case.citations() if near else [], reason)


def _strength(case: _Case, coverage: float, faults: int) -> float:
    """From 0 to 1. The model is overconfident, so shared words count for about as much."""
    entails = _log_odds(min([case.whole.entails, *case.parts.values()]))
    denies = _log_odds(case.whole.contradicts)
    return 1 / (1 + math.exp(-(0.4 * entails - 0.15 * denies + 4 * coverage - faults / 4 - 3)))


def _log_odds(chance: float) -> float:
    return math.log((chance + 1e-4) / (1 - chance + 1e-4))
