"""Writes the sentence that answers a question of fact."""

from collections.abc import Sequence
from itertools import groupby

from deep_researcher.evidence import Sentence
from deep_researcher.inquiry.names import share
from deep_researcher.prompting.assistant import Prompt, estimate_tokens
from deep_researcher.reading.fact_reader import Finding
from deep_researcher.reading.facts import Fact, subject_of_document
from deep_researcher.verify.inference import rests_on
from deep_researcher.workbench import Workbench
from deep_researcher.writing.writer import Writer, attributed, with_antecedents


def write_answer(finding: Finding, writer: Writer, bench: Workbench) -> list[Sentence]:
    """If no sentence passes its check, the lines are quoted."""
    if not finding.question:
        return writer.write([finding.lines])[0]
    lines = with_antecedents(finding.lines)
    [reply] = writer.replies([_prompt(finding, writer.wishes)])
    texts = writer.sentences_in(reply, lines)
    passed = list(filter(None, writer.checked(texts, lines)))
    if texts and not passed:
        passed = _inferred(texts[0], finding, bench)
    if not (passed and _keeps_the_answer(passed, finding)):
        passed = [line.quoted for line in lines]
    return writer.new(passed)


def _inferred(text: str, finding: Finding, bench: Workbench) -> list[Sentence]:
    """An answer that the lines imply but do not state is marked, and they follow it."""
    quoted = [line.quoted for line in with_antecedents(finding.lines)]
    if not rests_on(text, quoted, finding.question, bench.entailer):
        return []
    quotes = [citation for sentence in quoted for citation in sentence.citations]
    return [Sentence(text, "written", quotes, "inferred"), *quoted]


def _prompt(finding: Finding, wishes: Sequence[str]) -> Prompt:
    lines = with_antecedents(finding.lines)
    values = {
        "question": finding.question,
        "answer": finding.answer,
        "groups": [
            (label, list(map(attributed, group))) for label, group in groupby(lines, _background)
        ],
        "preferences": wishes,
    }
    return Prompt("write_fact", values, 30 + estimate_tokens(" ".join(map(attributed, lines))))


def _background(line: Fact) -> str:
    return "" if line.speech else subject_of_document(line.passage)


def _keeps_the_answer(sentences: Sequence[Sentence], finding: Finding) -> bool:
    source = " ".join(line.shown for line in finding.lines)
    is_a_span = share(finding.answer, source) > 0.5
    return not is_a_span or share(finding.answer, " ".join(s.text for s in sentences)) > 0.5
