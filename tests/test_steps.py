"""The steps of a proof: what follows, its near miss, what is in scope, and which slips are found."""

import copy

import pytest

from verify.exact.algebra import Rejected
from verify.readers.paper.reading import read_paper
from verify.replay.steps import recheck_step
from verify.run.budget import Budget
from verify.run.paper.steps import step_units
from verify.typos.steps.chain import check_chain

PASSING = ("proved", "survived")


@pytest.fixture
def check(tmp_path):
    def records(proof, statement="It holds.", before=""):
        (path := tmp_path / "main.tex").write_text(
            f"\\newtheorem{{lemma}}{{Lemma}}\\begin{{document}}\n{before}\n\n"
            f"\\begin{{lemma}} {statement} \\end{{lemma}}\n\\begin{{proof}}\n{proof}\n\\end{{proof}}\n\\end{{document}}"
        )
        units = step_units(read_paper(path), Budget())
        return [each.record for unit in units for each in unit.findings(unit.job and check_chain(*unit.job.args))]

    return records


def verdicts(records):
    return [record.get("verdict") for record in records]


SMOOTH = (
    r"Let $f$ be convex and $L$-smooth, let $\eta > 0$, and let $x_{k+1} = x_k - \eta \nabla f(x_k)$. Then it holds."
)
MATRICES = r"Let $A, B \in \mathbb{R}^{n \times n}$. Then it holds."
POSITIVE = r"Let $a > 0$ and $b > 0$. Then it holds."
# A step that follows, with ⟦the right piece¦a wrong one⟧.
STEPS = [
    (r"(a + b)^2 = a^2 + ⟦2¦3⟧ab + b^2", ""),
    (r"\frac{1}{t} - \frac{1}{t+1} = \frac{1}{t(t⟦+¦-⟧1)}", ""),
    (r"\|x - y\|^2 = \|x\|^2 ⟦-¦+⟧ 2 x^\top y + \|y\|^2", ""),
    (r"\|x + y\|_⟦2¦1⟧^2 \cdot 2 = 2\|x\|_⟦2¦1⟧^2 + 4\langle x, y \rangle + 2\|y\|_⟦2¦1⟧^2", ""),
    (r"2\langle x, y \rangle \le \rho \|x\|^2 + \frac{1}{⟦¦2⟧\rho} \|y\|^2", r"Let $\rho > 0$. Then it holds."),
    (r"\langle x, y \rangle \le \|x\|_1 \|y\|_⟦\infty¦0⟧", ""),
    (r"\|x - z\| \le \|x - y\| ⟦+¦-⟧ \|y - z\|", ""),
    (r"\|Ax\| ⟦\le¦\ge⟧ \|A\| \|x\|", MATRICES),
    (r"(AB)^\top x = ⟦B^\top A^\top¦A^\top B^\top⟧ x", MATRICES),
    (r"(A + B)^2 = A^2 + AB + ⟦BA¦AB⟧ + B^2", MATRICES),
    (r"\operatorname{tr}(AB) + 1 = 1 + \operatorname{tr}(⟦BA¦B⟧)", MATRICES),
    (r"A - B \preceq 2A - ⟦2¦3⟧B", r"Let $B \preceq A$. Then it holds."),
    (r"\frac{4}{a^2 (G + 1)^2} = \Big(\frac{2}{a⟦¦^2⟧ (G + 1)}\Big)^2", ""),
    (r"\sqrt{x^2} + 1 = ⟦|x|¦x⟧ + 1", ""),
    (r"\log(ab) + 1 = \log a + \log b + ⟦1¦2⟧", POSITIVE),
    (r"\exp(-\log 1/\delta) + 1 = \delta⟦¦^2⟧ + 1", r"Let $\delta > 0$. Then it holds."),
    (r"2\log n/n = ⟦\frac{2}{n} \log n¦0⟧ + u - u", ""),
    (r"\min_q g(q) + r_T^q = ⟦¦2⟧r_T^q + \min_q g(q)", ""),
    (r"2(u_j + v_j) = 2u_j + ⟦2¦⟧v_j \ j = 1, \dots, k", ""),
    (r"1 + \sqrt{a + b} ⟦\le¦\ge⟧ 1 + \sqrt{a} + \sqrt{b}", POSITIVE),
    (r"2(1 - \mu)^n \le 2e^{-⟦¦2⟧\mu n}", r"Let $\mu \le 1$ and $n \ge 0$. Then it holds."),
    (r"\sum_{t=1}^T (u_t - u_{t+1}) = u_1 - u_{T⟦+1¦⟧}", ""),
    (r"\sum_{i=1}^n (u_i + c) = ⟦n¦⟧c + \sum_{j=1}^n u_j", ""),
    (r"\sum_{i=1}^n u_i v_i + 1 = 1 + \sum_{i=1}^n v_i ⟦¦\sum_{i=1}^n⟧ u_i", ""),
    (r"(1 - \rho) \sum_{k=0}^{n} \rho^k = 1 - \rho^{n⟦+1¦⟧}", ""),
    (r"\Big\| \sum_{i=1}^n x_i \Big\|^2 \le ⟦n¦⟧ \sum_{i=1}^n \|x_i\|^2", ""),
    (r"\int_0^1 t \|x\|^2 \, dt = \frac{1}{⟦2¦3⟧} \|x\|^2", ""),
    (r"\mathbb{E}[⟦\eta¦Y⟧ X] + 1 = ⟦\eta¦Y⟧ \mathbb{E}[X] + 1", ""),
    (r"(\mathbb{E}[X])^2 ⟦\le¦\ge⟧ \mathbb{E}[X^2]", ""),
    (r"2 \Pr(|X| \ge t) \le \frac{⟦2¦1⟧}{t} \mathbb{E}|X|", r"Let $t > 0$. Then it holds."),
    (r"\sup_w (g(w) + h(w)) ⟦\le¦\ge⟧ \sup_w g(w) + \sup_w h(w)", ""),
    (r"\|\beta u + (1 - \beta) v\|^2 \le \beta \|u\|^2 + (1 - \beta) \|v\|^2", r"Let $\beta \in [0, ⟦1¦2⟧]$. Then so."),
    (r"\sum_{t=1}^T \frac{1}{\sqrt{t}} \le ⟦2¦⟧ \sqrt{T}", ""),
    (r"2 u_n \le 2 \rho^{n⟦¦+1⟧} u_0", r"Let $\rho > 0$ and $u_{k+1} \le \rho u_k$ for all $k \ge 0$. Then so."),
    (r"f(x) - f(y) ⟦\le¦\ge⟧ \langle g, x - y \rangle", r"Let $g \in \partial f(x)$. Then it holds."),
    (r"2 g(x + y) = ⟦g(y + x) + g(x + y)¦2g(x) + 2g(y)⟧", ""),
    (r"\foo{x} + \foo{x} = 2 \foo{⟦x¦y⟧}", ""),
    (r"\sum_{i=1}^n a_i b_i \le \sqrt{\sum_{i=1}^n a_i^2} \sqrt{\sum_{j=1}^{⟦n¦n-1⟧} b_j^2}", ""),
    (r"\sum_{i \in S} |a_i| |b_i| \le \sqrt{\sum_{i \in S} a_i^2 \cdot \sum_{i \in ⟦S¦V⟧} b_i^2}", ""),
    (r"\mathbb{E}[XY]^2 \le \mathbb{E}[X^2] \mathbb{E}[Y⟦^2¦⟧]", ""),
    (r"\mathbb{E}\Big\|\sum_{i=1}^n g_i\Big\|^2 \le ⟦n¦⟧ \sum_{i=1}^n \mathbb{E}\|g_i\|^2", ""),
    (r"\sum_{t=1}^T t^{-2} ⟦\le¦\ge⟧ \sum_{t=1}^\infty t^{-2}", ""),
    (r"\sum_{h \in H} 2 e^{-n} = 2|⟦H¦S⟧| e^{-n}", ""),
    (r"\mathbb{E}[\mathbb{1}_{\{X > t\}}] + 1 = \Pr(X ⟦>¦\ge⟧ t) + 1", ""),
    (r"\Pr(|X| \ge t) \le \Pr(X \ge t) + \Pr(X ⟦\le¦\ge⟧ -t)", ""),
    (r"\Pr(X \ge t) \le e^{-\lambda t} \mathbb{E}[e^{\lambda X}]", r"Let $\lambda ⟦>¦<⟧ 0$. Then it holds."),
    (r"\Pr(|X| \ge t) \le \frac{\mathbb{E}[X^2]}{⟦¦2⟧t^2}", r"Let $t > 0$. Then it holds."),
    (
        r"2 \sum_{j=1}^n |A_{ij}| = 2 \sum_{j=1}^n A_{ij}",
        r"Let $A$ be a matrix with $A_{i⟦j¦i⟧} > 0$ for all $i⟦, j¦⟧$. Then it holds.",
    ),
    (r"(1 + \sqrt{2}) \|x\|^2 \le ⟦2.42¦2.41⟧ \|x\|^2", ""),
    (r"2 \prod_{i=1}^n e^{X_i} = 2 \exp\Big(\sum_{i=⟦1¦2⟧}^n X_i\Big)", ""),
    (r"2 x^\frac{1}{2} x^\frac1⟦2¦3⟧ = x + x", ""),
    (r"f(x_{k+1}) \le f(x_k) - \eta \Big(1 - \frac{L \eta}{⟦2¦4⟧}\Big) \|\nabla f(x_k)\|^2", SMOOTH),
    (r"f\Big(\frac{1}{n} \sum_{i=1}^n y_i\Big) ⟦\le¦\ge⟧ \frac{1}{n} \sum_{i=1}^n f(y_i)", SMOOTH),
]


def spelt(template, choice):
    pieces = template.replace("⟧", "⟦").split("⟦")
    return "".join(piece.split("¦")[choice] if n % 2 else piece for n, piece in enumerate(pieces))


@pytest.mark.parametrize(("template", "statement"), STEPS)
def test_a_step_follows_and_its_near_miss_does_not(check, template, statement):
    (right,), (wrong,) = (check(rf"We have \[ {spelt(template, n)} \]", spelt(statement, n)) for n in (0, 1))
    assert right.get("verdict") == "proved"
    recheck_step(right)
    assert wrong.get("verdict") not in PASSING


@pytest.mark.parametrize("over", [r"\int_{-1}^{1} %s g(t) dt", r"\max_{t \in [-2, 1]} %s"])
def test_the_sign_of_a_letter_is_not_that_of_a_variable_of_the_same_name(check, over):
    (record,) = check(rf"We have \[ {over % '|t|'} = {over % 't'} \]", "Let $t > 0$. Then it holds.")
    assert record.get("verdict") != "proved"
    assert "throughout its range" in str(record)


GOAL = r"We have \[ 2 g(x) + 1 \le 2 h(x) + 1 \]"


@pytest.mark.parametrize(
    ("proof", "statement", "before", "follows"),
    [
        (GOAL, r"Assume that $g(x) \le h(x)$. Then it holds.", "", True),
        (GOAL, r"If $g(x) \le h(x)$, then it holds.", "", True),
        (GOAL, r"For all $x$, \[ g(x) \le h(x). \]", "", False),
        (GOAL, r"If $x > 0$, then $g(x) \le h(x)$.", "", False),
        (rf"Note that $g(x) \le h(x)$. {GOAL}", "", "", True),
        (rf"{GOAL} since $g(x) \le h(x)$.", "", "", True),
        (rf"{GOAL} and therefore $g(x) \le h(x)$.", "", "", False),
        (rf"We must show that $g(x) \le h(x)$. {GOAL}", "", "", False),
        (rf"It is not true that $g(x) \le h(x)$. {GOAL}", "", "", False),
        (rf"Case 1: $g(x) \le h(x)$. This is easy. Case 2: the rest. {GOAL}", "", "", False),
        (GOAL, "", r"\begin{proof} Note that $g(x) \le h(x)$. \end{proof}", False),
        (r"We have \[ 2\|\nabla f(y)\| = \|\nabla f(y)\| \]", "", r"We stop if $\nabla f(x) = 0$.", False),
        (r"We have \[ 2\|\nabla f(y)\| = \|\nabla f(y)\| \]", r"Let $\nabla f(x) = 0$. Then it holds.", "", False),
        (r"We have \[ 2 g(y) = 2y^2 \]", "", r"Define $g(x) = x^2$.", True),
        (rf"{GOAL} which shows that $g(x) \le h(x)$.", "", "", False),
        (rf"First suppose that $g(x) \le h(x)$. Next suppose otherwise. {GOAL}", "", "", False),
        (rf"The bound $g(x) \le h(x)$ fails in general. {GOAL}", "", "", False),
        (r"We have \[ 2u - 2v = 0 + 0 \]", "Let $u = O(n)$ and $v = O(n)$. Then it holds.", "", False),
        (r"Let $x = x + y$. We have \[ 2y + 1 = 1 + 3y \]", "", "", False),
        (
            r"We have \[ 2f(y) \ge 2f(x) + 2\langle \nabla f(x), y - x \rangle \]",
            r"Let $f$ be convex. Then so.",
            "",
            True,
        ),
        (r"We have \[ 2f(y) \ge 2f(x) + 2\langle \nabla f(x), y - x \rangle \]", r"Then $f$ is convex.", "", False),
    ],
)
def test_only_what_is_in_force_is_a_premise(check, proof, statement, before, follows):
    assert (verdicts(check(proof, statement, before))[-1] in PASSING) is follows


SQUARE = r"(A + B)^2 = A^2 + 2AB + B^2"
TANGENT = r"2f(y) \ge 2f(x) + 2\langle \nabla f(x), y - x \rangle"
EXPANDED = r"\|x + y\|^2 = \|x\|^2 + 2\langle x, y \rangle + \|y\|^2"
PULLED_OUT = r"\mathbb{E}[\eta_t \|g_t\|^2] = \eta_t \mathbb{E}[\|g_t\|^2]"
OVER_A_SET = r"\mathbb{E}\Big[\sum_{i \in S} X_i\Big] = \sum_{i \in S} \mathbb{E}[X_i]"
UP_TO_A_TIME = r"\mathbb{E}\Big[\sum_{i=1}^N X_i\Big] = \sum_{i=1}^N \mathbb{E}[X_i]"
SUMMED = r"\sum_{k=1}^n u_k \le \sum_{k=1}^n v_k"


@pytest.mark.parametrize(
    ("step", "template"),
    [
        (SQUARE, r"Let $A$ and $B$ be ⟦numbers¦$d \times d$ matrices⟧."),
        (r"x^\top A y + 1 = y^\top A x + 1", "Let $A$ be a ⟦¦non-⟧symmetric matrix."),
        (r"|z + 1|^2 = z^2 + 2z + 1", r"Let $z \in \mathbb{⟦R¦C⟧}$."),
        (TANGENT, "Let $f$ be $L$-smooth and ⟦¦let the constraint set be ⟧convex."),
        (TANGENT, "Let $f$ be ⟦convex¦neither convex nor concave⟧."),
        (EXPANDED, r"Let $\|\cdot\|$ be ⟦the Euclidean¦a⟧ norm."),
        (PULLED_OUT, r"Let $\eta_t = 1/\sqrt{⟦t¦\sum_{s=1}^t \|g_s\|^2⟧}$."),
        (PULLED_OUT, r"Let $\eta_t$ be ⟦given¦chosen by line search⟧."),
        (SUMMED, r"Assume that $u_k \le v_k$ for all $k \ge ⟦1¦K⟧$."),
        (SUMMED, r"Assume that ⟦¦with probability $p$, ⟧$u_k \le v_k$ for all $k$."),
        (SUMMED, r"Assume that $u_k \le v_k$⟦ for all $k$¦⟧."),
        (SUMMED, r"Let $k$ be ⟦any index, and let $u_k \le v_k$ for all $k$¦the first index with $u_k \le v_k$⟧."),
        (r"\mathbb{E}[\lambda X] = \lambda \mathbb{E}[X]", r"Let $\lambda$ be ⟦given¦drawn from $[0, 1]$⟧."),
        (OVER_A_SET, r"Let $S$ be a ⟦¦random ⟧subset of $[n]$."),
        (OVER_A_SET, r"Let $S$ be the ⟦set of vertices¦mini-batch⟧."),
        (UP_TO_A_TIME, r"Let $N$ be the number of rounds⟦¦ until it stops⟧."),
        (UP_TO_A_TIME, r"Let $N = ⟦2 m¦\min\{t : X_t > 1\}⟧$."),
        (TANGENT, r"Let $a > 0$. ⟦Let $f$ be¦We have $a \le b$. If moreover $f$ is⟧ convex⟦¦, then $a \le c$⟧."),
        (r"2\log(1 + x) \le 2x", r"Let $x > 0$. All logarithms are ⟦natural, to base $e$¦to base 2⟧."),
        (SQUARE, r"Let $A$ be the ⟦radius¦Hessian⟧ and $B$ the ⟦width¦preconditioner⟧."),
    ],
)
def test_what_the_statement_says_of_a_letter_is_heeded(check, step, template):
    right, wrong = (check(rf"We have \[ {step} \]", f"{spelt(template, n)} Then it holds.") for n in (0, 1))
    assert verdicts(right) == ["proved"]
    assert verdicts(wrong) != ["proved"]


@pytest.mark.parametrize(
    "template",
    [
        rf"Let $k \ge ⟦1¦k_0⟧$. Then $u_k \le v_k$. Hence \[ {SUMMED} \]",
        rf"Let $k \in ⟦[n]¦S⟧$. Then $u_k \le v_k$. Hence \[ {SUMMED} \]",
        rf"Fix ⟦any¦a suboptimal⟧ arm $k$. Then $u_k \le v_k$. Hence \[ {SUMMED} \]",
        rf"Let $k$ be ⟦an arbitrary¦a synchronization⟧ step. Then $u_k \le v_k$. Hence \[ {SUMMED} \]",
        r"Let $\mathbb{E}[g(w)] \le h(w)$ for all $w$. Then \[ 2\mathbb{E}[g(⟦u¦\hat u⟧)] \le 2h(⟦u¦\hat u⟧) \]",
        r"We have \[ \mathbb{E}\Big[\sum_{i \in ⟦S¦S_t⟧} X_i\Big] = \sum_{i \in ⟦S¦S_t⟧} \mathbb{E}[X_i] \]",
    ],
)
def test_what_holds_of_any_is_not_what_holds_of_a_chosen_one(check, template):
    assert [verdicts(check(spelt(template, n)))[-1] == "proved" for n in (0, 1)] == [True, False]


def test_a_note_under_a_brace_stays_in_its_display(check):
    proof = r"We have \[ a = \sum_{i \in S} \underbrace{u_i}_{\le 0}. \] Hence \[ \sum_{i=1}^n u_i + c \le c + 0 \]"
    assert verdicts(check(proof))[-1] is None


def test_a_sign_that_the_paper_does_not_state_is_a_proviso(check):
    step = r"We have \[ a - \eta \|x\|^2 \le a + 0 \]"
    (unsaid,), (said,) = check(step), check(step, r"Let $\eta > 0$. Then it holds.")
    assert (unsaid["verdict"], unsaid["step"]["provided"]) == ("survived", [r"\eta > 0"])
    assert (said["verdict"], said["step"]["provided"]) == ("proved", [])


NOISE = r"\mathbb{E}\Big\|\sum_{i=1}^n (⟦g_i - \nabla f(x)¦\nabla f(x_i) - \nabla f(x)⟧)\Big\|^2"


@pytest.mark.parametrize(
    ("template", "before", "proviso"),
    [
        (r"\sum_{t=1}^T u_t = \sum_{t=1}^m u_t + \sum_{t=m⟦+1¦⟧}^T u_t", "", "is split"),
        (r"\Pr(\max_i X_i > t) \le \sum_{i=1}^n \Pr(X_i > ⟦¦2⟧t)", "", "same range"),
        (r"\Pr(\exists i \in [n] : X_i > t) ⟦\le¦\ge⟧ \sum_{i=1}^n \Pr(X_i > t)", "", "same range"),
        (r"u + \underbrace{\langle g, x \rangle}_{⟦\le¦\ge⟧ 0} \le u + 0", "", "under the brace"),
        (r"u + \underbrace{\langle g, x \rangle}_{= 0 \text{ ⟦by design¦in expectation⟧}} = u + 0", "", "the brace"),
        (r"\sum_{k=0}^n \rho^k \le \frac{1}{1 - \rho}", r"Let $\rho = 1 ⟦-¦+⟧ \eta L$.", r"1 - \rho > 0"),
        (r"\frac{\pi^2}{6} + u \le ⟦1.65¦1.64⟧ + u", "", "usual constant"),
        (r"\sum_{k=0}^n \gamma^k \le \frac{1}{1 - \gamma}", r"Let $\gamma > ⟦0¦1⟧$.", r"1 - \gamma > 0"),
        (r"2 d(a, b) \le 2 d(a, c) + ⟦2¦⟧ d(b, c) \tag{triangle}", "", "a metric"),
        (NOISE + r" = \sum_{i=1}^n " + NOISE.replace(r"\sum_{i=1}^n", ""), "", "uncorrelated"),
        (r"\|\nabla f(x) - \nabla f(y)\| \le L \|x - y\|", r"We ⟦¦do not ⟧assume that $f$ is $L$-smooth.", "L-smooth"),
    ],
)
def test_what_is_only_usual_is_a_proviso(check, template, before, proviso):
    (right,), (wrong,) = (check(rf"We have \[ {spelt(template, n)} \]", before=spelt(before, n)) for n in (0, 1))
    assert right["verdict"] == "survived"
    assert proviso in right["message"]
    recheck_step(right)
    assert wrong.get("verdict") not in PASSING


def test_a_brace_names_its_terms(check):
    proof = r"Write \[ u = \underbrace{\|x\|^2 + a}_{⟦T_1¦n⟧} + b. \] We have \[ ⟦T_1¦n⟧ + b \ge a + b \]"
    assert [verdicts(check(spelt(proof, n)))[-1] for n in (0, 1)] == ["proved", None]


def test_a_slip_between_two_steps_is_shown_at_the_first(check):
    rows = [r"2(a + b)^2 &= 2(a + b)(a - b)", r"&= 2a^2 + 4ab + 2b^2"]
    first, second = check("We have \\begin{align*}" + " \\\\\n".join(rows) + r"\end{align*}")
    assert first["message"] == "this step holds if − is +"
    assert second["reason"] == "it follows once the slip on line 6 is mended"


def test_a_repair_is_typed_after_a_macro(check):
    step = r"We have \[ \sz{x - y}^2 + c = \sz{x}^2 - 2\langle x, y \rangle + \sz{y} + c \]"
    (alarm,) = check(step, before=r"\newcommand{\sz}[1]{\left\lVert #1 \right\rVert}")
    assert alarm["mends"][0]["after"] == step.replace(r"\sz{y}", r"\sz{y}^2")


def test_a_letter_with_a_law_of_its_own_raises_no_alarm(check):
    step = r"We have \[ (I - P)^2 = I - 2P + P \]"
    found = [verdicts(check(step, f"Let $P$ be a {kind} matrix. Then so.")) for kind in ("projection", "square")]
    assert found == [[None], ["suspect"]]


def test_a_step_that_is_true_in_the_plane_raises_no_alarm(check):
    step = r"\|u\|^2 + 2 v^\top u - \|u\| \|v\| - v^\top u \le \|u\|^2"
    assert verdicts(check(rf"We have \[ {step} \]", r"Let $\|\cdot\|$ be a norm. Then so.")) == [None]


CHAIN = r"""We have \begin{align*}
\|x_{k+1} - y\|^2 &= \|x_k - y - \eta \nabla f(x_k)\|^2 \\
&= \|x_k - y\|^2 - 2\eta \langle \nabla f(x_k), x_k - y \rangle + \eta^2 \|\nabla f(x_k)\|^2 && \text{(expand)} \\
&\le \|x_k - y\|^2 - 2\eta (f(x_k) - f(y)) \\
&\quad + \eta^2 \|\nabla f(x_k)\|^2 .
\end{align*}"""


def test_a_chain_is_split_at_its_relations(check):
    records = check(CHAIN, SMOOTH)
    assert [(each["location"]["line"], each["verdict"]) for each in records] == [(n, "proved") for n in (7, 8, 9)]


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        (r"- 2\eta \langle", r"+ 2\eta \langle", 8),
        (r"- 2\eta \langle", r"- \eta \langle", 8),
        (r"\rangle + \eta^2", r"\rangle + \eta", 8),
        (r"&= \|x_k - y - \eta", r"&= \|x_{k+1} - y - \eta", 7),
        (r"&\le \|x_k - y\|^2 - 2", r"&\le \|x_k - y\|^2 - 4", 9),
        (r"&\le", r"&\ge", 9),
    ],
)
def test_one_slip_gives_one_alarm_with_the_original_first(check, right, wrong, line):
    slipped = CHAIN.replace(right, wrong)
    (alarm,) = (each for each in check(slipped, SMOOTH) if each.get("verdict") == "suspect")
    mend = alarm["mends"][0]
    assert alarm["location"]["line"] == line
    mended = slipped.replace(mend["before"], mend["after"])
    assert mended.translate(str.maketrans("", "", " {}")) == CHAIN.translate(str.maketrans("", "", " {}"))
    recheck_step(alarm)


@pytest.mark.parametrize(
    "step",
    [
        r"2 f(x_{k+1}) \le 2 f(x_k)",
        r"\mathbb{E}[\sigma h(x)] = \mathbb{E}[-\sigma h(x)]",
        r"\sup_y g(x, y) \le g(x, y^*) + 0",
        r"\sup_{x \in [0,1]^n} \sum_{i=1}^n g_i(x_i) \ge \sum_{i=1}^n \sup_{x \in [0,1]^n} g_i(x_i)",
        r"\frac12 \Pr(1 - y h(x) \ge 1) \le \mathbb{E} \frac12 [1 - y h(x)]",
        r"(1 - \beta) |u - v| \le (1 - \beta) (|u| + |v|) + 0 \cdot \foo{u}",
        r"\sum_{s=0}^t p_t(k) + u + v \ge \sum_{s=1}^t p_t(k) + u + v",
        r"\mathbb{E}[a_i \|x\|^2 + b \mid F_{i-2}] + \mathbb{E}[c] \le \mathbb{E}[b + a_i \|x\|^2 \mid F_{i-1}]"
        r" + \mathbb{E}[c]",
        r"K \frac{p - 1}{p} < K \frac{K/\log K + 1 - 1}{K/\log K + 1}",
        r"\sqrt{T} + C \sqrt{T} \le C \sqrt{T}",
        r"\frac{2}{r} - \frac{1}{r}(\sqrt{1 + \epsilon} + \sqrt{1 - \epsilon}) \le \frac{\epsilon^2}{r}",
        r"\sum_{i=1}^n \frac{1}{2} |u_i - v_i| \le \sum_{i=1}^n \frac{1}{2} (u_i - v_i)",
        r"g_k - h(k) \|\nabla f(x_{k+1}) - \nabla f(x_k)\|^2 - \|x_k\|^2 \le g_k - \|x_k\|^2",
        r"\|x\| + \|y\| \le O(n) + \|y\|",
        r"\tfrac{4}{3} n R + R \le 3 n R",
        r"\|u_0 - v\|^2 + \|w\|^2 \le 0",
    ],
)
def test_a_step_with_an_unread_reason_raises_no_alarm(check, step):
    assert verdicts(check(rf"We have \[ {step} \]")) == [None]


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        (r"f(x) - \arg\min_y f(y) \le \epsilon", r"f(x) - \min_y f(y) \le \epsilon"),
        (r"x_{k+1} = \min_x f(x) + \|x\|^2", r"x_{k+1} = \arg\min_x f(x) + \|x\|^2"),
        (r"g(x) \le \|x\|^2 + \eta \nabla f(x)", r"g(x) \le \|x\|^2 + \eta \nabla f(x)^\top x"),
    ],
)
def test_a_type_error_is_suspect(check, wrong, right):
    (alarm,) = check("", rf"We have \[ {wrong} \]")
    assert alarm["verdict"] == "suspect"
    recheck_step(alarm)
    assert check("", rf"We have \[ {right} \]") == []


def test_a_forged_record_does_not_recheck(check):
    record = check(CHAIN, SMOOTH)[-1]
    other_text, no_parts, no_proviso = (copy.deepcopy(record) for _ in range(3))
    sides = other_text["step"]["certificate"]["problem"][0]
    sides[-1] = sides[-1].replace("- 2", "- 3")
    other_text["step"]["latex"] = " ".join([sides[-2], r"\le", sides[-1]])
    no_parts["step"]["certificate"]["parts"] = []
    no_proviso["step"]["certificate"]["problem"][4] = ["something is so"]
    for forged in (other_text, no_parts, no_proviso):
        with pytest.raises(Rejected):
            recheck_step(forged)


def test_what_is_said_of_a_case_that_is_ruled_out_is_no_premise(check):
    step = r" We have \[ \|u + g_t\|^2 + 1 = \|u\|^2 + 1 \]"
    ruled_out = r"We assume that $\|g_t\| > 0$, since otherwise we drop the rounds where $g_t = 0$."
    assert verdicts(check(ruled_out + step))[-1] not in PASSING
    assert verdicts(check(r"Assume that $g_t = 0$." + step))[-1] in PASSING


def test_an_equation_that_may_be_meant_at_an_earlier_index_raises_no_alarm(check):
    proof = r"We know that $D_{k+1} H p_j = p_j$. So \[ D_k H p_j + C_k q_j = p_j + C_k q_j \]"
    assert "suspect" not in verdicts(check(proof))


@pytest.mark.parametrize(
    ("sequel", "is_a_reason"),
    [
        (r"since $u = v$.", True),
        (r"Here we used $u = v$.", True),
        (r"Because $\eta < 1$, we must have $u = v$.", False),
        (r"Since $\eta < 1$, $u = v$.", False),
    ],
)
def test_what_is_drawn_from_a_chain_does_not_prove_it(check, sequel, is_a_reason):
    records = check(rf"We have \[ \|u - v\| + 1 \le \eta \|u - v\| + 1 \] {sequel}")
    assert (verdicts(records)[0] in PASSING) is is_a_reason


@pytest.mark.parametrize(
    ("lines", "stands"),
    [
        (r"\State $g \gets u + v$", True),
        (r"\State $g \gets u + v$ \State $g \gets 2g$", False),
        (r"\If{so} \State $g \gets u + v$ \Else \State $g \gets u - v$ \EndIf", False),
    ],
)
def test_a_variable_that_an_algorithm_changes_has_no_one_value(check, lines, stands):
    algorithm = rf"\begin{{algorithm}}\label{{a}}\begin{{algorithmic}} {lines} \end{{algorithmic}}\end{{algorithm}}"
    records = check(r"By Algorithm \ref{a}, \[ 2g - v = 2u + v \]", before=algorithm)
    assert (verdicts(records)[-1] in PASSING) is stands


def test_a_product_with_a_transpose_defines_nothing_for_later_proofs(check):
    step = r"We have \[ 2 p^\top (x - y) = 2c \]"
    assert verdicts(check(step, before=r"In that example, \[ p^\top (x - y) = c \]"))[-1] is None
    assert verdicts(check(r"Let $p^\top (x - y) = c$. " + step))[-1] in PASSING


@pytest.mark.parametrize(
    ("words", "is_in_force"),
    [
        ("By the clipping rule, we have BOUND. Hence", True),
        ("Note that BOUND for all $t$. Hence", True),
        (r"\begin{itemize} \item We have BOUND. Hence", True),
        ("Suppose that BOUND. Then", True),
        ("On a successful step, we have BOUND. On any other,", False),
        ("We begin by showing that BOUND. Now", False),
        ("Note that BOUND. To see this, write", False),
        ("We have BOUND in expectation. Hence", False),
        ("We have BOUND, which we now establish. First,", False),
        (r"Let $\tau$ be the first $t$ such that BOUND. Before it,", False),
        (r"\begin{itemize} \item We have BOUND. \item Here", False),
        (r"\paragraph{Small.} Here BOUND. \paragraph{Large.} Here", False),
        ("Suppose that BOUND. This contradicts the stopping rule. Hence", False),
        ("Suppose for contradiction that $t = 1$. Then BOUND, which is absurd. Hence", False),
        ("The constant may change from line to line. We have BOUND. Hence", False),
    ],
)
def test_only_a_formula_that_is_plainly_in_force_proves_a_step(check, words, is_in_force):
    records = check(words.replace("BOUND", r"$\|g_t\| \le c$") + r" \[ 2\|g_t\| + 1 \le 2c + 1. \]")
    assert (verdicts(records)[-1] == "proved") is is_in_force


@pytest.mark.parametrize(("line", "verdict"), [(r"Halve $\eta$", "survived"), (r"$y_t = \eta g_t$", "proved")])
def test_a_variable_that_words_may_change_is_only_a_proviso(check, line, verdict):
    algorithm = rf"\begin{{algorithm}}\label{{a}} \State $\eta \gets 1$ \State {line} \end{{algorithm}}"
    assert verdicts(check(r"By Algorithm \ref{a}, \[ 2\eta u = 2u \]", before=algorithm)) == [verdict]


@pytest.mark.parametrize(
    "step",
    [
        r"\log n/\delta^2 + u = \log n - 2\log\delta + u",
        r"\max_p ap - x_i^p + \max_p bp + x_i^p = \max_p ap + \max_p bp",
    ],
)
def test_a_step_is_not_proved_by_an_unlikely_reading(check, step):
    assert verdicts(check(rf"Let $\delta > 0$ and $n > 0$. Then \[ {step} \]"))[-1] not in PASSING


def test_a_letter_has_only_its_latest_value(check):
    proof = r"Let $\eta = 1/L$. This gives the first bound. Now let $\eta = 2/L$. Then \[ \eta L u + u = VALUE u. \]"
    assert verdicts(check(proof.replace("VALUE", "3")))[-1] == "proved"
    assert verdicts(check(proof.replace("VALUE", "2")))[-1] not in PASSING


@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        (r"\IF{so} \STATE stop \ENDIF \STATE $w_{t+1} = w_t + g_t$", "proved"),
        (r"\IF{so} \STATE $w_{t+1} = w_t + g_t$ \ENDIF", "survived"),
    ],
)
def test_an_update_in_a_branch_is_only_a_proviso(check, lines, verdict):
    algorithm = rf"\begin{{algorithm}}\label{{a}}\begin{{algorithmic}} {lines} \end{{algorithmic}}\end{{algorithm}}"
    assert verdicts(check(r"By Algorithm \ref{a}, \[ 2w_{t+1} - 2w_t = 2g_t \]", before=algorithm)) == [verdict]
