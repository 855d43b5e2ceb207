"""Claims about matrices are read as they are printed, and what has two readings is refused."""

import pytest
from readings import claim_of, echo, read_back, statement_of

SQUARE, WIDE = r"A, B \in \mathbb{R}^{n \times n}", r"X \in \mathbb{R}^{n \times d}"
READ = [
    ([r"A \succeq B \succ 0"], r"A^{-1} \preceq B^{-1}", "A⁻¹ ⪯ B⁻¹; B ⪯ A, B ≻ 0"),
    ([r"A \succeq 0", r"B \succeq 0"], r"\mathrm{Tr}(AB) \ge 0", "B ∈ ℝ^(dim × dim) (symmetric)"),
    ([SQUARE], r"A^{-1} u v^T A^{-1} = B", "A⁻¹ u vᵀ A⁻¹ = B"),
    ([SQUARE], r"x^\top A B y \le \langle A, B \rangle", "⟨x, A B y⟩ ≤ tr(Aᵀ B)"),
    ([SQUARE], r"\|x^\top A\| \le \|A\| \|x\|", "‖Aᵀ x‖ ≤ ‖A‖_2 ‖x‖"),
    ([SQUARE], r"A^{-\top} = \sqrt{B} + \log A + e^{A}", "(A⁻¹)ᵀ = B^(1/2) + log(A) + e^A"),
    ([SQUARE], r"\|A\|_{op} + \|A\|_* \ge \|A\|_F", "‖A‖_2 + ‖A‖* ≥ ‖A‖_F"),
    ([WIDE], r"\|Xw - y\| \ge \sigma_{\min}(X)", "w ∈ ℝ^d; y ∈ ℝ^n"),
    ([WIDE], r"\sum_{i,j} X_{ij}^2 \ge \operatorname{rank}(X)", "Σ[i=1..n] Σ[j=1..d] ([X]_(i, j))² ≥ rank(X)"),
    ([WIDE, r"y \in \mathbb{R}^n", r"w \in \mathbb{R}^d", r"w_j \ge 0"], r"y^\top X w \ge 0", "for all j = 1, …, d"),
    (
        [r"A \in \mathbb{S}^n_{++}"],
        r"\sum_{i=1}^n \lambda_i(A) = \sum_i A_{ii}",
        "λ_i(A) = Σ[i=1..n] [A]_(i, i); A ≻ 0",
    ),
    ([r"A \succ 0"], r"\|x\|_A^2 \le \|y\|_{A^{-1}}", "⟨x, A x⟩ ≤ sqrt(⟨y, A⁻¹ y⟩)"),
    ([r"x \in \mathbb{R}^n", "p > 2"], r"\|x\|_p \le \|x\|_2", "‖x‖_p ≤ ‖x‖"),
    ([r"x \in \mathbb{R}^n"], r"\operatorname{diag}(x) \preceq (\mathbf{1}^\top x) I", "diag(x) ⪯ ⟨1, x⟩ I"),
    (["$U$ is orthogonal", "$A$ is invertible"], r"\det(UA) \ne 0", "Uᵀ U = I; det(A) ≠ 0"),
    ([r"\mu I \preceq A", r"where x_{k+1} = x_k - \eta A x_k"], r"\|x_k\| \le \|x_0\|", "x_0 ∈ ℝ^dim"),
    ([WIDE, r"where H = X^\top X + I_d"], r"H \succ 0", "H ≻ 0; H = Xᵀ X + I"),
    ([SQUARE], r"\max_{i,j} |[A^k]_{ij}| \ge 0", "k ≥ 0; n ≥ 1 (a dimension); A ∈ ℝ^(n × n); k ∈ ℤ"),
    ([SQUARE, r"A x = \lambda x", r"x \ne 0"], r"|\lambda| \le \|A\|", "A x = λ x; ‖x - 0‖ ≠ 0"),
    ([r"0 \preceq A \preceq L I"], r"A^2 \preceq L A", "L ∈ ℝ"),
    ([r"x \in \mathbb{R}^d", r"V = I + x x^\top"], r"\|V x\| \ge \|x\|", "I + x xᵀ"),
    ([r"A \succeq I"], r"A^{-k} \preceq I", "k ≥ 0"),
    (["f is convex"], r"\nabla^2 f(x) \succeq 0", "(convex, twice differentiable)"),
]


@pytest.mark.parametrize(("given", "shows", "expected"), READ)
def test_a_claim_is_read_and_reads_back(given, shows, expected):
    assert expected in echo(given, shows)
    statement = statement_of(given, shows)
    assert read_back(statement).to_json() == statement.to_json()


def test_each_identity_has_the_size_of_its_place():
    statement = statement_of([WIDE], r"X (X^\top X + I)^{-1} X^\top \preceq I")
    assert [term.args[0].name for term in statement.shows.walk() if term.op == "identity"] == ["d", "n"]


@pytest.mark.parametrize(
    "given",
    [
        [r"A \in \mathbb{S}^n_{++}"],
        [r"Let $A \in \mathbb{R}^{n \times n}$ be a symmetric positive definite matrix"],
        [r"A \in \mathbb{R}^{n \times n}", r"A = A^\top", r"A \succ 0"],
        [r"$A$ is a real $n \times n$ matrix", r"0 \prec A"],
    ],
)
def test_spellings_of_one_hypothesis(given):
    usual = statement_of([r"A \in \mathbb{R}^{n \times n}", r"A \succ 0"], r"\det A > 0")
    assert statement_of(given, r"\det(A) > 0").to_json() == usual.to_json()


def test_a_resolvent_needs_no_brackets_around_one_letter():
    def read(step):
        return statement_of(["$A$ is maximal monotone", "t > 0", f"where y = {step}"], r"\|y\| \le \|x\|").to_json()

    assert read("(I + t A)^{-1} x") == read("(I + t A)^{-1}(x)")


@pytest.mark.parametrize(
    ("given", "shows", "advice"),
    [
        ([SQUARE], r"A + 1 \succeq 0", "multiply it by I"),
        ([SQUARE, r"x \in \mathbb{R}^n"], r"\|A + x\| \ge 0", "a vector stands where a matrix belongs"),
        ([SQUARE], r"A \le B", r"compare matrices by \preceq"),
        ([SQUARE], r"\frac{A}{B} = I", "write the inverse"),
        ([SQUARE], r"\sin(A) \preceq I", "takes no matrix"),
        ([SQUARE], r"|A| \ge 0", "takes no matrix"),
        ([SQUARE], r"\|A\|_1 \le \|A\|_\infty", "authors differ"),
        ([SQUARE], r"\lambda_1(A) \ge 0", "both ways"),
        ([SQUARE], r"\sum_{i=1}^n i \lambda_i(A) \ge 0", "both ways"),
        ([SQUARE], r"\sum_{i=1}^k \lambda_i(A) \ge 0", "both ways"),
        ([SQUARE], r"x^\top A x \le \lambda_{\max} \|x\|^2", "belongs to a matrix"),
        ([SQUARE], r"\|AC\| \le \|A\|", "say what C is"),
        ([SQUARE], r"A^\dagger \preceq B", "its own size"),
        ([SQUARE], r"\|A_1\| \le \|A\|", "a row, a column or another matrix"),
        ([SQUARE, "T > 1"], r"\|A^T\| \le T", "T is a number here"),
        ([SQUARE], r"\begin{pmatrix} A & B \end{pmatrix} = 0", "blocks"),
        ([WIDE], r"\operatorname{tr}(X) \ge 0", "sizes do not fit"),
        ([WIDE], r"\|z\| \le \|X\|", "give the size of z"),
        (["$A$ is a matrix"], r"\|A\| \le \|A\|_F", "give the size of A"),
        ([r"A \succeq 0"], r"\operatorname{tr}(A) \le n \|A\|", "may be the size"),
        ([r"x \succeq 0"], r"\|x\| \ge 0", "stands where a matrix belongs"),
        ([r"x \in \mathbb{S}^n"], r"\|x\| \ge 0", "capital letter"),
        ([SQUARE], r"A^\top_{ij} = A_{ij}", "to the matrix or to its entry"),
        ([r"A \succ 0"], r"A^{-1}_{ii} \le 1/A_{ii}", "to the matrix or to its entry"),
        ([SQUARE], r"A^H A \succeq 0", "for a transpose"),
        ([r"A \succ 0"], r"A^{T/2} A^{1/2} = A", "for a transpose"),
        ([r"A \succeq 0"], r"y' A x = x' A y", "for a transpose"),
        ([SQUARE], r"\operatorname{tr}(A - B)^2 \ge 0", "ambiguous"),
        ([SQUARE], r"e_1^\top A e_1 = A_{11}", "basis vectors"),
        ([], r"\|x\|_* \ge \|x\|", "dual norm"),
    ],
)
def test_what_is_doubtful_is_refused(given, shows, advice):
    assert advice in claim_of(given, shows).problem
