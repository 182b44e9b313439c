"""A run's tables as the view shows them, and as the record gives them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from deep_researcher.evidence import Basis, Citation, Sentence
from deep_researcher.report.notes import Notes
from deep_researcher.report.view import Block, Claim, Grid, GridRow, Inline, Notice, Span
from deep_researcher.report.wording import INFERRED, line, spans
from deep_researcher.state import Cell, Table

NOT_STATED, NOT_FOUND, NOT_READ = "not stated", "not found", "not read"
DIFFER = "Sources differ:"


@dataclass(frozen=True)
class TableCell:
    text: str
    basis: Basis
    citations: list[Citation]
    """None if it is empty."""


@dataclass(frozen=True)
class TableRow:
    label: str
    cells: list[TableCell]


@dataclass(frozen=True)
class ReportTable:
    title: str
    columns: list[str]
    rows: list[TableRow]


def report_table(table: Table, model: str) -> ReportTable:
    def flat(cell: Cell | None) -> TableCell:
        if not (cell and cell.values):
            return TableCell(_silence(cell, model), "source", [])
        text = "; ".join(value.text for value in cell.values)
        cited = [citation for value in cell.values for citation in value.citations]
        return TableCell(
            f"{DIFFER} {text}" if cell.values[1:] else text, cell.values[0].basis, cited
        )

    rows = [
        TableRow(row.label, [flat(cell) for _, cell in zip_longest(table.columns, row.cells)])
        for row in table.rows
    ]
    return ReportTable(table.title, [column.name for column in table.columns], rows)


def table_blocks(table: Table, model: str, notes: Notes) -> Iterator[Block]:
    def shown(cell: Cell | None) -> list[Inline]:
        if not (cell and cell.values):
            return [Span(_silence(cell, model), "emphasis")]
        content: list[Inline] = [Span(DIFFER, "emphasis")] if cell.values[1:] else []
        for n, value in enumerate(cell.values):
            content += (
                [Span("; " if n else " "), _claim(value, notes)]
                if content
                else [_claim(value, notes)]
            )
        return content

    rows = [
        GridRow(line(row.label), [shown(cell) for _, cell in zip_longest(table.columns, row.cells)])
        for row in table.rows
    ]
    corner = "Document" if all(row.document for row in table.rows) else "Name"
    yield Grid(corner, [line(column.name) for column in table.columns], rows)
    if any(not cell.values for row in table.rows for cell in row.cells):
        yield Notice(
            "This report was made with no chat model, so it gives only values that are plain to "
            f"see. A cell marked “{NOT_FOUND}” may still have one in its source."
            if model == "none"
            else f"This report marks a cell “{NOT_STATED}” where the passages that bear most on "
            "it give no value."
        )


def _silence(cell: Cell | None, model: str) -> str:
    """Encoders alone miss too much to say that a source is silent."""
    return NOT_READ if cell is None else NOT_FOUND if model == "none" else NOT_STATED


def _claim(value: Sentence, notes: Notes) -> Claim:
    """A value is no sentence, and gets no stop."""
    shown, quoted = spans(value.text), value.kind == "quote"
    if value.basis == "inferred":
        shown += [Span(" "), Span(INFERRED, "emphasis")]
    cited = [notes.note(citation) for citation in dict.fromkeys(value.citations)]
    return Claim([Span("“"), *shown, Span("”")] if quoted else shown, cited, quoted, value.basis)
