"""OpenDocument texts, spreadsheets and presentations."""

from collections.abc import Iterator
from dataclasses import replace

from deep_researcher.errors import ReadError
from deep_researcher.evidence import Block, Document
from deep_researcher.readers.archive import Archive, Element, attribute, tag
from deep_researcher.readers.file import LOCKED, File
from deep_researcher.readers.tables import sheet_blocks, table_blocks
from deep_researcher.text.words import one_line

_UNSEEN = frozenset(
    "tracked-changes table-of-content alphabetical-index illustration-index table-index "
    "bibliography note-citation hidden-text annotation binary-data desc title".split()
)
_APART = frozenset(["note", "frame", "custom-shape"])
_MANIFEST = "META-INF/manifest.xml"
_MAX_REPEATS = 1000
"""Spreadsheets pad themselves by repeating one cell or row up to a million times."""


def read(file: File) -> Document:
    archive = Archive(file)
    if _MANIFEST in archive.names and b"encryption-data" in archive.read(_MANIFEST):
        raise ReadError(LOCKED)
    title, root = archive.title("meta.xml"), archive.xml("content.xml")
    blocks: list[Block] = []
    for sheet in root.iterfind("{*}body/{*}spreadsheet/{*}table"):
        blocks += sheet_blocks(_rows(sheet), attribute(sheet, "name"))
    for number, slide in enumerate(root.iterfind("{*}body/{*}presentation/{*}page"), 1):
        blocks += [replace(block, place=f"slide {number}") for block in _blocks(slide)]
    for text in root.iterfind("{*}body/{*}text"):
        blocks += _blocks(text)
    return Document(file.source, title, blocks)


def _blocks(body: Element) -> Iterator[Block]:
    heading, count = "", 0
    for element in _units(body):
        if tag(element) == "table":
            rows = [cells for _, cells in _rows(element)]
            yield from table_blocks(rows, "" if heading else "table", heading)
        elif text := one_line(_text(element)):
            if tag(element) == "h" or attribute(element, "style-name") == "Title":
                heading = text
            else:
                count += 1
                yield Block(text, "" if heading else f"paragraph {count}", heading)


def _units(parent: Element) -> Iterator[Element]:
    """Paragraphs, headings and tables. Notes and frames follow the paragraph that holds them."""
    for element in parent:
        name = tag(element)
        if name in ("p", "h", "table"):
            yield element
        if name != "table" and name not in _UNSEEN:
            yield from _units(element)


def _text(parent: Element) -> str:
    parts = [parent.text or ""]
    for element in parent:
        name = tag(element)
        if name in ("s", "tab", "line-break"):
            parts.append(" ")
        elif name not in _UNSEEN and name not in _APART:
            parts.append(f" {_text(element)} " if name in ("p", "h") else _text(element))
        parts.append(element.tail or "")
    return "".join(parts)


def _rows(table: Element) -> Iterator[tuple[int, list[str]]]:
    number = 1
    for row in table.iter("{*}table-row"):
        if next(row.iterancestors("{*}table")) is not table:
            continue
        cells: list[str] = []
        for cell in row:
            cells += [one_line(_text(cell))] * min(_repeats(cell, "columns"), _MAX_REPEATS)
        while cells and not cells[-1]:
            cells.pop()
        repeats = _repeats(row, "rows")
        if cells:
            yield from ((number + n, cells) for n in range(min(repeats, _MAX_REPEATS)))
        number += repeats


def _repeats(element: Element, what: str) -> int:
    return int(attribute(element, f"number-{what}-repeated") or 1)
