"""Markdown, as exact slices of the file."""

import re

from deep_researcher.evidence import Block, Document
from deep_researcher.readers.file import File
from deep_researcher.readers.plain import add_pieces, add_prose, paragraphs, text_of
from deep_researcher.text.markup import plain

_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(?=[\w-]+ *[:=])(.*?)\n\1 *(?:\n|\Z)", re.S)
_TITLE = re.compile(r"""^title *[:=] *["']?(.+?)["']? *$""", re.M)
_STRUCTURE = re.compile(
    r"""^[ \t]*(?P<fence>`{3,}+(?!.*`)|~{3,}+).*\n(?P<code>(?s:.*?))
            (?:^[ \t]*(?P=fence)[`~]*[ \t]*$|\Z)
      | ^[ ]{0,3}\#{1,6}[ \t]+(?P<hashed>.*)
      | ^(?P<underlined>[^\s|>*-].{0,200})\n(?:={3,}|-{3,})[ \t]*$
      | ^(?P<columns>.*)\n(?=.*\|)(?=.*-)[ \t|:-]+\n(?P<rows>(?:(?=.*\|).+\n?)*)
      | ^[ \t]*<!--(?s:.*?)(?:-->|\Z)
      | (?<![`"'])<!--(?s:.{0,2000}?)-->
      | ^[ \t]*<(?P<tag>script|style)\b(?s:.*?)(?:</(?P=tag)>|\Z)
      | ^[ ]{0,3}(?:\[[^\]^\n]+\]:[ \t]+\S+(?:[ \t]+["'(].*)?|[-*_][-*_ ]{2,})[ \t]*$
    """,
    re.M | re.X,
)
_NO_WORDS = re.compile(
    r"(?:[-*+]|\d+\.)?\s*(?:(?:\[?!?\[[^\]]*\]\([^)]*\)(?:\]\([^)]*\))?|<[^>]*>)[\s|·]*)+"
)
_INDENTED = ("    ", "\t")
_LISTED = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")


def read(file: File) -> Document:
    title, _, blocks = parse(text_of(file))
    return Document(file.source, title, blocks)


def parse(text: str, heading: str = "") -> tuple[str, str, list[Block]]:
    """The title, the last heading and the blocks."""
    blocks: list[Block] = []
    title, start = "", 0
    if front := _FRONT_MATTER.match(text):
        named = _TITLE.search(front[2])
        title, start = named[1] if named else "", front.end()
    line = 1 + text.count("\n", 0, start)
    for match in _STRUCTURE.finditer(text, start):
        _add_body(blocks, text[start : match.start()], line, heading)
        line += text.count("\n", start, match.start())
        if name := match["hashed"] or match["underlined"]:
            heading = plain(re.sub(r" (?:#+|\{#[^}]*\})$", "", name.strip()))
            title = title or ("" if blocks else heading)
        elif (code := match["code"]) and code.strip():
            lines = (line + 1, line + 1 + code.rstrip().count("\n"))
            blocks.append(Block(code.rstrip(), "", heading, lines, "code"))
        elif rows := match["rows"]:
            # A row must stay a slice of the file, so its column names go in its heading.
            columns = " | ".join(plain(c) for c in match["columns"].strip(" |").split("|"))
            label = f"{heading} ({columns})" if heading else columns
            add_pieces(blocks, rows.rstrip().split("\n"), line + 2, label, "row")
        line += match[0].count("\n")
        start = match.end()
    _add_body(blocks, text[start:], line, heading)
    return title, heading, blocks


def _add_body(blocks: list[Block], text: str, line: int, heading: str) -> None:
    found: list[Block] = []
    in_list = False
    for part, first, last in paragraphs(text, line):
        if part.startswith(_INDENTED) and not in_list and not _LISTED.match(part):
            found.append(Block(part.rstrip(), "", heading, (first, last), "code"))
            continue
        in_list = bool(_LISTED.match(part)) or part.startswith(("!!!", ":", " ", "\t"))
        add_prose(found, part, first, last, heading)
    blocks.extend(block for block in found if not _NO_WORDS.fullmatch(block.text))
