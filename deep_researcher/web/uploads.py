"""Files that were dropped on the page. They stay as long as a run reads from them."""

import os
import re
import secrets
import shutil
import time
import unicodedata
from collections.abc import AsyncIterator, Collection
from itertools import count
from pathlib import Path

from deep_researcher.errors import StoreError
from deep_researcher.web.access import Refusal
from deep_researcher.web.schemas import Upload

_MOST_FILES = 5000
_LONGEST_NAME = 200
_SPARE_BYTES = 200_000_000
_UNCLAIMED_SECONDS = 24 * 3600
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


class Uploads:
    def __init__(self, folder: Path, max_file_mb: int) -> None:
        self._root = folder.resolve()
        self._max_mb = max_file_mb

    def folder(self, upload: str) -> Path:
        if not (path := self._root / upload).is_dir():
            raise Refusal(404, "there is no such upload; add the files again")
        return path

    async def add(self, upload: str | None, name: str, body: AsyncIterator[bytes]) -> Upload:
        name = _safe_name(name)
        try:
            self._root.mkdir(mode=0o700, exist_ok=True)
            folder = self.folder(upload) if upload else self._root / secrets.token_hex(8)
            if upload and sum(1 for _ in folder.iterdir()) >= _MOST_FILES:
                raise Refusal(413, f"that is over {_MOST_FILES} files; name their folder instead")
            draft = self._root / f".{secrets.token_hex(8)}.tmp"
            try:
                await self._receive(name, body, draft)
                folder.mkdir(mode=0o700, exist_ok=True)
                return Upload(upload=folder.name, name=draft.rename(_free(folder / name)).name)
            finally:
                draft.unlink(missing_ok=True)
        except OSError as error:
            raise StoreError(
                f"cannot keep {name} in {self._root}: {error.strerror}; fix that and try again"
            ) from error

    def sweep(self, used: Collection[str], released: Collection[str] = ()) -> None:
        """Removes what no run uses, once it is a day old or a deleted run has released it."""
        for path in self._root.glob("*"):
            is_old = time.time() - path.stat().st_mtime > _UNCLAIMED_SECONDS
            in_use = any(Path(doc).is_relative_to(path) for doc in used)
            if (is_old or str(path) in released) and not in_use:
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    async def _receive(self, name: str, body: AsyncIterator[bytes], draft: Path) -> None:
        room = shutil.disk_usage(self._root).free - _SPARE_BYTES
        with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            async for chunk in body:
                size = file.tell() + len(chunk)
                if size > self._max_mb * 1_000_000:
                    raise Refusal(
                        413, f"{name} is over {self._max_mb} MB; raise the max_file_mb setting"
                    )
                if size > room:
                    raise Refusal(507, f"the disk has no room for {name}; free some space")
                file.write(chunk)


def _safe_name(given: str) -> str:
    name = re.sub(r'[<>:"|?*]', "_", unicodedata.normalize("NFC", given)).strip().rstrip(". ")
    controls = any(unicodedata.category(c) in ("Cc", "Cs") for c in name)
    if not name or controls or name.startswith(".") or re.search(r"[/\\]", name):
        raise Refusal(400, f"{given[:80]!r} is not a plain file name; rename the file")
    if len(name.encode()) > _LONGEST_NAME:
        raise Refusal(400, f"the name {name[:40]}… is too long; rename the file")
    return f"_{name}" if _DEVICE.match(name) else name


def _free(path: Path) -> Path:
    """Never one that exists, which a run may have cited."""
    names = (path.with_stem(f"{path.stem} ({n})") if n > 1 else path for n in count(1))
    return next(name for name in names if not name.exists())
