"""A clock for where z3 does not count its work. It is the one thing in a check that the seed does not fix."""

from __future__ import annotations

import contextlib
import os
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

_firings = 0


def firings() -> int:
    """How often a clock has stopped z3 in this process. A result says so if this rose while it was made."""
    return _firings


def note_firing() -> None:
    global _firings
    _firings += 1


@dataclass(eq=False)
class Alarm:
    until: float  # by the processor time of this process
    interrupt: Callable[[], None]
    fired: bool = False


_alarms: set[Alarm] = set()
_lock = threading.Lock()  # so that no interrupt comes after its call has ended


@contextlib.contextmanager
def after(seconds: float, interrupt: Callable[[], None]) -> Iterator[Alarm]:
    """Interrupts once this much processor time is spent, which other programs' load does not bring nearer."""
    _start_watching(os.getpid())
    alarm = Alarm(time.process_time() + seconds, interrupt)
    with _lock:
        _alarms.add(alarm)
    try:
        yield alarm
    finally:
        with _lock:
            _alarms.remove(alarm)


@cache
def _start_watching(process: int) -> None:
    """One thread for each process, since most calls of z3 take less time than starting one."""

    def watch() -> None:
        while True:
            time.sleep(0.1)
            with _lock:
                for alarm in (alarm for alarm in _alarms if time.process_time() > alarm.until):
                    alarm.fired = True
                    alarm.interrupt()

    threading.Thread(target=watch, daemon=True).start()
