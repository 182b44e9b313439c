"""The usual design, for comparison: one rolling summary, rewritten from the top three documents."""

import time
from contextlib import closing
from pathlib import Path

from deep_researcher import Researcher, Settings
from deep_researcher.models.chat import open_chat
from deep_researcher.protocols import ChatRequest, Message

DOCUMENTS = 3
CHARACTERS = 3000
"""Of each document, so that three of them and the summary fit a 4,096-token context."""


def rolling_summary(topic: str, settings: Settings) -> tuple[str, dict[str, float]]:
    """The report and its usage, on the same model and index as a real run."""
    started = time.monotonic()
    usage = {"calls": 0, "prompt_tokens": 0, "completion_tokens": 0}
    patient = settings.replace(call_timeout=3600, slots=1)
    with Researcher(settings) as researcher, closing(open_chat(patient)) as chat:

        def ask(prompt: str, max_tokens: int) -> str:
            request = ChatRequest([Message("user", prompt)], max_tokens, repeat_penalty=1.1)
            reply = chat.complete(request)
            usage["calls"] += 1
            usage["prompt_tokens"] += reply.prompt_tokens
            usage["completion_tokens"] += reply.completion_tokens
            return reply.text

        query, summary = topic, ""
        for loop in range(1, settings.loops + 1):
            paths = list(dict.fromkeys(hit.passage.source for hit in researcher.search(query, 20)))
            found = "\n\n".join(Path(p).read_text("utf-8")[:CHARACTERS] for p in paths[:DOCUMENTS])
            summary = ask(
                f"Summary so far:\n{summary}\n\nNew documents:\n{found}\n\nWrite an updated "
                f"summary of about {settings.words} words on: {topic}",
                min(settings.words * 3 // 2, 1000),
            )
            if loop < settings.loops:
                gap = ask(f"{summary}\n\nWrite one search query for what this leaves out.", 40)
                query = f"{topic} {gap}"
    return f"# {topic}\n\n{summary}\n", usage | {"seconds": round(time.monotonic() - started, 1)}
