"""Normal forms and the facts of steps, against plain arithmetic on random numbers, vectors and matrices."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest

from verify.exact.algebra import Rejected
from verify.exact.forms.normal import Forms, Setting
from verify.kernel.steps.facts import FACTS
from verify.logic.loose import HALF, HOLE, IDENTITY, MATRIX, NOTHING, ONE, SCALAR, VECTOR, Expr, number, symbol

A, B, P, N, I = map(symbol, ("a", "b", "p", "n", "i"))  # p is positive, and n a count
SETTING = Setting(signs=((P, True), (N, True)), fixed=frozenset("abpn"), telescopes=True)
OUTCOMES = 3  # of the randomness, and points of each extremum


def value(expr, seed, bound):
    """Each symbol has a value for each index, and for each outcome unless it is fixed."""

    def of(part, **more):
        return value(part, seed, bound | more)

    op, args = expr.op, expr.args
    if op in ("sym", "apply"):
        if expr.name in bound:
            return bound[expr.name]
        outcome = 0 if expr.name in SETTING.fixed else bound.get("outcome", 0)
        key = (seed, expr.name, outcome, [np.round(of(arg), 6).tolist() + 0.0 for arg in args if arg.sort == SCALAR])
        chance = np.random.default_rng(random.Random(str(key)).getrandbits(32))
        drawn = chance.uniform(-2, 2, {SCALAR: (), VECTOR: (2, 1), MATRIX: (2, 2)}[expr.sort])
        return {"p": abs(drawn) + 0.1, "n": 3 + seed % 2}.get(expr.name, drawn)
    if op == "sum":
        return sum(of(args[3], **{args[0].name: i}) for i in range(round(of(args[1])), round(of(args[2])) + 1))
    if op in ("mean", "max", "min"):
        each = [of(args[1], outcome=n) for n in range(OUTCOMES)]
        return sum(each) / OUTCOMES if op == "mean" else {"max": max, "min": min}[op](each)
    if op == "norm":
        return np.linalg.norm(of(args[0]), "fro" if args[1].name == "F" else 2)
    values = list(map(of, args))
    if op == "mul":
        result = 1.0
        for each in values:
            result = result @ each if np.ndim(result) and np.ndim(each) else result * each
            result = result.item() if np.shape(result) == (1, 1) else result
        return result
    if op == "pow" and np.ndim(values[0]):
        return np.linalg.matrix_power(values[0], round(values[1]))
    return {
        "num": lambda: float(Fraction(expr.name)),
        "identity": lambda: np.eye(2),
        "add": lambda *terms: sum(terms),
        "neg": np.negative,
        "group": lambda x: x,
        "div": lambda x, y: x / float(y),
        "pow": math.pow,
        "abs": abs,
        "exp": math.exp,
        "log": math.log,
        "transpose": np.transpose,
        "trace": np.trace,
        "dot": lambda x, y: float(np.sum(x * y)),
        "greatest": max,
    }[op](*values)


def drawn(chance, sort, depth, index=None):
    def again(kind=sort):
        return drawn(chance, kind, depth - 1, index)

    def under(*ends):
        return Expr("sum", (I, *ends, drawn(chance, sort, depth - 1, I)))

    if depth <= 0:
        name = chance.choice({SCALAR: "uv", VECTOR: "xy", MATRIX: "MW"}[sort])
        indices = [(index + number(chance.randint(0, 1)),)] if index else []
        leaves = [symbol(name, sort), *(Expr("sym", each, f"{name}_", sort) for each in indices)]
        return chance.choice(leaves + ([A, B, P, number(chance.randint(1, 4))] if sort == SCALAR else []))
    common = [
        lambda: again() + again(),
        lambda: again() - again(),
        lambda: again(SCALAR) * again(),
        lambda: Expr("div", (again(), again(SCALAR))),
        lambda: Expr("mean", (NOTHING, again())),
        lambda: under(number(chance.randint(0, 2)), N + number(chance.randint(-1, 1))),
    ]
    own = {
        SCALAR: [
            lambda: again() ** chance.choice([2, -1, HALF, Fraction(3, 2), A, N + ONE]),
            lambda: Expr(chance.choice(["abs", "exp", "log"]), (again(),)),
            lambda: Expr("norm", (again(chance.choice([VECTOR, MATRIX])), NOTHING)) ** chance.randint(1, 2),
            lambda: Expr("norm", (again(MATRIX), symbol("F"))) ** 2,
            lambda: Expr("dot", (again(VECTOR), again(VECTOR))),
            lambda: Expr("trace", (again(MATRIX),)),
            lambda: Expr(chance.choice(["max", "min"]), (NOTHING, again())),
        ],
        VECTOR: [lambda: again(MATRIX) * again()],
        MATRIX: [
            lambda: again() * again(),
            lambda: Expr("transpose", (again(),)),
            lambda: again(VECTOR) * Expr("transpose", (again(VECTOR),)),
            lambda: (IDENTITY + again()) ** chance.choice([2, -1]),
        ],
    }
    return chance.choice(common + own[sort] * 2)()


def defined(expr, seed):
    try:
        found = value(expr, seed, {})
    except (ValueError, ZeroDivisionError, OverflowError, np.linalg.LinAlgError):
        return None
    return found if np.all(np.abs(found) < 1e5) else None


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_normal_form_has_the_value_of_its_expression():
    compared = 0
    for seed in range(700):
        expr = drawn(random.Random(seed), SCALAR, 1 + seed % 3)
        if (expected := defined(expr, seed)) is not None:
            try:
                normal = Forms(SETTING).normal(expr)
            except Rejected:
                continue
            assert value(normal, seed, {}) == pytest.approx(expected, rel=1e-6, abs=1e-6), expr
            sign = Forms(SETTING).signs(expr)
            assert sign == 0 or expected > -1e-9, expr
            compared += 1
    assert compared > 400


def arguments(chance):
    """For each fact, a way to draw some."""

    def any_of(sort=SCALAR, index=None):
        return drawn(chance, sort, chance.randint(0, 1), index)

    def pair(make):
        return make(any_of()), make(any_of())

    square, power = Expr("norm", (HOLE, NOTHING)) ** 2, chance.choice([2, -1, HALF])
    convex = [HOLE**2, HOLE**HALF, Expr("exp", (HOLE,)), Expr("log", (HOLE,)), Expr("abs", (HOLE,)), square]
    function = chance.choice(convex)
    average = chance.choice([Expr("mean", (NOTHING, ONE)), Expr("sum", (I, ONE, N, ONE))])
    return {
        "monotone": lambda: chance.choice(
            [pair(lambda x: x**power), pair(lambda x: P**x), pair(lambda x: Expr("log", (x,)))]
        ),
        "decaying": lambda: (any_of(), any_of(), any_of()),
        "by_squares": lambda: (any_of(), any_of()),
        "cauchy": lambda: (*(Expr("norm", (any_of(VECTOR), NOTHING)) for _ in "uv"), number(chance.randint(1, 2))),
        "triangle": lambda: (NOTHING, any_of(VECTOR), any_of(VECTOR), any_of(VECTOR)),
        "operator": lambda: (any_of(MATRIX), any_of(VECTOR), NOTHING, number(chance.randint(1, 2))),
        "jensen": lambda: (function, average.with_body(any_of(VECTOR if function is square else SCALAR, I))),
        "tangent": lambda: (Expr(chance.choice(["exp", "log"]), (any_of(),)),),
        "compound": lambda: (any_of(), any_of()),
        "roots": lambda: (any_of(), any_of()),
        "geometric": lambda: (I, number(chance.randint(0, 2)), N, any_of()),
        "power_sum": lambda: (I, N, number(Fraction(chance.randint(1, 6), 3))),
        "subadditive": lambda: (NOTHING, any_of(), any_of()),
    }


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", arguments(random.Random(0)))
def test_a_fact_holds_wherever_its_needs_do(name):
    tried = 0
    for seed in range(120):
        try:
            holds, needs, _ = FACTS[name](Forms(SETTING), *arguments(random.Random(seed))[name]())
        except Rejected:
            continue
        gap, *needed = (defined(each.gap, seed) for each in (holds, *needs))
        if gap is not None and all(each is not None and each >= 0 for each in needed):
            assert (abs(gap) if holds.sense == "eq" else -gap) < 1e-7, holds
            tried += 1
    assert tried >= 3
