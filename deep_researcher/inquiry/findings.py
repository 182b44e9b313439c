"""The evidence of a run as it grows: each passage once, with its best grade."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from deep_researcher.evidence import Passage
from deep_researcher.inquiry.gaps import is_answered, wanted_words, words_in
from deep_researcher.inquiry.grading import Grade, grade_lead, grade_question
from deep_researcher.inquiry.judge import PUBLISHED, relevance
from deep_researcher.inquiry.names import share
from deep_researcher.inquiry.queries import shortened, signature
from deep_researcher.inquiry.questions import is_broad, subject_of
from deep_researcher.inquiry.screening import note
from deep_researcher.inquiry.subjects import grade_subject
from deep_researcher.state import Kept, Query, SummaryState
from deep_researcher.workbench import Workbench

_PASSAGE_WORDS = 55
_DEPTH = 24
_NEAR_MISSES = 12
"""A question's weak passages are held as possible leads until it has this many in all."""
_HOPELESS = 0.012


class Findings:
    def __init__(self, state: SummaryState, bench: Workbench, *, quiet: bool = False) -> None:
        self._state, self._bench, self._quiet = state, bench, quiet
        self._kept = {kept.passage: kept for kept in state.evidence}
        self._passages = {key: bench.archive.passage(key) for key in self._kept}
        self._sides = max(1, sum(question.origin == "part" for question in state.questions))

    @property
    def passages(self) -> Iterable[Passage]:
        return self._passages.values()

    def depth_for(self, query: Query) -> int:
        """How many passages to ask a source for."""
        question = self._standard(query)
        wanted = wanted_words(self._bench) // _PASSAGE_WORDS // self._sides
        if subject := subject_of(question):
            is_first = signature(query.text) == signature(shortened(subject))
            return max(_DEPTH, min(200, wanted if is_first else wanted // 3))
        if query.lead or signature(query.text) != signature(shortened(question)):
            return _DEPTH // 2
        return max(_DEPTH, min(60, wanted)) if is_broad(question) else _DEPTH

    def suffice_for(self, query: Query) -> bool:
        """Whether the query's question can do without another source."""
        question, evidence = self._standard(query), self.ranked()
        if subject_of(question):
            own = [kept for kept in evidence if kept.question == question]
            return words_in(own, self._bench) * self._sides >= self._bench.settings.words
        return is_answered(question, evidence, self._bench)

    def add(self, query: Query, passages: Sequence[Passage]) -> list[Kept]:
        """Grades the passages, and gives those that are new or now score higher."""
        question, changed = self._standard(query), []
        grades = sorted(self._graded(query, question, passages), key=lambda grade: -grade.score)
        least = PUBLISHED if subject_of(question) else _HOPELESS
        for grade in grades:
            passage, old = grade.passage, self._kept.get(grade.passage.id)
            via = query.lead.via if query.lead else ""
            new = Kept(passage.id, round(grade.score, 4), question, grade.answer, via, query.lead)
            if grade.score >= least and self._improves(new, old):
                self._kept[passage.id], self._passages[passage.id] = new, passage
                changed.append(new)
            if not self._quiet and (not old or new in changed):
                note(passage, new in changed, grade.score, grade.reason, self._bench)
        self._bench.archive.keep([self._passages[kept.passage] for kept in changed])
        return changed

    def ranked(self) -> list[Kept]:
        """Best first. A chain's start ranks with its end, and the parts of a topic take turns."""
        scores = {key: kept.score for key, kept in self._kept.items()}
        for kept in self._kept.values():
            for link in self._chain(kept):
                scores[link] = max(scores[link], kept.score)
        places: Counter[str] = Counter()
        ranked = []
        for kept in sorted(self._kept.values(), key=lambda kept: -scores[kept.passage]):
            score, place = scores[kept.passage], places[kept.question]
            places[kept.question] += 1
            if self._sides > 1:
                score = min(score, round(0.4 + 0.5 * 0.9**place, 4))
            if score >= PUBLISHED or place < _NEAR_MISSES:
                ranked.append(replace(kept, score=score))
        return sorted(ranked, key=lambda kept: -kept.score)

    def _chain(self, kept: Kept) -> list[str]:
        links: list[str] = []
        while kept.via in self._kept and kept.via not in links:
            links.append(kept.via)
            kept = self._kept[kept.via]
        return links

    def _improves(self, new: Kept, old: Kept | None) -> bool:
        if old is None:
            return True
        if new.passage in self._chain(new):
            return False
        if new.question != old.question and old.score >= PUBLISHED:
            return bool(new.answer and not old.answer)
        return new.score > old.score and bool(new.answer or not old.answer)

    def _standard(self, query: Query) -> str:
        """What a query's results must bear on. A model's question may drift, so it is not that."""
        if not query.question:
            return query.text
        raised = {q.text for q in self._state.questions if not q.asked_by_user}
        if query.question not in raised:
            return query.question
        asked = [q.text for q in self._state.questions if q.origin in ("part", "user")]
        best = max(asked, key=lambda text: share(subject_of(text) or text, query.text), default="")
        return best if self._sides > 1 else self._state.research_topic

    def _graded(self, query: Query, question: str, passages: Sequence[Passage]) -> list[Grade]:
        if query.lead:
            return grade_lead(query.lead, passages, self._bench)
        own = [k for k in self.ranked() if k.question == question and k.score >= PUBLISHED]
        held = [self._passages[kept.passage] for kept in own]
        if subject := subject_of(question):
            new = [passage for passage in passages if passage not in held]
            return grade_subject(shortened(subject), new, held, self._bench)
        asked = shortened(question, 400)
        bar = max(relevance(asked, held[:1], self._bench), default=-99.0)
        return grade_question(asked, passages, self._bench, bar=bar)
