"""What is read before it is known which names are vectors. Some notation has no meaning until then."""

from __future__ import annotations

from ..logic.records import Operator, record
from ..logic.terms import Term, at, sym
from ..logic.types import OPEN

# a·b, the three norms, ⟨a, b⟩, a transpose, a coordinate, and the domain of an argmin that names none.
BARS = {"bars": "norm", "bars_1": "norm1", "bars_infinity": "largest"}
for _name in ("times", *BARS, "angles", "turned", "coordinate", "anywhere"):
    record(Operator(_name, lambda *_: OPEN))


def named(name: str) -> Term:
    return sym(name, OPEN)


def indexed(sequence: str, index: Term) -> Term:
    return at(sequence, index, OPEN)
