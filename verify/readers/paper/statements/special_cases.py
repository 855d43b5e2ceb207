"""A hypothesis about every point is hard on the prover. Here are claims that do without one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from .conclusions import Clause
from .entries import only_names
from .subjects import subjects_of
from .symbols import LETTER, plain_notation, symbols_of
from .tables import is_an_infimum

_BOUNDED_BELOW = re.compile(
    r"(?:,? and| is) (?:bounded (?:from )?below|lower[- ]bounded) by \$f[\^_]\{?(?:\*|\\star|\\ast)\}?\$$"
)
_BARS = r"\s*(?:\\left|\\right)?\\(?:\||[lr]?Vert)(?:_\{?2\}?)?\s*"
_BOUNDED_GRADIENT = re.compile(
    rf"\${_BARS}\\nabla\s*(?P<function>{LETTER}(?:_(?P<index>[a-z]))?)\((?P<point>[a-z])\){_BARS}\\leq?\s*"
    rf"(?P<bound>{LETTER})\s*\$,? for (?:all|any|every) \$(?P=point)(?:\s*\\in[^$]*)?\$"
    r"(?(index) and (?:all |every )?\$(?P=index)\$)"
)


def special_cases(shows: str, clauses: Sequence[Clause]) -> Iterator[tuple[list[Clause], list[str]]]:
    """Other hypotheses, and in words what they assume beyond these."""
    for clause in clauses:
        if not clause.is_obscure and (found := _BOUNDED_GRADIENT.fullmatch(plain_notation(clause.text))):
            rest = [other for other in clauses if other is not clause]
            if not symbols_of([f"${found['bound']}$"]) & symbols_of([shows]):
                yield [*rest, clause._replace(is_obscure=True)], []
            every = f" for all ${found['index']}$" if found["index"] else ""
            lipschitz = Clause(f"${found['function']}$ is differentiable and ${found['bound']}$-Lipschitz{every}")
            yield [*rest, lipschitz], ["with its gradients bounded on the whole space"]
            break
    unbounded = [each for clause in clauses for each in _without_a_lower_bound(clause)]
    if unbounded != list(clauses) and "x*" not in symbols_of([shows, *(clause.text for clause in clauses)]):
        yield [*unbounded, Clause("$x^*$ minimizes $f$")], ["where $f^*$ is attained"]


def _without_a_lower_bound(clause: Clause) -> list[Clause]:
    if is_an_infimum(clause) and subjects_of(clause.text) == {"f*"}:
        return []
    rest = _BOUNDED_BELOW.sub("", clause.text)
    return [] if rest != clause.text and only_names(rest) else [clause._replace(text=rest)]
