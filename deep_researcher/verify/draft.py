"""Any Markdown draft, checked sentence by sentence."""

import re
from collections.abc import Callable, Iterator, Sequence

from deep_researcher.evidence import Passage, Verdict
from deep_researcher.text.markdown import FRONT_MATTER, Leaf, leaves
from deep_researcher.text.markup import plain
from deep_researcher.text.sentences import is_finished, split_sentences
from deep_researcher.text.words import word_count
from deep_researcher.verify.checker import Checker
from deep_researcher.verify.lines import points_back

_HIDDEN = re.compile(
    r"<!--(?:(?!<!--).)*?-->|<(script|style|pre|h[1-6])\b(?:(?!<\1).)*?</\1>|^\$\$.*?\$\$",
    re.S | re.M,
)
_BOLD_LINE = re.compile(r"\*\*([^*.!?]+)\*\*:?")
_TASK = re.compile(r"\[[ xX]\]\s+")
_NEXT_ENTRY = re.compile(r"\n(?=• |— |\[\d+\]\s)")
_NO_CLAIM = re.compile(r"— |\[\d+\]\s")
_APPARATUS = re.compile(
    r"(?:\d+\.? )?(?:(?:table of )?contents|sources|references|bibliography|works cited|footnotes|"
    r"citations|further reading|see also|about this report|open questions):?",
    re.I,
)
_ONLY_A_LINK = re.compile(r"\[[^\]]*\]\([^)]*\)\.?|<?https?://\S+")
_NOT_WORDS = re.compile(
    r"!\[[^\]]*\]\([^)]*\)|\s?\[\^[^\]]+\]|\s?(?<![\w\]])(?:\[\d+(?:[,–-] ?\d+)*\])+(?!\()|"
    r"\[!\w+\]|</?(?:a|b|i|p|br|em|strong|span|div|sup|sub|img|details|summary|li|ul|ol)\b[^<>]*>"
)


def check_draft(
    markdown: str, search: Callable[[str], Sequence[Passage]], checker: Checker
) -> list[Verdict]:
    items = []
    for paragraph in draft_paragraphs(markdown):
        for before, sentence in zip(["", *paragraph], paragraph, strict=False):
            passages = list(search(sentence))
            if before and points_back(sentence):
                passages += search(f"{before} {sentence}")
            items.append((sentence, passages))
    return checker.check_all(items)


def draft_paragraphs(markdown: str) -> list[list[str]]:
    text = markdown.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    front = FRONT_MATTER.match(text)
    paragraphs = []
    for block in _blocks(text[front.end() :] if front else text):
        if not _ONLY_A_LINK.fullmatch(block.strip()):
            words = re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", plain(_NOT_WORDS.sub("", block)))
            paragraphs.append(list(filter(_states_something, split_sentences(words))))
    return list(filter(None, paragraphs))


def _states_something(sentence: str) -> bool:
    asks = sentence.rstrip("\"”')").endswith(("?", "？"))
    fewest = 2 if is_finished(sentence) else 5 if sentence.endswith(":") else 3
    return not asks and word_count(sentence) >= fewest and any(map(str.isalpha, sentence))


def _blocks(text: str) -> Iterator[str]:
    """Paragraphs, items and rows, outside the sections that only list things."""
    skipping, names = 0, tuple[str, ...]()
    for leaf in leaves(text):
        level, title, rest = _heading(leaf)
        if level and (not skipping or level <= skipping):
            skipping = level if _APPARATUS.fullmatch(plain(title)) else 0
        if leaf.kind == "header":
            names = leaf.cells
        elif leaf.kind == "row" and not skipping:
            yield "; ".join(
                f"{n}: {cell}" for n, cell in zip(names, leaf.cells, strict=True) if cell
            )
        elif leaf.kind in ("paragraph", "heading", "html") and not skipping:
            entries = _NEXT_ENTRY.split(_HIDDEN.sub("", rest))
            yield from (_TASK.sub("", e, count=1) for e in entries if not _NO_CLAIM.match(e))


def _heading(leaf: Leaf) -> tuple[int, str, str]:
    """The level and words of the heading that it opens with, if any, and the rest of it."""
    if leaf.kind == "heading":
        # A rule right under a paragraph makes a heading of it, which its writer did not mean.
        is_prose = leaf.end > leaf.start + 1 and (is_finished(leaf.text) or "\n" in leaf.text)
        return (0, "", leaf.text) if is_prose else (leaf.level, leaf.text, "")
    first, _, rest = leaf.text.partition("\n")
    named = _BOLD_LINE.fullmatch(first.strip()) or _APPARATUS.fullmatch(first.strip())
    return (7, first, rest) if named and leaf.kind == "paragraph" else (0, "", leaf.text)
