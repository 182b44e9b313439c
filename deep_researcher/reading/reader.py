"""Chooses the lines of a page that answer a question, or none."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Annotated, Any

from pydantic import Field, create_model

from deep_researcher.errors import OutOfTime
from deep_researcher.inquiry.names import roots, share
from deep_researcher.prompting.assistant import Prompt
from deep_researcher.reading.facts import Fact, label_of
from deep_researcher.text.words import one_line
from deep_researcher.workbench import Workbench

_ANSWER_CHARACTERS = 100


@dataclass(frozen=True)
class Page:
    question: str
    lines: list[Fact]
    ranked: list[Fact]
    """The same lines without their surroundings, best first."""
    most: int
    """How many lines may be chosen."""
    for_a_fact: bool = False
    on_the_subject: bool = False
    """Every line is known to be on the subject, so the choice is only of the most telling."""


@dataclass(frozen=True)
class Choice:
    lines: list[Fact] = field(default_factory=list)
    answer: str = ""


def read_by_model(page: Page, bench: Workbench) -> Choice | None:
    """`None` if there is no model, no time or no valid reply, so that the encoders must choose."""
    if not bench.assistant:
        return None
    numbered = list(enumerate(page.lines, 1))
    groups = [
        (label, [(number, line.shown) for number, line in lines])
        for label, lines in groupby(numbered, lambda pair: label_of(pair[1].passage))
    ]
    values = {"question": page.question, "groups": groups, "most": page.most}
    template = "read_fact" if page.for_a_fact else "read"
    prompt = Prompt(template, values, 70 + 4 * page.most, shrink="groups")
    reply = None
    with suppress(OutOfTime):
        reply = bench.assistant.fill(prompt, _reply_shape(page))
    if reply is None:
        return None
    numbers = [n for n in dict.fromkeys(reply.lines) if 1 <= n <= len(page.lines)]
    lines = [page.lines[number - 1] for number in numbers[: page.most]]
    if not getattr(reply, "stated", True):
        return Choice()
    return (
        _with_its_line(Choice(lines, one_line(reply.answer)), page)
        if page.for_a_fact
        else Choice(lines)
    )


def _reply_shape(page: Page) -> Any:
    """The limits bind the server alone: a reply beyond them is trimmed, not refused."""
    number = Annotated[int, Field(json_schema_extra={"minimum": 1, "maximum": len(page.lines)})]
    limits: Any = {"minItems": int(page.on_the_subject), "maxItems": page.most}
    fields: dict[str, Any] = {"lines": (list[number], Field(json_schema_extra=limits))}
    if page.for_a_fact:
        fields["answer"] = (str, Field(json_schema_extra={"maxLength": _ANSWER_CHARACTERS}))
    if not page.on_the_subject:
        fields["stated"] = (bool, ...)
    return create_model("Choice", **fields)


def _with_its_line(choice: Choice, page: Page) -> Choice:
    """A small model often has the answer right and the line's number wrong."""
    own = " ".join(word for word in choice.answer.split() if not share(word, page.question))
    if not choice.lines or not roots(own):
        return choice

    def holds(line: Fact) -> float:
        return share(own, line.shown)

    best = max([*choice.lines, *page.ranked, *page.lines], key=holds)
    if holds(best) < 0.5:
        return choice
    return replace(
        choice, lines=list(dict.fromkeys([best, *choice.lines])) if best in choice.lines else [best]
    )
