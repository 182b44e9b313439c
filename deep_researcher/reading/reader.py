"""Chooses the lines of a page that answer a question, or none."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from typing import Annotated, Any

from pydantic import Field, create_model

from deep_researcher.errors import OutOfTime
from deep_researcher.inquiry.documents import file_name
from deep_researcher.inquiry.grading import merits
from deep_researcher.prompting.assistant import Prompt
from deep_researcher.reading.facts import Fact, subject_of_document
from deep_researcher.reading.grounding import lines_behind
from deep_researcher.text.words import one_line
from deep_researcher.workbench import Workbench

_GIST_CHARACTERS = 260
_CLEARLY_RELEVANT, _SEVERAL = 4.0, 3


@dataclass(frozen=True)
class Page:
    question: str
    lines: list[Fact]
    ranked: list[Fact]
    """The same lines without their surroundings, best first."""
    most: int
    """How many lines may be chosen."""
    is_first: bool = False
    """It is the first page for the request itself."""
    on_the_subject: bool = False
    """Every line is known to be on the subject, so the choice is only of the most telling."""


@dataclass(frozen=True)
class Choice:
    lines: list[Fact] = field(default_factory=list)
    answer: str = ""
    in_part: bool = False
    """The lines bear on the question, but the reader found no full answer in them."""


def read_by_model(page: Page, bench: Workbench) -> Choice | None:
    """`None` if there is no model, no time or no valid reply, so that the encoders must choose."""
    if not bench.assistant:
        return None
    numbered = list(enumerate(page.lines, 1))
    groups = [
        (label, [(number, line.shown) for number, line in lines])
        for label, lines in groupby(numbered, lambda pair: _label(pair[1]))
    ]
    values = {"question": page.question, "groups": groups, "most": page.most}
    values |= {"on_the_subject": page.on_the_subject}
    prompt = Prompt("read", values, 200 + 4 * page.most, shrink="groups")
    reply = None
    with suppress(OutOfTime):
        reply = bench.assistant.fill(prompt, _reply_shape(page))
    if reply is None:
        return None
    numbers = [n for n in dict.fromkeys(reply.lines) if 1 <= n <= len(page.lines)]
    lines = [page.lines[number - 1] for number in numbers[: page.most]]
    if numbers == sorted(numbers):
        # That is the page's order, not a judgement. If it only counts up, the encoders' is added.
        is_counting = len(numbers) > 2 and numbers[1] == numbers[0] + 1
        more = (
            page.ranked[: page.most]
            if is_counting and page.is_first and not page.on_the_subject
            else []
        )
        lines = sorted({*lines, *more}, key=[*page.ranked, *page.lines].index)
    if not getattr(reply, "stated", True):
        # Asked for "the best way", a model says no to a page that gives several good ones.
        passages = [] if not page.is_first else [f.passage for f in lines]
        merit = merits(page.question, passages, bench)
        near = [line for line, m in zip(lines, merit, strict=False) if m >= _CLEARLY_RELEVANT]
        return Choice(near, in_part=True) if len(near) >= _SEVERAL else Choice()
    answer = one_line(getattr(reply, "answer", ""))
    return Choice(
        list(dict.fromkeys([*lines_behind(answer, page.lines), *lines]))[: page.most], answer
    )


def _label(line: Fact) -> str:
    return subject_of_document(line.passage) or file_name(line.passage.source)


def _reply_shape(page: Page) -> Any:
    """The limits bind the server alone: a reply beyond them is trimmed, not refused.

    The answer comes before the numbers, as a small model that has not yet said what it is looking
    for counts up from 1.
    """
    number = Annotated[int, Field(json_schema_extra={"minimum": 1, "maximum": len(page.lines)})]
    limits: Any = {"minItems": page.most * page.on_the_subject, "maxItems": page.most}
    fields: dict[str, Any] = {}
    if not page.on_the_subject:
        fields["stated"] = (bool, ...)
        fields["answer"] = (str, Field(json_schema_extra={"maxLength": _GIST_CHARACTERS}))
    return create_model("Choice", **fields, lines=(list[number], Field(json_schema_extra=limits)))
