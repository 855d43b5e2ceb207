"""A worker's side: take jobs from standard input, and answer on standard output."""

from __future__ import annotations

import contextlib
import gc
import importlib
import os
import pickle
import queue
import sys
import threading
import traceback
from dataclasses import dataclass
from typing import IO, Any, Literal


@dataclass(frozen=True)
class Job:
    function: str  # "module:name", so that only the worker pays for importing it
    args: tuple
    seconds: float

    def run(self) -> Any:
        module, name = self.function.split(":")
        return getattr(importlib.import_module(module), name)(*self.args)


@dataclass(frozen=True)
class Failure:
    verdict: Literal["error", "undecided"]
    reason: str
    crashed: bool = False


def serve(*expected: str) -> None:
    """The `expected` modules are loaded at once, while the parent is still reading its input."""
    gc.set_threshold(50_000)  # checking makes many small objects and few cycles
    incoming, outgoing = _private_pipes()
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    del sys.path[0]  # it served to find this package
    for module in expected:
        with contextlib.suppress(Exception):  # the job that needs it will tell of the fault
            importlib.import_module(module)
    gc.freeze()
    with contextlib.suppress(OSError):
        while True:
            pickle.dump(_answer(requests.get()), outgoing)
            outgoing.flush()
    os._exit(1)


def _private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Moved aside, so that a figure which prints or reads cannot garble them."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return incoming, outgoing


def _listen(incoming: IO[bytes], requests: queue.SimpleQueue[bytes]) -> None:
    """The pipe closes when the parent ends, however it ends. That stops the worker, even in the middle of a job."""
    with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(incoming))
    os._exit(1)


def _answer(request: bytes) -> bytes:
    try:
        folder, path, job = pickle.loads(request)
        os.chdir(folder)
        # Last, so that a figure finds the caller's modules, and none of them stands in for a library of ours.
        sys.path += [entry for entry in path if entry not in sys.path]
        return pickle.dumps(job.run())
    except Exception as error:
        return pickle.dumps(failure_of(error))


def failure_of(error: Exception) -> Failure:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{os.path.basename(frame.filename)}:{frame.lineno}"
    return Failure("error", f"the checker failed at {place}: {type(error).__name__}: {error}")
