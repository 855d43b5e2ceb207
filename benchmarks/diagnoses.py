"""Whether what is said of false claims is true: each sentence of a diagnosis is read back, and put to a search.

Run `python benchmarks/diagnoses.py FILE... [--only GLOB] [-v]`. The audit shares no samples with the diagnosis: it has
another seed, and twice the work of a normal check. It exits with 1 if a sentence is contradicted.

| said | contradicted if |
|---|---|
| it fails only in a range | the witness is outside it, or the claim is refuted with "beyond this end" as a hypothesis |
| it is off by a factor | the claim is refuted with that much more room |
| no factor mends it | the claim survives with a factor of 10⁹ |
| the units disagree | an integer is scaled, or the known correction breaks as many symmetries |

"At least" is a claim that an instance exists, so a search can only confirm it or leave it open.
"""

from __future__ import annotations

import argparse
import math
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatch
from fractions import Fraction

from verify import Budget
from verify.exact.instances import from_json
from verify.logic.statement import Statement
from verify.logic.task import Task
from verify.logic.terms import Term, all_of, conjuncts, le, num, op, upward
from verify.notation.text import plain_name
from verify.readers.files import load
from verify.run.records import Instance
from verify.run.runner import check_task
from verify.typos.bench import Bench
from verify.typos.landscape import Landscape
from verify.typos.repairs import diagnose
from verify.typos.units import Units

AUDIT = Budget(seed=1, searching=2, proving=0)
ROUNDING = Fraction(1, 1000)  # a figure of four digits is not held to its last one
NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"
NAMED = {"e": math.e, "1/e": 1 / math.e, "π": math.pi, "π/2": math.pi / 2, "√2": math.sqrt(2)}
Finding = tuple[str, str]  # the kind of sentence, and "true", "false" or "open"


def is_refuted(statement: Statement) -> bool:
    return check_task(Task(statement), AUDIT)["verdict"] == "refuted"


def with_room(statement: Statement, factor: Fraction) -> Statement:
    """Each bound moves outward by the factor, whatever its sign."""
    sides = (upward(link).args for link in conjuncts(statement.shows))
    links = (le(low, op("max", num(factor) * high, high / num(factor))) for low, high in sides)
    return replace(statement, shows=all_of(*links))


def ends(span: str, names: dict[str, str]) -> Iterator[tuple[str, int, Fraction, bool]]:
    """Of a span such as 1 < x ≤ e: the variable, −1 or 1 for the side, the end, and whether that is left out."""
    pieces = re.split(r" ([<≤=]) ", span)
    place = next(n for n in range(0, len(pieces), 2) if pieces[n] in names)
    for side in (-1, 1):
        if 0 <= place + side < len(pieces):
            sign, end = pieces[place + side], pieces[place + 2 * side]
            for each in (-1, 1) if sign == "=" else (side,):
                yield names[pieces[place]], each, Fraction(NAMED.get(end, end)), sign == "<"


def audit_range(statement: Statement, witness: Instance, said: str) -> Iterator[Finding]:
    if (found := re.search(r"only for (.*?);", said)) is None:
        return
    names = {plain_name(name): name for name in statement.variables}
    for name, side, end, is_open in (end for span in found[1].split(" and ") for end in ends(span, names)):
        value, past = Fraction(witness["values"][name]), end + side * ROUNDING * abs(end)
        beyond: Term = op("gt" if side > 0 else "lt", statement.symbol(name), num(past))
        is_outside = side * value > side * past or (is_open and value == end)
        if is_outside or is_refuted(replace(statement, given=(*statement.given, beyond))):
            yield "range", "false"
            return
    yield "range", "true"


def audit_factor(statement: Statement, said: str) -> Iterator[Finding]:
    said = said.replace(",", "")
    if found := re.search(rf"factor of ({NUMBER})", said):
        yield "factor", "false" if is_refuted(with_room(statement, Fraction(found[1]) * (1 + ROUNDING))) else "true"
    if found := re.search(rf"at least ({NUMBER})", said):
        less = max(Fraction(1), Fraction(found[1]) * (1 - ROUNDING))
        yield "at least", "true" if is_refuted(with_room(statement, less)) else "open"
    if "No constant factor" in said:
        yield "no factor", "true" if is_refuted(with_room(statement, Fraction(10**9))) else "false"


def audit_units(statement: Statement, correction: Statement | None, said: str) -> Iterator[Finding]:
    if (found := re.search(r"scale (.*?); then", said)) is None:
        return
    scaled = {piece.partition(" by ")[0] for piece in found[1].split(", ")}
    whole = {plain_name(n) for n, v in statement.variables.items() if v.kind in ("integer", "dimension")}
    if scaled & whole:
        yield "units", "false"
    elif correction is None:
        yield "units", "open"
    else:
        yield "units", "true" if Units(correction).conflicts() < Units(statement).conflicts() else "false"


def sentences(statement: Statement, witness: Instance) -> tuple[str, str, str, float]:
    """Also the seconds that the first two take. Repairs are slow, and sought only where units may be spoken of."""
    bench, started = Bench(statement, Budget()), time.process_time()
    bench.witnesses.append(from_json(statement, witness["values"]))
    landscape = Landscape(bench)
    where, constant, seconds = landscape.where(), landscape.constant(), time.process_time() - started
    whole = diagnose(statement, witness, Budget()).get("diagnosis", {}) if Units(statement).disagreement() else {}
    return where, constant, whole.get("units", ""), seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--only", default="*", metavar="GLOB")
    parser.add_argument("-v", "--verbose", action="store_true", help="show every diagnosis")
    options = parser.parse_args()
    counts, seconds = Counter[Finding](), []
    for file in options.files:
        claims = [claim for claim in load([file]).claims if list(claim.tasks) == [""]]
        corrections = {claim.corrects: claim.tasks[""].statement for claim in claims}
        false = (claim for claim in claims if claim.expect == "refuted" or claim.id in corrections)
        for claim in (claim for claim in false if fnmatch(claim.id, options.only)):
            statement, result = claim.tasks[""].statement, check_task(claim.tasks[""], Budget(proving=0))
            if "witness" not in result or "consequence" in result:
                continue
            where, constant, units, spent = sentences(statement, result["witness"])
            findings = [*audit_range(statement, result["witness"], where), *audit_factor(statement, constant)]
            findings += audit_units(statement, corrections.get(claim.id), units)
            counts.update(findings)
            seconds.append(spent)
            if options.verbose or any(outcome == "false" for _, outcome in findings):
                print(f"{claim.id}: {', '.join(map(' is '.join, findings))}")
                print(*(f"    {line}\n" for line in (where, constant, units) if line), sep="", end="", flush=True)
    print(f"{len(seconds)} false claims; range and factor took {sum(seconds) / max(1, len(seconds)):.1f} s for each")
    for kind in ("range", "factor", "at least", "no factor", "units"):
        print(f"{kind:<10}", ", ".join(f"{counts[kind, outcome]} {outcome}" for outcome in ("true", "false", "open")))
    return int(any(outcome == "false" for _, outcome in counts))


if __name__ == "__main__":
    sys.exit(main())
