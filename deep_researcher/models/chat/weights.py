"""Finds the GGUF file for an `hf:` model: in the cache, on the hub, or by converting it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from deep_researcher.errors import ModelError
from deep_researcher.models import hub
from deep_researcher.protocols import Notify
from deep_researcher.settings import cache_dir

_QUANTS = ("q4_k_m", "q4_0", "q4_k_s", "q5_k_m", "q4", "q5", "q6", "q8", "q3", "f16")
_SHARD = re.compile(r"-00001-of-(\d{5})\.gguf$")
_DESCRIPTIONS = ("config.json", "tokenizer.json", "tokenizer_config.json")


def cached_weights(name: str) -> Path | None:
    repo, filename = _split(name)
    if not filename and (path := _converted(repo)).is_file():
        return path
    if not (filename := filename or choose_gguf(hub.cached_files(repo)) or ""):
        return None
    paths = [hub.cached(repo, shard) for shard in _shards(filename)]
    return paths[0] if all(paths) else None


def fetch_weights(name: str, *, offline: bool, notify: Notify) -> Path:
    if path := cached_weights(name):
        return path
    repo, filename = _split(name)
    if not filename:
        files = hub.cached_files(repo)
        if not {*_DESCRIPTIONS, "model.safetensors"} <= set(files):
            files = hub.list_files(repo, offline=offline)
        if not (filename := choose_gguf(files) or ""):
            return _convert_once(repo, files, offline, notify)
    paths = [hub.fetch(repo, shard, offline=offline, notify=notify) for shard in _shards(filename)]
    return paths[0]


def choose_gguf(files: Sequence[str]) -> str | None:
    def rank(file: str) -> tuple[int, int, str]:
        found = (place for place, quant in enumerate(_QUANTS) if quant in file.lower())
        return next(found, len(_QUANTS)), len(file), file

    models = [
        file
        for file in files
        if file.lower().endswith(".gguf")
        and not re.search("mmproj|imatrix", file.lower())
        and ("-of-0" not in file or _SHARD.search(file))
    ]
    return min(models, key=rank, default=None)


def _split(name: str) -> tuple[str, str]:
    owner, repo, *rest = name.split("/")
    return f"{owner}/{repo}", "/".join(rest)


def _shards(filename: str) -> list[str]:
    if not (match := _SHARD.search(filename)):
        return [filename]
    stem = filename[: match.start()]
    return [f"{stem}-{n:05}-of-{match[1]}.gguf" for n in range(1, int(match[1]) + 1)]


def _converted(repo: str) -> Path:
    # The folder's number is the converter's format: a new one converts afresh.
    return cache_dir() / "gguf-1" / f"{repo.replace('/', '--')}.gguf"


def _convert_once(repo: str, listed: Sequence[str], offline: bool, notify: Notify) -> Path:
    from filelock import FileLock

    from deep_researcher.models.chat import convert

    weights = [file for file in listed if re.fullmatch(r"model[\w-]*\.safetensors", file)]
    target = _converted(repo)
    part = target.with_suffix(".part")

    def fetch(names: Sequence[str]) -> dict[str, Path]:
        return {name: hub.fetch(repo, name, offline=offline, notify=notify) for name in names}

    try:
        if not weights or not set(_DESCRIPTIONS) <= set(listed):
            raise convert.Unconvertible("it has neither a GGUF file nor a safetensors chat model")
        files = fetch([*_DESCRIPTIONS, *({"chat_template.jinja"} & set(listed))])
        convert.check_convertible(files)
        files |= fetch(weights)
        cache_dir().mkdir(parents=True, exist_ok=True, mode=0o700)
        target.parent.mkdir(exist_ok=True, mode=0o700)
        with FileLock(target.with_suffix(".lock"), mode=0o600):
            if not target.is_file():
                try:
                    part.touch(mode=0o600)
                    convert.convert(files, part, f"Converting {repo}, once", notify)
                    part.replace(target)
                finally:
                    part.unlink(missing_ok=True)
    except convert.Unconvertible as error:
        raise ModelError(
            f"cannot run {repo}: {error}; choose a GGUF repository, often named {repo}-GGUF"
        ) from error
    except OSError as error:
        raise ModelError(
            f"cannot write {target}: {error.strerror or error}; make room there and run again"
        ) from error
    except (ValueError, LookupError, TypeError) as error:
        raise ModelError(
            f"the files of {repo} are damaged or unusual ({error!r:.100}); "
            f"run `hf cache rm model/{repo}` and try again, or choose a GGUF repository"
        ) from error
    return target
