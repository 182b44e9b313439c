"""The reading that encoders can do alone: under `--model none`, or when the model gave none."""

from dataclasses import replace

from deep_researcher.evidence import Passage
from deep_researcher.inquiry.clauses import inner_clause
from deep_researcher.inquiry.grading import merits
from deep_researcher.inquiry.judge import best_span
from deep_researcher.inquiry.names import names, roots, share
from deep_researcher.inquiry.questions import asks_for_a_span, subject_of, telling_roots
from deep_researcher.reading.facts import Fact
from deep_researcher.reading.grounding import names_it
from deep_researcher.reading.reader import Choice, Page
from deep_researcher.text.words import one_line
from deep_researcher.workbench import Workbench

_SEARCHED_FOR_A_SPAN = 3
_RELEVANT = 0.0
_CLEARLY_RELEVANT = 3.0
_DOUBTFUL = -6.0
_COST_OF_MORE_WORDS = 2.0


def read_by_encoders(page: Page, bench: Workbench) -> Choice:
    lines = [line for line in page.ranked if line.is_statement] or page.ranked
    if page.on_the_subject or (bench.journal.out_of_time and not page.for_a_fact):
        return Choice(lines[: page.most])
    passages = list(dict.fromkeys(line.passage for line in page.ranked))
    asked = (not page.for_a_fact and subject_of(page.question)) or page.question
    merit = dict(zip(passages, merits(asked, passages, bench), strict=True))
    if not page.for_a_fact:
        good = [p for p in passages if merit[p] >= _RELEVANT and _adds(page.question, p, bench)]
        return Choice([line for line in lines if line.passage in good][: page.most])
    passages = [p for p in sorted(passages, key=lambda p: -merit[p]) if names_it(page.question, p)]
    for passage in passages[:_SEARCHED_FOR_A_SPAN]:
        own = [line for line in (*page.ranked, *page.lines) if line.passage == passage]
        if choice := _answer_in(page.question, own, merit[passage], bench):
            return choice
    return Choice()


def _adds(question: str, passage: Passage, bench: Workbench) -> bool:
    """Whether it bears on what is asked, and not just on the subject that the question names."""
    entry, _, given = question.removesuffix(")").partition(" (")
    if not given and subject_of(question):
        return True
    subject = given or " ".join(names(question))
    asked = telling_roots(entry) - set(roots(subject))
    if not (subject and asked) or asked & set(roots(passage.in_context)):
        return True
    [whole], [alone] = (merits(text, [passage], bench) for text in (question, subject))
    # An embedder alone cannot tell a question from its subject.
    return bool(bench.reranker) and whole >= alone - _COST_OF_MORE_WORDS


def _answer_in(question: str, lines: list[Fact], merit: float, bench: Workbench) -> Choice | None:
    passage = lines[0].passage
    if passage.kind == "row":
        passage = replace(passage, text=lines[0].shown)
    if not (bench.answer_finder and asks_for_a_span(question)) or passage.kind == "row":
        is_clear = merit >= _CLEARLY_RELEVANT and _adds(question, passage, bench)
        return Choice(lines[:1]) if is_clear else None
    span, margin = best_span(question, passage, bench) or ("", 0.0)
    # The less relevant the passage, the surer the answer finder has to be.
    if merit < _DOUBTFUL or margin <= max(0.0, 2 - merit) or share(span, question) == 1:
        return None
    if _is_a_step(span, question, passage, bench):
        return None
    holder = max(lines, key=lambda line: share(span, line.text))
    return Choice([holder], one_line(span))


def _is_a_step(span: str, question: str, passage: Passage, bench: Workbench) -> bool:
    """Asked "Who rules the land where Oslo lies?", an answer finder settles for "Norway"."""
    clause = inner_clause(question, passage)
    if not (
        clause and clause.nested and telling_roots(clause.rest) - set(roots(passage.in_context))
    ):
        return False
    step, _ = best_span(clause.asks, passage, bench) or ("", 0.0)
    return share(span, step) == 1 or share(step, span) == 1
