"""Hypotheses in words, and the scope of each index and quantifier."""

import pytest

from verify import latex_claim
from verify.notation.text import plain
from verify.run.results import reading_of

TANGENT = r"f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle"
TOTAL = r"\sum_{i=1}^n a_i \le n"


def task_of(shows, *given, **keys):
    claim = latex_claim("c", shows, given=list(given), **keys)
    assert not claim.problem, claim.problem
    return claim.tasks[""]


def echo(statement):
    printed = reading_of(statement)
    return "; ".join(map(plain, [printed["latex"], *printed["given"], *printed["where"], *printed["variables"]]))


@pytest.mark.parametrize(
    ("sentences", "function"),
    [
        (["f is convex"], {"convex": True}),
        ([r"$f$ is convex and $L$-smooth"], {"convex": True, "smooth": "L"}),
        ([r"f \text{ is convex}", r"$\nabla f$ is $L$-Lipschitz"], {"convex": True, "smooth": "L"}),
        ([r"Let $f$ be a $\mu$-strongly convex function."], {"strongly_convex": r"\mu"}),
        ([r"$f \colon \mathbb{R}^{\mathrm{dim}} \to \mathbb{R}$ is quadratic"], {"quadratic": True}),
        (["f is convex", r"$x^*$ minimizes $f$"], {"convex": True, "minimizer": "x^*"}),
    ],
)
def test_sentences_say_what_the_key_function_says(sentences, function):
    assert task_of(TANGENT, *sentences).statement.to_json() == task_of(TANGENT, function=function).statement.to_json()


@pytest.mark.parametrize(
    "hypothesis",
    [
        [r"a_i \le 1 \text{ for all } i = 1, \dots, n"],
        [r"\forall i \in [n]: a_i \le 1"],
        [r"$a_i \le 1$ for every $1 \le i \le n$"],
        [r"a_i \le 1, \quad i = 1, \ldots, n"],
        [r"a_i \le 1", r"i \in \{1, \dots, n\}"],
    ],
)
def test_spellings_of_one_range(hypothesis):
    assert "a_i ≤ 1 for all i = 1, …, n" in echo(task_of(TOTAL, *hypothesis).statement)


@pytest.mark.parametrize(
    ("shows", "given", "expected"),
    [
        (TOTAL, [r"a_1, \dots, a_n \in [0, 1]"], "0 and a_j ≤ 1 for all j = 1, …, n"),
        (TOTAL, [r"a_k \le 1"], "a_k ≤ 1 for all integers k ≥ 1"),
        (TOTAL, [r"a_i \le 1 \text{ for some } i = 1, \dots, n"], "a_i ≤ 1 for some i = 1, …, n"),
        (r"a_t \le 1 \text{ for } t = 1, \dots, n", [r"\exists t \in [n]: a_t \le 1"], "a_j ≤ 1 for some j = 1, …, n"),
        (r"a_t \le 1", [r"a_n \le 1", r"1 \le t \le n"], "a_t ≤ 1; a_n ≤ 1; "),
        (r"x_2 \le \|x\|", [r"x \in \mathbb{R}^3"], "[x]_2 ≤ ‖x‖"),
        (r"f(x) + f(y) \ge 0", ["f is convex"], "not necessarily differentiable"),
        (r"L \ge \mu", [r"$f$ is $\mu$-strongly convex and $L$-smooth"], "μ ≤ L"),
        (r"x^2 \ge x", [r"x \in \mathbb{N} \text{ or } 0 < x < 1"], "x ∈ ℝ"),
        (r"\max_{i = 1, \dots, n} a_i \ge a_1", [], "max[i=1..n] a_i"),
        (r"(-1)^n = 1", ["n is even"], "(n mod 2) = 0"),
    ],
)
def test_a_hypothesis_is_read(shows, given, expected):
    assert expected in echo(task_of(shows, *given).statement)


@pytest.mark.parametrize(
    ("shows", "hypothesis", "letter"),
    [(r"a_k \le a_0", r"a_{k+1} \le a_k", "k"), (r"f(x) - f(y) \le G \|x - y\|", r"\|\nabla f(x)\| \le G", "x")],
)
def test_a_hypothesis_has_two_readings_until_it_says_which(shows, hypothesis, letter):
    def read(words):
        return task_of(shows, hypothesis + words, *["f is convex"] * (letter == "x"))

    bare, this, every = read(""), read(rf" \text{{ for this }} {letter}"), read(rf" \text{{ for all }} {letter}")
    assert this.other_reading is None and every.other_reading is None
    assert echo(bare.statement) == echo(this.statement) != echo(bare.other_reading.statement)


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        (["f is not convex"], "phrase book"),
        (["f is locally convex"], "phrase book"),
        ([r"$f$ is convex on $C$"], "phrase book"),
        (["f is smooth"], "name the constant"),
        (["f is convex", "(a_k) is decreasing"], "nonincreasing"),
        ([r"$f_t$ is convex for all $t$"], "family"),
        (["f is convex", r"a < c \text{ for some } c < 0", r"b > c \text{ for some } c < 0"], "rename"),
        (["f is convex", "a >= 1 && b >= 0"], "second formula"),
    ],
)
def test_a_doubtful_sentence_is_refused(given, advice):
    assert advice in latex_claim("c", TANGENT, given=given).problem
