"""Worker processes. A signal cannot interrupt a long call into Arb or z3, but a process can be killed."""

from __future__ import annotations

import contextlib
import importlib
import multiprocessing
import os
import pickle
import signal
import threading
import time
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from typing import Any, Literal, Self


@dataclass(frozen=True)
class Job:
    function: str  # "module:name", so that only the worker pays for importing it
    args: tuple
    seconds: float


@dataclass(frozen=True)
class Failure:
    verdict: Literal["error", "undecided"]
    reason: str
    crashed: bool = False


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    threading.Thread(target=_die_with_parent, daemon=True).start()
    while True:
        try:
            request = connection.recv_bytes()
        except (EOFError, OSError):
            return
        try:
            job = pickle.loads(request)
            module, name = job.function.split(":")
            answer = pickle.dumps(getattr(importlib.import_module(module), name)(*job.args))
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{os.path.basename(frame.filename)}:{frame.lineno}"
            reason = f"the checker failed at {place}: {type(error).__name__}: {error}"
            answer = pickle.dumps(Failure("error", reason))
        connection.send_bytes(answer)


def _die_with_parent() -> None:
    if (parent := multiprocessing.parent_process()) is not None:
        parent.join()
        os._exit(1)


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker inherits this, so Ctrl-C cannot make it print a traceback while it starts."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # starting it would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        with _interrupts_held():
            self.process.start()
        theirs.close()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()


class Pool:
    """Runs jobs on up to `size` workers. A crash or a hang costs that job only."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, tuple[int, Job, float]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for worker in (*self._idle, *self._busy):
            worker.stop()
        self._idle, self._busy = [], {}

    def run(self, jobs: Iterable[Job]) -> Iterator[tuple[int, Any]]:
        """Each job's position with its result or `Failure`, as they finish."""
        waiting = list(enumerate(jobs))[::-1]
        try:
            while waiting or self._busy:
                while waiting and len(self._busy) < self.size:
                    position, job = waiting.pop()
                    if failure := self._start(position, job):
                        yield position, failure
                yield from self._collect()
        finally:
            # An abandoned job's result must not be taken for the next one's.
            for worker in self._busy:
                worker.stop()
            self._busy = {}

    def _collect(self) -> Iterator[tuple[int, Any]]:
        if self._busy:
            soonest = min(deadline for _, _, deadline in self._busy.values())
            wait([worker.connection for worker in self._busy], min(3600, max(0, soonest - time.monotonic())))
        for worker, (position, job, deadline) in list(self._busy.items()):
            if (answered := worker.connection.poll()) or time.monotonic() >= deadline:
                yield position, self._finish(worker, job, answered)

    def _start(self, position: int, job: Job) -> Failure | None:
        try:
            request = pickle.dumps(job)
        except Exception as error:
            return Failure("error", f"the claim holds something that cannot be sent to a worker: {error}")
        while self._idle and not self._idle[-1].process.is_alive():
            self._idle.pop().stop()
        worker = self._idle.pop() if self._idle else _Worker()
        self._busy[worker] = (position, job, time.monotonic() + job.seconds)
        try:
            worker.connection.send_bytes(request)
        except OSError:
            worker.process.kill()  # it died on the way, and is reported as a crash
        return None

    def _finish(self, worker: _Worker, job: Job, answered: bool) -> Any:
        try:
            answer = worker.connection.recv_bytes() if answered else b""
        except (EOFError, OSError):
            answer = b""
        del self._busy[worker]
        if answer:
            self._idle.append(worker)
            return pickle.loads(answer)
        worker.stop()
        if answered:
            return Failure("error", f"the checker crashed, with exit status {worker.process.exitcode}", crashed=True)
        return Failure("undecided", f"time ran out after {job.seconds:g} s; raise --timeout")
