"""The plain baseline: the index's top passages and one call to the model, with nothing checked."""

import argparse
import json
import re
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

from deep_researcher import Researcher, ResearchError, Settings
from deep_researcher.errors import UsageError
from deep_researcher.evidence import Citation, Passage, Sentence
from deep_researcher.models.chat import open_chat
from deep_researcher.protocols import ChatReply, ChatRequest, Message
from deep_researcher.text.sentences import is_finished, sentence_spans

MODEL = "hf:ibm-granite/granite-3.3-2b-instruct"
LEAST_READ, MOST_READ = 500, 1000
"""Words of passages. Between these, the model reads twice what it is to write."""
CANDIDATES = 30
PROMPT_TOKENS = 3000
"""Room for the most that is read, even in a manual that is dense with code."""
PROMPT = """\
Passages:

{passages}

Request: {request}

Respond to the request from the passages alone, in its language, in up to about {words} words. \
Give the answer itself first, in a short paragraph, and then the details that support it. \
End each sentence with the number of the passage that it rests on, as in [2]. \
Leave out what does not bear on the request, and add no list of sources. \
If the passages do not hold the answer, say so."""

_NUMBERS = r"\[\^?\d{1,2}(?:\s*[,;–-]\s*\d{1,2})*\]"
_MARKER = re.compile(rf"\s*{_NUMBERS}")
_AFTER_THE_STOP = re.compile(rf"([.!?。][\"”’)*]*)((?:[ \t]*{_NUMBERS})+)\.?")
_HEADING = re.compile(r"#+ .*|\*\*[^*.!?\[]+(?::\*\*|\*\*:)")
_OWN_SOURCES = re.compile(r"(?im)^[#* ]*(?:sources|references)[:* ]*$")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")


def main(argv: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    try:
        settings = Settings(
            docs=options.docs, words=options.words, model=options.model, base_url=options.base_url
        )
        markdown, record = plain_report(options.request, settings)
    except ResearchError as error:
        print(f"Error: {error}", file=sys.stderr)
        return error.exit_code
    if options.out:
        options.out.parent.mkdir(parents=True, exist_ok=True)
        options.out.write_text(markdown, encoding="utf-8")
    print(json.dumps(record, indent=1) if options.json else options.out or markdown)
    return 0 if record["sentences"] else 3


def plain_report(request: str, settings: Settings) -> tuple[str, dict[str, Any]]:
    """The Markdown and the record. As in a run, the time includes indexing and loading."""
    started = time.monotonic()
    with Researcher(settings) as researcher:
        hits = researcher.search(request, CANDIDATES)
    passages = fitting([hit.passage for hit in hits], settings.words)
    reply = _ask(request, passages, settings) if passages else ChatReply("")
    text = _tidied(reply)
    paragraphs = _paragraphs(text, passages)
    sources = [f"- [{n}] {p.source} ({p.locator})" for n, p in enumerate(passages, 1)]
    markdown = "\n".join([f"# {' '.join(request.split())}\n", text, "\n## Sources\n", *sources, ""])
    return markdown, {
        "topic": request,
        "model": settings.model,
        "sentences": [asdict(sentence) for paragraph in paragraphs for sentence in paragraph],
        "summary": [asdict(sentence) for paragraph in paragraphs[:1] for sentence in paragraph],
        "cut_off": reply.cut_off,
        "usage": {
            "calls": int(bool(passages)),
            "prompt_tokens": reply.prompt_tokens,
            "completion_tokens": reply.completion_tokens,
            "seconds": round(time.monotonic() - started, 1),
        },
    }


def fitting(ranked: Sequence[Passage], words: int) -> list[Passage]:
    room = min(MOST_READ, max(LEAST_READ, 2 * words))
    taken: list[Passage] = []
    for passage in ranked:
        # Bytes stand in for words in scripts that have no spaces.
        size = max(len(passage.text.split()), len(passage.text.encode()) // 8)
        if taken and size > 2 * room:
            break  # Stopping here is nearer to the budget than going on.
        taken.append(passage)
        room -= size
    return taken


def _ask(request: str, passages: Sequence[Passage], settings: Settings) -> ChatReply:
    shown = "\n\n".join(
        f"[{number}] {Path(passage.source).name}: {passage.in_context}"
        for number, passage in enumerate(passages, 1)
    )
    prompt = PROMPT.format(passages=shown, request=request, words=settings.words)
    # Neither the context nor the clock may be what ends a long report.
    most = 2 * settings.words
    context = max(settings.context_tokens, PROMPT_TOKENS + most)
    chat = open_chat(settings.replace(context_tokens=context, call_timeout=7200, slots=1))
    if chat is None:
        raise UsageError("the baseline is one call to a chat model; name one with --model")
    with closing(chat):
        return chat.complete(ChatRequest([Message("user", prompt)], most, repeat_penalty=1.1))


def _tidied(reply: ChatReply) -> str:
    """Forgives the form: markers go singly before the stop, and a broken-off ending is dropped."""
    text = _OWN_SOURCES.split(reply.text)[0].strip()
    text = _AFTER_THE_STOP.sub(r"\2\1", text)
    text = _MARKER.sub(lambda found: " " + "".join(f"[{n}]" for n in _numbers(found[0])), text)
    spans = sentence_spans(text)
    if reply.cut_off and len(spans) > 1 and not is_finished(text):
        text = text[: spans[-2][1]]
    return text.strip()


def _numbers(marker: str) -> list[int]:
    ranges = re.findall(r"(\d+)(?:\s*[–-]\s*(\d+))?", marker)
    return [n for first, last in ranges for n in range(int(first), int(last or first) + 1)]


def _paragraphs(text: str, passages: Sequence[Passage]) -> list[list[Sentence]]:
    """Without headings. A paragraph that ends in a colon takes in what it announces."""
    paragraphs: list[list[Sentence]] = []
    for block in re.split(r"\n\s*\n", text):
        lines = [line for line in block.splitlines() if not _HEADING.fullmatch(line.strip())]
        prose = "\n".join(_BULLET.sub("\n", line) for line in lines).replace("**", "")
        found = [_sentence(prose[start:end], passages) for start, end in sentence_spans(prose)]
        if paragraphs and paragraphs[-1][-1].text.endswith(":"):
            paragraphs[-1] += found
        elif found:
            paragraphs.append(found)
    return paragraphs


def _sentence(marked: str, passages: Sequence[Passage]) -> Sentence:
    """The model points at whole passages, so each is a quote in full."""
    numbers = dict.fromkeys(n for marker in _MARKER.findall(marked) for n in _numbers(marker))
    cited = [passages[n - 1] for n in numbers if 1 <= n <= len(passages)]
    text = " ".join(_MARKER.sub("", marked).split())
    copied = any(text in " ".join(passage.text.split()) for passage in passages)
    citations = [Citation(p.source, p.locator, p.text, p.id) for p in cited]
    return Sentence(text, "quote" if copied else "written", citations)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.plain", description=__doc__)
    parser.add_argument("request")
    parser.add_argument("--docs", action="append", required=True, metavar="PATH")
    parser.add_argument("--words", type=int, metavar="N")
    parser.add_argument("--out", type=Path, metavar="FILE.md")
    parser.add_argument("--json", action="store_true", help="print the record")
    parser.add_argument("--model", default=MODEL, metavar="SPEC")
    parser.add_argument("--base-url", metavar="URL")
    return parser


if __name__ == "__main__":
    sys.exit(main())
