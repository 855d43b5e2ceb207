"""Which names are vectors, and what the notation that depends on it means. The logic then checks the types."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..logic.classes import KINDS, Method
from ..logic.indices import constant
from ..logic.terms import RELATIONS, ZERO, Term, fresh, op
from ..logic.types import ClaimError, IllTyped
from ..notation.latex import latex
from .drafts import BARS, named
from .formula import joined
from .names import Names
from .source import Formula, conflict
from .vocabulary import SAY_MATRIX

_NOT_A_NUMBER = "a vector stands where a number belongs: write its norm, as in \\|x\\|"


class Sorts:
    def __init__(self, names: Names, bodies: dict[str, list[Term]], starts: dict[str, str], anywhere: Formula) -> None:
        """`bodies` holds each definition, and each sequence's step and starting values. `starts` has the free ones."""
        self.names, self.bodies, self.starts, self.anywhere = names, bodies, starts, anywhere
        self.vectors = set(names.vectors)
        self._may_guess: set[str] | None = None

    def infer(self, terms: Iterable[Term], may_guess: set[str] | None) -> None:
        """Definitions have the sort of their bodies. Names in norms and calls are vectors, if they may be guessed."""
        everything, self._may_guess = [part for term in terms for part in term.walk()], may_guess
        self._spread(everything)
        compared = {name for term in everything if term.op in RELATIONS[:4] for name in _as_numbers(term)}
        for name, model in self.names.models.items():
            calls = (term for term in everything if term.op == "call" and term.args[0].name == name)
            points = [term.args[1] for term in calls if len(term.args) > 1]
            points += [best] if (best := model.parameters.get("minimizer")) is not None else []
            if model.on_numbers is None:
                numbers = compared | self.names.reals | self.names.integers
                model.on_numbers = not any(map(self.is_vector, points)) and any(_is_number(x, numbers) for x in points)
            if best is not None and not model.on_numbers:
                self.vectors |= {best.name} - {""}
        self._spread(everything)

    def settle(self) -> None:
        """All vectors have one size, so none is left to find."""

    def shape_of(self, name: str) -> tuple[Term, ...]:
        acts_on_vectors = name in self.names.models and not self.names.models[name].on_numbers
        return (self.names.common_size,) * (name in self.vectors or acts_on_vectors)

    def size_of(self, array: Term) -> Term:
        """Of the first axis of a resolved term."""
        return self.names.common_size

    def _spread(self, everything: list[Term]) -> None:
        count = -1
        while count < len(self.vectors):
            count = len(self.vectors)
            self.vectors |= {name for name, bodies in self.bodies.items() if any(map(self.is_vector, bodies))}
            self.vectors |= {start for start, sequence in self.starts.items() if sequence in self.vectors}
            for term in everything:
                if term.op in (*BARS, "angles", "turned", "coordinate"):
                    self._demand(*term.args[: 2 if term.op == "angles" else 1])
                elif term.op in ("add", "eq", "ne") and any(map(self.is_vector, term.args)):
                    self._demand(*term.args)
                elif term.op == "call" and self.names.models[term.args[0].name].on_numbers is False:
                    self._demand(*(term.args[n] for n in self._vector_arguments(term)))
                elif term.op == "suboptimality":
                    self._demand(term.args[1], named(term.name))

    def _method(self, call: Term) -> Method:
        kind = self.names.models[call.args[0].name].kind
        return KINDS["function" if kind == "family" else kind].methods[call.name]

    def _vector_arguments(self, call: Term) -> list[int]:
        return [n for n, axes in enumerate(self._method(call).arguments, 1) if axes]

    def _demand(self, *terms: Term) -> None:
        for term in terms:
            if term.op in ("sym", "at"):
                allowed = self._may_guess is None or term.name in self._may_guess
                if allowed and term.name not in self.names.reals | self.names.integers | self.vectors:
                    self.vectors.add(term.name)
                    self._demand(*self.bodies.get(term.name, ()))
            elif term.op in ("add", "neg", "mean", "conditional"):
                self._demand(*(term.args[n] for n in carriers(term)))
            elif term.op in ("div", "sum"):
                self._demand(term.args[0 if term.op == "div" else 2])
            elif term.op in ("mul", "times") and not self.is_vector(term):
                self._demand(term.args[-1])  # coefficients are written first

    def is_vector(self, term: Term) -> bool:
        if term.op in ("sym", "at"):
            return term.name in self.vectors
        if term.op == "call":
            return bool(self._method(term).result) and self.names.models[term.args[0].name].on_numbers is False
        if term.op == "argmin":
            return term.name in self.vectors
        if term.op in ("mul", "times"):
            return sum(self.is_vector(arg) or self._transposed(arg) is not None for arg in term.args) % 2 == 1
        return any(self.is_vector(term.args[n]) for n in carriers(term))

    def _transposed(self, term: Term) -> Term | None:
        if term.op == "turned" or (is_raised_to_t(term) and self.is_vector(term.args[0])):
            return term.args[0]
        return None

    def resolved(self, term: Term, vector: bool = False) -> Term:
        """With the logic's own operators. Where a `vector` belongs, 0 is the zero vector."""
        if term is ZERO and vector:
            return op("zeros", self.names.common_size)
        result = self._resolve(term)
        if term in self.names.places:
            self.names.places.setdefault(result, self.names.places[term])
        for old, new in zip(term.args, result.args, strict=False):
            if (term, old) in self.names.sides:
                self.names.sides.setdefault((result, new), self.names.sides[term, old])
        return result

    def resolved_as(self, term: Term, name: str) -> Term:
        """A value of this name, or a point at which it acts."""
        return self.resolved(term, bool(self.shape_of(name)))

    def _resolve(self, term: Term) -> Term:
        args = term.args
        if term.op == "at" and (start := f"{term.name}_{constant(args[0])}") in self.starts:
            return named(start)
        if term.op in ("mul", "times"):
            return self._product(term)
        if term.op in ("argmin", "suboptimality", "concavity"):
            return self._over_a_domain(term)
        if term.op in BARS:
            return self._length(term)
        if term.op in ("eq", "ne") and any(map(self.is_vector, args)):
            return op(term.op, op("norm", self.resolved(args[0], True) - self.resolved(args[1], True)), ZERO)
        if term.op == "abs" and self.is_vector(args[0]):
            raise self._error(args[0], term, _NOT_A_NUMBER)
        if term.op == "turned":
            raise self._error(term, term, f"a transpose must be followed by a vector; {SAY_MATRIX}")
        if term.op in ("angles", "coordinate"):
            self._require_vectors(term, *args[: 2 if term.op == "angles" else 1])
            second = self.resolved(args[1], term.op == "angles")
            return op("dot" if term.op == "angles" else "entry", self.resolved(args[0], True), second)
        vectors = carriers(term) if self.is_vector(term) else ()
        if term.op == "call" and not self.names.models[args[0].name].on_numbers:
            vectors = self._vector_arguments(term)
        return term.with_args(tuple(self.resolved(arg, n in vectors) for n, arg in enumerate(args)))

    def _over_a_domain(self, binder: Term) -> Term:
        domain, *inner = (self.resolved(arg, n == len(binder.args) - 2 > 0) for n, arg in enumerate(binder.args))
        if domain.op == "anywhere":
            domain = op("space", *[self.names.common_size] * (binder.name in self.vectors))
        return self._with_its_own_name(binder, domain, inner)

    def _with_its_own_name(self, binder: Term, domain: Term, inner: list[Term]) -> Term:
        shown = fresh(binder.name.partition("#")[0], inner[-1].free | {*self.bodies})
        return Term(binder.op, (domain, *inner[:-1], inner[-1].substitute({binder.name: named(shown)})), shown)

    def _require_vectors(self, within: Term, *terms: Term) -> None:
        """A constant is typed as soon as it is built, which is before the logic could be told where it stands."""
        for term in terms:
            if not term.free and term is not ZERO:
                raise self._needs_a_vector(term, within)

    def _length(self, term: Term) -> Term:
        inside, *order = term.args
        self._refuse_a_norm_of_moments(term)
        if not self.is_vector(inside) and self._is_declared_a_number(inside) and not order:
            return op("abs", self.resolved(inside))
        inner = self.resolved(inside, True)
        return op(BARS[term.op], op("abs", inner) if term.op == "bars_infinity" else inner, *map(self.resolved, order))

    def _refuse_a_norm_of_moments(self, term: Term) -> None:
        if not self.is_vector(term.args[0]) and term.args[0].free & self.names.random_letters:
            problem = r"of a random number, write |X| or (\mathbb{E}|X|^p)^{1/p}, or say that it is a random vector"
            raise self._error(term, term, problem)

    def _is_declared_a_number(self, term: Term) -> bool:
        if term.op == "call":
            return bool(self.names.models[term.args[0].name].on_numbers)
        if term.op in ("sym", "at"):
            return term.name in self.names.reals | self.names.integers or self.starts.get(term.name) in self.names.reals
        return all(map(self._is_declared_a_number, term.args[-1:] if term.operator.binds else term.args))

    def _product(self, term: Term) -> Term:
        if term.op == "times" and all(map(self.is_vector, term.args)):
            return op("dot", *map(self.resolved, term.args))
        factors, rest = [], list(term.args)
        while rest:
            factor = rest.pop(0)
            if (row := self._transposed(factor)) is not None and rest and self.is_vector(rest[0]):
                factors.append(op("dot", self.resolved(row, True), self.resolved(rest.pop(0))))
                continue
            resolved = self.resolved(factor)
            factors += resolved.args if term.op == "times" and resolved.op == "mul" else [resolved]
        return joined("mul", factors)

    def critic(self, draft: Term, outcome: Term | IllTyped) -> ClaimError | None:
        """Places the logic's objections. The logic also takes numpy's entrywise operations, which no paper writes."""
        if isinstance(outcome, IllTyped):
            culprit = draft if outcome.position is None else draft.args[outcome.position]
            if str(outcome).startswith("a number stands where a vector"):
                return self._needs_a_vector(culprit, draft)
            return self._error(culprit, draft, _NOT_A_NUMBER if str(outcome).startswith("a vector") else str(outcome))
        vectors = [n for n, arg in enumerate(outcome.args) if arg.type.is_vector]
        # An absolute value of a vector that gets this far is that of ‖x‖_∞.
        if not vectors or outcome.op == "abs" or not (outcome.operator.scalar or outcome.op == "product"):
            return None
        if outcome.op == "mul":
            advice = "two vectors cannot be multiplied: write \\langle x, y \\rangle"
            return self._error(draft.args[vectors[1]], draft, advice) if len(vectors) > 1 else None
        for position in sorted(set(vectors) ^ set(carriers(outcome))):
            if position in vectors:
                return self._error(draft.args[position], draft, _NOT_A_NUMBER)
            return self._needs_a_vector(draft.args[position], draft)
        return None

    def _needs_a_vector(self, term: Term, within: Term) -> ClaimError:
        what = latex(term) if term.op in ("sym", "num") else "this"
        return self._error(term, within, f"{what} is a number, but a vector belongs here: list vectors under vectors")

    def _error(self, term: Term, within: Term, problem: str) -> ClaimError:
        """A term may occur twice, and its first place counts only if that can be inside `within`."""
        own, around = self.names.places.get(term), self.names.places.get(within)
        inside = own and (around is None or (own[0] is around[0] and own[1] >= around[1]))
        formula, position = self.names.sides.get((within, term)) or (own if inside else around) or (self.anywhere, 0)
        return conflict(formula, position, problem, term)


def carriers(term: Term) -> Iterable[int]:
    """The arguments that are vectors if the term is one."""
    count = len(term.args)
    if term.op in ("neg", "div", "mean", "conditional"):
        return [0]
    return {"add": range(count), "sum": [2], "cases": range(0, count, 2)}.get(term.op, ())


def is_raised_to_t(term: Term) -> bool:
    return term.op == "pow" and term.args[1] is named("T")


def _as_numbers(term: Term) -> Iterator[str]:
    """The names that can only be numbers, if the term is one."""
    transposed = term.op == "mul" and any(a.op == "turned" or is_raised_to_t(a) for a in term.args)
    if term.op in ("sym", "at"):
        yield term.name
    elif (
        term.op not in (*BARS, "angles", "times", "coordinate", "call", "suboptimality", "concavity") and not transposed
    ):
        for arg in term.args:
            yield from _as_numbers(arg)


def _is_number(point: Term, numbers: set[str]) -> bool:
    if point.op in ("sym", "at"):
        return point.name in numbers
    if point.op in ("mul", "times"):
        return _is_number(point.args[-1], numbers)
    if carried := carriers(point):
        return any(_is_number(point.args[n], numbers) for n in carried)
    return point is not ZERO and point.op not in ("call", "argmin")
