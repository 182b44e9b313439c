"""One of our own reports, read back as sentences and the footnotes that they cite."""

import re
from dataclasses import dataclass
from itertools import accumulate

from deep_researcher.evidence import REPORT_MARK, Citation
from deep_researcher.report.escape import unescape
from deep_researcher.text.sentences import split_sentences
from deep_researcher.text.words import words

_FOOTNOTE = re.compile(r"^\[\^(\d+)\]: (.+?\)|.+?): “(.*)”[ \t]*$", re.M)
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
    return [claim for claim in claims if words(claim.text)]


def _citation(place: str, quote: str) -> Citation:
    """`source (locator)`, either of which may hold brackets, paired or not."""
    starts = [match.start() for match in re.finditer(r" \(", place)] if place[-1] == ")" else []
    readings = [(place[:start], place[start + 2 : -1]) for start in starts]
    source, locator = max(readings, key=_likelihood, default=(place, ""))
    return Citation(unescape(source).strip().replace("`", ""), unescape(locator), unescape(quote))


def _likelihood(reading: tuple[str, str]) -> tuple[int, bool]:
    return sum(map(_is_paired, reading)), bool(re.search(r"(?:\.[A-Za-z]\w*|`)$", reading[0]))


def _is_paired(text: str) -> bool:
    depths = list(accumulate(({"(": 1, ")": -1}.get(mark, 0) for mark in text), initial=0))
    return min(depths) == depths[-1] == 0
