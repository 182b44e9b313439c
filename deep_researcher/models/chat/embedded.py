"""A GGUF model on the embedded llama.cpp, which is downloaded and loaded at the first request."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx

from deep_researcher.errors import ModelError
from deep_researcher.models.chat.calls import TICK, Transient, current_attempt
from deep_researcher.models.chat.engine import Engine
from deep_researcher.models.chat.openai import post_chat, request_body
from deep_researcher.models.chat.spec import Spec
from deep_researcher.models.chat.weights import cached_weights, fetch_weights
from deep_researcher.protocols import ChatReply, ChatRequest, Notify, Progress
from deep_researcher.settings import Settings

_SLOTS = 4


def open_backend(spec: Spec, settings: Settings, notify: Notify) -> EmbeddedBackend:
    return EmbeddedBackend(spec, settings, notify)


def is_downloaded(spec: Spec) -> bool:
    return spec.kind == "file" or cached_weights(spec.name) is not None


class EmbeddedBackend:
    def __init__(self, spec: Spec, settings: Settings, notify: Notify) -> None:
        self.name = str(spec)
        self.slots = settings.slots or _SLOTS
        self.context_tokens = settings.context_tokens
        self._spec = spec
        self._settings = settings
        self._notify = notify
        self._loading = threading.Lock()
        self._closed = False
        self._engine: Engine | None = None
        self._client: httpx.Client | None = None
        self._room = threading.Condition()
        self._held: list[int] = []

    def load(self) -> None:
        self._connect()

    def close(self) -> None:
        self._closed = True
        if self._engine:
            self._engine.stop()

    def send(self, request: ChatRequest) -> ChatReply:
        engine, client = self._connect()
        body = request_body(request)
        try:
            with self._admitted(self._size(client, body)):
                return post_chat(client, body, "the embedded engine")
        except httpx.HTTPError as error:
            raise Transient(f"llama.cpp stopped: {engine.last_words()}") from error

    def _connect(self) -> tuple[Engine, httpx.Client]:
        """Starts the engine if it has not run yet, or has died."""
        with self._loading:
            if self._engine and self._client and self._engine.running:
                return self._engine, self._client
            if self._engine:
                self._engine.stop()
            self._client = None
            path = self._weights()
            self._progress(Progress(f"Loading {self.name}"))
            try:
                engine = self._engine = Engine()
            except OSError as error:
                raise ModelError(
                    f"cannot start llama.cpp: {error}; check the temporary folder and free memory"
                ) from error
            if self._closed:
                engine.stop()
            threads = self._settings.threads
            self._client = engine.serve(path, self.context_tokens, self.slots, threads)
            return engine, self._client

    def _weights(self) -> Path:
        if self._spec.kind == "file":
            return Path(self._spec.name)
        return fetch_weights(self._spec.name, offline=self._settings.offline, notify=self._progress)

    def _progress(self, progress: Progress, /) -> None:
        """Also where a download or a conversion learns that it is no longer wanted."""
        if self._closed:
            raise ModelError(f"{self.name} was closed; open it again to use it")
        self._notify(progress)

    def _size(self, client: httpx.Client, body: dict[str, Any]) -> int:
        templated = client.post("/apply-template", json=body)
        if templated.is_error:
            raise ModelError(
                f"{self.name} cannot take this request ({templated.text:.200}); "
                "check that it is an instruct model"
            )
        text = {"content": templated.json()["prompt"], "add_special": True}
        prompt = len(client.post("/tokenize", json=text).raise_for_status().json()["tokens"])
        if prompt >= self.context_tokens:
            raise ModelError(
                f"a prompt of {prompt} tokens does not fit the context of {self.name} "
                f"({self.context_tokens}); raise context_tokens"
            )
        return min(self.context_tokens, prompt + int(body["max_tokens"]))

    @contextlib.contextmanager
    def _admitted(self, tokens: int) -> Iterator[None]:
        """The slots share one context, and if it overflows the engine fails all of them."""
        with self._room:
            while sum(self._held) + tokens > self.context_tokens:
                self._room.wait(TICK)
                if current_attempt.get().abandoned:
                    raise ModelError("the request was given up")
            self._held.append(tokens)
        try:
            yield
        finally:
            with self._room:
                self._held.remove(tokens)
                self._room.notify_all()
