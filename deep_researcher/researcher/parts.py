"""Models, the index and sources: opened when first needed, and kept from one run to the next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deep_researcher.errors import UsageError
from deep_researcher.evidence import Skipped
from deep_researcher.journal import Journal
from deep_researcher.models.chat import from_langchain, open_chat
from deep_researcher.models.encoders import Encoders
from deep_researcher.models.remembering import Remembering
from deep_researcher.prompting.assistant import Assistant
from deep_researcher.prompting.templates import Templates
from deep_researcher.protocols import Archive, ChatModel, Notify, Progress, Source
from deep_researcher.researcher.locations import Locations
from deep_researcher.settings import Settings
from deep_researcher.workbench import Workbench

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from deep_researcher.index import Index

_CHAT = ("model", "base_url", "ollama_host", "api_key", "allow_cloud", "offline")
_CHAT_LIMITS = ("context_tokens", "slots", "threads", "call_timeout")
_ENCODERS = ("embedding_model", "rerank_model", "entailment_model", "answer_model", "offline")


class Parts:
    def __init__(
        self, notify: Notify, model: BaseChatModel | None = None, sources: Sequence[object] = ()
    ) -> None:
        self._listener = notify
        self._own_model = model
        self._own_sources = sources
        self._chat: tuple[list[Any], ChatModel | None] | None = None
        self._encoders: tuple[list[Any], Encoders] | None = None

    def notify(self, progress: Progress, /) -> None:
        self._listener(progress)

    @contextmanager
    def journal(self, deadline: float | None = None) -> Iterator[Journal]:
        """While it is open, what any part has to say goes on the record."""
        outer = self._listener
        journal = Journal(outer, deadline)
        self._listener = journal.notify
        try:
            yield journal
        finally:
            self._listener = outer

    def chat(self, settings: Settings) -> ChatModel | None:
        key = [getattr(settings, name) for name in (*_CHAT, *_CHAT_LIMITS)]
        if self._chat:
            old_key, old = self._chat
            if key == old_key or (old and key == [old.name, *old_key[1:]]):
                return old
        self.close()
        if self._own_model is None:
            self._chat = key, open_chat(settings, self.notify)
        else:
            self._chat = key, from_langchain(self._own_model, settings, self.notify)
        return self._chat[1]

    def encoders(self, settings: Settings) -> Encoders:
        key = [getattr(settings, name) for name in _ENCODERS]
        if not self._encoders or self._encoders[0] != key:
            self._encoders = key, Encoders(settings, self.notify)
        return self._encoders[1]

    def index(self, settings: Settings) -> closing[Index]:
        from deep_researcher.index import Index

        return closing(Index(settings, self.encoders(settings).embedder, self.notify))

    def settled(self, settings: Settings) -> Settings:
        """With absolute paths and the default engine filled in. Refuses what cannot work."""
        places = Locations.of(settings.docs)
        if not (settings.docs or settings.web or self._own_sources):
            if settings.offline:
                raise UsageError("offline forbids a web search; give --docs a folder to research")
            settings = settings.replace(web=["duckduckgo"])
        if settings.web:
            from deep_researcher.sources.web import check_engines

            check_engines(settings)
        prompts = settings.prompts_dir and settings.prompts_dir.absolute()
        Templates(prompts)
        return settings.replace(docs=places.all, prompts_dir=prompts)

    @contextmanager
    def sources(self, settings: Settings) -> Iterator[tuple[list[Source], list[Skipped]]]:
        """Every source, brought up to date, and what could not be read."""
        places = Locations.of(settings.docs)
        embedder = self.encoders(settings).embedder
        sources: list[Source] = []
        skipped: list[Skipped] = []
        with ExitStack() as stack:
            if places.files:
                from deep_researcher.sources.local import LocalSource

                index = stack.enter_context(self.index(settings))
                skipped += index.update(places.files).skipped
                sources.append(LocalSource(index, places.files))
            sources += [self._zim(path, settings) for path in places.archives]
            if places.urls:
                from deep_researcher.sources.web import UrlSource

                pages = UrlSource(settings, places.urls, embedder, self.notify)
                skipped += stack.enter_context(closing(pages)).load()
                sources.append(pages)
            if self._own_sources:
                from deep_researcher.sources.langchain import as_source

                sources += [as_source(own, embedder, settings) for own in self._own_sources]
            if settings.web:
                from deep_researcher.sources.web import WebSource

                web = WebSource(settings, settings.web, embedder, self.notify)
                sources.append(stack.enter_context(closing(web)))
            yield sources, skipped

    @contextmanager
    def workbench(
        self, run_id: str, settings: Settings, archive: Archive, journal: Journal
    ) -> Iterator[Workbench]:
        chat = self.chat(settings)
        encoders = self.encoders(settings)
        templates = Templates(settings.prompts_dir)
        with self.sources(settings) as (sources, skipped):
            for item in skipped:
                journal.skip(item)
            yield Workbench(
                run_id=run_id,
                settings=settings,
                sources=sources,
                assistant=Assistant(chat, templates, journal) if chat else None,
                embedder=Remembering(encoders.embedder),
                reranker=encoders.reranker,
                answer_finder=encoders.answer_finder,
                entailer=encoders.entailer,
                templates=templates,
                archive=archive,
                journal=journal,
            )

    def close(self) -> None:
        if self._chat and self._chat[1]:
            self._chat[1].close()
        self._chat = None

    def _zim(self, path: Path, settings: Settings) -> Source:
        from deep_researcher.readers import Limits
        from deep_researcher.sources.zim import ZimSource

        return ZimSource(path, self.encoders(settings).embedder, Limits.of(settings))
