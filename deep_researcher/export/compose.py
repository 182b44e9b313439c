"""From a run's records to the view that every format is made from."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from deep_researcher.errors import UsageError
from deep_researcher.evidence import Citation, Sentence
from deep_researcher.export.about import about
from deep_researcher.export.notes import Notes
from deep_researcher.export.view import (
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
from deep_researcher.export.wording import address, clean, count, line, spans
from deep_researcher.report.record import Report
from deep_researcher.report.steps import Step
from deep_researcher.state import ClaimChange, SearchResult, Section, SummaryState
from deep_researcher.text.markup import plain
from deep_researcher.verify.language import likely_languages
from deep_researcher.writing.style import style_of

_LONGEST_TITLE = 200
_CHANGES = {"added": "Added", "changed": "Changed", "unsupported": "No longer supported"}
_NO_REPORT = {
    "no_evidence": "it found no evidence; try other words or more sources in a new run",
    "partial": "its deadline passed before any evidence was found; allow a new run more time",
    "paused": "it waits for approval; go on with: deep-researcher resume {run} --approve",
    "rejected": "it was rejected at its review; start a new run",
}
_UNFINISHED = "it has not finished; wait for it, or go on with: deep-researcher resume {run}"


def build_view(report: Report, steps: Sequence[Step]) -> View:
    if not steps or not report.markdown or report.status not in ("complete", "partial"):
        why = _NO_REPORT.get(report.status, _UNFINISHED).format(run=report.run_id)
        raise UsageError(f"run {report.run_id} has no report to export: {why}")
    state = steps[-1].state
    notes = Notes(report.evidence, state.sources_gathered)
    chapters = list(_Chapters(report, state, notes))
    sources = list(dict.fromkeys(note.source for note in notes.numbered.values()))
    title = line(report.topic)
    languages = likely_languages(" ".join(sentence.text for sentence in report.sentences))
    quotes = count(len(notes.numbered), "quote")
    return View(
        run_id=report.run_id,
        title=title if len(title) <= _LONGEST_TITLE else f"{title[: _LONGEST_TITLE - 1]}…",
        byline=f"{quotes} from {count(len(sources), 'source')} · {count(report.loops, 'loop')}",
        language=languages.pop() if len(languages) == 1 else "",
        chapters=chapters,
        notes=list(notes.numbered.values()),
        sources=sources,
        searches=[_search(result, report.topic) for result in state.web_research_results],
    )


def _search(result: SearchResult, topic: str) -> Search:
    """Where a search serves the whole topic, its query says better what was asked."""
    asked = result.query if result.question in ("", topic) else result.question
    return Search(result.loop, line(asked), len(result.kept), bool(result.error))


class _Chapters:
    """Made in reading order, which is what numbers the notes as the Markdown does."""

    def __init__(self, report: Report, state: SummaryState, notes: Notes) -> None:
        self.report, self.state, self.notes = report, state, notes
        self.bullets = style_of(self.state.preferences).bullets
        asked = {question.text for question in self.state.questions if question.asked_by_user}
        self.unanswered = asked.intersection(self.state.open_questions)

    def __iter__(self) -> Iterator[Chapter]:
        state = self.state
        yield _fixed("Summary", list(self._summary()))
        for number, section in enumerate(state.sections, 1):
            yield self._section(number, section)
        if state.conflicts:
            rows = [(self._side(c.first), self._side(c.second)) for c in state.conflicts]
            yield _fixed("Where the sources disagree", [Comparison(rows)])
        if state.refreshed_from:
            yield _fixed("What changed", self._changes())
        yield _fixed("Open questions", [self._open_questions()])
        yield _fixed("About this report", [about(self.report, state)])

    def _summary(self) -> Iterator[Block]:
        if self.report.status == "partial":
            yield Notice(
                "This report is partial: the deadline passed before the research was finished."
            )
        if self.state.research_topic in self.unanswered:
            yield Notice(
                "The sources do not answer this question. "
                "What follows is what they say on its subject."
            )
        elif self.unanswered:
            yield Notice("The sources answer this only in part. See the open questions below.")
        if self.state.summary:
            yield self._prose(self.state.summary)
        if self.state.remarks.summary_disputed:
            yield Notice("The sources disagree on this. Their words stand side by side below.")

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
                content += [
                    Span(f" (It rested on {address(c.source)}.)") for c in before.citations[:1]
                ]
        return Item(content)

    def _open_questions(self) -> Block:
        if not self.state.open_questions:
            return Prose([Span("None of the questions that this run asked was left open.")])
        remark = dict.fromkeys(self.unanswered, " (not answered by the sources)")
        return Bullets([Item([*spans(q + remark.get(q, ""))]) for q in self.state.open_questions])


def _fixed(title: str, blocks: list[Block]) -> Chapter:
    return Chapter([Span(title)], re.sub(r"\W", "-", title.lower()), blocks)
