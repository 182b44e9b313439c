"""Excel workbooks."""

import datetime
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from deep_researcher.errors import ReadError
from deep_researcher.evidence import Block, Document, Skipped
from deep_researcher.readers.archive import Archive
from deep_researcher.readers.file import LOCKED, File
from deep_researcher.readers.tables import sheet_blocks

_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]')
_CURRENCY = re.compile(r"[€£¥₹]|(?<!\[)\$|(?<=\[\$)\$")
_NEVER_CALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")


def read_xlsx(file: File) -> Document:
    import openpyxl

    archive = Archive(file)
    blocks: list[Block] = []
    # openpyxl warns of every style and extension that it would lose if the file were saved.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
        with closing(book):
            if not book.sheetnames:
                raise ReadError("it is a Strict Open XML workbook; save it as an ordinary .xlsx")
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # which many programs write wrongly
                blocks += sheet_blocks(enumerate(map(_xlsx_row, sheet.rows), 1), sheet.title)
    skipped = []
    if _lacks_results(archive):
        reason = "some formulas have no saved result; open it in a spreadsheet program and save it"
        skipped.append(Skipped(file.source, reason))
    return Document(file.source, archive.title(), blocks, skipped)


def _xlsx_row(cells: tuple[Any, ...]) -> list[str]:
    return ["" if c.value is None else _shown(c.value, c.number_format) for c in cells]


def _lacks_results(archive: Archive) -> bool:
    for name in archive.names:
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            data = archive.read(name)
            for match in _NEVER_CALCULATED.finditer(data):
                # A formula whose result is the empty text looks the same but for its type.
                if b't="str"' not in data[data.rfind(b"<c ", 0, match.start()) : match.start()]:
                    return True
    return False


def read_xls(file: File) -> Document:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=file.data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise ReadError(LOCKED) from None
        raise
    blocks: list[Block] = []
    for sheet in book.sheets():
        rows = (list(_xls_row(book, cells)) for cells in sheet.get_rows())
        blocks += sheet_blocks(enumerate(rows, 1), sheet.name)
    return Document(file.source, "", blocks)


def _xls_row(book: Any, cells: list[Any]) -> Iterator[str]:
    import xlrd

    for cell in cells:
        if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_958_466:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            yield _shown(moment.time() if cell.value < 1 else moment, "")
        elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
            yield _shown(bool(cell.value), "")
        elif cell.ctype == xlrd.XL_CELL_ERROR:
            yield xlrd.error_text_from_code.get(cell.value, "")
        else:
            form = book.format_map.get(book.xf_list[cell.xf_index].format_key)
            yield _shown(cell.value, form.format_str or "" if form else "")


def _shown(value: object, number_format: str) -> str:
    """A value with the unit that its cell shows, and without the noise of binary fractions."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if not isinstance(value, int | float):
        return str(value)
    if "%" in _LITERAL.sub("", number_format):
        return f"{value * 100:.12g}%"
    if re.fullmatch("00+", number_format) and value == int(value):
        return f"{int(value):0{len(number_format)}}"  # a postal code or an id
    currency = _CURRENCY.search(number_format)
    number = str(abs(value)) if isinstance(value, int) else f"{abs(value):.15g}"
    return f"{'-' * (value < 0)}{currency[0] if currency else ''}{number}"
