"""Propose how the tables of an instance go on for ever, and prove that the endless hypotheses then hold."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator
from functools import partial

from ..exact.algebra import Rejected
from ..exact.arithmetic import OutOfWork
from ..exact.balls import to_fraction
from ..exact.evaluator import Evaluator
from ..exact.instances import Instances
from ..exact.rigorous import Exact
from ..kernel.certificate import Proof, certificate
from ..kernel.completion import INDEX, Completion, written_out
from ..kernel.goals import Goal
from ..kernel.obligations import obligations
from ..logic.analysis import summed_to_infinity
from ..logic.indices import canonical
from ..logic.statement import Statement
from ..logic.terms import INFINITY, ZERO, Term, all_of, num, op, to_tree
from ..search.sequence_bounds import POSITION, TermBounds
from .script import prove_all
from .structure import StructureProver

_MOST_RULES, _MOST_PROOFS, _LOOK_AHEAD = 150, 3, 30


def complete(statement: Statement, instance: Instances, allowance: float) -> Completion | None:
    tables = [name for name in statement.free_sequences if name in statement.depends(all_of(*statement.endless))]
    options = [list(dict.fromkeys(_rules(statement, name, instance))) for name in tables]
    choices = sorted(itertools.islice(itertools.product(*(range(len(each)) for each in options)), 4000), key=sum)
    prover, attempts = StructureProver(), 0
    for choice in choices[:_MOST_RULES]:
        rules = {name: each[n] for name, each, n in zip(tables, options, choice, strict=True)}
        with contextlib.suppress(Rejected):
            written = written_out(statement, instance, rules)
            if not _holds_for_a_while(written):
                continue
            proofs = prove_all(obligations(written), partial(_until, prover, prover.work + allowance / 2))
            if proofs is not None:
                return {
                    "rules": {name: to_tree(rule) for name, rule in rules.items()},
                    "certificate": certificate(None, proofs),
                }
            if (attempts := attempts + 1) == _MOST_PROOFS:
                break
    return None


def _until(prover: StructureProver, work: float, goal: Goal) -> Proof | None:
    return prover.prove(goal, work - prover.work)


def _rules(statement: Statement, name: str, instance: Instances) -> Iterator[Term]:
    """Stay, vanish, follow a bound, or keep halfway between two."""
    last = [num(to_fraction(x)) for x in instance[name]["terms"][-1].flat]
    shape = statement.type_of(name).shape
    if name in summed_to_infinity(statement):
        yield op("zeros", *shape) if shape else ZERO
        return
    if not shape:
        yield from (last[0], ZERO)
    else:
        yield from (op("zeros", *shape), statement.term_of(name, INDEX - 1))
    orders = ([n for n in statement.free_sequences if n != name] + [name], list(statement.free_sequences))
    bounds = [
        b for order in orders for b in TermBounds(statement, order).found if b.table == name and b.applies.op != "eq"
    ]
    found = [bound.centre or bound.bound for bound in bounds]
    found += [(a.bound + b.bound) / 2 for a in bounds for b in bounds if a.sense[0] + b.sense[0] == "gl"]
    found += [bound.bound + (1 if bound.sense == "gt" else -1) for bound in bounds if "t" in bound.sense and not shape]
    yield from (term.substitute({POSITION.name: INDEX}).rewrite(_tidy) for term in found)


def _tidy(term: Term) -> Term:
    return canonical(term) if term.op == "at" and not any(part.operator.binds for part in term.walk()) else term


def _holds_for_a_while(written: Statement) -> bool:
    starts = [position for recurrence in written.sequences.values() for position in recurrence.initial]
    ar = Exact()
    ar.limit = 2e5
    try:
        with ar.active():
            scope = Evaluator(written, ar, {})
            truth = scope.truth(written.shows.replace(INFINITY, num(max(starts, default=0) + _LOOK_AHEAD)))
    except OutOfWork:
        return True
    return bool((truth != 0).all())
