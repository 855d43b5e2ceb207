"""Show that a long run is getting on: a bar in a terminal, and else a line now and then on standard error."""

from __future__ import annotations

import time
from collections.abc import Iterable

from ..terminal import Terminal

QUIET_SPELL = 10.0  # seconds between lines


def follow(jobs: Iterable[None], total: int, doing: str, terminal: Terminal) -> None:
    """Runs `jobs` to its end."""
    console = next((console for console in (terminal.errors, terminal.console) if console.is_interactive), None)
    if console is None or not total:
        said_at = time.monotonic()
        for done, _ in enumerate(jobs, 1):
            if done < total and time.monotonic() >= said_at + QUIET_SPELL:
                terminal.problem(f"{doing}: {done:,} of {total:,} done")
                said_at = time.monotonic()
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn(doing), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(doing, total=total)
        for _ in jobs:
            progress.advance(task)
