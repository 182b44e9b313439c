"""The result of a run, as Python sees it and as `--json` prints it."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from deep_researcher.evidence import Citation, Passage, Sentence, Skipped, Verdict, Work
from deep_researcher.report.answers import SectionStatus
from deep_researcher.report.references import work_record
from deep_researcher.report.tables import ReportTable
from deep_researcher.state import Answered, ClaimChange, Status, Usage

FORMAT = 1


@dataclass(frozen=True)
class Pause:
    """What a paused run wants approved."""

    stage: Literal["plan", "draft"]
    questions: list[str]
    queries: list[str]
    """What a plan would search for first."""
    draft: str


@dataclass(frozen=True)
class Report:
    run_id: str
    status: Status
    topic: str
    model: str
    path: Path | None
    """Where the Markdown was written, when there is any."""
    loops: int
    stop_reason: str
    queries: list[str]
    open_questions: list[str]
    skipped: list[Skipped]
    warnings: list[str]
    usage: Usage
    markdown: str = field(repr=False)
    sentences: list[Sentence] = field(repr=False)
    evidence: list[Passage] = field(repr=False)
    """The passages that the run kept, best first."""
    pause: Pause | None = None
    refreshed_from: str | None = None
    claim_changes: list[ClaimChange] = field(default_factory=list, repr=False)
    summary: list[Sentence] = field(default_factory=list, repr=False)
    """Empty when no answer was found."""
    answered: Answered = "yes"
    sections: list[SectionStatus] = field(default_factory=list, repr=False)
    """In the outline's order, with the user's questions that got no answer."""
    works: list[Work] = field(default_factory=list, repr=False)
    """Each cited document once."""
    tables: list[ReportTable] = field(default_factory=list, repr=False)
    language: str = "en"
    """The report's, as an ISO 639-1 code."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "run": self.run_id,
            "status": self.status,
            "topic": self.topic,
            "language": self.language,
            "model": self.model,
            "report": str(self.path) if self.path else None,
            "loops": self.loops,
            "stop_reason": self.stop_reason,
            "queries": self.queries,
            "answered": self.answered,
            "summary": [sentence_record(sentence) for sentence in self.summary],
            "sections": [asdict(section) for section in self.sections],
            "tables": [table_record(table) for table in self.tables],
            "sentences": [sentence_record(sentence) for sentence in self.sentences],
            "works": [work_record(work) for work in self.works],
            "evidence": [passage_record(passage) for passage in self.evidence],
            "open_questions": self.open_questions,
            "skipped": [asdict(skipped) for skipped in self.skipped],
            "warnings": self.warnings,
            "usage": asdict(self.usage),
            "pause": asdict(self.pause) if self.pause else None,
            "refreshed_from": self.refreshed_from,
            "claim_changes": [change_record(change) for change in self.claim_changes],
        }


def cited_sources(report: Report) -> set[str]:
    cells = [cell for table in report.tables for row in table.rows for cell in row.cells]
    of_prose = {citation.source for each in report.sentences for citation in each.citations}
    return of_prose | {citation.source for cell in cells for citation in cell.citations}


def table_record(table: ReportTable) -> dict[str, Any]:
    rows = [
        {
            "label": row.label,
            "cells": [
                {**vars(cell), "citations": [citation_record(c) for c in cell.citations]}
                for cell in row.cells
            ],
        }
        for row in table.rows
    ]
    return {"title": table.title, "columns": table.columns, "rows": rows}


def change_record(change: ClaimChange) -> dict[str, Any]:
    before, after = (s and sentence_record(s) for s in (change.before, change.after))
    return {"kind": change.kind, "before": before, "after": after}


def sentence_record(sentence: Sentence) -> dict[str, Any]:
    citations = [citation_record(citation) for citation in sentence.citations]
    return {
        "text": sentence.text,
        "kind": sentence.kind,
        "basis": sentence.basis,
        "citations": citations,
    }


def verdict_record(verdict: Verdict) -> dict[str, Any]:
    return {**asdict(verdict), "citations": [citation_record(c) for c in verdict.citations]}


def citation_record(citation: Citation) -> dict[str, str]:
    return {"source": citation.source, "locator": citation.locator, "quote": citation.quote}


def passage_record(passage: Passage) -> dict[str, str]:
    return {"source": passage.source, "locator": passage.locator, "text": passage.text}
