"""Reads a run's candidates for the questions of its outline, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import mean

from deep_researcher.inquiry.judge import PUBLISHED
from deep_researcher.inquiry.names import share
from deep_researcher.inquiry.queries import in_full
from deep_researcher.reading.extractive import read_by_encoders
from deep_researcher.reading.facts import Fact, label_of
from deep_researcher.reading.identifiers import without_lookalikes
from deep_researcher.reading.lookup import Lookup
from deep_researcher.reading.pages import (
    by_centrality,
    by_relevance,
    fill_page,
    lines_in,
    place_of,
    surroundings,
)
from deep_researcher.reading.reader import Choice, Page, read_by_model
from deep_researcher.state import SUMMARY, Question, Reading, SearchResult, SummaryState
from deep_researcher.workbench import Workbench

_SMALLEST_PAGE, _LARGEST_PAGE = 250, 450
_READ_FOR_A_WORD = 2.2
_ON_THE_SUBJECT = 1.5
"""Fewer words are read where no line can be beside the point."""
_MOST_LINES = 10
_SENTENCE_WORDS = 26
"""What a longer line comes to once it is written up."""
_WRITTEN_UP = 0.9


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
        self.lookup = Lookup(self.state, self.bench, self.readings, self.taken)

    def is_a_fact(self, question: Question) -> bool:
        brief = self.state.brief
        return question.heading == SUMMARY and brief is not None and brief.shape == "fact"

    def has_more(self, question: Question) -> bool:
        """Whether another page is worth reading. After an empty one, only a new search is."""
        if self.is_a_fact(question):
            return self.lookup.has_more(question)
        own = self._own(question)
        searched = max((r.loop for r in self._results(question)), default=0)
        # Further back in a history's document lies what has been overruled.
        in_a_history = (
            question.document and self.state.brief and self.state.brief.shape == "history"
        )
        is_over = own and (not own[-1].chosen or in_a_history)
        if is_over and own[-1].loop >= searched:
            return False
        return bool(self._worth_reading(question))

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

    def _choose(self, question: Question, page: Page, *, words: int) -> Choice:
        choice = Choice()
        if page.lines:
            self.bench.journal.say(f"Reading {len(page.lines)} lines for: {page.question}")
            choice = read_by_model(page, self.bench) or read_by_encoders(page, self.bench)
        if words:
            choice = replace(choice, lines=_within(words, choice.lines))
        self.taken.update(line.id for line in choice.lines)
        loop, shown = self.state.research_loop_count, [line.id for line in page.lines]
        chosen = [line.citation for line in choice.lines]
        reading = Reading(loop, question.text, page.question, shown, chosen, choice.answer)
        self.readings.append(replace(reading, in_part=choice.in_part))
        return choice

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
            done = (r for r in self._own(question) if len(r.chosen) < _MOST_LINES)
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
        passages = [self.bench.archive.passage(key) for key in dict.fromkeys(keys)]
        lines = lines_in(passages)
        things = self.state.brief.subjects if self.state.brief else []
        own = [t for t in things if t.casefold() == question.heading.casefold()]
        # What is said of one thing must not be taken for another's.
        lines = without_lookalikes(question.text, lines)
        return [line for line in lines if all(_is_about(thing, line) for thing in own)]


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
