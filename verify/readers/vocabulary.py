"""Every spelling that the LaTeX reader knows."""

from __future__ import annotations

from ..logic.records import OPERATORS
from ..notation.latex import GREEK

FUNCTIONS = {word: operator.name for operator in OPERATORS.values() for word in operator.typed}
FUNCTIONS |= {word: word for word in ("log2", "log10", "norm", "flow", "ridge", "prox")}
# These are read as a macro or in \operatorname, and as plain letters only before a bracket.
OF_MATRICES = dict.fromkeys(("tr", "Tr", "trace", "Trace"), "trace") | {"det": "det", "rank": "rank"}
OF_MATRICES |= dict.fromkeys(("diag", "Diag"), "diag")
AVERAGES = dict.fromkeys(("Pr", "Prob"), "probability") | dict.fromkeys(("Var", "var"), "variance")
AVERAGES |= dict.fromkeys(("Cov", "cov"), "covariance")
BLACKBOARD = {letter: letter for letter in "RNZS"} | {"E": "mean", "P": "probability", "V": "variance", "I": "one"}
LETTERS = {name: name for name in (*GREEK, "pi")} | {"varepsilon": "epsilon", "eps": "epsilon"}
COUNTERS = frozenset("ijkmntKNT")  # as a subscript, these number the terms of a sequence
INDEX_LETTERS = frozenset("ijklmnrst")  # and in a hypothesis, these may
ABBREVIATIONS = {"lam": "lambda", "lamda": "lambda"}
ACCENT_OF = {
    "hat": "hat", "widehat": "hat", "bar": "bar", "overline": "bar", "tilde": "tilde", "widetilde": "tilde",
    "check": "check", "mathcal": "cal", "cal": "cal",
    "dot": "dot", "\u0302": "hat", "\u0304": "bar", "\u0305": "bar", "\u0303": "tilde", "\u030c": "check",
}  # fmt: skip
FONTS = ("mathbf", "boldsymbol", "bm", "vec", "mathit", "pmb", "bf", "it")
WORDS = ("text", "textrm", "textit", "textup", "textnormal", "mathrm", "mathsf", "mbox", "operatorname", "rm")

# What stands for a token of the grammar, as spelling: (type, value).
SIGNS = {
    spelling: meaning
    for meaning, spellings in {
        ("REL", "le"): r"\le \leq \leqslant \leqq <= ≤ ⩽ ≦",
        ("REL", "ge"): r"\ge \geq \geqslant \geqq >= ≥ ⩾ ≧",
        ("REL", "lt"): r"< \lt",
        ("REL", "gt"): r"> \gt",
        ("REL", "eq"): r"= == := \coloneqq \triangleq ≔ ≜ \leftarrow \gets ←",
        ("REL", "ne"): r"\ne \neq \not= != ≠",
        ("REL", "in"): r"\in ∈",
        ("REL", "le_loewner"): r"\preceq \preccurlyeq ⪯ ≼",
        ("REL", "ge_loewner"): r"\succeq \succcurlyeq ⪰ ≽",
        ("REL", "lt_loewner"): r"\prec ≺",
        ("REL", "gt_loewner"): r"\succ ≻",
        ("REL", "le_order"): r"\lesssim ≲",
        ("REL", "ge_order"): r"\gtrsim ≳",
        ("REL", "eq_order"): r"\asymp ≍",
        ("REL", "eq_limit"): r"\sim ∼",
        ("REL", "to"): r"\to \rightarrow \longrightarrow →",
        ("REL", "to_from_above"): r"\downarrow \searrow ↓",
        ("REL", "to_from_below"): r"\uparrow \nearrow ↑",
        ("SIGN", "+"): "+",
        ("SIGN", "-"): "- − – ‐ ‑",
        ("OP", "*"): r"* \cdot \times \ast \cdotp · ⋅ × ∗ ∙",
        ("OP", "mod"): r"\bmod \mod",
        ("OP", "/"): r"/ \div ÷ ∕ ⁄",
        ("COMMA", ","): ", ;",
        ("COMMA", "wedge"): r"\wedge \land ∧",
        ("OR", "or"): r"\vee \lor ∨",
        ("OPEN", "("): "(",
        ("CLOSE", "("): ")",
        ("OPEN", "["): r"[ \lbrack",
        ("CLOSE", "["): r"] \rbrack",
        ("OPEN", "set"): r"\{ \lbrace",
        ("CLOSE", "set"): r"\} \rbrace",
        ("OPEN", "dot"): r"\langle ⟨ 〈 〈",
        ("CLOSE", "dot"): r"\rangle ⟩ 〉 〉",
        ("OPEN", "floor"): r"\lfloor ⌊",
        ("CLOSE", "floor"): r"\rfloor ⌋",
        ("OPEN", "ceil"): r"\lceil ⌈",
        ("CLOSE", "ceil"): r"\rceil ⌉",
        ("OPEN", "abs"): r"\lvert",
        ("CLOSE", "abs"): r"\rvert",
        ("OPEN", "norm"): r"\lVert",
        ("CLOSE", "norm"): r"\rVert",
        ("BAR", "abs"): r"| \vert ∣",
        ("BAR", "norm"): r"\| \Vert ‖ ∥",
        ("LBRACE", "{"): "{",
        ("RBRACE", "}"): "}",
        ("SUP", "^"): "^",
        ("SUP", "**"): "**",
        ("SUB", "_"): "_",
        ("BANG", "!"): "!",
        ("MARK", "prime"): "' ′ ’",
        ("STAR", "star"): r"\star ⋆ ★",
        ("STAR", "dagger"): r"\dagger \dag †",
        ("STAR", "top"): r"\top \intercal ⊤",
        ("STAR", "prime"): r"\prime",
        ("PAIR", "div"): r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac",
        ("PAIR", "binomial"): r"\binom \dbinom \tbinom",
        ("INFIX", "div"): r"\over",
        ("INFIX", "binomial"): r"\choose",
        ("SQRT", "sqrt"): r"\sqrt",
        ("FUNC", "sqrt"): "√",
        ("WORD", "sum"): r"\sum ∑",
        ("WORD", "product"): r"\prod ∏",
        ("WORD", "int"): r"\int ∫",
        ("WORD", "lim"): r"\lim",
        ("FUNC", "inf"): r"\inf",
        ("FUNC", "sup"): r"\sup",
        ("WORD", "nabla"): r"\nabla ∇",
        ("WORD", "partial"): r"\partial ∂",
        ("WORD", "mean"): r"\E 𝔼",
        ("WORD", "probability"): r"\Pr \P \Prob ℙ",
        ("WORD", "variance"): r"\Var \var 𝕍",
        ("WORD", "covariance"): r"\Cov \cov",
        ("QUANTIFIER", "#every"): r"\forall ∀",
        ("QUANTIFIER", "#some"): r"\exists ∃",
        ("COMMA", "such that"): r": \colon",
        ("COMMA", "given"): r"\mid",
        ("WORD", "infinity"): r"\infty ∞",
        ("WORD", "dots"): r"\dots \ldots \cdots \dotsc ... …",
        ("NAME", "Delta"): "∆",
        ("NAME", "ell"): "ℓ",
        ("WORD", "R"): r"ℝ \R",
        ("WORD", "N"): r"ℕ \N",
        ("WORD", "Z"): r"ℤ \Z",
        ("WORD", "S"): "𝕊",
        ("ROW", "row"): "\\\\",
        ("COLUMN", "column"): "&",
    }.items()
    for spelling in spellings.split()
}
OPENERS, CLOSERS = ("OPEN", "LBRACE", "BEGIN"), ("CLOSE", "RBRACE", "END")  # types of tokens, in pairs
IGNORED = (
    r"\displaystyle", r"\textstyle", r"\limits", r"\nolimits", r"\nonumber", r"\notag", r"\!", r"\middle",
    r"\mathop", r"\qedhere",
)  # fmt: skip
# What separates one formula from the next, if there are two.
WIDE_SPACES = (r"\quad", r"\qquad", "$", r"\[", r"\]", r"\(", r"\)")
THIN_SPACES = (r"\,", r"\;", r"\:", r"\>", "\\ ", "\\\n", "~", r"\thinspace", r"\enspace", "\u2009")
ENVIRONMENTS = (
    "equation",
    "align",
    "aligned",
    "gather",
    "multline",
    "split",
    "eqnarray",
    "displaymath",
    "gathered",
    "flalign",
    "alignat",
    "subequations",
)

SAY_MATRIX = r"say which letters are matrices, as in A \in \mathbb{R}^{n \times n}"
_ORDER = (
    r"orders of growth are read as f = h + O(g), with o, \Omega or \Theta, and as f \lesssim g: "
    'write any other out, "for some constant C > 0"'
)
_CHANCE = r"say that X is a random variable, and write \mathbb{E}[X] or \mathbb{P}(X > t)"
_MATRIX = "a matrix cannot be given by its blocks or entries: name it, and give hypotheses about it"
DECLINED = {
    spelling: reason
    for reason, spellings in {
        _ORDER: r"\ll \gg \approx \simeq \propto ≪ ≫ ≈ O",
        _CHANCE: "E P",
        _MATRIX: "matrix pmatrix bmatrix vmatrix Bmatrix smallmatrix",
        r'write \lim, or a bound "for all sufficiently large n"': r"\limsup \liminf \varlimsup \varliminf",
        r"write one \int for each variable": r"\iint \iiint \oint",
        r"write a maximiser as the \arg\min of the opposite objective": r"\arg \argmax",
        "put the conditions under given, and only the conclusion under shows": (
            r"\implies \Rightarrow \Longrightarrow \iff ⇒ ⟹ =>"
        ),
        "a quantifier stands before or after a whole hypothesis or conclusion": r"\forall \exists ∀ ∃",
        "write cases with \\begin{cases}; " + _MATRIX: "array",
        "remove this comment; write a percentage as a fraction, and a remainder with \\bmod": r"% \%",
        "write the opposite relation": r"\not \notin \nleq \ngeq ∉",
        "write the two signs as two claims": r"\pm \mp ±",
        "the base of \\lg differs between authors: write \\log_2 or \\log_{10}": r"\lg",
    }.items()
    for spelling in spellings.split()
}
