"""Different things that print alike. A reader who is not told would take the statement for another."""

from __future__ import annotations

import re

from ..logic.statement import Statement
from ..logic.terms import Term, num, sym
from .latex import Printer, latex


def lookalikes(statement: Statement) -> dict[str, list[str]]:
    """For each piece of LaTeX with several meanings, what they are."""
    show, meanings = Printer(statement), dict[str, dict[str, None]]()
    terms = list(statement.subterms())
    terms += [sym(term.name) for term in terms if term.operator.binds]
    terms += [sym(recurrence.index) for recurrence in statement.sequences.values()]
    terms += [named for term in terms if (named := _term_named_by(statement, term)) is not None]
    for term in terms:
        if meaning := _meaning(statement, term):
            meanings.setdefault(show(term), {})[meaning] = None
    return {printed: list(found) for printed, found in meanings.items() if len(found) > 1}


def _term_named_by(statement: Statement, term: Term) -> Term | None:
    """A variable `a_0` looks like a term of the sequence a, even if the statement never takes that term."""
    named = re.fullmatch(r"(.+)_([0-9]{1,9})", term.name) if term.op == "sym" else None
    if named and named[1] in (*statement.sequences, *statement.free_sequences):
        return statement.term_of(named[1], num(int(named[2])))
    return None


def _meaning(statement: Statement, term: Term) -> str:
    if term.op == "at" and term.name in statement.sequences and term.args[0].op == "num":
        start = statement.sequences[term.name].initial.get(int(term.args[0].value))
        term = start if start is not None and start.op == "sym" else term
    match term.op:
        case "sym":
            return f"the variable {term.name}"
        case "at":
            return f"a term of the sequence {term.name}"
        case "call" if latex(term) != latex(term.args[0]):  # a matrix is printed as its operator
            return f"that of {term.args[0].name}"
        case "ones":
            return f"the one of size {latex(term.args[0])}"
        case "e" | "pi":
            return "the constant"
    return ""
