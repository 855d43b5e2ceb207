"""`boundcheck worst` beside PEPit's own examples: the values, and the processor time on one thread.

It needs the extra `bench`, and takes about ten minutes. Sizes may be given, as in `worst_case.py 10 20`.
"""

import os

os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # pip has compiled PEPit, and would have compiled us

import importlib
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

from verify.readers.files import load
from verify.readers.settings import parameters_of
from verify.search.worst.ratio import worst_ratio

SIZES, WHOLE_PROCESS = (10, 20, 40, 80), 60
LARGEST_FOR_CLARABEL = 40
CONVEX = ["$f$ is convex and $L$-smooth", "$x^*$ minimizes $f$"]
STEP = r"x_{k+1} = y_k - \frac{1}{L} \nabla f(y_k)"


class Method(NamedTuple):
    """The bound is tight, and is the one that PEPit's example gives beside its value. So the true ratio is 1."""

    name: str
    given: list[str]
    where: list[str]
    shows: str
    module: str
    function: str
    arguments: dict[str, int]


METHODS = [
    Method(
        "gradient descent",
        CONVEX,
        [r"x_{k+1} = x_k - \frac{1}{L} \nabla f(x_k)"],
        r"f(x_n) - f^* \le \frac{L \|x_0 - x^*\|^2}{4n + 2}",
        "unconstrained_convex_minimization",
        "wc_gradient_descent",
        {"L": 1, "gamma": 1},
    ),
    Method(
        "nonconvex descent",
        ["$f$ is $L$-smooth"],
        [r"x_{k+1} = x_k - \frac{1}{L} \nabla f(x_k)"],
        r"\min_{0 \le i \le n} \|\nabla f(x_i)\|^2 \le \frac{4L}{3n} (f(x_0) - f(x_n))",
        "nonconvex_optimization",
        "wc_gradient_descent",
        {"L": 1, "gamma": 1},
    ),
    Method(
        "Nesterov",
        CONVEX,
        ["y_0 = x_0", STEP, r"y_{k+1} = x_{k+1} + \frac{k}{k+3} (x_{k+1} - x_k)"],
        r"f(x_n) - f^* \le \frac{2L \|x_0 - x^*\|^2}{n^2 + 5n + 6}",
        "unconstrained_convex_minimization",
        "wc_accelerated_gradient_convex_simplified",
        {"mu": 0, "L": 1},
    ),
    Method(
        "optimized gradient",
        CONVEX,
        [
            "y_0 = x_0",
            "t_0 = 1",
            r"t_{k+1} = \frac{1 + \sqrt{1 + 4t_k^2}}{2}",
            r"s_{k+1} = \frac{1 + \sqrt{1 + 8t_k^2}}{2}",
            STEP,
            r"y_{k+1} = x_{k+1} + \frac{t_k - 1}{t_{k+1}} (x_{k+1} - x_k) + \frac{t_k}{t_{k+1}} (x_{k+1} - y_k)",
            r"z_{k+1} = x_{k+1} + \frac{t_k - 1}{s_{k+1}} (x_{k+1} - x_k) + \frac{t_k}{s_{k+1}} (x_{k+1} - y_k)",
        ],
        r"f(z_n) - f^* \le \frac{L \|x_0 - x^*\|^2}{2 s_n^2}",
        "unconstrained_convex_minimization",
        "wc_optimized_gradient",
        {"L": 1},
    ),
    Method(
        "Halpern",
        ["$T$ is nonexpansive", "T(x^*) = x^*"],
        [r"x_{k+1} = \frac{1}{k+2} x_0 + \frac{k+1}{k+2} T(x_k)"],
        r"\|x_n - T(x_n)\|^2 \le \frac{4 \|x_0 - x^*\|^2}{(n+1)^2}",
        "fixed_point_problems",
        "wc_halpern_iteration",
        {},
    ),
]


def timed(run: Callable[[], float], repeats: int) -> tuple[float, float]:
    """The value, and the median of the times."""
    times = []
    for _ in range(repeats):
        start, value = time.process_time(), run()
        times.append(time.process_time() - start)
    return value, statistics.median(times)


def process_time(*command: str) -> float:
    """With that of its workers."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, *command], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def by_pepit(method: Method, n: int, solver: str | None = None) -> float:
    example = getattr(importlib.import_module(f"PEPit.examples.{method.module}"), method.function)
    value, bound = example(**method.arguments, n=n, solver=solver, verbose=-1)
    return value / bound


def compare(method: Method, file: Path, sizes: list[int]) -> None:
    claim = {"id": "method", "given": [*method.given, r"n \ge 1"], "where": method.where, "shows": method.shows}
    file.write_text("[[claim]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in claim.items()))
    statement = load([file]).claims[0].tasks[""].statement
    ones = dict.fromkeys(parameters_of(statement), Fraction(1))

    def ours(n: int) -> float:
        return worst_ratio(statement, ones | {"n": Fraction(n)}).ratio

    ours(2), by_pepit(method, 2), by_pepit(method, 2, "CLARABEL")  # each finishes its imports
    for n in sizes:
        repeats = 9 if n <= 10 else 3 if n <= 20 else 1
        ratio, seconds = timed(partial(ours, n), repeats)
        solvers = {"default": None} | ({"Clarabel": "CLARABEL"} if n <= LARGEST_FOR_CLARABEL else {})
        theirs = {name: timed(partial(by_pepit, method, n, solver), repeats) for name, solver in solvers.items()}
        cells = [
            f"{name} {time:7.3f} s, differs by {abs(value / ratio - 1):.0e}" for name, (value, time) in theirs.items()
        ]
        gain = min(time for _, time in theirs.values()) / seconds
        print(
            f"{method.name:18} n = {n}  {gain:5.1f} ×  ours {seconds:.4f} s, {ratio:.6f} | {' | '.join(cells)}",
            flush=True,
        )
    if sizes == list(SIZES):
        at = [f"{name}={WHOLE_PROCESS if name == 'n' else 1}" for name in ones]
        seconds = statistics.median(process_time("-m", "verify", "worst", str(file), "--at", *at) for _ in range(3))
        call = f"{method.function}(**{method.arguments}, n={WHOLE_PROCESS}, verbose=-1)"
        other = process_time("-c", f"from PEPit.examples.{method.module} import {method.function}; {call}")
        print(
            f"{method.name:18} process {other / seconds:5.1f} ×  ours {seconds:.2f} s | default {other:.2f} s",
            flush=True,
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # cvxpy's, that a solution may be inaccurate: the table shows by how much
    with tempfile.TemporaryDirectory() as folder:
        for each in METHODS:
            compare(each, Path(folder) / "method.toml", [*map(int, sys.argv[1:])] or list(SIZES))
