"""Gather evidence on a claim that hides a constant, or holds only in a limit."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

from ..exact.algebra import Rejected
from ..kernel.decide import FAILING, Decision
from ..kernel.orders import (
    ENOUGH_PATHS,
    Choice,
    OrderEvidence,
    Path,
    decide_order,
    explicit,
    failing_link,
    holds_along,
)  # fmt: skip
from ..logic.statement import Statement
from ..logic.task import PASSING, Task
from ..logic.terms import OVER_INDICES, to_tree
from ..logic.types import ClaimError
from ..search.hunt import Hunt
from ..search.paths import paths, usual_values
from .budget import Budget
from .growth import choice_record, path_record
from .records import Result
from .results import about

Check = Callable[[Task, Budget], tuple[Decision, Result]]  # of an ordinary statement
_FIRST_PATHS, _MOST_PATHS, _BRIEF = 12, 250, 0.25


def by_order(task: Task, budget: Budget, check: Check) -> tuple[Decision, Result]:
    statement = task.statement
    if task.examples:
        raise ClaimError("a claim that hides a constant, or holds only in a limit, takes no examples")
    if task.outline and (found := _by_outline(task, budget, check)):
        return found
    untried = paths(statement, budget.seed) if budget.searching else iter(())
    if found := refutation(statement, itertools.islice(untried, _FIRST_PATHS)):
        return found
    if statement.eventually and budget.proving and (found := _by_expansion(statement, budget)):
        return found
    if found := refutation(statement, itertools.islice(untried, int(_MOST_PATHS * budget.scale * budget.searching))):
        return found
    if found := _by_constants(statement, budget, check):
        return found
    options = usual_values(statement, list(statement.constants))
    choices = [{name: to_tree(value) for name, value in values.items()} for values in options]
    holding = tuple(itertools.islice(_holding(statement, budget, choices), ENOUGH_PATHS))
    decision = decide_order(statement, OrderEvidence(paths=holding))
    return decision, {"paths": list(holding)} if decision.verdict == "survived" else {}


def explicit_task(task: Task) -> tuple[Choice, Task]:
    """With the constants and the threshold that its outline chooses."""
    assert task.outline is not None
    constants, threshold = task.outline.constants, task.outline.threshold
    trees = {name: to_tree(value) for name, value in constants.items()}
    choice = Choice(constants=trees, threshold=None if threshold is None else to_tree(threshold))
    try:
        return choice, Task(explicit(task.statement, choice), task.outline)
    except Rejected as error:
        raise ClaimError(f"the outline must choose each constant from the fixed variables, but {error}") from None


def _by_outline(task: Task, budget: Budget, check: Check) -> tuple[Decision, Result] | None:
    choice, stated = explicit_task(task)
    decision, inner = check(stated, budget)
    if decision.verdict not in PASSING:
        return None
    return _with_choice(task.statement, choice, Result(verdict=decision.verdict) | inner | about(stated.statement))


def _with_choice(statement: Statement, choice: Choice, record: Result) -> tuple[Decision, Result]:
    """`record` is the result of the explicit statement."""
    decision = decide_order(statement, OrderEvidence(choice=choice, explicit=record["verdict"]))
    return decision, Result(order=choice_record(statement, choice), explicit=record)


def refutation(statement: Statement, candidates: Iterator[Path]) -> tuple[Decision, Result] | None:
    for path in candidates:
        with contextlib.suppress(Rejected, ClaimError):
            failing_link(statement, path)
            return decide_order(statement, OrderEvidence(against=path)), {"path": path_record(statement, path)}
    return None


def _holding(statement: Statement, budget: Budget, choices: list[dict]) -> Iterator[Path]:
    seen = set()
    for path in itertools.islice(paths(statement, budget.seed), 5 * ENOUGH_PATHS):
        for constants in choices if repr(path) not in seen else ():
            with contextlib.suppress(Rejected, ClaimError):
                if holds_along(statement, {**path, **constants}):
                    seen.add(repr(path))
                    yield {**path, **constants}
                    break


def _by_expansion(statement: Statement, budget: Budget) -> tuple[Decision, Result] | None:
    from ..prove.limits.orders import OrderProver  # it loads z3

    with contextlib.suppress(Rejected, ClaimError):
        if found := OrderProver(statement, budget.proof_allowance(statement, False)).whole():
            choice, expansion = found
            for example in _examples(statement, budget, choice):
                decision = decide_order(statement, OrderEvidence(choice=choice, expansion=expansion, paths=(example,)))
                lemmas = list(decision.trusted.lemmas)
                order = choice_record(statement, choice)
                return decision, {"order": order, "expansion": {**expansion, "lemmas": lemmas}, "paths": [example]}
    return None


def _examples(statement: Statement, budget: Budget, choice: Choice) -> Iterator[Path]:
    """A constant may depend on the fixed variables, and a path gives it a number."""
    for path in itertools.islice(paths(statement, budget.seed), ENOUGH_PATHS):
        constants = {name: _filled(tree, path) for name, tree in choice["constants"].items()}
        with contextlib.suppress(Rejected):
            if holds_along(statement, {**path, **constants}):
                yield {**path, **constants}


def _filled(tree: list, path: Path) -> list:
    return path[tree[1]] if tree[0] == "sym" else [*tree[:2], *(_filled(arg, path) for arg in tree[2:])]


def _by_constants(statement: Statement, budget: Budget, check: Check) -> tuple[Decision, Result] | None:
    """The boldest explicit form that passes; or a milder one, if that can be proved."""
    best = None
    for choice in itertools.islice(_standing(statement, budget), 3):
        stated = explicit(statement, choice)
        decision, inner = check(Task(stated), replace(budget, proving=budget.proving / (2 if best else 1)))
        if decision.verdict == "proved" or (decision.verdict in PASSING and best is None):
            best = _with_choice(statement, choice, Result(verdict=decision.verdict) | inner | about(stated))
        if (
            decision.verdict == "proved"
            or decision.verdict not in (*FAILING, "survived")
            or (best and not budget.proving)
        ):
            break
    return best


def _standing(statement: Statement, budget: Budget) -> Iterator[Choice]:
    """Choices that outlast a brief search."""
    options = usual_values(statement, list(statement.constants))
    thresholds: tuple[int | None, ...] = (1, 3, 10, 10, 100, 1000) if statement.eventually else (None,) * len(options)
    if not statement.constants:
        is_costly = any(term.op in OVER_INDICES for term in statement.subterms())
        thresholds = (1, 3, 10, 30, 100, 300) if is_costly else (1, 3, 10, 100, 10**4, 10**6)
    for values, threshold in zip(options, thresholds, strict=True):
        choice = Choice(constants={name: to_tree(value) for name, value in values.items()}, threshold=threshold)
        stated = explicit(statement, choice)
        if not Hunt(stated, _BRIEF * budget.allowance(stated), budget.seed).run(0).against:
            yield choice
