"""What to search for next, or why to stop."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from deep_researcher.inquiry import DEADLINE
from deep_researcher.inquiry.gaps import to_answer, unanswered, wanted_words, words_in
from deep_researcher.inquiry.gather import live_sources, searches_left
from deep_researcher.inquiry.judge import PUBLISHED
from deep_researcher.inquiry.leads import question_leads, subject_leads, unseen_names
from deep_researcher.inquiry.queries import query_for, rewritten, shortened, unasked
from deep_researcher.inquiry.questions import is_broad, subject_of
from deep_researcher.inquiry.suggestions import anchored, follow_up
from deep_researcher.state import Query, SummaryState
from deep_researcher.workbench import Workbench

_FOR_A_QUESTION = 4
_FOR_BREADTH = 2
_IN_A_LOOP = 8
_MODEL_LOOPS = 2
"""A call costs as much as many searches, so later loops go by code alone."""
_MODEL_RATIONALE = "The model's query for the gap."


@dataclass(frozen=True)
class Gap:
    question: str
    unanswered: bool
    """If not, it has evidence, but too little for a report of the length that was asked for."""

    def __str__(self) -> str:
        what = shortened(subject_of(self.question) or self.question)
        if not self.unanswered:
            return f"More is needed on: {what}"
        return f"Nothing found on: {what}" if subject_of(self.question) else f"Unanswered: {what}"


def find_gaps(state: SummaryState, bench: Workbench) -> list[Gap]:
    missing = unanswered(state, bench)
    gaps = [Gap(question, True) for question in missing]
    # One search sees a subject from one side, so it has to bring more to be the last.
    enough = wanted_words(bench) * (1.5 if state.research_loop_count < 2 else 1)
    if words_in(state.evidence, bench) < enough:
        asked = (question.text for question in to_answer(state) if question.text not in missing)
        gaps += [Gap(text, False) for text in asked if subject_of(text) or is_broad(text)]
    return gaps


def reason_to_stop(state: SummaryState, gaps: Sequence[Gap], bench: Workbench) -> str:
    """Empty if another loop is allowed and worth a try."""
    settings, results = bench.settings, state.web_research_results
    if bench.journal.out_of_time:
        return DEADLINE
    if state.research_loop_count >= settings.loops:
        return f"the limit of {settings.loops} loop{'s' * (settings.loops > 1)} was reached"
    if not searches_left(results, bench):
        return f"the search budget (max_searches = {settings.max_searches}) was spent"
    if not live_sources(results, bench):
        return "no source could be searched any more"
    if not gaps:
        return "the evidence covers all that was asked"
    if state.research_loop_count > 1 and not _added(state) and not _never_searched(state, gaps):
        return "the last loop added nothing new"
    return ""


def next_queries(state: SummaryState, gaps: Sequence[Gap], bench: Workbench) -> list[Query]:
    """Code's queries for each gap in turn, and the model's for the first."""
    for_breadth = max(1, _FOR_BREADTH // len(gaps))
    each = [
        unasked(_by_code(gap, state, bench), state.searched)[:most]
        for gap in gaps
        for most in [_FOR_A_QUESTION if gap.unanswered else for_breadth]
    ]
    in_turn = (query for query in chain(*zip_longest(*each)) if query)
    queries = unasked(chain(_never_searched(state, gaps), in_turn), state.searched)[:_IN_A_LOOP]
    if not _is_worth_a_call(gaps[0], state, bench):
        return queries
    own = [kept for kept in state.evidence if kept.question == gaps[0].question]
    text = follow_up(gaps[0].question, own or state.evidence, state.searched, bench)
    query = Query(
        anchored(text, gaps[0].question) if text else "", _MODEL_RATIONALE, gaps[0].question
    )
    fresh = unasked([query], state.searched)
    if text is not None and not fresh:
        bench.journal.warn(
            "The model gave no new query for a gap, so a fallback derived by code was used."
        )
    return unasked([*queries, *fresh], [])


def _by_code(gap: Gap, state: SummaryState, bench: Workbench) -> list[Query]:
    question = gap.question
    own = [kept for kept in state.evidence if kept.question == question]
    again = Query(rewritten(query_for(question)), "The same in fewer words.", question)
    if not gap.unanswered:
        return subject_leads(question, query_for(question), own, bench)
    if subject_of(question):
        return [again]
    leads = unasked(question_leads(question, own, bench), state.searched)
    return [*unseen_names(question, own, bench)[:1], *(leads or [again])]


def _never_searched(state: SummaryState, gaps: Sequence[Gap]) -> list[Query]:
    served = {result.question for result in state.web_research_results}
    waiting = [gap.question for gap in gaps if gap.question not in served]
    queries = [Query(query_for(text), "Not searched for yet.", text) for text in waiting]
    return unasked(queries, state.searched)


def _added(state: SummaryState) -> bool:
    """Whether the last loop found a passage that is worth writing from or following."""
    before: set[str] = set()
    now: set[str] = set()
    for result in state.web_research_results:
        found = now if result.loop == state.research_loop_count else before
        found.update(k.passage for k in result.kept if k.score >= PUBLISHED / (2 if k.via else 1))
    return bool(now - before)


def _is_worth_a_call(gap: Gap, state: SummaryState, bench: Workbench) -> bool:
    held = words_in(state.evidence, bench)
    if not bench.assistant or not held or state.research_loop_count > _MODEL_LOOPS:
        return False
    return gap.unanswered or held < wanted_words(bench) / 2
