"""From linear algebra as it is printed to the logic's operators, with a size for each name, each I and each 0.

The logic adds and multiplies entry by entry, as numpy does. So whatever a paper would not write is refused here.
"""

from __future__ import annotations

from functools import cached_property, reduce

from ..logic.indices import constant
from ..logic.terms import ONE, OVER_INDICES, RELATIONS, TWO, ZERO, Term, num, op
from ..logic.types import ClaimError, IllTyped
from .drafts import BARS, named
from .matrix_products import NOUNS, Products, Value
from .matrix_sorts import MATRIX_FUNCTIONS, OF_A_SQUARE, OF_ANY_MATRIX, TURNED, Form
from .sizes import Shape, is_unknown
from .sorts import carriers, is_raised_to_t

_ORDER_OF_EIGENVALUES = (
    r"authors number eigenvalues both ways: write \lambda_{\max} or \lambda_{\min}, or sum over all, from 1 to n"
)


class MatrixAlgebra(Products):
    def settle(self) -> None:
        """Once it is known which subscripts are coordinates."""
        bodies = [body for group in self.bodies.values() for body in group]
        for name, body in ((name, body) for name, group in self.bodies.items() for body in group):
            self._as(body, self.form(named(name)), self._shape(name), body)
        for start, sequence in self.starts.items():
            self._equate(named(start), self._shape(start), self._shape(sequence))
        for name, model in self.names.models.items():
            if "minimizer" in model.parameters and not model.on_numbers:
                self._as(model.parameters["minimizer"], "column", self._shape(name), named(name))
        values = [self._value(term).term for term in self._terms if term not in bodies]
        if any("T" in value.free for value in values) or "T" in self.names.declared:
            for term in (part for each in self._terms for part in each.walk() if is_raised_to_t(part)):
                if self.form(term) == "matrix":
                    raise self._error(term, term, r"T is a number here: write ^\top, or use another letter for a power")
        for name, shape in sorted(self._shapes.items()):
            if len(set(map(self._sizes, shape))) > 1 and any(is_unknown(self._sizes(size)) for size in shape):
                raise self._lacks_a_size(named(name))

    def resolved(self, term: Term, vector: bool = False) -> Term:
        return self._finished(self._value(term).term, term)

    def resolved_as(self, term: Term, name: str) -> Term:
        form: Form = "column" if name in self.names.models else self.form(named(name))
        return self._finished(self._as(term, form, self._shape(name), term), term)

    def _finished(self, result: Term, draft: Term) -> Term:
        unknown = (named(name) for name in sorted(result.free) if is_unknown(named(name)))
        result = result.substitute({size.name: self._settled(size, draft) for size in unknown})
        if draft in self.names.places:
            self.names.places.setdefault(result, self.names.places[draft])
        return result

    def critic(self, draft: Term, outcome: Term | IllTyped) -> ClaimError | None:
        return super().critic(draft, outcome) if isinstance(outcome, IllTyped) else None

    def _as(self, term: Term, form: Form, shape: Shape, within: Term) -> Term:
        if term is ZERO and shape:
            return op("zeros", *shape)
        if term is op("neg", ZERO) and shape:
            return op("neg", op("zeros", *shape))
        value = self._value(term)
        if value.form != form:
            advice = {("number", "matrix"): ": multiply it by I", ("column", "number"): ": take a norm"}
            problem = f"{NOUNS[value.form]} stands where {NOUNS[form]} belongs{advice.get((value.form, form), '')}"
            if within.op == "definiteness" and term.op == "sym":
                problem += r", or give its size as in A \in \mathbb{R}^{n \times n}"
            raise self._error(term, within, problem)
        self._equate(within, value.shape, shape)
        return value.term

    def _value(self, term: Term) -> Value:
        args, form = term.args, self.form(term)
        match term.op:
            case "at" if (start := f"{term.name}_{constant(args[0])}") in self.starts:
                return self._value(named(start))
            case "sym" | "at":
                indices = tuple(self._as(arg, "number", (), term) for arg in args)
                return Value(term.with_args(indices), form, self._shape(term.name) if form != "number" else ())
            case "eye" | "all_ones":
                (size,) = args or self._unknown("column")
                self.names.shapes_of_constants.update(args)
                filled = op("identity" if term.op == "eye" else "ones", size)
                return Value(filled, form, (size,) * (1 + (term.op == "eye")))
            case "diag":
                shape = self._unknown("column")
                return Value(op("diag", self._as(args[0], "column", shape, term)), form, shape * 2)
            case "mul" | "times":
                return self._product_of(term)
            case "turned" | "pow" if term.op == "turned" or (is_raised_to_t(term) and form != "number"):
                inner = self._value(args[0])
                turned = op("transpose", inner.term) if form == "matrix" else inner.term
                return Value(turned, TURNED[inner.form], inner.shape[::-1])
            case function if function in MATRIX_FUNCTIONS and form == "matrix":
                return self._of_a_matrix(term)
            case "call":
                return self._call(term)
            case "argmin" | "suboptimality" | "concavity":
                return Value(self._over_a_space(term), form, self._shape(term.name) if form == "column" else ())
        if (measure := self._measure(term)) is not None:
            return Value(measure)
        if term.op in OVER_INDICES:
            self._check_eigenvalues(term)
        shape, carried = self._unknown(form), carriers(term)
        parts = (
            self._as(arg, form, shape, term) if n in carried else self._other(arg, n, term)
            for n, arg in enumerate(args)
        )
        return Value(term.with_args(tuple(parts)), form, shape)

    def _other(self, arg: Term, position: int, within: Term) -> Term:
        if within.op == "conditional":
            return self._value(arg).term
        if self.form(arg) == "matrix":
            advice = r"compare matrices by \preceq or \prec" if within.op in RELATIONS else "this takes no matrix"
            advice = "write the inverse as A^{-1}" if (within.op, position) == ("div", 1) else advice
            raise self._error(arg, within, f"a matrix stands where a number belongs: {advice}")
        return self._as(arg, "number", (), within)

    def _of_a_matrix(self, term: Term) -> Value:
        shape = self._square()
        base = self._as(term.args[0], "matrix", shape, term)
        if term.op in ("exp", "log"):
            return Value(op(f"{term.op}m", base), "matrix", shape)
        power = ONE / TWO if term.op == "sqrt" else term.args[1]
        if power is -named("T"):
            return self._value(op("turned", op("pow", term.args[0], num(-1))))
        if power is num(-1):
            return Value(op("inverse", base), "matrix", shape)
        return Value(op("matrix_power", base, self._as(power, "number", (), term)), "matrix", shape)

    def _call(self, term: Term) -> Value:
        member, *args = term.args
        own, method = self._shape(member.name), self._method(term)
        parts = [
            self._as(arg, "column", own, term) if axes and own else self._as(arg, "number", (), term)
            for arg, axes in zip(args, method.arguments, strict=True)
        ]
        return Value(term.with_args((self._value(member).term, *parts)), self.form(term), own * len(method.result))

    def _over_a_space(self, binder: Term) -> Term:
        domain, *points, body = binder.args
        shape = self._shape(binder.name)
        if domain.op == "sym":
            self._equate(binder, self._shape(domain.name), shape)
        domain = op("space", *shape) if domain.op == "anywhere" else self._value(domain).term
        inner = [self._as(point, self.form(named(binder.name)), shape, binder) for point in points]
        return self._with_its_own_name(binder, domain, [*inner, self._as(body, "number", (), binder)])

    def _measure(self, term: Term) -> Term | None:
        """A number or a relation that is made of vectors or matrices."""
        args, forms = term.args, [form for form in map(self.form, term.args) if form != "number"]
        shape = self._unknown(forms[0] if forms else "column")
        match term.op:
            case "definiteness" | "eigenvalue" | "trace" | "det" | "lambda_max" | "lambda_min":
                square, count = self._square(), 1 + (term.op == "definiteness")
                sides = [self._as(arg, "matrix", square, term) for arg in args[:count]]
                if term.op in (*OF_A_SQUARE, "definiteness"):
                    return op(term.op, *sides)
                if term not in self._summed_eigenvalues:
                    raise self._error(term, term, _ORDER_OF_EIGENVALUES)
                return op("entry", op("eigenvalues", *sides), args[1])
            case name if name in OF_ANY_MATRIX:
                return op(OF_ANY_MATRIX[name], self._as(args[0], "matrix", self._unknown("matrix"), term))
            case "eq" | "ne" if forms:
                left, right = (self._as(arg, forms[0], shape, term) for arg in args)
                gap = (
                    op("frobenius", op("add", left, op("neg", right))) if len(shape) == 2 else op("norm", left - right)
                )
                return op(term.op, gap, ZERO)
            case "angles":
                left, right = (self._as(arg, "matrix" if len(shape) == 2 else "column", shape, term) for arg in args)
                return op("trace", op("matmul", op("transpose", left), right)) if shape[1:] else op("dot", left, right)
            case "coordinate":
                return self._entry(term)
            case "extent":
                for axis, indexed in zip(args[::2], args[1::2], strict=True):
                    self._equate(term, self._value(indexed).shape[int(axis.value) :][:1] or shape[:1], shape[:1])
                return shape[0]
            case "pow" if args[0].op == "bars_with" and args[1] is TWO and self.form(args[0].args[1]) == "matrix":
                return self._norm(args[0]).args[0]
            case name if name in (*BARS, "bars_F"):
                return self._norm(term)
        return None

    def _entry(self, term: Term) -> Term:
        array, index = term.args[0], self._as(term.args[1], "number", (), term)
        if array.op == "coordinate":
            matrix = self._as(array.args[0], "matrix", self._unknown("matrix"), term)
            return op("entry", op("entry", matrix, self._as(array.args[1], "number", (), term)), index)
        return op("entry", self._as(array, "column", self._unknown("column"), term), index)

    def _norm(self, term: Term) -> Term:
        inside = self._value(term.args[0])
        if inside.form == "matrix":
            if term.op not in ("bars", "bars_F"):
                raise self._error(term, term, "authors differ on this norm of a matrix: write out its sums")
            return op("spectral_norm" if term.op == "bars" else "frobenius", inside.term)
        if inside.form == "number":
            self._refuse_a_norm_of_moments(term)
            if term.op == "bars_with" or not self._is_declared_a_number(term.args[0]):
                raise self._needs_a_vector(term.args[0], term)
            return op("abs", inside.term)
        if term.op != "bars_with":
            return op(BARS.get(term.op, "norm"), op("abs", inside.term) if term.op == "bars_infinity" else inside.term)
        if self.form(term.args[1]) == "number" and not any(name[0].isupper() for name in term.args[1].free):
            return op("pnorm", inside.term, self._value(term.args[1]).term)
        weights = self._as(term.args[1], "matrix", inside.shape * 2, term)
        return op("sqrt", op("dot", inside.term, op("matmul", weights, inside.term)))

    @cached_property
    def _summed_eigenvalues(self) -> set[Term]:
        """Those whose order does not matter wherever they stand."""
        found = {part for term in self._terms for part in term.walk() if part.op == "eigenvalue"}
        return {each for each in found if not any(_is_loose(each, term) for term in self._terms)}

    def _check_eigenvalues(self, binder: Term) -> None:
        body = binder.args[2]
        own = [part for part in body.walk() if part.op == "eigenvalue" and part.args[1] is named(binder.name)]
        if own:
            rest = reduce(lambda term, part: term.replace(part, part.args[0]), own, body)
            last = self._value(binder.args[1]).term
            sizes = (size for part in own for size in self._value(part.args[0]).shape)
            is_a_size = last.op in ("sym", "num") and all(self._sizes.equate(size, last) for size in sizes)
            if binder.args[0] is not ONE or binder.name in rest.free or not is_a_size:
                raise self._error(own[0], binder, _ORDER_OF_EIGENVALUES)
            self.names.shapes_of_constants.update([last] * (not is_unknown(last)))


def _is_loose(eigenvalue: Term, term: Term) -> bool:
    """Whether it stands outside a sum over its index."""
    if term.op in OVER_INDICES and named(term.name) is eigenvalue.args[1]:
        return False
    return term is eigenvalue or any(_is_loose(eigenvalue, arg) for arg in term.args)
