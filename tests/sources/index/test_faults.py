import os
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from deep_researcher.errors import ResearchError, StoreError
from tests.helpers import write_corpus
from tests.sources.index.helpers import parsed, reasons

SCRIPT = """
import sys, threading, time
from pathlib import Path
sys.path.insert(0, {root!r})
from deep_researcher.errors import StoreError
from deep_researcher.sources.index import Index
from deep_researcher.settings import Settings
from tests.sources.index.helpers import moody_read

threading.Thread(target=time.sleep, args=[60], daemon=True).start()
{before}
try:
    update = Index(Settings(), None, read=moody_read).update([Path("docs")])
    print(update.read + update.unchanged)
except StoreError as error:
    print(error)
"""


def notes(count, words=""):
    return {f"{n:03}.txt": f"Note {n} is about rivers. {words}" for n in range(count)}


def start(before=""):
    """A user's script, with a thread running and no `__main__` guard."""
    Path("script.py").write_text(SCRIPT.format(root=str(Path(__file__).parents[3]), before=before))
    return subprocess.Popen([sys.executable, "script.py"], stdout=subprocess.PIPE, text=True)


def wait_for(condition):
    give_up = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.02)


def is_running(pid):
    try:
        return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


@pytest.fixture
def database(tmp_path):
    return tmp_path / "home/index/index.sqlite"


def test_a_bad_file_is_skipped_and_the_rest_are_indexed(open_index, docs, tmp_path):
    bad = {f"020 {name}.txt": f"Text of {name}." for name in ("hang", "crash", "bug", "greedy")}
    write_corpus(docs, notes(40) | bad)
    update = open_index(read_timeout=3).update([docs])
    why = reasons(update)
    assert (update.read, why.keys()) == (40, bad.keys())
    assert "raise read_timeout" in why["020 hang.txt"]
    assert "crashed" in why["020 crash.txt"]
    assert "off by one" in why["020 bug.txt"]
    assert "memory" in why["020 greedy.txt"]

    (tmp_path / "cured").touch()
    assert open_index(read_timeout=3).update([docs]).read == 1
    assert parsed()[44:] == ["020 greedy.txt"]
    assert reasons(open_index().update([docs])).keys() == {"020 crash.txt", "020 bug.txt"}


@pytest.mark.skipif(sys.platform != "linux", reason="looks in /proc")
def test_a_kill_keeps_finished_files_and_leaves_no_worker(index, docs, tmp_path):
    write_corpus(docs, notes(20) | {"z hang.txt": "The last note."})
    with start() as script:
        try:
            wait_for(lambda: all(index.passages(str(docs / name)) for name in notes(20)))
            wait_for(lambda: "z hang.txt" in parsed())
        finally:
            script.kill()
    workers = {line.split()[0] for line in (tmp_path / "parsed.log").read_text().splitlines()}
    wait_for(lambda: not any(map(is_running, workers)))
    (tmp_path / "cured").touch()
    update = index.update([docs])
    assert (update.read, update.unchanged) == (1, 20)


def test_indexers_and_searches_share_a_new_index(index, docs, database):
    write_corpus(docs, notes(150))
    with start() as script, ThreadPoolExecutor(2) as pool:
        updates = [pool.submit(index.update, [docs]) for _ in range(2)]
        while not all(update.done() for update in updates):
            assert all("rivers" in hit.passage.text for hit in index.search("rivers", [docs], 5))
            time.sleep(0.05)
        assert script.communicate()[0] == "150\n"
    assert [u.result().read + u.result().unchanged for u in updates] == [150, 150]
    with closing(sqlite3.connect(database)) as db:
        db.execute("INSERT INTO words(words) VALUES ('integrity-check')")
        assert db.execute("SELECT count(*) FROM words('rivers')").fetchone() == (150,)
    assert database.stat().st_mode & 0o777 == 0o600
    assert database.parent.stat().st_mode & 0o777 == 0o700


def test_a_full_disk_is_explained_and_corrupts_nothing(index, docs):
    write_corpus(docs, notes(30, f"Padding {'x' * 150} ends. " * 200))
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))"
    with start(limit) as script:
        assert "free some disk space" in script.communicate()[0]
    update = index.update([docs])
    assert update.read + update.unchanged == 30


@pytest.mark.parametrize("kept", [0, 20_000])
def test_a_damaged_index_is_refused_with_advice(index, docs, database, kept):
    index.update([write_corpus(docs, notes(1))])
    index.close()
    data = database.read_bytes()
    database.write_bytes(data[:kept] + b"\xab" * (len(data) - kept))
    for use in (lambda: index.update([docs]), lambda: index.search("rivers", [docs], 1)):
        with pytest.raises(StoreError, match=r"damaged.*delete that folder"):
            use()


def test_a_newer_format_is_refused(index, docs, database):
    index.update([docs])
    index.close()
    with closing(sqlite3.connect(database)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="upgrade Deep Researcher"):
        index.update([docs])


def test_a_home_that_cannot_be_made(open_index, docs, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match="DEEP_RESEARCHER_HOME"):
        open_index(home=tmp_path / "file/home").update([docs])


class Unloadable:
    def __reduce__(self):
        return os.chdir, ("no such folder",)


def test_a_worker_that_cannot_start_blames_no_file(open_index, docs):
    with pytest.raises(ResearchError, match=r"cannot start a process.*no such folder"):
        open_index(read=Unloadable()).update([write_corpus(docs, notes(2))])
    assert open_index().update([docs]).read == 2


def test_a_module_in_the_users_folder_does_not_break_workers(index, docs, tmp_path):
    write_corpus(tmp_path, {"queue.py": "raise SystemExit", "pickle.py": "raise SystemExit"})
    assert index.update([write_corpus(docs, notes(1))]).read == 1
