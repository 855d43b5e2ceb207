"""The start and the end of the `boundcheck` command: whatever stops it, it leaves a message and a status."""

from __future__ import annotations

import contextlib
import os
import sys
from typing import TYPE_CHECKING

from .interrupts import Interrupts

if TYPE_CHECKING:
    from argparse import Namespace

    from .run.workers import Pool

PASSED, FAILED, UNUSABLE, INTERRUPTED = 0, 1, 2, 130
# A worker takes as long to load as the command takes to read a claim, so the two are done side by side.
_LOADED_AHEAD = dict.fromkeys(("check", "try", "typos", "report"), "verify.run.runner verify.run.proving")
_LOADED_AHEAD |= {"worst": "verify.run.worst_ratios", "replay": "verify.replay.claims"}


def main(argv: list[str] | None = None) -> int:
    """With no `argv` it is the whole process, which a late Ctrl-C should not disturb."""
    interrupts = Interrupts()
    try:
        return _status(sys.argv[1:] if argv is None else argv, interrupts)
    except BaseException:
        if not interrupts.came:  # a library may have made another error of it
            raise
        _say("interrupted")
        return INTERRUPTED
    finally:
        interrupts.ignore() if argv is None else interrupts.restore()


def _status(argv: list[str], interrupts: Interrupts) -> int:
    with interrupts.held():
        from .options import parse
        from .run.workers import Pool

    options = parse(argv)
    with Pool(options.jobs) as pool:
        if options.command in _LOADED_AHEAD:
            with contextlib.suppress(OSError):  # the first job will meet it again, and tell of it
                pool.expect(*_LOADED_AHEAD[options.command].split())
        return _outcome(options, pool, interrupts)


def _outcome(options: Namespace, pool: Pool, interrupts: Interrupts) -> int:
    with interrupts.held():
        from .commands import run
        from .readers.files import UnusableInput
        from .report.terminal import OutputLost
        from .report.wording import inert

    try:
        return {True: PASSED, False: FAILED, None: UNUSABLE}[run(options, pool, interrupts)]
    except UnusableInput as error:
        _say(inert(str(error)))
    except OutputLost as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python fails again as it exits
        if isinstance(error.__cause__, BrokenPipeError):
            return FAILED
        _say(f"cannot write the output: {error}")
    except OSError as error:
        _say(inert(": ".join(str(part) for part in (error.filename, error.strerror or error) if part)))
    return UNUSABLE


def _say(message: str) -> None:
    with contextlib.suppress(OSError):
        print(f"boundcheck: {message}", file=sys.stderr, flush=True)
