"""Witnesses and repairs on a page: the numbers that were certified, as mathematics."""

import re
from fractions import Fraction

import pytest
from flint import fmpq

from verify import latex_claim
from verify.exact.instances import MODELS
from verify.logic.terms import TWO, op, to_tree
from verify.notation import instances
from verify.notation.arrays import in_latex
from verify.notation.latex import latex
from verify.report import markup, typeset, wording
from verify.report.phrasing import Words
from verify.run.results import about


def part(shows, **table):
    return about(latex_claim("c", shows, **table).tasks[""].statement)


def shown(record, values, **more):
    # The text is what a forger, or a guess, would go by.
    return typeset.Typeset().values(record, {"values": values, "text": ["x = 7"], **more})


def function(knots, curvatures, slope, mirrors=(), level="0"):
    return {"mirrors": list(mirrors), "knots": knots, "curvatures": curvatures, "slope": slope, "level": level}


SMOOTH = ["$f$ is convex and $1$-smooth", "$x^*$ minimizes $f$"]


@pytest.mark.parametrize(
    ("shows", "given", "values", "lines"),
    [
        (r"\gamma \le x_0", [], {"gamma": "-1/3", "x_0": "12"}, [r"$\gamma = -\frac{1}{3}$, $x_{0} = 12$"]),
        (
            r"\|A x\| \le 1",
            [r"A \in \mathbb{R}^{n \times n}", r"x \in \mathbb{R}^n"],
            {"n": "2", "A": [["1", "-1/2"], ["0", "3"]], "x": ["1", "0"]},
            [r"$n = 2$, $A = \left(\begin{matrix} 1 & -1/2 \\ 0 & 3 \end{matrix}\right)$, $x = (1, 0)$"],
        ),
        (
            r"f(y) \le 1",
            SMOOTH,
            {
                "dim": "1",
                "x_star": ["-2"],
                "y": ["5"],
                "f": function([["0"], ["1"]], [["1"], ["1"], ["0"]], ["0"], level="3"),
            },
            [
                "$x^{*} = -2$, $y = 5$",
                r"$f(x) = \begin{cases} \frac{1}{2} u^{2} + 3 & u \le 1 \\ u + \frac{5}{2} & 1 \le u \end{cases}$, "
                "with $u = x + 2$",
            ],
        ),
        (
            r"f(y) \le 1",
            SMOOTH,
            {
                "dim": "2",
                "x_star": ["1", "0"],
                "y": ["0", "0"],
                "f": function([], [["1", "1/2"]], ["0", "0"], [["1", "2"]]),
            },
            [
                "$x^{*} = (1, 0)$, $y = (0, 0)$, in dimension $2$",
                r"$f(x) = \frac{1}{2} u_{1}^{2} + \frac{1}{4} u_{2}^{2}$, "
                r"with $u = \left(\begin{matrix} 3/5 & -4/5 \\ -4/5 & -3/5 \end{matrix}\right) (x - (1, 0))$",
            ],
        ),
        (
            r"\mathbb{E}[X] \le 0",
            ["$X$ is a random variable"],
            {"X": {"values": [[["-1/2"], ["3"]]], "chances": [["3/4", "1/4"]]}},
            [r"$X$ is $3$ with probability $\frac{1}{4}$, and otherwise $-\frac{1}{2}$"],
        ),
        (
            r"\sum_{i=1}^{n} a_i \le 1",
            [],
            {"n": "5", "a": {"first": "1", "terms": ["1/3", "1", "1", "1", "1"]}},
            ["$n = 5$", r"$a_{1} = \frac{1}{3}$, $a_{2} = \dots = a_{5} = 1$"],
        ),
    ],
)
def test_an_instance_is_typeset_from_its_values(shows, given, values, lines):
    assert shown(part(shows, given=given), values) == lines
    assert all("unset" not in markup.html_text(Words(line)) for line in lines)


def test_an_irrational_value_is_not_shown_as_the_rational_near_it():
    near, root = str(Fraction(2**0.5)), to_tree(op("sqrt", TWO))
    assert shown(part(r"x^2 \ne 2"), {"x": near}, irrational={"x": root}) == [r"$x = \sqrt{2}$"]


def test_each_kind_of_member_has_a_typeset_form():
    models = {model for each in MODELS.values() for model in each}
    plain = {
        model.__name__ for model in models if instances._lines.dispatch(model) is instances._lines.dispatch(object)
    }
    assert plain == {"FiniteLaw"}  # laws are described together


@pytest.mark.parametrize(
    ("decimal", "formula"),
    [("-0.25", "-0.25"), ("1.5e-07", r"1.5 \cdot 10^{-7}"), ("-1e+100", "-10^{100}"), ("−∞", r"-\infty")],
)
def test_the_value_of_a_side(decimal, formula):
    assert instances.decimal_in_latex(decimal) == formula


def test_a_large_matrix_is_named_by_its_pattern_or_said_to_be_cut():
    assert in_latex([[fmpq(1 + (i == j), 2) for j in range(9)] for i in range(9)]) == (
        r"\frac{1}{2} \cdot \mathbf{1} \mathbf{1} ^\top + \frac{1}{2} I"
    )
    assert "results file" in in_latex([[fmpq(i * j) for j in range(20)] for i in range(20)])


def test_a_statement_shows_the_definitions_that_it_uses_and_no_others():
    record = part(r"b \le 1", where=["a = x^2", "b = 2 a", "u = 3 a"])
    assert record["statement"]["where"] == ["a = x^{2}", "b = 2 a"]


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (r"x \le y + \sqrt{x + 1}", r"x \le y + \sqrt{x - 1}", "in the conclusion, replace $x + 1$ with $x - 1$"),
        (r"x^2 \le x^2 y + 1", r"x^2 \le x^3 y + 1", "in the conclusion, replace $x^{2} y$ with $x^{3} y$"),
        (r"x \le y", r"x \ge y", "change the conclusion to"),
    ],
)
def test_a_repair_names_the_smallest_piece_that_is_not_ambiguous(before, after, words):
    old, new = part(before), part(after)
    repair = new | {
        "edit": "plain",
        "before": old["statement"]["latex"],
        "after": latex(wording.statement_of(new).shows),
    }
    assert typeset.edit(old, repair) == words


def test_dollars_in_a_users_text_start_no_formula():
    (line,) = wording.evidence({"verdict": "error", "reason": "cannot read $x$"}, typeset.Typeset())
    assert (markup.html_text(line), markup.markdown_text(line)) == ("cannot read $x$", r"cannot read \$x\$")


def test_cutting_a_formula_loses_and_moves_nothing():
    inside = " + ".join(f"a_{n} b^{n}" for n in range(9))
    html = markup.html_math(rf"\left({inside}\right)^c \le \bigl\|{inside}\bigr\|")
    letters = "+".join(f"a{n}b{n}" for n in range(9))
    assert html.count("<math") > 4 and re.sub("<[^>]*>", "", html) == f"({letters})c≤‖{letters}‖"
