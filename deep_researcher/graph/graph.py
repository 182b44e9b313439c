"""The graph, and the bookkeeping that all of its nodes share."""

from collections.abc import Callable
from typing import Any, Literal

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from deep_researcher.graph.finalize import finalize
from deep_researcher.graph.generate_query import generate_query
from deep_researcher.graph.reflect import reflect
from deep_researcher.graph.summarize import summarize
from deep_researcher.graph.web_research import web_research
from deep_researcher.state import SummaryState
from deep_researcher.workbench import Workbench

Graph = CompiledStateGraph[SummaryState, Workbench, SummaryState, SummaryState]
Node = Callable[[SummaryState, Workbench], dict[str, Any]]


def build_graph(checkpointer: BaseCheckpointSaver[Any] | None = None) -> Graph:
    graph = StateGraph(SummaryState, context_schema=Workbench)
    for node in (generate_query, web_research, summarize, reflect, finalize):
        graph.add_node(node.__name__, _recorded(node))
    graph.add_edge(START, "generate_query")
    graph.add_edge("generate_query", "web_research")
    graph.add_edge("web_research", "summarize")
    graph.add_edge("summarize", "reflect")
    graph.add_conditional_edges("reflect", _after_reflect)
    graph.add_edge("finalize", END)
    return graph.compile(checkpointer=checkpointer)


def _after_reflect(state: SummaryState) -> Literal["web_research", "finalize"]:
    return "finalize" if state.stop_reason else "web_research"


def _recorded(node: Node) -> Any:
    """Numbers the step, and files what the journal gathered during it."""

    def run(state: SummaryState, runtime: Runtime[Workbench]) -> dict[str, Any]:
        bench = runtime.context
        changes = node(state, bench)
        page = bench.journal.turn_page()
        bench.archive.log(state.step + 1, page.events)
        return changes | {
            "step": state.step + 1,
            "node": node.__name__,
            "usage": page.usage,
            "warnings": page.warnings,
            "skipped": page.skipped,
        }

    return run
