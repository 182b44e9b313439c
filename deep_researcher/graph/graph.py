"""The graphs, and the bookkeeping that all of their nodes share."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from deep_researcher.graph import deepening
from deep_researcher.graph.finalize import finalize
from deep_researcher.graph.generate_query import generate_query
from deep_researcher.graph.reflect import reflect
from deep_researcher.graph.refresh import reread, rewrite
from deep_researcher.graph.review import review_draft, review_plan, waiting_for
from deep_researcher.graph.summarize import summarize
from deep_researcher.graph.timing import PLANNING, was_cut_short, within
from deep_researcher.graph.web_research import web_research
from deep_researcher.inquiry import DEADLINE
from deep_researcher.planning.upgrade import upgraded
from deep_researcher.state import SummaryState
from deep_researcher.workbench import Workbench

Graph = CompiledStateGraph[SummaryState, Workbench, SummaryState, SummaryState]
Node = Callable[[SummaryState, Workbench], dict[str, Any]]
Saver = BaseCheckpointSaver[Any]


def build_graph(checkpointer: Saver | None = None, *, review: bool = False) -> Graph:
    graph = _with_nodes(
        generate_query=_rationed(generate_query, 0.3, PLANNING),
        web_research=_rationed(_either(web_research, deepening.web_research), 0.7, "a search"),
        summarize=_either(summarize, deepening.summarize),
        reflect=_either(reflect, deepening.reflect),
        finalize=_ending(_either(finalize, deepening.finalize)),
    )
    graph.add_edge(START, "generate_query")
    graph.add_edge("web_research", "summarize")
    graph.add_edge("summarize", "reflect")
    graph.add_edge("finalize", END)
    onward = ["web_research", "finalize"]
    if review:
        graph.add_node("review_plan", _recorded("review_plan", review_plan))
        graph.add_node("review_draft", _recorded("review_draft", review_draft))
        graph.add_edge("generate_query", "review_plan")
        graph.add_conditional_edges("review_plan", _after_plan, ["web_research", END])
        graph.add_conditional_edges("reflect", _review_or_onward, [*onward, "review_draft"])
        graph.add_conditional_edges(
            "review_draft", _review_or_onward, [*onward, "review_draft", END]
        )
    else:
        graph.add_edge("generate_query", "web_research")
        graph.add_conditional_edges("reflect", _onward, onward)
    return graph.compile(checkpointer=checkpointer)


def build_refresh_graph(checkpointer: Saver | None = None) -> Graph:
    graph = _with_nodes(reread=reread, rewrite=_ending(rewrite))
    graph.add_edge(START, "reread")
    graph.add_edge("reread", "rewrite")
    graph.add_edge("rewrite", END)
    return graph.compile(checkpointer=checkpointer)


def _onward(state: SummaryState) -> str:
    if state.status == "rejected":
        return END
    return "finalize" if state.stop_reason else "web_research"


def _after_plan(state: SummaryState) -> str:
    return END if state.status == "rejected" else "web_research"


def _review_or_onward(state: SummaryState) -> str:
    return "review_draft" if waiting_for(state) else _onward(state)


def _with_nodes(**nodes: Node) -> StateGraph[SummaryState, Workbench, SummaryState, SummaryState]:
    graph = StateGraph(SummaryState, context_schema=Workbench)
    for name, node in nodes.items():
        graph.add_node(name, _recorded(name, node))
    return graph


def _either(whole: Node, one_section: Node) -> Node:
    return lambda state, bench: (one_section if state.deepening else whole)(state, bench)


def _rationed(node: Node, share: float, what: str) -> Node:
    def run(state: SummaryState, bench: Workbench) -> dict[str, Any]:
        changes: dict[str, Any] = {}
        with within(bench.journal, share, what):
            changes = node(state, bench)
        # The node's own share may be spent while the run still has time.
        return {k: v for k, v in changes.items() if (k, v) != ("stop_reason", DEADLINE)}

    return run


def _ending(node: Node) -> Node:
    """A run that lost any work to its deadline is partial, even if it found nothing."""

    def run(state: SummaryState, bench: Workbench) -> dict[str, Any]:
        if was_cut_short(state, bench.journal):
            state = replace(state, stop_reason=DEADLINE)
        changes = node(state, bench)
        if state.stop_reason == DEADLINE:
            return changes | {"status": "partial", "stop_reason": DEADLINE}
        return changes

    return run


def _on_an_outline(name: str, node: Node, state: SummaryState, bench: Workbench) -> dict[str, Any]:
    """A run of the first release, or one whose planning ran out of time, is given one by code."""
    if state.brief or name in ("generate_query", "reread", "rewrite"):
        return node(state, bench)
    after = upgraded(state)
    return {k: v for k, v in vars(after).items() if v != getattr(state, k)} | node(after, bench)


def _recorded(name: str, node: Node) -> Any:
    """Numbers the step, and files what the journal gathered during it."""

    def run(state: SummaryState, runtime: Runtime[Workbench]) -> dict[str, Any]:
        bench = runtime.context
        changes = _on_an_outline(name, node, state, bench)
        page = bench.journal.turn_page()
        bench.archive.log(state.step + 1, page.events)
        return changes | {
            "step": state.step + 1,
            "node": name,
            "usage": page.usage,
            "warnings": page.warnings,
            "skipped": page.skipped,
        }

    return run
