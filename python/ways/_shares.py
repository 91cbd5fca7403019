"""How much memory a shard may take, so that those which run at once fit together."""

from __future__ import annotations

import contextlib
import os
import sys
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from typing import Any

from ways import _engine

# Python and the engine take a third of this.
_LEAST = 64 << 20


def in_pool(executor: Executor, shards: int) -> int | None:
    """For a pool on this machine. Any other executor's workers have to find out for themselves."""
    if not isinstance(executor, ThreadPoolExecutor | ProcessPoolExecutor):
        return None
    at_once = min(shards, getattr(executor, "_max_workers", _cores()))
    return max(_engine.default_memory() // at_once, _LEAST)


def in_dask_worker() -> int | None:
    """For one thread of the Dask worker that calls this, if that has a memory limit."""
    worker: Any = None
    if distributed := sys.modules.get("distributed"):
        with contextlib.suppress(ValueError):
            worker = distributed.get_worker()
    if worker is None or not worker.memory_manager.memory_limit:
        return None
    # Dask pauses a worker at four fifths of its limit.
    room: int = worker.memory_manager.memory_limit * 3 // 4 - _engine.resident_bytes()
    threads: int = worker.state.nthreads
    return max(min(room, _engine.default_memory()) // threads, _LEAST)


def of_one_core() -> int:
    return max(_engine.default_memory() // _cores(), _LEAST)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
