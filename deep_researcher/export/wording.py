"""Text from users, sources and models, made fit for a document."""

import re
from pathlib import Path

from deep_researcher.export.view import Span
from deep_researcher.report.escape import printable
from deep_researcher.report.files import shortened
from deep_researcher.text.words import one_line

_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
_CODE = re.compile(r"(?<!`)`([^`]+)`(?!`)")


def clean(text: str) -> str:
    """Keeps tabs and line breaks."""
    return _NOT_XML.sub("\ufffd", printable(re.sub(r"\r\n?|[\v\f\x85]", "\n", text)))


def line(text: str) -> str:
    return one_line(clean(text))


def spans(text: str) -> list[Span]:
    parts = enumerate(_CODE.split(line(text)))
    return [Span(part, "code" if index % 2 else "plain") for index, part in parts if part]


def address(source: str) -> str:
    path = Path(source)
    return line(str(shortened(path)) if path.is_absolute() else source)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
