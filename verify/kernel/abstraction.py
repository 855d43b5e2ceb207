"""Read a statement about vectors as one about numbers.

Each vector is a linear combination of irreducible ones, and each inner product of two of those, like any
other number that algebra cannot open, becomes a fresh real variable. What holds for all values of the
fresh variables holds for the true ones.
"""

from __future__ import annotations

from ..exact.algebra import Algebra, Rejected
from ..logic.terms import ONE, QUANTIFIERS, ZERO, Term, add, call, mul, op, sym
from .goals import Goal

Combination = dict[Term, Term]  # irreducible vector -> coefficient


class Abstraction:
    def __init__(self, prefix: str = "#", keeps_sums: bool = False) -> None:
        """The fresh names start with `prefix`. If it `keeps_sums`, those of numbers alone stay as they are."""
        self.prefix, self.keeps_sums = prefix, keeps_sums
        self.names: dict[Term, Term] = {}
        self._norms: list[tuple[Term, Combination]] = []
        self._order: list[Term] = []
        self._algebra = Algebra()

    def __call__(self, term: Term) -> Term:
        if term.is_scalar and self.keeps_sums:
            return term
        if term.operator.is_arithmetic:
            return term.with_args(tuple(map(self, term.args)))
        if term.op == "dot":
            return self._inner(*map(self.combination, term.args))
        if term.op == "norm":
            combination = self.combination(term.args[0])
            return self._norm(combination) if combination else ZERO
        return self._name(self._tidy(term))

    def restored(self, term: Term) -> Term:
        return term.substitute({symbol.name: meaning for meaning, symbol in self.names.items()})

    def facts(self, about: frozenset[str]) -> list[Term]:
        """What the fresh variables among these names are known to satisfy."""
        ordered: list[Term] = []
        for meaning, least in list(self.names.items()):
            if (meaning.op, meaning.name) == ("call", "least") and least.name in about:
                norm = self._name(call(meaning.args[0], "norm"))
                about |= norm.free
                ordered += [
                    op("ge", least, ZERO),
                    op("le", least, norm),
                    op("or", op("gt", least, ZERO), op("le", norm, ZERO)),
                ]
        found = ordered + [
            op("ge", symbol, ZERO)
            for meaning, symbol in self.names.items()
            if (meaning.op, meaning.name) in (("norm", ""), ("call", "norm")) and symbol.name in about
        ]
        for symbol, combination in list(self._norms):
            if symbol.name in about and len(combination) > 1:
                found.append(op("eq", symbol**2, self._inner(combination, combination)))
        return found

    def _name(self, term: Term) -> Term:
        return self.names.setdefault(term, sym(f"{self.prefix}{len(self.names)}"))

    def _tidy(self, term: Term) -> Term:
        """One spelling for the arguments of a call, so that equal calls get one name."""
        if term.op != "call":
            return term
        model, *args = term.args
        tidied = [self._vector(self.combination(a), a) if a.shape else self._number(a) for a in args]
        return term.with_args((model, *tidied))

    def _number(self, term: Term) -> Term:
        return self.restored(self._algebra.normal(self(term)))

    def _vector(self, combination: Combination, like: Term) -> Term:
        parts = [
            mul(self.restored(combination[vector]), vector) for vector in sorted(combination, key=self._order.index)
        ]
        return add(*parts) if parts else op("zeros", *like.shape)

    def combination(self, term: Term) -> Combination:
        if len(term.shape) != 1:
            raise Rejected("a proof can hold numbers and vectors, but no matrices")
        vectors = [arg for arg in term.args if term.operator.entrywise and arg.shape]
        scale, parts = ONE, None
        if term.op == "zeros":
            return {}
        if term.op == "add" and len(vectors) == len(term.args):
            parts = vectors
        elif term.op == "neg":
            scale, parts = -ONE, vectors
        elif term.op == "mul" and len(vectors) == 1:
            scale, parts = mul(*(self(arg) for arg in term.args if arg is not vectors[0])), vectors
        elif term.op == "div" and vectors == [term.args[0]]:
            scale, parts = ONE / self(term.args[1]), vectors
        if parts is None:
            vector = self._tidy(term)
            if vector.op == "call" and vector.name in ("flow", "ridge") and vector.args[2:] == (ZERO,):
                return self.combination(vector.args[1])
            self._order += [vector] * (vector not in self._order)
            return {vector: ONE}
        total: Combination = {}
        for part in parts:
            for vector, coefficient in self.combination(part).items():
                total[vector] = self._algebra.normal(total.get(vector, ZERO) + scale * coefficient)
        return {vector: coefficient for vector, coefficient in total.items() if coefficient is not ZERO}

    def _norm(self, combination: Combination) -> Term:
        first = min(combination, key=self._order.index)
        scale = combination[first]
        if len(combination) == 1:
            length = self._name(op("norm", first))
            return length if scale in (ONE, -ONE) else op("abs", scale) * length
        if self._algebra.ratio(scale).top.leading_coefficient() < 0:
            combination = {vector: self._algebra.normal(-c) for vector, c in combination.items()}
        meaning = op("norm", self._vector(combination, first))
        if meaning not in self.names:
            self._norms.append((self._name(meaning), combination))
        return self.names[meaning]

    def _inner(self, left: Combination, right: Combination) -> Term:
        def product(u: Term, v: Term) -> Term:
            pair = sorted((u, v), key=self._order.index)
            return self._name(op("norm", u)) ** 2 if u is v else self._name(op("dot", *pair))

        return self._algebra.normal(add(*(mul(a, b, product(u, v)) for u, a in left.items() for v, b in right.items())))


def is_fresh(name: str) -> bool:
    return name.startswith("#")


def has_quantifier(term: Term) -> bool:
    return not term.is_scalar and any(part.op in QUANTIFIERS for part in term.walk())


def fresh_prefix(goal: Goal) -> str:
    """No name of the goal starts with it."""
    prefix = "#"
    while any(name.startswith(prefix) for name in goal.names):
        prefix += "#"
    return prefix


def abstracted(goal: Goal) -> tuple[Goal, Abstraction]:
    """A goal about numbers alone that implies this one. Hypotheses that cannot be read so are dropped."""
    abstract = Abstraction(fresh_prefix(goal), keeps_sums=True)
    if not _can_be_read(goal.shows):
        raise Rejected("the conclusion cannot be read as one about numbers")
    numbers = Goal((), abstract(goal.shows)).assuming(*map(abstract, filter(_can_be_read, goal.given)))
    return numbers.assuming(*abstract.facts(numbers.names)), abstract


def _can_be_read(condition: Term) -> bool:
    """The facts about a norm take it to have a value, which one in an unused branch need not."""
    if condition.is_scalar:
        return True
    parts = list(condition.walk())
    if any(part.op == "converges" for part in parts):
        return False
    in_branches = [inner for part in parts if part.op in ("or", "cases") for inner in part.walk()]
    in_norms = [inner for part in in_branches if part.op == "norm" for inner in part.walk()]
    may_lack_value = any(part.operator.domain or part.operator.needs or part.op == "cases" for part in in_norms)
    return not (
        may_lack_value or has_quantifier(condition) or any(len(p.shape) > 1 and p.type.has_entries for p in parts)
    )
