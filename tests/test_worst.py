"""`boundcheck worst`: its values against closed forms and another solver, its refusals, and its files."""

import json
import math
from fractions import Fraction

import clarabel
import numpy as np
import pytest
from scipy.sparse import csc_matrix

from verify import latex_claim
from verify.cli import main
from verify.exact.algebra import Rejected
from verify.exact.gram import CONSTANT
from verify.kernel.methods.relations import links_of
from verify.kernel.methods.timeline import world_of
from verify.numeric import lazy
from verify.numeric.rows import Rows
from verify.report import worst_cases
from verify.search.horizon import Horizon
from verify.search.worst.ratio import worst_ratio

CONVEX = ["$f$ is convex and $L$-smooth", "$x^*$ minimizes $f$", r"n \ge 1"]
STRONG = [r"$f$ is $\mu$-strongly convex and $L$-smooth", "$x^*$ minimizes $f$", r"0 < \mu \le L", r"n \ge 1"]
QUADRATIC = ["$f$ is quadratic, convex and $L$-smooth", *CONVEX[1:]]
DESCENT = [r"x_{k+1} = x_k - \frac{1}{L} \nabla f(x_k)"]
HEAVY_BALL = ["x_{-1} = x_0", r"x_{k+1} = x_k - \frac{2}{L} \nabla f(x_k) + \frac{1}{2} (x_k - x_{k-1})"]
GAP = r"f(x_n) - f^* \le L \|x_0 - x^*\|^2"
DISTANCE = r"\|x_n - x^*\| \le \|x_0 - x^*\|"
CLAIMS = r"""
[[claim]]
id = 'descent'
given = ['$f$ is convex and $L$-smooth', '$x^*$ minimizes $f$', '0 < \gamma \le 1/L', 'n \ge 1']
where = ['x_{k+1} = x_k - \gamma \nabla f(x_k)']
shows = 'f(x_n) - f^* \le \frac{\|x_0 - x^*\|^2}{2 n \gamma}'

[[claim]]
id = 'scalar'
shows = '1 + x \le e^x'
"""


def statement(shows, given, where=DESCENT):
    claim = latex_claim("claim", shows, given=given, where=where)
    assert not claim.problem
    return claim.tasks[""].statement


def worst(shows, given, where=DESCENT, **values):
    return worst_ratio(statement(shows, given, where), {name: Fraction(value) for name, value in values.items()})


def exactly(value):
    return (pytest.approx(value, rel=2e-5), ())


@pytest.mark.parametrize(("L", "n"), [(1, 1), (1, 7), (1000, 7), ("1e-6", 7), (1, 30)])
@pytest.mark.slow
def test_gradient_descent_in_any_units(L, n):
    assert worst(GAP, CONVEX, L=L, n=n) == exactly(1 / (4 * n + 2))
    assert worst(GAP, CONVEX, L=L, n=n) != exactly(1 / (4 * n + 2.01))


def test_quadratics_are_scanned_and_do_better():
    assert worst(GAP, QUADRATIC, L=3, n=5) == exactly((10 / 11) ** 10 / 22)


@pytest.mark.parametrize(("mu", "n"), [("1/10", 4), ("1/4", 30), (1, 2)])
@pytest.mark.slow
def test_a_ratio_of_lengths_is_not_squared(mu, n):
    where = [r"x_{k+1} = x_k - \frac{1}{2L} \nabla f(x_k)"]
    assert worst(DISTANCE, STRONG, where, L=1, mu=mu, n=n) == exactly((1 - Fraction(mu) / 2) ** n)


def test_constants_and_a_best_iterate():
    given = ["$f$ is convex and $M$-Lipschitz", *CONVEX[1:], r"\|x_0 - x^*\| \le R", "M, R > 0"]
    where = [r"g_k \in \partial f(x_k)", r"x_{k+1} = x_k - \frac{R}{M\sqrt{n+1}} g_k"]
    assert worst(r"\min_{0 \le i \le n} f(x_i) - f^* \le MR", given, where, M=50, R="1/7", n=8) == exactly(1 / 3)


def test_a_maximum_on_the_left_and_the_largest_link():
    assert worst(r"\max_{1 \le i \le n} (f(x_i) - f^*) \le L \|x_0 - x^*\|^2", CONVEX, L=1, n=4) == exactly(1 / 6)
    chain = r"f(x_n) - f^* \le 4 (f(x_0) - f^*) \le L \|x_0 - x^*\|^2"
    assert worst(chain, CONVEX, L=1, n=2) == exactly(2)


def by_clarabel(horizon):
    """With every fact, as the kernel builds it."""
    vectors = [n for n, symbol in enumerate(horizon.model.symbols) if symbol.is_vector]
    entries = [(i, j) for j in vectors for i in vectors if i <= j]
    keys = [*entries, *((n,) for n in range(len(horizon.model.symbols)) if n not in vectors), CONSTANT]
    facts = sorted(horizon.knowledge.facts(), key=lambda fact: not fact.is_equation)
    low, *rows = ([form.get(key, 0) for key in keys] for form in (horizon.low, horizon.high, *(f.form for f in facts)))
    gram = np.eye(len(entries), len(keys)) * [[1 if i == j else math.sqrt(2)] for i, j in entries]
    matrix, equations = -np.vstack([rows, gram]), sum(fact.is_equation for fact in facts)
    cones = [clarabel.ZeroConeT(1 + equations), clarabel.NonnegativeConeT(len(facts) - equations)]
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    program = csc_matrix((len(keys), len(keys))), -np.array(low, float), csc_matrix(matrix), -np.eye(len(matrix))[0]
    return (
        -clarabel.DefaultSolver(*program, [*cones, clarabel.PSDTriangleConeT(len(vectors))], settings).solve().obj_val
    )


@pytest.mark.parametrize("n", [3, 9])
def test_pairs_that_are_taken_up_late_give_the_value_of_the_whole_program(n):
    claim, values = statement(GAP, STRONG, HEAVY_BALL), {"L": Fraction(1), "mu": Fraction(1, 10), "n": Fraction(n)}
    world = world_of(claim)
    expected = by_clarabel(Horizon.in_floats(world, links_of(world)[0], values))
    assert worst_ratio(claim, values) == exactly(expected)


def test_the_products_of_rows_are_those_of_their_matrices():
    random = np.random.default_rng(0)
    owner = np.sort(random.integers(0, 90, 300))
    rows = Rows(random.normal(size=(300, 5)), random.normal(size=(300, 5)), owner, np.zeros((90, 0)))
    for some in (rows, rows.chosen(np.arange(90) < 10)):
        matrices = np.array([some.combined(weights).ravel() for weights in np.eye(len(some))])
        assert np.allclose(some.products(), matrices @ matrices.T)


@pytest.mark.parametrize("given", [CONVEX, QUADRATIC])
@pytest.mark.parametrize("shows", [r"f(x_n) - f^* \le \|\nabla f(x_0)\|^2", r"\|x_n - x^*\|^2 \le f(x_0) - f^*"])
def test_a_ratio_without_a_bound(shows, given):
    assert worst(shows, given, L=1, n=2).ratio == math.inf


@pytest.mark.parametrize(
    ("shows", "message"),
    [
        (r"f(x_n) - f(x_0) \le 0", "never positive"),
        (r"f(x_n) - f(x_0) \le -\frac{1}{2L} \|\nabla f(x_0)\|^2", "never positive"),
        (r"f(x_n) - f^* \le L \|x_0 - x^*\|", "may depend on"),
        (r"f(x_n) - f^* \le \|\nabla f(x_0)\| \|x_0 - x^*\|", "may depend on"),
        (r"(L - 2) \|x_n - x^*\| \le \|x_0 - x^*\|", "left side is never positive"),
        (r"f(x_n) - f^* < L \|x_0 - x^*\|^2", "outside the model"),
    ],
)
def test_refusals(shows, message):
    with pytest.raises(Rejected, match=message):
        worst(shows, CONVEX, L=1, n=2)


def test_no_number_comes_from_a_solver_that_was_stopped(monkeypatch):
    monkeypatch.setattr(lazy, "_MOST_STEPS", 4)
    with pytest.raises(Rejected, match="did not converge"):
        worst(GAP, CONVEX, L=1, n=3)


@pytest.mark.parametrize(
    ("given", "where", "reason"),
    [
        ([*CONVEX, r"\|\nabla f(x)\|^2 \ge f(x) - f^* \text{ for all } x"], DESCENT, "every point"),
        ([*CONVEX, r"f(x_0) \ne f(x_1)"], DESCENT, "left out"),
        ([*CONVEX, r"x_0 \in \mathbb{R}^2"], DESCENT, "dimension"),
        ([*QUADRATIC, r"\|x_0 - x^*\| \le 1"], DESCENT, "quadratic"),
        (["$F$ is monotone and $L$-Lipschitz", "F(x^*) = 0", r"n \ge 1"], ["x_{k+1} = x_k - F(x_k)"], "two properties"),
    ],
)
def test_a_relaxation_says_so(given, where, reason):
    assert reason in " ".join(worst(DISTANCE, given, where, L=1, n=2).relaxed)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "claims.toml").write_text(CLAIMS)

    def command(line):
        status = main([*line.split(), *["--jobs", "1"] * (not line.startswith("replay"))])
        return status, "".join(capsys.readouterr())

    return command


@pytest.mark.parametrize("name", ["gamma", r"\gamma", "γ"])
@pytest.mark.slow
def test_the_table_and_its_file(run, tmp_path, name):
    status, printed = run(f"worst claims.toml --only descent --at L=2 {name}=0.5 --at n=1..3 --json out.json")
    assert status == 0
    assert "numerical estimate" in printed
    assert "3  0.42857" in printed
    (record,) = json.loads((tmp_path / "out.json").read_text())["claims"]
    rows = [{"L": "2", "gamma": "1/2", "n": str(n)} for n in (1, 2, 3)]
    expected = [{"at": at, "ratio": pytest.approx(n / (2 * n + 1), rel=1e-5)} for n, at in enumerate(rows, 1)]
    assert record == {"id": "descent", "worst": expected}


@pytest.mark.parametrize(
    ("values", "status", "message"),
    [
        ("L=1 n=1", 1, "needs a value for gamma"),
        ("L=1 gamma=2 n=1", 1, "break the hypothesis γ ≤ 1/L"),
        ("L=1 gamma=1 n=1/2", 1, "n is an integer"),
        ("L=1 gamma=1 n=151", 1, "at most 150"),
        ("L=1 gamma=1 n=1 mu=1", 2, "no claim has the parameter mu"),
        ("L=1 gamma=1 n=1 n=2", 2, "has a value already"),
        ("L=1..50 gamma=1 n=1..50", 2, "may have 1,000"),
        ("L=1/0", 2, "a value is a number"),
        ("L=1e99", 2, "between 1e-12 and 1e12"),
        ("n=3..1", 2, "empty"),
        ("n", 2, "NAME=VALUE"),
    ],
)
def test_messages(run, values, status, message):
    found, printed = run(f"worst claims.toml --only descent --at {values}")
    assert (found, message in printed) == (status, True)


def test_one_problem_stops_no_other_claim_or_row(run):
    status, printed = run("worst claims.toml --at L=1 gamma=1 n=0..1")
    assert status == 1
    assert all(words in printed for words in ("not about a method", "break the hypothesis n ≥ 1", "0.33333"))


@pytest.mark.slow
def test_files_are_protected_and_replay_says_what_they_are(run, tmp_path):
    line = "worst claims.toml --only descent --at L=1 gamma=1 n=1 --json"
    (tmp_path / "mine.json").write_text("{}")
    assert run(f"{line} mine.json")[0] == 2
    assert (tmp_path / "mine.json").read_text() == "{}"
    assert [run(f"{line} out.json")[0] for _ in range(2)] == [0, 0]
    status, printed = run("replay out.json")
    assert (status, "no evidence to recheck" in printed) == (2, True)


def test_a_stopped_run_keeps_its_rows(run, tmp_path, monkeypatch):
    def stop(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(worst_cases, "table", stop)
    with pytest.raises(KeyboardInterrupt):
        run("worst claims.toml --at L=1 gamma=1 n=1..2 --json out.json")
    document = json.loads((tmp_path / "out.json").read_text())
    assert document["partial"]
    assert len(document["claims"][0]["worst"]) == 2


@pytest.mark.slow
def test_the_report_has_a_table_and_a_plot(run, tmp_path):
    assert run("report claims.toml --effort quick --out out")[0] == 0
    page, html = ((tmp_path / "out" / name).read_text() for name in ("report.md", "report.html"))
    assert "| worst ratio | 0.3333 | 0.4 | 0.4286 |" in page
    assert "<td>0.4286</td>" in html
    assert all(text.count("at L = 1, γ = 1. This is a numerical estimate.") for text in (page, html))
    assert len(list((tmp_path / "out" / "report-figures").glob("descent-worst-case-*.svg"))) == 1
    assert run("replay out/results.json")[0] == 0


def test_rows_with_no_terms_have_no_products():
    rows = Rows(np.zeros((0, 3)), np.zeros((0, 3)), np.zeros(0, dtype=int), np.ones((4, 1)))
    np.testing.assert_array_equal(rows.products(), np.zeros((4, 4)))
