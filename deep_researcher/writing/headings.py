"""A heading for each section: the model's if it stays within the text, else one made by code."""

import re
import textwrap
from collections.abc import Sequence
from contextlib import suppress

from deep_researcher.errors import OutOfTime
from deep_researcher.journal import Journal
from deep_researcher.prompting.assistant import Assistant, Prompt
from deep_researcher.state import Paragraph
from deep_researcher.text.markup import plain
from deep_researcher.text.words import STOP_WORDS, covered, stems, word_count, words

_RESERVED = re.compile(
    r"(?i)(?:summary|contents|open questions|about this report|sources?|references?)\b|"
    r"(?:introduction|overview|conclusions?|background|description|notes?|general|abstract)$"
)
_NAME = re.compile(
    r"(?<=[a-z,] )[A-Z][\w-]+(?: (?:of |[A-Z]\. )?[A-Z][\w-]+){0,3}|`[\w-][^`]{1,29}`"
)
# With no parser, a noun is known by the small words on either side of it.
_NOUN = re.compile(
    r"\b(?:[Tt]he|[Aa]n?|of|in|for|its|their) ((?:[a-z-]{3,} )?[a-z-]{4,}(?<!ed)(?<!ly)(?<!est))"
    r"(?=[,.;]| (?:of|in|on|at|for|from|with|and|is|are|was|were|has|had|that|which)\b)"
)
_NOT_A_PHRASE = re.compile(
    r"[{}\[\]<>!]|://|\. |\b(?:is|are|was|were|did|does|has|had|not|never)\b"
)
_MONTH = re.compile(
    "January|February|March|April|May|June|July|August|September|October|November|December"
)
# A small model may answer the prompt's question with a sentence, which then runs out of tokens.
_THEME = re.compile(
    r'\s*The common theme [\w ]*?is (?:the )?"?(\w[^".]*?)(?= and (?:its|their)\b| [io]n |[".])'
)
_EXCERPT_WORDS = 70


def name_sections(
    sections: Sequence[Sequence[Paragraph]],
    source_headings: Sequence[str],
    topic: str,
    assistant: Assistant | None,
    journal: Journal,
) -> list[str]:
    """`source_headings` holds, for each section, the heading over most of its sources, or ""."""
    texts = [" ".join(paragraph.text for paragraph in section) for section in sections]
    proposed: list[str] = []
    if assistant:
        prompts = [Prompt("heading", {"text": _excerpt(s)}, 20, stop=["\n"]) for s in sections]
        with suppress(OutOfTime):
            for reply in assistant.write(prompts):
                theme = _THEME.match(reply.text)
                whole = "" if reply.cut_off else reply.text
                proposed.append(_tidied(theme[1][0].upper() + theme[1][1:] if theme else whole))
    proposed += [""] * (len(sections) - len(proposed))
    headings: list[str] = []
    for section, text, own, inherited in zip(
        sections, texts, proposed, source_headings, strict=True
    ):
        if own and not _grounded(own, f"{text} {topic} {inherited}"):
            journal.note("heading", text=own, kept=False, reason="not borne out by its section")
            own = ""
        own = own and _with_subject(_sentence_case(own, text), section, texts, topic)
        options = [own, _tidied(inherited), *_key_phrases(text, texts, topic)]
        usable = (option for option in options if _distinct(option, [topic, *headings]))
        headings.append(next(usable, f"Further findings, part {len(headings) + 1}"))
    return headings


def _excerpt(section: Sequence[Paragraph]) -> str:
    share = _EXCERPT_WORDS // len(section)
    pieces = []
    for paragraph in section:
        taken = [paragraph.sentences[0].text]
        for sentence in paragraph.sentences[1:]:
            if word_count(" ".join([*taken, sentence.text])) > share:
                break
            taken.append(sentence.text)
        pieces += taken
    return " ".join(pieces)


def _tidied(heading: str) -> str:
    heading = re.sub(r"(?i)^\W*(?:heading|title)\W*:|^[\s#]*(?:\d+\.)+\d*\s", "", plain(heading))
    heading = heading.strip(" #*.:")
    quoted = re.fullmatch(r"""["“']([^"“”]+)["”']""", heading)
    return quoted[1].strip(".:") if quoted else heading


def _grounded(heading: str, text: str) -> bool:
    """A heading is not checked as a sentence is, so it may name a subject but not make a claim."""
    figures = {word for word in words(heading) if word.isdigit()}
    if _NOT_A_PHRASE.search(heading) or not figures <= set(words(text)):
        return False
    own, known = _roots(heading), _roots(text)
    return len(own & known) >= len(own) / 2


def _roots(text: str) -> set[str]:
    """Loose enough that "loss" matches "lost"."""
    return {stem[:5] if len(stem) > 4 else stem[:3] for stem in stems(text)}


def _sentence_case(heading: str, text: str) -> str:
    """Models mix title case with sentence case. The section shows which words are names."""
    if heading.isupper() and " " in heading:
        heading = " ".join(word if word in text else word.title() for word in heading.split(" "))
    first, *rest = heading.split(" ")
    named = {*re.findall(r"[A-Z][\w-]+", text)} - {w.title() for w in re.findall(r"\b[a-z]+", text)}
    named |= {*" ".join(_NAME.findall(text)).split()}
    return " ".join([first, *(w.lower() if w.istitle() and w not in named else w for w in rest)])


def _with_subject(
    heading: str, section: Sequence[Paragraph], texts: Sequence[str], topic: str
) -> str:
    """Puts a name first if most of the section is about it, and little else in the report is."""
    sentences = [sentence.text for paragraph in section for sentence in paragraph.sentences]
    for name in _NAME.findall(" ".join(sentences)):
        here = sum(name in sentence for sentence in sentences)
        special = here > sum(text.count(name) for text in texts) / 2
        new = not (_roots(name) & _roots(f"{heading} {topic}") or _MONTH.fullmatch(name))
        if here >= max(3, len(sentences) / 2) and special and new and ":" not in heading:
            return f"{name}: {heading}"
    return heading


def _distinct(heading: str, others: Sequence[str]) -> bool:
    fits = 1 <= word_count(heading) <= 10 and bool(stems(heading)) and not _RESERVED.match(heading)
    return fits and all(stems(heading) != stems(other) for other in others)


def _key_phrases(text: str, texts: Sequence[str], topic: str) -> list[str]:
    """Names and repeated terms that set this section apart, singly and as a pair."""
    names = [name for name in _NAME.findall(text) if stems(name) and not _MONTH.fullmatch(name)]
    nouns = [noun for noun in _NOUN.findall(text) if not STOP_WORDS & set(noun.split())]
    counts = {
        phrase: text.lower().count(phrase.lower()) + 0.5 * (phrase in names)
        for phrase in names + nouns
        if not phrase.startswith("per ")
    }

    def weight(phrase: str) -> float:
        spread = sum(phrase.lower() in other.lower() for other in texts)
        return counts[phrase] / max(spread, 1) * (1 - 0.9 * covered(phrase, topic))

    best: list[str] = []
    for phrase in sorted(counts, key=weight, reverse=True):
        if len(best) < 3 and not any(stems(phrase) & stems(other) for other in best):
            best.append(phrase)
    options = [
        " and ".join(best[:2]),
        *best,
        textwrap.shorten(text, 40, placeholder="") or text[:16],
    ]
    return [option[:1].upper() + option[1:] for option in options]
