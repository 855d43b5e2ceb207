"""How each symbol scales. A bound that loses a scaling symmetry to one term has probably lost a power there."""

from __future__ import annotations

from collections import defaultdict
from fractions import Fraction

from flint import fmpz_mat

from ..logic.chance import law_of, sure_event
from ..logic.matrices import OF_EIGENVALUES, OF_SINGULAR_VALUES, compared, has_matrices
from ..logic.statement import Statement
from ..logic.terms import CONNECTIVES, OVER_INDICES, QUANTIFIERS, RELATIONS, ZERO, Term, rational, sym
from ..logic.typing import from_json
from ..notation.text import plain_name, text
from ..run.records import Result

Unit = dict[str, Fraction]  # the power of each name
_ALIKE = (
    "add",
    "min",
    "max",
    "neg",
    "abs",
    "norm",
    "norm1",
    "total",
    "largest",
    "smallest",
    "transpose",
    "stack",
    "diag",
    *OF_EIGENVALUES,
    *OF_SINGULAR_VALUES,
    "trace",
    "frobenius",
    "nuclear",
    "mean",
)
_PRODUCTS = ("mul", "dot", "matmul", "outer", "covariance")


def _combined(*parts: tuple[Unit, Fraction | int]) -> Unit:
    total: Unit = defaultdict(Fraction)
    for unit, times in parts:
        for name, power in unit.items():
            total[name] += power * times
    return {name: power for name, power in total.items() if power}


class Units:
    """Each constraint says that two terms scale alike, or that one does not scale."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.constraints: list[tuple[Unit, Term, Term | None, Unit]] = []
        self._known: dict[Term, Unit | None] = {}
        for name, variable in statement.variables.items():
            point, curvature = (
                {f"{name} argument": Fraction(1)},
                {name: Fraction(1), f"{name} argument": Fraction(-2)},
            )
            for key, term in variable.parameters.items():
                wanted = {
                    "minimizer": point,
                    "smooth": curvature,
                    "strongly_convex": curvature,
                    "margin": {name: Fraction(1)},
                    "mean": {name: Fraction(1)},
                    "variance": {name: Fraction(2)},
                }
                if key in wanted:
                    self._require(term, wanted[key], None)
            if (law := law_of(variable)) is not None and law[0] != "gaussian":
                for term in (sym(name), *law[1]):
                    self._require(term, {}, None)
        for name, sequence in statement.sequences.items():
            for term in (*sequence.initial.values(), sequence.step):
                self._require(term, {name: Fraction(1)}, None)
        # A bare range such as n ≥ 1 fixes no unit.
        for term in map(_relation_in, statement.hypotheses):
            if all(side.free for side in term.args) or (has_matrices(statement) and compared(term)):
                self.of(term)
        for name, variable in statement.variables.items() if has_matrices(statement) else ():
            if variable.kind == "dimension":
                self._require(statement.symbol(name), {}, None)
        self.before_conclusion = len(self.constraints)
        self.of(statement.shows)
        names = {name for unit, *_ in self.constraints for name in unit}
        self.names = sorted(names | {name for unit in self._known.values() for name in unit or ()})

    def _require(self, term: Term, unit: Unit, like: Term | None) -> None:
        if (own := self.of(term)) is not None and (gap := _combined((own, 1), (unit, -1))):
            self.constraints.append((gap, term, like, own))

    def _alike(self, terms: tuple[Term, ...]) -> Unit | None:
        first = next((term for term in terms if self.of(term) is not None), None)
        unit = None if first is None else self.of(first)
        for term in terms:
            if unit is not None and term is not first:
                self._require(term, unit, first)
        return unit

    def of(self, term: Term) -> Unit | None:
        """None for zero, which has every unit."""
        if term not in self._known:
            self._known[term] = self._infer(term)
        return self._known[term]

    def _infer(self, term: Term) -> Unit | None:
        args = term.args
        if term is ZERO or term.op == "zeros":
            return None
        if term.op in ("sym", "at"):
            body = self.statement.definitions.get(term.name)
            return {term.name: Fraction(1)} if body is None else self.of(body)
        if term.op in (*_ALIKE, *RELATIONS):
            return self._alike(args)
        if term.op == "call":
            return self._call(term)
        if term.op in ("variance", "conditional"):
            return _combined((self.of(args[0]) or {}, 2 if term.op == "variance" else 1))
        if term.op in OVER_INDICES:
            for count in (term.bound, *args[:2]):
                self._require(count, {}, None)
        units = [self.of(arg) or {} for arg in args]
        if term.op in _PRODUCTS:
            return _combined(*((unit, 1) for unit in units))
        exponent = (
            Fraction(1, 2) if term.op == "sqrt" else rational(args[1]) if term.op in ("pow", "matrix_power") else None
        )
        exponent = Fraction(-1) if term.op == "inverse" else exponent
        if exponent is not None:
            return _combined((units[0], exponent))
        if term.op in ("div", "cases", "sum", "least", "greatest"):
            return (
                _combined((units[0], 1), (units[1], -1))
                if term.op == "div"
                else self._alike(args[::2] if term.op == "cases" else args[2:])
            )
        for arg in args if term.op not in (*CONNECTIVES, *QUANTIFIERS, "implies") else ():
            self._require(arg, {}, None)
        return {}

    def _call(self, term: Term) -> Unit:
        model, *args = term.args
        own, one = {model.name: Fraction(1)}, Fraction(1)
        if self.statement.variables[model.name].kind == "function":
            point = {f"{model.name} argument": one}
            for arg, unit in zip(args, (point, _combined((point, 2), (own, -1))), strict=False):
                self._require(arg, unit, None)
            return {
                "value": own,
                "grad": _combined((own, 1), (point, -1)),
                "hessian": _combined((own, 1), (point, -2)),
            }.get(term.name, point)
        if term.name == "tikhonov" or term.name.endswith("ridge"):
            self._require(args[0], _combined((own, 2 if term.name == "tikhonov" else -2)), None)
        power: Fraction | int = {"pinv": -1, "tikhonov": -1, "coordinates": 0, "separator": -1, "weights": -2}.get(
            term.name, 1
        )
        if term.name.endswith("ridge"):
            return _combined((own, -1))
        if term.name == "power":
            power = 2 * (rational(args[0]) or 0)
        return _combined((own, power), ((self.of(args[-1]) or {}) if args else {}, 1))

    @property
    def _gaps(self) -> list[Unit]:
        return [gap for gap, *_ in self.constraints]

    def _pure_numbers(self) -> list[Unit]:
        """What no dimensional argument may scale: a count, or what a hypothesis compares with a number other than 0."""
        statement = self.statement
        whole = [name for name, variable in statement.variables.items() if variable.kind in ("integer", "dimension")]
        found = [{name: Fraction(1)} for name in (*whole, *(each.index for each in statement.sequences.values()))]
        for term in map(_relation_in, statement.hypotheses):
            if term.op in RELATIONS and any(not side.free and self.of(side) is not None for side in term.args):
                found += [self.of(side) or {} for side in term.args]
        return found

    def conflicts(self) -> int:
        """The rank of the constraints: one more for each symmetry that the formulas break."""
        return len(self.names) - len(_symmetries(self._gaps, self.names))

    def disagreement(self, mended: Statement | None = None) -> str:
        """Name a term of the conclusion that alone breaks a symmetry of all the rest.

        Many true bounds have no such symmetry, so a diagnosis gives the `mended` claim, which must have it whole.
        """
        gaps, kept = self._gaps, self._pure_numbers()
        if mended is not None:
            of_mended = Units(mended)
            kept += of_mended._gaps + of_mended._pure_numbers()
        names = sorted({*self.names, *(name for unit in kept for name in unit)})
        for n in reversed(range(self.before_conclusion, len(gaps))):
            gap, term, like, own = self.constraints[n]
            if like is None or not (term.free and like.free):
                continue
            broken = [s for s in _symmetries([*gaps[:n], *gaps[n + 1 :], *kept], names) if _degree(gap, s)]
            if not broken:
                continue
            scaling = {name: power for name, power in min(broken, key=len).items() if name in self.names}
            step = min(scaling.values(), key=abs)
            moved = ", ".join(
                f"{plain_name(name)} by {_times(power / step)}" for name, power in scaling.items() if " " not in name
            )
            ours, theirs = (_times(_degree(unit, scaling) / step) for unit in (own, self.of(like) or {}))
            shown = [text(t, self.statement) for t in (term, like)]
            return f"The units disagree: scale {moved}; then {shown[0]} scales by {ours}, but {shown[1]} by {theirs}."
        return ""


def mended_disagreement(statement: Statement, repairs: list[Result]) -> str:
    """Units are blamed only if the likeliest repair puts them right."""
    return Units(statement).disagreement(from_json(repairs[0]["claim"])) if repairs else ""


def _relation_in(hypothesis: Term) -> Term:
    while hypothesis.op in (*QUANTIFIERS, "implies"):
        hypothesis = hypothesis.args[-1]
    return sure_event(hypothesis) or hypothesis


def _symmetries(gaps: list[Unit], names: list[str]) -> list[Unit]:
    """A basis of the scalings under which each of these has degree 0."""
    if not names:
        return []
    rows = [[int(720 * gap.get(name, 0)) for name in names] for gap in gaps]
    basis, count = fmpz_mat(rows or [[0] * len(names)]).nullspace()
    return [{name: Fraction(int(basis[i, j])) for i, name in enumerate(names) if basis[i, j]} for j in range(count)]


def _degree(unit: Unit, scaling: Unit) -> Fraction:
    return sum((power * scaling.get(name, 0) for name, power in unit.items()), Fraction(0))


def _times(power: Fraction) -> str:
    return (
        "1"
        if power == 0
        else "s"
        if power == 1
        else f"s^{power}"
        if power.denominator == 1 and power > 0
        else f"s^({power})"
    )
