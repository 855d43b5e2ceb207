"""The installed `boundcheck` command."""

from __future__ import annotations

import sys


def main() -> int:
    try:
        from .names import HOME

        # First on the path for a moment, or PYTHONPATH=. could run a project's own verify.py.
        sys.path.insert(0, str(HOME))
        import verify

        del sys.path[0]
        import verify.cli

        return verify.cli.main()
    except KeyboardInterrupt:  # it came before `verify.cli` could take charge
        print("boundcheck: interrupted", file=sys.stderr)
        return 130
