"""What `docs` names, sorted by how each kind is read."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from deep_researcher.errors import UsageError

_LITTER = ("thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Locations:
    files: list[Path] = field(default_factory=list)
    archives: list[Path] = field(default_factory=list)
    urls: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, docs: Sequence[str]) -> "Locations":
        found = cls()
        for name in dict.fromkeys(docs):
            if name.lower().startswith(("http://", "https://")):
                found.urls.append(name)
            else:
                path = _existing(name)
                is_archive = path.suffix.lower() == ".zim" and path.is_file()
                (found.archives if is_archive else found.files).append(path)
        return found

    @property
    def all(self) -> list[str]:
        return [*map(str, self.files), *map(str, self.archives), *self.urls]


def absence(doc: str) -> str:
    """Why a path gives nothing to read, as a drive that is unplugged does. Empty if all is well."""
    if "://" in doc or os.path.isfile(doc):  # noqa: PTH113, as Path.is_file raises when forbidden
        return ""
    if not os.path.isdir(doc):  # noqa: PTH112
        return f"{doc} is not there"
    for folder, inner, files in os.walk(doc):
        inner[:] = [name for name in inner if not name.startswith(".")]
        links = [name for name in inner if Path(folder, name).is_symlink()]
        if links or any(not name.startswith(".") and name.lower() not in _LITTER for name in files):
            return ""
    return f"{doc} holds no files"


def require_present(docs: Sequence[str], cited: Collection[str]) -> None:
    """One file that has gone withdraws its claims. A whole folder is only out of reach."""
    absent = {doc: why for doc in docs if (why := absence(doc))}
    for doc, why in absent.items():
        if not (held := [source for source in cited if Path(source).is_relative_to(doc)]):
            continue
        if held != [doc] or len(absent) == len(docs) or absence(str(Path(doc).parent)):
            raise UsageError(
                f"{why}, so the claims that cite it cannot be checked; "
                "connect its drive or put it back, or start a new run"
            )


def _existing(name: str) -> Path:
    if not name.strip():
        raise UsageError("--docs is empty; give it a folder, a file or an http(s) URL")
    try:
        return Path(name).expanduser().resolve(strict=True)
    except (OSError, RuntimeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise UsageError(
            f"cannot open {name}: {cause}; give --docs a folder, a file or an http(s) URL"
        ) from None
