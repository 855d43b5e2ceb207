"""Well-formed readings in which a letter has probably lost the meaning that its writer gave it."""

from __future__ import annotations

from collections.abc import Iterator

from ..language.latex import latex_name
from ..language.statement import Statement
from ..language.terms import ClaimError, sym
from .names import Names
from .vocabulary import DECLINED

_MATRICES = ("A", "B", "H", "I", "Q", "W", "X")


def refuse_doubtful_letters(statement: Statement, names: Names) -> None:
    """A letter that is declared, or that has a hypothesis, is taken as its writer described it."""
    described = names.declared | names.reals | names.integers | names.vectors
    described = described.union(*(statement.depends(term) for term in statement.given))
    for name, problem in _doubts(statement, names):
        if name in statement.variables and name not in described:
            formula, position = names.places.get(sym(name), (None, 0))
            raise formula.error(position, problem) if formula else ClaimError(problem)


def _doubts(statement: Statement, names: Names) -> Iterator[tuple[str, str]]:
    terms = list(statement.subterms())
    arrays = {name for name, variable in statement.variables.items() if variable.kind == "array"}
    for name in sorted(arrays):
        if names.model and name.endswith("_star"):
            advice = f"add minimizer = '{latex_name(name)}' to function, or list it under vectors"
            yield name, f"say what this is: {advice}"
    products = [term.args for term in terms if term.op == "mul"]
    for name in _MATRICES:
        users = [term for term in terms if sym(name) in term.args]
        scales = [
            term for term in users if term.op == "mul" and term.args[-1].op == "sym" and term.args[-1].name in arrays
        ]
        if scales and scales == users:
            yield name, f"{DECLINED['matrix']}, or list {name} under reals if it is a number"
    leading = {factor for factors in products for factor in factors[:-1] if factor.op == "pow"}
    users = [term for term in terms if sym("T") in term.args]
    if users and all(term in leading and term.args[1] is sym("T") for term in users):
        yield "T", r"write x^\top y for an inner product, or declare T if it is an exponent"
