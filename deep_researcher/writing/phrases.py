"""The names and terms that a section is about, found by their shape and by how often they recur."""

import re
from collections.abc import Sequence

from deep_researcher.state import Paragraph
from deep_researcher.text.words import STOP_WORDS, covered, stem, stems, words
from deep_researcher.verify.names import MONTHS

_CAPITALS = "".join(filter(str.isupper, map(chr, range(0x600))))
_CAPITALISED = rf"[{_CAPITALS}][\w–-]*(?:\.\d+)?"
_NAME = re.compile(
    rf"(?<![\w.-]){_CAPITALISED}(?: (?:of |de |[A-Z]\. )?{_CAPITALISED}){{0,3}}(?: \d(?![\d,.%]))?"
    r"|`[\w-][^`]{1,29}`|\b[a-z]+_\w+"
)
_SENTENCE_START = re.compile(r"(?:^|[.:!?][\"”]? )[\"“(]?$")
_ADJECTIVE = re.compile(r"(?:[eic]an|ese|ish|ic|-[a-z]+ed)$")
_WORD = r"[A-Za-z][a-z-]{2,}"
# With no parser, a noun is known by the small words on either side of it.
_NOUN = re.compile(
    r"(?:^|(?<=\. )|\b(?i:the|an?|of|in|for|its|their) )"
    rf"(?=((?:{_WORD} ){{0,2}}?[a-z-]{{4,}}(?<!ed)(?<!ly)(?<!est))"
    r"(?:[,.;]| (?:of|in|on|at|for|from|with|and|is|are|was|were|has|had|have|can|which)\b))"
)
_FILLERS = frozenset(
    "per each most more one two first last several various all any no not only however after "
    "before although while during between since under over like using use case number part time "
    "year years century example according another same cannot must should might".split()
)
_NOT_A_SUBJECT = STOP_WORDS | _FILLERS | frozenset(MONTHS.values())


def names_in(text: str) -> list[str]:
    """A lone word that opens a sentence may owe its capital to its place."""
    found = []
    for match in _NAME.finditer(text):
        name, opens = match[0], bool(_SENTENCE_START.search(text[: match.start()]))
        first, _, rest = name.partition(" ")
        if opens and (first.lower() in _NOT_A_SUBJECT or rest.startswith("of ")):
            name, opens = rest.removeprefix("of "), False
        plain = name.istitle() and name.isalpha()
        if opens and plain and (text.count(name) < 2 or re.search(rf"\b{name.lower()}\b", text)):
            continue
        if _ADJECTIVE.search(name) and re.match(r" [a-z]{4,}(?<!ed)\b", text[match.end() :]):
            continue
        if set(words(name)) - _NOT_A_SUBJECT and len(name) > 1 and not name[0].isdigit():
            found.append(name)
    return list(dict.fromkeys(found))


def key_phrases(section: Sequence[Paragraph], texts: Sequence[str], topic: str) -> list[str]:
    """What sets the section apart from the other `texts`, best first. No two share a word."""
    text = " ".join(paragraph.text for paragraph in section)
    names = names_in(text)
    nouns = [noun for noun in _NOUN.findall(text) if _is_noun(noun)]
    whole, others = _roots(text), [_roots(other) for other in texts]
    paragraphs = [[_roots(sentence.text) for sentence in p.sentences] for p in section]
    roots = {phrase: _roots(phrase) for phrase in names + nouns}
    shares = {phrase: [_share(own, p) for p in paragraphs] for phrase, own in roots.items()}
    unsaid = [1.0] * len(section)

    def weight(phrase: str) -> float:
        spread = sum(roots[phrase] in other for other in others)
        size = 1 + 0.5 * (len(phrase.split()) > 1) + 0.2 * (phrase in names)
        size *= 1 if phrase in names or whole.count(roots[phrase]) > 1 else 0.4
        fit = sum(share * left for share, left in zip(shares[phrase], unsaid, strict=True))
        return float(fit * size / max(spread, 1) ** 0.7 * (1 - 0.9 * covered(phrase, topic) ** 2))

    best: list[str] = []
    while shares and len(best) < 3:
        best.append(max(shares, key=weight))
        # The next phrase should speak for another paragraph.
        unsaid = [u * (0.4 if s else 1) for u, s in zip(unsaid, shares.pop(best[-1]), strict=True)]
        shares = {p: own for p, own in shares.items() if stems(p).isdisjoint(stems(best[-1]))}
    return [phrase if phrase in names else _in_lower_case(phrase, text) for phrase in best]


def _is_noun(phrase: str) -> bool:
    inner = words(phrase)[1:-1]
    return _NOT_A_SUBJECT.isdisjoint(words(phrase)) and not any(w.endswith("ed") for w in inner)


def _share(phrase: str, sentences: Sequence[str]) -> float:
    """The sentences that have the phrase, all as roots. An opening counts for more."""
    total = 0.0
    for n, sentence in enumerate(sentences):
        before, found, _ = sentence.partition(phrase)
        opens = len(before.split()) <= 1
        total += bool(found) * (1 + opens) * (1.5 if n == 0 else 1)
    return total


def _roots(text: str) -> str:
    return f" {' '.join(map(stem, words(text)))} "


def _in_lower_case(phrase: str, text: str) -> str:
    is_name = re.search(rf"[a-z,] {re.escape(phrase.split()[0])}\b", text)
    return phrase if is_name else phrase[0].lower() + phrase[1:]
