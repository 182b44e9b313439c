"""Files from the Hugging Face hub. What is cached is found with no connection at all."""

from __future__ import annotations

import contextlib
import errno
import io
import logging
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from deep_researcher.errors import ModelError
from deep_researcher.protocols import Notify, Progress
from deep_researcher.settings import cache_dir

_REFUSALS = (401, 403, 404)
_STALE_SECONDS = 3600
_WORTH_A_BAR = 10_000_000


class NotOnHub(ModelError):
    """The hub has no such file, or will not give it to this user."""


class _Absent(NotOnHub):
    """Unlike a refusal, which may come from a proxy, this holds on any network."""


class Refused(NotOnHub):
    """The file may well be there, for another user or on another network."""


def fetch(repo: str, filename: str, *, offline: bool, notify: Notify) -> Path:
    if path := cached(repo, filename):
        return path
    note = _absence_note(repo, filename)
    # A repository that gave us nothing is asked again, as the user may have logged in since.
    if note.exists() and cached_files(repo):
        raise NotOnHub(
            f"Hugging Face did not give {filename} of {repo}; check the name, "
            f"or delete {note} to ask again"
        )
    try:
        with _online(repo, filename, offline):
            from huggingface_hub import hf_hub_download

            _remove_stale_parts(repo)
            bar = _bar(f"Downloading {repo} ({filename})", notify)
            return Path(hf_hub_download(repo, filename, tqdm_class=bar))
    except _Absent:
        # With a read-only cache, the only loss is that the hub is asked again.
        with contextlib.suppress(OSError):
            note.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            note.touch(mode=0o600)
        raise


def cached(repo: str, filename: str) -> Path | None:
    # `local_files_only=True` would still contact the hub.
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(repo, filename)
    except ValueError:
        raise NotOnHub(f"{repo!r} is not a Hugging Face model; write it as OWNER/NAME") from None
    if isinstance(found, str):
        return Path(found)
    # Asking for one more file moves the cache to the newest revision, which may be empty.
    older = (snapshot / filename for snapshot in _snapshots(repo))
    return next((path for path in older if path.is_file()), None)


def cached_files(repo: str) -> list[str]:
    return sorted(
        {
            path.relative_to(snapshot).as_posix()
            for snapshot in _snapshots(repo)
            for path in snapshot.rglob("*")
            if path.is_file()
        }
    )


def list_files(repo: str, *, offline: bool) -> list[str]:
    """Always asks the hub."""
    with _online(repo, "the files", offline):
        from huggingface_hub import model_info

        return [file.rfilename for file in model_info(repo, timeout=30).siblings or ()]


def check_available(repo: str, filename: str) -> None:
    """Asks the hub whether it would give a file, without downloading it."""
    with _online(repo, filename, offline=False):
        from huggingface_hub import get_hf_file_metadata, hf_hub_url

        get_hf_file_metadata(hf_hub_url(repo, filename), timeout=30)


def _folder(repo: str) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE) / f"models--{repo.replace('/', '--')}"


def _snapshots(repo: str) -> list[Path]:
    return sorted(_folder(repo).glob("snapshots/*"), key=lambda path: -path.stat().st_mtime)


def _absence_note(repo: str, filename: str) -> Path:
    # The first folder of notes also held refusals, so it is not trusted.
    return cache_dir() / "absent-2" / quote(f"{repo}/{filename}", safe="")


def _remove_stale_parts(repo: str) -> None:
    """A killed download leaves a part that the hub's client never resumes or removes."""
    for part in _folder(repo).glob("blobs/*.incomplete"):
        with contextlib.suppress(FileNotFoundError):
            if time.time() - part.stat().st_mtime > _STALE_SECONDS:
                part.unlink()


@contextlib.contextmanager
def _online(repo: str, what: str, offline: bool) -> Iterator[None]:
    if offline:
        raise ModelError(
            f"{repo} ({what}) is not downloaded yet, and offline forbids it; "
            "run once without --offline"
        )
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY = True
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    except Exception as error:
        # The client raises its own errors, its HTTP library's and its native downloader's.
        if type(error).__module__.startswith("deep_researcher"):
            raise
        raise _translate(error, repo, what) from error
    finally:
        logger.setLevel(level)


def _translate(error: Exception, repo: str, what: str) -> ModelError:
    for link in (error, error.__cause__):
        status = getattr(getattr(link, "response", None), "status_code", None)
        if status in _REFUSALS:
            return (_Absent if status == 404 else Refused)(
                f"Hugging Face did not give {what} of {repo} (HTTP {status}); check the name "
                "and any proxy or mirror, or run `hf auth login` if the model is gated"
            )
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS):
        return ModelError(
            f"cannot save {repo} in {_folder(repo).parent}: {error.strerror}; "
            "make room there, or set HF_HOME to another folder"
        )
    cause = str(error.__cause__ or error).strip().partition("\n")[0][:160] or type(error).__name__
    return ModelError(
        f"cannot download {what} of {repo} from Hugging Face ({cause}); "
        "check the connection and run again"
    )


def _bar(message: str, notify: Notify) -> Any:
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        monitor_interval = 0

        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **{**options, "file": io.StringIO(), "disable": False})

        def display(self, *args: Any, **options: Any) -> None:
            if (total := int(self.total or 0)) >= _WORTH_A_BAR:
                notify(Progress(message, min(int(self.n), total), total, "bytes"))

        def update_transfer(self, amount: int = 0) -> None:
            """Having this method stops the Xet downloader from opening a second bar."""

        def set_transfer_postfix_str(self, *args: Any, **options: Any) -> None:
            pass

    return Bar
