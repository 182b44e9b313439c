"""Gives each request a slot of the engine, with the start of its prompt already read."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator
from typing import Any

import httpx

from deep_researcher.errors import ModelError
from deep_researcher.models.chat import wire
from deep_researcher.models.chat.calls import TICK, current_attempt

_WORTH_SHARING = 32
# A saved opening takes up to 0.2 MB of the temporary folder for each token.
_SAVED_TOKENS = 1500

Tokens = tuple[int, ...]


class Slots:
    """The engine reuses only what the same slot read last, so each slot would read the same
    instructions again. Here an opening is read once, saved, and copied into other slots."""

    def __init__(self, client: httpx.Client, count: int, context_tokens: int) -> None:
        self.client = client
        self._context = context_tokens
        self._last: list[Tokens] = [()] * count
        self._held: dict[int, int] = {}
        self._room = threading.Condition()
        self._saved: dict[Tokens, str] = {}
        self._saving = threading.Lock()

    @contextlib.contextmanager
    def take(self, body: dict[str, Any]) -> Iterator[int]:
        prompt = self._tokens(body)
        if len(prompt) >= self._context:
            raise ModelError(
                f"a prompt of {len(prompt)} tokens does not fit the embedded model's context "
                f"({self._context}); raise context_tokens"
            )
        slot = self._reserve(prompt, min(self._context, len(prompt) + body["max_tokens"]))
        try:
            had, self._last[slot] = _shared(self._last[slot], prompt), prompt
            opening = self._opening(body, prompt)
            if len(opening) - had >= _WORTH_SHARING:
                self._prime(slot, opening)
            yield slot
        finally:
            with self._room:
                del self._held[slot]
                self._room.notify_all()

    def _reserve(self, prompt: Tokens, size: int) -> int:
        """The slots share one context, and if it overflows the engine fails all of them."""
        with self._room:
            while True:
                if current_attempt.get().abandoned:
                    raise ModelError("the request was given up")
                free = [slot for slot in range(len(self._last)) if slot not in self._held]
                if free and sum(self._held.values()) + size <= self._context:
                    slot = max(free, key=lambda slot: _shared(self._last[slot], prompt))
                    self._held[slot] = size
                    return slot
                self._room.wait(TICK)

    def _opening(self, body: dict[str, Any], prompt: Tokens) -> Tokens:
        """All that comes before the last message: instructions and examples."""
        *earlier, last = body["messages"]
        without = self._tokens({**body, "messages": [*earlier, {**last, "content": "."}]})
        return prompt[: _shared(prompt, without)]

    def _prime(self, slot: int, opening: Tokens) -> None:
        """If the engine refuses a step, it just reads the whole prompt, to the same effect."""
        with self._saving:
            if name := self._saved.get(opening):
                self.client.post(f"/slots/{slot}?action=restore", json={"filename": name})
            elif sum(map(len, self._saved)) + len(opening) <= _SAVED_TOKENS:
                name = f"opening-{len(self._saved)}"
                read = {"prompt": opening, "n_predict": 0, "id_slot": slot}
                self.client.post("/completion", json=read)
                saved = self.client.post(f"/slots/{slot}?action=save", json={"filename": name})
                if saved.is_success:
                    self._saved[opening] = name

    def _tokens(self, body: dict[str, Any]) -> Tokens:
        templated = self.client.post("/apply-template", json=body)
        if templated.is_error:
            raise ModelError(
                f"the embedded model cannot take this request ({wire.brief(templated.text)}); "
                "check that it is an instruct model"
            )
        text = {"content": templated.json()["prompt"], "add_special": True}
        return tuple(self.client.post("/tokenize", json=text).raise_for_status().json()["tokens"])


def _shared(first: Tokens, second: Tokens) -> int:
    differences = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
