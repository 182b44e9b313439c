"""Draft, check, repair once, and else quote: no sentence is published on the model's word."""

import re
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from deep_researcher.errors import OutOfTime
from deep_researcher.evidence import Sentence, Verdict
from deep_researcher.journal import Journal
from deep_researcher.prompting.assistant import Assistant, Prompt, estimate_tokens
from deep_researcher.protocols import ChatReply
from deep_researcher.settings import Settings
from deep_researcher.text.markup import plain
from deep_researcher.text.words import covered, words
from deep_researcher.verify.checker import Checker
from deep_researcher.verify.language import likely_languages
from deep_researcher.writing.alignment import Alignment
from deep_researcher.writing.cleaning import drafted_sentences
from deep_researcher.writing.facts import Fact
from deep_researcher.writing.limiters import changed_limiter, restored
from deep_researcher.writing.selection import Brief
from deep_researcher.writing.structure import misjoined
from deep_researcher.writing.wording import slip

_RECOGNISABLE = 0.4
"""A failed sentence with less of its wording in the evidence than this was simply made up."""
_SURE = 0.95
"""One sentence restated scores more than this. Most that pass with less have changed its sense."""


@dataclass
class Tally:
    drafted: int = 0
    failed: int = 0
    repaired: int = 0


@dataclass(frozen=True)
class _Failure:
    fact: Fact
    verdict: Verdict


@dataclass
class Drafter:
    assistant: Assistant | None
    checker: Checker
    journal: Journal
    preferences: Sequence[str] = ()
    whole_paragraphs: bool = False
    """Given a paragraph, a small model mixes its figures up. Given a sentence, it cannot."""
    tally: Tally = field(default_factory=Tally)

    def write(self, briefs: Sequence[Brief]) -> list[list[Sentence]]:
        """The sentences for each brief. With no model, or no time, they are the source's own."""
        if self.assistant is None or self.journal.out_of_time:
            return [[fact.quoted for fact in brief.facts] for brief in briefs]
        if self.whole_paragraphs:
            return self._drafted(briefs)
        units = [Brief([fact], answers=brief.answers) for brief in briefs for fact in brief.facts]
        singles = iter(self._drafted([unit for unit in units if not unit.facts[0].definition]))
        return [
            [s for f in brief.facts for s in (self._defined(f) if f.definition else next(singles))]
            for brief in briefs
        ]

    def _defined(self, fact: Fact) -> list[Sentence]:
        """What code has put together is checked as a draft is."""
        verdict = self.checker.check_quotes(fact.definition, [fact.citation], fact.passage.context)
        made = Sentence(fact.definition, "written", [fact.citation])
        return [made if verdict.verdict == "supported" else fact.quoted]

    def _drafted(self, briefs: Sequence[Brief]) -> list[list[Sentence]]:
        assert self.assistant
        with self.assistant.queue() as submit:
            replies = [submit(self._prompt(brief)) for brief in briefs]
            drafts, fixes = [], []
            for brief, reply in zip(briefs, replies, strict=True):
                drafts.append(self._checked(brief, _in_time(reply)))
                # Repairs queue behind the drafts, and fill the slots that the last ones leave idle.
                failures = [item for item in drafts[-1] if isinstance(item, _Failure)]
                fixes += [(failure, submit(self._repair_prompt(failure))) for failure in failures]
            repaired = iter([self._repaired(failure, _in_time(fix)) for failure, fix in fixes])
        return [
            _completed(brief, [next(repaired) if isinstance(s, _Failure) else s for s in draft])
            for brief, draft in zip(briefs, drafts, strict=True)
        ]

    def _prompt(self, brief: Brief) -> Prompt:
        notes = [fact.text for fact in brief.facts]
        values = {"subject": brief.facts[0].passage.context[:120], "preferences": self.preferences}
        budget = min(estimate_tokens(" ".join(notes)) + 10, 450)
        if self.whole_paragraphs:
            return Prompt("write", {**values, "notes": notes}, budget, shrink="notes")
        return Prompt("restate", {**values, "note": notes[0]}, budget)

    def _repair_prompt(self, failure: _Failure) -> Prompt:
        values = {
            "note": failure.fact.text,
            "draft": failure.verdict.text,
            "problem": failure.verdict.reason,
        }
        return Prompt("repair", values, min(estimate_tokens(failure.fact.text) + 10, 300))

    def _checked(self, brief: Brief, reply: ChatReply | None) -> list[Sentence | _Failure]:
        if reply is None or self.journal.out_of_time:
            return []
        texts = drafted_sentences(reply.text, " ".join(fact.text for fact in brief.facts))
        if not self.whole_paragraphs:
            # Whatever follows a second sentence is the model running on.
            texts = texts[:2]
        if not texts:
            self.journal.warn("Where the model gave no whole sentence, the source is quoted.")
        verdicts = [self._verdict(text, brief.facts) for text in texts]
        self.tally.drafted += len(verdicts)
        passed = {v.text: _published(v) for v in verdicts if v.verdict == "supported"}
        done = {f for f in brief.facts if any(f.backs(sentence) for sentence in passed.values())}
        draft: list[Sentence | _Failure] = []
        for verdict in verdicts:
            if verdict.text in passed:
                draft.append(passed[verdict.text])
                continue
            self.tally.failed += 1
            fact = max(brief.facts, key=lambda fact: covered(verdict.text, fact.text))
            if fact not in done and covered(verdict.text, fact.text) >= _RECOGNISABLE:
                done.add(fact)
                draft.append(_Failure(fact, verdict))
        return draft

    def _repaired(self, failure: _Failure, reply: ChatReply | None) -> Sentence:
        fact = failure.fact
        if reply and not self.journal.out_of_time:
            for text in drafted_sentences(reply.text, fact.text)[:1]:
                verdict = self._verdict(text, [fact])
                if verdict.verdict == "supported":
                    self.tally.repaired += 1
                    return _published(verdict)
        return fact.quoted

    def _verdict(self, text: str, facts: Sequence[Fact]) -> Verdict:
        if not self.whole_paragraphs and "en" in likely_languages(facts[0].text):
            text = restored(text, facts[0].text)
        quotes = list(dict.fromkeys(link.citation for fact in facts for link in fact.chain))
        verdict = self.checker.check_quotes(text, quotes, facts[0].passage.context)
        source = " ".join(plain(citation.quote) for citation in verdict.citations)
        if verdict.verdict == "supported" and (
            reason := slip(text, source) or self._doubt(verdict, facts[0])
        ):
            verdict = replace(verdict, verdict="unsupported", reason=reason)
        self.journal.note(
            "sentence",
            text=text,
            kept=verdict.verdict == "supported",
            score=round(verdict.score, 3),
            reason=verdict.reason or verdict.verdict,
        )
        return verdict

    def _doubt(self, verdict: Verdict, fact: Fact) -> str:
        """A strong model's paragraphs may stray further from the wording than one sentence."""
        if self.whole_paragraphs or not all(map(self.checker.knows, [verdict.text, fact.text])):
            return ""
        pair = Alignment(verdict.text, fact.text)
        narrow = "it passes the check only narrowly" if verdict.score < _SURE else ""
        return changed_limiter(pair) or misjoined(pair) or narrow


def writes_paragraphs(settings: Settings) -> bool:
    """Under "auto", a model does if its name says that it has four billion parameters or more."""
    if settings.drafting != "auto":
        return settings.drafting == "paragraph"
    name = PurePath(settings.model or "").name
    sizes = re.findall(r"(?<![\d.])(\d+(?:\.\d+)?)b(?![a-z])", name, re.I)
    return any(float(size) >= 4 for size in sizes)


def _in_time(reply: Future[ChatReply]) -> ChatReply | None:
    try:
        return reply.result()
    except OutOfTime:
        return None


def _published(verdict: Verdict) -> Sentence:
    """Words taken straight from the source are shown as a quotation."""
    for citation in verdict.citations:
        source = plain(citation.quote)
        excerpt = verdict.text.rstrip(".")
        # A near-whole excerpt saves little, and what it lacks is often the date.
        most = excerpt in source and len(excerpt) > 0.65 * len(source)
        if most or words(source) == words(verdict.text):
            return Sentence(source, "quote", [citation])
        if excerpt in source:
            return Sentence(excerpt, "quote", [citation])
    return Sentence(verdict.text, "written", verdict.citations)


def _completed(brief: Brief, sentences: list[Sentence]) -> list[Sentence]:
    """Puts in, at its place, each fact that the paragraph cannot do without."""
    if not sentences:
        return [fact.quoted for fact in brief.facts]
    place = 0
    for fact in brief.facts[: brief.required]:
        text = " ".join(sentence.text for sentence in sentences)
        if any(answer in fact.quote and covered(answer, text) < 1 for answer in brief.answers):
            sentences = [sentence for sentence in sentences if not fact.backs(sentence)]
        cited = [index for index, sentence in enumerate(sentences) if fact.backs(sentence)]
        if not cited:
            sentences.insert(place, fact.quoted)
        place = max(cited, default=place) + 1
    return sentences
