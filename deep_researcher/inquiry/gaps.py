"""Which questions the evidence leaves open."""

from collections.abc import Sequence

from deep_researcher.inquiry.answers import answer_in
from deep_researcher.inquiry.judge import PUBLISHED, coverage, relevance
from deep_researcher.inquiry.names import share
from deep_researcher.inquiry.queries import shortened
from deep_researcher.inquiry.questions import is_question, is_well_formed, subject_of
from deep_researcher.state import Kept, Question, SummaryState
from deep_researcher.text.words import word_count
from deep_researcher.workbench import Workbench

_CANDIDATES = 3
_MODEL_QUESTIONS = 3


def wanted_words(bench: Workbench) -> int:
    """How much source text the writer needs to choose from."""
    return 3 * bench.settings.words


def words_in(evidence: Sequence[Kept], bench: Workbench) -> int:
    good = (kept for kept in evidence if kept.score >= PUBLISHED)
    return sum(word_count(bench.archive.passage(kept.passage).text) for kept in good)


def is_answered(question: str, kept: Sequence[Kept], bench: Workbench) -> bool:
    """Whether the passages answer the question, which takes more than covering its subject."""
    good = [one for one in kept if one.score >= PUBLISHED]
    subject = subject_of(question)
    if any(one.question == question and (one.answer or subject) for one in good):
        return True
    passages = [bench.archive.passage(one.passage) for one in good]
    if subject:
        return any(share(subject, passage.in_context) == 1 for passage in passages)
    asked = shortened(question, 400)
    likely = sorted(passages, key=lambda p: -coverage(asked, p.in_context))[:_CANDIDATES]
    logits = relevance(asked, likely, bench)
    return any(answer_in(asked, *pair, bench) for pair in zip(likely, logits, strict=True))


def to_answer(state: SummaryState) -> list[Question]:
    """What the user asked. A topic that was split is answered when its parts are."""
    asked = [question for question in state.questions if question.asked_by_user]
    if any(question.origin == "part" for question in asked):
        return [question for question in asked if question.origin != "topic"]
    return asked or [Question(state.research_topic)]


def unanswered(state: SummaryState, bench: Workbench) -> list[str]:
    return [q.text for q in to_answer(state) if not is_answered(q.text, state.evidence, bench)]


def open_questions(state: SummaryState, bench: Workbench) -> list[str]:
    """The user's unanswered questions, then a few of the model's that found nothing."""
    topic = state.research_topic
    users = [text for text in unanswered(state, bench) if is_question(text) or text != topic]
    if bench.journal.out_of_time or not words_in(state.evidence, bench):
        return users
    tried = {result.question for result in state.web_research_results if not result.error}
    models = [
        question.text
        for question in state.questions
        if not question.asked_by_user
        and question.text in tried
        and is_well_formed(question.text, topic)
        and _found_nothing(question.text, state, bench)
    ]
    return users + models[:_MODEL_QUESTIONS]


def _found_nothing(question: str, state: SummaryState, bench: Workbench) -> bool:
    """Stricter than unanswered: nothing that was kept has what the question adds to the topic."""
    added = " ".join(w for w in question.split() if not share(w, state.research_topic))
    texts = (bench.archive.passage(kept.passage).in_context for kept in state.evidence)
    return all(share(added, text) < 0.5 for text in texts) and not is_answered(
        question, state.evidence, bench
    )
