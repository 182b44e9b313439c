"""How well the checker's score ranks supported claims above the rest, on WiCE and SciFact."""

import argparse
import json
import random
import time
from pathlib import Path
from typing import Any

from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever

from benchmarks.corpus import read_rows
from deep_researcher import Researcher

SETS = ("wice", "scifact")


class OneSource(BaseRetriever):
    """Each claim is labelled against its own source, so it must see no other."""

    text: str = ""

    def _get_relevant_documents(self, query: str, **options: Any) -> list[Document]:
        return [Document(self.text, metadata={"source": "source"})]


def check(rows: list[dict]) -> list[tuple[float, bool]]:
    """A claim is as good as its weakest sentence."""
    source, results = OneSource(), []
    with Researcher(sources=[source]) as researcher:
        for row in rows:
            source.text = "\n\n".join(row["source"])
            verdicts = researcher.check(row["claim"])
            score = min((verdict.score for verdict in verdicts), default=0.0)
            results.append((score, {verdict.verdict for verdict in verdicts} == {"supported"}))
    return results


def sample(path: Path, limit: int | None) -> list[dict]:
    rows = read_rows(path)
    random.Random(0).shuffle(rows)
    return rows[:limit]


def auroc(positive: list[float], negative: list[float]) -> float | None:
    wins = [(p > n) + (p == n) / 2 for p in positive for n in negative]
    return _mean(wins)


def measure(rows: list[dict], results: list[tuple[float, bool]]) -> dict:
    pairs = list(zip(rows, results, strict=True))
    true = [result for row, result in pairs if row["label"] == "supported"]
    false = [result for row, result in pairs if row["label"] != "supported"]
    return {
        "claims": len(rows),
        "auroc": auroc([score for score, _ in true], [score for score, _ in false]),
        "supported_passed": _mean([passed for _, passed in true]),
        "others_passed": _mean([passed for _, passed in false]),
    }


def _mean(values: list) -> float | None:
    return round(sum(values) / len(values), 3) if values else None


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds support/")
    parser.add_argument("--limit", type=int, help="a fixed random sample of each set")
    args = parser.parse_args(argv)
    folder = args.data / "support" if (args.data / "support").is_dir() else args.data
    results = {}
    for name in SETS:
        if not (path := folder / f"{name}.jsonl").is_file():
            parser.error(f"there is no {path}")
        rows, started = sample(path, args.limit), time.monotonic()
        results[name] = measure(rows, check(rows))
        results[name]["seconds"] = round(time.monotonic() - started, 1)
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
