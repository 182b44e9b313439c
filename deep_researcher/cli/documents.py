"""Commands over documents that need no chat model."""

import textwrap
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from deep_researcher.cli import options
from deep_researcher.cli.options import open_researcher, show, show_json
from deep_researcher.errors import UsageError
from deep_researcher.text.words import one_line


@click.command()
@click.argument("docs", metavar="PATH...", nargs=-1, required=True)
@options.together(options.offline, options.common)
def index(as_json: bool, **flags: Any) -> None:
    """Build or update the index of some folders or files."""
    with open_researcher(flags) as researcher:
        update = researcher.index()
    if as_json:
        show_json(asdict(update))
        return
    for skipped in update.skipped:
        show(f"Skipped {skipped.source}: {skipped.reason}")
    show(
        f"{update.read} read, {update.unchanged} unchanged, {update.removed} removed, "
        f"{len(update.skipped)} skipped"
    )


@click.command()
@click.argument("query")
@click.option("-k", type=int, default=10, metavar="N", help="How many passages [10].")
@options.together(options.docs, options.offline, options.common)
def search(query: str, k: int, as_json: bool, **flags: Any) -> None:
    """Show the passages that best match QUERY."""
    from deep_researcher.report.record import passage_record

    with open_researcher(flags) as researcher:
        hits = researcher.search(query, k)
    if as_json:
        show_json([{**passage_record(hit.passage), "score": hit.score} for hit in hits])
        return
    for number, hit in enumerate(hits, 1):
        show(f"{number}. {hit.passage.source} ({hit.passage.locator})")
        show(textwrap.indent(textwrap.fill(hit.passage.text, 96), "   ") + "\n")
    if not hits:
        show("Nothing matched. Try other words.", err=True)


@click.command()
@click.argument("draft", metavar="FILE.md", type=click.Path(exists=True, dir_okay=False))
@options.together(options.docs, options.offline, options.common)
def check(draft: str, as_json: bool, **flags: Any) -> int:
    """Check a draft against documents, sentence by sentence."""
    from deep_researcher.cli.progress import Display
    from deep_researcher.report.readback import NOT_RECOMPUTED, ONLY_ITS_QUOTES
    from deep_researcher.report.record import verdict_record
    from deep_researcher.researcher.library import Library
    from deep_researcher.researcher.parts import Parts

    settings = options.settings_from(flags)
    with Display() as display, closing(Library(settings, Parts(display.progress))) as library:
        verdicts = library.check(options.read_text(draft), Path(draft))
    if not verdicts:
        raise UsageError(f"{draft} has no sentence to check; give a Markdown or text draft")
    passed = sum(verdict.verdict == "supported" for verdict in verdicts)
    if as_json:
        show_json([verdict_record(verdict) for verdict in verdicts])
        return int(passed < len(verdicts))
    inferred = [verdict for verdict in verdicts if verdict.reason == ONLY_ITS_QUOTES]
    computed = [verdict for verdict in verdicts if verdict.reason == NOT_RECOMPUTED]
    labels = {ONLY_ITS_QUOTES: "inferred", NOT_RECOMPUTED: "computed"}
    for verdict in verdicts:
        show(f"{labels.get(verdict.reason, verdict.verdict):<13}{verdict.text}")
        details = [f"{c.source} ({c.locator}): “{one_line(c.quote)}”" for c in verdict.citations]
        for line in filter(None, [verdict.reason, *details]):
            show(f"{'':13}- {line}")
    tally = f"{passed - len(inferred) - len(computed)} of {len(verdicts)} sentences are supported"
    tally += f", and {len(inferred)} inferred from quotes that stand" if inferred else ""
    tally += f", and {len(computed)} computed from quotes that stand" if computed else ""
    show(f"\n{tally}. A check is evidence, not proof.")
    return int(passed < len(verdicts))


COMMANDS = [index, search, check]
