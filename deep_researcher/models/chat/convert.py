"""A safetensors checkpoint of the Llama family as a quantised GGUF, a few rows at a time."""

from __future__ import annotations

import json
import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Quant
from numpy.typing import NDArray

from deep_researcher.protocols import Notify, Progress

# Below this size, four bits cost too much quality and save little time.
_FOUR_BITS_FROM = 1_000_000_000
_ROWS_AT_ONCE = 64
_DTYPES = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
# Each has Llama's weights. Some have a name of their own for their way of splitting text.
_PRE_TOKENIZERS = {"llama": None, "granite": "refact", "smollm3": "smaug-bpe"}


class Unconvertible(Exception):
    """A sound checkpoint of a kind that is not converted here."""


@dataclass(frozen=True)
class _Tensor:
    file: Path
    offset: int
    dtype: str
    shape: tuple[int, ...]


def check_convertible(files: Mapping[str, Path]) -> None:
    """Needs no weights, so that a checkpoint is refused before they are downloaded."""
    config = _read_json(files["config.json"])
    if (kind := config.get("model_type")) not in _PRE_TOKENIZERS:
        raise Unconvertible(f"its architecture is {kind}, not {' or '.join(_PRE_TOKENIZERS)}")
    if config.get("quantization_config"):
        raise Unconvertible("it is already quantised for another engine")
    if _rope(config).get("rope_type", _rope(config).get("type")) not in (None, "default"):
        raise Unconvertible("it scales its position encoding")
    _pre_tokenizer(_read_json(files["tokenizer.json"]))
    _chat_template(files)


def convert(files: Mapping[str, Path], target: Path, message: str, notify: Notify) -> None:
    """`files` holds the checkpoint's JSON files, weights and any chat template, by name."""
    config = _read_json(files["config.json"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    tensors = {
        names.get_name(name, try_suffixes=(".weight", ".bias")) or "": tensor
        for file in files
        if file.endswith(".safetensors")
        for name, tensor in _read_header(files[file]).items()
        if not name.endswith("inv_freq")
    }
    if "" in tensors:
        raise Unconvertible("it has weights that a Llama model does not")
    large = sum(math.prod(tensor.shape) for tensor in tensors.values()) >= _FOUR_BITS_FROM
    kinds = {name: _kind(name, tensor, large) for name, tensor in tensors.items()}

    writer = gguf.GGUFWriter(target, config["model_type"])
    writer.add_file_type(
        gguf.LlamaFileType.MOSTLY_Q4_0 if large else gguf.LlamaFileType.MOSTLY_Q8_0
    )
    _describe_model(writer, config)
    _describe_tokenizer(writer, config, files)
    total = 0
    for name, tensor in tensors.items():
        size = math.prod(gguf.quant_shape_to_byte_shape(tensor.shape, kinds[name]))
        writer.add_tensor_info(name, tensor.shape, np.dtype(np.float32), size, kinds[name])
        total += size
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        done = 0
        for name, tensor in tensors.items():
            data = _reorder(name, _quantise(tensor, kinds[name]), config)
            writer.write_tensor_data(data)
            done += data.nbytes
            notify(Progress(message, done, total, "bytes"))
    finally:
        writer.close()
    # A power cut after the rename must not leave a model with holes in it.
    with target.open("r+b") as stream:
        os.fsync(stream.fileno())


def _read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _read_header(file: Path) -> dict[str, _Tensor]:
    with file.open("rb") as stream:
        length = int.from_bytes(stream.read(8), "little")
        if length > file.stat().st_size:
            raise ValueError(f"{file.name} is not a safetensors file")
        header = json.loads(stream.read(length))
    header.pop("__metadata__", None)
    if unknown := {entry["dtype"] for entry in header.values()} - set(_DTYPES):
        raise Unconvertible(f"its weights are stored as {min(unknown)}")
    return {
        name: _Tensor(file, 8 + length + e["data_offsets"][0], e["dtype"], tuple(e["shape"]))
        for name, e in header.items()
    }


def _kind(name: str, tensor: _Tensor, large: bool) -> Quant:
    if len(tensor.shape) == 1 or tensor.shape[-1] % 32:
        return Quant.F32
    # The output layer, often tied to the embeddings, suffers most from rounding.
    return Quant.Q4_0 if large and name.startswith("blk.") else Quant.Q8_0


def _quantise(tensor: _Tensor, kind: Quant) -> NDArray[Any]:
    width, rows = tensor.shape[-1], math.prod(tensor.shape[:-1])
    parts = []
    with tensor.file.open("rb") as stream:
        stream.seek(tensor.offset)
        for start in range(0, rows, _ROWS_AT_ONCE):
            count = min(_ROWS_AT_ONCE, rows - start)
            raw = np.fromfile(stream, _DTYPES[tensor.dtype], count * width).reshape(count, width)
            if tensor.dtype == "BF16":
                raw = (raw.astype(np.uint32) << 16).view(np.float32)
            parts.append(gguf.quantize(raw.astype(np.float32, copy=False), kind))
    return np.concatenate(parts).reshape(*tensor.shape[:-1], -1)


def _reorder(name: str, rows: NDArray[Any], config: Mapping[str, Any]) -> NDArray[Any]:
    """llama.cpp rotates neighbouring pairs in a head, where the checkpoint rotates its halves."""
    if not re.search(r"\.attn_[qk]\.", name):
        return rows
    halves = rows.reshape(-1, 2, _head_size(config) // 2, *rows.shape[1:])
    return halves.swapaxes(1, 2).reshape(rows.shape)


def _head_size(config: Mapping[str, Any]) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def _rope(config: Mapping[str, Any]) -> Mapping[str, Any]:
    return config.get("rope_parameters") or config.get("rope_scaling") or {}


def _describe_model(writer: gguf.GGUFWriter, config: Mapping[str, Any]) -> None:
    heads = config["num_attention_heads"]
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config.get("num_key_value_heads") or heads)
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_rope_freq_base(config.get("rope_theta") or _rope(config).get("rope_theta", 10_000))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _pre_tokenizer(tokenizer: Mapping[str, Any]) -> str:
    first = tokenizer.get("pre_tokenizer") or {}
    steps = first.get("pretokenizers", [first])
    kinds = [step.get("type") for step in steps]
    if tokenizer["model"].get("type") == "BPE":
        if kinds == ["Digits", "ByteLevel"]:
            return "smollm"
        if kinds == ["ByteLevel"]:
            return "gpt-2"
        if kinds == ["Split", "ByteLevel"] and r"\p{N}{1,3}" in steps[0]["pattern"].get(
            "Regex", ""
        ):
            return "llama-bpe"
    raise Unconvertible("its tokenizer is of another kind")


def _describe_tokenizer(
    writer: gguf.GGUFWriter, config: Mapping[str, Any], files: Mapping[str, Path]
) -> None:
    tokenizer = _read_json(files["tokenizer.json"])
    options = _read_json(files["tokenizer_config.json"])
    tokens = [f"[PAD{number}]" for number in range(config["vocab_size"])]
    types = [gguf.TokenType.UNUSED] * len(tokens)
    for token, number in tokenizer["model"]["vocab"].items():
        tokens[number], types[number] = token, gguf.TokenType.NORMAL
    for added in tokenizer.get("added_tokens", ()):
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]], types[added["id"]] = added["content"], kind
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_PRE_TOKENIZERS[config["model_type"]] or _pre_tokenizer(tokenizer))
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    for key, add in (
        ("bos_token", writer.add_bos_token_id),
        ("eos_token", writer.add_eos_token_id),
    ):
        if token := options.get(key):
            add(tokens.index(token if isinstance(token, str) else token["content"]))
    if "add_bos_token" in options:
        writer.add_add_bos_token(bool(options["add_bos_token"]))
    template = _chat_template(files)
    if config["model_type"] == "smollm3":
        # Without this switch, its template adds today's date and never closes the system message.
        template = template.replace('"/system_override" in system_message', "system_message")
    writer.add_chat_template(template)


def _chat_template(files: Mapping[str, Path]) -> Any:
    if file := files.get("chat_template.jinja"):
        return file.read_text("utf-8")
    if template := _read_json(files["tokenizer_config.json"]).get("chat_template"):
        return template
    raise Unconvertible("it has no chat template, so it is not an instruct model")
