"""What a first run has to fetch, in words."""

from collections.abc import Sequence

_MEGABYTES = {
    "Xenova/all-MiniLM-L6-v2": 24,
    "cross-encoder/ms-marco-MiniLM-L6-v2": 92,
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": 378,
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": 480,
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1": 488,
    "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli": 574,
    "deepset/tinyroberta-squad2": 328,
    "unsloth/Qwen3-4B-Instruct-2507-GGUF/Qwen3-4B-Instruct-2507-Q4_0.gguf": 2400,
    "unsloth/Qwen3-1.7B-GGUF/Qwen3-1.7B-Q4_0.gguf": 1100,
    "ibm-granite/granite-3.3-2b-instruct": 5100,
}
"""Those of the defaults, so that `doctor` can tell with no connection."""


def with_sizes(names: Sequence[str]) -> str:
    sizes = [_MEGABYTES.get(name, 0) for name in names]
    listed = ", ".join(
        f"{name} ({_size(size) if size else 'size not known yet'})"
        for name, size in zip(names, sizes, strict=True)
    )
    if len(names) == 1 or not any(sizes):
        return listed
    return f"{listed}; {'about' if all(sizes) else 'over'} {_size(sum(sizes))} in all"


def _size(megabytes: int) -> str:
    return f"{megabytes / 1000:.1f} GB" if megabytes >= 1000 else f"{megabytes} MB"
