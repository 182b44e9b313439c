"""Which reader takes a file. Content comes first, then the declared type, then the name."""

import re
from dataclasses import dataclass

from deep_researcher.errors import ReadError
from deep_researcher.readers.decoding import wide_encoding
from deep_researcher.readers.file import File


@dataclass(frozen=True)
class Format:
    name: str
    reader: str
    """`module:function` within this package."""
    suffixes: str
    media_types: str = ""
    binary: bool = False
    """Known by its content, whatever it is called."""


TEXT = Format("text", "plain:read_text", ".txt .text")
MARKDOWN = Format("Markdown", "markdown:read", ".md .markdown .mdx", "text/markdown")
RST = Format("reST", "rst:read", ".rst .rest", "text/x-rst")
HTML = Format("HTML", "html:read", ".html .htm .xhtml", "text/html application/xhtml+xml")
PDF = Format("PDF", "pdf:read", ".pdf", binary=True)
FORMATS = (TEXT, MARKDOWN, RST, HTML, PDF)

_BY_SUFFIX = {suffix: f for f in FORMATS for suffix in f.suffixes.split()}
_BY_MEDIA_TYPE = {media: f for f in FORMATS for media in f.media_types.split()}
SUFFIXES = frozenset([*_BY_SUFFIX, ".gz"])

_PAGE = re.compile(
    rb"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype\s+html|html|head|body)[\s>]",
    re.I | re.S,
)


def format_of(file: File, name: str, media_type: str) -> Format:
    head = file.data[:2048]
    named = _BY_MEDIA_TYPE.get(media_type) or _by_name(name)
    if head.lstrip().startswith(b"%PDF-") or (named is PDF and b"%PDF-" in head):
        return PDF
    if encoding := wide_encoding(head):
        head = head.decode(encoding, "ignore").encode()
    if _PAGE.match(head.removeprefix(b"\xef\xbb\xbf")):
        return HTML
    if b"\0" in head:
        raise ReadError("it is binary data in no format that can be read; save it as PDF or text")
    return named if named and not named.binary else TEXT


def _by_name(name: str) -> Format | None:
    stem, dot, suffix = name.lower().rpartition(".")
    if suffix == "txt" and stem.endswith((".rst", ".md")):  # as Sphinx saves its sources
        return _by_name(stem)
    return _BY_SUFFIX.get(dot + suffix)
