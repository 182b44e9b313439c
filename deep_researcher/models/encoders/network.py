"""One encoder in ONNX Runtime: text in, raw outputs out."""

import contextlib
import os
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer, Truncation

from deep_researcher.errors import ModelError, ResearchError
from deep_researcher.models.encoders import architecture
from deep_researcher.models.encoders.architecture import Head
from deep_researcher.models.encoders.files import ModelFiles
from deep_researcher.models.encoders.weights import Floats, Weights
from deep_researcher.protocols import Progress

Text = str | tuple[str, str]
_MOST_CHARACTERS = 10_000


class Network:
    def __init__(self, files: ModelFiles, head: Head, threads: int, max_tokens: int) -> None:
        self._name, self._head, self._threads = files.name, head, threads
        with translated(files.name):
            self.config = files.config()
            tokenizer = Tokenizer.from_file(files.get("tokenizer.json"))
            tokenizer.padding = None
            room = self.config.get("max_position_embeddings", max_tokens + 2) - 2
            tokenizer.truncation = Truncation(min(max_tokens, room))
            self.tokenizer = tokenizer.compile()
            del tokenizer
            path = files.weights(self.config)
            self._weights = Weights(path) if path.suffix == ".safetensors" else None
            self._session = self._built(files, path) if self._weights else _session(path, threads)

    def _built(self, files: ModelFiles, checkpoint: Path) -> Any:
        graph = files.built_graph(checkpoint, self.config, self._head)
        try:
            with translated(self._name):
                return _session(graph, self._threads)
        except ModelError:
            files.notify(Progress(f"The cached graph of {self._name} is damaged", warning=True))
            shutil.rmtree(graph.parent)
            return _session(files.built_graph(checkpoint, self.config, self._head), self._threads)

    def encode(self, text: Text) -> Any:
        clean = _clean(text) if isinstance(text, str) else (_clean(text[0]), _clean(text[1]))
        # A source that spells out "[SEP]" must not end its own half of the pair.
        return self.tokenizer.encode(clean, encode_special_tokens=True)

    def run(self, texts: Sequence[Text]) -> list[Floats]:
        """For each text: a row for each token, or one row of label logits."""
        distinct = sorted(set(texts), key=lambda text: -len("".join(text)))
        with translated(self._name):
            if len(distinct) < 2:
                return [self._run_one(texts[0])] * len(texts) if texts else []
            pool = ThreadPoolExecutor(self._threads)
            try:
                outputs = dict(zip(distinct, pool.map(self._run_one, distinct), strict=True))
            finally:
                pool.shutdown(cancel_futures=True)
        return [outputs[text] for text in texts]

    def _run_one(self, text: Text) -> Floats:
        encoding = self.encode(text)
        if self._weights:
            feed = architecture.inputs(self.config, self._weights, encoding.ids, encoding.type_ids)
            return np.array(self._session.run(None, feed)[0])
        columns = {
            "input_ids": encoding.ids,
            "token_type_ids": encoding.type_ids,
            "attention_mask": encoding.attention_mask,
        }
        feed = {i.name: np.array([columns[i.name]], np.int64) for i in self._session.get_inputs()}
        outputs = self._session.run(None, feed)
        if self._head == "spans":
            return np.stack([outputs[0][0], outputs[1][0]], axis=1)
        return np.array(np.atleast_2d(outputs[0][0]), np.float32)


@contextlib.contextmanager
def translated(name: str) -> Iterator[None]:
    try:
        yield
    except ResearchError:
        raise
    except Exception as error:
        # ONNX Runtime's errors share no base class but this.
        cause = str(error).strip().partition("\n")[0][:240]
        raise ModelError(
            f"cannot run {name} ({type(error).__name__}: {cause}); check that it is a model of "
            "the kind that its setting asks for, or delete its files to fetch them again"
        ) from error


def _clean(text: str) -> str:
    return text[:_MOST_CHARACTERS].encode(errors="replace").decode()


def _session(path: Path, threads: int) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = min(threads, 4)
    # Idle threads would spin on the cores that the chat model needs, and an arena never shrinks.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
