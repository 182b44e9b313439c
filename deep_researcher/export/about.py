"""The account that a report gives of its own run."""

from deep_researcher.export.view import Bullets, Item, Span
from deep_researcher.export.wording import address, count, line
from deep_researcher.report.record import Report
from deep_researcher.state import SummaryState

_MOST_SKIPPED = 25
_CHECKED = {
    True: "each sentence against its quote, for entailment, numbers and names. A check is "
    "evidence, not proof.",
    False: "numbers, names and shared words only, as the entailment model does not know this "
    "language.",
}
_QUOTATIONS = "Sentences in quotation marks are the source's own."


def about(report: Report, state: SummaryState) -> Bullets:
    remarks = state.remarks
    stopped = f", {remarks.date}, {count(report.loops, 'loop')}. "
    stopped += f"Stopped: {line(report.stop_reason)}"
    read = f"{count(len(state.evidence), 'passage')} from "
    read += f"{count(len(state.sources_gathered), 'source')}."
    searched = dict.fromkeys(address(result.source) for result in state.web_research_results)
    items = [
        Item([Span("Run: ", "strong"), Span(report.run_id, "code"), Span(stopped)]),
        _item("Model:", _model(report.model, state)),
        _item("Checked:", f"{_CHECKED[remarks.language_known]} {_QUOTATIONS}"),
        _item("Read:", read),
        _item("Searched", f"{', '.join(searched)} for:", report.queries),
    ]
    if remarks.short_of:
        length = f"{remarks.words} words of the {remarks.short_of} asked for, "
        items.append(_item("Length:", f"{length}as the run found no more that bears on the topic."))
    if report.skipped:
        items.append(_item("Skipped:", "", _skipped(report, state.step)))
    if report.warnings:
        items.append(_item("Warnings:", "", report.warnings))
    return Bullets(items)


def _item(label: str, text: str, details: list[str] | None = None) -> Item:
    return Item([Span(f"{label} ", "strong"), Span(text)], [line(d) for d in details or []])


def _model(model: str, state: SummaryState) -> str:
    if model == "none":
        return "none. This is a brief of quotations."
    said = f"{address(model)}. It drafted {count(state.drafted, 'sentence')}, "
    said += f"and {state.failed} failed the check"
    if not state.failed:
        return f"{said}."
    return (
        f"{said}: {state.repaired} passed after a repair, and the rest gave way to the source's "
        "own words or were left out."
    )


def _skipped(report: Report, step: int) -> list[str]:
    shown = [f"{address(s.source)}: {s.reason}" for s in report.skipped[:_MOST_SKIPPED]]
    if more := len(report.skipped) - len(shown):
        shown.append(
            f"{more} more, which “deep-researcher inspect {report.run_id} --step {step}” lists"
        )
    return shown
