"""Inequalities that bound a moment generating function or a tail. Each is proved wherever it is used."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ...exact.asymptotics.expander import LENGTHS
from ...kernel.certificate import Proof
from ...kernel.goals import Goal
from ...logic.quantifiers import forall
from ...logic.terms import ONE, PI, TRUE, TWO, ZERO, Term, all_of, ge, gt, le, lt, num, op, sym
from ..script import Script
from .steps import LAST_WORK, STEP_WORK, Steps

_X, _Y, _Z = (sym(f"#lemma{n}") for n in range(3))


def exp(x: Term) -> Term:
    return op("exp", x)


def chord(share: Term, rise: Term) -> Term:
    """Of exp, from 0 to `rise`."""
    return ONE - share + share * exp(rise)


def _at_once(steps: Steps, goal: Goal, *_: Term) -> Proof | None:
    return steps.others.numbers(goal, LAST_WORK)


def _by_its_second_derivative(steps: Steps, goal: Goal, share: Term, rise: Term) -> Proof | None:
    """The logarithms of the sides agree to first order at 0."""

    def plain(part: Goal) -> Proof | None:
        return steps.others.numbers(part, STEP_WORK)

    def from_zero(part: Goal, up: bool, times: int) -> Proof | None:
        script = Script(part, plain, steps.others.charge)
        if not script.apply("monotone", rise, ZERO, up, False):
            return None
        if times > 1:
            return script.close(from_zero(script.goal, up, times - 1))
        script.apply("normalize", False)
        return script.close(plain(script.goal))

    script, rising = Script(goal, plain, steps.others.charge), ge(rise, 0)
    if not script.apply("logarithms", *goal.shows.args):
        return None
    return script.finish("split", rising, by=lambda half: from_zero(half, rising in half.given, 2))


def _through_a_fraction(steps: Steps, goal: Goal, u: Term, _: Term) -> Proof | None:
    script, fraction = steps.script(goal), le(exp(u) * (num(3) - u), num(3) + TWO * u + u**2 / 2)

    def for_every_number(part: Goal) -> Proof | None:
        alone = steps.script(part)
        alone.apply("keep", [])
        return alone.close(_at_once(steps, alone.goal))

    return script.close(_at_once(steps, script.goal)) if steps.have(script, fraction, for_every_number) else None


def _from_both_ends(steps: Steps, goal: Goal, x: Term) -> Proof | None:
    """The gap rises from 0, and after its one turn it falls to 0 again."""
    turn = ge(x, ONE / op("sqrt", PI))

    def half(part: Goal) -> Proof | None:
        if part.shows is not goal.shows:
            return _at_once(steps, part)
        move = ("from_infinity", x, LENGTHS[1]) if turn in part.given else ("monotone", x, ZERO, True, False)
        return Script(part, steps.side, steps.others.charge).finish(*move, by=lambda rest: _at_once(steps, rest))

    return Script(goal, steps.side, steps.others.charge).finish("split", turn, by=half)


class Lemma(NamedTuple):
    variables: tuple[Term, ...]
    guard: Term
    holds: Term
    proof: Callable[..., Proof | None] = _at_once

    def use(self, steps: Steps, script: Script, *values: Term) -> Term | None:
        """Learn it at these values. Returns by how much it then holds."""
        general = forall(self.variables[-1], self.holds, self.guard)
        for variable in self.variables[-2::-1]:
            general = forall(variable, general)
        if not steps.instantiate(script, general, list(values), lambda goal: self._prove(steps, goal)):
            return None
        low, high = self.at(*values).args
        return high - low

    def at(self, *values: Term) -> Term:
        return self.holds.substitute({x.name: value for x, value in zip(self.variables, values, strict=True)})

    def _prove(self, steps: Steps, goal: Goal) -> Proof | None:
        script, names = steps.script(goal), list[Term]()
        script.apply("keep", [])
        for _ in self.variables:
            before = script.goal.names
            script.apply("arbitrary")
            names += map(sym, script.goal.names - before)
        plain = Goal(script.goal.given, script.goal.shows)
        if plain not in steps.lemmas:
            steps.lemmas[plain] = self.proof(steps, plain, *names)
        return script.close(steps.lemmas[plain])


_IS_A_SHARE = all_of(ge(_X, 0), le(_X, 1))
CONVEXITY = Lemma((_X, _Y), _IS_A_SHARE, le(exp(_X * _Y), chord(_X, _Y)))
CHORD_BY_SQUARE = Lemma((_X, _Y), _IS_A_SHARE, le(chord(_X, _Y), exp(_X * _Y + _Y**2 / 8)), _by_its_second_derivative)
TANGENT = Lemma((_X,), TRUE, le(ONE + _X, exp(_X)))
PRODUCT = Lemma((_X, _Y), TRUE, le(exp(_X) * exp(_Y), exp(_X + _Y)))  # algebra misses it where exponents are fractions
INCREASING = Lemma((_X, _Y), le(_X, _Y), le(exp(_X), exp(_Y)))
PARABOLA = Lemma(
    (_X, _Y),
    all_of(le(_X, _Y), ge(_Y, 0), lt(_Y, 3)),
    le(exp(_X), ONE + _X + _X**2 / (TWO * (ONE - _Y / 3))),
    _through_a_fraction,
)
TOUCHING_PARABOLA = Lemma(
    (_X, _Y), all_of(le(_X, _Y), gt(_Y, 0)), le(exp(_X), ONE + _X + _X**2 * (exp(_Y) - 1 - _Y) / _Y**2)
)
POWERS = Lemma((_X, _Y, _Z), all_of(gt(_X, 0), le(_X, exp(_Y)), ge(_Z, 0)), le(_X**_Z, exp(_Z * _Y)))
POLE_ABOVE = Lemma((_X,), all_of(ge(_X, 0), lt(_X, 1)), le(ONE / (ONE - _X), exp(_X + _X**2 / (TWO * (ONE - _X)))))
POLE_BELOW = Lemma((_X,), le(_X, 0), le(ONE / (ONE - _X), exp(_X + _X**2 / 2)))
_TAIL, _DENSITY = op("erfc", _X), exp(-(_X**2)) / op("sqrt", PI)
GAUSSIAN_TAILS = (
    Lemma((_X,), ge(_X, 0), le(_TAIL, exp(-(_X**2))), _from_both_ends),
    Lemma((_X,), gt(_X, 0), le(_TAIL, _DENSITY / _X)),
    Lemma((_X,), gt(_X, 0), le(TWO * _X * _DENSITY / (TWO * _X**2 + 1), _TAIL)),
)
