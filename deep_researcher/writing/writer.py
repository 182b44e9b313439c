"""The one writer, for `run`, `ask` and `refresh`: from chosen lines to checked sentences."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from deep_researcher.errors import OutOfTime
from deep_researcher.evidence import Sentence
from deep_researcher.inquiry.names import share
from deep_researcher.prompting.assistant import Prompt, estimate_tokens
from deep_researcher.reading.facts import Fact, label_of, subject_of_document
from deep_researcher.reading.references import leans_back
from deep_researcher.reading.study import Finding
from deep_researcher.text.words import words
from deep_researcher.verify.checker import Checker
from deep_researcher.verify.inference import rests_on
from deep_researcher.verify.lines import chosen_lines
from deep_researcher.workbench import Workbench
from deep_researcher.writing.cleaning import drafted_sentences
from deep_researcher.writing.repetition import DuplicateFilter

_FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]ur|us|[Mm]y)\b|^I\b")
_LONG_LINE = 30
"""From a shorter line, a second sentence is padding."""
_QUOTATION = re.compile(r'"[^"]*"|“[^”]*”')


@dataclass
class Tally:
    drafted: int = 0
    failed: int = 0
    repaired: int = 0


class Writer:
    def __init__(
        self, bench: Workbench, wishes: Sequence[str] = (), said: Iterable[Sentence] = ()
    ) -> None:
        self._bench = bench
        self.wishes = list(wishes)
        self.checker = Checker(bench.entailer, languages=bench.settings.entailment_languages)
        self.said = DuplicateFilter(sentence.text for sentence in said)
        self.tally = Tally()

    def write(self, findings: Sequence[Finding]) -> list[list[Sentence]]:
        """A paragraph for each."""
        pieces = [self._pieces(finding) for finding in findings]
        written = iter(self._written([piece for some in pieces for piece in some]))
        return [[sentence for _ in some for sentence in next(written)] for some in pieces]

    def _pieces(self, finding: Finding) -> list[Finding]:
        """Shown two passages at once, a small model makes up a link between them."""
        if finding.question or self._bench.settings.drafting == "paragraph":
            return [finding]
        return [Finding(list(run)) for _, run in groupby(finding.lines, lambda f: f.passage)]

    def _written(self, findings: Sequence[Finding]) -> list[list[Sentence]]:
        """A line whose sentence fails is quoted, or else tried alone."""
        whole = [f for f in findings if f.question or self._bench.settings.drafting != "sentence"]
        drafts = dict(zip(map(id, whole), self._drafted(whole), strict=True))
        left = [
            line
            for finding in findings
            if not finding.question and (len(finding.lines) > 1 or id(finding) not in drafts)
            for line in finding.lines
            if not _is_told(line, drafts.get(id(finding), []))
            and (id(finding) not in drafts or not (line.speech or _is_quotable(line)))
        ]
        alone = dict(zip(left, self._drafted([Finding([line]) for line in left]), strict=True))
        self.tally.repaired += sum(map(len, alone.values())) if whole else 0
        return [self._paragraph(f, drafts.get(id(f), []), alone) for f in findings]

    def checked(self, texts: Sequence[str], lines: Sequence[Fact]) -> list[Sentence | None]:
        """Each text with its citations, or `None` if the lines do not bear it out."""
        premises = chosen_lines([(f.citation, _attributed(f), label_of(f.passage)) for f in lines])
        results: list[Sentence | None] = []
        for text, verdict in zip(texts, self.checker.check_lines(texts, premises), strict=True):
            reason = verdict.reason if verdict.verdict != "supported" else ""
            same = next((line for line in lines if words(line.text) == words(text)), None)
            if not same and speaks_as_its_source(text):
                reason = "it speaks as its source"
            elif text.endswith("?"):
                reason = "it is no statement"
            elif not reason and leans_back(text):
                before = results[-1].citations if results and results[-1] else []
                # A "this" or "however" between two passages is a link that neither of them makes.
                if {c.passage for c in before}.isdisjoint(c.passage for c in verdict.citations):
                    reason = "it points at nothing"
            self._bench.journal.note("sentence", text=text, kept=not reason, reason=reason)
            self.tally.drafted += 1
            self.tally.failed += bool(reason)
            passed = same.quoted if same else Sentence(text, "written", verdict.citations)
            results.append(None if reason else passed)
        return results

    def replies(self, prompts: Sequence[Prompt]) -> list[str | None]:
        """`None` where there is no model or no time."""
        texts: list[str] = []
        if self._bench.assistant:
            with suppress(OutOfTime):
                texts.extend(reply.text for reply in self._bench.assistant.write(prompts))
        return [*texts, *[None] * (len(prompts) - len(texts))]

    def _drafted(self, findings: Sequence[Finding]) -> list[list[Sentence]]:
        drafts = []
        for finding, reply in zip(
            findings, self.replies([self._prompt(f) for f in findings]), strict=True
        ):
            lines = _with_antecedents(finding.lines)
            texts = drafted_sentences(reply or "", " ".join(line.text for line in lines))
            if reply is not None and not texts:
                self._bench.journal.warn(
                    "Where the model gave no whole sentence, the source is quoted."
                )
            passed = list(filter(None, self.checked(texts, lines)))
            if finding.question and texts and not passed:
                passed = self._inferred(texts[0], finding)
            drafts.append(passed if _keeps_the_answer(passed, finding) else [])
        return drafts

    def _inferred(self, text: str, finding: Finding) -> list[Sentence]:
        """An answer that the lines imply but do not state is marked, and they follow it."""
        quoted = [line.quoted for line in _with_antecedents(finding.lines)]
        if not rests_on(text, quoted, finding.question, self._bench.entailer):
            return []
        quotes = [citation for sentence in quoted for citation in sentence.citations]
        return [Sentence(text, "written", quotes, "inferred"), *quoted]

    def _prompt(self, finding: Finding) -> Prompt:
        lines = _with_antecedents(finding.lines)
        notes = list(map(_attributed, lines))
        values = {
            "question": finding.question,
            "answer": finding.answer,
            "subject": lines[0].passage.title,
            "notes": notes,
            "groups": [
                (label, list(map(_attributed, group)))
                for label, group in groupby(lines, lambda line: _background(line, finding))
            ],
            "preferences": self.wishes,
        }
        size = 30 + estimate_tokens(" ".join(notes))
        return Prompt("write_fact" if finding.question else "write", values, size)

    def _paragraph(
        self, finding: Finding, draft: list[Sentence], alone: dict[Fact, list[Sentence]]
    ) -> list[Sentence]:
        lines, sentences = _with_antecedents(finding.lines), list(draft)

        def place(sentence: Sentence) -> int:
            return next((n for n, line in enumerate(lines) if line.backs(sentence)), 0)

        for line in () if finding.question and draft else finding.lines:
            if _is_told(line, sentences):
                continue
            more = alone.get(line, [])[: 1 + line.size // _LONG_LINE] or self._quoted(
                line, finding, sentences
            )
            after = [n + 1 for n, s in enumerate(sentences) if place(s) <= lines.index(line)]
            at = max(after, default=0)
            while at < len(sentences) and leans_back(sentences[at].text):
                at += 1
            sentences[at:at] = more
        # If no model has had its say, even a fragment is better than nothing.
        is_late = self._bench.journal.out_of_time
        return self._new(sentences or [line.quoted for line in finding.lines[:1] if is_late])

    def _quoted(self, line: Fact, finding: Finding, written: Sequence[Sentence]) -> list[Sentence]:
        """In prose, a fragment or a scrap of talk is left out rather than quoted."""
        if (
            self._bench.assistant
            and not finding.question
            and (line.speech or not (line.is_statement or _is_an_item(line)))
        ):
            return []
        return [f.quoted for f in line.chain[-2:] if not any(map(f.backs, written))]

    def _new(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        kept, dropped = [], False
        for sentence in sentences:
            dropped = sentence.text in self.said or (dropped and leans_back(sentence.text))
            if dropped:
                self._bench.journal.note(
                    "sentence", text=sentence.text, kept=False, reason="said already"
                )
            else:
                self.said.add(sentence.text)
                kept.append(sentence)
        return kept


def speaks_as_its_source(text: str) -> bool:
    return bool(_FIRST_PERSON.search(_QUOTATION.sub("", text)))


def _attributed(line: Fact) -> str:
    """A source's "we" is its authors. A small model that is shown the word writes it."""

    def authors(found: re.Match[str]) -> str:
        owner = "the authors" if found[0].lower() == "we" else "the authors'"
        return owner.capitalize() if found[0].istitle() else owner

    if line.speech or _QUOTATION.search(line.shown):
        return line.shown
    return re.sub(r"\b(?:[Ww]e|[Oo]ur)\b(?!['’])", authors, line.shown)


def _background(line: Fact, finding: Finding) -> str:
    """Only where the line needs it, as a small model writes about whatever it is shown."""
    subject = subject_of_document(line.passage)
    is_an_entry = line.passage.kind != "prose" or (line.index == 0 and "_" in subject)
    is_needed = finding.question or is_an_entry or speaks_as_its_source(line.text)
    return subject if is_needed and not line.speech else ""


def _with_antecedents(lines: Sequence[Fact]) -> list[Fact]:
    return list(dict.fromkeys(fact for line in lines for fact in line.chain[-2:]))


def _is_an_item(line: Fact) -> bool:
    """A note on a slide or in a list, which needs no full stop."""
    return line.text[-1].isalnum() and not line.is_a_byline


def _is_quotable(line: Fact) -> bool:
    is_bare = speaks_as_its_source(line.text) or line.passage.kind != "prose"
    return line.is_statement and not (line.speech or is_bare)


def _is_told(line: Fact, sentences: Sequence[Sentence]) -> bool:
    said = DuplicateFilter(sentence.text for sentence in sentences)
    return any(map(line.backs, sentences)) or line.shown in said


def _keeps_the_answer(sentences: Sequence[Sentence], finding: Finding) -> bool:
    source = " ".join(line.shown for line in finding.lines)
    is_a_span = share(finding.answer, source) > 0.5
    return not is_a_span or share(finding.answer, " ".join(s.text for s in sentences)) > 0.5
