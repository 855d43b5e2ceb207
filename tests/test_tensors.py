"""The normal form in index notation keeps values, and sees the identities that outlines count on."""

import itertools
import math
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from verify.exact.algebra import Rejected
from verify.exact.entries import Entries
from verify.exact.tensors import NOT_NEGATIVE, POSITIVE, sign
from verify.logic.terms import ONE, Term, num, op, sym
from verify.logic.types import INTEGER, array

n, d, i = (sym(name, INTEGER) for name in "ndi")
SIZES = {n: 3, d: 2}
c, u, v = sym("c"), sym("u", array(d)), sym("v", array(n))
A, B, S = sym("A", array(n, d)), sym("B", array(n, d)), sym("S", array(n, n))
NUMPY = {
    "add": lambda *args: sum(args),
    "mul": lambda *args: math.prod(args),
    "neg": np.negative,
    "div": np.divide,
    "pow": np.power,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "max": np.maximum,
    "dot": np.dot,
    "matmul": np.matmul,
    "outer": np.outer,
    "diag": np.diag,
    "transpose": np.transpose,
    "total": lambda x: x.sum(axis=-1),
    "norm": lambda x: np.linalg.norm(x, axis=-1),
    "smallest": lambda x: x.min(axis=-1),
    "identity": lambda size: np.eye(int(size)),
    "ones": lambda size: np.ones(int(size)),
    "entry": lambda x, at: x[int(at) - 1],
}


def form_of(term):
    return Entries(lambda relation: True)(term)


def by_numpy(term, values):
    if term.op in ("sym", "num"):
        return values[term.name] if term.op == "sym" else float(term.value)
    return NUMPY[term.op](*(by_numpy(arg, values) for arg in term.args))


def by_indices(form, values, bound):
    return sum(
        float(scale) * math.prod(of_atom(atom, values, bound) ** power for atom, power in monomial)
        for monomial, scale in form.terms
    )


def of_atom(atom, values, bound):
    def each(body, ranges, names):
        for point in itertools.product(*ranges):
            yield by_indices(body, values, bound | dict(zip(names, point, strict=True)))

    if atom.kind in ("index", "symbol"):
        return bound[atom] if atom.kind == "index" else values[atom.label.name]
    if atom.kind == "sum":
        ends = [[round(by_indices(end, values, bound)) for end in span.atom.args] for span in atom.args[:-1]]
        return sum(each(atom.args[-1], [range(low, high + 1) for low, high in ends], atom.bound))
    if atom.kind == "smallest":
        row = atom.args[0].atom
        return min(each(row.args[1], [range(1, round(by_indices(row.args[0], values, bound)) + 1)], row.bound))
    if atom.kind == "entry":
        places = tuple(round(by_indices(arg, values, bound)) - 1 for arg in atom.args[1:])
        return of_atom(atom.args[0].atom, values, bound)[places]
    args = [by_indices(arg, values, bound) for arg in atom.args]
    if atom.kind in ("bracket", "delta"):
        return args[0] if atom.kind == "bracket" else float(args[1] == args[2])
    return NUMPY[atom.kind](*args)


def random_term(random, shape, depth):
    def part(*sizes):
        return random_term(random, sizes, depth - 1)

    size = random.choice([n, d])
    leaves = [each for each in (c, num(2), u, v, A, B, S, op("transpose", A), op("ones", d)) if each.shape == shape]
    leaves += [op("identity", shape[0])] if len(shape) == 2 and shape[0] is shape[1] else []
    if depth == 0:
        return random.choice(leaves)
    makers = [
        lambda: op("add", part(*shape), -part(*shape[1:])),
        lambda: op("mul", part(*shape[1:]), part(*shape)),
        lambda: part(*shape) / (ONE + part(*shape) ** 2),
        lambda: op(random.choice(["abs", "neg"]), part(*shape)),
        lambda: op("max", part(*shape), part()),
    ]
    if len(shape) < 2:
        makers += [lambda: op(random.choice(["total", "norm", "smallest"]), part(*shape, size))] * 3
        makers += [lambda: op("entry", part(n, *shape), i)]
    if not shape:
        makers += [lambda: op("dot", part(size), part(size))] * 6
    else:
        makers += [lambda: op("matmul", part(shape[0], size), part(size, *shape[1:]))] * 5
    if len(shape) == 2:
        makers += [lambda: op("outer", part(shape[0]), part(shape[1])), lambda: op("transpose", part(*shape[::-1]))]
        makers += [lambda: op("diag", part(shape[0]))] * (shape[0] is shape[1])
    return random.choice(makers)()


@pytest.mark.slow
def test_the_form_of_a_random_term_has_its_value_and_its_sign():
    random, numbers, compared, signed = Random(0), np.random.default_rng(0), 0, 0
    for _ in range(400):
        term = random_term(random, (), 3)
        values = {each.name: numbers.normal(size=[SIZES[s] for s in each.shape]) for each in (c, u, v, A, B, S)}
        values |= {"n": 3, "d": 2, "i": 2}
        try:
            form = form_of(term)
        except Rejected:
            continue
        expected = by_numpy(term, values)
        assert by_indices(form, values, {}) == pytest.approx(expected, rel=1e-7, abs=1e-7), term
        assert {POSITIVE: expected > 0, NOT_NEGATIVE: expected >= -1e-9}.get(sign(form), True), term
        compared, signed = compared + 1, signed + bool(sign(form))
    assert compared > 380
    assert signed > 40


def test_a_form_does_not_depend_on_what_was_computed_before():
    terms = [random_term(Random(seed), (), 2) for seed in range(150)]
    assert [form_of(term).key for term in terms] == [form_of(term).key for term in terms]


def times(*factors):
    return factors[0] if len(factors) == 1 else op("matmul", factors[0], times(*factors[1:]))


def turned(matrix):
    return op("transpose", matrix)


def over(high, body):
    return Term("sum", (ONE, high, body), "i")


@pytest.mark.parametrize(
    ("left", "right", "near_miss"),
    [
        (op("dot", times(S, v), v * v), op("dot", v, times(turned(S), v * v)), op("dot", v, times(S, v * v))),
        (op("total", op("total", A * B)), op("total", op("total", turned(B * A))), op("total", op("total", A * A))),
        (op("norm", times(A, u)) ** 2, op("dot", u, times(turned(A), A, u)), op("dot", u, times(turned(A), B, u))),
        (op("total", op("ones", n) * c), c * n, c * d),
        (op("dot", v, times(op("diag", v), v)), op("total", v**3), op("total", v**2)),
        (over(n, op("entry", v, i) * c), op("total", v) * c, over(n - 1, op("entry", v, i) * c)),
        (op("dot", op("entry", op("identity", n), i), v), op("entry", v, i), op("total", v)),
        (op("total", op("exp", v + v)), op("total", op("exp", v * 2)), op("exp", op("total", v * 2))),
        (op("total", v / (v + 1)), op("total", v * 2 / (v * 2 + 2)), op("total", v) / op("total", v + 1)),
    ],
)
def test_an_identity_is_seen_and_its_near_miss_is_not(left, right, near_miss):
    assert form_of(left) == form_of(right) != form_of(near_miss)


def test_a_sum_that_may_be_empty_stays_shut():
    ones = over(sym("m", INTEGER), ONE)
    assert form_of(ones) == form_of(sym("m", INTEGER))
    assert Entries(lambda relation: False)(ones) != form_of(sym("m", INTEGER))
    assert form_of(over(num(-2), ONE)).value == Fraction(0)


def test_a_delta_is_summed_out_only_over_its_whole_axis():
    j = sym("j", INTEGER)
    delta = op("entry", op("entry", op("identity", n), j), i)
    assert form_of(over(n, delta)).value == 1
    assert form_of(over(n - 1, delta)).value is None
