"""The members that witnesses about methods are made of: who belongs, and whether their closed forms are right."""

import numpy as np
import pytest

from benchmarks.memberships import is_in_its_class, members_of, polyhedral_oracle
from verify import latex_claim
from verify.exact.instances import from_json
from verify.kernel.witness import Judge

HUBER = {"curvature": "0", "smoothing": "1", "slopes": [["1", "0"], ["-1", "0"], ["0", "0"]], "levels": ["0"] * 3}
TURN = {"stretches": ["3/5"], "turns": ["4/5"], "offset": ["0", "0"]}
TABLE = {"points": [["0", "0"], ["1", "0"]], "images": [["0", "0"], ["3/5", "4/5"]]}


def judged(shows, given, values, where=()):
    statement = latex_claim("c", shows, given=given, where=list(where)).tasks[""].statement
    instance = from_json(statement, {"dim": 2, **values})
    (judgement,) = Judge(statement)(instance)
    return judgement, members_of(statement, instance)


@pytest.mark.parametrize(
    ("inside", "outside", "member"),
    [
        ("1-smooth", "0.999-smooth", HUBER),
        ("convex and 1-Lipschitz", "convex and 0.999-Lipschitz", HUBER),
        ("1-strongly convex and 2-smooth", "1.001-strongly convex and 2-smooth", HUBER | {"curvature": "1"}),
        ("2-smooth", "1.9-smooth", HUBER | {"curvature": "1"}),
    ],
)
def test_a_function_belongs_up_to_its_constants(inside, outside, member):
    for words, belongs in ((inside, True), (outside, False)):
        judgement, members = judged("f(x) \\le -1", [f"f is {words}"], {"f": member, "x": ["3", "1"]})
        assert judgement.status == ("violated" if belongs else "outside")
        assert not belongs or is_in_its_class(*members)


@pytest.mark.parametrize("words", ["0.5-smooth", "convex and 0.5-Lipschitz", "0.1-strongly convex"])
def test_the_separate_formulas_see_a_function_that_is_outside(words):
    assert not is_in_its_class(*judged("f(x) < 0", [f"f is {words}"], {"f": HUBER, "x": ["3", "1"]})[1])


@pytest.mark.parametrize("member", [TURN, TABLE], ids=["affine", "tabled"])
@pytest.mark.parametrize(
    ("inside", "outside"),
    [
        ("nonexpansive", "a 0.999-Lipschitz map"),
        ("0.599-strongly monotone", "0.601-strongly monotone"),
        ("0.6-cocoercive", "0.601-cocoercive"),
        ("1-averaged", "0.99-averaged"),
    ],
)
def test_a_map_belongs_up_to_its_constants(inside, outside, member):
    for words, status in ((inside, "violated"), (outside, "outside")):
        judgement, members = judged(r"\|T(x)\| \le 0", [f"T is {words}"], {"T": member, "x": ["1", "0"]})
        assert judgement.status == status
        assert status == "outside" or is_in_its_class(*members)
    assert not is_in_its_class(
        *judged(r"\|T(x)\| \le 0", ["T is a 0.1-Lipschitz map"], {"T": member, "x": ["1", "0"]})[1]
    )


def test_a_table_is_no_witness_for_two_properties_nor_off_its_points():
    both, values = ["T is monotone and 1-Lipschitz"], {"x": ["1", "0"]}
    assert judged(r"\|T(x)\| \le 0", both, values | {"T": TURN})[0].status == "violated"
    assert judged(r"\|T(x)\| \le 0", both, values | {"T": TABLE})[0].status == "outside"
    assert judged(r"\|T(x)\| \le 0", ["T is nonexpansive"], {"T": TABLE, "x": ["2", "0"]})[0].status == "unknown"


def test_a_minimiser_must_be_one():
    given = ["f is convex and 1-smooth", "x^* minimizes f"]
    for best, status in ((["0", "5"], "violated"), (["2", "0"], "outside")):
        assert judged(r"f(x) \le f^*", given, {"f": HUBER, "x": ["3", "0"], "x_star": best})[0].status == status


def test_a_smoothed_maximum_agrees_with_its_definition_wherever_it_is_known():
    random, known = np.random.default_rng(0), 0
    for _ in range(40):
        slopes, levels, x = (random.integers(-4, 5, shape) for shape in ((3, 2), 3, 2))
        member = {"curvature": "1/2", "smoothing": "1/3", "slopes": slopes.tolist(), "levels": levels.tolist()}
        shows = r"f(x) \le \|\nabla f(x)\|^2"
        judgement, (function,) = judged(shows, ["f is convex and differentiable"], {"f": member, "x": x.tolist()})
        if judgement.status != "unknown":
            value, slope = polyhedral_oracle({key: array[..., 0] for key, array in function.data.items()})(x)
            assert [float(judgement.left), float(judgement.right)] == pytest.approx([value, slope @ slope], abs=1e-5)
            known += 1
    assert 15 < known < 40


@pytest.mark.parametrize(
    ("region", "x", "square"),
    [
        ({"lower": ["0", "0"], "upper": ["1", "2"]}, ["4", "1"], 9),
        ({"corners": [["0", "0"], ["1", "0"], ["0", "1"]]}, ["4", "-4"], 25),
        ({"corners": [["0", "0"], ["1", "0"], ["0", "1"]]}, ["1", "1"], None),
    ],
)
def test_a_projection_is_exact_or_unknown(region, x, square):
    judgement, _ = judged(r"\|x - \Pi_C(x)\|^2 \le 0", ["C is a closed convex set"], {"C": region, "x": x})
    assert judgement.status == "unknown" if square is None else judgement.left == square


def test_an_expectation_is_the_mean_over_every_outcome():
    flat = {"curvature": "0", "smoothing": "1", "slopes": [["1", "0"]], "levels": ["0"]}
    given = [
        "f is convex and 1-smooth",
        r"\mathbb{E}[g_k \mid \mathcal{F}_k] = \nabla f(x_k)",
        r"\mathbb{E}[\|g_k - \nabla f(x_k)\|^2 \mid \mathcal{F}_k] \le 4",
    ]
    values = {"f": flat, "x_0": ["0", "0"], "g__": {"shares": [["0", "1"]]}}
    judgement, _ = judged(r"\mathbb{E}\|x_3 - x_0\|^2 \le 0", given, values, ["x_{k+1} = x_k - g_k"])
    assert judgement.left == 3**2 + 3 * 4
    too_far = values | {"g__": {"shares": [["1", "1/10"]]}}
    assert judged(r"\mathbb{E}\|x_3 - x_0\|^2 \le 0", given, too_far, ["x_{k+1} = x_k - g_k"])[0].status == "outside"
