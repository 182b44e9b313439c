"""Puts the paragraphs under the outline's headings."""

from collections.abc import Sequence
from dataclasses import replace

from deep_researcher.context import RunContext
from deep_researcher.evidence import Passage, Work
from deep_researcher.reading.facts import fact_behind
from deep_researcher.reading.pages import place_of
from deep_researcher.reading.recency import when
from deep_researcher.search.documents import file_name
from deep_researcher.state import SUMMARY, Paragraph, Question, Section
from deep_researcher.text.words import natural_order
from deep_researcher.writing.grouping import cluster
from deep_researcher.writing.headings import name_sections

SECTION_WORDS = 170


def arrange(
    questions: Sequence[Question],
    paragraphs: Sequence[Paragraph],
    taken: Sequence[str],
    ctx: RunContext,
    *,
    dated: bool = False,
) -> list[Section]:
    """A question with no heading of its own is divided by subject, and headed from its text.

    With `dated`, a document's heading starts with its date, so that the headings are a timeline.
    """

    def origin(paragraph: Paragraph) -> Passage:
        return ctx.archive.passage(paragraph.sentences[0].citations[0].passage)

    several = sum(bool(question.document) for question in questions) > 1
    sections: list[Section] = []
    for question in (q for q in questions if q.heading != SUMMARY):
        own = [paragraph for paragraph in paragraphs if paragraph.question == question.text]
        if question.passages:
            own.sort(key=lambda p: (natural_order(origin(p).source), origin(p).position))
        else:
            # Later readings fill in between the earlier ones, and an author's order reads best.
            sources = list(dict.fromkeys(origin(p).source for p in own))
            own.sort(key=lambda p: (sources.index(origin(p).source), origin(p).position))
        if question.document:
            own = _in_spoken_order(own, ctx)
        groups, heading = [list(range(len(own)))] if own else [], question.heading
        if own and question.document and several and not heading:
            heading = "" if dated else _citation_heading(ctx.works.of(origin(own[0])))
        elif not heading and (question.document or not question.passages):
            texts, origins = [paragraph.text for paragraph in own], list(map(origin, own))
            groups = cluster(texts, origins, SECTION_WORDS, ctx.embedder, by_heading=True)
        sections += [Section(heading, [own[i] for i in g], question.text) for g in groups]
    bare = [section for section in sections if not section.heading]
    headings = iter(
        name_sections(
            [[paragraph.text for paragraph in section.paragraphs] for section in bare],
            [list(map(origin, section.paragraphs)) for section in bare],
            [*taken, *(section.heading for section in sections if section.heading)],
            ctx,
        )
    )
    documents = {q.text: file_name(q.document) for q in questions if q.document}

    def headed(section: Section) -> Section:
        name = documents.get(section.question) if several else None
        date = when(origin(section.paragraphs[0]), ctx) if dated and name else ""
        heading = f"{date}: {next(headings)}" if date else next(headings)
        return replace(section, heading=f"{heading} ({name})" if name else heading)

    return [section if section.heading else headed(section) for section in sections]


def _in_spoken_order(paragraphs: list[Paragraph], ctx: RunContext) -> list[Paragraph]:
    """Talk goes back on itself, so it misleads in any order but its own."""
    sentences = [sentence for paragraph in paragraphs for sentence in paragraph.sentences]
    lines = [fact_behind(sentence.citations[0], ctx.archive) for sentence in sentences]
    if not all(line.speech for line in lines):
        return paragraphs
    order = iter(sorted(range(len(lines)), key=lambda n: place_of(lines[n])))
    return [replace(p, sentences=[sentences[next(order)] for _ in p.sentences]) for p in paragraphs]


def _citation_heading(work: Work) -> str:
    """Empty unless both its title and its authors are known, which tell it from the others."""
    return f"{work.byline}: {work.title}" if work.title and work.byline else ""
