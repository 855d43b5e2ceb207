"""The types of terms, and the errors of a claim that cannot be understood."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .terms import Term


class ClaimError(ValueError):
    """A claim that cannot be understood. The message says what to write."""


class IllTyped(ClaimError):
    """An operator was given arguments that it does not take. Readers add where that was."""

    def __init__(self, problem: str, position: int | None = None) -> None:
        super().__init__(problem)
        self.position = position  # of the argument at fault, if one is


class Type(NamedTuple):
    """`shape` has the size of each axis: of an array, of a sequence's terms, or of where a member of a class acts."""

    kind: str
    shape: tuple[Term, ...] = ()

    @property
    def is_number(self) -> bool:
        return self.kind in ("real", "integer")

    @property
    def is_vector(self) -> bool:
        return self.kind == "array" and len(self.shape) == 1

    @property
    def has_entries(self) -> bool:
        """A number, vector or matrix."""
        return self.kind in ("real", "integer", "array")

    def __str__(self) -> str:
        if not self.has_entries:
            return {"truth": "a relation", "infinity": "∞", "operator": "an operator"}.get(self.kind, f"a {self.kind}")
        size = f" of size {' × '.join(map(repr, self.shape))}" * bool(self.shape)
        return ("a number", "a vector", "a matrix")[len(self.shape)] + size


TRUTH, INTEGER, REAL = Type("truth"), Type("integer"), Type("real")
# A reader's draft, before it knows which names are vectors. No statement may hold one.
OPEN = Type("open")


def array(*shape: Term) -> Type:
    """With no axis, a real number."""
    return Type("array", shape) if shape else REAL
