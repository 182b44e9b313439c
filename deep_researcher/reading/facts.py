"""A passage as the lines that can be chosen and quoted."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePath

from deep_researcher.evidence import Citation, Passage, Sentence
from deep_researcher.inquiry.names import bare_title
from deep_researcher.protocols import Archive
from deep_researcher.reading.dialogue import exchanges, is_dialogue
from deep_researcher.reading.references import leans_back
from deep_researcher.text.markup import plain
from deep_researcher.text.sentences import is_finished, split_sentences
from deep_researcher.text.words import word_count, words

_COLUMNS = re.compile(r"(?:^| )\((.* \| .*)\)$")
_SHORTEST = 4


@dataclass(frozen=True)
class Fact:
    passage: Passage
    index: int
    quote: str
    text: str
    """The quote without markup."""
    antecedent: "Fact | None" = None
    """The sentence without which this one points at nothing."""
    speech: str = ""
    """In a transcript, the exchange as it is read."""

    @property
    def id(self) -> str:
        return f"{self.passage.id}:{self.index}"

    @property
    def citation(self) -> Citation:
        return Citation(self.passage.source, self.passage.locator, self.quote, self.passage.id)

    @property
    def chain(self) -> list["Fact"]:
        """Itself, after all that it leans on."""
        return [*(self.antecedent.chain if self.antecedent else []), self]

    @property
    def quoted(self) -> Sentence:
        return Sentence(self.text, "quote", [self.citation])

    @property
    def shown(self) -> str:
        """As models see it: speech with its speaker, and a row with its column names."""
        if self.passage.kind == "row":
            return _with_columns(self.text, self.passage.heading)
        return self.speech or self.text

    @property
    def size(self) -> int:
        return word_count(self.speech or self.text)

    @property
    def is_statement(self) -> bool:
        """Whether it can stand in a report as it is."""
        whole = is_finished(self.text) and not self.text.endswith(("?", "？"))
        return self.passage.kind == "row" or (whole and self.size >= _SHORTEST)

    @property
    def is_a_byline(self) -> bool:
        """Names and no sentence, as under a paper's title."""
        capitals = [word[0].isupper() for word in self.text.split() if word[0].isalpha()]
        is_names = len(capitals) > 5 and sum(capitals) > 0.8 * len(capitals)
        return is_names and self.passage.kind == "prose" and not is_finished(self.text)

    def backs(self, sentence: Sentence) -> bool:
        return any(
            citation.passage == self.passage.id
            and (citation.quote in self.quote or self.quote in citation.quote)
            for citation in sentence.citations
        )


def label_of(passage: Passage) -> str:
    """The file's name, title and heading, any of which may name what the text takes for granted."""
    name = PurePath(passage.source).name
    return f"{name}: {passage.context}" if passage.context else name


def subject_of_document(passage: Passage) -> str:
    """For the writer, which would copy a file's name or a section's number into its prose."""
    title = "" if passage.title == PurePath(passage.source).stem else bare_title(passage.title)
    term = bare_title(section_of(passage).rpartition(": ")[2])
    return ", ".join(dict.fromkeys(filter(None, (title, term))))


def section_of(passage: Passage) -> str:
    """Its heading, without a table's column names."""
    return _COLUMNS.sub("", passage.heading)


@lru_cache(maxsize=2048)
def facts_of(passage: Passage) -> tuple[Fact, ...]:
    """Every sentence or row, or the whole of a listing."""
    if passage.kind != "prose":
        pieces = passage.text.split("\n\n") if passage.kind == "row" else [passage.text]
        rows = [piece.strip() for piece in pieces if piece.strip()]
        return tuple(Fact(passage, n, row, plain(row)) for n, row in enumerate(rows))
    if is_dialogue(passage.text):
        said = enumerate(exchanges(passage.text))
        return tuple(
            Fact(passage, n, quote, plain(quote), speech=text) for n, (quote, text) in said
        )
    facts: list[Fact] = []
    for index, quote in enumerate(split_sentences(passage.text)):
        if words(text := plain(quote)):
            before = facts[-1] if facts and leans_back(text) else None
            facts.append(Fact(passage, index, quote, text, before))
    return tuple(facts)


def fact_behind(citation: Citation, archive: Archive) -> Fact:
    passage = archive.passage(citation.passage)
    same = (fact for fact in facts_of(passage) if fact.quote == citation.quote)
    return next(same, Fact(passage, 0, citation.quote, plain(citation.quote)))


def _with_columns(row: str, heading: str) -> str:
    """A Markdown row as "Column: cell; …", if its cells line up with the heading's."""
    columns = _COLUMNS.search(heading)
    names, cells = (
        [cell.strip() for cell in text.strip(" |").split("|")]
        for text in (columns[1] if columns else heading, row)
    )
    if len(cells) == len(names) + 1 > 2:  # The corner above the rows' labels is often empty.
        names.insert(0, "")
    if len(names) != len(cells) or len(names) < 2:
        return row
    named = (f"{n}: {cell}" if n else cell for n, cell in zip(names, cells, strict=True) if cell)
    return "; ".join(cell.rstrip(".") for cell in named) + "."
