"""Reads one cell from its best lines. An empty cell is better than a wrong one."""

import hashlib
import re
from collections.abc import Sequence
from itertools import groupby

from pydantic import BaseModel, Field

from deep_researcher.context import RunContext
from deep_researcher.evidence import Sentence
from deep_researcher.models.llm import Prompt
from deep_researcher.reading.facts import label_of
from deep_researcher.search.names import share
from deep_researcher.state import Column, Row
from deep_researcher.tables.extractive import quoted, read_by_encoders
from deep_researcher.tables.pages import Line, page_of
from deep_researcher.tables.support import check_value, is_literal
from deep_researcher.tables.values import has_a_form, values_in
from deep_researcher.text.words import STOP_WORDS, one_line, word_count, words
from deep_researcher.verify.checker import Checker
from deep_researcher.verify.figures import figures

_SOURCES, _AS_RELEVANT = 3, 6.0
_LONGEST_VALUE, _BARE = 25, 3
_CHARACTERS = 160
_CLAUSE_END = rf"[;:.!?](?:\s|$)|[，；。)]| \(|, (?:{'|'.join(STOP_WORDS)}|while|because|\w+ing)\b"
_DRAWN_FROM = 0.6


class Reply(BaseModel):
    stated: bool
    value: str = Field(json_schema_extra={"maxLength": _CHARACTERS})


def pages_for(lines: Sequence[Line], column: Column, ctx: RunContext) -> list[list[Line]]:
    """Sources that may each give a value of their own are read apart, so that none is outvoted."""
    if column.type == "text":
        return [page_of(lines, column, ctx)] if lines else []
    near = (
        line
        for line in lines
        if line.merit >= lines[0].merit - _AS_RELEVANT or share(column.name, line.shown) == 1
    )
    sources = list(dict.fromkeys(line.fact.passage.source for line in near))[:_SOURCES]
    return [
        page_of([x for x in lines if x.fact.passage.source == source], column, ctx)
        for source in sources
    ]


def fingerprint(question: str, pages: Sequence[Sequence[Line]]) -> str:
    quotes = sorted(one_line(line.fact.quote) for page in pages for line in page)
    text = "\n".join([question, *quotes])
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


class CellReader:
    def __init__(self, column: Column, row: Row, ctx: RunContext) -> None:
        self._column, self._row, self._ctx = column, row, ctx

    def read(
        self, pages: Sequence[Sequence[Line]], replies: Sequence[Reply | None]
    ) -> list[Sentence]:
        """One value, or several if the pages disagree. `replies` has one for each page."""
        found: list[Sentence] = []
        for value in filter(None, map(self._value, pages, replies)):
            same = next((n for n, old in enumerate(found) if self._agree(old, value)), None)
            if same is None:
                found.append(value)
            elif found[same].text == value.text:
                found[same].citations.extend(value.citations)
        return found

    def _agree(self, first: Sentence, second: Sentence) -> bool:
        """One may be the other in short, as a year is of a date."""
        if self._column.type == "number" and figures(first.text):
            return [f.value for f in figures(first.text)] == [f.value for f in figures(second.text)]
        return is_literal(first.text, second.text) or is_literal(second.text, first.text)

    def prompt(self, page: Sequence[Line]) -> Prompt:
        groups = [
            (label, [line.shown for line in lines])
            for label, lines in groupby(
                page, lambda line: "" if self._row.document else label_of(line.fact.passage)
            )
        ]
        values = {"question": self._question, "type": self._column.type, "groups": groups}
        return Prompt("cell", values, 120)

    @property
    def _question(self) -> str:
        name, question = self._column.name, self._column.question
        is_clear = self._column.suggested or share(name, question) == 1
        return question if is_clear else f"{question} ({name})"

    def _value(self, page: Sequence[Line], reply: Reply | None) -> Sentence | None:
        if reply is None:
            return read_by_encoders(page, self._column, self._ctx)
        answer = one_line(reply.value).strip('"“” ').removesuffix(".")
        if not words(answer) or share(answer, self._column.name) == 1:
            return None
        if not reply.stated:
            # A model may deny what it then copies from a line that is worded as our question is.
            echoes = [line for line in page if share(self._column.question, line.fact.shown) == 1]
            return self._grounded(answer, echoes) if self._column.suggested else None
        if len(reply.value) >= _CHARACTERS - 1:
            # It ran into its limit, so it only shows which line the model meant.
            best = max(page, key=lambda line: share(answer, line.fact.shown))
            is_its = self._column.type == "text" and share(answer, best.fact.shown) >= _DRAWN_FROM
            return quoted(best) if is_its else None
        return self._grounded(answer, page) or self._in_own_words(answer, page)

    def _grounded(self, answer: str, page: Sequence[Line]) -> Sentence | None:
        """The answer in its column's spelling, with a line that holds it."""
        if (type := self._column.type) == "number":
            answer = _as_written(answer, page)
        text = answer
        given = values_in(answer, type)
        # A year within a phrase is seldom the date that the phrase speaks of.
        if given and not (given[0].text.isdigit() and word_count(answer) > _BARE):
            text = given[0].text
            holders = [x for x in page if text in (v.text for v in values_in(x.shown, type))]
        elif type == "date" or (type == "duration" and not re.search(r"\d", answer)):
            holders = []
        else:
            is_short = word_count(answer) <= _LONGEST_VALUE
            holders = [line for line in page if is_short and is_literal(answer, line.fact.shown)]
        holders = [line for line in holders if not line.is_doubtful]
        if not holders:
            return None
        if type == "number":  # With the currency or unit that the model left off.
            whole = (f.text for f in figures(holders[0].fact.shown) if is_literal(text, f.text))
            text = max([text, next(whole, "")], key=len)
        if type == "text" and word_count(text := _whole_clause(text, holders[0])) > _LONGEST_VALUE:
            return quoted(holders[0])
        return Sentence(text, "written", [holders[0].fact.citation])

    def _in_own_words(self, answer: str, page: Sequence[Line]) -> Sentence | None:
        """It is checked as a sentence is. If it fails, the line that it came from is quoted."""
        if has_a_form(self._column.type):
            return None
        if words(answer) in (["yes"], ["no"]):
            cited = [line.fact.citation for line in page[:2]]
            return Sentence(answer.capitalize(), "written", cited, "inferred")
        subject = "" if self._row.document else self._row.label
        new = " ".join(word for word in answer.split() if not share(word, subject))
        best = max(page, key=lambda line: share(new, line.fact.shown))
        rest = " ".join(word for word in new.split() if not share(word, best.fact.shown))
        second = max(page, key=lambda line: share(rest, line.fact.shown))
        used = [best, second] if share(rest, second.fact.shown) >= _DRAWN_FROM else [best]
        quotes = [line.fact.citation for line in used]
        checker = Checker(self._ctx.entailer, languages=self._ctx.settings.entailment_languages)
        if share(new, " ".join(line.fact.shown for line in used)) < _DRAWN_FROM:
            return None
        verdict = check_value(answer, quotes, subject, best.fact.passage.context, checker)
        if verdict.verdict == "supported" and word_count(answer) <= _LONGEST_VALUE:
            return Sentence(answer, "written", quotes)
        return quoted(best) if self._column.type == "text" else None


def _as_written(answer: str, page: Sequence[Line]) -> str:
    """A model may answer "54000" where the line has "£54,000"."""
    if any(is_literal(answer, line.fact.shown) for line in page):
        return answer
    given = [(f.value, f.unit) for f in figures(answer) if is_literal(answer, f.text)]
    stated = (figure for line in page for figure in figures(line.fact.shown))
    return next((f.text for f in stated if given in ([(f.value, f.unit)], [(f.value, "")])), answer)


def _whole_clause(phrase: str, line: Line) -> str:
    """A model stops short of a condition: "large tables", of "large tables that are sorted"."""
    pattern = r"\W*".join(map(re.escape, words(phrase)))
    found = re.search(rf"(?i)\b{pattern}(?:(?!{_CLAUSE_END}).)*", line.fact.shown)
    if not found:
        return phrase
    return found[0] + ")" * (found[0].count("(") > found[0].count(")"))
