"""Ctrl-C, SIGTERM and a closed terminal. This loads before anything slow, so it needs the standard library alone."""

from __future__ import annotations

import contextlib
import signal
from collections.abc import Iterator


class Interrupts:
    """The first signal raises `KeyboardInterrupt`. Later ones are dropped, so that they cannot spoil the clean-up."""

    def __init__(self) -> None:
        self.came = self._held = False
        wanted = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
        self._before = {n: signal.signal(n, self._handle) for n in wanted if signal.getsignal(n) != signal.SIG_IGN}

    def _handle(self, *_: object) -> None:
        first, self.came = not self.came, True
        if first and not self._held:
            raise KeyboardInterrupt

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Until the end of an import, which could swallow one or make another error of it, or of writing files."""
        came_before, self._held = self.came, True
        try:
            yield
        finally:
            self._held = False
        if self.came and not came_before:
            raise KeyboardInterrupt

    def check(self) -> None:
        """For after code that may have swallowed one."""
        if self.came:
            raise KeyboardInterrupt

    def ignore(self) -> None:
        for number in self._before:
            signal.signal(number, signal.SIG_IGN)

    def restore(self) -> None:
        for number, handler in self._before.items():
            signal.signal(number, handler)
