"""A user's own outline, or a table's columns and rows, as the plain text of their entries."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from deep_researcher.errors import UsageError

if TYPE_CHECKING:
    from markdown_it.token import Token

_MOST_ENTRIES, _LONGEST_ENTRY = 40, 500
_MOST_LABELS, _LONGEST_LABEL = {"columns": 20, "rows": 1000}, 200
_ITEM, _PLAIN = 7, 8
"""Ranks below those of the six headings."""
# Front matter, comments, and the fence that an outline copied from a chat comes in.
_HIDDEN = re.compile(r"\A---\n\w+:.*?\n---$|<!--.*?-->|^(?:```|~~~)\w*[ \t]*$", re.M | re.S)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_INVISIBLE = re.compile("[\u200b\ufeff]")
_BULLET = re.compile(r"(?:[•◦▪‣·–—]\s*|[-*+]\s+|[-#]+(?=[A-Z])|\[[ xX]\]\s+)+")
_NUMBER = re.compile(r"(?:\d\d?(?:\.\d\d?)+\.?|\(?(?:\d\d?|[A-Za-z]|[IVX]+|[ivx]+)[.)])\s+")
_FIRST_NUMBER = re.compile(r"\(?[1AaIi][.)]")


@dataclass(frozen=True)
class _Line:
    text: str
    rank: int
    block: int


def entries_of(outline: str | Sequence[str]) -> tuple[str, ...]:
    """For callers that may not name a file: a string is the outline's own text."""
    return parse_outline(outline) if isinstance(outline, str) else checked_entries(outline)


def parse_outline(markdown: str) -> tuple[str, ...]:
    lines = [line for line in _lines(markdown) if re.search(r"\w", line.text)]
    if any(line.rank < _PLAIN for line in lines):
        # Among headings and items, a paragraph of statements is the writer's own note.
        ends = {line.block: line.text for line in lines}
        lines = [x for x in lines if x.rank < _PLAIN or not ends[x.block].endswith(".")]
    if _has_title(lines):
        lines = lines[1:]
    texts = [line.text for line in lines]
    # "3.11 and later" and "A. Smith" keep their start, unless the entries count from one.
    numbers = [found[0] for text in texts if (found := _NUMBER.match(text))]
    if numbers[1:] and _FIRST_NUMBER.match(numbers[0]):
        texts = [_without(_NUMBER, text) for text in texts]
    return checked_entries(texts or [""])


def checked_entries(given: object) -> tuple[str, ...]:
    """Entries are text already, so none is read as Markdown. An empty list means no outline."""
    if not isinstance(given, list | tuple) or not all(isinstance(item, str) for item in given):
        raise UsageError("the outline should be a list of headings or questions")
    entries = tuple(dict.fromkeys(text for text in map(_cleaned, given) if re.search(r"\w", text)))
    if given and not entries:
        raise UsageError("the outline is empty; write a heading or a question on each line")
    if len(entries) > _MOST_ENTRIES:
        raise UsageError(
            f"the outline has {len(entries)} entries; keep {_MOST_ENTRIES} at most, "
            "or split it into several reports"
        )
    if long := next((entry for entry in entries if len(entry) > _LONGEST_ENTRY), None):
        raise UsageError(
            f"the outline's entry “{long[:40]}…” is over {_LONGEST_ENTRY} characters long; "
            "shorten it to a heading or a question"
        )
    return entries


def labels_of(given: object, what: str) -> tuple[str, ...]:
    """`what` is "columns" or "rows". With lines, semicolons or bars, a comma is part of a label."""
    if isinstance(given, str):
        mark = next((mark for mark in "\n\t;|；，、" if mark in given.strip()), ",")
        given = re.findall(rf'\s*("[^"]*"|(?:\([^()]*\)|[^{mark}])+)', given) if given else []
        given = [_without(_BULLET, item.strip()).strip('"“”') for item in given]
    if not isinstance(given, list | tuple) or not all(isinstance(item, str) for item in given):
        raise UsageError(f'the {what} should be a list of names, or a text such as "A, B, C"')
    labels: dict[str, str] = {}
    for text in filter(None, map(_cleaned, given)):
        labels.setdefault(text.casefold(), text)
    if len(labels) > _MOST_LABELS[what]:
        raise UsageError(
            f"there are {len(labels)} {what}; keep {_MOST_LABELS[what]} at most, "
            "or make several tables"
        )
    if long := next((text for text in labels.values() if len(text) > _LONGEST_LABEL), None):
        raise UsageError(
            f"“{long[:40]}…” is over {_LONGEST_LABEL} characters long; "
            f"shorten it, or put commas between the {what}"
        )
    return tuple(labels.values())


def _cleaned(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", _INVISIBLE.sub("", text)).split())


def _lines(markdown: str) -> Iterator[_Line]:
    from markdown_it import MarkdownIt

    text = re.sub(r"\r\n?", "\n", _INVISIBLE.sub("", markdown)).replace("\xa0", " ")
    # An indented line is no code here, and "List<T>" is no tag.
    parser = MarkdownIt("commonmark", {"html": False}).disable(["code", "reference"])
    tokens = parser.parse(_HIDDEN.sub("", text))
    for index, token in enumerate(tokens):
        if token.type != "inline":
            continue
        rank, rows = _PLAIN, _rows(token)
        if tokens[index - 1].type == "heading_open":
            rank = int(tokens[index - 1].tag[1])
        elif index > 1 and (item := tokens[index - 2]).type == "list_item_open":
            rank, rows = _ITEM, _unwrapped(rows)
            if len(item.info) > 2:  # "1973. The embargo" starts with a year.
                rows[0] = f"{item.info}{item.markup} {rows[0]}"
        for row in rows:
            listed = _BULLET.match(row) or _NUMBER.match(row)
            yield _Line(_without(_BULLET, row), min(rank, _ITEM) if listed else rank, index)


def _rows(inline: Token) -> list[str]:
    parts = ("\n" if t.type.endswith("break") else t.content for t in inline.children or ())
    return [row.strip() for row in "".join(parts).split("\n")]


def _unwrapped(rows: list[str]) -> list[str]:
    """An item goes on over a line's end, unless the next line is an entry that Markdown missed."""
    items = rows[:1]
    for row in rows[1:]:
        if _asks(items[-1]) or _BULLET.match(row):
            items.append(row)
        elif _NUMBER.match(row):
            items.append(_without(_NUMBER, row))
        else:
            items[-1] += f" {row}"
    return items


def _has_title(lines: list[_Line]) -> bool:
    """Whether the first line stands alone above all the others."""
    if len(lines) < 2:
        return False
    first, *rest = lines
    if first.rank < _ITEM:
        return all(line.rank > first.rank for line in rest)
    if first.rank == _ITEM or _asks(first.text):
        return False
    set_apart = len(rest) > 1 and first.block != rest[0].block == rest[-1].block
    return set_apart or first.text.endswith(":") or all(line.rank < _PLAIN for line in rest)


def _asks(text: str) -> bool:
    return text.endswith(("?", "？", "؟"))


def _without(marker: re.Pattern[str], text: str) -> str:
    return text[found.end() :] if (found := marker.match(text)) else text
