"""What an optimization paper leaves to its running text is read, and what may be read two ways gets no verdict."""

from __future__ import annotations

import pytest
from test_paper_statements import ROOT, last, lemma, units_of  # noqa: F401

from verify.readers.paper.statements.conclusions import ASSUMED
from verify.readers.paper.statements.doubts import other_meaning
from verify.readers.paper.statements.tables import read
from verify.replay.claims import replay
from verify.run.budget import Budget
from verify.run.paper.drafts import draft_conclusions

STEP = r"x_{k+1} = x_k - \eta \nabla f(x_k)"
CITED = rf"We iterate \begin{{equation}}\label{{gd}} {STEP}, \end{{equation}} where $\eta %s$ is the step size."
DESCENT = r"$f(x_{k+1}) \le f(x_k)$."
SMOOTH = r"Let $f$ be $L$-smooth and $\eta \le 1/L$. "
POSED = r"\section{Problem} We consider the problem \begin{equation}\label{p} \min_{x \in %s} %s. \end{equation}"
LEAST = r"Then $f(x^*) \le f(y)$."
LIPSCHITZ = r"Assume that $\|\nabla f(x) - \nabla f(y)\| \le L \|x - y\|$ for all $x, y \in %s$. Then $L \ge 0$."
MEAN = (
    r"Suppose that $g_k$ is %s, i.e., $\mathbb{E}[g_k \mid x_k] = \nabla f(x_k)$, and that "
    r"$\mathbb{E}[\|g_k\|^2 \mid x_k] \le 1$. Then $\mathbb{E}[f(x_{k+1})] \le \mathbb{E}[f(x_k)] + L$."
)

# The entry is read from the first document, and not from its near miss.
READ = {
    "a cited update": (
        r"$\eta > 0$",
        CITED % "> 0" + lemma(SMOOTH + rf"The iterates of \eqref{{gd}} satisfy {DESCENT}"),
        r"\eta < 1/L",
        CITED % "< 1/L" + lemma(SMOOTH + rf"The iterates of \eqref{{gd}} satisfy {DESCENT}"),
    ),
    "a step size that the statement has": (
        r"$\eta = 1/L$",
        rf"Gradient descent with $\eta = 1/L$ is ${STEP}$." + lemma(rf"If $f$ is $L$-smooth, GD satisfies {DESCENT}"),
        r"$\eta = 1/L$",
        rf"Gradient descent with $\eta = 1/L$ is ${STEP}$." + lemma(SMOOTH + f"Then GD satisfies {DESCENT}"),
    ),
    "an update after a name": (
        STEP,
        rf"Gradient descent is old. It sets ${STEP}$. \section{{B}}" + lemma(SMOOTH + f"Then GD satisfies {DESCENT}"),
        STEP,
        rf"Gradient descent is old. We set ${STEP} + x_k / 2$. \section{{B}}"
        + lemma(SMOOTH + f"Then GD satisfies {DESCENT}"),
    ),
    "another objective": (
        STEP,
        rf"Gradient descent sets ${STEP}$." + lemma(SMOOTH + f"Then gradient descent on $f$ satisfies {DESCENT}"),
        STEP,
        rf"Gradient descent sets ${STEP}$." + lemma(SMOOTH + f"Then gradient descent on $g$ satisfies {DESCENT}"),
    ),
    "a word for a name": (
        r"\mathrm{Gap}(x) :=",
        r"We measure it by the gap $\mathrm{Gap}(x) := x^2$." + lemma(r"We have $\mathrm{Gap}(y) \ge 0$."),
        r"\mathrm{Gap}(x) :=",
        r"For squares we get the gap $\mathrm{Gap}(x) := x^2$." + lemma(r"We have $\mathrm{Gap}(y) \ge 0$."),
    ),
    "an optimal solution": (
        "$x^*$ minimizes $f$",
        POSED % (r"\R^d", "f(x)") + lemma(rf"Let $f$ be convex, and let $x^*$ be a solution of \eqref{{p}}. {LEAST}"),
        "minimizes",
        POSED % (r"\R^d", "f(x) + |x|")
        + lemma(rf"Let $f$ be convex, and let $x^*$ be a solution of \eqref{{p}}. {LEAST}"),
    ),
    "a constrained problem": (
        "is a minimizer",
        POSED % (r"\R^d", "f(x)") + lemma(rf"Suppose $f$ is convex and $x^*$ is a minimizer of $f$. {LEAST}"),
        "is a minimizer",
        POSED % ("C", "f(x)") + lemma(rf"Suppose $f$ is convex and $x^*$ is a minimizer of $f$. {LEAST}"),
    ),
    "an objective": (
        "F(x) =",
        POSED % (r"\R^d", "F(x) := 2 f(x)") + lemma(r"If $f$ is convex, then $F(y) \le 2 f(y)$."),
        "F(x) =",
        POSED % (r"\R^d", "F(x) := 2 f(x)") + lemma(r"Let $F$ and $f$ be convex. Then $F(y) \le 2 f(y)$."),
    ),
    "smoothness as a formula": ("$L$-smooth", lemma(LIPSCHITZ % r"\R^d"), "$L$-smooth", lemma(LIPSCHITZ % "C")),
    "a gloss": (
        r"$\mathbb{E}[g_k",
        lemma(rf"Let $f$ be $L$-smooth and $x_{{k+1}} = x_k - g_k$. {MEAN % 'unbiased'}"),
        r"$\mathbb{E}[g_k",
        lemma(rf"Let $f$ be convex and $x_{{k+1}} = x_k - g_k$. {MEAN % 'not unbiased'}"),
    ),
    "chords of a domain": (
        r"\bar{\zeta} \in [0, 1]",
        lemma(r"The function $g(x) = x^3$ is convex on $[0, 1]$."),
        r"\bar{\zeta} \in",
        lemma(r"The function $g(x) = x^3$ is convex."),
    ),
    "one start for two sequences": (
        "$x_0 = y_0$",
        lemma(r"Let $x_0 = y_0 \in \R^d$, $x_{k+1} = y_k / 2$ and $y_{k+1} = x_{k+1}$. Then $\|x_k\| \le \|x_0\|$."),
        "$x_0 = y_0$",
        lemma(r"Let $x_0, y_0 \in \R^d$, $x_{k+1} = y_k / 2$ and $y_{k+1} = x_{k+1}$. Then $\|x_k\| \le \|x_0\|$."),
    ),
    "a named quantity": (
        r"$\kappa = L/\mu$",
        r"The condition number is $\kappa = L/\mu$." + lemma(r"If $L > \mu > 0$, then $\kappa > 1$."),
        r"$\kappa = L/\mu$",
        r"If the condition number is $\kappa = L/\mu$, we stop." + lemma(r"If $L > \mu > 0$, then $\kappa > 1$."),
    ),
    "a standing sentence": (
        r"$C$ is a closed convex set",
        r"Throughout, $C$ is a closed convex set." + lemma(r"For $x \in C$, we have $\|\Pi_C(x) - x\| \le 0$."),
        r"$C$ is a closed convex set",
        r"In one example, $C$ is a closed convex set." + lemma(r"For $x \in C$, we have $\|\Pi_C(x) - x\| \le 0$."),
    ),
}


def entries_of(folder, body: str) -> str:
    """The hypotheses of the last statement, unless they may have been misread."""
    (conclusion,) = units_of(folder, body)[-1].job.args[0]
    reading = read(conclusion.shows, [clause for clause in conclusion.clauses if clause.force in ASSUMED])
    others = [clause for clause in conclusion.clauses if clause.force not in ASSUMED]
    return "" if reading.problem or other_meaning(reading, others) else "; ".join(e[2] for e in reading.entries)


@pytest.mark.parametrize(("entry", "body", "wrong", "near_miss"), READ.values(), ids=READ)
def test_hypotheses_from_the_running_text(tmp_path, entry, body, wrong, near_miss):
    assert entry in entries_of(tmp_path, body)
    assert wrong not in entries_of(tmp_path, near_miss)


FROM_ONE = rf"Let $x \ge 1$. Then {ROOT}"
HALVES = r"We set $x_{k+1} = x_k / 2$."
# The first is proved, and the second gets no verdict.
PROVED = {
    "a later range": (
        rf"{FROM_ONE}. For $y > 0$, we have $xy \ge y$.",
        rf"{FROM_ONE}. For $x > 0$, we have $x^3 \ge x$.",
    ),
    "a later bound": (rf"{FROM_ONE}. If $x < 2$, then $x^2 < 2x$.", rf"{FROM_ONE}. If $x > 0$, then $x^3 \ge x$."),
    "a weaker class": (
        rf"{FROM_ONE}. If $x$ is nice, then $x > 0$.",
        rf"{FROM_ONE}. If $x$ is only nice, then $x > 0$.",
    ),
    "two ranges": (rf"{ROOT} for $x \ge 1$ and for $y \ge 0$.", rf"{ROOT} for $x \ge 1$ and for $x \ge 0$."),
    "a comma": (r"\[ x^2 \ge x, \quad x \ge 1. \]", r"Let $x > 0$. Then \[ x^2 \ge 0, \quad x \ge 1. \]"),
    "an aside": (rf"{FROM_ONE}. (See below.)", rf"{FROM_ONE}. (The same holds for $x \ge 0$.)"),
    "a bound on a definition": (
        r"Let $0 < a < 1$. Then $q^2 \le 1$, where $q = 1 - a \in (0, 1)$.",
        r"Let $a > 0$. Then $q^2 \le 1$, where $q = 1 - a \in (0, 1)$.",
    ),
    "another method": (
        HALVES + lemma(r"We have $|x_1| \le |x_0|$."),
        HALVES + lemma(r"Newton's method satisfies $|x_1| \le |x_0|$."),
    ),
    "a rule for letters": (
        "Capital letters denote matrices. " + lemma("We have $ab = ba$."),
        "Capital letters denote matrices. " + lemma("We have $AB = BA$."),
    ),
    "an equivalence": (rf"Let $x > 0$. Then {ROOT} iff $x \ge 1$.", rf"Let $x > 0$. Then {ROOT} iff $x$ is large."),
    "convexity": (r"The function $g(x) = x^2$ is convex.", r"For $x > 0$, define $g(x) = x^3$. Then $g$ is convex."),
    "a formula for words": (
        r"Let $x \ge 1$. Then the square is larger, i.e., $x^2 \ge x$.",
        r"Let $x \ge 1$. Then the square is not larger, i.e., $x^2 \ge x$.",
    ),
    "an unknown function": (
        r"We have $\langle \nabla h(x), \nabla h(y) \rangle = \langle \nabla h(y), \nabla h(x) \rangle$.",
        r"We have $H(x) H(y) = H(y) H(x)$.",
    ),
}


@pytest.mark.parametrize(("body", "near_miss"), PROVED.values(), ids=PROVED)
def test_a_proof_holds_under_each_reading(last, body, near_miss):  # noqa: F811
    assert last(body).get("verdict") == "proved", last(body)
    assert "verdict" not in last(near_miss), last(near_miss)["statement"]


FALSE = lemma(rf"If $x > 0$, then {ROOT}.")
NEVER_REFUTED = {
    "a rule for the next lemma": "In the next lemma, everything is whole. " + FALSE,
    "a role": r"Let $b \in \R$ be the momentum parameter. Then $b^2 \le b$.",
    "a rule for all numbers": "All numbers are whole. " + FALSE,
    "a restatement": lemma(r"If $x \ge 1$, then $x > 0$.", "a") + FALSE.replace("If", r"(Lemma~\ref{a}, restated) If"),
    "a word with more in it": r"We call $f$ $L$-smooth if it is convex and $\nabla f$ is $L$-Lipschitz. "
    + lemma(r"Let $f$ be $L$-smooth. Then $f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle$ for all $x, y$."),
    "a point off the domain": r"Let $C$ be a closed convex set, let $f \colon C \to \R$ be convex, and let $y$ be a "
    r"minimizer of $f$. Then $f(y) \le f(x)$ for all $x$.",
}


@pytest.mark.parametrize("body", NEVER_REFUTED.values(), ids=NEVER_REFUTED)
def test_nothing_is_refuted_in_doubt(last, body):  # noqa: F811
    assert "verdict" not in last(body), last(body)["statement"]


def test_a_false_converse_is_refuted(last):  # noqa: F811
    assert last(rf"Let $x \in \R$. Then {ROOT} if and only if $x \ge 1$.")["verdict"] == "refuted"


@pytest.mark.parametrize(
    ("body", "scope"),
    [
        (r"Let $c > 0$ and $x_{k+1} = x_k + c$. Then $(x_n - x_1)/(n - 1) \le c$.", r"where $n \ge 2$"),
        (r"Let $f \colon \Omega \to \R$ be convex. Then $2f((x + y)/2) \le f(x) + f(y)$.", r"for $f$ defined beyond"),
        (
            r"Let $f$ be $L$-smooth and bounded below by $f^*$. Then $\|\nabla f(x)\|^2 \le 2L(f(x) - f^*)$.",
            "where $f^*$ is attained",
        ),
    ],
)
@pytest.mark.slow
def test_a_proof_that_assumes_more_is_no_proof(last, body, scope):  # noqa: F811
    record = last(body)
    assert record["verdict"] == "survived"
    assert f"proved only {scope}" in record["message"]
    assert not replay(record, Budget()).fault


@pytest.mark.parametrize(("count", "is_read"), [("T", True), (r"\log T", False)])
def test_only_a_plain_number_of_steps_says_nothing(tmp_path, count, is_read):
    body = f"Gradient descent sets ${STEP}$." + lemma(rf"{SMOOTH} After ${count}$ steps of GD, $f(x_T) \le f(x_0)$.")
    (conclusion,) = units_of(tmp_path, body)[-1].job.args[0]
    assert (not read(conclusion.shows, conclusion.clauses).unread) == is_read


def test_a_draft_knows_what_it_assumes(tmp_path):
    (unit,) = units_of(tmp_path, lemma(r"We have $a / a \le 1$."))
    assert [drafted.scopes for drafted in draft_conclusions(*unit.job.args)] == [[r"where $a \ne 0$"]]
