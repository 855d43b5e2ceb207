"""Check that a statement is well formed: known operations, and vectors only where vectors belong."""

from __future__ import annotations

from .operations import BINDERS_OF_INDICES, ELEMENTWISE, KINDS, NUMERICAL, REDUCTIONS
from .statement import Statement
from .terms import CONNECTIVES, RELATIONS, ClaimError, Term, num, sym

Shape = tuple[Term, ...]


class ShapeError(ClaimError):
    def __init__(self, term: Term, problem: str) -> None:
        from .latex import latex

        super().__init__(f"in {latex(term)}: {problem}")


def _describe(shape: Shape) -> str:
    return ("a number", "a vector", "a matrix")[len(shape)] + (f" of size {list(shape)}" if shape else "")


class Shapes:
    """The shape of each term of a statement, as the dimensions of its axes."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.bound: dict[str, Shape] = {}
        self.of_sequence: dict[str, Shape] = {}

    def expect(self, term: Term, shape: Shape, within: Term) -> None:
        if (found := self.of(term)) != shape:
            raise ShapeError(within, f"{_describe(found)} stands where {_describe(shape)} belongs")

    def condition(self, term: Term, entrywise: bool = False) -> list[Shape]:
        if term.op in CONNECTIVES:
            return [shape for arg in term.args for shape in self.condition(arg, entrywise)]
        if term.op not in RELATIONS or len(term.args) != 2:
            raise ShapeError(term, "expected a relation, such as a <= b")
        shapes = [self.of(arg) for arg in term.args]
        if any(shapes) and not entrywise:
            raise ShapeError(term, "only numbers can be compared; take a norm")
        return shapes

    def of(self, term: Term) -> Shape:
        args = term.args
        if term.op in ("num", "e", "pi"):
            return ()
        if term.op == "sym":
            return self._symbol(term)
        if term.op in ELEMENTWISE and args and ELEMENTWISE[term.op] in (0, len(args)):
            return self._broadcast(term, [self.of(arg) for arg in args])
        if term.op == "cases" and args and len(args) % 2 == 0:
            conditions = [shape for arg in args[1::2] for shape in self.condition(arg, True)]
            values = [self.of(arg) for arg in args[::2]]
            if len(set(values)) > 1 and self._broadcast(term, values) not in conditions:
                raise ShapeError(term, "the cases differ in shape")
            return self._broadcast(term, conditions + values)
        if term.op == "at" and term.name in self.statement.sequences:
            self.expect(args[0], (), term)
            return self._sequence(term.name)
        if term.op == "call":
            return self._call(term)
        if term.op == "probability":
            self.condition(args[0])
            return ()
        if term.op in BINDERS_OF_INDICES:
            self.expect(args[0], (), term)
            self.expect(args[1], (), term)
            self._forbid_capture(term.name, args[2])
            shape = self._under(term.name, (), args[2])
            if shape and term.op in ("least", "greatest"):
                raise ShapeError(term, "only numbers have a least or a greatest")
            return shape
        if term.op in (*NUMERICAL, "expectation"):
            state = self.of(args[0])
            for arg in args[1:-1]:
                self.expect(arg, (), term)
            result = self._under(term.name, state, args[-1])
            if len(state) != (term.op != "slope") or (term.op in ("ode", "integral", "root") and result != state):
                raise ShapeError(term, "the bound variable has the wrong shape")
            return () if term.op == "integral" else result
        return self._array(term, [self.of(arg) for arg in args])

    def _array(self, term: Term, shapes: list[Shape]) -> Shape:
        match term.op, shapes:
            case reduction, [(*rest, _)] if reduction in REDUCTIONS:
                return tuple(rest)
            case "dot", [(a,), (b,)] if a is b:
                return ()
            case "matmul", [(rows, a), (b, *rest)] if a is b:
                return (rows, *rest)
            case "solve", [(a, b), (c,)] if a is b is c:
                return (a,)
            case "expm", [(a, b)] if a is b:
                return (a, a)
            case "transpose", [(a, b)]:
                return (b, a)
            case "along", [(a,), ()]:
                return (a,)
            case "outer", [(a,), (b,)]:
                return (a, b)
            case "diag", [(a,)]:
                return (a, a)
            case "singular_values", [(rows, _)]:
                return (rows,)
            case "entry", [(_, *rest), ()]:
                return tuple(rest)
            case "stack", [first, *others] if len(first) < 2 and all(s == first for s in others):
                return (num(len(shapes)), *first)
            case (("ones" | "zeros"), [()]) if term.args[0].op == "num" or self._is_dimension(term.args[0]):
                return term.args
        found = ", ".join(map(_describe, shapes))
        raise ClaimError(f"the operation {term.op!r} does not apply to ({found})")

    def _is_dimension(self, term: Term) -> bool:
        variable = self.statement.variables.get(term.name)
        return term.op == "sym" and variable is not None and variable.kind == "dimension"

    def _broadcast(self, term: Term, shapes: list[Shape]) -> Shape:
        widest = max(shapes, key=len)
        if any(shape and widest[-len(shape) :] != shape for shape in shapes):
            raise ShapeError(term, "the sizes differ: " + ", ".join(map(_describe, shapes)))
        return widest

    def _symbol(self, term: Term) -> Shape:
        if term.name in self.bound:
            return self.bound[term.name]
        if term.name in self.statement.definitions:
            return self.of(self.statement.definitions[term.name])
        variable = self.statement.variables.get(term.name)
        if variable is None or KINDS[variable.kind].methods:
            raise ShapeError(term, "this name has no value here")
        return variable.shape

    def _call(self, term: Term) -> Shape:
        model, *args = term.args
        variable = self.statement.variables.get(model.name)
        method = KINDS[variable.kind].methods.get(term.name) if variable else None
        if variable is None or method is None or len(args) != len(method.arguments):
            raise ClaimError(f"{model.name} has no method {term.name!r} of {len(args)} arguments")
        for arg, axes in zip(args, method.arguments, strict=True):
            self.expect(arg, tuple(variable.shape[int(axis)] for axis in axes), term)
        return tuple(variable.shape[int(axis)] for axis in method.result)

    def _under(self, name: str, shape: Shape, body: Term) -> Shape:
        if name in self.statement.definitions or name in self.statement.sequences:
            raise ClaimError(f"{name} is both a running index and a defined name: rename one of them")
        outer = self.bound
        self.bound = {**outer, name: shape}
        try:
            return self.of(body)
        finally:
            self.bound = outer

    def _forbid_capture(self, index: str, body: Term) -> None:
        """With `eta = 1/k` inside a sum or recurrence over k, nobody can tell which k is meant."""
        for name in sorted(body.free - {index} - set(self.bound)):
            if name not in self.statement.variables and index in self.statement.depends(sym(name)):
                raise ClaimError(
                    f"{name} depends on {index}, which is also a running index where {name} is used. "
                    f"Write {name}_{index} if it changes at each step, or rename the index"
                )

    def _sequence(self, name: str) -> Shape:
        if name not in self.of_sequence:
            sequence = self.statement.sequences[name]
            starts = [self.of(term) for term in sequence.initial.values()]
            if starts:
                self.of_sequence[name] = starts[0]
            self._forbid_capture(sequence.index, sequence.step)
            shape = self.of_sequence[name] = self._under(sequence.index, (), sequence.step)
            if any(start != shape for start in starts):
                raise ClaimError(f"each step of {name} is {_describe(shape)}, but its start is not")
        return self.of_sequence[name]


def validated(statement: Statement) -> Statement:
    """The statement without unused names, or a `ClaimError`."""
    statement = statement.pruned()
    shapes = Shapes(statement)
    for name, variable in statement.variables.items():
        kind = KINDS.get(variable.kind)
        if kind is None or len(variable.shape) not in kind.ranks or set(variable.flags) - set(kind.flags):
            raise ClaimError(f"{name} is not a valid {variable.kind}")
        for key, term in variable.parameters.items():
            if key not in kind.parameters:
                raise ClaimError(f"a {variable.kind} has no parameter {key!r}")
            shapes.expect(term, tuple(variable.shape[int(axis)] for axis in kind.parameters[key]), term)
    try:
        for term in (statement.shows, *statement.given):
            shapes.condition(term)
    except RecursionError:
        raise ClaimError("a recurrence refers to itself and has no starting value") from None
    _check_chance(statement)
    return statement


def _check_chance(statement: Statement) -> None:
    """Random variables may appear only in a conclusion of the form P(event) >= level."""
    random = {name for name, variable in statement.variables.items() if KINDS[variable.kind].random}
    chances = [term for term in statement.subterms() if term.op == "probability"]
    if not (random or chances or statement.eventually):
        return
    shows = statement.shows
    if (
        not random
        or shows.op != "ge"
        or chances != [shows.args[0]]
        or any(statement.depends(term) & random for term in (shows.args[1], *statement.given))
    ):
        raise ClaimError("state a claim about chance as probability(event) >= level, over random variables")
