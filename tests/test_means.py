"""The evaluator and the normal form of means, against plain sums over every outcome of seeded finite laws."""

import itertools
import math
from fractions import Fraction
from random import Random

import pytest

from verify.exact.instances import bind, from_json
from verify.exact.means import Means
from verify.exact.rigorous import Exact
from verify.logic.chance import indicator
from verify.logic.classes import Variable
from verify.logic.statement import Statement
from verify.logic.terms import ONE, TRUE, TWO, Term, at, ge, le, op, sym
from verify.logic.types import INTEGER, Type, array

X, Y, A, B = map(sym, "XYAB")
U, n, i = sym("U", array(TWO)), sym("n", INTEGER), sym("i", INTEGER)
INDEPENDENT = ("independent",)
WORLD = Statement(
    {
        "n": Variable("integer"),
        **dict.fromkeys("XY", Variable("random")),
        "U": Variable("random", (TWO,)),
        **dict.fromkeys("AB", Variable("random", flags=INDEPENDENT)),
        "S": Variable("sample", flags=(*INDEPENDENT, "identical")),
        "R": Variable("sample", flags=INDEPENDENT),
    },
    (),
    TRUE,
)


def term(name, index=i):
    return at(name, index, Type("sequence"))


def over(operation, body):
    return Term(operation, (ONE, n, body), "i")


def mean(body):
    return op("mean", body)


def laws(random, count, laws_of_r=2):
    def chances(atoms):
        weights = [random.randint(1, 4) for _ in range(atoms)]
        return [str(Fraction(weight, sum(weights))) for weight in weights]

    def law(each, size=1):
        values = [[[str(random.randint(-2, 2)) for _ in range(size)] for _ in row] for row in each]
        return {"values": values, "chances": each}

    shared = [chances(4)]
    own = {"A": law([chances(2)]), "B": law([chances(2)]), "S": law([chances(3)])}
    joint = {"X": law(shared), "Y": law(shared), "U": law(shared, 2)}
    return {"n": str(count), "R": law([chances(2) for _ in range(laws_of_r)]), **own, **joint}


def value(quantity, values):
    ar = Exact()
    with ar.active():
        (found,) = bind(WORLD, ar, from_json(WORLD, values))(quantity)
    return Fraction(int(found.p), int(found.q))


def random_quantity(random, depth):
    leaves = [X, Y, A, B, term("S", ONE), term("S", TWO), term("R", TWO), op("conditional", X, Y), op("dot", U, U)]
    leaves += [over("sum", term("S")), over("sum", i * term("R")), op("dot", op("conditional", U, Y), mean(U)), TWO]
    leaves += [over("sum", (term("S") - Term("sum", (ONE, n, term("S", sym("j", INTEGER))), "j") / n) ** 2)]
    if not depth:
        return random.choice(leaves)
    a, b = (random_quantity(random, random.randrange(depth)) for _ in range(2))
    return random.choice([a + b, a - b, a * b, a * b, a**2, a - mean(b), op("abs", a) * b, indicator(ge(a, b))])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.slow
def test_the_normal_form_keeps_the_value(seed):
    random, compared, changed = Random(seed), 0, 0
    for _ in range(25):
        a, b = random_quantity(random, 2), random_quantity(random, 1)
        quantity = random.choice([mean(a), op("variance", b), op("covariance", a, b), op("probability", ge(a, b))])
        normal, values = Means(WORLD, lambda relation: relation is le(1, n))(quantity), laws(random, 2)
        ar = Exact()
        with ar.active():
            scope = bind(WORLD, ar, from_json(WORLD, values))
            (agree,) = ar.holds("eq", scope(quantity), scope(normal))
        assert agree != 0, (quantity, normal, values)  # with too many outcomes it is not known
        compared, changed = compared + (agree == 1), changed + (normal is not quantity)
    assert compared >= 20 and changed >= 15


def test_the_tower_rule_takes_out_only_what_the_condition_fixes():
    given, values = op("conditional", U, Y), laws(Random(3), 1)
    values["Y"]["values"] = [[["0"], ["0"], ["1"], ["1"]]]
    assert Means(WORLD)(mean(op("dot", given, given))) in (mean(op("dot", U, given)), mean(op("dot", given, U)))
    for body in (op("dot", given, given), op("dot", given, U), op("conditional", X, Y) * X):
        assert value(Means(WORLD)(mean(body)), values) == value(mean(body), values)
    assert value(mean(op("dot", given, U)), values) != value(mean(op("dot", U, U)), values)


STATISTICS = {
    "tail of a sum": (lambda x: indicator(ge(over("sum", x), 1)), lambda xs: sum(xs) >= 1),
    "power of a sum": (lambda x: over("sum", x) ** 4, lambda xs: sum(xs) ** 4),
    "greatest": (lambda x: over("greatest", x), max),
    "least square": (lambda x: over("least", x**2), lambda xs: min(x * x for x in xs)),
    "product": (lambda x: over("product", x + 3), lambda xs: math.prod(x + 3 for x in xs)),
    "two sums": (lambda x: over("sum", x**2) * over("sum", x), lambda xs: sum(x * x for x in xs) * sum(xs)),
    "by position": (lambda x: over("sum", i * x) ** 2, lambda xs: sum(k * x for k, x in enumerate(xs, 1)) ** 2),
    "with one term": (lambda x: over("sum", x) * x.with_args((ONE,)), lambda xs: sum(xs) * xs[0]),
}


@pytest.mark.parametrize("statistic", STATISTICS)
@pytest.mark.parametrize(("name", "laws_of_r"), [("S", 1), ("R", 1), ("R", 2)])
def test_a_mean_over_copies_is_the_sum_over_all_their_outcomes(statistic, name, laws_of_r):
    written, computed = STATISTICS[statistic]
    for count in (1, 2, 5):
        values = laws(Random(count), count, laws_of_r)
        each = zip(values[name]["values"], values[name]["chances"], strict=True)
        atoms = [[(int(x), Fraction(p)) for (x,), p in zip(*law, strict=True)] for law in each]
        outcomes = itertools.product(*(atoms[k % len(atoms)] for k in range(count)))
        expected = sum(math.prod(p for _, p in row) * computed([x for x, _ in row]) for row in outcomes)
        assert value(mean(written(term(name))), values) == expected


def test_hundreds_of_copies_are_tallied():
    values = laws(Random(0), 300, 1) | {"R": {"values": [[["0"], ["1"]]], "chances": [["1/2", "1/2"]]}}
    expected = Fraction(sum(math.comb(300, k) for k in range(200, 301)), 2**300)
    assert value(op("probability", ge(over("sum", term("R")), 200)), values) == expected
