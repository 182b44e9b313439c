"""A passage as the sentences that could be published from it."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from deep_researcher.evidence import Citation, Passage, Sentence
from deep_researcher.text.markup import plain
from deep_researcher.text.sentences import is_finished, split_sentences
from deep_researcher.text.words import stem, stems, word_count
from deep_researcher.writing.entries import term_of, with_columns, with_term, with_term_named
from deep_researcher.writing.references import definite_noun, leans_back

_SHORTEST, _LONGEST = 4, 90
# What follows from a statement cannot take it back, as any other clause might.
_FIRST_CLAUSE = re.compile(r"([^;:“]+);\s+(?:thus|hence|therefore)\b")
_VERSION_NOTE = re.compile(r"(?:New|Added|Changed|Deprecated) (?:in|since) version")
_ABOUT_THE_DOCUMENT = re.compile(
    r"(?i)^\(?(?:see|refer to|click|read more|for (?:more|further|details))\b|"
    r"\b(?:shown|listed|described|discussed|given|explained|as) (?:below|above|here|there)\b|"
    r"\b(?:description|details|discussion|information) can be found\b|"
    r"\b(?:this|next|previous|following) (?:chapter|section|page|table|figure|examples?)\b|"
    r"\bthe (?:following|above)\b(?! (?:year|day|month|week))|\bas follows\b|"
    r"^(?:additional|more|further) (?:information|details)\b|\bfound in section\b|"
    r"^\(.*\)$|^[a-z]{2,4} \d+ [-–] |"
    r"\b(?:in|see|by) (?:section|chapter|table|figure) \d"
)


@dataclass(frozen=True)
class Fact:
    passage: Passage
    index: int
    quote: str
    text: str
    """The quote without markup."""
    antecedent: "Fact | None" = None
    """The sentence without which this one points at nothing."""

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

    @cached_property
    def definition(self) -> str:
        """An entry's sentence with the term that it is about, or a row with its column names."""
        if self.passage.kind == "row":
            return with_columns(self.text, self.passage)
        if self.index == 0 and (term := term_of(self.passage)):
            return with_term(term, self.text)
        return with_term_named(self.text, self.passage)

    def backs(self, sentence: Sentence) -> bool:
        return any(
            citation.passage == self.passage.id
            and (citation.quote in self.quote or self.quote in citation.quote)
            for citation in sentence.citations
        )


@lru_cache(maxsize=2048)
def facts_of(passage: Passage) -> tuple[Fact, ...]:
    """The statements that stand by themselves, or on another that does."""
    if passage.kind == "code":
        return ()
    rows = [row.strip() for row in passage.text.split("\n\n") if row.strip()]
    quotes = rows if passage.kind == "row" else split_sentences(passage.text)
    facts: dict[int, Fact] = {}
    for index, quote in enumerate(quotes):
        text = plain(quote)
        too_long = passage.kind == "prose" and word_count(text) > _LONGEST
        if too_long and (first := _FIRST_CLAUSE.match(quote)):
            quote, text = first[1], f"{plain(first[1])}."
        if passage.kind == "row":
            if not _is_bare_figures(text):
                facts[index] = Fact(passage, index, quote, text)
        elif _is_statement(text):
            needs = _antecedent(text, quotes[:index], passage.context)
            if needs is None and 0 in facts and facts[0].definition:
                needs = 0  # "The default is 5" is of no use without the term.
            if needs is None or needs in facts:
                antecedent = None if needs is None else facts[needs]
                facts[index] = Fact(passage, index, quote, text, antecedent)
    return tuple(facts.values())


def fragments_of(passage: Passage) -> list[Fact]:
    """For sources such as slides and notes, which hold no well-formed sentence."""
    pieces = [(quote, plain(quote)) for quote in split_sentences(passage.text)]
    return [
        Fact(passage, index, quote, text)
        for index, (quote, text) in enumerate(pieces)
        if 2 <= word_count(text) <= 3 * _LONGEST and not _is_bare_figures(text)
    ]


def specificity(text: str) -> float:
    """From 0 to 1: how much of a sentence is names, figures and terms, which readers look up."""
    count = max(word_count(text), 1)
    if _VERSION_NOTE.match(text):
        return 0.0
    figures = len(re.findall(r"\d[\d,.–-]*", text))
    names = len(re.findall(r"(?<=[a-z,] )[A-Z][\w-]+|`[^`]+`", text))
    terms = len(re.findall(r"\b(?:called|known as|termed|named|means|defined as)\b", text))
    density = (0.8 + min(figures, 3) + 0.7 * min(names, 3) + terms) / (count + 6) * 5
    # "The findings were published in Science" is short and has a name, yet says little.
    return min(1.0, density) * (1.0 if figures or len(stems(text)) > 5 else 0.3)


def _is_bare_figures(text: str) -> bool:
    """A table's row that has lost its column names."""
    return bool(re.search(r"(?:\d[\d.,%]* ){2}\d", text)) and not re.search(r": |\||\.$", text)


def _is_statement(text: str) -> bool:
    return (
        _SHORTEST <= word_count(text) <= _LONGEST
        and is_finished(text)
        and not text.endswith(("?", "？", "..."))
        and not (text[0].islower() and text.split()[0].isalpha() and text.split()[0].islower())
        and text.count("(") == text.count(")")
        and text.count('"') % 2 == 0
        and not _ABOUT_THE_DOCUMENT.search(text)
    )


def _antecedent(text: str, earlier: list[str], context: str) -> int | None:
    # "Use ALTER ... ATTACH only if" is split at its dots, and the second half is no sentence.
    if leans_back(text) or (earlier and earlier[-1].endswith(" ...")):
        return len(earlier) - 1
    noun = stem(definite_noun(text))
    if noun and noun not in stems(context):
        return next((i for i, before in enumerate(earlier) if noun in stems(before)), None)
    return None
