"""How long the proof of a rate takes: the search for it and the kernel's check, and then the whole command.

python -m benchmarks.proof_times
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.near_misses import ROOT, claims_in
from verify import Budget
from verify.kernel.certificate import check_certificate
from verify.prove.methods.search import MethodProver

FILES = (ROOT / "tests" / "cases" / "methods.toml", ROOT / "benchmarks" / "unseen_methods.toml")
COMMAND = Path(sys.executable).with_name("boundcheck")


def times_of(file):
    for claim in (claim for claim in claims_in(file) if claim.expect is None):
        statement, started = claim.tasks[""].statement, time.perf_counter()
        if certificate := MethodProver(statement, Budget().method_allowance).whole():
            check_certificate(statement, certificate)
            proved = time.perf_counter()
            subprocess.run([COMMAND, "check", file, "--only", claim.id], check=True, capture_output=True)
            yield proved - started, time.perf_counter() - proved


if __name__ == "__main__":
    for file in FILES:
        for label, times in zip(("proof", "command"), zip(*times_of(file), strict=True), strict=True):
            print(
                f"{file.name}, {label}: {len(times)}, median {statistics.median(times):.2f} s, most {max(times):.2f} s"
            )
