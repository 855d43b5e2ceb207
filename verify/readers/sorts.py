"""Tell vectors from numbers in what was typed, and refuse each where the other belongs."""

from __future__ import annotations

from collections.abc import Iterable

from ..language.latex import latex
from ..language.terms import ZERO, ClaimError, Term, op, sym
from .formula import joined
from .names import Names
from .vocabulary import DECLINED

_LENGTHS = ("norm", "norm1", "peak")


class Sorts:
    def __init__(self, names: Names, bodies: dict[str, list[Term]], dimension: Term) -> None:
        """`bodies` holds each definition, and each sequence's step and starting values."""
        self.names, self.bodies, self.dimension = names, bodies, dimension
        self.vectors = set(names.vectors)

    def infer(self, terms: Iterable[Term], starts: dict[str, str], guess: bool) -> None:
        """Definitions have the sort of their bodies. With `guess`, names in norms and calls are vectors."""
        everything = [part for term in terms for part in term.walk()]
        count = -1
        while count < len(self.vectors):
            count = len(self.vectors)
            self.vectors |= {name for name, bodies in self.bodies.items() if any(map(self.is_vector, bodies))}
            self.vectors |= {start for start, sequence in starts.items() if sequence in self.vectors}
            for term in everything if guess else ():
                if term.op in (*_LENGTHS, "dot", "transpose") or (term.op == "add" and self.is_vector(term)):
                    self._demand(*term.args)
                elif term.op == "call":
                    self._demand(term.args[1])

    def _demand(self, *terms: Term) -> None:
        for term in terms:
            if term.op in ("sym", "at") and term.name not in self.names.reals | self.names.integers | self.vectors:
                self.vectors.add(term.name)
                self._demand(*self.bodies.get(term.name, ()))
            elif term.op in ("add", "neg"):
                self._demand(*term.args)
            elif term.op == "div":
                self._demand(term.args[0])
            elif term.op in ("mul", "times") and not self.is_vector(term):
                self._demand(term.args[-1])  # coefficients are written first

    def is_vector(self, term: Term) -> bool:
        if term.op in ("sym", "at"):
            return term.name in self.vectors
        if term.op == "call":
            return term.name != "value"
        if term.op in ("mul", "times"):
            return sum(self.is_vector(arg) or self._transposed(arg) is not None for arg in term.args) % 2 == 1
        parts = {
            "add": term.args,
            "neg": term.args,
            "div": term.args[:1],
            "sum": term.args[2:],
            "cases": term.args[::2],
        }
        return any(map(self.is_vector, parts.get(term.op, ())))

    def _transposed(self, term: Term) -> Term | None:
        if term.op == "transpose" or (term.op == "pow" and term.args[1] is sym("T") and self.is_vector(term.args[0])):
            return term.args[0]
        return None

    def _error(self, term: Term, within: Term, problem: str) -> ClaimError:
        """A term may occur twice, and its first place counts only if that can be inside `within`."""
        own, around = self.names.places.get(term), self.names.places.get(within)
        inside = own and (around is None or (own[0] is around[0] and own[1] >= around[1]))
        place = self.names.sides.get((within, term)) or (own if inside else around)
        return place[0].error(place[1], problem) if place else ClaimError(problem)

    def number(self, term: Term, within: Term) -> Term:
        if self.is_vector(term):
            raise self._error(term, within, "a vector stands where a number belongs: write its norm, as in \\|x\\|")
        return self.checked(term)

    def vector(self, term: Term, within: Term) -> Term:
        if term is ZERO:
            return op("zeros", self.dimension)
        if not self.is_vector(term):
            what = latex(term) if term.op in ("sym", "num") else "this"
            raise self._error(
                term, within, f"{what} is a number, but a vector belongs here: list vectors under vectors"
            )
        return self.checked(term)

    def like(self, term: Term, vector: bool, within: Term) -> Term:
        return (self.vector if vector else self.number)(term, within)

    def checked(self, term: Term) -> Term:
        args = term.args
        if term.op in ("mul", "times"):
            return self._product(term)
        if term.op in _LENGTHS:
            if not self.is_vector(args[0]) and args[0].free <= self.names.reals | self.names.integers:
                return op("abs", self.checked(args[0]))
            inner = self.vector(args[0], term)
            return op("largest", op("abs", inner)) if term.op == "peak" else op(term.op, inner)
        if term.op in ("eq", "ne") and any(map(self.is_vector, args)):
            return op(term.op, op("norm", self.vector(args[0], term) - self.vector(args[1], term)), ZERO)
        if term.op == "transpose":
            raise self._error(term, term, "a transpose must be followed by a vector; " + DECLINED["matrix"])
        if term.op == "call":
            return term.with_args((args[0], self.vector(args[1], term), *(self.number(a, term) for a in args[2:])))
        carriers = {"add": range(len(args)), "neg": [0], "div": [0], "sum": [2], "cases": range(0, len(args), 2)}
        vectors = [0, 1] if term.op == "dot" else carriers.get(term.op, ()) if self.is_vector(term) else ()
        return term.with_args(tuple(self.like(arg, n in vectors, term) for n, arg in enumerate(args)))

    def _product(self, term: Term) -> Term:
        if term.op == "times" and all(map(self.is_vector, term.args)):
            return op("dot", *map(self.checked, term.args))
        factors, rest = [], list(term.args)
        while rest:
            factor = rest.pop(0)
            if (row := self._transposed(factor)) is not None and rest and self.is_vector(rest[0]):
                factors.append(op("dot", self.vector(row, term), self.checked(rest.pop(0))))
                continue
            if self.is_vector(factor) and any(map(self.is_vector, factors)):
                raise self._error(factor, term, "two vectors cannot be multiplied: write \\langle x, y \\rangle")
            checked = self.checked(factor)
            factors += checked.args if term.op == "times" and checked.op == "mul" else [checked]
        return joined("mul", factors)
