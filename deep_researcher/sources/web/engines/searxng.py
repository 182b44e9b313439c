"""A SearXNG instance, through its JSON format."""

from types import MappingProxyType

from deep_researcher.sources.web.engines.base import ApiEngine, Busy, Results
from deep_researcher.sources.web.engines.queries import as_text
from deep_researcher.sources.web.failures import printable


class SearXNG(ApiEngine):
    name = "searxng"
    refusals = MappingProxyType(
        {
            401: "put the login in searxng_url, as https://NAME:PASSWORD@HOST",
            403: "add `json` to `search.formats` in the instance's settings.yml",
        }
    )

    def search(self, query: str) -> Results:
        path = "" if self.address.endswith("/search") else "/search"
        data = self.json(self.call(path, {"q": as_text(query), "format": "json"}))
        results = self.listed(data.get("results"))
        down = data.get("unresponsive_engines")
        if not down or not isinstance(down, list):
            return Results(results)
        names = printable(
            ", ".join(sorted(str(e[0] if e and type(e) is list else e) for e in down))
        )
        if not results:
            raise Busy(f"the engines behind {self.address} did not answer ({names}); try later")
        return Results(results, [f"some engines behind SearXNG did not answer: {names}"])

    def limited(self) -> str:
        return "its limiter turns programs away, so set `server.limiter: false` in its settings.yml"
