"""Failures at an irrational point or on a curve: a root of a factor, a constant such as e, or a point that z3 names."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from fractions import Fraction
from random import Random

from flint import fmpq, fmpq_poly

from ..exact.algebra import Algebra, Rejected
from ..exact.arithmetic import to_float
from ..exact.balls import from_fraction, to_fraction
from ..exact.boxed import boxed
from ..exact.instances import Instances
from ..exact.intervals import Enclosures
from ..exact.irrational import Irrationals, can_be_irrational
from ..kernel.witness import QUICK, Judge
from ..logic.terms import ONE, PI, TWO, ZERO, E, Term, add, eq, num, op, sym
from . import lines
from .isolation import isolate
from .knobs import SIMPLE, rounded
from .ledger import Finding, Ledger

_DIGITS, _BASES = 12, 12
_CLOSE = 2e-6  # floats find a point where two sides touch to only half their digits
_CONSTANTS = (E, PI, ONE / E, ONE / PI, op("log", TWO), ONE / op("log", TWO), op("sqrt", PI))
Value = tuple[fmpq, Term]  # a rational near an irrational, and that as the kernel takes it


def judged_at(ledger: Ledger, base: Instances, values: dict[str, Value]) -> None:
    """It goes on the books only if it counts against the claim, since its rationals are not the instance."""
    instance = base | {name: boxed(near) for name, (near, _) in values.items()}
    irrationals: Irrationals = {name: term for name, (_, term) in values.items()}
    judge = Judge(ledger.statement, irrationals)
    try:
        (judgement,) = judge(instance, QUICK, ledger.allowance / 10)
    except Rejected:
        return
    finally:
        ledger.other_work += judge.work + 500
    finding = Finding(instance, judgement)
    if judgement.status in ("violated", "undefined"):
        ledger.record(finding)
    elif judgement.status in ("holds", "tie"):
        ledger.irrational_example = ledger.irrational_example or finding


def search(ledger: Ledger, champions: list[Finding], random: Random) -> None:
    statement, until = ledger.statement, ledger.work + 0.25 * ledger.allowance
    reals = [name for name, variable in statement.variables.items() if variable.kind == "real"]
    if not (reals and can_be_irrational(statement)):
        return
    constants = [t for t in statement.subterms() if not t.free and t.type.is_number and t.op in ("log", "exp", "sqrt")]
    for champion in champions if len(reals) > 1 else ():
        _recognise_all(ledger, champion.instance, reals, constants)
    watched, tried = lines.features(statement), set[tuple[Term, ...]]()
    for base in _bases(ledger, random):
        for name in reals:
            others = {other: num(to_fraction(value[0])) for other, value in base.items() if other != name}
            if ledger.work < until and (key := (sym(name), *others.values())) not in tried:
                tried.add(key)
                along = [term.substitute(others) for term in watched if name in term.free]
                for value in dict.fromkeys(v for term in along for v in _roots(ledger, name, term, constants)):
                    judged_at(ledger, base, {name: value})


def _bases(ledger: Ledger, random: Random) -> Iterator[Instances]:
    """The shortest that meet the hypotheses, in turn with simple numbers: a curve may have no rational point."""
    names, simple = list(ledger.statement.variables), SIMPLE["real"][1:8]
    met = sorted(ledger.met[:400], key=lambda finding: finding.length)
    yield dict.fromkeys(names, boxed(fmpq(1)))
    for turn in range(_BASES):
        yield from (finding.instance for finding in met[turn : turn + 1])
        yield {name: boxed(random.choice([*simple, *map(abs, simple)])) for name in names}


def _roots(ledger: Ledger, name: str, term: Term, constants: list[Term]) -> Iterator[Value]:
    """Of a term in one variable."""
    algebra, factors = Algebra(), [term]
    ledger.other_work += 60 * term.size
    with contextlib.suppress(Rejected):
        found = algebra.factors(algebra.ratio(term))[1] if term.is_scalar else []
        factors = [algebra.polynomial(factor) for factor, _ in found]
        if algebra.atoms == [sym(name)]:
            for factor, _ in found:
                powers = {int(powers[0]): coefficient for powers, coefficient in factor.terms()}
                yield from algebraic(name, fmpq_poly([powers.get(n, 0) for n in range(max(powers) + 1)]))
            return
    for factor in (factor for factor in factors if name in factor.free and factor.op != "sym"):
        solved = [value for _, value in isolate(ledger.statement, name, eq(factor, ZERO)) or () if not value.free]
        for x in (x for x in lines.zeros(ledger, {}, name, factor) if _simple(x, 1e-12) is None):
            known = next(filter(None, (_closed(each, x) for each in (*solved, *_guesses(x, constants)))), None)
            yield known or (rounded(x, _DIGITS), eq(factor, ZERO))


def algebraic(name: str, polynomial: fmpq_poly) -> Iterator[Value]:
    """The real roots of an irreducible polynomial: in radicals where that is simple, so that algebra can relate two."""
    degree, (last, *others) = polynomial.degree(), [to_fraction(c) for c in polynomial.coeffs()]
    roots = [float(root.real) for root, _ in polynomial.complex_roots() if root.imag == 0] if 1 < degree <= 20 else []
    for x in sorted(roots, key=lambda x: (x < 0, abs(x))):
        centre = -others[0] / others[1] / 2 if degree == 2 else Fraction(0)
        if degree == 2 or not any(others[:-1]):
            inside = num(abs(centre**2 - last / others[-1]))
            radical = op("sqrt", inside) if degree == 2 else inside ** (ONE / degree)
            yield rounded(x, _DIGITS), add(num(centre), radical if x > centre else -radical)
        else:
            algebra = Algebra()
            terms = (num(c) * sym(name) ** n for n, c in enumerate([last, *others]) if c)
            yield rounded(x, _DIGITS), eq(algebra.normal(add(*terms)), ZERO)


def _recognise_all(ledger: Ledger, instance: Instances, reals: list[str], constants: list[Term]) -> None:
    base, values = dict(instance), dict[str, Value]()
    for name in reals:
        x = to_float(instance[name][0])
        if (rational := _simple(x, 10 * _CLOSE)) is not None:
            base[name] = boxed(from_fraction(rational))
        elif guess := next(_guesses(x, constants, 10 * _CLOSE), None):
            values |= {name: value} if (value := _closed(guess, x, 1e-3)) else {}
    if values:
        judged_at(ledger, base, values)


def _guesses(x: float, constants: list[Term], tolerance: float = _CLOSE) -> Iterator[Term]:
    """Short formulas that have nearly this value."""
    if not 1e-9 < abs(x) < 1e9:
        return
    sign = ONE if x > 0 else -ONE
    for constant in dict.fromkeys((*_CONSTANTS, *constants)):
        value = to_float(Enclosures({})(constant).low)
        if value and (times := _simple(x / value, tolerance)):
            yield num(times) * constant
        if shift := _simple(x - value, tolerance):
            yield constant + num(shift)
    if square := _simple(x * x, tolerance):
        yield sign * op("sqrt", num(square))
    if exponent := _simple(math.log(abs(x)), tolerance):
        yield sign * op("exp", num(exponent))
    if abs(x) < 6 and (power := _simple(math.exp(x), tolerance)):
        yield op("log", num(power))


def _simple(x: float, tolerance: float) -> Fraction | None:
    near = Fraction(x).limit_denominator(12) if abs(x) < 1000 else None
    return near if near is not None and abs(near - x) <= tolerance * max(abs(x), 1e-3) else None


def _closed(term: Term, x: float, tolerance: float = 10 * _CLOSE) -> Value | None:
    value = to_float(Enclosures({})(term).low)
    return (rounded(value, _DIGITS), term) if abs(value - x) <= tolerance * abs(x) else None
