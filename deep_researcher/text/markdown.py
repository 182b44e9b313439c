"""Markdown's blocks in order, each with its lines, as markdown-it finds them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n(?=[\w\"'][\w\"' -]*[:=])(.*?)\n(?:\1|\.\.\.)[ \t]*$", re.S | re.M
)


@dataclass(frozen=True)
class Leaf:
    kind: Literal["heading", "paragraph", "note", "code", "indented", "html", "header", "row"]
    start: int
    end: int
    """As for a slice of the text's lines."""
    text: str
    """Without the marks of its list, quotation or heading."""
    level: int = 0
    """A heading's, or how many lists it is in."""
    cells: tuple[str, ...] = ()


def leaves(text: str) -> Iterator[Leaf]:
    tokens = _parser().parse(text)
    depth = notes = 0
    for index, token in enumerate(tokens):
        kind, (start, end) = token.type, token.map or (0, 0)
        if kind.startswith("list_item"):
            depth += token.nesting
        elif kind.startswith("footnote_reference"):
            notes += token.nesting
        elif kind == "heading_open":
            yield Leaf("heading", start, end, tokens[index + 1].content, int(token.tag[1]))
        elif kind == "paragraph_open":
            yield Leaf(
                "note" if notes else "paragraph", start, end, tokens[index + 1].content, depth
            )
        elif kind == "fence":
            yield Leaf(
                "code", start + 1, start + 1 + len(token.content.splitlines()), token.content
            )
        elif kind in ("code_block", "html_block"):
            yield Leaf("html" if kind == "html_block" else "indented", start, end, token.content)
        elif kind == "tr_open":
            cells: list[str] = []
            while tokens[index + 3 * len(cells) + 1].type != "tr_close":
                cells.append(tokens[index + 3 * len(cells) + 2].content)
            is_header = tokens[index + 1].type == "th_open"
            yield Leaf("header" if is_header else "row", start, end, "", depth, tuple(cells))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    parser = MarkdownIt("commonmark", {"maxNesting": 200}).enable("table")
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    return parser.disable(["normalize", "inline", "text_join"])
