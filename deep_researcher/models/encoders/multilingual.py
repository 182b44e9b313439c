"""The encoders that take the place of the English defaults for other languages."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar, cast

from deep_researcher.errors import ModelError
from deep_researcher.models.downloads import with_sizes
from deep_researcher.models.encoders.files import ModelFiles
from deep_researcher.models.encoders.tasks import Encoder, OnnxEntailer
from deep_researcher.protocols import Entailment, Notify, Progress
from deep_researcher.text.language import is_english

E = TypeVar("E", bound=Encoder)

_ENTAILER = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
_IN_PLACE_OF = {
    "Xenova/all-MiniLM-L6-v2": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": _ENTAILER,
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli": _ENTAILER,
}
_SECONDS_TO_RETRY = 600
"""With no connection, a try for each sentence would wait for the hub each time."""


class Multilingual:
    """An encoder that the user chose is never replaced."""

    def __init__(self, made: Callable[[str], tuple[ModelFiles, int]], notify: Notify) -> None:
        self._made, self._notify = made, notify
        self._loaded: dict[str, Encoder] = {}
        self._failed: dict[str, tuple[float, str]] = {}
        self._lock = threading.Lock()

    def in_place_of(self, usual: E) -> E:
        """`usual` itself, with a warning, if the other cannot be had."""
        if not (name := _IN_PLACE_OF.get(usual.name)):
            return usual
        with self._lock:
            is_due = name not in self._failed or time.monotonic() >= self._failed[name][0]
            if name not in self._loaded and is_due:
                self._load(type(usual)(*self._made(name)))
            if name in self._loaded:
                return cast("E", self._loaded[name])
            # Said each time, as one process may make many reports, and each must carry it.
            self._notify(Progress(self._failed[name][1], warning=True))
            return usual

    def _load(self, encoder: Encoder) -> None:
        need = f"Text that is not in English needs {with_sizes([encoder.name])}"
        try:
            if not (encoder.files.offline or encoder.files.is_complete()):
                self._notify(Progress(f"{need}, which is downloaded once."))
            encoder.load()
        except ModelError as error:
            warning = f"{need}. An English model stands in and does worse, as {error}"
            self._failed[encoder.name] = time.monotonic() + _SECONDS_TO_RETRY, warning
        else:
            self._loaded[encoder.name] = encoder

    def release(self) -> None:
        for name, encoder in list(self._loaded.items()):
            if name != _ENTAILER:
                encoder.release()


class EntailerByLanguage:
    """English pairs keep the English model, which is the better one for them."""

    def __init__(self, english: OnnxEntailer, multilingual: Multilingual) -> None:
        self.english, self._multilingual = english, multilingual

    @property
    def name(self) -> str:
        return self.english.name

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        foreign = [pair for pair in pairs if not all(map(is_english, pair))]
        other = self._multilingual.in_place_of(self.english) if foreign else self.english
        if other is self.english:
            return self.english.judge(pairs)
        results = {
            pair: replace(result, multilingual=True)
            for pair, result in zip(foreign, other.judge(foreign), strict=True)
        }
        rest = [pair for pair in pairs if pair not in results]
        results.update(zip(rest, self.english.judge(rest), strict=True))
        return [results[pair] for pair in pairs]
