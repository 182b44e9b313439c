"""The records that a run's data passes through: document, passage, sentence with its quotes."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal

BlockKind = Literal["prose", "code", "row"]
Role = Literal["", "speech", "quoted", "apparatus"]
"""A transcript's turns; what a mail quotes of an older one; a bibliography or contents list."""
Basis = Literal["source", "computed", "inferred"]

_SHORT = 200

REPORT_MARK = "<!-- deep-researcher report, format 1 -->"
"""Stands in every report of ours, so that none is read back as a source."""


@dataclass(frozen=True)
class Skipped:
    source: str
    reason: str


@dataclass(slots=True)  # Frozen, it would take four times as long to make.
class Block:
    """A paragraph, list item, code listing or table row.

    For text formats `text` is an exact slice of the file, line breaks and inline markup included,
    so that every quote can be found in it.
    """

    text: str
    place: str = ""
    """A page, slide or sheet and row, as a person would look for it: "p. 3"."""
    heading: str = ""
    """The path of headings above it, with ": " between the levels."""
    lines: tuple[int, int] | None = None
    kind: BlockKind = "prose"
    caption: str = ""
    role: Role = ""
    depth: int = 0
    """For a list's item, more than that of the item that it stands under."""


@dataclass(frozen=True)
class Imprint:
    """What a document says of itself beside its title, as it spells it."""

    authors: list[str] = field(default_factory=list)
    dates: list[str] = field(default_factory=list)
    """What may be its date, the likeliest first."""
    doi: str = ""
    venue: str = ""
    saved: str = ""
    """When the file was made, by its properties."""
    untitled: bool = False
    """Its title is only its file's name."""


@dataclass(frozen=True)
class Author:
    family: str
    """Or the whole name of an organisation."""
    given: str = ""

    def __str__(self) -> str:
        return f"{self.given} {self.family}".strip()


@dataclass(frozen=True)
class Work:
    """A document as a reference list gives it. What is not known is empty."""

    source: str
    title: str = ""
    authors: list[Author] = field(default_factory=list)
    date: str = ""
    """2007, 2007-10 or 2007-10-14, so that dates sort as text."""
    doi: str = ""
    venue: str = ""
    """The journal, proceedings or book that it is in."""
    kind: str = "misc"
    """As BibTeX names it. `key` and `details`, such as pages, are from the user's bibliography."""
    key: str = ""
    details: dict[str, str] = field(default_factory=dict)

    @property
    def byline(self) -> str:
        """As prose names it: "Berg et al. (2007)". Empty with no author."""
        names = [author.family for author in self.authors]
        is_many = len(names) > 2 or "others" in names[1:]
        who = f"{names[0]} et al." if is_many else " and ".join(names)
        return f"{who} ({self.date[:4]})" if who and self.date else who


@dataclass(frozen=True)
class Document:
    source: str
    """An absolute path or a URL."""
    title: str
    blocks: list[Block]
    skipped: list[Skipped] = field(default_factory=list)
    """Parts that could not be read, such as one corrupt page."""
    imprint: Imprint = field(default_factory=Imprint)


@dataclass(frozen=True)
class Passage:
    """Neighbouring blocks of one kind and one place, with a blank line between them."""

    source: str
    locator: str
    text: str
    title: str = ""
    heading: str = ""
    position: int = 0
    """Its order within the document."""
    kind: BlockKind = "prose"
    fetched: str = ""
    """For a web page, the ISO date on which it was fetched."""
    imprint: Imprint = field(default_factory=Imprint, compare=False, repr=False)
    caption: str = ""
    """A table's caption, units and group of rows, a list's introduction, or who is speaking."""
    role: Role = ""

    @property
    def ranks_low(self) -> bool:
        """It can be found, but its author's own words come first."""
        return self.role in ("quoted", "apparatus")

    @property
    def id(self) -> str:
        key = f"{self.source}\0{self.locator}\0{self.text}".encode(errors="replace")
        return hashlib.sha256(key).hexdigest()[:12]

    @property
    def subject(self) -> str:
        """What sets it apart from a copy: a short text says another thing under another heading."""
        return f"{self.heading} {self.caption}" if len(self.text) < _SHORT else ""

    @property
    def context(self) -> str:
        """Title, headings and caption, which often name what the text takes for granted."""
        return ": ".join(dict.fromkeys(filter(None, (self.title, self.heading, self.caption))))

    @property
    def in_context(self) -> str:
        return f"{self.context}. {self.text}" if self.context else self.text


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float


@dataclass(frozen=True)
class Found:
    """What one search of one source gave, best first."""

    hits: list[Hit]
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Citation:
    source: str
    locator: str
    quote: str
    """An exact slice of the passage's text."""
    passage: str = ""
    """The passage's id."""


@dataclass(frozen=True)
class Sentence:
    text: str
    kind: Literal["written", "quote"]
    citations: list[Citation]
    basis: Basis = "source"
    """Its quotes bear it out, code worked it out from them, or the model concludes it from them."""


@dataclass(frozen=True)
class Verdict:
    """The checker's view of one sentence."""

    text: str
    verdict: Literal["supported", "contradicted", "unsupported"]
    score: float
    """From 0 to 1; higher is better supported."""
    citations: list[Citation] = field(default_factory=list)
    reason: str = ""
    """Why it failed, in a few words that a person or a model can act on."""
    line: int | None = None
    """Where the sentence begins in the text that `check` was given, from 1."""
