"""Writes out the language reference that ships inside Python, as documents to research."""

import sys
from pathlib import Path
from pydoc_data.topics import topics


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in topics.items():
        longest = max(text.split("\n\n"), key=len)
        # Many topics are a section of a longer one.
        if not any(longest in other for other in topics.values() if len(other) > len(text)):
            (folder / f"{name}.rst").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
