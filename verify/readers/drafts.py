"""What is read before it is known which names are vectors. Some notation has no meaning until then."""

from __future__ import annotations

from ..logic.records import Operator, record
from ..logic.terms import Term, at, eq, op, sym
from ..logic.types import OPEN

# a·b, the norms, ⟨a, b⟩, a transpose, a coordinate, and the domain of an argmin that names none.
BARS = {"bars": "norm", "bars_1": "norm1", "bars_infinity": "largest", "bars_with": "pnorm"}
# A limit whose variable a hypothesis names is `tends`.
# Beside matrices: I, a vector of ones, two more norms, λ_i(A), and the size that some axes of some arrays share.
_OF_MATRICES = ("eye", "all_ones", "bars_op", "bars_F", "eigenvalue", "extent")
UNNAMED_SIZES = ("dim", "rows", "columns")
for _name in ("times", *BARS, "angles", "turned", "coordinate", "anywhere", "tends", *_OF_MATRICES):
    record(Operator(_name, lambda *_: OPEN))


def named(name: str) -> Term:
    return sym(name, OPEN)


def integrality(value: Term) -> Term:
    """That it is an integer, as a relation."""
    return eq(value, op("floor", value))


def may_be_a_size(term: Term) -> bool:
    return term.op == "sym" or (term.op == "num" and term.value in range(1, 101))


def indexed(sequence: str, index: Term) -> Term:
    return at(sequence, index, OPEN)
