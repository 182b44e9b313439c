"""Searches the sources and grades what they give."""

import math
from typing import Any

from deep_researcher.state import Kept, SearchResult, SourceRef, SummaryState
from deep_researcher.workbench import Workbench


def web_research(state: SummaryState, bench: Workbench) -> dict[str, Any]:
    loop = state.research_loop_count + 1
    evidence = {kept.passage: kept for kept in state.evidence}
    results, sources = [], []
    for query in state.queries:
        for source in bench.sources:
            bench.journal.say(f"Searching {source.name}: {query.text}")
            hits = source.search(query.text, max(10, bench.settings.words // 35)).hits
            texts = [hit.passage.in_context for hit in hits]
            logits = (
                bench.reranker.score(query.text, texts) if bench.reranker else [0.0] * len(hits)
            )
            new = []
            for hit, logit in zip(hits, logits, strict=True):
                score, passage = 1 / (1 + math.exp(-logit / 3)), hit.passage
                if score >= 0.3 and passage.id not in evidence:
                    bench.archive.keep([passage])
                    new.append(Kept(passage.id, score, query.question))
                    evidence[passage.id] = new[-1]
                    sources.append(SourceRef(passage.source, passage.title, passage.fetched))
            results.append(SearchResult(loop, query.text, source.name, query.question, new))
    return {
        "research_loop_count": loop,
        "web_research_results": results,
        "sources_gathered": sources,
        "evidence": sorted(evidence.values(), key=lambda kept: -kept.score),
        "queries": [],
    }
