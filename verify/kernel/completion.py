"""That an instance meets its hypotheses about every index, or every point.

Evaluation sees finitely many. So the instance is written out in numbers, each of its tables is carried on by a
proposed rule, and the hypotheses must be proved of that, like any other statement.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypedDict

from ..exact.algebra import Rejected
from ..exact.balls import to_fraction
from ..exact.instances import Instances, bind
from ..exact.piecewise import PiecewiseQuadratic
from ..exact.rigorous import Exact
from ..exact.slopes import bounds_every_slope
from ..logic.analysis import summed_to_infinity
from ..logic.chance import AVERAGES, draws_in, has_bound_draws, indicator
from ..logic.quantifiers import forall
from ..logic.statement import Recurrence, Statement
from ..logic.terms import (
    ONE,
    TRUE,
    TWO,
    ZERO,
    Term,
    add,
    all_of,
    at,
    eq,
    from_tree,
    in_other_words,
    le,
    mul,
    num,
    op,
    sym,
)
from ..logic.types import INTEGER, ClaimError, Type
from ..logic.typing import Typer
from .certificate import MALFORMED, Certificate, check_certificate

INDEX = sym("#index", INTEGER)  # of the term that a rule gives
_NUMBERS = Type("sequence")
Points = Mapping[str, list[Term]]  # the coordinates of each bound vector


class Completion(TypedDict):
    rules: dict[str, Any]  # for each table, the tree of a term in `INDEX`
    certificate: Certificate


def rules_of(statement: Statement, completion: Completion) -> dict[str, Term]:
    typer = Typer(statement.type_of)
    return {name: typer(from_tree(tree), {INDEX.name: INTEGER}) for name, tree in completion["rules"].items()}


def check_completion(statement: Statement, instance: Instances, completion: Completion) -> None:
    try:
        check_certificate(written_out(statement, instance, rules_of(statement, completion)), completion["certificate"])
    except MALFORMED as error:
        raise Rejected(f"the proof about every index is malformed: {error}") from None


def written_out(statement: Statement, instance: Instances, rules: Mapping[str, Term]) -> Statement:
    """The endless hypotheses at this instance: a statement with no variable, about recurrences of numbers."""
    ar = Exact()
    with ar.active():
        try:
            scope = bind(statement, ar, instance)
            left = [hypothesis for hypothesis in statement.endless if not bounds_every_slope(scope, hypothesis)]
            return _Writer(statement, scope.values, rules).statement(all_of(*left) if left else le(ZERO, ONE))
        except ClaimError as error:
            raise Rejected(str(error)) from None


def _number(value: Any) -> Term:
    return num(to_fraction(value))


class _Writer:
    def __init__(self, source: Statement, values: Mapping[str, Any], rules: Mapping[str, Term]) -> None:
        self.source, self.values, self.rules = source, values, rules
        self.sequences: dict[str, Recurrence] = {}
        self._wanted: list[str] = []

    def statement(self, hypotheses: Term) -> Statement:
        (shows,) = self._expanded(hypotheses)
        for name in self._wanted:  # the list grows as it is read
            (self._recurrence if name in self.source.sequences else self._table)(name)
        written = Statement({}, (), shows, {}, self.sequences)
        if written.depends(shows) - set(self.sequences):
            raise Rejected("a rule speaks of something that has no value")
        for name in set(self._wanted) & set(self.source.sequences):
            if written.first_index(f"{name}#0") < self.source.first_index(name):
                raise Rejected("a table starts before a recurrence can")
        return written

    def _expanded(self, term: Term) -> list[Term]:
        return self._write(self.source.expand(term), {})

    def _recurrence(self, name: str) -> None:
        old = self.source.sequences[name]
        starts = {position: self._expanded(start) for position, start in old.initial.items()}
        for axis, step in enumerate(self._write(self.source.expand(old.step), {old.index: [sym(old.index, INTEGER)]})):
            initial = {position: start[axis] for position, start in starts.items()}
            self.sequences[f"{name}#{axis}"] = Recurrence(old.index, old.offset, step, initial)

    def _table(self, name: str) -> None:
        table, rule = self.values[name], self.rules.get(name)
        if rule is None or not rule.type.has_entries or rule.shape != self.source.type_of(name).shape:
            raise Rejected(f"no rule carries {name} on")
        if rule not in (ZERO, op("zeros", *rule.shape) if rule.shape else ZERO) and name in summed_to_infinity(
            self.source
        ):
            raise Rejected(f"a series was computed as if {name} went on with zeros")
        rows = table.data["terms"].reshape(len(table.data["terms"]), -1)
        for axis, step in enumerate(self._expanded(rule)):
            initial = {table.first + n: _number(row[axis]) for n, row in enumerate(rows)}
            constant = set(initial.values()) == {step}
            self.sequences[f"{name}#{axis}"] = Recurrence(INDEX.name, 0, step, {} if constant else initial)

    def _size(self, term: Term) -> int:
        if len(term.shape) > 1:
            raise Rejected("proofs about every index do not cover matrices")
        return int(self._write(term.shape[0], {})[0].value) if term.shape else 1

    def _write(self, term: Term, bound: Points) -> list[Term]:
        """One term for a number or a relation, and one for each coordinate of a vector."""
        size = self._size(term)
        if term.op in ("sym", "at") and term.name in self.source.random_names:
            if term.name not in bound:
                raise Rejected("proofs about every index cover only means over one finite law")
            return bound[term.name]
        if term.op in AVERAGES:
            return self._average(term, bound)
        if term.op == "sym":
            if term.name in bound or term.name not in self.values:
                return bound.get(term.name, [term])
            return [_number(entry) for entry in self.values[term.name].flat]
        if term.op == "at" and term.type.has_entries:
            self._wanted += [term.name] * (term.name not in self._wanted)
            (index,) = self._write(term.args[0], bound)
            return [at(f"{term.name}#{axis}", index, _NUMBERS) for axis in range(size)]
        if term.op == "call":
            return self._call(term, bound)
        if term.op == "forall":
            names = [sym(f"{term.name}#{len(bound)}#{axis}") for axis in range(self._size(term.bound))]
            (inside,) = self._write(term.args[1], {**bound, term.name: names})
            inside = Term("forall", (op("space"), inside), names[-1].name)
            for name in reversed(names[:-1]):
                inside = forall(name, inside)
            return [inside]
        if term.operator.binds:
            if term.bound.type != INTEGER:
                raise Rejected(f"proofs about every index do not cover {term.op}")
            limits = [self._write(limit, bound)[0] for limit in term.args[:2]]
            bodies = self._write(term.args[2], {**bound, term.name: [term.bound]})
            return [term.with_args((*limits, body)) for body in bodies]
        if term.op == "pow" and term.args[0].op == "norm" and term.args[1] is TWO:
            return [add(*(x**2 for x in self._write(term.args[0].args[0], bound)))]
        args = [self._write(arg, bound) for arg in term.args]
        if term.operator.scalar or term.op in ("implies", "infinity"):
            return [term.with_args(tuple(arg[axis % len(arg)] for arg in args)) for axis in range(size)]
        return _of_vectors(term.op, size, args)

    def _average(self, term: Term, bound: Points) -> list[Term]:
        """A sum over the atoms of one draw."""
        if (spelt := in_other_words(term)) is not None:
            return self._write(spelt, bound)
        if term.op != "mean":
            chance = self._average(op("mean", indicator(term.args[0])), bound)
            return chance if term.op == "probability" else [ONE - chance[0]]
        (body,), draws = term.args, set(draws_in(term.args[0], self.source))
        law = self.values.get(next(iter(draws)).name) if len(draws) == 1 else None
        if not draws:
            return self._write(body, bound)
        if law is None or len(law.data["values"]) > 1 or has_bound_draws(body, self.source):
            raise Rejected("proofs about every index cover only means over one finite law")
        name, atoms = draws.pop().name, zip(law.data["values"][0], law.data["chances"][0].flat, strict=True)
        parts = [
            [_number(chance) * entry for entry in self._write(body, {**bound, name: list(map(_number, atom.flat))})]
            for atom, chance in atoms
            if chance
        ]
        return [add(*entries) for entries in zip(*parts, strict=True)]

    def _call(self, term: Term, bound: Points) -> list[Term]:
        model, *args = term.args
        if model.type.kind != "function" or term.name not in ("value", "grad"):
            raise Rejected(f"proofs about every index do not cover {term.name}")
        f, point = self.values[model.name], self._write(args[0], bound)
        if not isinstance(f, PiecewiseQuadratic):
            raise Rejected("proofs about every index cover only sums of piecewise quadratics")
        centre = [_number(x) for x in f.data["minimizer"].flat] if "minimizer" in f.data else [ZERO] * len(point)
        rows = [[_number(x) for x in row.flat] for row in f.rotation()]
        along = [add(*(q * (x - c) for q, x, c in zip(row, point, centre, strict=True))) for row in rows]
        pieces = [_piecewise(f.profile.polynomials(axis), u, term.name == "grad") for axis, u in enumerate(along)]
        if term.name == "value":
            return [add(_number(f.data["level"][0]), *pieces)]
        return [add(*map(mul, column, pieces)) for column in zip(*rows, strict=True)]


def _piecewise(polynomials: Any, u: Term, derivative: bool) -> Term:
    cases: list[Term] = []
    for _, end, coefficients in polynomials:
        a, b, c = map(_number, coefficients)
        cases += [a * u * 2 + b if derivative else a * u**2 + b * u + c, TRUE if end is None else le(u, _number(end))]
    return op("cases", *cases) if len(cases) > 2 else cases[0]


def _of_vectors(operation: str, size: int, args: list[list[Term]]) -> list[Term]:
    x = args[0]
    match operation:
        case "norm":
            return [op("sqrt", add(*(entry**2 for entry in x))) if len(x) > 1 else op("abs", *x)]
        case "norm1":
            return [add(*(op("abs", entry) for entry in x))]
        case "dot":
            return [add(*map(mul, x, args[1]))]
        case "total":
            return [add(*x)]
        case "largest" | "smallest":
            return [op("max" if operation == "largest" else "min", *x)]
        case "entry":
            return [op("cases", *(part for n, entry in enumerate(x, 1) for part in (entry, eq(args[1][0], n))))]
        case "zeros" | "ones":
            return [ZERO if operation == "zeros" else ONE] * size
        case "stack":
            return [entry for (entry,) in args]
    raise Rejected(f"proofs about every index do not cover {operation}")
