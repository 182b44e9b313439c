"""How well the checker's score ranks supported claims above the rest, on WiCE and SciFact."""

import argparse
import json
import random
import time
from pathlib import Path

from deep_researcher.evidence import Passage, Verdict
from deep_researcher.models.encoders import Encoders
from deep_researcher.settings import Settings
from deep_researcher.verify.checker import Checker

SETS = ("wice", "scifact")


def check(rows: list[dict]) -> list[Verdict]:
    """Each row's source is a document and its claim a one-sentence draft."""
    checker = Checker(Encoders(Settings()).entailer)
    return checker.check_all([(row["claim"], [document(row)]) for row in rows])


def document(row: dict) -> Passage:
    return Passage("source", "", "\n\n".join(row["source"]))


def sample(path: Path, limit: int | None) -> list[dict]:
    with path.open(encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    random.Random(0).shuffle(rows)
    return rows[:limit]


def auroc(positive: list[float], negative: list[float]) -> float | None:
    wins = [(p > n) + (p == n) / 2 for p in positive for n in negative]
    return _mean(wins)


def measure(rows: list[dict], verdicts: list[Verdict]) -> dict:
    pairs = list(zip(rows, verdicts, strict=True))
    true = [verdict for row, verdict in pairs if row["label"] == "supported"]
    false = [verdict for row, verdict in pairs if row["label"] != "supported"]
    return {
        "claims": len(rows),
        "auroc": auroc([v.score for v in true], [v.score for v in false]),
        "supported_passed": _mean([v.verdict == "supported" for v in true]),
        "others_passed": _mean([v.verdict == "supported" for v in false]),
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
