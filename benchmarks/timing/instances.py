"""Instances a second, beside plain Hypothesis with mpmath, on Theorem 1 for diagonal quadratics of dimension 5."""

import statistics
import time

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


def rate(step, seconds=1.0):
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

    steps = {"baseline": baseline, "screened": screened, "certified": certify}
    rounds = [{name: rate(step) for name, step in steps.items()} for _ in range(5)]
    return {name: statistics.median(each[name] for each in rounds) for name in steps}
