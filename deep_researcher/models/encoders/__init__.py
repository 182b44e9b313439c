"""The small models that do the reading, run with ONNX Runtime."""

import ctypes
import sys

from deep_researcher.models.encoders.files import ModelFiles
from deep_researcher.models.encoders.tasks import (
    Encoder,
    OnnxAnswerFinder,
    OnnxEmbedder,
    OnnxEntailer,
    OnnxReranker,
)
from deep_researcher.protocols import Notify, silent
from deep_researcher.settings import Settings, cpu_count

__all__ = ["Encoders"]


class Encoders:
    """Each one is downloaded and loaded on first use, and may be called from several threads."""

    def __init__(self, settings: Settings, notify: Notify = silent) -> None:
        def made(name: str) -> tuple[ModelFiles, int]:
            return ModelFiles(name, settings.offline, notify), settings.threads or cpu_count()

        rerank, answer = settings.rerank_model, settings.answer_model
        self.embedder = OnnxEmbedder(*made(settings.embedding_model))
        self.reranker = None if rerank.lower() == "none" else OnnxReranker(*made(rerank))
        self.entailer = OnnxEntailer(*made(settings.entailment_model))
        self.answer_finder = None if answer.lower() == "none" else OnnxAnswerFinder(*made(answer))

    def release(self) -> None:
        """Frees all but the entailer. They load again if they are used again."""
        for encoder in self._retrieval_side():
            encoder.release()
        _return_freed_memory()

    def missing(self) -> list[str]:
        """The models whose files are not on this machine yet. Contacts no host."""
        encoders = [*self._retrieval_side(), self.entailer]
        return [encoder.name for encoder in encoders if not encoder.files.is_complete()]

    def _retrieval_side(self) -> list[Encoder]:
        return [found for found in (self.embedder, self.reranker, self.answer_finder) if found]


def _return_freed_memory() -> None:
    """glibc keeps freed blocks for itself, where the chat model's large buffers do not fit."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
