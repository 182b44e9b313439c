"""What a report says of its own making. The rest of the run's machinery is in `inspect`."""

from collections.abc import Sequence

from deep_researcher.report.names import with_known_names
from deep_researcher.report.view import Bullets, Item, Span
from deep_researcher.report.wording import address, line
from deep_researcher.state import SummaryState

_MOST_SKIPPED = 25
_CHECKED = {
    True: "each sentence against its quote, for entailment, numbers and names. A check is "
    "evidence, not proof.",
    False: "numbers, names and shared words only, as the entailment model does not know this "
    "language.",
}
_QUOTATIONS = "Sentences in quotation marks are the source's own."
_INFERRED = (
    "a sentence so marked is the model's own conclusion from the quotes that it cites. "
    "No source states it."
)


def about(state: SummaryState, run_id: str, model: str, warnings: Sequence[str]) -> Bullets:
    remarks, sentences = state.remarks, state.sentences
    cells = [value for table in state.tables for value in table.values]
    date = f", {remarks.date}." if remarks.date else "."
    writer = "none. Nothing was reworded." if model == "none" else f"{address(model)}."
    items = [
        Item([Span("Run: ", "strong"), Span(run_id, "code"), Span(date)]),
        _item("Model:", writer),
    ]
    if sentences:
        items.append(_item("Checked:", f"{_CHECKED[remarks.language_known]} {_QUOTATIONS}"))
    if any(sentence.basis == "inferred" for sentence in (*sentences, *cells)):
        items.append(_item("Inferred:", _INFERRED))
    if sentences and remarks.short_of:
        length = f"{remarks.words} words of the {remarks.short_of} asked for, "
        items.append(_item("Length:", f"{length}as the run found no more that bears on the topic."))
    if state.skipped:
        items.append(_item("Skipped:", "", _skipped(state, run_id)))
    if warnings:
        told = [with_known_names(text, remarks.folders) for text in dict.fromkeys(warnings)]
        items.append(_item("Warnings:", "", told))
    return Bullets(items)


def _item(label: str, text: str, details: Sequence[str] = ()) -> Item:
    return Item([Span(f"{label} ", "strong"), Span(text)], [line(detail) for detail in details])


def _skipped(state: SummaryState, run_id: str) -> list[str]:
    folders = state.remarks.folders
    shown = [
        f"{address(skip.source, folders)}: {with_known_names(skip.reason, folders)}"
        for skip in state.skipped[:_MOST_SKIPPED]
    ]
    if more := len(state.skipped) - len(shown):
        shown.append(f"{more} more, which “deep-researcher inspect {run_id} --diff” lists")
    return shown
