"""The report's Markdown. Code owns the markers, the headings and the list of sources."""

import re
from collections import Counter
from pathlib import Path

from deep_researcher.evidence import REPORT_MARK, Citation, Sentence
from deep_researcher.prompting.templates import Templates
from deep_researcher.report.escape import escape, fenced
from deep_researcher.report.files import shortened
from deep_researcher.state import SummaryState
from deep_researcher.text.markup import plain
from deep_researcher.text.sentences import is_finished


class Footnotes:
    """Numbers quotes in the order in which the template cites them."""

    def __init__(self) -> None:
        self.numbers: dict[Citation, int] = {}

    def marker(self, citation: Citation) -> str:
        return f"[^{self.numbers.setdefault(citation, len(self.numbers) + 1)}]"

    def definition(self, citation: Citation, fetched: str = "") -> str:
        place = "; ".join(
            filter(None, [escape(citation.locator), fetched and f"fetched {fetched}"])
        )
        source = source_name(citation.source) + (f" ({place})" if place else "")
        return f"{self.marker(citation)}: {source}: “{escape(citation.quote)}”"

    def cited(self, sentence: Sentence) -> str:
        text = escape(sentence.text)
        stop = "" if is_finished(sentence.text) else "."
        shown = f"“{text}”{stop}" if sentence.kind == "quote" else text
        return shown + "".join(dict.fromkeys(map(self.marker, sentence.citations)))


def render_report(state: SummaryState, templates: Templates, **about: object) -> str:
    anchors: Counter[str] = Counter()

    def anchor(heading: str) -> str:
        """As GitHub makes it."""
        slug = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        anchors[slug] += 1
        return slug if anchors[slug] == 1 else f"{slug}-{anchors[slug] - 1}"

    anchor(state.research_topic)
    markdown = templates.render(
        "report",
        state=state,
        notes=Footnotes(),
        fetched={ref.source: ref.fetched for ref in state.sources_gathered},
        anchor=anchor,
        escape=escape,
        plain=plain,
        fenced=fenced,
        source_name=source_name,
        **about,
    )
    # Added here, so that a user's own template cannot leave it out.
    return f"{markdown.rstrip()}\n\n{REPORT_MARK}\n"


def source_name(source: str) -> str:
    path = Path(source)
    return escape(str(shortened(path)) if path.is_absolute() else source)
