import gzip
import os
import shutil
import time
from dataclasses import astuple

import pytest

from deep_researcher.errors import UsageError
from deep_researcher.evidence import REPORT_MARK
from deep_researcher.sources.index.changes import stamp
from deep_researcher.sources.readers import Limits, read_file
from deep_researcher.sources.readers.passages import split_passages
from tests.helpers import write_corpus
from tests.sources.index.helpers import names, parsed, reasons

OTTERS = "Otters hold hands while they sleep."
HERONS = "Herons stand still in shallow water."


def counts(update):
    return astuple(update)[:3]


def everything(index, *paths):
    return sorted(names(index.search("anything", paths, 100)))


def test_what_is_not_read_is_counted_by_type(index, docs):
    write_corpus(docs, {"a.py": "x = 1", "a.png": "", "in/b.PNG": "", "c.mp3": "", "Makefile": ""})
    update = index.update([docs])
    assert update.read == 1
    assert "not read: 2 .png, 1 .mp3, 1 with no suffix;" in reasons(update)["docs"]


def test_a_file_is_found_by_its_name_and_a_bibliography_comes_last(index, docs):
    write_corpus(docs, {f"{n}.txt": f"The receipt of day {n} is kept." for n in range(30)})
    write_corpus(docs, {"mill_lease.md": f"# Terms\n\n{HERONS}", "b.txt": OTTERS})
    write_corpus(docs, {"c.md": "# References\n\nOtters Hold Hands, 2001."})
    index.update([docs])
    assert "mill_lease.md" in names(index.search("What is in the mill lease?", [docs], 3))
    assert names(index.search("otters hold hands", [docs], 2)) == ["b.txt", "c.md"]


def test_the_same_words_under_two_headings_are_no_copies(index, docs):
    write_corpus(docs, {"a.md": "# Heron\n\nIt lasts a year.\n\n# Tern\n\nIt lasts a year."})
    index.update([docs])
    assert len(index.search("lasts", [docs], 5)) == 2


def test_follows_edits_and_deletions(index, docs):
    write_corpus(docs, {"a.txt": OTTERS, "b.md": HERONS, "c.txt": "Moles dig tunnels."})
    assert counts(index.update([docs])) == (3, 0, 0)
    assert counts(index.update([docs])) == (0, 3, 0)
    write_corpus(docs, {"a.txt": "Badgers live in setts."})
    (docs / "b.md").unlink()
    (docs / "c.txt").touch()
    assert counts(index.update([docs])) == (1, 1, 1)
    texts = {hit.passage.text for hit in index.search("otters herons", [docs], 10)}
    assert texts == {"Badgers live in setts.", "Moles dig tunnels."}
    assert sorted(parsed()) == ["a.txt", "a.txt", "b.md", "c.txt"]


def test_sees_an_edit_that_keeps_the_size_and_the_time(index, docs):
    file = write_corpus(docs, {"a.txt": "The fee is 100 euros."}) / "a.txt"
    time.sleep(0.06)
    index.update([docs])
    before = file.stat()
    file.write_text("The fee is 900 euros.")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    time.sleep(0.06)
    index.update([docs])
    assert index.passages(str(file))[0].text == "The fee is 900 euros."


def test_whole_second_times_are_trusted_only_once_they_are_old():
    def status(age):
        moment = int(time.time() - age) * 10**9
        return os.stat_result([0] * 10, {"st_mtime_ns": moment, "st_ctime_ns": moment})

    assert not stamp(status(0))
    assert stamp(status(5))


def test_a_moved_file_is_not_parsed_again_and_reads_as_if_it_were(index, docs):
    write_corpus(docs, {"old_name.txt": OTTERS, "Birds.md": f"# Birds\n\n{HERONS}"})
    index.update([docs])
    moved = [
        (docs / "old_name.txt").rename(docs / "new_name.v2.txt"),
        (docs / "Birds.md").rename(docs / "notes.md"),
    ]
    assert counts(index.update([docs])) == (0, 2, 2)
    assert len(parsed()) == 2
    for path in moved:
        assert index.passages(str(path)) == split_passages(read_file(path, Limits()))
    assert index.passages(str(docs / "old_name.txt")) == []


def test_a_moved_folder_leaves_nothing_behind(index, docs):
    index.update([write_corpus(docs, {"a.txt": OTTERS})])
    moved = docs.rename(docs.with_name("archive"))
    assert counts(index.update([moved])) == (0, 1, 0)
    assert (everything(index, docs), everything(index, moved)) == ([], ["a.txt"])


def test_two_files_may_swap_names(index, docs):
    index.update([write_corpus(docs, {"a.txt": OTTERS, "b.txt": HERONS})])
    index.update([write_corpus(docs, {"a.txt": HERONS, "b.txt": OTTERS})])
    assert [index.passages(f"{docs}/{n}.txt")[0].text for n in "ab"] == [HERONS, OTTERS]


def test_an_edit_during_parsing_is_not_taken_for_the_old_content(index, docs, tmp_path):
    index.update([write_corpus(docs, {"moving.txt": OTTERS})])
    (tmp_path / "cured").touch()
    index.update([write_corpus(docs, {"moving.txt": OTTERS})])
    assert index.passages(str(docs / "moving.txt"))[0].text == OTTERS


def test_skipped_files_are_listed_every_time_and_parsed_once(index, docs):
    write_corpus(
        docs, {"empty.txt": "", "old.pages": "x", "photo.svg": "x", "main.c": "x", "a.txt": OTTERS}
    )
    first, second = index.update([docs]), index.update([docs])
    assert first.skipped == second.skipped
    assert reasons(first).keys() == {"empty.txt", "old.pages", "docs"}
    assert "save it as .docx" in reasons(first)["old.pages"]
    assert sorted(parsed()) == ["a.txt", "empty.txt", "main.c"]


def test_a_raised_limit_gives_a_skipped_file_another_try(open_index, docs):
    write_corpus(docs, {"big.txt": OTTERS + "\n" * 1_100_000, "a.txt": HERONS})
    assert "max_file_mb" in reasons(open_index(read=None, max_file_mb=1).update([docs]))["big.txt"]
    assert astuple(open_index(read=None).update([docs])) == (1, 1, 0, [])


def test_what_is_not_read(open_index, docs):
    hidden = [
        ".git/a.txt",
        ".notes.txt",
        "~$lock.txt",
        "node_modules/a.md",
        "env/pyvenv.cfg",
        "env/lib/a.txt",
        "data/pages/a.txt",
    ]
    write_corpus(docs, {name: f"{HERONS} {name}" for name in hidden})
    write_corpus(docs, {"RÉSUMÉ 1.TXT": OTTERS, "report.md": f"{REPORT_MARK}\n\n{HERONS}"})
    (docs / "packed.txt.gz").write_bytes(gzip.compress(b"Moles dig tunnels."))
    (docs / "logo.svg.gz").write_bytes(gzip.compress(b"<svg/>"))
    write_corpus(docs.parent, {"outside.txt": HERONS})
    (docs / "loop").symlink_to(docs)
    (docs / "up").symlink_to(docs.parent)
    (docs / "self.txt").symlink_to(docs / "self.txt")
    os.mkfifo(docs / "pipe.txt")
    index = open_index(home=docs / "data")
    assert reasons(index.update([docs])).keys() == {"self.txt", "pipe.txt", "docs"}
    assert everything(index, docs) == ["RÉSUMÉ 1.TXT", "packed.txt.gz"]
    assert "report" in reasons(index.update([docs / "report.md"]))["report.md"]


def test_a_name_that_is_not_unicode_is_listed(index, docs):
    try:
        write_corpus(docs, {os.fsdecode(b"caf\xe9.txt"): OTTERS})
    except OSError:
        pytest.skip("this file system allows no such name")
    assert "rename it" in reasons(index.update([docs]))["caf\ufffd.txt"]


def test_a_search_sees_only_its_paths(index, docs):
    files = ["b/one.txt", "b/in/two.txt", "bc/three.txt", "b/.private/four.txt", "b_%/five.txt"]
    write_corpus(docs, {name: f"Words about {name}." for name in files})
    private = docs / "b/.private"
    assert counts(index.update([docs, docs / "b", private])) == (5, 0, 0)
    assert everything(index, docs / "b") == ["one.txt", "two.txt"]
    assert everything(index, docs / "b", docs / "b/in") == ["one.txt", "two.txt"]
    assert everything(index, docs / "b/one.txt", docs / "b_%") == ["five.txt", "one.txt"]
    assert everything(index) == []
    assert counts(index.update([docs / "b"])) == (0, 2, 0)
    assert everything(index, private) == ["four.txt"]


def test_links_and_relative_paths_name_the_same_files(index, docs, tmp_path):
    write_corpus(docs, {"real/a.txt": OTTERS})
    write_corpus(tmp_path, {"elsewhere/b.txt": HERONS})
    (docs / "alias").symlink_to(docs / "real")
    (docs / "linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "shortcut").symlink_to(docs)
    assert counts(index.update([tmp_path / "shortcut"])) == (2, 0, 0)
    hits = index.search("otters", [docs.relative_to(tmp_path.resolve())], 5)
    assert [hit.passage.source for hit in hits] == [f"{docs}/real/a.txt", f"{docs}/linked/b.txt"]


def test_a_missing_path_is_refused_and_its_files_are_kept(index, docs):
    index.update([write_corpus(docs, {"a.txt": OTTERS})])
    shutil.move(docs, "unplugged")
    with pytest.raises(UsageError, match="check the path"):
        index.update([docs])
    shutil.move("unplugged", docs)
    assert counts(index.update([docs])) == (0, 1, 0)


def test_progress_counts_files(open_index, docs):
    ticks = []
    write_corpus(docs, {f"{n}.txt": f"Note number {n}." for n in range(5)})
    open_index(notify=ticks.append).update([docs])
    assert (ticks[-1].done, ticks[-1].total, ticks[-1].unit) == (5, 5, "files")
