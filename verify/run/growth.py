"""The evidence on an order of growth, as it is written in the results."""

from __future__ import annotations

import contextlib

from ..exact.algebra import Rejected
from ..kernel.analysis import expander_for
from ..kernel.goals import Goal
from ..kernel.orders import PARAMETER, Choice, Path, failing_link, threshold_of, toward, values_on
from ..kernel.uniform import in_numbers
from ..logic.statement import Statement
from ..logic.terms import ONE, RELATIONS, TRUE, Term, fresh, from_tree, sym, upward
from ..logic.typing import Typer
from ..notation.latex import latex
from ..notation.text import plain_name, text
from .records import Order, PathRecord


def choice_record(statement: Statement, choice: Choice) -> Order:
    typer, threshold = Typer(statement.type_of), choice["threshold"]
    values = [f"{plain_name(name)} = {text(typer(from_tree(tree)))}" for name, tree in choice["constants"].items()]
    words = [f"with {' and '.join(values)}"] * bool(values)
    if statement.eventually:
        x, point = statement.symbol(statement.eventually), toward(statement)
        size = _spelt_threshold(statement, choice)
        if point is None:
            words.append(
                f"for all {text(x)} ≥ {size}"
                if size
                else f"for all {text(x)} beyond a threshold that depends on the fixed variables"
            )
        else:
            words.append(
                f"for 0 < |{text(x - point)}| ≤ 1/{size}" if size else f"for all {text(x)} near enough to {text(point)}"
            )
    return {"constants": choice["constants"], "threshold": threshold, "text": ", ".join(words)}


def _spelt_threshold(statement: Statement, choice: Choice) -> str:
    """Empty if it is not known."""
    if (threshold := threshold_of(statement, choice)) is None:
        return ""
    if isinstance(size := choice["threshold"], list):
        return text(threshold)
    return f"10^{len(str(size)) - 1}" if size in (10**n for n in range(5, 101)) else str(size)


def path_record(statement: Statement, path: Path) -> PathRecord:
    values, (link, length) = values_on(statement, path), failing_link(statement, path)
    own = [name for name, value in values.items() if value is PARAMETER]
    s = sym(own[0] if own else fresh("s", statement.names), PARAMETER.type)

    def shown(term: Term) -> str:
        return text(term.substitute({PARAMETER.name: s}))

    settings = [
        "each term of " * (name in statement.free_sequences)
        + f"{plain_name(name)} = {_spread(shown(value), len(statement.variables[name].shape))}"
        for name, value in values.items()
        if name != s.name
    ]
    where = f"as {text(s)} → ∞" + f", with {', '.join(settings)}" * bool(settings)
    record = PathRecord(values=dict(path), text=where, relation=latex(link, statement))
    if (growth := _growth(statement, link, values, length)) is not None:
        record["growth"] = shown(growth)
    return record


def _spread(value: str, rank: int) -> str:
    return (value, f"({value}, …, {value})", "I" if value == "1" else f"({value}) I")[rank]


def _growth(statement: Statement, link: Term, values: dict[str, Term], length: int) -> Term | None:
    """Of the side that should be the smaller, over the other without its constant, if that tends to ∞."""
    if link.op not in RELATIONS or not statement.constants:
        return None
    low, high = upward(
        in_numbers(statement.expand(link)).substitute(values | dict.fromkeys(statement.constants, ONE))
    ).args
    expander = expander_for(Goal((), TRUE), PARAMETER, length)
    with contextlib.suppress(Rejected):
        monomial, coefficient, _, _ = expander.leading(expander(low / high))
        if expander.growth(monomial) > 0 and not coefficient.free:
            return coefficient * expander.term(monomial)
    return None
