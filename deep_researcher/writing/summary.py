"""The answer that opens a report, written from its checked findings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from deep_researcher.evidence import Citation, Sentence
from deep_researcher.inquiry.grading import merits
from deep_researcher.prompting.assistant import Prompt
from deep_researcher.reading.facts import Fact, fact_behind
from deep_researcher.reading.references import leans_back
from deep_researcher.state import Brief, Reading, Section
from deep_researcher.text.sentences import is_finished
from deep_researcher.text.words import word_count, words
from deep_researcher.verify.inference import rests_on
from deep_researcher.verify.lines import chosen_lines
from deep_researcher.workbench import Workbench
from deep_researcher.writing.cleaning import drafted_sentences
from deep_researcher.writing.repetition import DuplicateFilter
from deep_researcher.writing.writer import Writer, speaks_as_its_source

_REASON = re.compile(r",? (?:\w+ly )?(?:due to|because) .*", re.S)
_FINDINGS = 8
_SENTENCES = 2
_MOST_PARTS = 6
_ALL_SUMMARY = 90
"""A report of up to this many words is its own summary."""


@dataclass(frozen=True)
class _Part:
    question: str
    findings: list[Sentence]
    sentences: int
    in_order: bool = False
    """Its findings are in the order of time, and not best first."""
    gist: str = ""
    advice: bool = False

    @property
    def best(self) -> list[Sentence]:
        return (
            self.findings[-self.sentences :] if self.in_order else self.findings[: self.sentences]
        )


def write_summary(
    brief: Brief,
    sections: Sequence[Section],
    writer: Writer,
    bench: Workbench,
    *,
    keep: bool,
    readings: Sequence[Reading] = (),
) -> tuple[list[Sentence], list[Section]]:
    """The summary, and the sections without what moved into it. With `keep`, none is emptied."""
    body = [sentence for section in sections for sentence in _sentences(section)]
    # In talk, the outcome is seldom one of the sentences.
    spoken = (fact_behind(sentence.citations[0], bench.archive).speech for sentence in body)
    keep = keep or bool(bench.assistant and brief.shape == "history" and any(spoken))
    if not keep and sum(word_count(sentence.text) for sentence in body) <= _ALL_SUMMARY:
        # A history opens with what holds now.
        latest_first = [s for section in reversed(sections) for s in _sentences(section)]
        return latest_first if brief.shape == "history" else body, []
    parts = [_with_reading(part, readings, brief) for part in _parts(brief, sections, bench)]
    # Where there are several parts, the reader's own gist of each is the better sentence.
    asked = [part for part in parts if (len(parts) == 1 or not part.gist)]
    replies = writer.replies([_prompt(part, writer.wishes) for part in asked])
    drafts = {part.question: reply or "" for part, reply in zip(asked, replies, strict=True)}
    summary: list[Sentence] = []
    said = DuplicateFilter()
    for part in parts:
        texts = [drafts.get(part.question, ""), part.gist][:: -1 if part.in_order else 1]
        # A reason that the sources do not give need not cost the answer itself.
        texts = [t for text in texts for t in dict.fromkeys([text, _REASON.sub(".", text)])]
        tries = (_checked(part, text, writer, bench) for text in texts if text)
        for sentence in next(filter(None, tries), part.best):
            if sentence.text not in said:
                said.add(sentence.text)
                summary.append(sentence)
    return summary, [_without(summary, section) for section in sections]


def _parts(brief: Brief, sections: Sequence[Section], bench: Workbench) -> list[_Part]:
    """A small model gives one thing's traits to another, so each is summed up by itself."""
    by_question: dict[str, list[Sentence]] = {}
    for section in sections:
        by_question.setdefault(section.question, []).extend(_sentences(section))
    if brief.shape == "history":
        # What was said last is what holds.
        *_, (question, last) = by_question.items()
        best = _best(brief.question, last, bench)
        return [_Part(question, [s for s in last if s in best], 2, in_order=True)]
    if len(by_question) > _MOST_PARTS:
        body = [sentence for sentences in by_question.values() for sentence in sentences]
        by_question = {brief.question: body}
    each = max(1, _SENTENCES // len(by_question))
    return [
        _Part(question, _best(question, sentences, bench), each)
        for question, sentences in by_question.items()
    ]


def _with_reading(part: _Part, readings: Sequence[Reading], brief: Brief) -> _Part:
    """With the gist of its first reading, and the findings behind that gist first."""
    part = replace(part, advice=brief.shape == "comparison")
    first = next((r for r in readings if r.question == part.question and r.chosen), None)
    if not (first and first.answer):
        return part
    # One that ran into its limit ends at its last comma.
    gist = first.answer
    gist = gist if is_finished(gist) or ". " in gist else f"{gist.rsplit(', ', 1)[0]}."
    if part.in_order:
        return replace(part, gist=gist)
    findings = sorted(part.findings, key=lambda s: set(s.citations).isdisjoint(first.chosen[:2]))
    return replace(part, findings=findings, gist=gist)


def _best(question: str, sentences: Sequence[Sentence], bench: Workbench) -> list[Sentence]:
    whole = [sentence for sentence in sentences if not leans_back(sentence.text)] or sentences
    origins = (bench.archive.passage(sentence.citations[0].passage) for sentence in whole)
    texts = [
        replace(p, text=s.text, title="", heading="") for p, s in zip(origins, whole, strict=True)
    ]
    merit = merits(question, texts, bench)
    return [whole[n] for n in sorted(range(len(whole)), key=lambda n: -merit[n])[:_FINDINGS]]


def _prompt(part: _Part, wishes: Sequence[str]) -> Prompt:
    values = {
        "question": part.question,
        "findings": [
            f"“{s.text}”" if s.kind == "quote" else s.text
            for s in part.findings[: 3 if part.sentences == 1 else None]
        ],
        "sentences": part.sentences,
        "in_order": part.in_order,
        "preferences": wishes,
    }
    return Prompt("summary", values, 30 + 45 * part.sentences, shrink="findings")


def _checked(part: _Part, reply: str, writer: Writer, bench: Workbench) -> list[Sentence]:
    """What the quotes do not bear out may still follow from the findings, and is marked so."""
    quotes = dict.fromkeys(c for finding in part.findings for c in finding.citations)
    lines = [fact_behind(quote, bench.archive) for quote in quotes]
    texts = drafted_sentences(reply, " ".join(line.text for line in lines))[: part.sentences + 1]
    kept: list[Sentence] = []
    for text, sentence in zip(texts, writer.checked(texts, lines), strict=True):
        if leans_back(text) and not (kept and kept[-1].text in texts[: texts.index(text)][-1:]):
            continue
        if sentence:
            kept.append(sentence)
        elif speaks_as_its_source(text):
            continue
        elif part.in_order and (cited := _narrowly_borne_out(text, lines, writer)):
            kept.append(Sentence(text, "written", cited, "inferred"))
        elif grounds := rests_on(
            text, part.findings, part.question, bench.entailer, advice=part.advice
        ):
            cited = list(dict.fromkeys(c for finding in grounds for c in finding.citations))
            kept.append(Sentence(text, "written", cited, "inferred"))
            bench.journal.note("sentence", text=text, kept=True, reason="inferred from findings")
    # Without its first sentence, which gives the answer, the rest is of no use.
    return kept[: part.sentences] if kept and words(kept[0].text) == words(texts[0]) else []


def _narrowly_borne_out(text: str, lines: Sequence[Fact], writer: Writer) -> list[Citation]:
    """An outcome is seldom stated in so many words, so a narrow pass counts, as an inference."""
    premises = chosen_lines([(line.citation, line.shown, "") for line in lines])
    [verdict] = writer.checker.check_lines([text], premises, least=0.0)
    return verdict.citations if verdict.verdict == "supported" else []


def _sentences(section: Section) -> list[Sentence]:
    return [sentence for paragraph in section.paragraphs for sentence in paragraph.sentences]


def _without(summary: Sequence[Sentence], section: Section) -> Section:
    """The body does not say the summary again, unless it would be left pointing at nothing."""
    said = DuplicateFilter(sentence.text for sentence in summary)
    paragraphs = []
    for paragraph in section.paragraphs:
        following = [*(s.text for s in paragraph.sentences[1:]), ""]
        kept = [
            sentence
            for sentence, after in zip(paragraph.sentences, following, strict=True)
            if sentence.text not in said or leans_back(after)
        ]
        paragraphs += [replace(paragraph, sentences=kept)] if kept else []
    return replace(section, paragraphs=paragraphs or section.paragraphs)
