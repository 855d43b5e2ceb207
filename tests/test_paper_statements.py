"""The statements of a paper get the verdict that their author meant, or none."""

from __future__ import annotations

import json
from pathlib import Path

import pytest

from verify.readers.paper.reading import read_paper
from verify.readers.paper.statements.gathering import Gatherer
from verify.readers.table import read_table
from verify.replay.claims import replay
from verify.run.budget import Budget
from verify.run.paper.checking import PaperCheck
from verify.run.paper.statements import statement_units
from verify.run.serving import Failure
from verify.typos import statements

NOTE = Path(__file__).parent / "cases" / "note" / "main.tex"
PREAMBLE = r"""\documentclass{article}
\newcommand{\R}{\mathbb{R}}
\newtheorem{lemma}{Lemma}\newtheorem{corollary}{Corollary}\newtheorem{assumption}{Assumption}
\begin{document}
"""


def units_of(folder: Path, body: str):
    (folder / "main.tex").write_text(f"{PREAMBLE}{body}\n\\end{{document}}\n", encoding="utf-8")
    return statement_units(read_paper(folder / "main.tex"), Budget("quick", searching=0.3))


def record_of(unit):
    outcome = json.loads(json.dumps(statements.check_statement(*unit.job.args))) if unit.job else None
    return unit.findings(outcome)[0].record


def lemma(text: str, label: str = "") -> str:
    return "\\begin{lemma}" + (rf"\label{{{label}}}" if label else "") + f" {text} \\end{{lemma}}\n"


@pytest.fixture
def last(tmp_path, monkeypatch):
    """The record of a document's last statement, with no search for repairs."""
    monkeypatch.setattr(statements, "_repairs", lambda *_: {"repairs": []})
    return lambda body: record_of(units_of(tmp_path, body if r"\begin{lemma}" in body else lemma(body))[-1])


@pytest.fixture(scope="module")
def note():
    return {unit.ids[0]: record_of(unit) for unit in statement_units(read_paper(NOTE), Budget())}


@pytest.mark.slow
def test_the_note(note):
    assert {name: record.get("verdict") for name, record in note.items()} == {
        "lem:young": "proved",
        "lem:log": "refuted",
        "lem:trace": "proved",
        "prop:minimizers": None,
        "lem:distance": "proved",
        "thm:convex": "proved",
        "thm:strong": "refuted",
        "thm:sharp": None,
    }
    assert note["lem:young"]["location"] == {"file": "main.tex", "line": 31}
    assert "well conditioned" in note["thm:sharp"]["reason"]
    assert note["thm:sharp"]["needs_input"]
    assert not note["prop:minimizers"]["needs_input"]


@pytest.mark.slow
def test_repairs_are_in_the_authors_notation(note):
    assert note["lem:log"]["mends"][0]["after"] == r"If $x \ge 0$, then"
    square = note["thm:strong"]["mends"][0]
    assert square["after"] == square["before"].replace(r"\norm{x_0 - \xs}", r"\norm{x_0 - \xs}^2") != square["before"]


@pytest.mark.slow
def test_a_factor_goes_where_an_author_would_put_it(tmp_path):
    text = r"Let $f$ be $\mu$-strongly convex with minimizer $x^*$. For all $x$, $f(x) - f(x^*) \ge \mu \|x - x^*\|^2$."
    first, *others = record_of(units_of(tmp_path, lemma(text))[0])["mends"]
    assert first["after"] == first["before"].replace(r"\ge \mu", r"\ge \frac{\mu}{2}") != first["before"]
    assert r"\mu < 0" not in [each["after"] for each in others]


@pytest.mark.parametrize(("last_part", "verdict"), [(r"$\eta > 0$", "proved"), ("$t > 1$", None)])
def test_a_range_ends_before_a_formula_about_other_letters(last, last_part, verdict):
    text = rf"Suppose $\|g_t\| \le G$ for all $t$ and {last_part}. Then $\sum_{{t=1}}^T \eta \|g_t\|^2 \le \eta T G^2$."
    assert last(text).get("verdict") == verdict


@pytest.mark.parametrize("name", ["lem:young", "lem:log"])
@pytest.mark.slow
def test_records_replay(note, name):
    assert not replay(note[name], Budget()).fault


SQUARES = r"$2ab \le a^2 + b^2$"
ROOT = r"$x^2 \ge x$"  # true from 1 on
YOUNG = r"$2\langle u, v \rangle \le \|u\|^2 + \|v\|^2$"
LARGE = r"\begin{assumption}\label{large} $x \ge 1$. \end{assumption}"
HALVING = r"""\begin{algorithm}\caption{Halving}\label{half}\begin{algorithmic}
\Require $x_0 > 0$ \For{$k = 0, 1, \dots$} %s \EndFor \end{algorithmic}\end{algorithm}"""
HALVES = lemma(r"The iterates of Algorithm~\ref{half} satisfy $x_{k+1} \le x_k / 2$ for all $k \ge 0$.")
DESCENT = r"$f(x_{k+1}) \le f(x_k)$ for all $k \ge 0$."
UPDATE = r"Gradient descent takes the steps $x_{t+1} = x_t - \eta \nabla f(x_t)$." + "\n\n"

# Each is proved, and its near miss gets no verdict.
PROVED = {
    "dropped hypothesis": (
        rf"Let $a$ and $b$ be admissible in the sense of \cite{{k}}. Then {SQUARES}.",
        rf"Let $a$ and $b$ be commuting operators. Then {SQUARES}.",
    ),
    "complex": (rf"For all $a, b \in \R$, {SQUARES}.", rf"For all $a, b \in \mathbb{{C}}$, {SQUARES}."),
    "negation": (rf"For $x \ge 1$ it holds that {ROOT}.", rf"For $x \ge 1$ it never holds that {ROOT}."),
    "equivalence": (rf"{ROOT} if $x \ge 1$.", rf"{ROOT} if and only if $x \ge 1$."),
    "existence": (rf"For every $x \ge 1$ we have {ROOT}.", rf"There exists $x \ge 1$ such that {ROOT}."),
    "alternatives": (rf"If $x \ge 1$ and $x \le 2$, then {ROOT}.", rf"If $x \ge 1$ or $x$ is nice, then {ROOT}."),
    "items": (
        rf"Let $x \ge 1$. Then \begin{{enumerate}} \item {ROOT}; \item $x^3 \ge x$. \end{{enumerate}}",
        rf"Let $x \ge 1$. Then \begin{{enumerate}} \item {ROOT}; \item $x$ is nice. \end{{enumerate}}",
    ),
    "one of the items": (
        rf"Assume that \begin{{itemize}} \item $x \ge 1$, \item $x$ is nice. \end{{itemize}} Then {ROOT}.",
        rf"Assume one of \begin{{itemize}} \item $x \ge 1$, \item $x$ is nice. \end{{itemize}} Then {ROOT}.",
    ),
    "second conclusion": (
        rf"We have {ROOT} for $x \ge 1$ and $(x + y)^2 + (x - y)^2 \ge x^2 + y^2 - 1$.",
        rf"We have {ROOT} for $x \ge 1$ and $(x + y)^2 + (x - y)^2 \ge x^2 + y^2 + G(x)$.",
    ),
    "fresh hypotheses": (
        rf"Suppose $x \ge 1$. Then {ROOT}. Suppose also $x \le 3$. Then $x^2 \le 3x$.",
        rf"Suppose $x \ge 1$. Then {ROOT}. Suppose $x \le 3$. Then $x^2 \le 3x$.",
    ),
    "a display with words": (
        r"\begin{align} x^2 &\ge x \quad \text{for all } x \ge 1, \tag{A} \\ \intertext{and} y^2 &\ge 0. \end{align}",
        r"\begin{align} x^2 &\ge x \quad \text{for some nice } x. \end{align}",
    ),
    "one index": (
        r"Suppose that $a_k \le 1$ for all $k \ge 0$. Then $a_0 \le 1$.",
        r"Let $k \ge 0$ be such that $a_k \le 1$. Then $a_0 \le 1$.",
    ),
    "a sure bound": (
        r"Let $X$ be a random variable with $X \le 1$ always. Then $\mathbb{E}[X] \le 1$.",
        r"Let $X$ be a random variable with $X \le 1$ often. Then $\mathbb{E}[X] \le 1$.",
    ),
    "an infimum": (
        r"Let $f$ be differentiable, with $f^* = \inf_x f(x)$. Then $f(y) \ge f^*$.",
        r"Let $f$ be differentiable, with $f^* = \inf_{x \in C} f(x)$. Then $f(y) \ge f^*$.",
    ),
    "a function's definition": (
        r"For $x > 0$, define $h(x) = x^2 + x$. Then $h(x) \ge x$.",
        r"For $x > 0$, define $h(x) = G(x) + x$. Then $h(x) \ge x$.",
    ),
    "a general norm": (
        rf"Let $\|\cdot\|$ denote the Euclidean norm. {lemma(f'For all $u, v$, {YOUNG}.')}",
        rf"Let $\|\cdot\|$ denote an arbitrary norm. {lemma(f'For all $u, v$, {YOUNG}.')}",
    ),
    "a domain": (
        r"Let $f \colon \R^d \to \R$. If $f$ is convex and $y$ minimizes $f$, then $f(y) \le f(x)$.",
        r"Let $f \colon [0, 1] \to \R$. If $f$ is convex and $y$ minimizes $f$, then $f(y) \le f(x)$.",
    ),
    "a constant": (r"We have $e > 2$.", r"Let $e$ be the error of the method. Then $e > 2$."),
    "a matrix from earlier": (
        rf"Let $a$ and $b$ be real numbers. {lemma(SQUARES)}",
        rf"We study the matrices $a$ and $b$. {lemma(SQUARES)}",
    ),
    "a logarithm": (
        r"All logarithms are natural. " + lemma(r"If $x > 0$, then $\log x \le x - 1$."),
        r"All logarithms are to base 2. " + lemma(r"If $x > 0$, then $\log x \le x - 1$."),
    ),
    "bold type": (
        r"Let ${\bf x} \in \R^d$. Then $\|{\bf x}\|^2 = \langle \mathbf{x}, \bm x \rangle$.",
        r"Let ${\bf x} \in \R^d$. Then $\|{\bf x}\|^2 = \langle x, x \rangle$.",
    ),
    "a cited assumption": (
        LARGE + lemma(rf"Under Assumption~\ref{{large}}, {ROOT}."),
        LARGE + lemma(rf"Under Assumption~\ref{{large}}, {ROOT}.") + lemma(rf"If $x > 0$, then {ROOT}."),
    ),
    "a standing assumption": (
        rf"Throughout, we assume that $x \ge 1$. {lemma(ROOT)}",
        rf"For example, suppose that $x \ge 1$. {lemma(ROOT)}",
    ),
    "a symbol that is bound again": (
        rf"Throughout this section, we assume that $x \ge 1$. {lemma(ROOT)}",
        rf"Throughout this section, we assume that $x \ge 1$. {lemma(f'For all $x > 0$, {ROOT}.')}",
    ),
    "another section": (
        rf"\section{{A}} In this section we assume $x \ge 1$. {lemma(ROOT)}",
        rf"\section{{A}} In this section we assume $x \ge 1$. \section{{B}} {lemma(ROOT)}",
    ),
    "a stale definition": (
        r"Let $c = 2$. " + lemma(r"If $x \ge 0$, then $cx \ge x$."),
        r"Let $c = 2$. Now let $c$ be the least capacity. " + lemma(r"If $x \ge 0$, then $cx \ge x$."),
    ),
    "a cited equation": (
        r"Consider \begin{equation}\label{e} x \ge 1. \end{equation}" + lemma(rf"If \eqref{{e}} holds, then {ROOT}."),
        r"Consider \begin{equation}\label{e} x \ge 1. \end{equation}" + lemma(rf"If \eqref{{e}} fails, then {ROOT}."),
    ),
    "another statement's hypotheses": (
        lemma(r"If $x \ge 1$, then $x^3 \ge 1$.", "a") + lemma(rf"Under the assumptions of Lemma~\ref{{a}}, {ROOT}."),
        lemma(r"If $x \ge 1$, then $x^3 \ge 1$.", "a") + lemma(rf"Unlike in Lemma~\ref{{a}}, {ROOT}."),
    ),
    "an algorithm": (
        HALVING % r"\State $x_{k+1} \gets x_k / 2$" + HALVES,
        HALVING % r"\If{$x_k > 1$} \State $x_{k+1} \gets x_k / 2$ \EndIf" + HALVES,
    ),
    "a method by name": (
        UPDATE + lemma(rf"If $f$ is $L$-smooth, then gradient descent with step size $1/L$ satisfies {DESCENT}"),
        UPDATE + lemma(rf"If $f$ is $L$-smooth, then mirror descent with step size $1/L$ satisfies {DESCENT}"),
    ),
}


@pytest.mark.parametrize(("body", "near_miss"), PROVED.values(), ids=PROVED)
def test_a_proof_is_of_what_the_author_meant(last, body, near_miss):
    assert last(body).get("verdict") == "proved", last(body)
    assert "verdict" not in last(near_miss), last(near_miss)["statement"]


FALSE = lemma(rf"If $x > 0$, then {ROOT}.")
VARIANCES = lemma(
    r"Let $X$ and $Y$ be random variables. Then $\mathrm{Var}(X + Y) \le \mathrm{Var}(X) + \mathrm{Var}(Y)$."
)
NEVER_REFUTED = {
    "independence said earlier": "The samples $X$ and $Y$ are drawn independently. " + VARIANCES,
    "independence by custom": r"Let $s_1, \dots, s_n$ be Rademacher random variables. "
    r"Then $\mathbb{E} |\sum_{i=1}^n s_i| \le \sqrt{n}$.",
    "a minimum with no range": r"Let $a, b > 0$. Then $\min_\eta (a/\eta + b \eta) = 2\sqrt{ab}$.",
    "a direction with two indices": r"Let $f$ be $L$-smooth and $x_{t+1} = x_t - \eta g_{t,i}$, where "
    r"$\mathbb{E}_t[g_{t,i}] = \nabla f(x_t)$ and $\mathbb{E}_t \|g_{t,i}\|^2 \le 1$. "
    r"Then $\mathbb{E}[f(x_{t+1})] \le \mathbb{E}[f(x_t)]$.",
    "an unread hypothesis": rf"If $x > 0$ is large in our sense, then {ROOT}.",
    "a footnote": rf"If $x > 0$\footnote{{And large.}}, then {ROOT}.",
    "an unread part": rf"If $x > 0$, then {ROOT}. Moreover, $x$ is nice.",
    "a standing assumption": "Throughout, $x$ is large. " + FALSE,
    "a convention with no symbol": "We assume that all numbers are integers. " + FALSE,
    "an assumption that is not cited": LARGE + lemma(r"Under Assumption~\ref{large}, $x > 0$.") + FALSE,
    "one term": r"If $a_k \le 1$ for some $k \ge 0$, then $a_2 \le b$.",
    "an earlier definition": "The ratio $x = 1 + t^2$ matters here. " + FALSE,
    "a missing file": r"\input{setting}" + FALSE,
    "a claim in a proof": rf"\begin{{proof}} {FALSE} \end{{proof}}",
    "a corollary": lemma(r"If $x \ge 1$, then $x^3 \ge 1$.") + FALSE.replace("lemma", "corollary"),
    "a further hypothesis": lemma(r"If $x \ge 1$, then $x^3 \ge 1$.") + FALSE.replace("If", "If in addition"),
    "a symbol from nowhere": r"If $x > 0$, then $x \le c$.",
    "a positive constant": r"For all $c$ and $x \ge 1$, we have $cx \ge c$.",
    "a count": r"For all $n \ge 0$, we have $n^2 \ge n$.",
    "two moduli": r"Let $\mu, L > 0$. Then $\mu / L \le 1$.",
    "iterates of no method": r"If $x_0 > 0$, then $x_1 \le x_0$.",
    "an overwritten variable": HALVING % r"\State $x \gets x / 2$" + HALVES,
    "a title": rf"[For large $x$] If $x > 0$, then {ROOT}.",
    "an afterthought": FALSE + "Here $x$ is an integer.",
    "a hidden constant": r"Let $n \ge 1$ and $d \ge 1$. Then $nd = O(n)$.",
    "an iterated logarithm": r"Let $k \ge 2$. Then $\log^{(k)}(2) \le 0$.",
    "some value": rf"For some $x > 0$, we have {ROOT}.",
    "a probability": rf"If $x > 0$, then {ROOT} with high probability.",
    "a point with no value": r"For all $x \ge 0$, we have $x / x \le 1$.",
}


@pytest.mark.parametrize("body", NEVER_REFUTED.values(), ids=NEVER_REFUTED)
def test_nothing_is_refuted_in_doubt(last, body):
    assert "verdict" not in last(body), last(body)["statement"]


@pytest.mark.parametrize(
    "body",
    [
        FALSE,
        VARIANCES,
        r"Let $a > 0$. Then $\min_x (x^2 + a x) = 0$.",
        "Throughout, $y$ is large. " + FALSE,
        r"\begin{assumption} $x \le 5$. \end{assumption}" + lemma(rf"For all $x > 0$, {ROOT}."),
        r"For all $c \in \R$ and $x \ge 1$, we have $cx \ge c$.",
        rf"Let $x > 0$. Then $x^2 \ge 0$ and {ROOT}.",
    ],
)
def test_a_statement_that_was_wholly_read_is_refuted(last, body):
    assert last(body).get("verdict") == "refuted", last(body)


def test_a_fault_in_gathering_costs_one_statement(tmp_path, monkeypatch):
    gather = Gatherer.conclusions
    monkeypatch.setattr(Gatherer, "conclusions", lambda self, block: 1 / 0 if block.label else gather(self, block))
    units = units_of(tmp_path, lemma("It is so.", "faulty") + lemma("It is nice."))
    faulty, other = (finding.record for finding, _ in PaperCheck(read_paper(tmp_path / "main.tex"), units).listing())
    assert "ZeroDivisionError" in faulty["cut_short"]
    assert "cut_short" not in other


def test_a_clause_is_no_pattern(last):
    assert "verdict" not in last(r"\lots Let $y > 0$. Then $x \le y$ (with $i = 1$, for $j \in [d]$ and $n = d^2$).")


@pytest.mark.parametrize(
    "body",
    [
        r"Let $a > 0$, then for any $x \in \R$ \[ %s \] More generally, we have for all $t > 1$ \[ t \le t^2. \]",
        r"For any $x > 0$ \[ %s \] and we have \[ x^2 \ge 0. \]",
        r"For any $x > 0$, $%s$ and we have $x^2 \ge 0$.",
        r"For any $x > 0$, \[ %s \] and if $x > 1$, then $x^2 \ge 1$.",
        r"We have $y^2 \ge 0$ for all $y > 0$ \[ %s \]",
    ],
)
def test_a_conclusion_is_never_left_out_as_a_hypothesis(last, body):
    assert last(body % r"x^2 + 3 x + 7 \le \foo{x} - 3 x^2").get("verdict") not in ("proved", "survived")


def test_has_is_not_taken_for_as(last):
    assert last(r"For all $x > 0$, one has $x + 1/x \ge 2$.")["verdict"] == "proved"


def test_what_was_and_was_not_checked_is_said(last):
    assert last(PROVED["items"][1])["reason"].startswith('part 1 is proved; for part 2 of 2, restate "$x$ is nice"')
    assert last(PROVED["dropped hypothesis"][0])["unread"] == ["$a$ and $b$ be admissible in the sense of [citation]"]
    assert r'given "$x \ge 1$" from the earlier text' in last(PROVED["a standing assumption"][0])["message"]


def test_ids_are_unique_and_jobs_hold_no_place(tmp_path):
    first = units_of(tmp_path, lemma(ROOT, "a") + lemma(ROOT, "a") + lemma(ROOT).strip() + lemma(ROOT))
    assert [unit.ids for unit in first] == [("a",), ("a (2)",), ("main.tex:7",), ("main.tex:7 (2)",)]
    moved = units_of(tmp_path, "Some words.\n\n\n" + lemma(ROOT, "b"))
    assert repr(moved[0].job) == repr(first[0].job)


@pytest.mark.parametrize("body", ["Let " + "$x > 0$ and " * 1000 + ROOT, r"\begin{itemize} \item " * 700 + ROOT])
def test_a_statement_past_the_limits_is_unchecked(last, body):
    assert last(body)["reason"] == "it has more than 150 formulas, or 10 lists"


def test_a_stopped_job_leaves_its_statement_unchecked(tmp_path):
    (finding,) = units_of(tmp_path, FALSE)[0].findings(Failure("undecided", "out of time"))
    assert "verdict" not in finding.record
    assert "out of time" in finding.record["reason"]


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        (r"f is convex on $\mathbb{R}^n$", r"$f \colon \mathbb{R}^n \to \mathbb{R}$ is convex"),
        (r"function f is $\mu$ strongly convex", r"f is $\mu$-strongly convex"),
        (r"the objective function f is $L$-gradient Lipschitz", "f is $L$-smooth"),
        ("f is convex and attains its minimum at $y$", "f is convex, and $y$ minimizes $f$"),
        ("f is convex, and $y$ is any optimizer of $f$", "f is convex, and $y$ minimizes $f$"),
    ],
)
def test_synonyms(said, meant):
    claims = [read_table({"id": "a", "shows": r"f(y) \le f(x) + \|x\|", "given": [text]}) for text in (said, meant)]
    assert claims[0].tasks[""].statement.to_json() == claims[1].tasks[""].statement.to_json()


def test_synonyms_about_chance():
    said = ["X is a random variable with finite expectation and variance", r"X \le 1"]
    claims = [
        read_table({"id": "a", "shows": r"\mathbb{E}[X] \le 1", "given": given})
        for given in (said, ["X is a random variable drawn from some distribution", r"X \le 1"])
    ]
    assert claims[0].tasks[""].statement.to_json() == claims[1].tasks[""].statement.to_json()


def test_a_function_on_a_smaller_set_is_not_read():
    assert read_table({"id": "a", "shows": r"f(y) \le f(x)", "given": [r"f is convex on $\mathbb{R}^n_+$"]}).problem


@pytest.mark.parametrize(
    ("link", "is_proved"),
    [("Moreover,", True), ("In any case,", False), ("Moreover, regardless of the size of $x$,", False)],
)
def test_a_later_conclusion_may_lift_a_condition(last, link, is_proved):
    record = last(lemma(rf"Let $x \ge 0$. If $x \le 1$, then $x^2 \le x$. {link} we have $x^3 \le x$."))
    assert (record.get("verdict") == "proved") is is_proved
