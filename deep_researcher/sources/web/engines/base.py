"""The seam that every engine fits, and what those with an HTTP API have in common."""

import base64
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeVar

from httpx import URL

from deep_researcher.errors import ReadError, SearchError
from deep_researcher.settings import Settings
from deep_researcher.sources.web.addresses import Allowed, parse_url, shown
from deep_researcher.sources.web.client import Client, Reply
from deep_researcher.sources.web.failures import TooSlow, Unreachable, printable
from deep_researcher.sources.web.network import Network
from deep_researcher.sources.web.store import Page

T = TypeVar("T")
RESULTS = 10
_BACK_OFF = (1.0, 4.0)
_LONGEST_WAIT = 60.0
"""Limits are commonly by the minute."""


@dataclass(frozen=True)
class Result:
    """There is no snippet here: it is the engine's wording, which the page may not have."""

    url: str
    title: str = ""
    text: str = ""
    """The page's own whole text, where the publisher's API gives it."""


@dataclass(frozen=True)
class Results:
    results: list[Result]
    warnings: list[str] = field(default_factory=list)


class Busy(SearchError):
    """Worth another try, after `wait` seconds if the service said how long."""

    def __init__(self, message: str, wait: float = 0.0) -> None:
        super().__init__(message)
        self.wait = wait


def with_retries(ask: Callable[[], T], network: Network, *, retry: bool = True) -> T:
    for wait in _BACK_OFF if retry else ():
        try:
            return ask()
        except Busy as busy:
            if busy.wait > _LONGEST_WAIT:
                raise
            network.sleep(max(wait, busy.wait))
    return ask()


class Engine(ABC):
    name: ClassVar[str]

    def __init__(self, settings: Settings, client: Client) -> None:
        self.settings = settings
        self.client = client
        self.address = ""

    @abstractmethod
    def search(self, query: str) -> Results:
        """Best first. Raises `SearchError` for anything but an answer."""

    @property
    def advice(self) -> str:
        """What the user could do to be served faster."""
        return ""

    def serves(self, url: URL) -> bool:
        """Whether `read` gets this page, rather than an ordinary fetch."""
        return False

    def read(self, url: URL) -> Page:
        raise NotImplementedError


class ApiEngine(Engine):
    """Requests go one at a time, `gap` seconds apart, to the address in `<name>_url` alone."""

    gap = 0.0
    refusals: ClassVar[Mapping[int, str]] = {}
    """Statuses that no retry will change, with their cure."""

    def __init__(self, settings: Settings, client: Client) -> None:
        super().__init__(settings, client)
        url = parse_url(getattr(settings, f"{self.name}_url"))
        self.address = str(url.copy_with(userinfo=b"", query=None)).rstrip("/")
        self.headers: dict[str, str] = {}
        if url.userinfo:
            login = base64.b64encode(f"{url.username}:{url.password}".encode()).decode()
            self.headers["Authorization"] = f"Basic {login}"

    def call(self, path: str, params: Mapping[str, Any], *, post: bool = False) -> Reply:
        url = URL(self.address + path, params=None if post else params)
        body = json.dumps(params).encode() if post else None
        headers = self.headers | ({"Content-Type": "application/json"} if post else {})
        network = self.client.network
        try:
            with network.pace.line(self.address):
                network.sleep(network.pace.book(self.address, self.gap) or 0.0)
                reply = self.client.send(url, Allowed().plus([url]), headers=headers, body=body)
        except TooSlow as error:
            raise SearchError(f"{self.address}: {error}") from None
        except Unreachable as error:
            raise Busy(f"{self.address}: {error}") from None
        except ReadError as error:
            raise SearchError(f"{self.address}: {error}", permanent=True) from None
        self._check(reply)
        return reply

    def json(self, reply: Reply) -> dict[str, Any]:
        try:
            data = json.loads(reply.body)
        except (ValueError, RecursionError):
            raise self.garbled() from None
        if not isinstance(data, dict):
            raise self.garbled()
        return data

    def listed(self, items: Any) -> list[Result]:
        """Results from a JSON list of objects with a `url` and a `title`."""
        if not isinstance(items, list):
            raise self.garbled()
        objects = [item if isinstance(item, dict) else {} for item in items[:RESULTS]]
        return [Result(str(o.get("url") or ""), printable(o.get("title") or "")) for o in objects]

    def garbled(self) -> SearchError:
        return SearchError(f"{self.address} did not answer in its format; check {self.name}_url")

    def limited(self) -> str:
        """Called on HTTP 429. Gives the cure."""
        return "try later"

    def _check(self, reply: Reply) -> None:
        # A refusal's body is never shown, as it may repeat the key.
        status = f"{self.address} answered HTTP {reply.status}"
        if cure := self.refusals.get(reply.status):
            raise SearchError(f"{status}; {cure}", permanent=True)
        if reply.busy:
            after = reply.headers.get("retry-after", "")
            cause = "it is busy or down; try later"
            if reply.status == 429:
                cause = f"too many requests; {self.limited()}"
            raise Busy(f"{status}: {cause}", float(after) if after.isdecimal() else 0)
        if reply.location:
            target = shown(reply.location.partition("?")[0])
            raise SearchError(
                f"{self.address} redirects to {target}; correct {self.name}_url", permanent=True
            )
        if reply.status in (400, 414, 422):
            raise SearchError(f"{status}: it did not accept this query")
        if reply.status != 200:
            raise SearchError(f"{status}; check {self.name}_url", permanent=True)
