"""Settles the summary, compares sources, arranges the sections and renders the Markdown."""

from dataclasses import replace
from datetime import date
from statistics import mode
from typing import Any

from deep_researcher.graph.summarize import open_writer
from deep_researcher.inquiry import DEADLINE
from deep_researcher.inquiry.questions import is_question
from deep_researcher.report.markdown import render_report
from deep_researcher.state import Paragraph, Remarks, Section, SummaryState
from deep_researcher.workbench import Workbench
from deep_researcher.writing.entries import section_of
from deep_researcher.writing.headings import name_sections
from deep_researcher.writing.outline import group_paragraphs
from deep_researcher.writing.writer import Writer

_LONG_ENOUGH = 0.88
_TOP_UPS = 3


def finalize(state: SummaryState, bench: Workbench) -> dict[str, Any]:
    writer = open_writer(state, bench)
    if not writer.pool.facts:
        return {"status": "no_evidence"}
    wanted = bench.settings.words
    writer.settle_summary()
    for _ in range(_TOP_UPS):
        done = writer.words >= _LONG_ENOUGH * wanted or bench.journal.out_of_time
        if done or not writer.grow(wanted):
            break
    writer.cross_check()
    return compose(state, writer, arrange(state, writer.paragraphs, bench), bench)


def compose(
    state: SummaryState, writer: Writer, sections: list[Section], bench: Workbench
) -> dict[str, Any]:
    """The last change to the state, with the Markdown in it."""
    wanted = bench.settings.words
    partial = state.stop_reason == DEADLINE or bench.journal.out_of_time
    changes: dict[str, Any] = {
        **writer.changes(),
        "conflicts": writer.conflicts,
        "sections": sections,
        "remarks": Remarks(
            date=date.today().isoformat(),
            words=writer.words,
            short_of=wanted if writer.words < 0.8 * wanted and not partial else 0,
            summary_disputed=writer.summary_disputed,
            language_known=writer.checker.knows(" ".join(s.text for s in writer.sentences)),
        ),
        "status": "partial" if partial else "complete",
        "stop_reason": DEADLINE if partial else state.stop_reason,
    }
    totals = {key: getattr(state, key) + changes[key] for key in ("drafted", "failed", "repaired")}
    markdown = render_report(
        replace(state, **changes | totals),
        bench.templates,
        run_id=bench.run_id,
        model=bench.settings.model,
        searched=[source.name for source in bench.sources],
        warnings=[*state.warnings, *bench.journal.warnings],
        passages=[bench.archive.passage(kept.passage) for kept in state.evidence],
    )
    return changes | {"report": markdown}


def arrange(state: SummaryState, paragraphs: list[Paragraph], bench: Workbench) -> list[Section]:
    origins = [bench.archive.passage(p.sentences[0].citations[0].passage) for p in paragraphs]
    parts = [question.text for question in state.questions if question.origin in ("part", "user")]
    groups = group_paragraphs(
        paragraphs, origins, bench.embedder, parts, by_relevance=is_question(state.research_topic)
    )
    shared = [[section_of(origins[i]) or origins[i].title for i in group] for group in groups]
    bodies = [[paragraphs[i] for i in group] for group in groups]
    headings = name_sections(
        bodies,
        [mode(names) if 2 * names.count(mode(names)) >= len(names) else "" for names in shared],
        state.research_topic,
        bench.assistant,
        bench.journal,
    )
    return [Section(heading, body) for heading, body in zip(headings, bodies, strict=True)]
