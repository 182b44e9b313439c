"""How well the checker tells supported claims from the rest, on WiCE and SciFact.

Its weights are fitted on every other claim, so it is measured on the ones between.
"""

import argparse
import json
import random
import time
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever

from benchmarks.corpus import read_rows
from deep_researcher import Researcher
from deep_researcher.verify import claims

SETS = ("wice", "scifact")
RIDGE = 0.3


class OneSource(BaseRetriever):
    """Each claim is labelled against its own source, so it must see no other."""

    text: str = ""

    def _get_relevant_documents(self, query: str, **options: Any) -> list[Document]:
        return [Document(self.text, metadata={"source": "source"})]


def check(row: dict, source: OneSource, researcher: Researcher) -> tuple[float, bool]:
    """A claim is as good as its weakest sentence."""
    source.text = "\n\n".join(row["source"])
    verdicts = researcher.check(row["claim"])
    score = min((verdict.score for verdict in verdicts), default=0.0)
    return score, {verdict.verdict for verdict in verdicts} == {"supported"}


def sample(path: Path, limit: int | None) -> list[dict]:
    rows = read_rows(path)
    random.Random(0).shuffle(rows)
    return rows[:limit]


def fitted(rows: list[dict], source: OneSource, researcher: Researcher) -> dict[str, float]:
    """A logistic regression on the signals of each claim's weakest sentence."""
    found, labels = [], []
    read = claims.signals
    for row in rows:
        own: list[dict[str, float]] = []

        def recorded(*args: Any, own: list = own) -> claims.Signals:
            own.append((signals := read(*args)).values)
            return signals

        with patch.object(claims, "signals", recorded):
            check(row, source, researcher)
        if own:
            found.append(min(own, key=lambda values: values["entailment"]))
            labels.append(row["label"] == "supported")
    x, weights = np.array([list(values.values()) for values in found]), np.zeros(len(found[0]))
    for _ in range(30):
        chance = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * (chance * (1 - chance))) @ x + RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, x.T @ (chance - labels) + RIDGE * weights)
    return dict(zip(found[0], weights.round(2).tolist(), strict=True))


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
    parser.add_argument("--fit", action="store_true", help="print new weights for the checker")
    args = parser.parse_args(argv)
    folder = args.data / "support" if (args.data / "support").is_dir() else args.data
    paths = {name: folder / f"{name}.jsonl" for name in SETS}
    if missing := [path for path in paths.values() if not path.is_file()]:
        parser.error(f"there is no {missing[0]}")
    sets = {name: sample(path, args.limit) for name, path in paths.items()}
    source, results = OneSource(), {}
    with Researcher(sources=[source]) as researcher:
        if args.fit:
            results = fitted(
                [row for rows in sets.values() for row in rows[::2]], source, researcher
            )
        for name, rows in () if args.fit else sets.items():
            held_out, started = rows[1::2], time.monotonic()
            results[name] = measure(held_out, [check(row, source, researcher) for row in held_out])
            results[name]["seconds"] = round(time.monotonic() - started, 1)
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
