"""How time and memory grow with the number of claims: `python benchmarks/scaling.py [COUNT...]`."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CLAIM = """[[claim]]
id = 'claim-{n}'
given = ['x > 0']
shows = 'x + \\frac{{{square}}}{{x}} \\ge {double}'
"""


def measure(*arguments: str) -> tuple[float, float]:
    """Seconds, and the peak megabytes of the largest process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "verify", *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"boundcheck {' '.join(arguments)} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main(counts: list[int]) -> None:
    print("| command | claims | seconds | ms per claim | peak MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "claims.toml")
        checking = ["--effort", "quick", "--jobs", "1", "--json", str(file.with_suffix(".json"))]
        for command, options in (("list", []), ("check", checking)):
            for count in counts:
                file.write_text("".join(CLAIM.format(n=n, square=n * n, double=2 * n) for n in range(1, count + 1)))
                seconds, memory = measure(command, str(file), *options)
                print(
                    f"| {command} | {count} | {seconds:.2f} | {1000 * seconds / count:.1f} | {memory:.0f} |", flush=True
                )


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or [50, 500])
