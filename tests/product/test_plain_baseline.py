import json
from pathlib import Path

import pytest

from benchmarks import plain
from deep_researcher.evidence import Passage
from tests.servers import ModelServer, Reply

QUESTION = "When was the Corran bridge opened?"
BRIDGE = "The Corran bridge was opened in 1921. It has three arches."
FERRY = "A ferry crossed at Corran until the bridge came."


@pytest.fixture
def baseline(tmp_path, capsys):
    docs = tmp_path / "papers"
    docs.mkdir()
    (docs / "bridge.md").write_text(BRIDGE)
    (docs / "ferry.md").write_text(FERRY)

    def run(reply, words=200):
        with ModelServer(lambda call: reply) as server:
            flags = f"--words {words} --out out/r.md --json --model ollama:fake".split()
            code = plain.main([QUESTION, "--docs", str(docs), *flags, "--base-url", server.url])
        assert code == 0
        [call] = server.calls
        return call, json.loads(capsys.readouterr().out), Path("out/r.md").read_text()

    return run


def cited(sentences):
    return [(s["text"], [Path(c["source"]).stem for c in s["citations"]]) for s in sentences]


def test_one_call_gives_a_record_and_a_report(baseline):
    call, record, markdown = baseline(
        "## Answer\n\nIt opened in **1921**. [1] It replaced a ferry [1, 2].\n\n"
        "1. It has three arches [1].\n2. It is painted red [9].\n\nReferences:\n[1] bridge.md"
    )
    assert f"[1] bridge.md: bridge. {BRIDGE}" in call.prompt and QUESTION in call.prompt
    assert cited(record["sentences"]) == [
        ("It opened in 1921.", ["bridge"]),
        ("It replaced a ferry.", ["bridge", "ferry"]),
        ("It has three arches.", ["bridge"]),
        ("It is painted red.", []),
    ]
    assert record["summary"] == record["sentences"][:2]
    assert [s["kind"] for s in record["sentences"]] == ["written", "written", "quote", "written"]
    [citation] = record["summary"][0]["citations"]
    assert citation["quote"] == BRIDGE and citation["locator"]
    assert record["usage"]["calls"] == 1 and record["usage"]["seconds"] > 0
    prose, sources = markdown.split("## Sources")
    assert "a ferry [1][2]." in prose and "References" not in prose and "ferry.md" in sources


def test_a_long_report_has_room_and_loses_only_a_broken_ending(baseline):
    reply = Reply("Two facts bear on it:\n\n- It opened in 1921 [1-2].\n\nIt was", end="length")
    call, record, markdown = baseline(reply, words=3000)
    assert call.body["options"]["num_ctx"] > call.max_tokens >= 4500
    assert cited(record["summary"]) == [
        ("Two facts bear on it:", []),
        ("It opened in 1921.", ["bridge", "ferry"]),
    ]
    assert record["cut_off"] and "It was" not in markdown


@pytest.mark.parametrize(("words", "count"), [(200, 5), (400, 8), (3000, 10)])
def test_a_short_report_reads_less(words, count):
    ranked = [Passage(f"{n}.md", "", "word " * 100) for n in range(30)]
    assert plain.fitting(ranked, words) == ranked[:count]
