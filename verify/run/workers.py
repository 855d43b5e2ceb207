"""Worker processes. A signal cannot interrupt a long call into Arb or z3, but a process can be killed.

They are plain subprocesses: `multiprocessing` would run the caller's script again in each, and cannot start one from
inside a worker of its own.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Any, Self, TypeVar, cast

from boundcheck_entry.names import HOME

from .serving import Failure, Job

T = TypeVar("T")

# The package is found by its place, since the caller's path may by now lead to another `verify`.
_START = "import sys; sys.path.insert(0, sys.argv[1]); from verify.run.serving import serve; serve(*sys.argv[2:])"
_SETTINGS = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # glibc would hand each large array, and each of z3's contexts, back to the system and fault it in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
    "HYPOTHESIS_STORAGE_DIRECTORY": os.devnull,  # Hypothesis does without a cache that it cannot write
    "MATPLOTLIBRC": os.devnull,
    "MPLBACKEND": "svg",
}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _working_folder() -> str:
    try:
        return os.getcwd()
    except OSError:  # it has been removed, which matters to no claim
        return str(HOME)


@contextlib.contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """A worker inherits this for life: Ctrl-C is its parent's to handle."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _Worker:
    def __init__(self, *expected: str) -> None:
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("HYPOTHESIS_")}
        with _interrupts_blocked():
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, str(HOME), *expected],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=inherited | _SETTINGS,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same, on Windows
            )
        self._requests, self._answers = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)
        self._exchange: threading.Thread | None = None

    def ask(self, request: bytes, replies: queue.SimpleQueue) -> None:
        """A thread waits for the answer, because Windows cannot wait on several pipes. Empty if the worker dies."""

        def exchange() -> None:
            answer = b""
            with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
                pickle.dump(request, self._requests)
                self._requests.flush()
                answer = pickle.load(self._answers)
            replies.put((self, answer))

        self._exchange = threading.Thread(target=exchange, daemon=True)
        self._exchange.start()

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        if self._exchange is not None and self._exchange.is_alive():
            self._exchange.join()
        for pipe in (self._requests, self._answers):
            with contextlib.suppress(OSError):
                pipe.close()


@dataclass
class _Attempt:
    position: int
    job: Job
    is_retry: bool = False
    deadline: float = 0.0


class Pool:
    """Runs jobs on up to `size` workers. A hang costs that job only, and a job whose worker dies is run again, once."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, _Attempt] = {}
        self._replies: queue.SimpleQueue[tuple[_Worker, bytes]] = queue.SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def expect(self, *modules: str) -> None:
        """Start a worker now, so that it has loaded these modules when its first job comes."""
        if not self._idle:
            self._idle.append(_Worker(*modules))

    def close(self) -> None:
        self._abandon()
        while self._idle:
            self._idle.pop().stop()

    def _abandon(self) -> None:
        while self._busy:
            self._busy.popitem()[0].stop()

    def run(self, jobs: Iterable[Job]) -> Iterator[tuple[int, Any]]:
        """Each job's position with its result or `Failure`, as they finish."""
        waiting = deque(_Attempt(position, job) for position, job in enumerate(jobs))
        try:
            while waiting or self._busy:
                if waiting and len(self._busy) < self.size:
                    attempt = waiting.popleft()
                    if failure := self._start(attempt):
                        yield attempt.position, failure
                    continue
                attempt, outcome = self._next_outcome()
                if isinstance(outcome, Failure) and outcome.crashed and not attempt.is_retry:
                    waiting.appendleft(_Attempt(attempt.position, attempt.job, is_retry=True))
                else:
                    yield attempt.position, outcome
        finally:
            self._abandon()  # or a job's result would be taken for one of the next run

    def _start(self, attempt: _Attempt) -> Failure | None:
        try:
            request = pickle.dumps((_working_folder(), sys.path, attempt.job))
        except Exception as error:
            return Failure("error", f"the claim holds something that cannot be sent to a worker: {error}")
        while self._idle and self._idle[-1].process.poll() is not None:
            self._idle.pop().stop()
        worker = self._idle.pop() if self._idle else _Worker()
        attempt.deadline = time.monotonic() + attempt.job.seconds
        self._busy[worker] = attempt
        worker.ask(request, self._replies)
        return None

    def _next_outcome(self) -> tuple[_Attempt, Any]:
        while True:
            soonest = min(self._busy, key=lambda worker: self._busy[worker].deadline)
            left = self._busy[soonest].deadline - time.monotonic()
            try:
                # In short spells, since Ctrl-C does not end this wait on Windows.
                worker, answer = self._replies.get(timeout=min(0.25, max(0, left)))
            except queue.Empty:
                if left <= 0:
                    return self._timed_out(soonest)
                continue
            if worker in self._busy:  # and was not stopped since
                return self._answered(worker, answer)

    def _timed_out(self, worker: _Worker) -> tuple[_Attempt, Failure]:
        worker.stop()
        attempt = self._busy.pop(worker)
        return attempt, Failure("undecided", f"time ran out after {attempt.job.seconds:g} s; raise the timeout")

    def _answered(self, worker: _Worker, answer: bytes) -> tuple[_Attempt, Any]:
        attempt = self._busy.pop(worker)
        if answer:
            self._idle.append(worker)
            return attempt, pickle.loads(answer)
        with contextlib.suppress(subprocess.TimeoutExpired):
            worker.process.wait(1)  # for its own exit status
        worker.stop()
        reason = f"the checker crashed, with exit status {worker.process.returncode}"
        return attempt, Failure("error", reason, crashed=True)


def in_order(outcomes: Iterable[tuple[int, T]]) -> Iterator[T]:
    """Each as soon as all before it have come."""
    early, following = {}, 0
    for position, outcome in outcomes:
        early[position] = outcome
        while following in early:
            yield early.pop(following)
            following += 1
