"""What a reader must know before trusting a report. `readback` knows a notice by its opening."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from deep_researcher.report.answers import answered
from deep_researcher.report.view import Notice
from deep_researcher.report.wording import address, count, line
from deep_researcher.state import SummaryState

NO_ANSWER = "No answer was found"
OPENINGS = ("The sources", "This report", NO_ANSWER)


def caveats(state: SummaryState) -> Iterator[Notice]:
    """These follow the answer, so that the answer comes first."""
    if state.remarks.summary_disputed:
        yield Notice("The sources disagree on this. Their words stand side by side below.")
    if answered(state) == "partly":
        onward = "; see the open questions below" if state.open_questions else ""
        yield Notice(f"The sources answer this only in part{onward}.")
    yield from limits(state)


def limits(state: SummaryState) -> Iterator[Notice]:
    """What the run did not get to, or did not use."""
    if state.status == "partial":
        yield Notice(
            "This report is partial: the deadline passed before the research was finished."
        )
    brief, unused = state.brief, state.remarks.not_covered
    known = {*unused, *(brief.documents + brief.left_out if brief else ())}
    twins = Counter(PurePath(source).name for source in known)
    # By file name, where that tells them apart.
    names = {
        source: line(path.name)
        if (path := PurePath(source)).is_absolute() and twins[path.name] == 1
        else address(source, state.remarks.folders)
        for source in known
    }
    if brief and (missing := brief.documents_total - len(brief.documents)) > 0:
        sample = f"{len(brief.documents):,} of {count(brief.documents_total, 'document')}"
        left_out = _listed(brief.left_out, names, missing - len(brief.left_out))
        named = f" It leaves out {left_out}." if brief.left_out else ""
        yield Notice(f"This report rests on a sample: {sample}.{named}")
    if unused:
        were = "were" if unused[1:] else "was"
        yield Notice(f"This report takes nothing from {_listed(unused, names)}, which {were} read.")


def _listed(sources: Sequence[str], names: dict[str, str], more: int = 0) -> str:
    shown = [names[source] for source in sources]
    shown += [f"{more:,} more"] if more > 0 else []
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
