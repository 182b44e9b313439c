"""How indexing scales, against a bare script that reads the same files into SQLite FTS5.

Each measurement runs in a process of its own and is timed from after its imports.
"""

import argparse
import gzip
import json
import re
import resource
import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

QUERIES = (
    "How does an RCU grace period end?",
    "memory limits of a control group",
    "What does the kernel do when a device driver fails to probe?",
    "ext4 journal checksums",
    "rules for submitting a patch",
)
_PARAGRAPH_END = re.compile(rb"(?<=[a-z])\.\n\n")

Figures = dict[str, float]


def main(argv: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        files = write_corpus(options.data, work / "small", 1)
        bare = _alone(bare_script, work / "small", work / "paragraphs.sqlite", True)
        whole = _alone(bare_script, work / "small", work / "files.sqlite", False)
        small = _alone(product, work / "small", work / "small-home")
        write_corpus(options.data, work / "large", options.times)
        large = _alone(product, work / "large", work / "large-home")
    first = small["index_seconds"]
    figures = {
        "files": files,
        "times": options.times,
        "bare_script": {"row_per_paragraph": bare, "row_per_file": whole},
        "corpus": small,
        "larger_corpus": large,
        "index_over_bare_paragraphs": round(first / bare["seconds"], 2),
        "index_over_bare_files": round(first / whole["seconds"], 2),
        "reindex_share": round(small["reindex_seconds"] / first, 3),
        "larger_over_corpus": round(large["index_seconds"] / first, 2),
    }
    print(json.dumps(figures, indent=2))
    return 0


def write_corpus(data: Path, folder: Path, copies: int) -> int:
    """Copies differ in every file and most paragraphs, so that none is recognised as a copy."""
    sources = sorted(data.rglob("*.rst.gz")) or sorted([*data.rglob("*.rst"), *data.rglob("*.txt")])
    if not sources:
        raise SystemExit(f"{data} holds no reST files; give the folder of Debian's linux-doc-6.1")
    for source in sources:
        text = source.read_bytes()
        text = gzip.decompress(text) if source.suffix == ".gz" else text
        for copy in range(copies):
            path = folder / str(copy) / str(source.relative_to(data)).removesuffix(".gz")
            path.parent.mkdir(parents=True, exist_ok=True)
            marked = _PARAGRAPH_END.sub(b" (ed%d).\n\n" % copy, text) + b"\n.. ed%d\n" % copy
            path.write_bytes(marked if copy else text)
    return len(sources)


def bare_script(docs: Path, database: Path, by_paragraph: bool) -> Figures:
    started, cpu = time.perf_counter(), _cpu()
    db = sqlite3.connect(database)
    db.execute("CREATE VIRTUAL TABLE docs USING fts5(path UNINDEXED, text, tokenize='porter')")
    for path in filter(Path.is_file, docs.rglob("*")):
        name, text = str(path), path.read_text(encoding="utf-8", errors="replace")
        rows = [(name, part) for part in text.split("\n\n")] if by_paragraph else [(name, text)]
        db.executemany("INSERT INTO docs VALUES (?, ?)", rows)
    db.commit()
    db.close()
    seconds = time.perf_counter() - started
    return {"seconds": round(seconds, 2), "cpu_seconds": round(_cpu() - cpu, 2)}


def product(docs: Path, home: Path) -> Figures:
    from deep_researcher import Researcher, Settings
    from deep_researcher.settings import cpu_count

    with tempfile.TemporaryDirectory() as empty:  # imports are lazy, so this is the start-up
        Researcher(Settings(docs=[empty], home=home)).index()
    researcher = Researcher(Settings(docs=[docs], home=home))
    cpu = _cpu()
    figures = {"index_seconds": _timed(researcher.index), "index_cpu_seconds": _cpu() - cpu}
    figures["reindex_seconds"] = _timed(researcher.index)
    figures["first_search_seconds"] = _timed(lambda: researcher.search("loading the embedder"))
    for name in ("new_query", "repeated_query"):
        seconds = [_timed(lambda q=query: researcher.search(q)) for query in QUERIES]
        figures[f"{name}_median_seconds"] = statistics.median(seconds)
        figures[f"{name}_longest_seconds"] = max(seconds)
    workers = cpu_count() * _peak_mb(resource.RUSAGE_CHILDREN)
    figures["peak_mb_at_most"] = _peak_mb(resource.RUSAGE_SELF) + workers
    figures["disk_mb"] = sum(p.stat().st_size for p in home.rglob("*") if p.is_file()) / 1e6
    return {name: round(value, 3) for name, value in figures.items()}


def _alone(measure: Callable[..., Figures], *arguments: object) -> Figures:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as process:
        return process.submit(measure, *arguments).result()


def _timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _cpu() -> float:
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _peak_mb(who: int) -> float:
    return resource.getrusage(who).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="/usr/share/doc/linux-doc-6.1")
    parser.add_argument("--times", type=int, default=10, help="the size of the larger corpus")
    return parser


if __name__ == "__main__":
    sys.exit(main())
