"""Sizes that are not stated follow from those that they must equal."""

from __future__ import annotations

from collections.abc import Iterable

from ..logic.terms import Term, sym
from ..logic.types import INTEGER, ClaimError, Type, array
from ..logic.typing import Typer
from ..notation.latex import latex, latex_name
from .drafts import UNNAMED_SIZES, named
from .matrix_sorts import Form, MatrixSorts
from .names import Names
from .source import Formula

Shape = tuple[Term, ...]


def is_unknown(size: Term) -> bool:
    return size.name.startswith("#size")


class Sizes:
    def __init__(self) -> None:
        self._same: dict[Term, Term] = {}
        self._count = 0

    def unknown(self) -> Term:
        self._count += 1
        return named(f"#size{self._count}")

    def __call__(self, size: Term) -> Term:
        """What it is known to equal."""
        while size in self._same:
            size = self._same[size]
        return size

    def equate(self, one: Term, other: Term) -> bool:
        """False if they were stated to differ."""
        one, other = sorted((self(one), self(other)), key=is_unknown)
        if one is not other and is_unknown(other):
            self._same[other] = one
        return self(one) is self(other)


class SizedSorts(MatrixSorts):
    def __init__(self, names: Names, bodies: dict[str, list[Term]], starts: dict[str, str], anywhere: Formula) -> None:
        super().__init__(names, bodies, starts, anywhere)
        self._sizes, self._shapes, self._terms = Sizes(), dict[str, Shape](), list[Term]()

    def infer(self, terms: Iterable[Term], may_guess: set[str] | None) -> None:
        terms = list(terms)
        super().infer(terms, may_guess)
        for name, stated in self.names.shapes:
            unnamed = {size: self._sizes.unknown() for size in stated if size.name in UNNAMED_SIZES}
            if len(stated) != len(self._shape(name)) or name in self.names.reals | self.names.integers:
                raise self._error(named(name), named(name), "this is said to be a matrix, and also something else")
            self._equate(named(name), self._shape(name), tuple(unnamed.get(size, size) for size in stated))
        self._terms = terms

    def shape_of(self, name: str) -> Shape:
        return tuple(self._settled(size, named(name)) for size in self._shape(name))

    def size_of(self, array: Term) -> Term:
        typer = Typer(self._type_of)
        return named(size.name) if (size := typer(array).shape[0]).op == "sym" else size

    def _type_of(self, name: str) -> Type:
        names, shape = self.names, tuple(sym(s.name, INTEGER) if s.op == "sym" else s for s in self.shape_of(name))
        if name in names.models:
            return Type(names.models[name].kind, shape)
        if name in names.sequences or name in names.free_sequences:
            return Type("sequence", shape)
        return array(*shape) if shape else INTEGER  # which serves as a size, and as any other number

    def _shape(self, name: str) -> Shape:
        if name not in self._shapes:
            acts_on_vectors = name in self.names.models and not self.names.models[name].on_numbers
            rank = 2 if name in self.matrices else int(name in self.vectors or acts_on_vectors)
            self._shapes[name] = tuple(self._sizes.unknown() for _ in range(rank))
        return self._shapes[name]

    def _settled(self, size: Term, owner: Term) -> Term:
        """What nothing gives a size has the claim's one dimension."""
        if is_unknown(self._sizes(size)):
            stated = self.names.stated_sizes() or {named("dim")}
            if len(stated) > 1:
                raise self._lacks_a_size(owner)
            self._sizes.equate(size, stated.pop())
        return self._sizes(size)

    def _lacks_a_size(self, owner: Term) -> ClaimError:
        if owner.op != "sym":
            return self._error(owner, owner, "say what size this has, as in I_n")
        space = r"n \times d" if owner.name in self.matrices else "d"
        shown = latex_name(owner.name.partition("#")[0])
        return self._error(owner, owner, rf"give the size of {shown}, as in {shown} \in \mathbb{{R}}^{{{space}}}")

    def _equate(self, where: Term, one: Shape, other: Shape) -> None:
        for a, b in zip(one, other, strict=True):
            if not self._sizes.equate(a, b):
                sizes = " and ".join(latex(self._sizes(size)) for size in (a, b))
                raise self._error(where, where, f"the sizes do not fit here: they are {sizes}")

    def _unknown(self, form: Form) -> Shape:
        return tuple(self._sizes.unknown() for _ in range({"number": 0, "matrix": 2}.get(form, 1)))

    def _square(self) -> Shape:
        return (self._sizes.unknown(),) * 2
