"""Read a statement about vectors as one about numbers.

Each vector is a linear combination of irreducible ones, and each inner product of two of those, like any
other number that algebra cannot open, becomes a fresh real variable. What holds for all values of the
fresh variables holds for the true ones.
"""

from __future__ import annotations

from ..language.operations import ELEMENTWISE
from ..language.shapes import Shapes
from ..language.statement import Statement, call
from ..language.terms import CONNECTIVES, ONE, RELATIONS, ZERO, Term, add, mul, op, sym
from .algebra import Algebra, Rejected

_TRANSPARENT = (*ELEMENTWISE, *RELATIONS, *CONNECTIVES, "cases", "num", "sym", "e", "pi")
Combination = dict[Term, Term]  # irreducible vector -> coefficient


class Abstraction:
    def __init__(self, statement: Statement) -> None:
        self.shapes = Shapes(statement)
        self.names: dict[Term, Term] = {}
        self._norms: list[tuple[Term, Combination]] = []
        self._order: list[Term] = []
        self._algebra = Algebra()

    def __call__(self, term: Term) -> Term:
        if term.op in _TRANSPARENT:
            return term.with_args(tuple(map(self, term.args)))
        if term.op == "dot":
            return self._inner(*map(self._combination, term.args))
        if term.op == "norm":
            combination = self._combination(term.args[0])
            return self._norm(combination) if combination else ZERO
        return self._name(self._tidy(term))

    def restored(self, term: Term) -> Term:
        return term.substitute({symbol.name: meaning for meaning, symbol in self.names.items()})

    def facts(self, about: frozenset[str]) -> list[Term]:
        """What the fresh variables among these names are known to satisfy."""
        ordered: list[Term] = []
        for meaning, least in list(self.names.items()):
            if meaning.name == "least" and least.name in about:
                norm = self._name(call(meaning.args[0].name, "norm"))
                about |= norm.free
                ordered += [
                    op("ge", least, ZERO),
                    op("le", least, norm),
                    op("or", op("gt", least, ZERO), op("le", norm, ZERO)),
                ]
        found = ordered + [
            op("ge", symbol, ZERO)
            for meaning, symbol in self.names.items()
            if "norm" in (meaning.op, meaning.name) and symbol.name in about
        ]
        for symbol, combination in list(self._norms):
            if symbol.name in about and len(combination) > 1:
                found.append(op("eq", symbol**2, self._inner(combination, combination)))
        return found

    def _name(self, term: Term) -> Term:
        return self.names.setdefault(term, sym(f"#{len(self.names)}"))

    def _tidy(self, term: Term) -> Term:
        """One spelling for the arguments of a call, so that equal calls get one name."""
        if term.op != "call":
            return term
        model, *args = term.args
        tidied = [self._vector(self._combination(a), a) if self.shapes.of(a) else self._number(a) for a in args]
        return term.with_args((model, *tidied))

    def _number(self, term: Term) -> Term:
        return self.restored(self._algebra.normal(self(term)))

    def _vector(self, combination: Combination, like: Term) -> Term:
        parts = [
            mul(self.restored(combination[vector]), vector) for vector in sorted(combination, key=self._order.index)
        ]
        return add(*parts) if parts else op("zeros", *self.shapes.of(like))

    def _combination(self, term: Term) -> Combination:
        if len(self.shapes.of(term)) != 1:
            raise Rejected("an outline can hold numbers and vectors, but no matrices")
        vectors = [arg for arg in term.args if term.op in ELEMENTWISE and self.shapes.of(arg)]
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
                return self._combination(vector.args[1])
            self._order += [vector] * (vector not in self._order)
            return {vector: ONE}
        total: Combination = {}
        for part in parts:
            for vector, coefficient in self._combination(part).items():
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
