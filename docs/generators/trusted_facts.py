"""docs/reference/trusted-facts.md: the mathematics that the kernel assumes, from the tables that it uses itself."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verify.kernel.steps import certificate  # noqa: F401  (it loads every fact about steps)
from verify.kernel.steps.facts import NAMES
from verify.logic.classes import KINDS, Variable
from verify.logic.interpolation import PairRule, diameter_rule, pair_rules
from verify.logic.lemmas import LEMMAS
from verify.logic.records import OPERATORS, Fact, Operator
from verify.logic.terms import ONE, ZERO, Term, sym
from verify.logic.types import INTEGER, array
from verify.notation.text import text as plain
from verify.run.lemmas import trusted_facts

from .markdown import code, page, table

_DIMENSION, _MU, _L = sym("d", INTEGER), sym("mu"), sym("L")


def _member(kind: str, *flags: str, **parameters: Term) -> Variable:
    return Variable(kind, (_DIMENSION,), parameters, flags)


_FUNCTIONS = {
    "convex": _member("function", "convex"),
    "concave": _member("function", "concave"),
    "quadratic": _member("function", "quadratic"),
    "μ-strongly convex": _member("function", strongly_convex=_MU),
    "L-smooth": _member("function", smooth=_L),
    "μ-strongly convex and L-smooth": _member("function", strongly_convex=_MU, smooth=_L),
    "G-Lipschitz": _member("function", lipschitz=sym("G")),
    "with minimizer x*": _member("function", minimizer=sym("x_star", array(_DIMENSION))),
}
_OTHERS = {
    "a closed convex set": _member("set"),
    "a monotone operator": _member("map", "monotone"),
    "μ-strongly monotone": _member("map", strongly_monotone=_MU),
    "β-cocoercive": _member("map", cocoercive=sym("beta")),
    "L-Lipschitz": _member("map", lipschitz=_L),
    "α-averaged": _member("map", averaged=sym("alpha")),
}
_MATRIX = (sym("n", INTEGER), _DIMENSION)
_MODELS = {
    "`Separable` data": Variable("separable", _MATRIX, {"margin": sym("gamma")}),
    "an `Operator`": Variable("operator", _MATRIX),
}


def _first_of_each(rows: Iterator[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """A narrower class repeats what a wider one says."""
    firsts: dict[str, tuple[str, str, str]] = {}
    for row in rows:
        firsts.setdefault(row[-1], row)
    return list(firsts.values())


def _axioms() -> Iterator[tuple[str, str, str]]:
    for words, variable in (_FUNCTIONS | _MODELS).items():
        member = sym("f" if variable.kind == "function" else "X", variable.type)
        for name, axiom in KINDS[variable.kind].axioms(member, variable):
            yield words, name, code([re.sub(" for all [uv] ∈ ℝ.d", "", plain(axiom))])


def _pair_relation(rule: PairRule) -> str:
    parts = ((rule.gap, "Δ"), (rule.xx, "‖x − y‖²"), (rule.xg, "⟨x − y, g − h⟩"), (rule.gg, "‖g − h‖²"))
    terms = [part if weight is ONE else f"({plain(weight)}) {part}" for weight, part in parts if weight is not ZERO]
    terms += [plain(rule.constant)] * (rule.constant is not ZERO)
    return " + ".join(terms).replace("+ (-1) ", "− ").replace("(-1) ", "−") + (" = 0" if rule.is_equation else " ≥ 0")


def _pair_rules() -> Iterator[tuple[str, str, str]]:
    for classes in (_FUNCTIONS, _OTHERS):
        rules = ((words, rule) for words, variable in classes.items() for rule in pair_rules(variable))
        yield from _first_of_each((words, rule.name, code([_pair_relation(rule)])) for words, rule in rules)
    diameter = diameter_rule(sym("D"))
    yield "a set of diameter D", diameter.name, code([_pair_relation(diameter)])


def _of_a_function(operator: Operator) -> list[str]:
    arguments = [sym(name) for name in "xy"[: operator.arity]]
    value = Term(operator.name, tuple(arguments))
    facts = [each for each in (operator.facts(value, *arguments) if operator.facts else ()) if isinstance(each, Fact)]
    return [
        code([plain(value)]),
        code([plain(operator.domain(*arguments))] if operator.domain else []),
        code([plain(operator.derivative(arguments[0], value))] if operator.derivative else []),
        code(plain(fact.holds) + (f", if {plain(fact.when)}" if fact.when else "") for fact in facts),
    ]


def _functions() -> list[list[str]]:
    of_numbers = (each for each in OPERATORS.values() if each.scalar and each.entrywise and each.arity in (1, 2))
    return [row for row in map(_of_a_function, of_numbers) if any(row[1:])]


def text() -> str:
    lemmas = ((code([name]), lemma.note) for name, lemma in LEMMAS.items())
    return page(
        "Trusted facts",
        "A proof may use these textbook facts without proving them. Its result names the facts, lemmas and axioms that "
        "it used. The [architecture](../architecture.md#what-is-trusted) lists the code and the few other theorems "
        "that are trusted.",
        "## Named facts",
        "`boundcheck list --facts` prints this list.",
        table(("name", "statement"), trusted_facts().items()),
        "## Lemmas that an outline may cite",
        "Each is also a bundled claim, which is searched for counterexamples. To see one in full, run "
        "`boundcheck check --only lemmas/NAME`.",
        table(("name", "statement"), lemmas),
        "## Axioms of classes",
        "These hold for all points u and v. Convexity is the case μ = 0. If f need not be differentiable, ∇f is a "
        "subgradient.",
        table(("class", "name", "statement"), _first_of_each(_axioms())),
        "## Inequalities in proofs about methods",
        "These hold for any two points x and y. Here g and h are the gradients, subgradients, normals or images at x "
        "and y, and Δ is f(x) − f(y) − ⟨h, x − y⟩, with f = 0 on a set. Convexity is the case μ = 0. Those for smooth "
        "convex functions are due to Taylor, Hendrickx and Glineur (2017).",
        table(("class", "name", "statement"), _pair_rules()),
        "## Functions of numbers",
        "Also trusted are the domains of powers and factorials, each function's sign, monotonicity and exact values, "
        "and the convexity of exp. All are in `verify/logic/functions.py`.",
        table(("function", "needs", "derivative", "facts"), _functions()),
        "## Facts for the steps of a paper",
        "Beside rules of signs and equality, such as that squares are not negative, a step may follow by:",
        "\n".join(f"- {name}" for name in dict.fromkeys(NAMES.values())),
    )
