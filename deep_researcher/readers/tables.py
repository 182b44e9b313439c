"""Table rows as text that keeps the column names: "Region: North; Sales: 12"."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from deep_researcher.evidence import Block
from deep_researcher.text.words import one_line

Row = Sequence[str]

_NUMBER = re.compile(r"[-+−($€£¥ ]*\d[\d.,:/ '-]*[%)€KM ]*")
_PERIOD = re.compile(r"(?:19|20)\d\d(?:[-/]\d\d){0,2}")
_NO_VALUE = re.compile(r"\W*(?:n/?a|none|null|nan|tb[cd]|unknown|pending|)\W*", re.I)
_SAMPLE = 50


def row_text(names: Row, cells: Row) -> str:
    pairs = zip_longest(names, cells, fillvalue="")
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs if cell)


def is_header(cells: Row) -> bool:
    """Column names are short, and are words or periods of time rather than amounts."""
    filled = [cell for cell in cells if cell]
    amounts = sum(bool(_NUMBER.fullmatch(c)) and not _PERIOD.fullmatch(c) for c in filled)
    return bool(filled) and amounts < len(filled) / 2 and max(map(len, filled)) < 200


def column_names(rows: Sequence[Row]) -> list[str]:
    """One name for each column, from a header of several rows."""
    columns = zip_longest(*rows, fillvalue="")
    return [" ".join(dict.fromkeys(filter(None, column))).rstrip(":") for column in columns]


def table_texts(rows: Sequence[Row], header_rows: int | None = None) -> list[str]:
    """A table inside a document. Unless its markup says otherwise, the first row is the header."""
    rows = [row for row in rows if any(row)]
    if header_rows is None:
        if len(rows) > 2 and len(set(rows[0]) - {""}) == 1 < len(set(rows[1]) - {""}):
            return [next(filter(None, rows[0])), *table_texts(rows[1:])]
        header_rows = int(len(rows) > 1 and is_header(rows[0]) and not rows[0][0].endswith(":"))
    if header_rows >= len(rows):
        header_rows = 0
    names = column_names(rows[:header_rows])
    return [_body_row(names, row) for row in rows[header_rows:]]


def _body_row(names: Row, cells: Row) -> str:
    if len(cells) > 1 and len(set(cells)) == 1 and not _NUMBER.fullmatch(cells[0]):
        return cells[0]  # one cell across the whole table
    if not names and len(cells) == 2 and all(cells):
        return f"{cells[0].rstrip(':')}: {cells[1]}"
    return row_text(names, cells)


def sheet_blocks(numbered: Iterable[tuple[int, Row]], sheet: str = "") -> Iterator[Block]:
    """A sheet or CSV file, which may hold titles, notes, empty rows and several tables."""
    cleaned = ((number, [one_line(cell) for cell in cells]) for number, cells in numbered)
    prefix = f"{sheet}, " if sheet else ""
    heading = ""
    for table in _tables([(number, cells) for number, cells in cleaned if any(cells)]):
        start = _header_index([cells for _, cells in table[:_SAMPLE]])
        for index, (number, cells) in enumerate(table[:start]):
            text = " ".join(filter(None, cells))
            if index == 0 and len(text) < 120 and not text.endswith("."):
                heading = text
            else:
                yield Block(text, f"{prefix}row {number}", heading)
        named = len(table) > start + 1 and is_header(table[start][1])
        names = column_names([table[start][1]] if named else [])
        for number, cells in table[start + named :]:
            if text := "" if cells == names else row_text(names, cells):
                yield Block(text, f"{prefix}row {number}", heading, kind="row")


def _header_index(rows: Sequence[Row]) -> int:
    """Titles and notes above a table fill fewer cells than its header does."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = sorted(filled)[len(filled) * 3 // 4]
    for index, row in enumerate(rows):
        corner = not row[0] and filled[index] > 1
        if filled[index] + corner > 0.7 * usual or filled[index] > 3:
            return index
    return 0


def _tables(rows: list[tuple[int, list[str]]]) -> Iterator[list[tuple[int, list[str]]]]:
    start = 0
    for index in range(2, len(rows)):
        (_, earlier), (number, last) = rows[index - 2 : index]
        after_gap = index > start + 1 and rows[index][0] > number + 1
        if after_gap and _opens_table(earlier, last, rows[index : index + 3]):
            yield rows[start:index]
            start = index
    if rows:
        yield rows[start:]


def _opens_table(earlier: Row, last: Row, ahead: list[tuple[int, list[str]]]) -> bool:
    """After empty rows: is this a new header, or does the same table go on?"""
    rows = [cells for _, cells in ahead]
    if sum(map(bool, rows[0])) == 1:  # a title
        rows = rows[1:]
    if len(rows) < 2 or _amounts(rows[0]) or len(_filled(rows[0])) < 2 or len(_filled(earlier)) < 2:
        return False
    if _filled(rows[0]) - _filled(last) - _filled(earlier) and _filled(last) - _filled(rows[0]):
        return True
    # A row of data may say "n/a" for a number, but a header has a name for each.
    names = [rows[0][index] for index in _amounts(rows[1]) & _filled(rows[0])]
    named = len(set(names)) == len(_amounts(rows[1])) and not any(map(_NO_VALUE.fullmatch, names))
    return bool(_amounts(last) and names) and named


def _filled(cells: Row) -> set[int]:
    return {index for index, cell in enumerate(cells) if cell}


def _amounts(cells: Row) -> set[int]:
    return {index for index, cell in enumerate(cells) if _NUMBER.fullmatch(cell)}
