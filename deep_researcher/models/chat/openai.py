"""Servers that speak OpenAI's chat format: LM Studio, llama-server, vLLM and others."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import urlsplit

import httpx

from deep_researcher.errors import ModelError
from deep_researcher.models.chat import wire
from deep_researcher.models.chat.calls import SAMPLING, Transient
from deep_researcher.models.chat.ollama_catalog import refuse_cloud_behind_openai
from deep_researcher.models.chat.spec import Spec, server_url, shown
from deep_researcher.protocols import ChatReply, ChatRequest, Notify, Progress, ToolCall
from deep_researcher.settings import Settings, nearest

_CURE = "start the server (`lms server start`, `llama-server` or `vllm serve`) or fix --base-url"
_SCHEMA = ("response_format",)
_EXTRAS = (*SAMPLING, "repeat_penalty", "repetition_penalty", "chat_template_kwargs")


class _Rejected(ModelError):
    """The server would not take the request as it was written."""


def open_backend(spec: Spec, settings: Settings, notify: Notify) -> OpenAIBackend:
    url = server_url(settings).removesuffix("/chat/completions")
    url += "" if urlsplit(url).path else "/v1"
    client = httpx.Client(base_url=url, **wire.client_options(url, settings.api_key))
    try:
        model = _find(client, spec.name, shown(url))
        if not settings.allow_cloud or settings.offline:
            refuse_cloud_behind_openai(client, url, model, settings)
    except BaseException:
        client.close()
        raise
    stated = model.get("max_model_len") or (model.get("meta") or {}).get("n_ctx")
    context = min(settings.context_tokens, stated) if isinstance(stated, int) else None
    return OpenAIBackend(
        client, model["id"], settings.slots or 1, context or settings.context_tokens, notify
    )


def _find(client: httpx.Client, name: str, place: str) -> dict[str, Any]:
    status, listing = wire.probe(client, "/models", _CURE)
    if status in (401, 403):
        raise wire.refusal(status, listing, place)
    models = [model for model in wire.entries(listing, "data") if isinstance(model.get("id"), str)]
    if not name:
        if chat := [model for model in models if "embed" not in model["id"].lower()]:
            return chat[0]
        raise ModelError(
            f"the server at {place} lists no chat model; load one there, "
            "or name it with --model openai:NAME or ollama:NAME"
        )
    for model in models:
        if model["id"] in (name, f"{name}:latest"):
            return {**model, "id": name}
    if len(models) > 1:
        hint = nearest(name, [model["id"] for model in models])
        raise ModelError(f"the server at {place} has no model {name!r}; {wire.brief(hint)}")
    # A server with one model, such as llama-server, often takes any name for it.
    return {**(models[0] if models else {}), "id": name}


class OpenAIBackend:
    def __init__(
        self, client: httpx.Client, model: str, slots: int, context_tokens: int, notify: Notify
    ) -> None:
        self.name = f"openai:{model}"
        self.slots = slots
        self.context_tokens = context_tokens
        self.calls_tools = True
        self._client = client
        self._model = model
        self._place = shown(str(client.base_url)).rstrip("/")
        self._notify = notify
        self._refused: frozenset[str] = frozenset()

    def load(self) -> None:
        pass

    def close(self) -> None:
        """No connection outlives its request."""

    def send(self, request: ChatRequest) -> ChatReply:
        """Leaves out what the server rejects, and remembers that only if it then answers."""
        body = {"model": self._model, **request_body(request)}
        tried: list[set[str]] = []
        failures: list[_Rejected] = []
        extras = (*_EXTRAS, "stream_options")
        for fields in ((), _SCHEMA, extras, (*_SCHEMA, *extras)):
            left_out = (self._refused | set(fields)) & set(body)
            if left_out in tried:
                continue
            tried.append(set(left_out))
            try:
                reply = self._post(_without(body, left_out))
            except _Rejected as error:
                failures.append(error)
                continue
            if new := left_out - self._refused:
                self._refused |= new
                self._warn(new, failures[0])
            return reply
        if request.tools:
            self.calls_tools = False
            return ChatReply("")
        raise ModelError(str(failures[0]))

    def _warn(self, fields: frozenset[str], error: ModelError) -> None:
        lost = ["a JSON schema"] if fields & set(_SCHEMA) else []
        lost += ["llama.cpp's sampling options"] if fields - set(_SCHEMA) else []
        cause = str(error).rpartition("; ")[0]
        message = f"Requests to {self.name} now go without {' or '.join(lost)}: {cause}"
        self._notify(Progress(message, warning=True))

    def _post(self, body: dict[str, Any]) -> ChatReply:
        try:
            return post_chat(self._client, body, self._place)
        except httpx.HTTPError as error:
            raise wire.lost(error, self._place, _CURE) from error


def request_body(request: ChatRequest) -> dict[str, Any]:
    body = {
        "messages": [{"role": each.role, "content": each.content} for each in request.messages],
        "max_tokens": request.max_tokens,
        "temperature": request.temperature,
        **SAMPLING,
        "presence_penalty": 0.0,
        "frequency_penalty": 0.0,
        "repeat_penalty": request.repeat_penalty,
        "repetition_penalty": request.repeat_penalty,  # vLLM's name for it
        "chat_template_kwargs": {"enable_thinking": False},
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    if request.stop:
        body["stop"] = list(request.stop)
    if request.tools:
        body["tools"] = list(request.tools)
    if request.schema is not None:
        schema = {"name": "reply", "schema": dict(request.schema)}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    return body


def _without(body: dict[str, Any], fields: frozenset[str]) -> dict[str, Any]:
    kept = {key: value for key, value in body.items() if key not in fields}
    if "response_format" in fields:
        *earlier, last = body["messages"]
        schema = json.dumps(body["response_format"]["json_schema"]["schema"])
        kept["messages"] = [*earlier, {**last, "content": f"{last['content']}\n\nJSON: {schema}"}]
    return kept


def post_chat(client: httpx.Client, body: dict[str, Any], place: str) -> ChatReply:
    with client.stream("POST", "/chat/completions", json=body) as response:
        if response.status_code >= 300:
            text = response.read().decode(errors="replace")
            error = wire.refusal(response.status_code, text, place)
            about_schema = re.search("response_format|json_schema|grammar", text)
            about_tools = "tools" in body and "tool" in text.lower()
            if (
                response.status_code in (400, 422)
                or (about_schema and "response_format" in body)
                or about_tools
            ):
                raise _Rejected(str(error))
            raise error
        try:
            return _collect(_events(response.iter_lines()), place)
        except (ValueError, TypeError, AttributeError, LookupError) as error:
            raise Transient(
                f"the server at {place} did not answer in OpenAI's chat format; check --base-url"
            ) from error


def _events(lines: Iterable[str]) -> Iterator[Any]:
    """Server-sent events, or the one object of a server that does not stream."""
    plain: list[str] = []
    for line in lines:
        field, _, data = (part.strip() for part in line.partition(":"))
        if field == "data" and data == "[DONE]":
            yield {"done": True}
            return
        if field == "data" and data:
            yield json.loads(data)
        elif field == "error":
            yield {"error": data}
        elif field not in ("", "data", "event", "id", "retry"):
            plain.append(line)
    if plain:
        yield {**json.loads("\n".join(plain)), "done": True}


def _collect(events: Iterable[Any], place: str) -> ChatReply:
    parts: list[str] = []
    usage: dict[str, Any] = {}
    calls: dict[int, ToolCall] = {}
    reason, done = None, False
    for event in events:
        if event.get("error"):
            raise wire.refusal(200, event, place)
        for choice in (event.get("choices") or [])[:1]:
            message = choice.get("delta") or choice.get("message") or {}
            parts.append(message.get("content") or "")
            _add_calls(message.get("tool_calls") or [], calls)
            reason = choice.get("finish_reason") or reason
        usage = event.get("usage") or usage
        done = bool(event.get("done"))
    if not parts:
        raise ValueError("no choices")
    return ChatReply(
        "".join(parts),
        cut_off=reason in ("length", "content_filter") or not (reason or done),
        prompt_tokens=int(usage.get("prompt_tokens") or 0),
        completion_tokens=int(usage.get("completion_tokens") or 0),
        tool_calls=tuple(calls.values()),
        cached_tokens=int((usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0),
    )


def _add_calls(pieces: list[Any], calls: dict[int, ToolCall]) -> None:
    """A stream gives a call's name once, and its arguments bit by bit under the same index."""
    for place, piece in enumerate(pieces):
        index, function = piece.get("index", place), piece.get("function") or {}
        old, more = calls.get(index, ToolCall("", "")), function.get("arguments") or ""
        text = more if isinstance(more, str) else json.dumps(more)
        calls[index] = ToolCall(function.get("name") or old.name, old.arguments + text)
