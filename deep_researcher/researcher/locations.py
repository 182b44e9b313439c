"""What `docs` names, sorted by how each kind is read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from deep_researcher.errors import UsageError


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
