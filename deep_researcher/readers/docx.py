"""Word documents. python-docx leaves out text boxes, tracked insertions and the strict form."""

import re
from collections.abc import Iterator

from deep_researcher.evidence import Block, BlockKind, Document
from deep_researcher.readers.apparatus import is_apparatus_heading
from deep_researcher.readers.archive import Archive, Element, attribute, tag
from deep_researcher.readers.file import File
from deep_researcher.readers.tables import table_blocks
from deep_researcher.text.words import one_line

_SPACING = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = frozenset("del moveFrom Fallback txbxContent rPr pPr".split())
# Enough to keep a formula's meaning on one line.
_MATH = {"num": ("(", ")"), "den": ("/(", ")"), "sup": ("^(", ")"), "sub": ("_(", ")")}
_MATH |= {"rad": ("√(", ")"), "d": ("(", ")")}
_LISTS = re.compile(r"toc ?\d|toc heading|index ?\d|table of figures|bibliography")
_CODE = re.compile(r"\bcode\b|preformatted|verbatim")


def read(file: File) -> Document:
    archive = Archive(file)
    title = archive.title()
    main = archive.parts("", "officeDocument")[0]
    reader = _Reader(_styles(archive, main))
    reader.read(archive.xml(main))
    for kind in ("footnote", "endnote", "comment"):
        for part in archive.parts(main, f"{kind}s"):
            notes = [note for note in archive.xml(part) if not attribute(note, "type")]
            texts = [one_line(_all_text(note)) for note in notes]
            reader.blocks += [Block(t, f"{kind} {n}") for n, t in enumerate(texts, 1) if t]
    return Document(file.source, reader.title or title, reader.blocks)


def _styles(archive: Archive, main: str) -> dict[str, str]:
    """Names by id. Ids are translated, but the names of built-in styles are always English."""
    return {
        attribute(style, "styleId"): (
            "heading 1" if _has_level(style) else attribute(style.find("{*}name"), "val").lower()
        )
        for part in archive.parts(main, "styles")
        for style in archive.xml(part).iter("{*}style")
    }


def _has_level(element: Element) -> bool:
    return attribute(element.find("{*}pPr/{*}outlineLvl"), "val") not in ("", "9")


class _Reader:
    def __init__(self, styles: dict[str, str]) -> None:
        self.blocks: list[Block] = []
        self.title = ""
        self._styles = styles
        self._heading = ""
        self._count = 0

    def read(self, parent: Element) -> None:
        for element in parent:
            name = tag(element)
            if name == "p":
                self._paragraph(element)
            elif name == "tbl":
                self._table(element)
            elif name not in _UNSEEN:
                self.read(element)

    def _paragraph(self, paragraph: Element) -> None:
        text = "".join(_text(paragraph)).rstrip()
        style = self._styles.get(attribute(paragraph.find("{*}pPr/{*}pStyle"), "val"), "")
        heads = style == "title" or style.startswith("heading") or _has_level(paragraph)
        if text and len(text) < 200 and (heads or is_apparatus_heading(text)):
            self._heading = one_line(text)
            self.title = self.title or (self._heading if style == "title" else "")
        elif text and _CODE.search(style):
            self._add(text, "code")
        elif text and not _LISTS.match(style):
            self._add(one_line(text), "prose")
        for box in _text_boxes(paragraph):
            self.read(box)

    def _table(self, table: Element) -> None:
        rows: list[list[str]] = []
        for row in _nearest(table, "tr"):
            cells = [""] * _number(row.find("{*}trPr/{*}gridBefore"), 0)
            for cell in _nearest(row, "tc"):
                text, merge = one_line(_all_text(cell)), cell.find("{*}tcPr/{*}vMerge")
                if merge is not None and attribute(merge, "val") != "restart" and rows:
                    text = "".join(rows[-1][len(cells) : len(cells) + 1])
                cells += [text] * _number(cell.find("{*}tcPr/{*}gridSpan"), 1)
            rows.append(cells)
        if len(rows) < 2 or max(map(len, rows)) < 2:  # a frame or a layout
            self.read(table)
            return
        self.blocks += table_blocks(rows, "" if self._heading else "table", self._heading)

    def _add(self, text: str, kind: BlockKind) -> None:
        self._count += kind != "row"
        place = "" if self._heading else "table" if kind == "row" else f"paragraph {self._count}"
        self.blocks.append(Block(text, place, self._heading, kind=kind))


def _text(parent: Element) -> Iterator[str]:
    for element in parent:
        name = tag(element)
        if name == "t":
            yield element.text or ""
        elif name in _SPACING:
            yield _SPACING[name]
        elif name in _MATH and (inner := "".join(_text(element))):
            yield inner.join(_MATH[name])
        elif name == "r":
            yield from _run(element)
        elif name not in _UNSEEN:
            yield from _text(element)


def _run(run: Element) -> Iterator[str]:
    hidden = run.find("{*}rPr/{*}vanish")
    if hidden is None or attribute(hidden, "val") in ("0", "false"):
        text = "".join(_text(run))
        raised = attribute(run.find("{*}rPr/{*}vertAlign"), "val") == "superscript"
        yield f"^{text}" if raised and text.lstrip("-−").isdigit() else text


def _all_text(parent: Element) -> str:
    return " ".join("".join(_text(paragraph)) for paragraph in _nearest(parent, "p"))


def _text_boxes(paragraph: Element) -> Iterator[Element]:
    if paragraph.find(".//{*}txbxContent") is not None:
        yield from _nearest(paragraph, "txbxContent")


def _nearest(parent: Element, name: str) -> Iterator[Element]:
    for element in parent:
        if tag(element) == name:
            yield element
        elif tag(element) not in _UNSEEN:
            yield from _nearest(element, name)


def _number(element: Element | None, default: int) -> int:
    return min(int(attribute(element, "val") or default), 100)
