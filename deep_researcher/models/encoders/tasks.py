"""What each kind of encoder makes of its network's outputs."""

import json
import re
import threading
from collections.abc import Sequence

import numpy as np

from deep_researcher.errors import ModelError
from deep_researcher.models.encoders.architecture import Head
from deep_researcher.models.encoders.files import ModelFiles
from deep_researcher.models.encoders.network import Network, translated
from deep_researcher.models.encoders.weights import Floats
from deep_researcher.protocols import Entailment, Span

_LONGEST_ANSWER = 30


class Encoder:
    head: Head = "labels"
    max_tokens = 512

    def __init__(self, files: ModelFiles, threads: int) -> None:
        self.files = files
        self._threads = threads
        self._lock = threading.Lock()
        self._loaded: Network | None = None

    @property
    def name(self) -> str:
        return self.files.name

    def load(self) -> Network:
        with self._lock, translated(self.name):
            if self._loaded is None:
                self._prepare()
                self._loaded = Network(self.files, self.head, self._threads, self.max_tokens)
            return self._loaded

    def release(self) -> None:
        with self._lock:
            self._loaded = None

    def _prepare(self) -> None:
        """Reads what the task needs to know, and refuses a wrong model before its download."""


class OnnxEmbedder(Encoder):
    head = "states"
    max_tokens = 256

    def embed(self, texts: Sequence[str]) -> Floats:
        network = self.load()
        rows = [
            states[0].copy() if self._first_token else states.mean(axis=0)
            for start in range(0, len(texts), 64)
            for states in network.run(texts[start : start + 64])
        ]
        if not rows:
            return np.zeros((0, network.config.get("hidden_size", 0)), np.float32)
        vectors = np.array(rows, np.float32)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return vectors

    def _prepare(self) -> None:
        self.files.config()
        path = self.files.optional("1_Pooling/config.json")
        pooling = json.loads(path.read_bytes()) if path else {}
        self._first_token = bool(pooling.get("pooling_mode_cls_token"))


class OnnxReranker(Encoder):
    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        outputs = self.load().run([(query, text) for text in texts]) if texts else []
        return [float(row[-1] - row[0] if len(row) == 2 else row[0]) for (row,) in outputs]

    def _prepare(self) -> None:
        _require(self.files, "SequenceClassification", "rerank_model")


class OnnxEntailer(Encoder):
    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        return [self._read(row) for (row,) in self.load().run(pairs)] if pairs else []

    def _read(self, logits: Floats) -> Entailment:
        shares = np.exp(logits - logits.max())
        shares /= shares.sum()
        return Entailment(float(shares[self._entails].sum()), float(shares[self._denies].sum()))

    def _prepare(self) -> None:
        labels = {
            int(n): name.lower() for n, name in self.files.config().get("id2label", {}).items()
        }
        self._entails = [n for n, name in labels.items() if name.startswith(("entail", "support"))]
        self._denies = [n for n, name in labels.items() if name.startswith(("contradict", "refut"))]
        if not self._entails:
            raise ModelError(
                f'{self.name} has no "entailment" label in its config.json; '
                "set entailment_model or check_model to a natural language inference model"
            )


class OnnxAnswerFinder(Encoder):
    head = "spans"

    def find(self, question: str, texts: Sequence[str]) -> list[Span]:
        if not texts:
            return []
        network = self.load()
        outputs = network.run([(question, text) for text in texts])
        return [_span(network, question, *pair) for pair in zip(texts, outputs, strict=True)]

    def _prepare(self) -> None:
        _require(self.files, "QuestionAnswering", "answer_model")


def _require(files: ModelFiles, kind: str, setting: str) -> None:
    if not any(name.endswith(kind) for name in files.config().get("architectures", [kind])):
        raise ModelError(f"{files.name} is not a {kind} model; set {setting} to one, or to none")


def _span(network: Network, question: str, text: str, logits: Floats) -> Span:
    ids = network.encode((question, text)).ids
    last = len(ids) - 1
    first = last - ids[:last][::-1].index(ids[last])  # the text lies between two separators
    if first >= last:
        return Span(0, 0, -float(abs(logits).max()) * 4)
    scores = logits[first:last, :1] + logits[first:last, 1]
    allowed = np.triu(np.ones(scores.shape, bool))
    scores[~allowed | np.triu(allowed, _LONGEST_ANSWER)] = -np.inf
    start, end = (first + int(n) for n in np.unravel_index(scores.argmax(), scores.shape))
    before, answer = (network.tokenizer.decode(x) for x in (ids[first:start], ids[start : end + 1]))
    return Span(*_locate(text, before, answer), float(scores.max() - logits[0].sum()))


def _locate(text: str, before: str, answer: str) -> tuple[int, int]:
    """The tokenizer gives no offsets, and decoding may change spaces, case and accents."""
    visible = [match.start() for match in re.finditer(r"\S", text)] or [0]
    skipped, letters = len("".join(before.split())), "".join(answer.split())
    start = visible[min(skipped, len(visible) - 1)]
    found = re.finditer(r"\s*".join(map(re.escape, letters)), text, re.I)
    if match := min(found, key=lambda match: abs(match.start() - start), default=None):
        return match.span()
    return start, min(len(text), visible[min(skipped + len(letters), len(visible)) - 1] + 1)
