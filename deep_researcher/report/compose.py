"""From a run's records to the view that every format is made from."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from deep_researcher.evidence import Citation, Passage, Sentence
from deep_researcher.report.about import about
from deep_researcher.report.answers import SUMMARY, answered
from deep_researcher.report.notes import Notes
from deep_researcher.report.notices import NO_ANSWER, caveats, limits
from deep_researcher.report.references import REFERENCES, reference_list
from deep_researcher.report.style import style_of
from deep_researcher.report.tables import table_blocks
from deep_researcher.report.view import (
    Block,
    Bullets,
    Chapter,
    Claim,
    Comparison,
    Inline,
    Item,
    Listing,
    Notice,
    Prose,
    Search,
    Span,
    View,
)
from deep_researcher.report.wording import address, clean, count, line, spans
from deep_researcher.state import ClaimChange, SearchResult, Section, SummaryState
from deep_researcher.text.markup import plain
from deep_researcher.verify.language import likely_languages

_LONGEST_TITLE = 200
_CHANGES = {"added": "Added", "changed": "Changed", "unsupported": "No longer supported"}
_FEWEST_FOR_CONTENTS = 6


def compose(
    state: SummaryState,
    *,
    run_id: str,
    model: str,
    warnings: Sequence[str],
    passages: Sequence[Passage],
) -> View:
    notes = Notes(passages, state)
    chapters = list(_Chapters(state, notes, model, about(state, run_id, model, warnings)))
    sources = list(dict.fromkeys(note.source for note in notes.numbered.values()))
    topic, title = state.research_topic, line(state.research_topic)
    languages = likely_languages(" ".join(sentence.text for sentence in state.sentences))
    quotes = count(len(notes.numbered), "quote")
    return View(
        run_id=run_id,
        title=title if len(title) <= _LONGEST_TITLE else f"{title[: _LONGEST_TITLE - 1]}…",
        byline=f"{quotes} from {count(len(sources), 'source')}",
        language=languages.pop() if len(languages) == 1 else "",
        chapters=chapters,
        contents=len(state.sections) >= _FEWEST_FOR_CONTENTS,
        notes=list(notes.numbered.values()),
        sources=sources,
        searches=[_search(result, topic) for result in state.web_research_results],
    )


def _search(result: SearchResult, topic: str) -> Search:
    """Where a search serves the whole topic, its query says better what was asked."""
    asked = result.query if result.question in ("", topic) else result.question
    return Search(result.loop, line(asked), len(result.kept), bool(result.error))


class _Chapters:
    """Made in reading order, which is what numbers the notes as the Markdown does."""

    def __init__(self, state: SummaryState, notes: Notes, model: str, about: Bullets) -> None:
        self.state, self.notes, self.model, self.about = state, notes, model, about
        self.bullets = style_of(state.preferences).bullets

    def __iter__(self) -> Iterator[Chapter]:
        state = self.state
        empty = answered(state) == "no" and not (state.summary or state.sections)
        yield _fixed(SUMMARY, [Notice(f"{NO_ANSWER}.")] if empty else list(self._summary()))
        if empty and state.nearest:
            yield _fixed("Nearest passages", self._nearest())
        for table in state.tables:
            blocks = list(table_blocks(table, self.model, self.notes))
            cites = [self.notes.note(citation).source for citation in table.citations]
            yield replace(_fixed(table.title, blocks), cites=cites)
        for number, section in enumerate(state.sections, 1):
            yield self._section(number, section)
        if state.conflicts:
            rows = [(self._side(c.first), self._side(c.second)) for c in state.conflicts]
            yield _fixed("Where the sources disagree", [Comparison(rows)])
        if state.refreshed_from:
            yield _fixed("What changed", self._changes())
        if state.open_questions:
            yield _fixed("Open questions", self._open_questions())
        if self.notes.numbered and not empty:
            sources = dict.fromkeys(note.source for note in self.notes.numbered.values())
            yield _fixed(REFERENCES, [reference_list(sources)])
        yield _fixed("About this report", [*(limits(state) if empty else ()), self.about])

    def _summary(self) -> Iterator[Block]:
        if answered(self.state) == "no":
            # Only the first release wrote a report around a question that it could not answer.
            yield Notice(
                "The sources do not answer this question. "
                "What follows is what they say on its subject."
            )
        if self.state.summary:
            yield self._prose(self.state.summary)
        yield from caveats(self.state)

    def _nearest(self) -> list[Block]:
        quotes = [Item([self._side(citation)]) for citation in self.state.nearest]
        return [Notice("These came closest. They are not an answer."), Bullets(quotes)]

    def _section(self, number: int, section: Section) -> Chapter:
        blocks: list[Block] = []
        cited: list[Citation] = []
        for paragraph in section.paragraphs:
            blocks.append(self._prose(paragraph.sentences))
            cited += [c for sentence in paragraph.sentences for c in sentence.citations]
            if listing := paragraph.listing:
                caption = Claim([Span("Example:")], [self.notes.note(listing, code=True)])
                blocks.append(Listing(caption, textwrap.dedent(clean(listing.quote))))
                cited.append(listing)
        cites = [self.notes.note(citation).source for citation in cited]
        return Chapter(spans(section.heading), f"section-{number}", blocks, cites)

    def _prose(self, sentences: Sequence[Sentence]) -> Block:
        claims = [self.notes.claim(sentence) for sentence in sentences]
        if self.bullets:
            return Bullets([Item([claim]) for claim in claims])
        content: list[Inline] = []
        for claim in claims:
            content += [Span(" "), claim]
        return Prose(content[1:])

    def _side(self, citation: Citation) -> Claim:
        shown = [Span("“"), *spans(plain(citation.quote)), Span("”")]
        return Claim(shown, [self.notes.note(citation)], quoted=True)

    def _changes(self) -> list[Block]:
        run, changes = Span(line(self.state.refreshed_from), "code"), self.state.claim_changes
        if not changes:
            return [Prose([Span("No claim has changed since run "), run, Span(".")])]
        ordered = [change for kind in _CHANGES for change in changes if change.kind == kind]
        items = [self._change(change) for change in ordered]
        return [Prose([Span("Since run "), run, Span(":")]), Bullets(items)]

    def _change(self, change: ClaimChange) -> Item:
        content: list[Inline] = [Span(f"{_CHANGES[change.kind]}: ", "strong")]
        if change.after:
            content.append(self.notes.claim(change.after))
        if before := change.before:
            gone = Span(line(before.text), "struck")
            if change.after:
                content += [Span(" (Was: "), gone, Span(")")]
            else:
                content.append(gone)
                names = (address(c.source, self.state.remarks.folders) for c in before.citations)
                content += [Span(f" (It rested on {name}.)") for name in names][:1]
        return Item(content)

    def _open_questions(self) -> list[Block]:
        """With the heading that each would have had, which may be the user's own."""
        headings = {q.text: q.heading for q in self.state.questions if q.heading != SUMMARY}
        items = []
        for text in self.state.open_questions:
            heading = headings.get(text, "")
            said = text if heading.casefold() in text.casefold() else f"{heading}: {text}"
            items.append(Item([*spans(said)]))
        return [Prose([Span("These were left unanswered:")]), Bullets(items)]


def _fixed(title: str, blocks: list[Block]) -> Chapter:
    return Chapter([Span(title)], re.sub(r"\W", "-", title.lower()), blocks)
