"""The values of the operators on matrices, and their normal forms, against numpy on seeded random matrices."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest
from flint import fmpq
from scipy import linalg

from verify.exact.algebra import Rejected
from verify.exact.boxed import UNDEFINED, Missing
from verify.exact.instances import bind
from verify.exact.rigorous import Exact
from verify.exact.words import Words
from verify.logic.classes import Variable
from verify.logic.matrices import identity
from verify.logic.statement import Statement
from verify.logic.terms import TRUE, num, op, sym
from verify.logic.types import INTEGER, array
from verify.numeric.floats import Floats
from verify.numeric.precise import Precise

n, d = sym("n", INTEGER), sym("d", INTEGER)
SHAPES = {"A": (n, n), "S": (n, n), "P": (n, n), "X": (n, d), "x": (n,), "z": (d,)}
A, S, P, X, x, z = (sym(name, array(*shape)) for name, shape in SHAPES.items())
VARIABLES = {"n": Variable("dimension"), "d": Variable("dimension"), "t": Variable("real")} | {
    name: Variable("array", shape, flags=("symmetric",) * (name in "SP")) for name, shape in SHAPES.items()
}
WORLD, HALF = Statement(VARIABLES, (), TRUE), num(Fraction(1, 2))


def drawn(seed, rows=3, columns=2):
    """S is symmetric, and P is positive definite."""
    draw = np.random.default_rng(seed).integers
    a, s, p = draw(-9, 10, (3, rows, rows))
    arrays = {"A": a, "S": s + s.T, "P": p @ p.T + np.eye(rows, dtype=int), "X": draw(-9, 10, (rows, columns))}
    return arrays | {"x": draw(1, 6, rows), "z": draw(1, 6, columns), "n": rows, "d": columns, "t": 3}


def value(term, values, ar):
    exact = {name: np.vectorize(lambda k: fmpq(int(k)), otypes=[object])(v)[..., None] for name, v in values.items()}
    with ar.active():
        return bind(WORLD, ar, exact)(term)[..., 0]


def floats(term, values, ar):
    return np.vectorize(float)(value(term, values, ar))


OPERATORS = [
    (op("trace", A), lambda v: np.trace(v["A"])),
    (op("det", A), lambda v: np.linalg.det(v["A"])),
    (op("inverse", A), lambda v: np.linalg.inv(v["A"])),
    (op("solve", A, x), lambda v: np.linalg.solve(v["A"], v["x"])),
    (op("rank", op("matmul", X, op("transpose", X))), lambda v: np.linalg.matrix_rank(v["X"])),
    (op("expm", A / 9), lambda v: linalg.expm(v["A"] / 9)),
    (op("logm", P), lambda v: linalg.logm(v["P"])),
    (op("matrix_power", A, 5), lambda v: np.linalg.matrix_power(v["A"], 5)),
    (op("matrix_power", A, -2), lambda v: np.linalg.matrix_power(v["A"].astype(float), -2)),
    (op("matrix_power", P, HALF), lambda v: linalg.sqrtm(v["P"].astype(float))),
    (op("matrix_power", P, -HALF), lambda v: np.linalg.inv(linalg.sqrtm(v["P"].astype(float)))),
    (op("eigenvalues", S), lambda v: np.linalg.eigvalsh(v["S"])[::-1]),
    (op("lambda_max", S), lambda v: np.linalg.eigvalsh(v["S"])[-1]),
    (op("lambda_min", S), lambda v: np.linalg.eigvalsh(v["S"])[0]),
    (op("lambda_max", op("matmul", P, S)), lambda v: np.linalg.eigvals(v["P"] @ v["S"]).real.max()),
    (op("lambda_min", op("expm", S / 9)), lambda v: np.exp(np.linalg.eigvalsh(v["S"])[0] / 9)),
    (op("definiteness", S, P), lambda v: np.linalg.eigvalsh(v["P"] - v["S"])[0]),
    (op("spectral_norm", X), lambda v: np.linalg.norm(v["X"], 2)),
    (op("sigma_min", X), lambda v: np.linalg.norm(v["X"], -2)),
    (op("frobenius", X), lambda v: np.linalg.norm(v["X"])),
    (op("nuclear", X), lambda v: np.linalg.norm(v["X"], "nuc")),
    (op("pnorm", x, 3), lambda v: np.linalg.norm(v["x"], 3)),
    (identity(d), lambda v: np.eye(v["d"])),
]


@pytest.mark.parametrize(("term", "expected"), OPERATORS, ids=[repr(term) for term, _ in OPERATORS])
@pytest.mark.parametrize("arithmetic", [Floats, Exact, lambda: Precise(128)], ids=["floats", "exact", "mpmath"])
def test_an_operator_agrees_with_numpy(term, expected, arithmetic):
    for seed, sizes in enumerate([(3, 2), (2, 4), (4, 4)]):
        values = drawn(seed, *sizes)
        assert floats(term, values, arithmetic()) == pytest.approx(expected(values), rel=1e-8, abs=1e-9)


def test_what_has_no_value_gets_none():
    values = drawn(0, 2) | {"A": np.array([[0, -1], [1, 0]]), "S": np.array([[1, 2], [2, 4]]), "P": -np.eye(2)}
    assert all(entry is UNDEFINED for entry in value(op("inverse", S), values, Exact()).flat)
    for term in (op("lambda_max", A), op("logm", S), op("matrix_power", P, HALF), op("definiteness", -S, A + S + S)):
        assert all(type(entry) is Missing for entry in value(term, values, Exact()).flat)


def test_eigenvalues_may_be_too_large_for_floats():
    huge = op("lambda_max", num(10**400) * S)
    assert value(huge, drawn(0, 2) | {"S": np.diag([1, 2])}, Exact()) == 2 * 10**400


def random_square(random, depth):
    if not depth:
        root = op("matrix_power", P, random.choice([HALF, -HALF, num(Fraction(3, 2))]))
        return random.choice([A, S, P, identity(n), op("outer", x, x), op("matmul", X, op("transpose", X)), root])
    a, b = (random_square(random, random.randrange(depth)) for _ in range(2))
    shifted = op("inverse", b + sym("t") * P)
    options = [a + b, a - sym("t") * b, op("matmul", a, b), op("transpose", a), op("matrix_power", a, 2)]
    return random.choice(
        [*options, op("matmul", shifted, a), op("matmul", b, shifted), op("inverse", op("matmul", A, P))]
    )


def random_number(random):
    a, b = random_square(random, 3), random_square(random, 2)
    forms = [op("dot", x, op("matmul", a, op("matmul", X, z))), op("norm", op("matmul", a, x)), op("frobenius", a)]
    return random.choice([*forms, op("trace", op("matmul", a, b)), op("det", b), op("spectral_norm", a)])


@pytest.mark.parametrize("seed", range(8))
def test_a_normal_form_has_the_value_of_its_term(seed):
    random, values, compared = Random(seed), drawn(seed), 0
    for _ in range(20):
        words, matrix, number = Words(frozenset("SP")), random_square(random, 3), random_number(random)
        try:
            pairs = [(matrix, words.normal(matrix)), (number, words.number(number))]
        except Rejected:
            continue
        for term, normal in pairs:
            expected = floats(term, values, Exact(256))
            if np.isfinite(expected).all():
                assert floats(normal, values, Exact(256)) == pytest.approx(expected, rel=1e-9, abs=1e-20), term
                compared += 1
    assert compared >= 25


def test_normal_forms_tell_apart_what_does_not_commute():
    words = Words(frozenset("SP"))
    assert not words(op("matmul", op("inverse", S + P), S + P) - identity(n))
    assert words(op("matmul", S, P) - op("matmul", P, S))
    assert words(op("transpose", A) - A)
