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
from deep_researcher.text.words import STOP_WORDS, stems, word_count, words
from deep_researcher.verify.language import likely_languages
from deep_researcher.writing.phrases import key_phrases, names_in

_RESERVED = re.compile(
    r"(?i)(?:summary|contents|open questions|about this report|sources?|references?)\b|"
    r"(?:introduction|overview|conclusions?|background|description|notes?|general|abstract)$"
)
_NOT_A_PHRASE = re.compile(
    r"[{}\[\]<>!]|://|\. |\b(?:is|are|was|were|became|did|does|has|had|not|never)\b"
)
_FILLER = re.compile(r"(?i)^common theme: |(?<=\w) (?:overview|report|section)$")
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
                proposed.append("" if reply.cut_off else _FILLER.sub("", _tidied(reply.text)))
    proposed += [""] * (len(sections) - len(proposed))
    headings: list[str] = []
    for section, text, own, inherited in zip(
        sections, texts, proposed, source_headings, strict=True
    ):
        if own and not _grounded(own, f"{text} {topic} {inherited}"):
            journal.note("heading", text=own, kept=False, reason="not borne out by its section")
            own = ""
        if own:
            own = _with_the_rest(_sentence_case(own, f"{text} On {topic}."), section, texts, topic)
        options = [own, _tidied(inherited), *_by_code(section, texts, topic)]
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
    return quoted[1].strip(" .:") if quoted else heading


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
    """Models mix title case with sentence case. The section shows how each word is written."""
    inner = set(re.findall(r"(?<=[\w,;)] )\w+", text))

    def recased(found: re.Match[str]) -> str:
        word = found[0]
        if not (word.istitle() or heading.isupper()):
            return word
        if word.lower() in inner or word.lower() in STOP_WORDS:
            return word if word.isupper() and word in inner else word.lower()
        # "Amazonian" keeps its capital for the sake of "Amazon".
        akin = [other for other in inner if other[:5].lower() == word[:5].lower()]
        named = akin and not any(map(str.islower, akin))
        return word.capitalize() if named and word.isupper() else word if named else word.lower()

    heading = re.sub(r"\b[A-Z][A-Za-z]*\b", recased, heading)
    for name in sorted(names_in(text), key=len):
        if " " in name or name.lower() not in inner:
            heading = re.sub(rf"(?i)\b{re.escape(name)}\b", name.replace("\\", ""), heading)
    return _capitalised(heading)


def _capitalised(heading: str) -> str:
    is_code = re.match(r"\w*[_A-Z]", heading[1:])
    return heading if is_code else heading[:1].upper() + heading[1:]


def _with_the_rest(
    heading: str, section: Sequence[Paragraph], texts: Sequence[str], topic: str
) -> str:
    """A small model names the first paragraph's subject, though the last may have another."""
    first, last = section[0], section[-1]
    for phrase in key_phrases([last], texts, topic)[:1]:
        leads = phrase.lower() in " ".join(last.text.lower().split()[:6])
        recurs = last.text.lower().count(phrase.lower()) > 1
        defined = last.text.startswith((f"{phrase} is a", f"{phrase} was a"))
        new = not _roots(phrase) <= _roots(f"{heading} {first.text} {topic}")
        if leads and (recurs or defined) and new and " and " not in heading:
            return _joined([heading, phrase], last.text)
    return heading


def _joined(phrases: Sequence[str], text: str) -> str:
    return (" and " if "en" in likely_languages(text) else ", ").join(phrases)


def _distinct(heading: str, others: Sequence[str]) -> bool:
    fits = 1 <= word_count(heading) <= 10 and bool(stems(heading)) and not _RESERVED.match(heading)
    return fits and all(stems(heading) != stems(other) for other in others)


def _by_code(section: Sequence[Paragraph], texts: Sequence[str], topic: str) -> list[str]:
    best, text = key_phrases(section, texts, topic), section[0].text
    opening = textwrap.shorten(text, 40, placeholder="") or text[:16]
    return [_capitalised(option) for option in (_joined(best[:2], text), *best, opening)]
