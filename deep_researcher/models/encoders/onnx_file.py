"""Writes an ONNX graph. The few protobuf fields used here do not justify the `onnx` package."""

import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

Operand = str | NDArray[Any]
"""The name of a value in the graph, or a constant."""

CONTRIB = "com.microsoft"
_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int32": 6, "int64": 7}
_PAGE = 4096


class GraphWriter:
    """Streams large constants to `weights`, so that a model is never in memory as a whole."""

    def __init__(self, weights: BinaryIO) -> None:
        self._weights = weights
        self._fields: list[bytes] = [_field(2, "encoder")]

    def input(self, name: str, dtype: str, shape: Sequence[int | str]) -> str:
        dims = b"".join(_field(1, _field(2 if isinstance(n, str) else 1, n)) for n in shape)
        tensor = _field(1, _TYPES[dtype]) + _field(2, dims)
        self._fields.append(_field(11, _field(1, name) + _field(2, _field(1, tensor))))
        return name

    def op(
        self, kind: str, *inputs: Operand, domain: str = "", **attributes: float | list[int]
    ) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{kind}_{len(self._fields)}"
        node = [_field(1, name) for name in names]
        node += [_field(2, output), _field(4, kind), _field(7, domain)]
        node += [_field(5, _attribute(name, value)) for name, value in attributes.items()]
        self._fields.append(_field(1, b"".join(node)))
        return output

    def save(self, path: Path, output: str) -> None:
        floats = _field(1, _field(1, _TYPES["float32"]))
        graph = b"".join(self._fields) + _field(12, _field(1, output) + _field(2, floats))
        opsets = _field(8, _field(2, 17)) + _field(8, _field(1, CONTRIB) + _field(2, 1))
        path.write_bytes(_field(1, 8) + opsets + _field(7, graph))

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant_{len(self._fields)}"
        tensor = [_field(1, n) for n in array.shape]
        tensor += [_field(2, _TYPES[array.dtype.name]), _field(8, name)]
        tensor += self._stored(array) if array.nbytes > 16 * _PAGE else [_field(9, array.tobytes())]
        self._fields.append(_field(5, b"".join(tensor)))
        return name

    def _stored(self, array: NDArray[Any]) -> list[bytes]:
        self._weights.write(bytes(-self._weights.tell() % _PAGE))
        place = {
            "location": Path(self._weights.name).name,
            "offset": str(self._weights.tell()),
            "length": str(array.nbytes),
        }
        self._weights.write(array.tobytes())
        entries = [_field(13, _field(1, key) + _field(2, value)) for key, value in place.items()]
        return [*entries, _field(14, 1)]


def ints(*values: int) -> NDArray[np.int64]:
    return np.array(values, np.int64)


def _attribute(name: str, value: float | list[int]) -> bytes:
    if isinstance(value, list):
        return _field(1, name) + b"".join(_field(8, n) for n in value) + _field(20, 7)
    if isinstance(value, int):
        return _field(1, name) + _field(3, value) + _field(20, 2)
    return _field(1, name) + _varint(2 << 3 | 5) + struct.pack("<f", value) + _field(20, 1)


def _field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _varint(value: int) -> bytes:
    value &= (1 << 64) - 1
    out = bytearray()
    while value > 0x7F:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*out, value])
