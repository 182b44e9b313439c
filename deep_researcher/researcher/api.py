"""The public face of the package. Heavy modules load with the first call that needs them."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from deep_researcher.protocols import Progress, silent
from deep_researcher.runs.catalog import Catalog, RunInfo
from deep_researcher.settings import Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from deep_researcher.answering.answer import Answer
    from deep_researcher.evidence import Hit, Verdict
    from deep_researcher.index import IndexUpdate
    from deep_researcher.memory import Memory
    from deep_researcher.report.record import Report
    from deep_researcher.researcher.driver import Driver
    from deep_researcher.researcher.library import Library
    from deep_researcher.researcher.parts import Parts
    from deep_researcher.researcher.steps import Step

PathLike = str | os.PathLike[str]


class Researcher:
    """Runs research, one job at a time, and keeps its models loaded until it is closed.

    `model` is a `--model` value or any LangChain chat model. `sources` are LangChain retrievers,
    vector stores or document loaders, searched beside `settings.docs`.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        model: str | BaseChatModel | None = None,
        sources: Sequence[object] = (),
        on_step: Callable[[Step], None] | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> None:
        self.settings = settings or Settings()
        if isinstance(model, str):
            self.settings, model = self.settings.replace(model=model), None
        self._model = model
        self._sources = sources if isinstance(sources, list | tuple) else [sources]
        self._on_step = on_step
        self._notify = on_progress or silent

    def run(self, topic: str, *, out: PathLike | None = None) -> Report:
        """Writes a report. Finding no evidence is a `status`, not an error."""
        return self._finish(self.stream(topic, out=out))

    def stream(self, topic: str, *, out: PathLike | None = None) -> Iterator[Step]:
        """Yields each step as it ends, the last with its `report`. Stop early and resume later."""
        began = time.monotonic()
        return self._driver.start(topic, out, began)

    def resume(self, run: str, *, out: PathLike | None = None) -> Report:
        began = time.monotonic()
        return self._finish(self._driver.resume(run, out, began))

    def runs(self) -> list[RunInfo]:
        """Newest first."""
        return Catalog(self.settings.home, self._notify).all()

    def report(self, run: str) -> Report:
        """A stored run as it stands."""
        return self._driver.report(run)

    def snapshots(self, run: str) -> list[Step]:
        """Oldest first."""
        return self._driver.snapshots(run)

    def index(self) -> IndexUpdate:
        """Brings the index up to date with `settings.docs`."""
        return self._library.index()

    def search(self, query: str, k: int = 10) -> list[Hit]:
        """The best passages in `settings.docs`, which are indexed on the first call."""
        return self._library.search(query, k)

    def check(self, markdown: str) -> list[Verdict]:
        """Checks each sentence of a draft against `settings.docs`, or against its own footnotes."""
        return self._library.check(markdown)

    def ask(self, question: str, *, run: str | None = None, thread: str | None = None) -> Answer:
        """A short, checked answer from a run's evidence, or straight from `settings.docs`."""
        from deep_researcher.researcher.asking import ask

        return ask(self.settings, self._parts, question, run=run, thread=thread)

    def export(self, run: str, format: str, *, out: PathLike | None = None) -> Path:
        """Writes a run's report as "html", "pdf", "docx" or "bibtex", and gives the path."""
        from deep_researcher.export import export

        return export(self.report(run), self.snapshots(run), format, out)

    @cached_property
    def memory(self) -> Memory:
        """The remembered preferences of `settings.user`."""
        from deep_researcher.memory import Memory

        return Memory(self.settings.home, self.settings.user)

    def close(self) -> None:
        for name in ("_library", "_parts"):
            if name in vars(self):
                getattr(self, name).close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _finish(self, steps: Iterator[Step]) -> Report:
        report = None
        for step in steps:
            report = step.report
            if self._on_step:
                self._on_step(step)
        assert report, "a stream ends with its report"
        return report

    @cached_property
    def _parts(self) -> Parts:
        from deep_researcher.researcher.parts import Parts

        return Parts(self._notify, self._model, self._sources)

    @cached_property
    def _driver(self) -> Driver:
        from deep_researcher.researcher.driver import Driver

        return Driver(self.settings, self._parts)

    @cached_property
    def _library(self) -> Library:
        from deep_researcher.researcher.library import Library

        return Library(self.settings, self._parts)


def research(
    topic: str,
    *,
    model: str | BaseChatModel | None = None,
    sources: Sequence[object] = (),
    out: PathLike | None = None,
    **settings: Any,
) -> Report:
    """One report. Other keywords, such as `docs`, `loops` and `words`, are `Settings`."""
    with Researcher(Settings(**settings), model=model, sources=sources) as researcher:
        return researcher.run(topic, out=out)
