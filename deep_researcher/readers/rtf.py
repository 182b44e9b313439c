"""Rich Text Format."""

import re
from itertools import groupby

from striprtf.striprtf import rtf_to_text

from deep_researcher.evidence import Block, Document
from deep_researcher.readers.file import File
from deep_researcher.readers.tables import table_blocks
from deep_researcher.text.words import one_line


def read(file: File) -> Document:
    # Some editors write bytes past ASCII as they are. Escaped, they follow the file's code page.
    escaped = re.sub(rb"[\x80-\xff]", lambda byte: b"\\'%02x" % byte[0][0], file.data)
    text = rtf_to_text(escaped.decode("ascii"), errors="replace")  # type: ignore[no-untyped-call]
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    lines = filter(None, map(one_line, text.replace("\0", "").split("\n")))
    blocks: list[Block] = []
    count = 0
    for is_table, run in groupby(lines, key=lambda line: line.endswith("|")):
        if is_table:
            rows = [[cell.strip() for cell in line[:-1].split("|")] for line in run]
            blocks += table_blocks(rows, "table")
        else:
            blocks += [Block(line, f"paragraph {(count := count + 1)}") for line in run]
    return Document(file.source, "", blocks)
