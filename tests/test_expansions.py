"""An expansion that calls itself explicit must enclose its term, and enclosures must agree with mpmath."""

from fractions import Fraction
from random import Random

import mpmath
import numpy as np
import pytest
from flint import arb, fmpq

from verify import latex_claim
from verify.exact.algebra import Rejected
from verify.exact.asymptotics.expander import LENGTHS, Expander
from verify.exact.boxed import UNDEFINED, UNKNOWN
from verify.exact.evaluator import Evaluator
from verify.exact.intervals import INF, Enclosures, Interval
from verify.exact.rigorous import Exact
from verify.logic.statement import Statement
from verify.logic.terms import ONE, TRUE, Term, num, op, rational, sym
from verify.logic.types import INTEGER

n, k = sym("n", INTEGER), sym("k", INTEGER)
FUNCTIONS = ("log", "exp", "sqrt", "abs", "sin", "cos", "atan", "erfc", "W", "floor", "tanh", "asinh", "factorial")
CONSTANTS = [Fraction(x) for x in ("1", "2", "3", "1/2", "-1", "-3/2", "1/3", "7")]


def random_term(random, depth, x=n):
    if depth == 0:
        return random.choice([x, x, ONE / x, op("log", x), num(random.choice(CONSTANTS))])
    kind, inner = (
        random.random(),
        [random_term(random, depth - 1 - (n and random.random() < 0.3 < depth - 1), x) for n in (0, 1)],
    )
    if kind < 0.3:
        return op(random.choice(FUNCTIONS), inner[0])
    if kind < 0.42:
        return op("pow", inner[0], num(random.choice(CONSTANTS)))
    if kind < 0.52 and x is n:
        low, high = random.choice([(num(3), n), (n, n * 2), (num(5), n + 1)])
        return Term("sum", (low, high, random_term(random, depth - 1, k)), "k")
    return op(random.choice(("add", "add", "mul", "div", "min", "max", "pow")), *inner)


def knows(relation, *assuming):
    box = {bound.args[0].name: Interval(fmpq(int(rational(bound.args[1]) or 1)), INF) for bound in assuming}
    return Enclosures(box).truth(relation) is True


def value_of(term, **values):
    ar = Exact(400)
    with ar.active():
        arrays = {name: np.array([value], dtype=object) for name, value in values.items()}
        return Evaluator(Statement({}, (), TRUE), ar, arrays)(term)[0]


def check_expansions(seed, count):
    """How many were explicit."""
    random, checked = Random(seed), 0
    for _ in range(count):
        term, start = random_term(random, random.choice((1, 2, 2, 3))), random.choice((3, 10, 40, 200))
        expander = Expander(n, knows, {}, fmpq(start), random.choice(LENGTHS[:2]))
        try:
            found = expander(term)
        except Rejected:
            continue
        spans = {name.name: span for name, span in expander.unknowns.items()}
        has_values = all(type(end) is fmpq for part in expander.constants for end in Enclosures(spans)(part))
        if not (
            expander.is_explicit and has_values and all(type(end) is fmpq for span in spans.values() for end in span)
        ):
            continue
        checked += 1
        for point in (start, start + 1, 3 * start, 20 * start):
            with Exact(400).active():
                at = {"n": fmpq(point)} | {name: arb(span.low).union(span.high) for name, span in spans.items()}
                gap = value_of(term, **at)
                assert gap is not UNDEFINED, term
                for monomial, coefficient in found.terms:
                    gap = gap - value_of(expander.algebra.term(coefficient) * expander.term(monomial), **at)
                allowed = sum(value_of(expander.term(monomial), **at) * size for monomial, size in found.errors)
                assert UNKNOWN in (gap, allowed) or not abs(gap) > allowed, (term, point)
    return checked


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_an_explicit_expansion_encloses_its_term_from_its_start_on(seed):
    assert check_expansions(seed, 80) >= 25


def left_side(formula):
    claim = latex_claim("c", formula + r" \le 0")
    assert not claim.problem, claim.problem
    return claim.tasks[""].statement.shows.args[0]


mp = mpmath.mp
REFERENCES = {
    r"\int_0^\infty e^{-t^2/2} t^3 dt": lambda: 2,
    r"\int_0^1 \sqrt{\log(1/u)} \, du": lambda: mp.sqrt(mp.pi) / 2,
    r"\int_0^3 \frac{\sin t}{t} dt": lambda: mp.si(3),
    r"\int_{-\infty}^\infty \frac{dx}{1 + x^4}": lambda: mp.pi / mp.sqrt(2),
    r"\int_0^\infty \min(1, 3 e^{-t}) dt": lambda: 1 + mp.log(3),
    r"\int_2^0 |t - 1|^3 dt": lambda: mp.mpf(-1) / 2,
    r"\int_0^1 e^{-10^6 (t - 1/3)^2} dt": lambda: mp.sqrt(mp.pi) / 1000,
    r"\sum_{k=1}^\infty k^{-3/2}": lambda: mp.zeta(1.5),
    r"\sum_{k=2}^\infty \frac{\log k}{k^2}": lambda: -mp.zeta(2, derivative=1),
    r"\sum_{k=0}^\infty \frac{2^k}{k!}": lambda: mp.exp(2),
    r"\sum_{k=1}^\infty \frac{(-1)^k}{k}": lambda: -mp.log(2),
    r"\lim_{n \to \infty} \left(\sum_{k=1}^n \frac1k - \log n\right)": lambda: mp.euler,
    r"\lim_{x \to 0} \frac{\tan x - x}{x^3}": lambda: mp.mpf(1) / 3,
    r"\lim_{n \to \infty} \frac{\binom{2n}{n} \sqrt{n}}{4^n}": lambda: 1 / mp.sqrt(mp.pi),
    r"\sup_{x \ge 0} x e^{-x^2}": lambda: 1 / mp.sqrt(2 * mp.e),
    r"\inf_{x > 0} x \log x": lambda: -1 / mp.e,
    r"\sup_{x > 0} \frac{x}{1 + x}": lambda: 1,
    r"\min_{x \in [0, 10]} (\sin x + x/10)": lambda: mp.sin(at := mp.acos(mp.mpf(1) / 10) + mp.pi) + at / 10,
}


@pytest.mark.parametrize("formula", REFERENCES)
def test_an_enclosure_holds_the_known_value_and_is_narrow(formula):
    with mp.workdps(50), Exact(200).active():
        value, known = arb(value_of(left_side(formula))), arb(mp.nstr(mp.mpf(REFERENCES[formula]()), 45), 1e-40)
        assert value.overlaps(known)
        assert value.rad() < 1e-3 * abs(known)


@pytest.mark.parametrize(
    ("formula", "sign"),
    [(r"\sum_{k=2}^\infty \frac{1}{k \log k}", 1), (r"\int_0^1 \frac{-1}{t} dt", -1), (r"\inf_{x > 0} \log x", -1)],
)
def test_what_diverges_is_infinite(formula, sign):
    value = value_of(left_side(formula))
    assert not value.is_finite()
    assert value * sign > 10**100


@pytest.mark.parametrize(
    "formula",
    [
        r"\int_{-1}^1 \frac{1}{t} dt",
        r"\int_{-1}^1 \sqrt{t} \, dt",
        r"\sum_{k=0}^\infty (-1)^k",
        r"\sum_{k=0}^\infty \frac{1}{k^2}",
        r"\lim_{x \to \infty} \sin x",
        r"\lim_{x \to 0} \frac{|x|}{x}",
        r"\lim_{x \to 0} \frac{1}{x}",
    ],
)
def test_what_has_no_value_gets_none(formula):
    assert value_of(left_side(formula)) in (UNKNOWN, UNDEFINED)
