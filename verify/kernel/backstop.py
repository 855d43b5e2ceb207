"""A clock for where z3 does not count its work. It is the one thing in a check that the seed does not fix."""

from __future__ import annotations

import contextlib
import threading
import time
from collections.abc import Callable, Iterator

_firings = 0


def firings() -> int:
    """How often a clock has stopped z3 in this process. A result says so if this rose while it was made."""
    return _firings


def note_firing() -> None:
    global _firings
    _firings += 1


@contextlib.contextmanager
def after(seconds: float, interrupt: Callable[[], None]) -> Iterator[threading.Event]:
    """Interrupts once this much processor time is spent, which other programs' load does not bring nearer."""
    done, fired, until = threading.Event(), threading.Event(), time.process_time() + seconds

    def watch() -> None:
        while not done.wait(0.05):
            if time.process_time() > until:
                fired.set()
                interrupt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield fired
    finally:
        done.set()
        watcher.join()
