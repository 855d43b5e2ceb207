"""Products of numbers, columns, rows and matrices, kept close to the order in which they were written."""

from __future__ import annotations

from functools import reduce
from typing import NamedTuple

from ..logic.terms import Term, op
from .formula import joined
from .matrix_sorts import Form
from .sizes import Shape, SizedSorts

NOUNS = {"number": "a number", "column": "a vector", "row": "a transposed vector", "matrix": "a matrix"}


class Value(NamedTuple):
    """The term of a row is the column that it is the transpose of."""

    term: Term
    form: Form = "number"
    shape: Shape = ()


class Products(SizedSorts):
    def _value(self, term: Term) -> Value:
        raise NotImplementedError

    def _factors(self, term: Term) -> list[Term]:
        """Brackets around a product of matrices and vectors change nothing."""
        found = []
        for arg in term.args:
            is_flat = arg.op == "mul" and self.form(arg) != "number" and "number" not in map(self.form, arg.args)
            is_product = arg.op in ("mul", "times") and term.op == "times"
            found += self._factors(arg) if is_flat or (is_product and not self._is_dotted(arg)) else [arg]
        return found

    def _is_dotted(self, term: Term) -> bool:
        return term.op == "times" and all(map(self.is_vector, term.args))

    def _product_of(self, term: Term) -> Value:
        if self._is_dotted(term):
            return self._value(op("angles", *term.args))
        numbers, left = list[Term](), list[Value]()
        for value in map(self._value, self._factors(term)):
            while value.form == "column" and left and left[-1].form in ("matrix", "row"):
                value = self._times(left.pop(), value, term)
            if value.form == "number":
                numbers.append(value.term)
            else:
                left.append(value)
        if not left:
            return Value(joined("mul", numbers))
        array = reduce(lambda one, other: self._times(one, other, term), left)
        return array._replace(term=joined("mul", [*numbers, array.term]))

    def _times(self, left: Value, right: Value, within: Term) -> Value:
        if (left.form, right.form) == ("column", "row"):
            return Value(op("outer", left.term, right.term), "matrix", left.shape + right.shape)
        if left.form == "column" or right.form == "row":
            advice = r"write x^\top y, x y^\top or A x"
            raise self._error(within, within, f"{NOUNS[left.form]} cannot multiply {NOUNS[right.form]}: {advice}")
        self._equate(within, left.shape[-1:], right.shape[:1])
        if left.form == "matrix":
            return Value(op("matmul", left.term, right.term), right.form, left.shape[:1] + right.shape[1:])
        if right.form == "column":
            return Value(op("dot", left.term, right.term))
        return Value(op("matmul", op("transpose", right.term), left.term), "row", right.shape[1:])
