"""Text from users, sources and models, made fit for a document."""

import re
from collections.abc import Sequence

from deep_researcher.evidence import Sentence
from deep_researcher.report.escape import printable
from deep_researcher.report.names import known_name
from deep_researcher.report.view import Span
from deep_researcher.text.sentences import is_finished
from deep_researcher.text.words import one_line

INFERRED = "(inferred)"
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
_CODE = re.compile(r"(?<!`)`([^`]+)`(?!`)")
# The stop of "U.S." or "etc." belongs to the word, and one inside quotation marks to the quote.
_FINAL_STOP = re.compile(r"(?<!\.[A-Za-z])(?<!\betc)(?<!\.)[.!?。！？؟।]$")


def clean(text: str) -> str:
    """Keeps tabs and line breaks."""
    return _NOT_XML.sub("\ufffd", printable(re.sub(r"\r\n?|[\v\f\x85]", "\n", text)))


def line(text: str) -> str:
    return one_line(clean(text))


def spans(text: str) -> list[Span]:
    parts = enumerate(_CODE.split(line(text)))
    return [Span(part, "code" if index % 2 else "plain") for index, part in parts if part]


def sentence_spans(sentence: Sentence) -> list[Span]:
    text = line(sentence.text)
    if sentence.basis == "inferred":
        # Before the stop, so that whatever splits the prose keeps the mark with its sentence.
        stop = _FINAL_STOP.search(text)
        words, end = (text[: stop.start()], stop[0]) if stop else (text, ".")
        return [*spans(words), Span(" "), Span(INFERRED, "emphasis"), Span(end)]
    if sentence.kind == "quote":
        return [Span("“"), *spans(text), Span("”" if is_finished(text) else "”.")]
    return spans(text)


def address(source: str, folders: Sequence[str] = ()) -> str:
    return line(known_name(source, folders))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
