"""Commands that look at stored runs."""

from dataclasses import asdict
from typing import Any

import click

from deep_researcher.cli import options
from deep_researcher.cli.options import open_researcher, show, show_json
from deep_researcher.cli.progress import describe_changes
from deep_researcher.errors import UsageError


@click.command()
@options.common
def runs(as_json: bool, **flags: Any) -> None:
    """List runs, newest first."""
    with open_researcher(flags) as researcher:
        found = researcher.runs()
    if as_json:
        show_json([{"run": r.run, "topic": r.topic, "status": r.status} for r in found])
        return
    for info in found:
        show(f"{info.run}  {info.status:<11}  {info.topic[:80]}")
    if not found:
        show("No runs yet. Start one with: deep-researcher run TOPIC", err=True)


@click.command()
@click.argument("run")
@click.option("--step", type=int, metavar="N", help="Show the whole state after this step.")
@click.option("--diff", is_flag=True, help="Show only what changed.")
@options.common
def inspect(run: str, step: int | None, diff: bool, as_json: bool, **flags: Any) -> None:
    """Show the state of RUN after each node."""
    with open_researcher(flags) as researcher:
        steps = researcher.snapshots(run)
    if step is not None:
        if not 1 <= step <= len(steps):
            raise UsageError(f"there is no step {step}; this run has {len(steps)}, from 1")
        steps = [steps[step - 1]]
    if as_json:
        show_json([item.to_dict() for item in steps])
        return
    for item in steps:
        show(f"{item.step:>3}  {item.node}: {', '.join(item.changes)}")
        if diff or step is not None:
            show(describe_changes(item.changes if diff else asdict(item.state), width=None))


COMMANDS = [runs, inspect]
