"""The engine's own process. It reads one line of JSON, and serves until its input is closed."""

from __future__ import annotations

import json
import os
import shutil
import signal
import sys
from typing import Any


def _parameters(options: dict[str, Any]) -> Any:
    import xllamacpp as xl

    params = xl.CommonParams()
    params.model.path = options["path"]
    params.hostnames = [options["host"]]
    params.api_keys = [options["key"]]
    params.ui = params.endpoint_slots = params.warmup = False
    params.offline = True
    params.verbosity = 1
    params.n_ctx = options["context"]
    # The engine notices a cancelled request only between batches.
    params.n_batch = 512
    params.slot_save_path = options["folder"] + os.sep
    params.n_parallel = options["slots"]
    # The slots share one context, so a lone request can use all of it.
    params.kv_unified = True
    # Each slot keeps its last prompt. These would keep further copies, up to 8 GB.
    params.cache_ram_mib = 0
    params.cache_idle_slots = False
    params.n_ctx_checkpoints = 2
    # A mapped file would stay in memory beside the copy that is repacked for the CPU.
    params.load_mode = xl.llama_load_mode.LLAMA_LOAD_MODE_NONE
    if options["threads"]:
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = options["threads"]
    params.cpuparams.poll = params.cpuparams_batch.poll = 0
    return params


def main() -> None:
    options = json.loads(sys.stdin.readline())
    # Ctrl-C reaches the whole process group, and it is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # By default a waiting thread spins so long that any other busy program, such as one of our
    # encoders, makes two threads slower than one.
    os.putenv("GOMP_SPINCOUNT", "10000")
    os.putenv("KMP_BLOCKTIME", "1")
    # The engine prints to both streams, so the answer goes out on a copy of the first.
    with os.fdopen(os.dup(1), "w") as answer:
        os.dup2(2, 1)
        import xllamacpp

        server = xllamacpp.Server(_parameters(options))
        answer.write(json.dumps(server.listening_address) + "\n")
    sys.stdin.read()
    # Only a parent that was killed gets here, and it could not tidy up.
    shutil.rmtree(options["folder"], ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main()
