"""One of our own reports, read back as sentences and the footnotes that they cite."""

import re
from dataclasses import dataclass

from deep_researcher.evidence import REPORT_MARK, Citation
from deep_researcher.report.escape import unescape
from deep_researcher.text.sentences import split_sentences

_FOOTNOTE = re.compile(r"^\[\^(\d+)\]: (.+?): “(.*)”[ \t]*$", re.M)
_CITED = re.compile(r"(.+?)((?:(?<!\\)\[\^\d+\])+)|(.+)")
_APPARATUS = re.compile(
    r"^## (?:Contents|Open questions|About this report|Sources|What changed)\n.*?(?=^## |\Z)|"
    r"^(`{3,})\n.*?^\1$|^#[^\n]*|^\*(?:The sources|This report)[^\n\[]*\*$|^\| One source[^\n]*|"
    r"^\|-[^\n]*|<!--.*?-->",
    re.M | re.S,
)


@dataclass(frozen=True)
class Claim:
    text: str
    citations: list[Citation]
    """With sources and quotes as the report shows them. Empty for a sentence added by hand."""


def is_our_report(markdown: str) -> bool:
    return REPORT_MARK in markdown and bool(_FOOTNOTE.search(markdown))


def read_claims(markdown: str) -> list[Claim]:
    notes = {
        number: _citation(place, quote) for number, place, quote in _FOOTNOTE.findall(markdown)
    }
    claims = []
    for block in re.split(r"\n\s*\n|\n(?=- )|(?<!\\)\|", _APPARATUS.sub("", markdown)):
        for cited, markers, bare in _CITED.findall(" ".join(block.split()).removeprefix("- ")):
            citations = [notes[n] for n in re.findall(r"\d+", markers) if n in notes]
            text = unescape(cited or bare).strip()
            if text == "Example:" and citations:
                claims.append(Claim(citations[0].quote, citations))
            elif quoted := re.fullmatch(r"“(.*)”\.?", text):
                claims.append(Claim(quoted[1], citations))
            elif sentences := split_sentences(text):
                claims += [Claim(sentence, []) for sentence in sentences[:-1]]
                claims.append(Claim(sentences[-1], citations))
    return claims


def _citation(place: str, quote: str) -> Citation:
    """The locator is the last bracket, which may hold brackets of its own."""
    depth, start = 0, len(place)
    for start in range(len(place) - 1, -1, -1):
        depth += {")": 1, "(": -1}.get(place[start], 0)
        if depth <= 0:
            break
    source = unescape(place[:start]).strip().replace("`", "")
    return Citation(source, unescape(place[start + 1 : -1]), unescape(quote))
