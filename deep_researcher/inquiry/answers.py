"""Whether a passage answers a question, as opposed to being about its subject."""

import re

from deep_researcher.evidence import Passage
from deep_researcher.inquiry.clauses import inner_clause
from deep_researcher.inquiry.judge import best_span, coverage
from deep_researcher.inquiry.names import names, roots, share, years
from deep_researcher.inquiry.questions import is_broad, is_english, is_yes_or_no, telling_roots
from deep_researcher.text.sentences import split_sentences
from deep_researcher.text.words import one_line
from deep_researcher.workbench import Workbench

_LONGEST = 200
_IDENTIFIER = re.compile(r"[^\W_]+(?:_[^\W_]+)+")
# Asked for any size, an answer finder takes whatever measurement it sees.
_DIMENSIONS = {
    "deep|depth": "deep|depth|below|beneath|down",
    "wide|width": "wide|width|broad|across|diameter|span",
    "tall|height": "tall|height|high|ris|rose|stand|stood|elevation|above",
    "heavy|weight": "heav|weigh|mass|ton|gram|kg|lb|pound",
    "fast": "fast|speed|per |/[hs]|mph|knots|rate|velocity",
}


def answer_in(question: str, passage: Passage, logit: float, bench: Workbench) -> str:
    """The words that answer the question, or nothing. `logit` is the passage's relevance."""
    text = passage.in_context
    covers = coverage(question, text)
    if logit < -2 or is_about_a_sibling(question, passage) or (bench.reranker and covers < 0.3):
        return ""
    if _lacks_the_dimension(question, text):
        return ""
    if _needs_no_span(question, passage, bench) and _treats(question, passage, logit):
        best = max(split_sentences(passage.text), key=lambda s: coverage(question, s), default="")
        return one_line(best)[:_LONGEST]
    if is_yes_or_no(question) or _strangers(question, text) > (logit > 3):
        return ""
    span, margin = best_span(question, passage, bench) or ("", 0.0)
    doubt = 2 * max(0.0, 2 - logit) + 10 * max(0.0, 0.7 - covers)
    if margin <= doubt or share(span, question) == 1 or _is_a_step(span, question, passage, bench):
        return ""
    return one_line(span)[:_LONGEST]


def is_about_a_sibling(question: str, passage: Passage) -> bool:
    """In a reference, the entry for `max_size` may well mention `min_size`, but gives its own."""
    asked = set(_IDENTIFIER.findall(question))
    headed = set(_IDENTIFIER.findall(passage.context))
    return bool(asked and headed and not asked & headed)


def _lacks_the_dimension(question: str, text: str) -> bool:
    return any(
        re.match(rf"(?i)(?:how|what (?:is|was) the) (?:{asked})\b", question)
        and not re.search(f"(?i){given}", text)
        for asked, given in _DIMENSIONS.items()
    )


def _is_a_step(span: str, question: str, passage: Passage, bench: Workbench) -> bool:
    """Asked "Who rules the land where Oslo lies?", an answer finder settles for "Norway"."""
    clause = inner_clause(question, passage)
    if not clause or not clause.nested:
        return False
    left = telling_roots(clause.rest) - set(roots(passage.in_context))
    is_relative = re.search(r" (?:where|which|that|who) ", clause.asks)
    if len(left) < (1 if is_relative or question[: clause.start].endswith(" of ") else 2):
        return False
    step, _ = best_span(clause.asks, passage, bench) or ("", 0.0)
    return share(span, step) == 1 or share(step, span) == 1


def _needs_no_span(question: str, passage: Passage, bench: Workbench) -> bool:
    """An answer finder knows short answers in prose, and by default only English ones."""
    return (
        not bench.answer_finder
        or not is_english(question)
        or is_broad(question)
        or is_yes_or_no(question)
        or passage.kind == "row"
    )


def _treats(question: str, passage: Passage, logit: float) -> bool:
    """A title on the subject lifts every passage under it, so the other words must be there too."""
    focus = telling_roots(question)
    focus = focus - set(roots(passage.title)) or focus
    held = len(focus & set(roots(passage.in_context))) / len(focus) if focus else 1.0
    if not is_english(question):
        # Small words of other languages count as content, so fewer of them match.
        return logit >= 2 and (held >= 0.4 or logit >= 5)
    return logit >= 1 and held >= (0.6 if logit >= 4 else 0.75)


def _strangers(question: str, text: str) -> int:
    """Counts the question's names that the text lacks. A year that it lacks counts twice."""
    missing = sum(share(name, text) == 0 for name in names(question))
    return missing + 2 * bool(years(question) - years(text))
