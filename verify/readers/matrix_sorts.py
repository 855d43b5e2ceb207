"""In a claim with matrices: which names are numbers, vectors and matrices. `sizes` then finds their sizes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Literal

from ..logic.terms import RELATIONS, Term
from ..notation.latex import latex_name
from .drafts import BARS, named
from .names import Names, is_capital
from .sorts import Sorts, carriers, is_raised_to_t
from .source import Formula

Form = Literal["number", "column", "row", "matrix"]
TURNED: dict[Form, Form] = {"number": "number", "column": "row", "row": "column", "matrix": "matrix"}
OF_A_SQUARE = ("trace", "det", "lambda_max", "lambda_min")
OF_ANY_MATRIX = {"rank": "rank", "sigma_min": "sigma_min", "nuclear": "nuclear", "bars_op": "spectral_norm"}
MATRIX_FUNCTIONS = ("pow", "sqrt", "exp", "log")
_MARKS = ("_star", "_dagger", "_plus", "prime")


class MatrixSorts(Sorts):
    def __init__(self, names: Names, bodies: dict[str, list[Term]], starts: dict[str, str], anywhere: Formula) -> None:
        super().__init__(names, bodies, starts, anywhere)
        self.matrices = {name for name, shape in names.shapes if len(shape) == 2}
        self.numbers = names.reals | names.integers

    def infer(self, terms: Iterable[Term], may_guess: set[str] | None) -> None:
        terms = list(terms)
        everything = [part for term in terms for part in term.walk()]
        self.numbers |= {name for term in everything if term.op in RELATIONS[:4] for name in _compared(term)}
        self.numbers |= {name for modulus in self.names.moduli for name in modulus.free}
        scaled = (term for term in everything if term.op in ("mul", "times") and term.args[-1].op == "eye")
        self.numbers |= {name for term in scaled for arg in term.args for name in _compared(arg)} - self.bodies.keys()
        self.numbers |= {size.name for size in self.names.stated_sizes()}
        self.numbers -= self.matrices | self.vectors | self.names.matrix_letters
        super().infer(terms, may_guess)
        self._refuse_doubtful_letters(everything)

    def form(self, term: Term) -> Form:
        if term.op in ("sym", "at"):
            return "matrix" if term.name in self.matrices else "column" if term.name in self.vectors else "number"
        if term.op in ("eye", "diag") or (term.op, term.name) == ("call", "hessian"):
            return "matrix"
        if term.op in ("call", "argmin", "all_ones"):
            return "column" if term.op == "all_ones" or super().is_vector(term) else "number"
        if term.op == "turned" or is_raised_to_t(term):
            return TURNED[self.form(term.args[0])]
        if term.op in MATRIX_FUNCTIONS:
            return "matrix" if self.form(term.args[0]) == "matrix" else "number"
        if term.op in ("mul", "times"):
            return self._form_of_a_product(term)
        forms = (self.form(term.args[n]) for n in carriers(term))
        return next((form for form in forms if form != "number"), "number")

    def _form_of_a_product(self, term: Term) -> Form:
        forms = list(map(self.form, term.args))
        if term.op == "times" and forms == ["column", "column"]:
            return "number"
        left: list[Form] = []
        for form in (form for form in forms if form != "number"):
            while form == "column" and left[-1:] == ["matrix"]:
                left.pop()
            left = left[:-1] if form == "column" and left[-1:] == ["row"] else [*left, form]
        return "number" if not left else "matrix" if left[0] == "column" and left[1:] else left[0]

    def is_vector(self, term: Term) -> bool:
        return self.form(term) == "column"

    def _spread(self, everything: list[Term]) -> None:
        """Matrices are settled first, since what is no matrix may be guessed to be a vector."""
        count = -1
        while count < len(self.matrices) + len(self.vectors):
            count = len(self.matrices) + len(self.vectors)
            self._spread_matrices(everything)
            super()._spread(everything)
            self._demand(*(term.args[0] for term in everything if term.op == "diag" or is_raised_to_t(term)))
            self.vectors -= self.matrices

    def _spread_matrices(self, everything: list[Term]) -> None:
        count = -1
        while count < len(self.matrices):
            count = len(self.matrices)
            for term in everything:
                if term.op in (*OF_A_SQUARE, *OF_ANY_MATRIX, "definiteness", "bars_F", "eigenvalue"):
                    self._demand_matrices(*term.args[: 1 + (term.op == "definiteness")])
                elif term.op in ("add", "eq", "ne", "angles") and "matrix" in map(self.form, term.args):
                    self._demand_matrices(*term.args)
            for term in (term for term in everything if term.op in ("mul", "times")):
                for before, factor in pairwise(term.args):
                    may_be_a_vector = factor.op in ("sym", "at", "add") and not all(map(is_capital, factor.free))
                    if self.form(before) in ("matrix", "row") and may_be_a_vector and not is_capital(factor.name):
                        self._demand(factor)  # coefficients are written first
            self.matrices |= {name for name, bodies in self.bodies.items() if "matrix" in map(self.form, bodies)}
            self.matrices |= {start for start, sequence in self.starts.items() if sequence in self.matrices}

    def _demand_matrices(self, *terms: Term) -> None:
        for term in terms:
            if term.op in ("sym", "at"):
                if is_capital(term.name) and term.name not in self.numbers | self.names.vectors | self.matrices:
                    self.matrices.add(term.name)
                    self._demand_matrices(*self.bodies.get(term.name, ()))
            elif term.op in ("mul", "times"):
                if len(term.args) > 1 and self.form(term.args[-1]) == "row" == self.form(term):
                    self._demand(term.args[-2])
                if not any(arg.op == "eye" or self.form(arg) in ("row", "column") for arg in term.args):
                    self._demand_matrices(*(arg for arg in term.args if arg.op not in ("add", "div", *BARS)))
            elif term.op in ("turned", *MATRIX_FUNCTIONS):
                self._demand_matrices(term.args[0])
            else:
                self._demand_matrices(*(term.args[n] for n in carriers(term)))

    def _demand(self, *terms: Term) -> None:
        for term in terms:
            is_a_name = term.op in ("sym", "at")
            if self.form(term) in ("number", "column") and not (is_a_name and term.name in self.numbers):
                super()._demand(term)

    def _refuse_doubtful_letters(self, everything: list[Term]) -> None:
        names = self.names
        said = {name for name, _ in names.shapes} | names.vectors | self.bodies.keys() | self.starts.keys()
        for name in sorted(self.matrices - said):
            if any(name.endswith(mark) and name.removesuffix(mark) in self.matrices for mark in _MARKS):
                problem = r"write A^\top for a transpose and A^{-1} for an inverse, or give this matrix its own size"
                raise self._error(named(name), named(name), problem)
        products = (term for term in everything if term.op in ("mul", "times") and self.form(term) != "number")
        factors = {
            arg.name for term in products if term.args[-1].op != "eye" for arg in term.args if arg.op in ("sym", "at")
        }
        for name in sorted(filter(is_capital, (factors | self.vectors) - said - self.numbers - self.matrices)):
            shown = latex_name(name)
            problem = rf"say what {shown} is, as in {shown} \in \mathbb{{R}}^{{n \times n}}, or list it under reals"
            raise self._error(named(name), named(name), problem)


def _compared(term: Term) -> Iterator[str]:
    """The names that can only be numbers, if the term is one."""
    if term.op in ("sym", "at"):
        yield term.name
    elif term.operator.scalar and not any(arg.op == "turned" or is_raised_to_t(arg) for arg in term.args):
        for arg in term.args:
            yield from _compared(arg)
