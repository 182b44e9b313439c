"""Checks one of our reports: that each quote still stands in its source, and bears its sentence."""

import re
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path

from deep_researcher.errors import ReadError, ResearchError
from deep_researcher.evidence import Citation, Passage, Verdict
from deep_researcher.readers import Limits, read_file
from deep_researcher.readers.passages import split_passages
from deep_researcher.report.escape import printable
from deep_researcher.report.readback import ONLY_ITS_QUOTES, Claim, read_claims
from deep_researcher.researcher.locations import Locations
from deep_researcher.researcher.parts import Parts
from deep_researcher.settings import Settings
from deep_researcher.text.markup import plain
from deep_researcher.verify.checker import Checker

_UNJUDGED = 0.5


class Audit:
    def __init__(
        self,
        settings: Settings,
        parts: Parts,
        checker: Checker,
        search: Callable[[str], Sequence[Passage]],
    ) -> None:
        self._settings = settings
        self._parts = parts
        self._checker = checker
        self._search = search
        self._passages = cache(self._read)

    def check(self, markdown: str) -> list[Verdict]:
        return [self._verdict(claim) for claim in read_claims(markdown)]

    def _verdict(self, claim: Claim) -> Verdict:
        if not claim.citations:
            if self._settings.docs:
                return self._checker.check(claim.text, self._search(claim.text))
            return Verdict(claim.text, "unsupported", 0.0, reason="it cites nothing")
        try:
            found = [self._standing(citation) for citation in claim.citations]
        except ResearchError as error:
            return Verdict(claim.text, "unsupported", 0.0, claim.citations, str(error))
        citations = [citation for citation, _ in found]
        if claim.inferred:
            return Verdict(claim.text, "supported", _UNJUDGED, citations, ONLY_ITS_QUOTES)
        if any(_bare(claim.text) in (_bare(plain(c.quote)), _bare(c.quote)) for c in citations):
            return Verdict(claim.text, "supported", 1.0, citations)
        verdict = self._checker.check_quotes(claim.text, citations, found[0][1].context)
        return replace(verdict, citations=citations)

    def _standing(self, citation: Citation) -> tuple[Citation, Passage]:
        for passage in self._passages(citation.source):
            if _bare(citation.quote) in _bare(passage.text):
                return Citation(
                    passage.source, passage.locator, citation.quote, passage.id
                ), passage
        raise ReadError(f"its quote no longer stands in {citation.source}")

    def _read(self, source: str) -> list[Passage]:
        limits = Limits.of(self._settings)
        embedder = self._parts.encoders(self._settings).embedder
        if re.match("https?://", source):
            from deep_researcher.sources.web import UrlSource

            with closing(UrlSource(self._settings, [], embedder, self._parts.notify)) as kept:
                if passages := kept.passages(source):
                    return passages
            raise ReadError(f"no copy of {source} is kept on this machine")
        if archive := re.fullmatch(r"(.*?\.zim)#(.*)", source, re.I):
            from deep_researcher.sources.zim import ZimSource

            path = self._file(archive[1])
            return ZimSource(path, embedder, limits).passages(f"{path}#{archive[2]}")
        return split_passages(read_file(self._file(source), limits))

    def _file(self, name: str) -> Path:
        """Under `docs` if it is there, so that documents which have moved can still be found."""
        places = Locations.of(self._settings.docs)
        parts = Path(name).parts
        tails = [Path(*parts[start:]) for start in range(len(parts))]
        for root in (*places.files, *places.archives):
            options = [root / tail for tail in tails] if root.is_dir() else [root]
            for option in map(Path.resolve, options):
                if option.is_relative_to(root) and option.name == parts[-1] and option.is_file():
                    return option
        if Path(name).is_file():
            return Path(name).resolve()
        raise ReadError(f"{name} was not found; give its folder with --docs")


def _bare(text: str) -> str:
    return re.sub(r"[`\s]", "", printable(text))
