"""Text that a publisher's API gives in place of its page: a Wikipedia article, an abstract."""

import json
import re

from deep_researcher.evidence import Block, Document
from deep_researcher.readers.headings import Headings
from deep_researcher.sources.web.store import Page

EXTRACT = "extract\n"
"""In place of a content type. No header can hold a line break, so no server can claim it."""
_HEADING = re.compile(r"(={2,6})\s*(.*?)\s*\1")
_BACK_MATTER = frozenset(
    "references,notes,footnotes,citations,bibliography,further reading,external links,see also,"
    "works cited,einzelnachweise,weblinks,literatur,notes et références,referencias".split(",")
)


def extract_page(url: str, title: str, text: str, fetched: float) -> Page:
    return Page(url, EXTRACT, json.dumps([title, text]).encode(), fetched)


def read_extract(page: Page) -> Document:
    title, text = json.loads(page.body)
    blocks, headings, section = [], Headings(), ""
    for line in filter(None, map(str.strip, text.splitlines())):
        if found := _HEADING.fullmatch(line):
            headings.enter(len(found[1]), found[2])
            section = found[2] if len(found[1]) == 2 else section
        elif section.lower() not in _BACK_MATTER:
            blocks.append(Block(line, heading=headings.path))
    return Document(page.url, title, blocks)
