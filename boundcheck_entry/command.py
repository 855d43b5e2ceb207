"""The installed `boundcheck` command."""

from __future__ import annotations

import gc
import sys


def main() -> int:
    gc.set_threshold(50_000)  # loading and reading make many small objects and few cycles
    try:
        from .names import HOME

        # First on the path for a moment, or PYTHONPATH=. could run a project's own verify.py.
        sys.path.insert(0, str(HOME))
        import verify

        del sys.path[0]
        import verify.cli

        status = verify.cli.main()
        gc.freeze()  # or Python would look through them all as it exits
        return status
    except KeyboardInterrupt:  # it came before `verify.cli` could take charge
        print("boundcheck: interrupted", file=sys.stderr)
        return 130
