"""A safetensors checkpoint, read a piece at a time."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
_DTYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class Weights:
    """Tensors by name, without the prefix that names the architecture."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            self._start = 8 + int.from_bytes(file.read(8), "little")
            if self._start > path.stat().st_size:
                raise ValueError(f"{path.name} is not a safetensors file")
            header = json.loads(file.read(self._start - 8))
        header.pop("__metadata__", None)
        self._entries: dict[str, Any] = {_short(name): entry for name, entry in header.items()}

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def __getitem__(self, name: str) -> Floats:
        entry = self._entries[name]
        begin, end = entry["data_offsets"]
        with self._path.open("rb") as file:
            file.seek(self._start + begin)
            return _floats(file.read(end - begin), entry["dtype"]).reshape(entry["shape"])

    def rows(self, name: str, indices: Sequence[int]) -> Floats:
        """Rows of a table that is left on disk: a vocabulary is often most of a model."""
        entry = self._entries[name]
        begin, end = entry["data_offsets"]
        size = (end - begin) // entry["shape"][0]
        pieces = []
        with self._path.open("rb", buffering=0) as file:
            for index in indices:
                file.seek(self._start + begin + index * size)
                pieces.append(file.read(size))
        return _floats(b"".join(pieces), entry["dtype"]).reshape(len(indices), entry["shape"][1])


def _short(name: str) -> str:
    name = name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
    return re.sub(r"^(?:bert|roberta|deberta)\.", "", name)


def _floats(data: bytes, dtype: str) -> Floats:
    array = np.frombuffer(data, _DTYPES[dtype])
    if dtype == "BF16":
        return (array.astype(np.uint32) << 16).view(np.float32)
    return array.astype(np.float32)
