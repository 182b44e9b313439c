"""BERT, RoBERTa and DeBERTa-v3 as ONNX graphs with 8-bit weights, built from a checkpoint.

A graph takes one sequence, already looked up in the embedding tables. With no padding there is no
mask, no wasted work, and no way for one text to change the result of another.
"""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from deep_researcher.models.encoders.onnx_file import CONTRIB, GraphWriter, ints
from deep_researcher.models.encoders.weights import Floats, Weights

Config = Mapping[str, Any]
Head = Literal["states", "labels", "spans"]

GRAPH = "model.onnx"
_ROBERTAS = ("roberta", "xlm-roberta", "camembert")
_BLOCK = 64
_STEP = np.array(1 / 127, np.float32)
_ZERO = np.array(128, np.uint8)
_TINY = np.array(1e-12, np.float32)


def can_build(config: Config) -> bool:
    if config.get("hidden_act") != "gelu":
        return False
    if _is_deberta(config):
        return bool(
            config.get("share_att_key")
            and config.get("position_buckets", 0) > 0
            and config.get("norm_rel_ebd") == "layer_norm"
            and "c2p" in config["pos_att_type"]
            and "p2c" in config["pos_att_type"]
            and not config.get("conv_kernel_size")
        )
    absolute = config.get("position_embedding_type", "absolute") == "absolute"
    return absolute and config.get("model_type") in ("bert", *_ROBERTAS)


def build(config: Config, weights: Weights, head: Head, folder: Path) -> None:
    with (folder / "weights.bin").open("wb") as file:
        graph = GraphWriter(file)
        graph.save(folder / GRAPH, _Builder(graph, config, weights).model(head))


def inputs(
    config: Config, weights: Weights, ids: Sequence[int], type_ids: Sequence[int]
) -> dict[str, NDArray[Any]]:
    embedded = weights.rows("embeddings.word_embeddings.weight", ids)
    if config.get("position_biased_input", True):
        first = config["pad_token_id"] + 1 if config["model_type"] in _ROBERTAS else 0
        places = range(first, first + len(ids))
        embedded += weights.rows("embeddings.position_embeddings.weight", places)
    if kinds := config.get("type_vocab_size", 0):
        table = weights["embeddings.token_type_embeddings.weight"]
        embedded += table[np.minimum(type_ids, kinds - 1)]
    return {"embedded": embedded, **(_distances(config, len(ids)) if _is_deberta(config) else {})}


def _is_deberta(config: Config) -> bool:
    return config.get("model_type") == "deberta-v2"


def _distances(config: Config, length: int) -> dict[str, NDArray[Any]]:
    """Each pair of tokens' bucket of relative distance, within the range that the text uses."""
    span = config["position_buckets"]
    middle = span // 2
    farthest = max(config.get("max_relative_positions", 0), 0) or config["max_position_embeddings"]
    offsets = np.arange(1 - length, length)
    far = np.log(np.maximum(abs(offsets), middle) / middle) / np.log((farthest - 1) / middle)
    buckets = np.sign(offsets) * (np.minimum(abs(offsets), middle) + np.ceil(far * (middle - 1)))
    rows = np.clip(buckets + span, 0, 2 * span - 1).astype(np.int32)
    places = np.arange(length)
    distance = (rows - rows[0])[places[:, None] - places + length - 1]
    return {"distance": distance, "nearest": ints(rows[0]), "farthest": ints(rows[-1] + 1)}


def _hadamard(size: int) -> Floats:
    signs = np.bitwise_count(np.arange(size)[:, None] & np.arange(size)) % 2
    return np.array(np.where(signs, -1, 1) / math.sqrt(size), np.float32)


class _Builder:
    def __init__(self, graph: GraphWriter, config: Config, weights: Weights) -> None:
        self._graph, self._config, self._weights = graph, config, weights
        self._op = graph.op
        self._heads: int = config["num_attention_heads"]
        self._width: int = config["hidden_size"]
        self._epsilon = float(config["layer_norm_eps"])
        self._quantized: dict[str, tuple[str, str]] = {}
        self._relative = _is_deberta(config)
        self._scale = np.float32((self._width / self._heads * (3 if self._relative else 1)) ** -0.5)

    def model(self, head: Head) -> str:
        states = self._graph.input("embedded", "float32", ["tokens", self._width])
        states = self._norm(states, "embeddings.LayerNorm")
        distance = self._distance() if self._relative else ""
        layers = self._config["num_hidden_layers"]
        for n in range(layers):
            # A label is read from the first token alone, so the last layer computes no other.
            first_only = head == "labels" and n == layers - 1
            states = self._layer(states, f"encoder.layer.{n}", distance, first_only)
        if head == "spans":
            return self._exact(states, "qa_outputs")
        return self._labels(states) if head == "labels" else states

    def _distance(self) -> str:
        self._graph.input("nearest", "int64", [1])
        self._graph.input("farthest", "int64", [1])
        distance = self._graph.input("distance", "int32", ["tokens", "tokens"])
        return self._op("Expand", distance, ints(self._heads, 1, 1))

    def _labels(self, first: str) -> str:
        if "classifier.out_proj.weight" in self._weights:
            pooled = self._op("Tanh", self._exact(first, "classifier.dense"))
            return self._exact(pooled, "classifier.out_proj")
        pooled = self._exact(first, "pooler.dense")
        pooled = self._gelu(pooled) if self._relative else self._op("Tanh", pooled)
        return self._exact(pooled, "classifier")

    def _layer(self, states: str, name: str, distance: str, first_only: bool) -> str:
        asking = states
        if first_only:
            asking = self._op("Slice", states, ints(0), ints(1), ints(0))
            distance = distance and self._op("Slice", distance, ints(0), ints(1), ints(1))
        attended = self._attention(asking, states, f"{name}.attention.self", distance)
        states = self._residual(attended, asking, f"{name}.attention.output")
        wide = self._gelu(self._linear(states, f"{name}.intermediate.dense"))
        return self._residual(wide, states, f"{name}.output")

    def _attention(self, asking: str, states: str, name: str, distance: str) -> str:
        suffix = "_proj" if self._relative else ""
        query = self._split(self._linear(asking, f"{name}.query{suffix}"), [1, 0, 2])
        key = self._split(self._linear(states, f"{name}.key{suffix}"), [1, 2, 0])
        value = self._split(self._linear(states, f"{name}.value{suffix}"), [1, 0, 2])
        scores = self._op("MatMul", query, key)
        if self._relative:
            to_place = self._op("MatMul", query, self._places(f"{name}.key_proj", (1, 2, 0)))
            from_place = self._op("MatMul", self._places(f"{name}.query_proj", (1, 0, 2)), key)
            scores = self._op("Add", scores, self._op("GatherElements", to_place, distance, axis=2))
            by_place = self._op("GatherElements", from_place, distance, axis=1)
            scores = self._op("Add", scores, by_place)
        shares = self._op("Softmax", self._op("Mul", scores, np.array(self._scale)), axis=-1)
        mixed = self._op("Transpose", self._op("MatMul", shares, value), perm=[1, 0, 2])
        return self._op("Reshape", mixed, ints(-1, self._width))

    def _places(self, projection: str, order: tuple[int, int, int]) -> str:
        """Relative positions as keys or queries. They depend on no text, so are computed here."""
        table = self._weights["encoder.rel_embeddings.weight"]
        table -= table.mean(axis=1, keepdims=True)
        table /= np.sqrt(table.var(axis=1, keepdims=True) + self._epsilon)
        gain, shift = self._pair("encoder.LayerNorm")
        weight, bias = self._pair(projection)
        projected = ((table * gain + shift) @ weight.T + bias).reshape(len(table), self._heads, -1)
        axis = ints(order.index(0))
        return self._op("Slice", projected.transpose(order), "nearest", "farthest", axis)

    def _split(self, states: str, order: list[int]) -> str:
        by_head = self._op("Reshape", states, ints(-1, self._heads, self._width // self._heads))
        return self._op("Transpose", by_head, perm=order)

    def _residual(self, states: str, skipped: str, name: str) -> str:
        total = self._op("Add", self._linear(states, f"{name}.dense"), skipped)
        return self._norm(total, f"{name}.LayerNorm")

    def _norm(self, states: str, name: str) -> str:
        return self._op("LayerNormalization", states, *self._pair(name), epsilon=self._epsilon)

    def _gelu(self, states: str) -> str:
        return self._op("Gelu", states, domain=CONTRIB)

    def _exact(self, states: str, name: str) -> str:
        return self._op("Gemm", states, *self._pair(name), transB=1)

    def _linear(self, states: str, name: str) -> str:
        weight, bias = self._pair(name)
        width = weight.shape[1]
        rotation = _hadamard(math.gcd(width, _BLOCK))
        weight = (weight.reshape(-1, len(rotation)) @ rotation).reshape(-1, width)
        # Seven bits of weight, or pairs of products overflow 16 bits on a CPU without VNNI.
        scales = np.maximum(abs(weight).max(axis=1), _TINY) / np.float32(63)
        packed = np.rint(weight.T / scales).astype(np.int8)
        if states not in self._quantized:
            self._quantized[states] = self._quantize(states, rotation, width)
        small, peak = self._quantized[states]
        operands = small, packed, _STEP, scales, _ZERO
        product = self._op("MatMulIntegerToFloat", *operands, domain=CONTRIB)
        return self._op("Add", self._op("Mul", product, peak), bias)

    def _quantize(self, states: str, rotation: Floats, width: int) -> tuple[str, str]:
        """Bytes and a scale for each token.

        A few huge activations would leave the rest no precision, which ruins DeBERTa. A rotation,
        which the weights undo, first spreads them over their neighbours.
        """
        blocks = self._op("Reshape", states, ints(-1, len(rotation)))
        spread = self._op("Reshape", self._op("MatMul", blocks, rotation), ints(-1, width))
        peak = self._op("Add", self._op("ReduceMax", self._op("Abs", spread), axes=[1]), _TINY)
        return self._op("QuantizeLinear", self._op("Div", spread, peak), _STEP, _ZERO), peak

    def _pair(self, name: str) -> tuple[Floats, Floats]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
