"""What Python claims about chance are written with. Outside an average, a relation holds almost surely."""

from __future__ import annotations

from ..logic.chance import GROUPS, LAWS
from ..logic.types import ClaimError
from .python import Expr, operation, zeros
from .symbolic import Declaration, Declared, Operation

mean = operation("mean", "The expected value of a number, a vector or a matrix.")
variance = operation("variance", "The variance of a number.")
covariance = operation("covariance", "The covariance of two numbers.")
conditional_mean = operation("conditional", "`conditional_mean(X, Y, Z)` is 𝔼[X | Y, Z], given random variables.")


def _declaration(kind: str, size: Expr, law: str, independent: int, parameters: dict[str, Expr]) -> Declaration:
    if law and law not in LAWS:
        raise ClaimError(f"unknown law {law!r}: choose from {', '.join(LAWS)}")
    wanted = LAWS[law].parameters if law else ()
    if set(parameters) != set(wanted):
        raise ClaimError(f"{f'the {law} law' if law else 'a variable with no law'} takes {_listed(wanted)}")
    if independent not in range(len(GROUPS) + 1):
        raise ClaimError(f"independent is True, or the number of a group, up to {len(GROUPS)}")
    if size is not None and parameters.get("mean") == 0:
        parameters = parameters | {"mean": zeros(size)}
    flags = (*[law] * bool(law), *GROUPS[independent - 1 : independent])
    return Declaration(kind, () if size is None else (size,), {key: parameters[key] for key in wanted}, flags)


def _listed(parameters: tuple[str, ...]) -> str:
    return " and ".join(f"{name}=…" for name in parameters) or "no parameter"


def RandomVariable(
    name: str, size: Expr = None, *, law: str = "", independent: int = False, **parameters: Expr
) -> Expr:
    """A random number, or a random vector of a `size`. With no `law`, it has any.

    A law takes its parameters by name: `law="gaussian", mean=0, variance=s**2`. All that are `independent` are
    mutually so; the numbers 2 and 3 make further such groups. Nothing else is assumed of how they depend on each other.
    """
    return Declared(name, _declaration("random", size, law, independent, parameters))


class RandomSample:
    """Random terms `X[i]`, with the options of `RandomVariable`. If `identical`, they all have one law."""

    def __init__(
        self,
        name: str,
        size: Expr = None,
        *,
        law: str = "",
        independent: int = False,
        identical: bool = False,
        **parameters: Expr,
    ) -> None:
        declaration = _declaration("sample", size, law, independent, parameters)
        declaration.flags += ("identical",) * (identical and not law)  # a named law says so already
        self.symbol = Declared(name, declaration)

    def __getitem__(self, position: Expr) -> Expr:
        return Operation("at", "", self.symbol, position)


def almost_surely(event: Expr) -> Expr:
    """That an event fails with probability 0. Every relation about a random quantity means this anyway."""
    return Operation("le", "", Operation("violation", "", event), 0)


def indicator(event: Expr) -> Expr:
    """1 if the event happens, and else 0."""
    return Operation("cases", "", 1, event, 0, Operation("and", ""))
