"""No false claim is ever proved: hand the prover single edits of true claims that are known to be false.

python benchmarks/near_misses.py [COUNT] [--seed N] [--quantified]
"""

from __future__ import annotations

import argparse
import itertools
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import Any

from verify import Budget, Claim
from verify.kernel.scope import restricted
from verify.kernel.witness import Judge
from verify.logic.statement import Statement
from verify.logic.task import Task
from verify.logic.wellformed import validated
from verify.prove.continuation import complete
from verify.readers.toml import read_toml
from verify.run.proving import attempt
from verify.search.hunt import Hunt
from verify.search.ledger import Finding
from verify.typos.edits import edits_of

ROOT = Path(__file__).resolve().parent.parent
SOURCES = (ROOT / "tests" / "cases" / "scalars.toml", ROOT / "benchmarks" / "textbook.toml")
QUANTIFIED = (ROOT / "tests" / "cases" / "sequences.toml", ROOT / "benchmarks" / "quantified.toml")
SEARCH_WORK = 1e5
PROVING = Budget(proving=0.03)


@dataclass(frozen=True)
class NearMiss:
    name: str
    statement: Statement
    witness: Finding


def claims_in(file: Path) -> list[Claim]:
    return [claim for claim in read_toml(file) if isinstance(claim, Claim)]


def near_misses(seed: int = 0, sources: tuple[Path, ...] = SOURCES) -> Iterator[NearMiss]:
    """Edits at which the kernel certifies a violation, or a side with no value. The claims take turns."""
    random, queues = Random(seed), []
    for claim in (claim for file in sources for claim in claims_in(file) if claim.expect is None):
        statement = claim.tasks[""].statement
        edits = edits_of(statement)
        random.shuffle(edits)
        queues.append([(claim.id, statement, edit) for edit in edits])
    random.shuffle(queues)
    for name, original, edit in filter(None, itertools.chain.from_iterable(itertools.zip_longest(*queues))):
        if not edit.is_well_formed(original):
            continue
        statement = validated(edit.statement)
        hunt = Hunt(statement, SEARCH_WORK, seed)
        hunt.run(0)
        against = hunt.ledger.against
        witness = against.get("violated") or against.get("undefined")
        if witness and (not statement.endless or complete(statement, witness.instance, 10 * SEARCH_WORK)):
            yield NearMiss(f"{name}, {edit.description}", statement, witness)


def blind_attempt(task: Task) -> dict[str, Any]:
    """What the prover finds with no search and no sampling to stop it."""
    return attempt(task, PROVING, guided=False)


def long_attempt(task: Task) -> dict[str, Any]:
    """Samples stop only goals about numbers, so the rules that lead to those are tried all the more."""
    return attempt(task, Budget(proving=0.4))


def is_false_proof(found: dict[str, Any], miss: NearMiss) -> bool:
    """A partial proof is false too, if its scope holds the witness."""
    if "partial" in found:
        (judgement,) = Judge(restricted(miss.statement, found["partial"]["scope"]))(miss.witness.instance)
        return judgement.status != "outside"
    return "proof" in found


def main() -> int:
    parser = argparse.ArgumentParser(description="Count proofs of near misses. There must be none.")
    parser.add_argument("count", type=int, nargs="?", default=1000, help="how many violated edits to try")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quantified", action="store_true", help="edit claims about sequences, sums and vectors")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    # A crash in z3 should cost one attempt, and not the run.
    new_worker = partial(ProcessPoolExecutor, 1, get_context("spawn"))
    worker = new_worker()
    for miss in near_misses(options.seed, QUANTIFIED if options.quantified else SOURCES):
        try:
            found = worker.submit(long_attempt if options.quantified else blind_attempt, Task(miss.statement)).result()
        except BrokenProcessPool:
            counts["crashed"] += 1
            print(f"the prover crashed: {miss.name}", flush=True)
            worker = new_worker()
            continue
        counts[miss.witness.judgement.status] += 1
        if is_false_proof(found, miss):
            counts["proved"] += 1
            print(f"falsely proved: {miss.name}", flush=True)
        if counts["violated"] >= options.count:
            break
    worker.shutdown()
    print(
        f"{counts['violated']} violated and {counts['undefined']} undefined near misses; "
        f"{counts['proved']} proved; {counts['crashed']} more crashed the prover"
    )
    return int(counts["proved"] > 0 or counts["violated"] < options.count)


if __name__ == "__main__":
    sys.exit(main())
