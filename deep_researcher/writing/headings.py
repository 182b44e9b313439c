"""A heading for each section: the model's if the text bears it out, else the source's own."""

import re
from collections import Counter
from collections.abc import Sequence

from deep_researcher.context import RunContext
from deep_researcher.evidence import Passage
from deep_researcher.models.llm import Prompt
from deep_researcher.reading.facts import section_of
from deep_researcher.search.names import bare_title
from deep_researcher.text.language import language_of
from deep_researcher.text.markup import plain
from deep_researcher.text.words import STOP_WORDS, covered, stem, stems, word_count, words

_EXCERPT_WORDS = 90
_SUBJECT_WORDS = 25
_LONGEST = 14
_MOST_JOINED = 3
_ON_ITS_TEXT = 1 / 3
"""The share of its words from which a model's heading is preferred to the source's own."""


def name_sections(
    sections: Sequence[Sequence[str]],
    origins: Sequence[Sequence[Passage]],
    taken: Sequence[str],
    ctx: RunContext,
    *,
    by_model: bool = True,
) -> list[str]:
    """For each section, given as the texts of its paragraphs.

    None repeats one that is `taken`, the first of which is the report's title.
    """
    title = " ".join(taken[:1])
    proposed: list[str] = []
    if ctx.llm and by_model:
        subject = " ".join(title.split()[:_SUBJECT_WORDS])
        values = ({"text": _excerpt(section), "subject": subject} for section in sections)
        prompts = [
            Prompt("heading", each, 28, stop=["\n"], language=language_of(each["text"]))
            for each in values
        ]
        for reply in ctx.llm.write(prompts):
            proposed.append(_tidied(reply.text) if reply and not reply.cut_off else "")
    proposed += [""] * (len(sections) - len(proposed))
    texts = [" ".join(section) for section in sections]
    of_the_title = stems(title)
    headings: list[str] = []
    for text, passages, own in zip(texts, origins, proposed, strict=True):
        sources = _source_headings(passages)
        # A good heading may sum up in words of its own, and it beats a list of key words.
        least = _ON_ITS_TEXT if stems(sources) - of_the_title else 0
        if own and not _is_grounded(own, " ".join([text, *(p.context for p in passages)]), least):
            ctx.journal.note("heading", text=own, kept=False, reason="not borne out by its text")
            own = ""
        options = [own, sources]
        # A heading made of the title's words fits every section.
        options.sort(key=lambda option: stems(option) <= of_the_title)
        options.append(_key_words(text, texts))
        used = [stems(other) for other in (*ctx.say.headings, "Abstract", *taken, *headings, "")]
        usable = (o for o in options if stems(o) not in used and word_count(o) <= _LONGEST)
        headings.append(next(usable, ctx.say("report.further", n=len(taken) + len(headings))))
    return headings


def _tidied(reply: str) -> str:
    heading = plain(reply).strip(" #*.:")
    quoted = re.fullmatch(r'["“]([^"“”]+)["”]', heading)
    return quoted[1].strip(" .:") if quoted else heading


def _excerpt(texts: Sequence[str]) -> str:
    share = max(_EXCERPT_WORDS // len(texts), 15)
    return " … ".join(" ".join(text.split()[:share])[: 12 * share] for text in texts)


def _is_grounded(heading: str, text: str, least: float) -> bool:
    """A heading is not checked as a sentence is, so it must at least be on its text."""
    figures = {word for word in words(heading) if word.isdigit()}
    is_plain = not re.search(r"[{}\[\]<>]|://", heading)
    share = covered(heading, text)
    return is_plain and figures <= set(words(text)) and share > 0 and share >= least


def _source_headings(passages: Sequence[Passage]) -> str:
    """Those of its few sections, or else the one that most of it stands under."""
    own = dict.fromkeys(bare_title(section_of(p).split(": ")[-1]) for p in passages)
    if all(own) and 1 < len(own) <= _MOST_JOINED:
        return "; ".join(own)
    [(name, count)] = Counter(section_of(p) or p.title for p in passages).most_common(1)
    return bare_title(name) if 2 * count > len(passages) else ""


def _key_words(text: str, texts: Sequence[str]) -> str:
    """The words that it has most and the other sections least."""
    found = [word for word in re.findall(r"[^\W\d_]{4,20}", text) if word.lower() not in STOP_WORDS]
    spelling = {stem(word.lower()): word for word in reversed(found)}
    counts, bags = Counter(stem(word.lower()) for word in found), [stems(t) for t in texts]
    best = sorted(counts, key=lambda root: -counts[root] / max(1, sum(root in b for b in bags)))
    heading = ", ".join(spelling[root] for root in best[:3])
    return heading[:1].upper() + heading[1:]
