"""Answers a question of fact, one hop to a reading."""

from collections.abc import Sequence
from dataclasses import dataclass

from deep_researcher.inquiry.grading import SURE
from deep_researcher.inquiry.judge import PUBLISHED
from deep_researcher.inquiry.names import roots, share
from deep_researcher.reading.fact_reader import Finding, read_fact
from deep_researcher.reading.facts import Fact, fact_behind, facts_of
from deep_researcher.reading.pages import by_relevance, fill_page, surroundings
from deep_researcher.state import Lead, Question, Reading, SearchResult, SummaryState
from deep_researcher.workbench import Workbench

_PAGE_WORDS = 200
_MARGIN = 16.0
_BEST = 3
_LONGEST_NAME = 8


@dataclass
class Lookup:
    state: SummaryState
    bench: Workbench
    readings: list[Reading]
    """The run's readings so far, to which it adds its own."""
    taken: set[str]
    """Ids of the lines that have been chosen, to which it adds its own."""

    def has_more(self, question: Question) -> bool:
        """After one reading, only a new search makes another worth while."""
        own = self._own(question)
        searched = max((r.loop for r in self._results(question)), default=0)
        is_over = own and not own[-1].is_step and own[-1].loop >= searched
        return not is_over and bool(self._candidates(question))

    def answer(self, question: Question) -> list[Finding]:
        """The answer, then the hops that led to it."""
        assert self.state.brief
        own, steps = self._own(question), self.state.brief.steps
        may_hop = self.state.research_loop_count < self.bench.settings.loops
        if steps and may_hop and not own and question.origin == "topic":
            step = self._look_up(question, steps[0], self._candidates(question), is_step=True)
            if is_a_bridge(step.answer, question.text):
                return []
        since = own[-1].loop if own else 0
        new = [result for result in self._results(question) if result.loop > since]
        for result in [r for r in new if r.lead and r.lead.trust >= SURE][:2]:
            assert result.lead
            found = self._look_up(question, result.lead.asks, self._lines(result.candidates))
            if found.lines:
                return [found, *self._hops(result.lead)]
        found = self._look_up(question, question.text, self._candidates(question))
        bridges = (r.answer for r in own if r.is_step and is_a_bridge(r.answer, question.text))
        if not found.lines or any(share(found.answer, name) == 1 for name in bridges):
            return []
        return [found]

    def _look_up(
        self, question: Question, asked: str, lines: list[Fact], *, is_step: bool = False
    ) -> Finding:
        ranked = by_relevance([asked], lines, self.bench, margin=_MARGIN)
        before = (r for r in self._own(question) if r.asked == asked)
        # If a new search has brought nothing better, the rest would only tempt a wrong answer.
        if {line.id for line in ranked[:_BEST]} <= {key for r in before for key in r.shown}:
            ranked = []
        page = fill_page(ranked, _PAGE_WORDS, surroundings(lines, 1))
        found = Finding([], asked)
        if page:
            self.bench.journal.say(f"Reading {len(page)} lines for: {asked}")
            best = [line for line in ranked if line in page]
            found = read_fact(asked, page, best, self.bench, may_bridge=asked == question.text)
        self.taken.update(line.id for line in found.lines)
        loop, shown = self.state.research_loop_count, [line.id for line in page]
        chosen = [line.citation for line in found.lines]
        self.readings.append(
            Reading(loop, question.text, asked, shown, chosen, found.answer, is_step)
        )
        return found

    def _hops(self, lead: Lead | None) -> list[Finding]:
        found: list[Finding] = []
        earlier = {kept.passage: kept.lead for kept in self.state.evidence}
        while lead:
            name, archive = lead.name, self.bench.archive
            if step := next((r for r in self.readings if r.is_step and r.answer == name), None):
                lines = [fact_behind(citation, archive) for citation in step.chosen]
                return [*found, Finding(lines, step.asked, name)]
            facts = facts_of(archive.passage(lead.via))
            found.append(Finding([max(facts, key=lambda fact: share(name, fact.text))]))
            lead = earlier.pop(lead.via, None)
        return found

    def _own(self, question: Question) -> list[Reading]:
        return [reading for reading in self.readings if reading.question == question.text]

    def _results(self, question: Question) -> list[SearchResult]:
        return [r for r in self.state.web_research_results if r.question == question.text]

    def _candidates(self, question: Question) -> list[Fact]:
        keys = [key for result in self._results(question) for key in result.candidates]
        # The first release stored no candidates, and graded every search against the topic.
        if not any(result.candidates for result in self.state.web_research_results):
            kept = (each for each in self.state.evidence if each.question == question.text)
            keys = [each.passage for each in kept if each.score >= PUBLISHED]
        return self._lines(keys)

    def _lines(self, keys: Sequence[str]) -> list[Fact]:
        passages = map(self.bench.archive.passage, dict.fromkeys(keys))
        return [line for passage in passages for line in facts_of(passage)]


def is_a_bridge(name: str, question: str) -> bool:
    """Whether a first hop's answer is a name that the question lacks."""
    return 0 < len(roots(name)) <= _LONGEST_NAME and share(name, question) < 1
