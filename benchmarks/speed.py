"""Every wait that a user has. With no argument it takes each measure, in about half an hour.

python benchmarks/speed.py [features] [catalogue] [methods] [try] [cases] [instances] [terms] [tests]
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from timing.features import features
from timing.processes import COMMAND, ROOT, checkout, cost, median_seconds

from verify import check, latex_claim
from verify.readers.files import load
from verify.run.serving import Job
from verify.run.workers import Pool

FIRST_RELEASE = "70b86fe"
METHODS = Path(__file__).resolve().with_name("timing") / "methods.toml"
FORMULAS = [
    (r"\log(1+x) \le x", "--given", "x > -1"),
    (r"\sqrt{a+b} \le \sqrt{a} + \sqrt{b}", "--given", r"a \ge 0", "--given", r"b \ge 0"),
    (r"\|x+y\|^2 \le 2\|x\|^2 + 2\|y\|^2",),
    (r"e^{-x} \le \frac{1}{1+x}", "--given", "x > 0"),
]
# Each gives the k-th term of a sum, and what a sum of n is compared with.
SUMS = {
    "proved": (lambda k: rf"\frac{{1}}{{x^2+{k}}}", lambda n: rf"\le {n}"),
    "refuted": (lambda k: rf"e^{{-{k}x^2}}", lambda n: rf"\le {n - 1}"),
    "survived": (lambda k: rf"\|x-{k}y\|", lambda n: rf"\le {n}\|x\| + {n * (n + 1) // 2}\|y\|"),
}


def beside_the_first_release(folder, *arguments):
    old = checkout(FIRST_RELEASE, folder)
    return [cost(sys.executable, "-m", "verify", *arguments, cwd=home, watch_memory=True) for home in (old, ROOT)]


def catalogue(folder):
    old, new = beside_the_first_release(folder, "check", "--jobs", "2")
    print(
        f"catalogue: {new.seconds:.0f} s in {new.megabytes:.0f} MB; at {FIRST_RELEASE}, {old.seconds:.0f} s", end=": "
    )
    print(f"{old.seconds / new.seconds:.2f} times as fast (target 2, in 1 GB)")


def methods(folder):
    old, new = (
        each.processor / len(load([METHODS]).claims) for each in beside_the_first_release(folder, "check", METHODS)
    )
    print(f"methods: {new:.1f} s of processor time each; at {FIRST_RELEASE}, {old:.1f} s", end=": ")
    print(f"{old / new:.2f} times as fast (target 2)")


def one_formula(_):
    each = ", ".join(f"{median_seconds(7, COMMAND, 'try', *formula):.2f}" for formula in FORMULAS)
    print(f"try: {each} s, whole processes (target 0.6)")


def seconds_for(claim):
    started = time.perf_counter()
    check(claim)
    return time.perf_counter() - started


def cases(_):
    files = [file for file in (ROOT / "tests" / "cases").glob("*.toml") if file.name != "steps.toml"]
    times = sorted((seconds_for(claim), claim.id) for file in files for claim in load([file]).claims)
    print(
        f"cases: {len(times)}, median {statistics.median(seconds for seconds, _ in times):.2f} s (target 1.5)", end="; "
    )
    print("slowest", ", ".join(f"{name} {seconds:.1f} s" for seconds, name in times[:-4:-1]), "(target 20)")


def instances(_):
    with Pool(1) as pool:  # where claims are checked, with that process's settings
        ((_, rates),) = pool.run([Job("timing.instances:rates", (), 300)])
    print(f"baseline: {rates['baseline']:,.0f} instances a second")
    for name, target in (("screened", 2500), ("certified", 25)):
        times = rates[name] / rates["baseline"]
        print(f"{name}: {rates[name]:,.0f} a second, {times:,.1f} times as many (target {target:,})")


def terms(_):
    for term, bound in SUMS.values():
        outcomes = []
        for count in (14, 15, 150):  # the first only loads the modules
            started = time.perf_counter()
            claim = latex_claim("sum", " + ".join(map(term, range(1, count + 1))) + bound(count))
            outcomes.append((check(claim)["verdict"], time.perf_counter() - started))
        (verdict, short), (later, long) = outcomes[1:]
        print(
            f"terms: 15 {verdict} in {short:.2f} s, 150 {later} in {long:.2f} s: {long / short:.1f} times (target 10)"
        )


def tests(_):
    for goal, target in (("quick", 60), ("test", 600)):
        print(f"make {goal}: {cost('make', goal).seconds:.0f} s (target {target})")


MEASURES = {
    "features": features,
    "catalogue": catalogue,
    "methods": methods,
    "try": one_formula,
    "cases": cases,
    "instances": instances,
    "terms": terms,
    "tests": tests,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or MEASURES:
        with tempfile.TemporaryDirectory() as folder:
            MEASURES[name](Path(folder))
