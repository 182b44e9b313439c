"""Grows a report by checked paragraphs until it has a given length."""

from dataclasses import asdict, replace
from itertools import pairwise
from typing import Any

from deep_researcher.evidence import Citation, Sentence
from deep_researcher.protocols import Progress
from deep_researcher.report.style import style_of
from deep_researcher.state import Conflict, Paragraph, SummaryState
from deep_researcher.text.words import word_count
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

_SHRINKAGE = 0.85
"""Published words for each source word that the model is given."""
_LONGEST_LISTING = 12


class Writer:
    """`questions` are what the summary must answer, and are empty when the topic is a subject."""

    def __init__(self, state: SummaryState, bench: Workbench, questions: list[str]) -> None:
        self._bench = bench
        self._questions = questions
        self._spent = list(state.spent)
        self._running = state.running_summary
        self.pool = Pool(state.evidence, bench.archive, bench.embedder)
        self.checker = Checker(bench.entailer, languages=bench.settings.entailment_languages)
        wishes = style_of(state.preferences).wishes
        self._drafter = Drafter(
            bench.assistant, self.checker, bench.journal, wishes, writes_paragraphs(bench.settings)
        )
        self.summary = list(state.summary)
        self.paragraphs = list(state.paragraphs)
        self.conflicts: list[Conflict] = list(state.conflicts)
        self.summary_disputed = state.remarks.summary_disputed

    @property
    def sentences(self) -> list[Sentence]:
        return [*self.summary, *(s for paragraph in self.paragraphs for s in paragraph.sentences)]

    @property
    def words(self) -> int:
        return sum(word_count(sentence.text) for sentence in self.sentences)

    def grow(self, target: int) -> bool:
        """One batch of paragraphs, led by the summary if there is none. False if none was due."""
        selector = Selector(self.pool, set(self._spent), " ".join(self._questions))
        room = round((target - self.words) / (_SHRINKAGE if self._bench.assistant else 1))
        lead = None if self.summary else self._lead()
        if lead:
            selector.take(lead.facts)
        briefs = [lead, *selector.choose(room - lead.words)] if lead else selector.choose(room)
        said = Said(sentence.text for sentence in self.sentences)
        batch = self._bench.assistant.slots if self._bench.assistant else 1
        # The summary goes alone, so that the user soon has something to read.
        cuts = sorted({0, *range(bool(lead), len(briefs), batch), len(briefs)})
        for some in (briefs[start:end] for start, end in pairwise(cuts)):
            for brief, sentences in zip(some, self._drafter.write(some), strict=True):
                sentences = self._accept(brief, sentences, said)
                if brief is lead:
                    self.summary = sentences
                elif sentences:
                    self.paragraphs.append(
                        Paragraph(sentences, brief.question, self._listing(brief))
                    )
        return bool(briefs)

    def settle_summary(self) -> None:
        """If later loops found a better answer, it leads, and the first summary joins the body."""
        lead = self._lead()
        if lead is None or all(
            any(fact.backs(sentence) for sentence in self.summary)
            for fact in lead.facts[: lead.required]
        ):
            return
        if self.summary:
            self.paragraphs.insert(0, Paragraph(self.summary))
        self.summary = self._accept(lead, self._drafter.write([lead])[0], Said())
        self._tidy_body([fact for s in self.summary for fact in self.pool.behind(s)])

    def cross_check(self) -> None:
        """Cites sources that agree together, and takes disputed sentences out of the prose."""
        found = compare_sources(self.sentences, self.pool, self._bench.entailer)
        self.summary_disputed |= any(f.backs(s) for f in found.disputed for s in self.summary)
        self.summary = without(list(map(found.cited, self.summary)), found.disputed)
        self.paragraphs = [
            replace(p, sentences=[found.cited(s) for s in p.sentences]) for p in self.paragraphs
        ]
        self._tidy_body(found.disputed)
        self.conflicts = list(dict.fromkeys([*self.conflicts, *found.conflicts]))

    def _tidy_body(self, gone: list[Fact]) -> None:
        bodies = [without(p.sentences, gone) for p in self.paragraphs]
        self.paragraphs = [
            replace(paragraph, sentences=body)
            for paragraph, body in zip(self.paragraphs, bodies, strict=True)
            if body
        ]

    def changes(self) -> dict[str, Any]:
        return {
            "summary": self.summary,
            "paragraphs": self.paragraphs,
            "running_summary": self._running,
            "spent": self._spent,
            **asdict(self._drafter.tally),
        }

    def _lead(self) -> Brief | None:
        size = min(max(self._bench.settings.words // 6, 60), 150)
        return lead_brief(self.pool, self._questions, self._bench.reranker, size)

    def _accept(self, brief: Brief, sentences: list[Sentence], said: Said) -> list[Sentence]:
        self._spent += [fact.id for fact in brief.facts]
        sentences = mend(sentences, brief.facts, said, self._bench.journal)
        if text := Paragraph(sentences).text:
            self._running = f"{self._running}\n\n{text}".lstrip()
            self._bench.journal.notify(Progress(text, prose=True))
        return sentences

    def _listing(self, brief: Brief) -> Citation | None:
        code = self.pool.listing_after(brief.facts[0].passage)
        if code is None or code.text.count("\n") >= _LONGEST_LISTING:
            return None
        if any(p.listing and p.listing.passage == code.id for p in self.paragraphs):
            return None
        return Citation(code.source, code.locator, code.text, code.id)
