"""The JSONL sets as folders of documents."""

import json
from pathlib import Path
from typing import Any


def write_corpus(rows: list[dict[str, Any]], folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    texts = {f"{row['id']}.md": f"# {row['title']}\n\n{row['text']}\n" for row in rows}
    for left_over in {path.name for path in folder.glob("*.md")} - texts.keys():
        (folder / left_over).unlink()
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def read_rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
