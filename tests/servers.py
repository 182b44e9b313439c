"""A scripted model server on loopback that speaks both Ollama's format and OpenAI's.

    with ModelServer(lambda call: "Hello.") as server:
        Settings(model="ollama:fake", base_url=server.url)  # or "openai:fake"

The script gets each `Call` and returns a string, a `Reply` or a `Status`.
"""

import json
import re
import select
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Literal


@dataclass
class Call:
    api: Literal["ollama", "openai"]
    body: dict
    headers: dict
    number: int
    """From 0, in order of arrival."""
    hung_up: threading.Event = field(default_factory=threading.Event)
    """Set when the client leaves a reply that stalls or drips."""

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def prompt(self):
        return "\n".join(message.get("content", "") for message in self.messages)

    @property
    def schema(self):
        wrapped = self.body.get("response_format", {}).get("json_schema", {})
        return self.body.get("format") or wrapped.get("schema")

    @property
    def max_tokens(self):
        return self.body.get("max_tokens") or self.body["options"]["num_predict"]


@dataclass
class Reply:
    text: str = ""
    end: Literal["stop", "length", "no_done", "cut", "error", "stall", "drip"] = "stop"
    """`no_done` ends the stream cleanly but early, `cut` breaks the connection, `error` sends an
    error line, `stall` goes silent (before the headers, with no text) and `drip` never ends."""
    stream: bool = True
    """False answers with one JSON object, whatever was asked for."""
    reasoning: str = ""
    """Streamed apart from the text, as by a server that parses it out."""


@dataclass
class Status:
    code: int
    message: str = "scripted failure"
    raw: bool = False
    """Send the message as it is, not as a JSON error."""


def in_turn(*answers):
    """A script that gives each answer once, and then repeats the last."""
    return lambda call: answers[min(call.number, len(answers) - 1)]


class ModelServer(ThreadingHTTPServer):
    """`models` maps a name to what /api/show says of it. `without` lists paths that answer 404.

    `tags` is added to what /api/tags says.
    """

    def __init__(self, script=lambda call: "Hello.", *, models=None, without=(), tags=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.models = {"fake": {"capabilities": ["completion"]}} if models is None else models
        self.without = without
        self.tags = tags or {}
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls = []
        self.paths = []
        """Of every request, so an empty list shows that nothing was received."""
        self.stopping = threading.Event()
        self.lock = threading.Lock()
        self.errors = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.stopping.set()
        self.shutdown()
        self.server_close()
        if self.errors:
            raise self.errors[0]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *args):
        pass

    def _route(self):
        server = self.server
        server.paths.append(self.path)
        self.close_connection = True
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        path = None if self.path in server.without else self.path
        if path == "/api/tags":
            sizes = [{"name": n, "size": f.get("size", 1)} for n, f in server.models.items()]
            self._json({"models": sizes} | server.tags)
        elif path == "/v1/models":
            self._json({"data": [{"id": name} for name in server.models]})
        elif path == "/api/show":
            if (facts := self._facts(body)) is not None:
                self._json(facts)
        elif path in ("/api/chat", "/v1/chat/completions"):
            if self._facts(body) is not None:
                self._chat("ollama" if path == "/api/chat" else "openai", body)
        else:
            self._send(404, "404 page not found")

    do_GET = do_POST = do_CONNECT = do_HEAD = _route

    def _facts(self, body):
        name, models = body["model"], self.server.models
        facts = models.get(name, models.get(f"{name}:latest"))
        if facts is None:
            self._json({"error": f"model '{name}' not found"}, 404)
        return facts

    def _chat(self, api, body):
        with self.server.lock:
            call = Call(api, body, dict(self.headers), len(self.server.calls))
            self.server.calls.append(call)
        try:
            answer = self.server.script(call)
        except Exception as error:  # noqa: BLE001 - raised again when the server is left
            self.server.errors.append(error)
            answer = Status(400, f"the script failed: {error!r}")
        try:
            if isinstance(answer, Status):
                error = json.dumps(_error(api, answer.message))
                self._send(answer.code, answer.message if answer.raw else error)
            else:
                self._reply(call, Reply(answer) if isinstance(answer, str) else answer)
        except ConnectionError:
            call.hung_up.set()

    def _reply(self, call, reply):
        if not reply.stream:
            return self._json(_event(call, reply.text, reply, "message"))
        if reply.end == "stall" and not reply.text:
            return self._stall(call)
        self.send_response(200)
        kind = "application/x-ndjson" if call.api == "ollama" else "text/event-stream"
        self.send_header("Content-Type", kind)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        if reply.reasoning:
            self._emit(call, _reasoning(call, reply.reasoning))
        for piece in re.findall(r"\s*\S{1,5}|\s+", reply.text):
            self._emit(call, _event(call, piece))
        while reply.end == "drip" and not self.server.stopping.is_set():
            self._emit(call, _event(call, " and"))
            time.sleep(0.02)
        if reply.end == "stall":
            self._stall(call)
        elif reply.end == "error":
            self._emit(call, _error(call.api, "the runner crashed"))
        elif reply.end in ("stop", "length"):
            self._emit(call, _event(call, "", reply))
            if call.api == "openai":
                self._chunk(b"data: [DONE]\n\n")
        return None if reply.end == "cut" else self._chunk(b"")

    def _stall(self, call):
        while not self.server.stopping.is_set():
            if select.select([self.connection], [], [], 0.02)[0]:
                call.hung_up.set()
                return

    def _emit(self, call, event):
        line = json.dumps(event, ensure_ascii=False)
        self._chunk((f"{line}\n" if call.api == "ollama" else f"data: {line}\n\n").encode())

    def _chunk(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def _json(self, value, status=200):
        self._send(status, json.dumps(value))

    def _send(self, status, text):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())


def _error(api, message):
    return {"error": message if api == "ollama" else {"message": message}}


def _reasoning(call, text):
    event = _event(call, "")
    if call.api == "ollama":
        event["message"]["thinking"] = text
    else:
        event["choices"][0]["delta"]["reasoning_content"] = text
    return event


def _event(call, text, finished=None, key="delta"):
    """A word counts as a token."""
    message = {"role": "assistant", "content": text}
    read = len(call.prompt.split())
    written = len(f"{finished.reasoning} {finished.text}".split()) if finished else 0
    if call.api == "ollama":
        event = {"model": call.body["model"], "message": message, "done": bool(finished)}
        last = finished and {
            "done_reason": finished.end,
            "prompt_eval_count": read,
            "eval_count": written,
        }
    else:
        event = {"choices": [{key: message, "finish_reason": finished and finished.end}]}
        last = finished and {"usage": {"prompt_tokens": read, "completion_tokens": written}}
    return event | (last or {})
