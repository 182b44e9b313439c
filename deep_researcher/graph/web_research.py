"""Runs the waiting queries against the sources, and keeps what bears on the topic."""

from dataclasses import replace
from typing import Any

from deep_researcher.inquiry.gaps import open_questions
from deep_researcher.inquiry.gather import Gathering
from deep_researcher.inquiry.judge import PUBLISHED
from deep_researcher.inquiry.planning import waiting_queries
from deep_researcher.state import SourceRef, SummaryState
from deep_researcher.workbench import Workbench


def web_research(state: SummaryState, bench: Workbench) -> dict[str, Any]:
    gathering = Gathering(state, bench)
    gathering.run(waiting_queries(state))
    gathering.raise_if_all_failed()
    results, evidence = gathering.results, gathering.findings.ranked()
    after = replace(
        state, evidence=evidence, web_research_results=[*state.web_research_results, *results]
    )
    passages = [bench.archive.passage(k.passage) for k in evidence if k.score >= PUBLISHED]
    sources = dict.fromkeys(SourceRef(p.source, p.title, p.fetched) for p in passages)
    return {
        "research_loop_count": state.research_loop_count + 1,
        "web_research_results": results,
        "sources_gathered": [ref for ref in sources if ref not in state.sources_gathered],
        "evidence": evidence,
        "open_questions": open_questions(after, bench),
        "queries": [],
        "search_query": results[-1].query if results else state.search_query,
    }
