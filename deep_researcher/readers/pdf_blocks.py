"""Lines of a PDF rebuilt as headings, paragraphs, listings and table rows."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from deep_researcher.evidence import Block, BlockKind
from deep_researcher.readers.apparatus import is_apparatus_heading
from deep_researcher.readers.pdf_layout import BULLET
from deep_researcher.readers.pdf_lines import Line
from deep_researcher.readers.tables import is_header, row_text
from deep_researcher.text.sentences import is_finished, sentence_spans
from deep_researcher.text.words import word_count

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")
_CAPTION = re.compile(
    r"(?:Fig(?:ure|\.)?|Table|Example|Abbildung|Tabelle) ?(?:[A-Z][.-]?)?\d", re.I
)
_YEAR = re.compile(r"(?:FY ?)?(?:19|20)\d\d")
_MARKER = re.compile(r"^[•◦▪■●○‣\ue000-\uf8ff]\s*")
_CONTENTS_LINE = re.compile(r"(?:\. ?){4}\s*[\divx]+$")
_LOOK_BACK = 8
"""How many notes, captions and rows may stand between the two halves of a paragraph."""


@dataclass
class _Paragraph:
    text: str
    place: str
    last: Line
    kind: BlockKind = "prose"
    is_heading: bool = False


def blocks_of(pages: dict[int, list[Line]]) -> tuple[str, list[Block]]:
    """The title, if the first page shows one, and the blocks."""
    lines = [line for page in pages.values() for line in page]
    style = _Style(lines)
    paragraphs: list[_Paragraph] = []
    for number, page in pages.items():
        for paragraph in _paragraphs(page, f"p. {number}", style):
            if not _continue(paragraphs, paragraph, style):
                paragraphs.append(paragraph)
    blocks, heading = [], ""
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], None], strict=False):
        # Large type with nothing under it is a statement, as on a slide.
        heads = following and not (
            following.is_heading and following.last.size >= paragraph.last.size
        )
        if paragraph.is_heading and (heads or is_apparatus_heading(paragraph.text)):
            heading = paragraph.text
        elif any(map(str.isalnum, paragraph.text)):
            own = "" if paragraph.is_heading else heading
            blocks.append(Block(paragraph.text, paragraph.place, own, kind=paragraph.kind))
    opening = [p for p in paragraphs[:6] if p.is_heading and p.place == "p. 1"]
    opening = [p for p in opening if not is_apparatus_heading(p.text)]
    title = max(opening, key=lambda p: p.last.size, default=None)
    is_title = title and title.last.size > 1.25 * style.size and not title.text[0].isdigit()
    return title.text if title and is_title else "", blocks


class _Style:
    """What is usual in this document."""

    def __init__(self, lines: list[Line]) -> None:
        amounts: Counter[tuple[float, bool, bool]] = Counter()
        for line in lines:
            amounts[line.size, line.bold, line.mono] += len(line.text)
        self.size, self.bold, self.mono = (
            amounts.most_common(1)[0][0] if lines else (1.0, False, False)
        )
        steps = sorted(
            (b.y - a.y) / a.size
            for a, b in pairwise(lines)
            if 0.8 < (b.y - a.y) / a.size < 2.8 and not is_finished(a.text) and len(a.text) > 25
        )
        self.leading = steps[len(steps) // 2] if steps else 1.2
        # A word broken across lines is no evidence of how words are spelt.
        whole = re.sub(r"\w+-\n\w+", " ", "\n".join(line.text for line in lines).lower())
        self._words = set(_WORD.findall(whole))

    def join(self, text: str, more: str) -> str:
        if _UNSPACED.match(text[-1:] + more[:1]) or re.search(r"\S[–—]$", text[-2:]):
            return text + more
        if not re.search(r"\w-$", text[-2:]):
            return f"{text} {more}"
        before, after = _WORD.findall(text[-40:].lower()), _WORD.match(more)
        if not (before and after and text[-2].isalpha()) or (
            more[0].isupper() and text[-2].islower()
        ):
            return text + more
        left, right = before[-1], after[0].lower()
        if left + right in self._words:
            return text[:-1] + more
        if right in ("and", "or", "und", "oder"):
            return f"{text} {more}"
        both_words = min(len(left), len(right)) > 2 and {left, right} <= self._words
        compound = f"{left}-{right}" in self._words or "-" in left or both_words
        return text + more if compound else text[:-1] + more


def _paragraphs(lines: list[Line], place: str, style: _Style) -> Iterator[_Paragraph]:
    group: list[Line] = []
    names: list[Line] = []
    for index, line in enumerate(lines):
        near, below = lines[max(0, index - 1) : index + 2], lines[index + 1 : index + 3]
        # A label may part a row from those that it lines up with.
        labelled = len(below) > 1 and _is_group_label(below[0], [line, *below], line.cells)
        others = [*near, replace(line, cells=names), *(below if labelled else [])]
        tabular = line.cells and not line.mono and any(_aligned(line, other) for other in others)
        if group and (tabular or _breaks(group, line, near[-1], style)):
            yield _paragraph(group, place, style)
            group = []
        if not tabular:
            group.append(line)
            names = names if _is_group_label(line, near, names) else []
        elif not (names and near[0].cells) and _is_column_header(line, below[labelled:]):
            names = line.cells
        else:
            yield _Paragraph(_row(names, line.cells), place, line, "row")
            names = names or [line]  # only a table's first row can be its header
    if group:
        yield _paragraph(group, place, style)


def _aligned(line: Line, other: Line) -> bool:
    """Two rows of a table, rather than justified lines with wide spaces."""
    return other is not line and any(
        min(
            abs(a.left - b.left),
            abs(a.right - b.right),
            abs(a.left + a.right - b.left - b.right) / 2,
        )
        < line.size / 4
        for a in line.cells[1:]
        for b in other.cells[1:]
        if len(line.cells) > 2 or a.left - line.cells[0].right > 1.5 * line.size
    )


def _is_column_header(line: Line, below: list[Line]) -> bool:
    texts = [cell.text for cell in line.cells]
    if not below or len(below[0].cells) < 2 or any(":" in text for text in texts):
        return False
    if len({cell.bold for cell in line.cells}) > 1:  # labels beside their values
        return False
    stands_out = line.bold and not below[0].cells[-1].bold
    amounts = any(cell.text[:2].strip("$€£-").isdigit() for cell in below[0].cells)
    wordy = not any(text[0].isdigit() for text in texts)
    dated = _has_year_columns(line) and not _has_year_columns(below[0])
    return is_header(texts) and (stands_out or (amounts and (dated or (wordy and len(texts) > 2))))


def _has_year_columns(line: Line) -> bool:
    """Two or more years in order, with at most a corner cell before them."""
    years = [int(cell.text[-4:]) for cell in line.cells if _YEAR.fullmatch(cell.text)]
    steps = [later - year for year, later in pairwise(years)]
    in_order = all(0 < step <= 10 for step in steps) or all(0 < -step <= 10 for step in steps)
    return in_order and len(years) >= max(2, len(line.cells) - 1)


def _is_group_label(line: Line, near: list[Line], names: list[Line]) -> bool:
    """A line such as "Expenses" in a table's first column, after which the table goes on."""
    if len(names) < 2 or len(near) < 3 or _CAPTION.match(line.text):
        return False
    above, _, under = near
    close = all(0 < b.y - a.y < 2.5 * line.size for a, b in pairwise(near))
    return close and _aligned(above, under) and line.right < under.cells[1].left


def _row(names: list[Line], cells: list[Line]) -> str:
    """A cell takes a name only if it stands under that one alone."""
    labels = []
    for cell in cells:
        above = [n.text for n in names if n.left < cell.right and cell.left < n.right]
        labels.append(above[0] if len(above) == 1 and len(names) > 1 else "")
    texts = [cell.text for cell in cells]
    return row_text(labels, texts) if any(labels) else " ".join(texts)


def _breaks(group: list[Line], line: Line, following: Line, style: _Style) -> bool:
    last = group[-1]
    step = (line.y - last.y) / max(last.size, line.size)
    lower = line.text[0].islower()
    if not _same_size(last, line) and not (lower and 0 < step < 1.5):
        return True
    if last.mono != line.mono and not style.mono:
        return not lower or last.text.endswith(":") or step > 1.25 * style.leading
    if line.mono and not style.mono:
        return not 0 < step < 4
    if not -0.5 < step < 1.25 * style.leading or _CONTENTS_LINE.search(last.text):
        return True
    ended = is_finished(last.text) or last.text.endswith(":")
    marker = BULLET.fullmatch(line.text.partition(" ")[0])
    listed = BULLET.fullmatch(group[0].text.partition(" ")[0])
    if _MARKER.match(line.text) or (marker and (ended or listed)):
        return True
    if lower and not ended:
        return False
    if last.bold != line.bold or is_apparatus_heading(last.text):
        return True
    if ended and 0.7 * line.size < line.left - last.left and len(group) > 1:
        return True
    aligned = [x.right for x in (*group[-6:], line, following) if x.left < last.right]
    room = max(aligned, default=last.right) - last.right
    next_word = (line.right - line.left) * (len(line.text.split()[0]) + 1) / len(line.text)
    large = last.size > 1.15 * style.size
    return not large and room > next_word + (2 if ended else 6) * last.size


def _same_size(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) <= 0.08 * max(one.size, other.size)


def _paragraph(lines: list[Line], place: str, style: _Style) -> _Paragraph:
    last = lines[-1]
    if not style.mono and all(line.mono for line in lines):
        return _Paragraph("\n".join(line.text for line in lines), place, last, "code")
    text = _MARKER.sub("", lines[0].text)
    for line in lines[1:]:
        text = style.join(text, line.text)
    bold = not style.bold and last.size > 0.95 * style.size and all(line.bold for line in lines)
    short = len(lines) < 4 and word_count(text) < 20 and not text.endswith((".", ",", ";"))
    named = re.search(r"[^\W\d_]{2}", text) and not text[0].islower() and not _CAPTION.match(text)
    data = len(last.cells) > 2 or re.search(r"[$€£]\d", text)
    heading = (bold or last.size > 1.15 * style.size) and short and bool(named) and not data
    return _Paragraph(text, place, last, is_heading=heading or is_apparatus_heading(text))


def _continue(paragraphs: list[_Paragraph], new: _Paragraph, style: _Style) -> bool:
    """Join a sentence that a column, a page or a figure cut in two. True if `new` is used up."""
    if (
        new.kind != "prose"
        or new.is_heading
        or not new.text
        or BULLET.fullmatch(new.text.split()[0])
    ):
        return False
    for index in reversed(range(max(0, len(paragraphs) - _LOOK_BACK), len(paragraphs))):
        old = paragraphs[index]
        if old.is_heading:
            return False
        if old.kind == "prose" and _same_size(old.last, new.last) and not _CAPTION.match(old.text):
            break
    else:
        return False
    moved = old.place != new.place or new.last.y < old.last.y
    cut = moved and len(old.last.text) > 30 and old.text[-1:].islower() and is_finished(new.text)
    if is_finished(old.text) or old.text.endswith(":") or word_count(old.text) < 5:
        return False
    if old.last.cells:
        return False
    if not (new.text[0].islower() or (cut and not _CAPTION.match(new.text))):
        return False
    if old.place == new.place:
        old.text, old.last = style.join(old.text, new.text), new.last
        return True
    start, end = sentence_spans(old.text)[-1][0], sentence_spans(new.text)[0][1]
    place = f"pp. {old.place.split()[1].partition('-')[0]}-{new.place.split()[1]}"
    sentence = _Paragraph(style.join(old.text[start:], new.text[:end]), place, new.last)
    old.text, new.text = old.text[:start].rstrip(), new.text[end:].lstrip()
    paragraphs.append(sentence)
    return not new.text
