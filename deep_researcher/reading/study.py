"""Reads a run's candidates for the questions of its outline, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import mean

from deep_researcher.inquiry.grading import SURE
from deep_researcher.inquiry.judge import PUBLISHED
from deep_researcher.inquiry.names import roots, share
from deep_researcher.inquiry.queries import in_full
from deep_researcher.reading.extractive import read_by_encoders
from deep_researcher.reading.facts import Fact, fact_behind, facts_of, label_of
from deep_researcher.reading.pages import (
    by_centrality,
    by_relevance,
    fill_page,
    lines_in,
    place_of,
    surroundings,
)
from deep_researcher.reading.reader import Choice, Page, read_by_model
from deep_researcher.state import SUMMARY, Lead, Question, Reading, SearchResult, SummaryState
from deep_researcher.workbench import Workbench

_FACT_PAGE = 200
_SMALLEST_PAGE, _LARGEST_PAGE = 250, 450
_READ_FOR_A_WORD = 2.2
_ON_THE_SUBJECT = 1.5
"""Fewer words are read where no line can be beside the point."""
_FACT_MARGIN = 16.0
_BEST = 3
_MOST_LINES = 10
_SENTENCE_WORDS = 26
"""What a longer line comes to once it is written up."""
_WRITTEN_UP = 0.9
_LONGEST_NAME = 8


@dataclass(frozen=True)
class Finding:
    """Lines to write from. With a `question`, they are to be written as its answer."""

    lines: list[Fact]
    question: str = ""
    answer: str = ""


@dataclass
class Study:
    state: SummaryState
    bench: Workbench
    readings: list[Reading] = field(init=False)
    taken: set[str] = field(init=False)
    """Ids of the lines that have been chosen, so that none is offered twice."""

    def __post_init__(self) -> None:
        self.readings = list(self.state.readings)
        self.taken = set(self.state.spent)

    def is_a_fact(self, question: Question) -> bool:
        brief = self.state.brief
        return question.heading == SUMMARY and brief is not None and brief.shape == "fact"

    def has_more(self, question: Question) -> bool:
        """Whether another page is worth reading. After an empty one, only a new search is."""
        own = self._own(question)
        searched = max((r.loop for r in self._results(question)), default=0)
        # Further back in a history's document lies what has been overruled.
        in_a_history = (
            question.document and self.state.brief and self.state.brief.shape == "history"
        )
        once = self.is_a_fact(question) or in_a_history
        is_over = own and (not own[-1].chosen or once) and not own[-1].is_step
        if is_over and own[-1].loop >= searched:
            return False
        return bool(
            (self._candidates if self.is_a_fact(question) else self._worth_reading)(question)
        )

    def read(self, question: Question, words: int) -> list[Fact]:
        """One page, from which lines of about `words` words may be chosen."""
        assert self.state.brief
        asked, given = in_full(question, self.state.brief), self._is_on_the_subject(question)
        ranked = self._worth_reading(question)
        size = min(max(round(_READ_FOR_A_WORD * words), _SMALLEST_PAGE), _LARGEST_PAGE)
        size = (
            min(size, round(_ON_THE_SUBJECT * words) + 30)
            if given and not ranked[0].speech
            else size
        )
        shown = fill_page(
            ranked, size, surroundings(self._candidates(question), 0, replies=not given)
        )
        each = mean(min(_WRITTEN_UP * line.size, _SENTENCE_WORDS) or 1 for line in shown)
        most = min(max(round(words / each), 2), _MOST_LINES)
        best = [line for line in ranked if line in shown]
        page = Page(asked, shown, best, min(most, len(shown)), on_the_subject=given)
        page = replace(page, is_first=question.origin == "topic" and not self._own(question))
        return self._choose(question, page, words=words).lines

    def answer(self, question: Question) -> list[Finding]:
        """The answer to a question of fact, then the hops that led to it."""
        assert self.state.brief
        own, steps = self._own(question), self.state.brief.steps
        may_hop = self.state.research_loop_count < self.bench.settings.loops
        if steps and may_hop and not own and question.origin == "topic":
            name = self._look_up(
                question, steps[0], self._candidates(question), is_step=True
            ).answer
            if is_a_bridge(name, question.text):
                return []
        since = own[-1].loop if own else 0
        new = [result for result in self._results(question) if result.loop > since]
        for result in [r for r in new if r.lead and r.lead.trust >= SURE][:2]:
            assert result.lead
            lines = self._lines(result.candidates, for_prose=False)
            if (choice := self._look_up(question, result.lead.asks, lines)).lines:
                found = Finding(choice.lines, result.lead.asks, choice.answer)
                return [found, *self._hops(result.lead)]
        choice = self._look_up(question, question.text, self._candidates(question))
        bridges = (r.answer for r in own if r.is_step and is_a_bridge(r.answer, question.text))
        if not choice.lines or any(share(choice.answer, name) == 1 for name in bridges):
            return []
        return [Finding(choice.lines, question.text, choice.answer)]

    def _look_up(
        self, question: Question, asked: str, lines: list[Fact], *, is_step: bool = False
    ) -> Choice:
        ranked = by_relevance([asked], lines, self.bench, margin=_FACT_MARGIN)
        before = (r for r in self._own(question) if r.asked == asked)
        # If a new search has brought nothing better, the rest would only tempt a wrong answer.
        if {line.id for line in ranked[:_BEST]} <= {key for r in before for key in r.shown}:
            ranked = []
        shown = fill_page(ranked, _FACT_PAGE, surroundings(lines, 1))
        page = Page(
            asked,
            shown,
            [line for line in ranked if line in shown],
            2,
            for_a_fact=True,
            is_a_hop=asked != question.text,
        )
        return self._choose(question, page, is_step=is_step)

    def _choose(
        self, question: Question, page: Page, *, is_step: bool = False, words: int = 0
    ) -> Choice:
        choice = Choice()
        if page.lines:
            self.bench.journal.say(f"Reading {len(page.lines)} lines for: {page.question}")
            choice = read_by_model(page, self.bench) or read_by_encoders(page, self.bench)
        if words:
            choice = replace(choice, lines=_within(words, choice.lines))
        self.taken.update(line.id for line in choice.lines)
        loop, shown = self.state.research_loop_count, [line.id for line in page.lines]
        chosen = [line.citation for line in choice.lines]
        reading = Reading(loop, question.text, page.question, shown, chosen, choice.answer, is_step)
        self.readings.append(replace(reading, in_part=choice.in_part))
        return choice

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

    def _is_on_the_subject(self, question: Question) -> bool:
        brief = self.state.brief
        if question.document:
            return brief is not None and brief.shape == "summary"
        return bool(question.passages) or (
            brief is not None and brief.shape == "overview" and question.heading == SUMMARY
        )

    def _own(self, question: Question) -> list[Reading]:
        return [reading for reading in self.readings if reading.question == question.text]

    def _results(self, question: Question) -> list[SearchResult]:
        return [r for r in self.state.web_research_results if r.question == question.text]

    def _worth_reading(self, question: Question) -> list[Fact]:
        """Best first. Lines that were read count in the ranking, so that it has a floor."""
        assert self.state.brief
        unread = self._unread(question)
        if not unread:
            return []
        if self._is_on_the_subject(question):
            return unread if question.heading == SUMMARY else by_centrality(unread, self.bench)
        queries = [result.query for result in self._results(question) if not result.lead]
        asked = (
            self.state.brief.question if question.document else in_full(question, self.state.brief)
        )
        ranked = by_relevance(
            list(dict.fromkeys(queries)) or [asked],
            candidates := self._candidates(question),
            self.bench,
            read=len(candidates) - len(unread),
            with_opening=bool(question.document) and self.state.brief.shape == "survey",
        )
        if question.document and self.state.brief.shape == "history":
            ranked.sort(key=place_of, reverse=True)  # A document's last word is its outcome.
        return [line for line in ranked if line in unread]

    def _unread(self, question: Question) -> list[Fact]:
        seen = set(self.taken)
        if not self._is_on_the_subject(question):
            # A reader that took as many lines as it may has not refused the others.
            done = (r for r in self._own(question) if not r.is_step and len(r.chosen) < _MOST_LINES)
            seen.update(key for reading in done for key in reading.shown)
        return [line for line in self._candidates(question) if line.id not in seen]

    def _candidates(self, question: Question) -> list[Fact]:
        # The first release stored no candidates, and graded every search against the topic.
        keys = question.passages or [
            *(key for result in self._results(question) for key in result.candidates)
        ]
        if not any(result.candidates for result in self.state.web_research_results):
            keys = keys or [
                kept.passage
                for kept in self.state.evidence
                if kept.question == question.text and kept.score >= PUBLISHED
            ]
        lines = self._lines(keys, for_prose=not self.is_a_fact(question))
        things = self.state.brief.subjects if self.state.brief else []
        own = [t for t in things if t.casefold() == question.heading.casefold()]
        # What is said of one thing must not be taken for another's.
        return [line for line in lines if all(_is_about(thing, line) for thing in own)]

    def _lines(self, keys: Sequence[str], *, for_prose: bool) -> list[Fact]:
        passages = [self.bench.archive.passage(key) for key in dict.fromkeys(keys)]
        return lines_in(passages, for_prose=for_prose)


def _within(words: int, lines: Sequence[Fact]) -> list[Fact]:
    """The first lines, up to what would be written up in that many words."""
    told: dict[Fact, None] = {}
    taken = []
    for line in lines:
        if _WRITTEN_UP * sum(_SENTENCE_WORDS if f.speech else f.size for f in told) < words - 8:
            told |= dict.fromkeys(line.chain[-2:])
            taken.append(line)
    return taken


def _is_about(thing: str, line: Fact) -> bool:
    return share(thing, f"{label_of(line.passage)} {line.passage.text}") > 0.5


def is_a_bridge(name: str, question: str) -> bool:
    """Whether a first hop's answer is a name that the question lacks."""
    return 0 < len(roots(name)) <= _LONGEST_NAME and share(name, question) < 1
