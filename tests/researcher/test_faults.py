import hashlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from deep_researcher.errors import ResearchError, StoreError
from deep_researcher.researcher.api import start_deadline_at
from tests.corpora.dam import TOPIC
from tests.fake_encoders import real_encoders
from tests.fake_model import FakeModel, honest
from tests.researchers import NODES, QuickResearcher, nodes, prose, quotes_are_exact, researcher
from tests.servers import Reply, Status

pytestmark = pytest.mark.usefixtures("docs")
posix = pytest.mark.skipif(os.name == "nt", reason="needs fork, signals and resource limits")
ROOT = Path(__file__).parents[2]


def python(*arguments, **variables):
    environment = {**os.environ, "PYTHONPATH": str(ROOT), **variables}
    command = [sys.executable, *arguments]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)


def when_writing(answer):
    return FakeModel(read=answer)


@posix
def test_a_kill_anywhere_repeats_only_the_step_that_was_cut():
    lives = json.loads(python("-m", "tests.researcher.dying").communicate(timeout=120)[0])
    ran = [[], NODES[:1], *(NODES[i : i + 2] for i in range(4)), NODES[4:]]
    assert lives[:-1] == [[some, -signal.SIGKILL, "interrupted", False] for some in ran]
    assert lives[-1] == [[], 0, "complete", True]
    report = QuickResearcher().report("cat")
    assert nodes("cat") == NODES and report.sentences and quotes_are_exact(report)
    assert Path("report.md").read_text(encoding="utf-8") == report.markdown


@posix
def test_a_killed_download_is_never_taken_for_the_file(tmp_path):
    weights, half_sent, hang_up = bytes(range(256)) * 50_000, threading.Event(), threading.Event()

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self, start=0):
            self.send_response(206 if start else 200)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", hashlib.sha256(weights).hexdigest())
            self.send_header("Content-Length", str(len(weights) - start))
            self.end_headers()

        def do_GET(self):
            if "/resolve/" not in self.path:
                return self.send_error(404)
            start = int(self.headers.get("Range", "bytes=0-")[6:].partition("-")[0])
            self.do_HEAD(start)
            if half_sent.is_set():
                return self.wfile.write(weights[start:])
            self.wfile.write(weights[:-1000])
            half_sent.set()
            return hang_up.wait(30)

        def log_message(self, *arguments):
            pass

    script = (
        "from deep_researcher.models.hub import fetch;"
        "print(fetch('owner/model', 'weights.bin', offline=False, notify=lambda progress: None))"
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        variables = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "NO_PROXY": "127.0.0.1"}
        variables |= dict.fromkeys(
            ("HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME"), str(tmp_path / "hf")
        )
        with python("-c", script, **variables, HF_HUB_OFFLINE="0") as killed:
            began = half_sent.wait(30)
            killed.kill()
        hang_up.set()
        path = python("-c", script, **variables, HF_HUB_OFFLINE="0").communicate(timeout=60)[0]
        hub.shutdown()
    assert began and Path(path.strip()).read_bytes() == weights


def test_a_model_server_goes_away_and_comes_back(server, cli):
    server.script = when_writing(lambda call: Status(404, "gone"))
    model = ("--model", "openai:fake", "--base-url", server.url)
    failed = cli("run", TOPIC, "--docs", "docs", "--loops", 1, *model)
    [listed] = cli("runs", "--json").json
    assert (failed.code, listed["status"]) == (1, "failed")
    assert f"deep-researcher resume {listed['run']}" in failed.err.splitlines()[-1]
    assert nodes("last") == NODES[:2]

    cuts = [Reply("The dam", end="cut")]
    server.script = lambda call: cuts.pop() if cuts else honest(call)
    assert cli("resume", "last", "--json").json["status"] == "complete"
    assert nodes("last") == NODES and "dam of Orvane" in prose(QuickResearcher().report("last"))


@posix
@pytest.mark.parametrize("after", ["web_research", "reflect"])
def test_a_full_disk_leaves_the_run_resumable(after):
    import resource

    def fill_the_disk(step):
        if step.node == after:
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    try:
        with pytest.raises(StoreError, match="space") as failure:
            researcher(on_step=fill_the_disk).run(TOPIC)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert QuickResearcher().resume(failure.value.run_id).status == "complete"
    assert nodes("last") == NODES


def test_a_report_that_cannot_be_written_is_not_lost():
    def block(step):
        if step.node == "reflect":
            Path("report.md").mkdir()

    with pytest.raises(StoreError, match="--out") as failure:
        researcher(on_step=block).run(TOPIC, out="report.md")
    report = QuickResearcher().resume(failure.value.run_id, out="other.md")
    assert Path("other.md").read_text(encoding="utf-8") == report.markdown != ""

    Path("other.md").write_text("my edits")
    QuickResearcher().resume("last")
    assert Path("other.md").read_text() == "my edits"


def test_a_second_process_can_list_a_run_but_not_take_it():
    steps = researcher().stream(TOPIC)
    run = next(steps).run_id
    other = subprocess.run(
        [sys.executable, "-m", "deep_researcher", "resume", run], capture_output=True, text=True
    )
    assert other.returncode == 1 and "another process" in other.stderr
    with pytest.raises(StoreError, match="another process"):
        QuickResearcher().delete(run)
    assert QuickResearcher().runs()[0].status == "running" and nodes(run) == NODES[:1]
    assert list(steps)[-1].report.status == "complete"


def test_two_runs_share_a_home():
    with ThreadPoolExecutor(2) as pool:
        reports = list(pool.map(lambda topic: researcher().run(topic), [TOPIC, "Beekeeping"]))
    assert [report.status for report in reports] == ["complete", "complete"]
    assert "hives" in prose(reports[1]) and "hives" not in prose(reports[0])


@pytest.mark.parametrize("moment", ["Indexing", "Searching", "a step is shown"])
def test_ctrl_c_says_how_to_resume(moment, cli, monkeypatch):
    def interrupt(display, event):
        if getattr(event, "message", "a step is shown").startswith(moment):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        for name in ("step", "progress"):
            patch.setattr(f"deep_researcher.cli.progress.Display.{name}", interrupt)
        stopped = cli("run", TOPIC, "--docs", "docs", "--model", "none", "--loops", 1)
    [listed] = cli("runs", "--json").json
    assert (stopped.code, listed["status"]) == (1, "interrupted")
    assert f"deep-researcher resume {listed['run']}" in stopped.err
    assert cli("resume", "last").code == 0 and nodes("last") == NODES


def test_cancel_ends_a_generation_and_the_same_researcher_goes_on(server):
    runner = researcher(server)

    def drip(call):
        threading.Timer(0.1, runner.cancel).start()
        return Reply("The dam", end="drip")

    server.script = when_writing(drip)
    with pytest.raises(ResearchError, match="cancelled") as failure:
        runner.run(TOPIC)
    assert server.calls[-1].hung_up.wait(5) and runner.runs()[0].status == "interrupted"

    server.script = honest
    time.sleep(0.15)  # A cancellation with no job in hand must not reach the next one.
    assert runner.resume(failure.value.run_id).status == "complete"


def test_a_stalled_model_still_leaves_a_checked_partial_report(server):
    real_encoders()
    researcher().run(TOPIC)
    server.script = lambda call: Reply(end="stall")
    report = researcher(server, deadline=5, loops=3).run(TOPIC)
    assert report.status == "partial" and "partial" in report.path.read_text(encoding="utf-8")
    assert report.sentences and quotes_are_exact(report)
    assert all(call.hung_up.wait(5) for call in server.calls)


def test_indexing_gets_only_a_share_of_the_deadline(docs):
    researcher().run(TOPIC)
    for number in range(50):
        (docs / f"{number}.txt").write_text(f"Filler number {number} says little.")

    def dawdle(progress):
        if progress.message == "Indexing" and progress.done < progress.total:
            time.sleep(2.6)

    report = researcher(deadline=6, on_progress=dawdle).run(TOPIC)
    assert report.status == "partial" and "380 megawatts" in prose(report)
    assert any("indexing" in warning for warning in report.warnings)
    assert QuickResearcher().fork(report.run_id, len(nodes("last"))).status == "complete"


def test_a_deadline_that_leaves_no_time_is_not_taken_for_a_lack_of_evidence():
    runner = researcher(deadline=5)
    start_deadline_at(runner, time.monotonic() - 5)
    report = runner.run(TOPIC)
    assert (report.status, report.sentences) == ("partial", []) and "deadline" in report.markdown


def test_a_fork_repeats_the_searches_that_a_deadline_cut_short():
    partial = researcher(deadline=0.001).run(TOPIC)
    assert (partial.status, partial.sentences) == ("partial", [])
    fork = QuickResearcher().fork(partial.run_id, len(nodes("last")))
    assert (fork.status, fork.loops, fork.warnings) == ("complete", 1, [])
    assert "380 megawatts" in prose(fork)
    again = QuickResearcher().fork(fork.run_id, len(nodes("last")))
    assert nodes(again.run_id).count("web_research") == 2


def test_a_partial_report_names_the_command_that_goes_on(server, cli):
    researcher().run(TOPIC)
    server.script = when_writing(lambda call: Reply(end="stall"))
    model = ("--model", "openai:fake", "--base-url", server.url)
    partial = cli("run", TOPIC, "--docs", "docs", "--loops", 1, "--deadline", "6s", *model)
    server.script = honest
    onward = partial.err.rpartition("Go on with: deep-researcher ")[2].split()
    assert onward[0] == "fork" and cli(*onward, "--json").json["status"] == "complete"
