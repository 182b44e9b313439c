"""From a question that stands by itself to checked sentences."""

from dataclasses import dataclass, field

from deep_researcher.answering.agent import Agent
from deep_researcher.answering.calculator import Calculation, operation_for, states_it
from deep_researcher.answering.notes import (
    anchors,
    covering,
    in_context,
    reasons_in,
    speaks_of,
    wide_pool,
)
from deep_researcher.answering.searching import Searches
from deep_researcher.evidence import Citation, Sentence
from deep_researcher.inquiry.parts import split_topic
from deep_researcher.inquiry.queries import query_for
from deep_researcher.inquiry.questions import is_broad, subject_of
from deep_researcher.report.escape import escape
from deep_researcher.report.markdown import Footnotes, source_name
from deep_researcher.report.style import SHORT, Style
from deep_researcher.state import Conflict, Query
from deep_researcher.text.markup import plain
from deep_researcher.text.words import words
from deep_researcher.verify.checker import Checker
from deep_researcher.workbench import Workbench
from deep_researcher.writing.agreement import compare_sources
from deep_researcher.writing.drafting import Drafter, writes_paragraphs
from deep_researcher.writing.facts import Fact
from deep_researcher.writing.flow import mend, without
from deep_researcher.writing.lead import lead_brief
from deep_researcher.writing.pool import Pool
from deep_researcher.writing.repetition import Said
from deep_researcher.writing.selection import Brief, Selector

_ACCOUNT_WORDS = 80
_MORE_WORDS = 100
_LONG_REPORT = 2000


@dataclass
class Reply:
    paragraphs: list[list[Sentence]] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    unanswered: list[str] = field(default_factory=list)
    gist: str = ""
    """The few words that answer the question, where there are such."""

    @property
    def sentences(self) -> list[Sentence]:
        sides = dict.fromkeys(side for c in self.conflicts for side in (c.first, c.second))
        quoted = [Sentence(plain(side.quote), "quote", [side]) for side in sides]
        return [*(sentence for paragraph in self.paragraphs for sentence in paragraph), *quoted]


class Answerer:
    def __init__(self, bench: Workbench, searches: Searches, style: Style) -> None:
        self._bench, self._searches, self._style = bench, searches, style
        checker = Checker(bench.entailer, languages=bench.settings.entailment_languages)
        self._drafter = Drafter(
            bench.assistant, checker, bench.journal, style.wishes, writes_paragraphs(bench.settings)
        )
        self._said = Said()
        self._reply = Reply()

    def answer(self, question: str, *, at_length: bool = False) -> Reply:
        parts = [question] if operation_for(question) else split_topic(question) or [question]
        for part in parts:
            self._searches.run(Query(query_for(part), question=part))
        at_length = at_length or (self._style.words or 0) >= _LONG_REPORT
        for part in parts:
            if not self._settle(part, at_length):
                self._reply.unanswered.append(part)
        return self._reply

    def markdown(self, question: str, understood: str) -> str:
        def fetched(citation: Citation) -> str:
            return self._bench.archive.passage(citation.passage).fetched

        return self._bench.templates.render(
            "answer",
            reply=self._reply,
            understood=understood if understood != question else "",
            style=self._style,
            notes=Footnotes(),
            fetched=fetched,
            escape=escape,
            plain=plain,
            source_name=source_name,
        )

    def _settle(self, question: str, at_length: bool) -> bool:
        briefs = self._briefs(question, at_length)
        stated = briefs and operation_for(question) and _states_result(question, briefs[0])
        calculating = bool(operation_for(question)) and not stated
        if calculating or not briefs:
            agent = Agent(question, self._searches, self._bench, calculating)
            agent.work()
            if agent.calculation:
                self._show_figures(agent.calculation.inputs, agent.calculation)
                return True
            briefs = self._briefs(question, at_length)
            figures = covering(question, agent.notes()) if calculating else []
            if len(figures) > 1 and _speak_of_all(figures, question):
                self._bench.journal.warn("No figure was computed; these are the sources' own.")
                self._show_figures(figures, None)
                return True
            if calculating and briefs and not _speak_of_all(briefs[0].facts, question):
                return False
        for brief, drafted in zip(briefs, self._drafter.write(briefs), strict=True):
            self._publish(mend(drafted, brief.facts, self._said, self._bench.journal))
        return bool(briefs)

    def _briefs(self, question: str, at_length: bool) -> list[Brief]:
        if not self._searches.answers(question):
            return []
        pool = Pool(self._searches.evidence(question), self._bench.archive, self._bench.embedder)
        # At the end of a chain, the passage answers what was left of the question.
        last = next((kept.lead for kept in pool.kept.values() if kept.answer), None)
        asked = [] if subject_of(question) else [last.asks if last else question]
        if words(question)[:1] == ["why"]:
            self._narrow_to_reasons(pool, question)
        terse = self._style.words is not None and self._style.words <= SHORT
        is_account = (not asked or is_broad(question)) and not terse
        size = _ACCOUNT_WORDS if is_account or at_length else 0
        if not (lead := lead_brief(pool, asked, self._bench.reranker, size)):
            return []
        self._reply.gist = pool.kept[lead.facts[0].passage.id].answer
        if not at_length:
            return [lead]
        spent = {fact.id for fact in lead.facts}
        return [lead, *Selector(pool, spent, " ".join(asked)).choose(_MORE_WORDS)]

    def _narrow_to_reasons(self, pool: Pool, question: str) -> None:
        """The sentence that says when a thing ended matches "why did it end" best of all."""
        if reasons := reasons_in(pool, question):
            pool.facts = reasons
        else:
            self._bench.journal.warn("No sentence that was found gives a reason in so many words.")

    def _show_figures(self, facts: list[Fact], calculation: Calculation | None) -> None:
        """Inputs are quoted, not paraphrased, so that each number can be found in them."""
        chain = dict.fromkeys(link for fact in facts for link in fact.chain)
        before = len(self._reply.conflicts)
        self._publish([fact.quoted for fact in chain])
        # To compute from one side of a dispute would be to choose it.
        if calculation and len(self._reply.conflicts) == before:
            self._reply.paragraphs[-1].append(calculation.sentence)

    def _publish(self, sentences: list[Sentence]) -> None:
        pool = wide_pool(self._searches.everything(), self._bench)
        found = compare_sources(sentences, pool, self._bench.entailer)
        self._reply.conflicts = list(dict.fromkeys([*self._reply.conflicts, *found.conflicts]))
        if kept := without([found.cited(sentence) for sentence in sentences], found.disputed):
            self._reply.paragraphs.append(kept)


def _states_result(question: str, brief: Brief) -> bool:
    return any(states_it(question, fact) for fact in brief.facts[: brief.required])


def _speak_of_all(facts: list[Fact], question: str) -> bool:
    text = " ".join(map(in_context, facts))
    return all(speaks_of(text, anchor) for anchor in anchors(question))
