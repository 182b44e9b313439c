"""Chooses the lines of a page that answer a question, or none."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Annotated, Any

from pydantic import Field, create_model

from deep_researcher.errors import OutOfTime
from deep_researcher.evidence import Passage
from deep_researcher.inquiry.documents import file_name
from deep_researcher.inquiry.names import names, roots, share, years
from deep_researcher.prompting.assistant import Prompt
from deep_researcher.reading.facts import Fact, label_of, subject_of_document
from deep_researcher.text.sentences import split_sentences
from deep_researcher.text.words import one_line, words
from deep_researcher.verify.language import likely_languages
from deep_researcher.verify.lines import Search, chosen_lines
from deep_researcher.workbench import Workbench

_FACT_CHARACTERS, _GIST_CHARACTERS = 100, 220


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
        for label, lines in groupby(numbered, lambda pair: _label(pair[1], page))
    ]
    values = {"question": page.question, "groups": groups, "most": page.most}
    values |= {"on_the_subject": page.on_the_subject}
    template = "read_fact" if page.for_a_fact else "read"
    prompt = Prompt(template, values, 180 + 4 * page.most, shrink="groups")
    reply = None
    with suppress(OutOfTime):
        reply = bench.assistant.fill(prompt, _reply_shape(page))
    if reply is None:
        return None
    numbers = [n for n in dict.fromkeys(reply.lines) if 1 <= n <= len(page.lines)]
    lines = [page.lines[number - 1] for number in numbers[: page.most]]
    if not getattr(reply, "stated", True):
        return Choice()
    answer = one_line(getattr(reply, "answer", ""))
    if page.for_a_fact:
        return _confirmed(Choice(_holding(answer, lines, page), answer), page, bench)
    return Choice(list(dict.fromkeys([*_behind(answer, page), *lines]))[: page.most], answer)


def _confirmed(choice: Choice, page: Page, bench: Workbench) -> Choice:
    """Among many lines, a model takes one thing's answer for another's. Alone, it seldom does."""
    if not choice.lines or names_it(page.question, choice.lines[0].passage):
        return choice
    if len(page.lines) == len(choice.lines):
        return choice
    alone = replace(page, lines=choice.lines, ranked=choice.lines)
    again = read_by_model(alone, bench)
    return choice if again is None or again.lines else Choice()


def names_it(question: str, passage: Passage) -> bool:
    """Whether it has one of the question's names, and all of its years."""
    text = f"{passage.source} {passage.in_context}"
    found = names(question)
    named = not found or any(share(name, text) > 0.5 for name in found)
    return named and years(question) <= years(text)


def _label(line: Fact, page: Page) -> str:
    """Which file, and which entry of it, decides a fact. Prose needs only the subject."""
    passage = line.passage
    return (
        label_of(passage)
        if page.for_a_fact
        else subject_of_document(passage) or file_name(passage.source)
    )


def _reply_shape(page: Page) -> Any:
    """The limits bind the server alone: a reply beyond them is trimmed, not refused.

    The answer comes before the numbers, as a small model that has not yet said what it is looking
    for counts up from 1.
    """
    number = Annotated[int, Field(json_schema_extra={"minimum": 1, "maximum": len(page.lines)})]
    limits: Any = {"minItems": int(page.on_the_subject), "maxItems": page.most}
    fields: dict[str, Any] = {}
    if not page.on_the_subject:
        longest = _FACT_CHARACTERS if page.for_a_fact else _GIST_CHARACTERS
        fields["stated"] = (bool, ...)
        fields["answer"] = (str, Field(json_schema_extra={"maxLength": longest}))
    return create_model("Choice", **fields, lines=(list[number], Field(json_schema_extra=limits)))


def _holding(answer: str, lines: list[Fact], page: Page) -> list[Fact]:
    """The lines that give the answer. A small model often has it right and their numbers wrong."""
    own = " ".join(word for word in answer.split() if not share(word, page.question)) or answer
    if not roots(own) or words(answer)[0] in ("yes", "no"):
        return lines or _behind(f"{page.question} {answer}", page)[:1]

    def fit(line: Fact) -> float:
        asked = share(page.question, f"{line.passage.context} {line.shown}")
        return share(own, line.shown) + asked + 0.3 * (line in lines)

    def holds(line: Fact) -> bool:
        return share(own, f"{line.passage.context} {line.shown}") >= 0.5

    holders = [line for line in (*page.ranked, *page.lines) if holds(line)]
    if not holders:
        # Across languages, an answer has none of its line's words. Else the model made it up.
        return (
            [] if likely_languages(page.question) & likely_languages(page.ranked[0].text) else lines
        )
    best = max(holders, key=fit)
    near = replace(page, lines=[line for line in page.lines if line.passage == best.passage])
    more = _behind(f"{page.question.rstrip('?')} {answer}", near)
    return sorted({best, *more}, key=lambda line: line.index)


def _behind(answer: str, page: Page) -> list[Fact]:
    """The lines that the model's own answer draws on."""
    lines = chosen_lines([(line.citation, line.shown, "") for line in page.lines])
    used = [line for text in split_sentences(answer) for line in Search(text, lines).fewest()[:2]]
    return [page.lines[line.order] for line in used]
