"""The rules that take a goal about arrays to one about numbers, and that add up its hypotheses."""

from __future__ import annotations

from functools import lru_cache

from ...exact.algebra import require
from ...exact.entries import Entries
from ...exact.tensors import POSITIVE, Atom, Form, of_atom, sign
from ...logic.records import OPERATORS
from ...logic.terms import ONE, RELATIONS, TWO, ZERO, Term, add, eq, ge, gt, mul, num, op, rational, sym, upward
from ..abstraction import fresh_prefix, has_quantifier
from ..goals import Goal
from ..rules import general_rule, rule, totally
from ..signs import Signs, algebra_for

_BRANCHING = ("or", "cases")


@general_rule
def in_numbers(goal: Goal, multiplied_out: bool) -> list[Goal]:
    """Each sum, entry and call becomes a fresh variable, which is the same for equal normal forms.

    Inner products and squared norms are `multiplied_out` first, or else each is one variable.
    """
    require(goal.world is None, "only an outline's goals show all that a recurrence depends on")
    require(not has_quantifier(goal.shows), "the conclusion cannot be read as one about numbers")
    numbers = _Numbers(goal, multiplied_out)
    plain = Goal((), numbers(goal.shows)).assuming(*(numbers(term) for term in goal.given if not has_quantifier(term)))
    return [plain.assuming(*numbers.facts)]


class _Numbers:
    """A term in a branch may have no value. Its sign can still be chosen, but no equation may be assumed of it."""

    def __init__(self, goal: Goal, multiplied_out: bool) -> None:
        self.multiplied_out, self.prefix = multiplied_out, fresh_prefix(goal)
        signs = Signs(Goal(tuple(term for term in goal.given if term.is_scalar), goal.shows))
        self._with_ranges = Entries(lambda relation: relation.is_scalar and signs.knows(relation))
        self.names: dict[Form, Term] = {}
        self.facts: list[Term] = []

    def __call__(self, term: Term, has_value: bool = True) -> Term:
        if self.multiplied_out and term.op == "pow" and term.args[0].op == "norm" and term.args[1] is TWO:
            square = self._of_form(self.entries(term), has_value)
            self.facts += [ge(square, 0)] * has_value
            return square
        if term.operator.is_arithmetic:
            has_value = has_value and term.op not in _BRANCHING
            return term.with_args(tuple(self(arg, has_value) for arg in term.args))
        form = self.entries(term)
        is_a_sum = term.op in ("dot", "total", "norm1", "sum", "expectation")
        return self._of_sum(form, has_value) if is_a_sum else self._of_form(form, has_value)

    def entries(self, term: Term) -> Form:
        """Only whether a sum is opened depends on the goal."""
        return self._with_ranges(term) if any(part.op == "sum" for part in term.walk()) else _form(term)

    def _of_sum(self, form: Form, has_value: bool) -> Term:
        if self.multiplied_out or len(form.terms) < 2:
            return self._of_form(form, has_value)
        lead = form.terms[0][1]
        return mul(num(lead), self._name(form.times(1 / lead)))

    def _of_form(self, form: Form, has_value: bool) -> Term:
        terms = []
        for monomial, coefficient in form.terms:
            factors = [(self._of_atom(atom, has_value), power) for atom, power in monomial]
            above, below = ([base ** abs(power) for base, power in factors if power * side > 0] for side in (1, -1))
            size = mul(num(abs(coefficient)), *above) / mul(*below)
            terms.append(size if coefficient > 0 else -size)
        return add(*terms)

    def _of_atom(self, atom: Atom, has_value: bool) -> Term:
        if atom.kind == "symbol":
            return atom.label
        if atom.kind == "sqrt" and not _is_plain(atom.args[0]):
            root = self._name(of_atom(atom))
            self.facts += [eq(root**2, self._of_sum(atom.args[0], True))] if has_value else []
            return root
        operator = OPERATORS.get(atom.kind)
        if atom.kind not in ("bracket", "delta") and not (operator and operator.is_arithmetic):
            return self._name(of_atom(atom))
        args = [self._of_form(arg, has_value and atom.kind not in _BRANCHING) for arg in atom.args]
        if atom.kind == "delta":
            return op("cases", ONE, eq(*args[1:]), ZERO, op("and"))
        return args[0] if atom.kind == "bracket" else op(atom.kind, *args)

    def _name(self, form: Form) -> Term:
        if form not in self.names:
            name = self.names[form] = sym(f"{self.prefix}{len(self.names)}")
            self.facts += [(gt if sign(form) == POSITIVE else ge)(name, 0)] if sign(form) else []
        return self.names[form]


@lru_cache(maxsize=4096)
def _form(term: Term) -> Form:
    return Entries(lambda _: False)(term)


def _is_plain(form: Form) -> bool:
    atoms = (atom for monomial, _ in form.terms for atom, _ in monomial)
    return all(atom.kind == "symbol" or (atom.kind == "bracket" and _is_plain(atom.args[0])) for atom in atoms)


def slack(relation: Term) -> Term:
    """What a relation says is not negative, or is 0."""
    require(upward(relation).op in ("le", "lt", "eq"), "this is no inequality and no equation")
    low, high = upward(relation).args
    return high - low


@rule
def combination(goal: Goal, positions: list[int], *weights: Term) -> list[Goal]:
    """The gap is a weighted sum of the slacks of these hypotheses, and a rest. Equations take weights of any sign."""
    require(goal.shows.op in RELATIONS and len(positions) == len(weights), "each hypothesis needs a weight")
    used = [(goal.given[position], weight) for position, weight in zip(positions, weights, strict=True)]
    rest = algebra_for(goal).normal(goal.gap - add(*(weight * slack(relation) for relation, weight in used)))
    has_room = any(upward(relation).op == "lt" and (rational(weight) or 0) > 0 for relation, weight in used)
    goals = []
    for relation, weight in used:
        goals += goal.domain(weight) if relation.op == "eq" else totally(goal, ge(weight, 0))
    return [*goals, goal.signed(rest, goal.is_strict and not has_room)]
