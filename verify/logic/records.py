"""What is recorded of an operator. Every reader, printer, arithmetic and rule looks it up here."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from .types import Type

if TYPE_CHECKING:
    from .terms import Term

Signature = Callable[[tuple["Term", ...], str], Type]  # from the arguments and the name; raises `IllTyped`
LEVELS = range(4)  # of z3's effort. More facts help some goals, and slow the others.


class Fact(NamedTuple):
    """A textbook fact about one value of a function. It must hold at every point that meets `when`."""

    name: str
    holds: Term
    when: Term | None = None
    levels: Iterable[int] = LEVELS


class OnExponential(NamedTuple):
    """The fact that `y` is e to the `x`. z3 learns how all such points lie to one another."""

    x: Term
    y: Term
    when: Term | None = None
    levels: Iterable[int] = LEVELS


class Trend(NamedTuple):
    """A function that never falls, or never rises, on its domain."""

    rises: bool
    values: tuple[float, float] = (-inf, inf)  # whole numbers between which all its values lie
    over: tuple[float, float] = (-inf, inf)  # and its whole domain
    even: bool = False  # if so, the trend is in |x|


@dataclass(frozen=True, eq=False)
class Operator:
    name: str
    signature: Signature
    arity: int = 0  # 0 leaves it to the signature
    entrywise: bool = False
    # A binder names a variable, which is bound in its last argument only. This gives its type from the others.
    binds: Callable[[tuple[Term, ...]], Type] | None = None
    scalar: bool = False  # whether the rules about numbers can read it

    # Spellings.
    latex: str = ""  # `#0` is an argument, `@0` one in brackets if need be, and `#b` the bound variable
    typed: tuple[str, ...] = ()  # the words and macros that name it
    sympy: str = ""

    # Values. A function with neither `library` nor `means` has code of its own in each arithmetic.
    library: str = ""  # its name in Arb, in mpmath, and in numpy or scipy.special
    branch: tuple[int, ...] = ()  # further arguments for those, and for sympy
    means: Callable[..., Term] | None = None  # in other words, with the same domain
    exact_at: tuple[tuple[Term, Term], ...] = ()
    cost: int = 2  # of one value in floats

    # What proofs trust.
    domain: Callable[..., Term] | None = None  # exactly where it has a value; None is everywhere
    needs: Callable[..., Term | None] | None = None  # in place of that: a condition that suffices, if one is known
    derivative: Callable[[Term, Term], Term] | None = None  # of x and f(x); has a value only where f is differentiable
    trend: Trend | None = None
    sign: str = ""  # "kept" if it is positive with x, and 0 at 0; "positive" if it always is
    facts: Callable[..., Iterable[Fact | OnExponential]] | None = None  # of f(x), and then the arguments

    # Hints for the search and for repairs.
    inverse: str = ""
    twin: str = ""  # what it is mistyped for

    @property
    def is_arithmetic(self) -> bool:
        """Whether the rules about numbers can read it, whatever its arguments stand for."""
        return self.scalar and not self.binds


OPERATORS: dict[str, Operator] = {}


def record(operator: Operator) -> None:
    OPERATORS[operator.name] = operator
