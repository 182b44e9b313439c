"""For a question that one search does not settle: search again or calculate, within a budget.

The model only proposes steps. Code runs them, and code decides whether the question is answered.
"""

import re
from dataclasses import dataclass, field

from deep_researcher.answering.arithmetic import Refused
from deep_researcher.answering.calculator import (
    Calculation,
    calculate,
    evident_calculation,
    without_cues,
)
from deep_researcher.answering.notes import anchors, covering, in_context, ranked_notes, speaks_of
from deep_researcher.answering.searching import Searches
from deep_researcher.answering.tools import Action, Chooser
from deep_researcher.errors import OutOfTime
from deep_researcher.inquiry.clauses import inner_clause
from deep_researcher.inquiry.grading import SURE
from deep_researcher.inquiry.leads import question_leads
from deep_researcher.inquiry.names import mentions, names, share
from deep_researcher.inquiry.queries import MOST_CHARACTERS, shortened
from deep_researcher.state import Lead, Query
from deep_researcher.workbench import Workbench
from deep_researcher.writing.facts import Fact

MOST_STEPS = 4
_MISSTEPS = 2
_LEADS = 2
_NOTES = 6
_NOT_A_QUERY = re.compile(r"://|[<>{}]|\]\(")


@dataclass
class Agent:
    question: str
    searches: Searches
    bench: Workbench
    calculating: bool
    calculation: Calculation | None = None
    _steps: list[tuple[Action, str]] = field(default_factory=list)
    _side_queries: list[str] = field(default_factory=list)

    def work(self) -> None:
        try:
            # With nothing found that is even near the question, there is nothing to go on from.
            if self.bench.assistant and self.notes():
                self._follow_the_model()
        except OutOfTime:
            self.bench.journal.warn("The deadline passed, so the search was cut short.")
        if not self._is_done:
            self._by_code()

    def notes(self) -> list[Fact]:
        """The best for the question, taking turns with the best for each search made since."""
        asked = without_cues(self.question) if self.calculating else self.question
        evidence = self.searches.evidence(self.question)
        own = ranked_notes(asked, evidence, self.bench, with_figures=self.calculating)
        latest = [
            fact
            for query in reversed(self._side_queries)
            for fact in ranked_notes(
                query,
                self.searches.evidence(query) or evidence,
                self.bench,
                with_figures=self.calculating,
            )[:2]
        ]
        chosen = covering(self.question, [*own[:1], *latest, *own])
        return list(dict.fromkeys([*chosen, *latest, *own]))[: max(_NOTES, len(chosen))]

    @property
    def _is_done(self) -> bool:
        return bool(self.calculation) if self.calculating else self.searches.answers(self.question)

    def _follow_the_model(self) -> None:
        chooser, missteps = Chooser(self.bench), 0
        while len(self._steps) < MOST_STEPS and missteps < _MISSTEPS and not self._is_done:
            tools = ["search"] * (self.searches.left > 0) + ["calculate"] * self.calculating
            notes = self.notes()
            action = chooser.next_action(self.question, notes, self._steps, tools)
            if action is None:
                return
            try:
                self._steps.append((action, self._take(action, notes)))
            except Refused as refusal:
                self.bench.journal.say(f"Refused the model's {action.tool} step: {refusal}")
                self._steps.append((action, f"refused: {refusal}"))
                missteps += 1

    def _take(self, action: Action, notes: list[Fact]) -> str:
        if action.tool == "calculate":
            proposed = calculate(action.input, self.question, notes)
            # A small model often picks the right figures and puts them the wrong way round.
            self.calculation = evident_calculation(self.question, proposed.inputs) or proposed
            return self.calculation.text
        text = action.input
        if len(text) > MOST_CHARACTERS or _NOT_A_QUERY.search(text) or not text.isprintable():
            raise Refused("a query is a few plain words")
        if not self.searches.is_new(text):
            raise Refused("that was searched already")
        self._search(text, notes)
        return "see the notes" if set(self.notes()) - set(notes) else "nothing new"

    def _search(self, text: str, notes: list[Fact]) -> None:
        """What a search finds must still bear on the user's question, which a query may not."""
        self._side_queries.append(text)
        if self.calculating:
            self.searches.run(Query(text, question=text))
        else:
            self.searches.run(Query(text, question=self.question, lead=self._lead(text, notes)))

    def _lead(self, query: str, notes: list[Fact]) -> Lead | None:
        """A name that the query has from a note, and that settles a clause of the question."""
        evidence = self.searches.evidence(self.question)
        leads = {kept.passage: kept.lead for kept in evidence if kept.lead}
        for fact in notes:
            earlier = leads.get(fact.passage.id)
            asks, known = (earlier.asks, earlier.name) if earlier else (self.question, "")
            clause = inner_clause(asks, fact.passage, known)
            for name in names(fact.text) if clause and clause.nested else ():
                if clause and mentions(query, name) and share(name, asks) < 0.6:
                    return Lead(name, fact.passage.id, clause.replaced_by(name), SURE)
        return None

    def _by_code(self) -> None:
        """What can be done with no model, or after one that got nowhere."""
        if not self.calculating:
            for _ in range(_LEADS):
                evidence = self.searches.evidence(self.question)
                leads = question_leads(self.question, evidence, self.bench)
                fresh = [query for query in leads if self.searches.is_new(query.text)]
                if fresh and not self._is_done:
                    self.searches.run(fresh[0])
            return
        for anchor in anchors(self.question):
            if not any(speaks_of(in_context(fact), anchor) for fact in self.notes()):
                self._search(self._query_about(anchor), [])
        self.calculation = evident_calculation(self.question, covering(self.question, self.notes()))

    def _query_about(self, anchor: str) -> str:
        text = without_cues(self.question)
        for other in anchors(self.question):
            text = text if other == anchor else text.replace(other, "")
        return shortened(text)
