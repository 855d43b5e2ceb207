"""Speed, beside plain Hypothesis with mpmath on Theorem 1 for diagonal quadratics of dimension 5.

python benchmarks/speed.py [rates] [try] [catalogue] [tests]
"""

import os
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from mpmath import mp, mpf

from verify import get_claim
from verify.kernel.scope import restricted
from verify.kernel.witness import QUICK, Judge
from verify.search.knobs import exactly, from_genes
from verify.search.ledger import Ledger
from verify.search.regions import random_genes
from verify.search.screen import screen
from verify.search.space import Layout, Space

DIMENSION = 5
ROOT = Path(__file__).resolve().parent.parent
COMMAND = str(Path(sys.executable).with_name("boundcheck"))


def rate(step, seconds=3.0):
    """`step` returns how many instances it dealt with."""
    step()
    count, started = 0, time.process_time()
    while time.process_time() - started < seconds:
        count += step()
    return count / (time.process_time() - started)


def baseline():
    held = []
    sizes, entries = st.floats(1e-3, 1e3), st.floats(-1e3, 1e3)

    @seed(0)
    @settings(
        max_examples=500, database=None, deadline=None, phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )  # fmt: skip
    @given(st.tuples(*[sizes] * DIMENSION), st.tuples(*[entries] * DIMENSION), sizes)
    def theorem_1(spectrum, start, time):
        with mp.workdps(50):
            spectrum, start, t = [*map(mpf, spectrum)], [*map(mpf, start)], mpf(time)
            m, M = min(spectrum), max(spectrum)
            c = 2 * m / (m + M)
            nu = (mp.exp(c * M * t) - 1) / (c * m)
            pairs = list(zip(spectrum, start, strict=True))
            distance = mp.norm([x * (mp.exp(-h * t) - 1 / (1 + nu * h)) for h, x in pairs])
            bound = mp.norm([h * x for h, x in pairs]) / m * (mp.exp(-m * t) + c / (1 - c - mp.exp(c * M * t)))
            held.append(distance <= bound)

    theorem_1()
    return len(held)


def rates():
    statement = restricted(get_claim("paths/theorem-1").tasks[""].statement, "for quadratics")
    space, generator = Space(statement, Layout({"p": DIMENSION})), np.random.default_rng(0)

    def values(count):
        return from_genes(space.kinds, random_genes(generator, len(space.kinds), count), 1.0)

    def screened():
        return screen(space, values(8192))[2]

    instances, _ = Ledger(statement, 1e9).build(space, exactly(values(200), 4))

    def certify():
        return sum(judgement.status in ("holds", "tie") for judgement in Judge(statement)(instances, QUICK))

    plain = rate(baseline)
    print(f"baseline:  {plain:>10,.0f} instances a second")
    for name, step, target in (("screened", screened, 1000), ("certified", certify, 10)):
        ours = rate(step)
        print(f"{name + ':':<10} {ours:>10,.0f} a second, {ours / plain:,.1f} times the baseline (target {target:,})")


def timed(*command):
    started = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=ROOT)
    return time.perf_counter() - started


def one_formula():
    runs = [timed(COMMAND, "try", r"\log(1+x) \le x", "--given", "x > -1") for _ in range(5)]
    print(f"try:       {statistics.median(runs):.1f} s, the median of five whole processes (target 3)")


def catalogue():
    seconds = timed(COMMAND, "check", "--jobs", "2")
    largest = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20
    print(f"catalogue: {seconds:.0f} s (target 180); 3 × its largest process is {3 * largest:.2f} GB (target 2)")


def tests():
    print(f"make test: {timed('make', 'test'):.0f} s (target 600)")


if __name__ == "__main__":
    measures = {"rates": rates, "try": one_formula, "catalogue": catalogue, "tests": tests}
    for name in sys.argv[1:] or measures:
        measures[name]()
