"""Any Markdown draft, checked sentence by sentence."""

import re
from collections.abc import Callable, Iterator, Sequence

from deep_researcher.evidence import Passage, Verdict
from deep_researcher.text.markup import plain
from deep_researcher.text.sentences import is_finished, split_sentences
from deep_researcher.text.words import word_count
from deep_researcher.verify.checker import Checker
from deep_researcher.verify.lines import points_back

_FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+)[ \t]*\n[\w\"'-]+ ?[:=].*?\n(?:\1|\.\.\.)[ \t]*$", re.S | re.M
)
_HIDDEN = re.compile(r"<!--.*?-->|<(script|style|pre|h[1-6])\b.*?</\1>|^\$\$.*?\$\$", re.S | re.M)
_FENCE = re.compile(r"[\s>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?!.*`)|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)|\*\*([^*.!?]+)\*\*:?\s*$")
_RULE = re.compile(r"\s*([-=*_])(?:\s*\1){2,}\s*$")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?")
_DEFINITION = re.compile(r" {0,3}\[[^\]]+\]:|\[\d+\]\s")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s:|-]+$")
_APPARATUS = re.compile(
    r"(?:\d+\.? )?(?:(?:table of )?contents|sources|references|bibliography|works cited|footnotes|"
    r"citations|further reading|see also|about this report|open questions):?",
    re.I,
)
_ONLY_A_LINK = re.compile(r"\[[^\]]*\]\([^)]*\)\.?|<?https?://\S+")
_NOT_WORDS = re.compile(
    r"!\[[^\]]*\]\([^)]*\)|\s*\[\^[^\]]+\]|\s*(?<![\w\]])(?:\[\d+(?:[,–-] ?\d+)*\])+(?!\()|"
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
    prose = _HIDDEN.sub("", "\n".join(_without_fences(_FRONT_MATTER.sub("", text))))
    paragraphs = []
    for block in _blocks(_body(prose.split("\n"))):
        if not _ONLY_A_LINK.fullmatch(block.strip()):
            words = re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", plain(_NOT_WORDS.sub("", block)))
            paragraphs.append(list(filter(_states_something, split_sentences(words))))
    return list(filter(None, paragraphs))


def _states_something(sentence: str) -> bool:
    asks = sentence.rstrip("\"”')").endswith(("?", "？"))
    fewest = 2 if is_finished(sentence) else 5 if sentence.endswith(":") else 3
    return not asks and word_count(sentence) >= fewest and any(map(str.isalpha, sentence))


def _without_fences(text: str) -> Iterator[str]:
    fence = ""
    for line in text.split("\n"):
        mark = _FENCE.match(line)
        yield "" if fence or mark else line
        if mark and not fence:
            fence = mark[1]
        elif mark and mark[1].startswith(fence) and not line[mark.end() :].strip():
            fence = ""


def _body(lines: list[str]) -> Iterator[str]:
    """Headings, rules and the sections that only list things become blank lines."""
    skipping = 0
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        level, title = _heading(line, following)
        if level and (not skipping or level <= skipping):
            skipping = level if _APPARATUS.fullmatch(plain(title).strip("# ")) else 0
        yield "" if level or skipping or _RULE.match(line) else line


def _heading(line: str, following: str) -> tuple[int, str]:
    if match := _HEADING.match(line):
        return len(match[1] or "#" * 7), match[2] or match[3] or ""
    if _APPARATUS.fullmatch(line.strip()):
        return 7, line
    underlined = re.fullmatch(r"(=+|-{2,})\s*", following)
    if underlined and line.strip() and not is_finished(line) and not _ITEM.match(line):
        return 1 if following[0] == "=" else 2, line
    return 0, ""


def _blocks(lines: Iterator[str]) -> Iterator[str]:
    in_list = False
    unquoted = "\n".join(re.sub(r"^(?: {0,3}> ?)+", "", line) for line in lines)
    for chunk in re.split(r"\n(?:[ \t]*\n)+", unquoted):
        rows = chunk.strip("\n").split("\n")
        indented = rows[0].startswith(("    ", "\t"))
        if indented and not in_list:
            continue
        in_list = any(map(_ITEM.match, rows)) or (in_list and rows[0][:1].isspace())
        yield from _table(rows) if len(rows) > 1 and _TABLE_RULE.match(rows[1]) else _items(rows)


def _items(rows: list[str]) -> Iterator[str]:
    items = [""]
    for row in rows:
        if _ITEM.match(row) or _DEFINITION.match(row) or row.startswith("— "):
            items.append("")
        items[-1] += f"{row}\n"
    for item in items:
        if not _DEFINITION.match(item) and not item.startswith("— "):
            yield item[marker.end() :] if (marker := _ITEM.match(item)) else item


def _table(rows: list[str]) -> Iterator[str]:
    header, _, *body = (re.split(r"\s*(?<!\\)\|\s*", row.strip(" |")) for row in rows)
    for cells in body:
        yield "; ".join(
            f"{name}: {cell}" for name, cell in zip(header, cells, strict=False) if cell
        )
