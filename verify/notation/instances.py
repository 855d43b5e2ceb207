"""An exact instance for a page: sentences with LaTeX between dollar signs, made from the values that were judged."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import singledispatch
from itertools import groupby
from typing import Any

from flint import arb

from ..exact.arithmetic import Array
from ..exact.families import Deviations, Family
from ..exact.instances import Instances, bind
from ..exact.irrational import Irrationals
from ..exact.laws import FiniteLaw
from ..exact.maps import AffineMap, TabledMap
from ..exact.members import Member, rows_of
from ..exact.piecewise import PiecewiseQuadratic
from ..exact.polyhedral import Polyhedral
from ..exact.rigorous import Exact
from ..exact.separable import SeparableData
from ..exact.sets import Box, Polytope
from ..exact.spectra import LinearOperator
from ..exact.tables import Table
from ..logic.statement import Statement
from ..logic.terms import Term
from .arrays import in_latex
from .latex import latex, latex_name
from .laws import Atoms, laws_in_words
from .text import plain_name

_MOST_RUNS = 24  # of equal terms of a sequence


def typeset(statement: Statement, instance: Instances, irrationals: Irrationals) -> list[str]:
    """The numbers and arrays in one line, and then the members of classes."""
    ar = Exact()
    with ar.active():
        bound = bind(statement, ar, instance).values
        members = {name: value for name, value in bound.items() if isinstance(value, Member)}
        arrays = [
            _irrational(name, irrationals[name], value[0])
            if name in irrationals
            else f"${latex_name(name)} = {_value(value)}$"
            for name, value in bound.items()
            if name not in members and name != "dim"
        ]
        if arrays and "dim" in bound and bound["dim"][0] != 1:  # the dimension that nobody named
            arrays.append(f"in dimension ${_value(bound['dim'])}$")
        lines = [line for name, member in members.items() for line in _lines(member, name)]
        laws = {name: _atoms(member) for name, member in members.items() if isinstance(member, FiniteLaw)}
        return [", ".join(arrays)] * bool(arrays) + lines + laws_in_words(statement, laws, typeset=True)


def decimal_in_latex(decimal: str) -> str:
    """Of a number as the results print it, such as 1.5e-7 or −∞."""
    mantissa, _, exponent = decimal.replace("−", "-").replace("∞", r"\infty").partition("e")
    if not exponent:
        return mantissa
    factor = {"1": "", "-1": "-"}.get(mantissa, rf"{mantissa} \cdot ")
    return f"{factor}10^{{{'-' * (exponent[0] == '-')}{exponent.lstrip('+-0') or 0}}}"


def _irrational(name: str, term: Term, near: Any) -> str:
    if term.op != "eq":
        return f"${latex_name(name)} = {latex(term)}$"
    digits = decimal_in_latex(arb(near).str(8, radius=False))
    return rf"${latex_name(name)} \approx {digits}$ (the root of ${latex(term.args[0] - term.args[1])}$ there)"


def _value(array: Array) -> str:
    return in_latex(array[..., 0].tolist())


def _atoms(law: FiniteLaw) -> list[Atoms]:
    laws = zip(law.data["values"], law.data["chances"][..., 0], strict=True)
    return [list(zip(map(_value, values), chances, strict=True)) for values, chances in laws]


def _sum(terms: Iterable[str]) -> str:
    first, *more = [term for term in terms if term not in ("", "0")] or ["0"]
    return first + "".join(f" - {term[1:]}" if term[0] == "-" else f" + {term}" for term in more)


def _times(coefficient: Any, factor: str) -> str:
    return {"0": "", "1": factor, "-1": f"-{factor}"}.get(str(coefficient), f"{in_latex(coefficient)} {factor}")


def _applied(matrix: Array, vector: str) -> str:
    if matrix.size == 1:
        return _times(matrix.flat[0], vector)
    return f"{in_latex.table(matrix[..., 0].tolist())} {vector}"


def _unless_zero(array: Array) -> str:
    return _value(array) if any(array.flat) else ""


@singledispatch
def _lines(member: Member, name: str, index: str = "") -> list[str]:
    """A member with no typeset form is given as the terminal has it. Laws are described together, later."""
    return member.describe(plain_name(name, index))


@_lines.register
def _piecewise(member: PiecewiseQuadratic, name: str, index: str = "") -> list[str]:
    data, head = member.data, f"{latex_name(name, index)}(x)"
    size, level, point = len(data["slope"]), data["level"][0], "x"
    if "minimizer" in data and (centre := _unless_zero(data["minimizer"])):
        point = f"x + {centre[1:]}" if centre[0] == "-" else f"x - {centre}"
    if any(data["mirrors"].flat):
        point = _applied(member.rotation(), point if point == "x" else in_latex.around(point))
    x, ending = ("x", "") if point == "x" else ("u", f", with $u = {point}$")
    if size == 1:
        return [f"${head} = {_quadratics(member, 0, x, level)}${ending}"]
    if not len(data["knots"]):
        parts = [_quadratics(member, axis, f"{x}_{{{axis + 1}}}") for axis in range(size)]
        return [f"${head} = {_sum([*parts, in_latex(level)])}${ending}"]
    names = [f"{'g' if name == 'h' else 'h'}_{{{axis + 1}}}" for axis in range(size)]
    parts = [f"{h}({x}_{{{axis + 1}}})" for axis, h in enumerate(names)]
    profiles = [f"${h}(u) = {_quadratics(member, axis, 'u')}$" for axis, h in enumerate(names)]
    return [f"${head} = {_sum([*parts, in_latex(level)])}${ending}", *profiles]


def _quadratics(member: PiecewiseQuadratic, axis: int, x: str, level: Any = 0) -> str:
    """Piece by piece, with neighbours that are one quadratic joined."""
    rows = []
    for (a, b, c), run in groupby(member.profile.polynomials(axis), key=lambda piece: piece[2]):
        pieces = list(run)
        low, high = pieces[0][0], pieces[-1][1]
        formula = _sum([_times(a, f"{x}^{{2}}"), _times(b, x), in_latex(c + level)])
        if low is None and high is None:
            return formula
        ends = [] if low is None else [in_latex(low)]
        span = r" \le ".join([*ends, x, *([] if high is None else [in_latex(high)])])
        rows.append(f"{formula} & {span}")
    return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"


@_lines.register
def _polyhedral(member: Polyhedral, name: str, index: str = "") -> list[str]:
    data = member.data
    smoothing, point = data["smoothing"][0], "y" if data["smoothing"][0] else "x"

    def linear(slope: Array) -> str:
        if len(slope) == 1 or not any(slope.flat):
            return _times(slope.flat[0], point)
        return rf"\left\langle {_value(slope)}, {point} \right\rangle"

    pieces = [_sum([linear(slope), _value(level)]) for slope, level in zip(data["slopes"], data["levels"], strict=True)]
    formula = r"\max" + in_latex.around(", ".join(pieces)) if len(pieces) > 1 else pieces[0]
    if smoothing:
        distance = _times(1 / (2 * smoothing), r"\lVert x - y \rVert^{2}")
        formula = r"\min_{y} " + in_latex.around(_sum([formula, distance]))
    square = _times(data["curvature"][0] / 2, r"\lVert x \rVert^{2}")
    return [f"${latex_name(name, index)}(x) = {_sum([square, formula])}$"]


@_lines.register
def _family(member: Family, name: str, index: str = "") -> list[str]:
    members = member.members()
    if len(members) == 1:
        first, *more = _lines(members[0], name, "i")
        return [f"{first}, for every $i$", *more]
    lines = [line for n, each in enumerate(members, 1) for line in _lines(each, name, str(n))]
    return [*lines, f"the family repeats: ${latex_name(name, f'i+{len(members)}')} = {latex_name(name, 'i')}$"]


@_lines.register
def _deviations(member: Deviations, name: str, index: str = "") -> list[str]:
    shares, subject = member.data["shares"], f"the error of ${latex_name(name.rstrip('_'), 'k')}$"
    if not any(shares.flat):
        return [f"{subject} is $0$"]
    cycle = _each(shares) + " in turn, with the first at $k = 1$" * (len(shares) > 1)
    signs = ", with either sign by a fair coin at each step" * ("random" in member.flags)
    return [f"{subject} is the largest length allowed, times {cycle}{signs}"]


def _each(arrays: Array) -> str:
    return ", ".join(f"${_value(array)}$" for array in arrays)


@_lines.register
def _affine(member: AffineMap, name: str, index: str = "") -> list[str]:
    offset = member.data["offset"]
    matrix = rows_of(member.ar, member._linear, len(offset)).swapaxes(0, 1)
    return [f"${latex_name(name)}(x) = {_sum([_applied(matrix, 'x'), _unless_zero(offset)])}$"]


@_lines.register
def _tabled(member: TabledMap, name: str, index: str = "") -> list[str]:
    pairs = zip(member.data["points"], member.data["images"], strict=True)
    values = ", ".join(rf"${_value(point)} \mapsto {_value(image)}$" for point, image in pairs)
    ending = "and extends to the whole space within its class by Kirszbraun's theorem"
    return [f"${latex_name(name)}$ takes {values}, {ending}"]


@_lines.register
def _box(member: Box, name: str, index: str = "") -> list[str]:
    ends = zip(member.data["lower"], member.data["upper"], strict=True)
    sides = r" \times ".join(rf"\left[{_value(low)}, {_value(high)}\right]" for low, high in ends)
    return [f"${latex_name(name)} = {sides}$"]


@_lines.register
def _polytope(member: Polytope, name: str, index: str = "") -> list[str]:
    return [f"${latex_name(name)}$ is the convex hull of {_each(member.data['corners'])}"]


@_lines.register
def _separable(member: SeparableData, name: str, index: str = "") -> list[str]:
    copies = Counter(map(_value, member.points()))
    rows = ", ".join(f"{count} copies of " * (count > 1) + f"${row}$" for row, count in copies.items())
    return [f"the rows of ${latex_name(name)}$ are {rows}", f"its best margin is along ${_value(member.separator())}$"]


@_lines.register
def _operator(member: LinearOperator, name: str, index: str = "") -> list[str]:
    matrix = member.matrix()
    spectrum = f", with singular values ${_value(member.data['spectrum'])}$" * (matrix.size > 1)
    return [f"${latex_name(name)} = {_value(matrix)}${spectrum}"]


@_lines.register
def _table(member: Table, name: str, index: str = "") -> list[str]:
    pieces, start = [], member.first
    for value, run in groupby(map(_value, member.data["terms"])):
        terms = [latex_name(name, str(start + n)) for n, _ in enumerate(run)]
        equal = terms if len(terms) < 4 else [terms[0], r"\dots", terms[-1]]
        pieces.append(f"${' = '.join([*equal, value])}$")
        start += len(terms)
    if len(pieces) > _MOST_RUNS:
        pieces[_MOST_RUNS // 2 :] = [f"and so on to ${latex_name(name, str(member.last))}$, as the results file lists"]
    return [", ".join(pieces)] * bool(pieces)
