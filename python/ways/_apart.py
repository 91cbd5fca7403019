"""Does work in a process of its own, where running out of memory harms nobody.

A thread of the engine cannot be stopped in the middle of an operation, and one that is refused memory can
never give back what it holds. A process can be killed. So shards are worked out here, and so is every
question when the system limits this process's memory.

The child reads a pickled job, and writes back each item that the job gives, and then an `_End`.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NoReturn, cast

from ways import _engine
from ways._errors import make

if sys.platform != "win32":
    import resource

Rebuild = Callable[..., Any]
Job = Callable[[Rebuild], Iterable[Any]]

_START = "import sys; sys.path.append(sys.argv[1]); from ways._apart import serve; serve()"
# The command's status at a limit, which is also that of the allocator's last resort.
_OUT_OF_MEMORY = 3
# A child that has grown past this is not kept for the next job.
_SMALL = 48 << 20
# Left alone, mimalloc and glibc reserve more than a gigabyte of address space, and a limit counts all of it.
_THRIFT = {"MIMALLOC_ARENA_RESERVE": "32MiB", "MALLOC_ARENA_MAX": "1"}

is_child = False


def system_limits() -> list[int]:
    """What `ulimit -v` and `ulimit -d` allow, as far as they are set."""
    if sys.platform == "win32":
        return []
    limits = [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    return [limit for limit in limits if limit != resource.RLIM_INFINITY]


def run(job: Job, rebuild: Rebuild) -> Iterator[Any]:
    """The items of `job(rebuild)`. `rebuild` is called in this process, which has the caller's classes."""
    child, item = _Child.find(), None
    try:
        child.send(job)
        while not isinstance(item := child.receive(rebuild), _End):
            yield item
    finally:
        if isinstance(item, _End) and item.is_reusable:
            _idle.append(child)
        else:
            child.stop()
    if item.error:
        raise item.error


@dataclass(frozen=True)
class _End:
    error: Exception | None
    is_reusable: bool


class _Unbuilt:
    """Stands in for `rebuild` in the child. Reading its pickle makes the call."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return _Unbuilt, self.arguments


class _Reader(pickle.Unpickler):
    def __init__(self, pipe: IO[bytes], rebuild: Rebuild) -> None:
        super().__init__(pipe)
        self.rebuild = rebuild

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self.rebuild if found is _Unbuilt else found


class _Child:
    def __init__(self) -> None:
        self.limits = system_limits()
        # Without `site`, it starts sooner, and nothing else writes to its output.
        command = [sys.executable, "-P", "-S", "-c", _START, str(Path(__file__).parents[1])]
        pipe, environment = subprocess.PIPE, (_THRIFT if self.limits else {}) | dict(os.environ)
        self.process = subprocess.Popen(
            command, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        self.jobs, self.items = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)

    @staticmethod
    def find() -> _Child:
        while True:
            try:
                child = _idle.pop()
            except IndexError:
                return _Child()
            if child.limits == system_limits() and child.process.poll() is None:
                return child
            child.stop()

    def send(self, job: Job) -> None:
        # If it has ended, `receive` says why.
        with contextlib.suppress(BrokenPipeError):
            _write(self.jobs, job)

    def receive(self, rebuild: Rebuild) -> Any:
        try:
            return _Reader(self.items, rebuild).load()
        except (EOFError, pickle.UnpicklingError):
            self.stop()
        status = self.process.returncode
        # The kernel kills a process whose memory it needs.
        if status in (_OUT_OF_MEMORY, -9):
            raise make("MemoryError", True, "the system gives no more memory")
        ending = f"the engine's process ended with status {status}, and without an answer"
        if self.limits:
            raise make("MemoryError", True, f"{ending}: `ulimit` may leave it too little memory")
        raise SystemError(ending)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.items.close()
        with contextlib.suppress(BrokenPipeError):
            self.jobs.close()


_idle: list[_Child] = []


@atexit.register
def _stop_idle() -> None:
    while _idle:
        _idle.pop().stop()


def _disown_idle() -> None:
    """After a fork, where `poll` finds them to be another's children, so that only their pipes are closed."""
    for child in _idle:
        child.process.poll()
    _stop_idle()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_idle)


def _write(pipe: IO[bytes], item: Any) -> None:
    pipe.write(pickle.dumps(item))
    pipe.flush()


def serve() -> NoReturn:
    global is_child
    is_child = True
    # Ctrl-C is for the parent, which stops this process if it wants to.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A result may be nested as deeply as the engine allows.
    sys.setrecursionlimit(100_000)
    jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()
    try:
        threading.Thread(target=_listen, args=[jobs]).start()
        while True:
            _write(sys.stdout.buffer, _work(jobs.get()))
    finally:
        # Errors of the job are sent, so what is left is a lack of memory or of a parent.
        os._exit(_OUT_OF_MEMORY)


def _listen(jobs: queue.SimpleQueue[Job]) -> None:
    """Also ends the work under way when the parent dies."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(_OUT_OF_MEMORY)


def _work(job: Job) -> _End:
    try:
        for item in job(_Unbuilt):
            _write(sys.stdout.buffer, item)
    except Exception as error:
        return _End(error, is_reusable=False)
    return _End(None, is_reusable=_engine.resident_bytes() < _SMALL)
