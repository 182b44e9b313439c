"""What an Ollama server has, and whether each model really runs there."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import httpx

from deep_researcher.errors import ModelError, UsageError
from deep_researcher.models.chat import wire
from deep_researcher.models.chat.spec import server_url, shown
from deep_researcher.settings import Settings, nearest

CURE = "start Ollama with `ollama serve`, or give its address with --base-url"
_LIST_SECONDS = 3.0
# Beyond this, a model is unlikely to be quick on the machine that it was pulled to.
_COMFORTABLE_BYTES = 6e9
# By name, since good general models such as gemma3 also have the "vision" capability.
_SPECIALIST = re.compile(r"code|guard|ocr|base|llava|vision|moondream|minicpm-v|(?<![a-z])vl\b")


@dataclass(frozen=True)
class OllamaModel:
    name: str
    cloud: bool
    chats: bool
    thinks: bool | None
    """None when the server does not say."""
    context_tokens: int | None
    calls_tools: bool


class Catalog:
    def __init__(self, settings: Settings) -> None:
        self.url = re.sub(r"/(api(/chat)?|v1)$", "", server_url(settings))
        self.place = shown(self.url)
        options = wire.client_options(self.url, key_for_ollama(settings))
        self._client = httpx.Client(base_url=self.url, **options)

    def close(self) -> None:
        self._client.close()

    def listed(self, seconds: float = wire.PROBE_SECONDS) -> list[dict[str, Any]] | None:
        """None from a server that has no such list, as some imitations of Ollama do not."""
        status, listing = wire.probe(self._client, "/api/tags", CURE, seconds=seconds)
        if status in (401, 403):
            raise wire.refusal(status, listing, self.place)
        # Some builds of llama-server answer here too, with OpenAI's list beside Ollama's.
        if status != 200 or "models" not in listing or "data" in listing:
            return None
        models = wire.entries(listing, "models")
        return [{**model, "name": str(model.get("name") or model.get("model"))} for model in models]

    def find(self, name: str) -> OllamaModel:
        listed = self.listed()
        names = (name.lower(), f"{name.lower()}:latest")
        entry = next((each for each in listed or () if each["name"].lower() in names), {})
        # Ollama asks its cloud about a model with a cloud name.
        status, facts = (200, {}) if _cloud_name(name) else self._show(name)
        if status == 404 and not entry and (listed is not None or name in str(facts)):
            hint = nearest(name, [each["name"] for each in listed or ()])
            also = f", or {hint}" if hint.startswith("did") else ""
            raise ModelError(missing(name, self.place) + also)
        return _model(name, {**entry, **facts})

    def local_models(self) -> Iterator[OllamaModel]:
        """Chat models, from the largest of a comfortable size down, then from the smallest up."""

        def rank(entry: dict[str, Any]) -> tuple[bool, bool, float]:
            size = entry["size"] if isinstance(entry.get("size"), int) else 0
            special = bool(_SPECIALIST.search(entry["name"].lower()))
            large = size > _COMFORTABLE_BYTES
            return special, large, size if large else -size

        for entry in sorted(self.listed(_LIST_SECONDS) or (), key=rank):
            if not _model(entry["name"], entry).cloud:
                model = _model(entry["name"], {**entry, **self._show(entry["name"])[1]})
                if model.chats and not model.cloud:
                    yield model

    def _show(self, name: str) -> tuple[int, dict[str, Any]]:
        return wire.probe(self._client, "/api/show", CURE, {"model": name})


def key_for_ollama(settings: Settings) -> str | None:
    """A key is only for the server that the user named beside it."""
    return settings.api_key if settings.base_url else None


def missing(name: str, place: str) -> str:
    return f"Ollama at {place} has no model {name!r}; run `ollama pull {name}`"


def refuse_cloud(name: str, settings: Settings) -> None:
    cause = f"{name} runs in Ollama's cloud, so prompts and passages would leave this machine"
    if settings.offline:
        raise UsageError(f"{cause}, which offline forbids; choose a local model")
    if not settings.allow_cloud:
        raise UsageError(f"{cause}; choose a local model, or set allow_cloud = true")


def behind_openai(client: httpx.Client, url: str, name: str) -> OllamaModel:
    """Ollama speaks OpenAI's format too, where nothing says that a model thinks or is remote."""
    if _cloud_name(name):
        return _model(name, {})
    show = url.removesuffix("/v1") + "/api/show"
    return _model(name, wire.probe(client, show, CURE, {"model": name})[1])


def _cloud_name(name: str) -> bool:
    return bool(re.search(r":(.*-)?cloud$", name.lower()))


def _model(name: str, facts: dict[str, Any]) -> OllamaModel:
    able = facts.get("capabilities")
    info = facts.get("model_info") or {}
    context = info.get(f"{info.get('general.architecture')}.context_length")
    label = f"{name} {(facts.get('details') or {}).get('family', '')}".lower()
    return OllamaModel(
        name,
        cloud=_cloud_name(name) or bool(facts.get("remote_host") or facts.get("remote_model")),
        chats="completion" in able if able else not re.search("embed|bert|minilm|bge", label),
        thinks="thinking" in able if able else None,
        context_tokens=context if isinstance(context, int) else None,
        calls_tools="tools" in (able or ()),
    )
