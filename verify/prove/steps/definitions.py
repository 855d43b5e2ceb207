"""Which definitions and updates to write out. A step seldom wants all of them."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter

from ...exact.forms.normal import Forms
from ...kernel.steps.certificate import Scope, Use, has_sorts_of, instance
from ...logic.loose import Expr
from .instances import matches, use_of

_MOST_DEFINITIONS = 7


@lru_cache(maxsize=1024)
def _is_a_definition(low: Expr, high: Expr) -> bool:
    return low.op in ("sym", "apply") and low not in set(high.walk())


def choices(forms: Forms, scope: Scope, gap: Expr, left: set[str]) -> list[tuple[Use, ...]]:
    """The fewest first. `left` has the names that do not cancel by themselves."""
    uses = (use for use in _definitions(forms, scope, gap) if instance(scope, use).low.name in left)
    direct = list(itertools.islice(uses, _MOST_DEFINITIONS))
    found = [(), *((use,) for use in direct), *itertools.combinations(direct[:5], 2)]
    found += [tuple(use for use in direct if use is not left_out) for left_out in (None, *direct)]
    for chosen in [*found[1 : 1 + len(direct)], tuple(direct)]:
        deeper = chosen
        for _ in range(2):
            own = {instance(scope, use).low.name for use in deeper if instance(scope, use).low.op == "sym"}
            more = [
                other
                for use in deeper
                for other in _definitions(forms, scope, instance(scope, use).high)
                if other not in deeper and instance(scope, other).low.name not in own
            ]
            more = list(dict.fromkeys(more))[:4]
            found += [(*deeper, other) for other in more] if len(deeper) == 1 else []
            found.append(deeper := (*deeper, *more))
    distinct = {frozenset(chosen): chosen for chosen in found if _are_compatible(scope, chosen)}
    return sorted(distinct.values(), key=len)


def _are_compatible(scope: Scope, chosen: tuple[Use, ...]) -> bool:
    """Each symbol has one definition, and none comes back to itself."""
    bodies = {instance(scope, use).low: set(instance(scope, use).high.walk()) for use in chosen}
    try:
        TopologicalSorter({old: parts & bodies.keys() for old, parts in bodies.items()}).prepare()
    except CycleError:
        return False
    return len(bodies) == len(chosen)


def _definitions(forms: Forms, scope: Scope, expr: Expr) -> Iterator[Use]:
    """Premises come nearest first, and each symbol takes its two nearest."""
    for part in (part for part in expr.walk() if part.op in ("sym", "apply")):
        uses = (
            use_of(position, binding)
            for position, premise in enumerate(scope.premises)
            if premise.sense == "eq" and (premise.low.op, premise.low.name) == (part.op, part.name)
            for binding in itertools.islice(matches(forms, premise.low, part, premise.variables, {}), 1)
            if has_sorts_of(premise, use_of(position, binding).args)
            and premise.variables & premise.high.free <= binding.keys()
            and _is_a_definition(premise.low, premise.high)
        )
        yield from itertools.islice(uses, 2)
