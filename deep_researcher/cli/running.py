"""Commands that take a run forward."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from deep_researcher.cli import options
from deep_researcher.cli.options import open_researcher, show, show_json

if TYPE_CHECKING:
    from deep_researcher import Report

EXIT_CODES = {"no_evidence": 3, "paused": 4}


@click.command()
@click.argument("topic")
@options.together(options.docs, options.web, options.offline, options.model, options.loops)
@options.together(options.words, options.deadline, options.out, options.show_state, options.common)
def run(topic: str, out: str | None, show_state: bool, as_json: bool, **flags: Any) -> int:
    """Research TOPIC and write a cited report."""
    with open_researcher(flags, show_state=show_state) as researcher:
        report = researcher.run(topic, out=out)
    return show_outcome(report, as_json)


@click.command()
@click.argument("run")
@options.together(options.model, options.offline, options.deadline, options.out)
@options.together(options.show_state, options.common)
def resume(run: str, out: str | None, show_state: bool, as_json: bool, **flags: Any) -> int:
    """Go on with RUN from its last finished step."""
    with open_researcher(flags, show_state=show_state) as researcher:
        report = researcher.resume(run, out=out)
    return show_outcome(report, as_json)


def show_outcome(report: Report, as_json: bool) -> int:
    if report.status == "no_evidence":
        searched = "; ".join(f'"{query}"' for query in report.queries)
        show(
            f"No evidence: nothing relevant was found for {searched}. "
            "Try other words, or other sources with --docs or --web.",
            err=True,
        )
    if as_json:
        show_json(report.to_dict())
    elif report.path:
        show(str(report.path))
    return EXIT_CODES.get(report.status, 0)


COMMANDS = [run, resume]
