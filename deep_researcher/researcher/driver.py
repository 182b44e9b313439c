"""Takes a run through the graph, from its start or from its last checkpoint."""

import os
import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from langchain_core.runnables import RunnableConfig
from langsmith import tracing_context

from deep_researcher.errors import ResearchError, StoreError, UsageError
from deep_researcher.graph.graph import build_graph
from deep_researcher.journal import Journal
from deep_researcher.report.escape import printable
from deep_researcher.report.files import check_writable, default_name, shortened, write_report
from deep_researcher.report.record import Report
from deep_researcher.researcher.parts import Parts
from deep_researcher.researcher.steps import Step, changes_between
from deep_researcher.runs.catalog import Catalog, RunInfo, new_run_id
from deep_researcher.runs.database import RunDatabase, open_database
from deep_researcher.settings import SECRETS, Settings
from deep_researcher.state import SummaryState
from deep_researcher.text.words import one_line, words

Steps = Generator[Step, None, None]
_NOT_STORED = {*SECRETS, "home"}
# On resuming, the run keeps its own settings but for these, where the caller gives them anew.
_MAY_CHANGE = ("model", "base_url", "offline", "deadline", "slots", "threads", "call_timeout")
_WRAP_UP = 0.04
"""The share of a deadline that is kept back for putting the report together."""


class Driver:
    def __init__(self, settings: Settings, parts: Parts) -> None:
        self._settings = settings
        self._parts = parts
        self._catalog = Catalog(settings.home, parts.notify)

    def start(self, topic: str, out: str | os.PathLike[str] | None, began: float) -> Steps:
        topic = printable(one_line(topic.encode(errors="replace").decode()))
        if not words(topic):
            raise UsageError('the topic is empty; give one, as in: run "Why did the embargo end?"')
        settings = self._parts.settled(self._settings)
        run_id = new_run_id()
        path = Path(out or settings.reports_dir / default_name(topic, run_id)).expanduser()
        check_writable(path)
        with self._parts.journal(_deadline(settings, began)) as journal:
            settings = self._with_model(settings)
            stored = settings.model_dump(mode="json", exclude=_NOT_STORED)
            info = RunInfo(run_id, topic, out=str(path.absolute()), settings=stored)
            self._catalog.save(info)
            yield from self._drive(info, settings, journal)

    def resume(self, run: str, out: str | os.PathLike[str] | None, began: float) -> Steps:
        info = self._catalog.find(run)
        current = self._settings
        given = {n: getattr(current, n) for n in _MAY_CHANGE if current.origin(n) != "default"}
        if current.origin("model") != "argument":
            given.pop("model", None)
        settings = current.replace(**{**info.settings, **given})
        if out:
            info = replace(info, out=str(Path(out).expanduser().absolute()))
        with self._parts.journal(_deadline(settings, began)) as journal:
            yield from self._drive(info, settings, journal)

    def snapshots(self, run: str) -> list[Step]:
        info = self._catalog.find(run)
        with open_database(self._catalog.folder(info.run)) as database:
            return _history(info, database)

    def report(self, run: str) -> Report:
        info = self._catalog.find(run)
        with open_database(self._catalog.folder(info.run)) as database:
            return _report(info, _latest(info, database), database)

    def _with_model(self, settings: Settings) -> Settings:
        chat = self._parts.chat(settings)
        return settings.replace(model=chat.name if chat else "none")

    def _drive(self, info: RunInfo, settings: Settings, journal: Journal) -> Steps:
        with (
            self._catalog.claim(info.run),
            self._resumable(info),
            open_database(self._catalog.folder(info.run)) as database,
        ):
            state = _latest(info, database)
            last = None
            if state.node != "finalize":
                check_writable(Path(info.out))
                settings = self._with_model(settings)
                stored = info.settings | {"model": settings.model, "base_url": settings.base_url}
                info = replace(info, status="running", settings=stored)
                self._catalog.save(info)
                journal.say(f"Run {info.run}, model {settings.model}")
                with closing(self._advance(info, settings, state, database, journal)) as steps:
                    for last in steps:
                        if last.node != "finalize":
                            yield last
            last = last or _history(info, database)[-1]
            report = self._publish(info, last.state, database)
        yield replace(last, report=report)

    def _advance(
        self,
        info: RunInfo,
        settings: Settings,
        state: SummaryState,
        database: RunDatabase,
        journal: Journal,
    ) -> Steps:
        graph = build_graph(database.checkpointer)
        config = _config(info)
        config["recursion_limit"] = 3 * settings.loops + 20
        begun = bool(graph.get_state(config).values)
        with self._parts.workbench(info.run, settings, database, journal) as bench:
            stream = graph.stream(
                None if begun else state,
                config,
                context=bench,
                stream_mode="values",
                durability="sync",
            )
            while True:
                # Without this, a LANGSMITH_TRACING left in the shell uploads the user's text.
                with tracing_context(enabled=False):
                    values = next(stream, None)
                if values is None:
                    return
                before, state = state, SummaryState(**values)
                if state.step > before.step:
                    yield _step(info, before, state, database)

    def _publish(self, info: RunInfo, state: SummaryState, database: RunDatabase) -> Report:
        # A finished report may have been edited since, so it is only put back when it is gone.
        published = info.status == state.status and Path(info.out).exists()
        if state.report and not published:
            write_report(Path(info.out), state.report)
        info = replace(info, status=state.status)
        self._catalog.save(info)
        return _report(info, state, database)

    @contextmanager
    def _resumable(self, info: RunInfo) -> Iterator[None]:
        try:
            yield
        except ResearchError as error:
            error.run_id = info.run
            # If the disk refuses this too, the first error is still the one to show.
            with suppress(StoreError):
                self._catalog.save(replace(self._catalog.find(info.run), status="failed"))
            raise
        except KeyboardInterrupt as interrupt:
            self._parts.close()
            interrupt.add_note(f"Go on with: deep-researcher resume {info.run}")
            raise


def _deadline(settings: Settings, began: float) -> float | None:
    if settings.deadline is None:
        return None
    return max(began + settings.deadline * (1 - _WRAP_UP), time.monotonic())


def _config(info: RunInfo) -> RunnableConfig:
    return {"configurable": {"thread_id": info.run}}


def _latest(info: RunInfo, database: RunDatabase) -> SummaryState:
    values = build_graph(database.checkpointer).get_state(_config(info)).values
    return SummaryState(**{**values, "research_topic": info.topic})


def _history(info: RunInfo, database: RunDatabase) -> list[Step]:
    snapshots = build_graph(database.checkpointer).get_state_history(_config(info))
    states = {s.values.get("step", 0): SummaryState(**s.values) for s in snapshots}
    latest = _latest(info, database)
    states |= {0: SummaryState(info.topic), latest.step: latest}
    ordered = [states[number] for number in sorted(states)]
    return [_step(info, ordered[i - 1], ordered[i], database) for i in range(1, len(ordered))]


def _step(info: RunInfo, before: SummaryState, after: SummaryState, database: RunDatabase) -> Step:
    changes = changes_between(before, after)
    return Step(info.run, after.step, after.node, after, changes, database.events(after.step))


def _report(info: RunInfo, state: SummaryState, database: RunDatabase) -> Report:
    return Report(
        run_id=info.run,
        status=state.status,
        topic=info.topic,
        model=info.settings["model"],
        path=shortened(Path(info.out)) if state.report else None,
        loops=state.research_loop_count,
        stop_reason=state.stop_reason,
        queries=state.searched,
        open_questions=state.open_questions,
        skipped=state.skipped,
        warnings=state.warnings,
        usage=state.usage,
        markdown=state.report,
        sentences=state.sentences,
        evidence=[database.passage(kept.passage) for kept in state.evidence],
    )
