"""LaTeX sources: macros, conditionals, blocks, formulas, and the way back to what was typed."""

import random
from pathlib import Path

import pytest

from verify.logic.types import ClaimError
from verify.readers.paper.document import Paper
from verify.readers.paper.reading import expand_macros, read_paper

NOTE = Path(__file__).parent / "cases" / "note" / "main.tex"


def read(folder: Path, body: str, preamble: str = "") -> Paper:
    """The body starts on line 2, if the preamble is one line."""
    main = folder / "main.tex"
    main.write_text(f"\\documentclass{{article}}{preamble}\\begin{{document}}\n{body}\n\\end{{document}}\nAfter $z$.")
    return read_paper(main)


def tight(text: str) -> str:
    return "".join(text.split())


def formulas(paper: Paper) -> list[str]:
    return [tight(paper.text[math.start : math.end]) for math in paper.maths]


def outline(paper: Paper) -> list[tuple[str, str, int]]:
    return [(block.kind, block.name, paper.origins.locate(block.begin).line) for block in paper.blocks]


def test_the_note() -> None:
    paper = read_paper(NOTE)
    statements = {block.label: block for block in paper.blocks if block.kind == "statement"}
    assert len(statements) == 8 and "lem:commented" not in paper.labels
    assert statements["lem:young"].title == "Young"
    assert paper.origins.locate(statements["lem:young"].begin) == ("main.tex", 31)
    (proof,) = (block for block in paper.blocks if block.kind == "proof")
    assert proof.proves == paper.blocks.index(statements["lem:distance"])
    assert paper.origins.locate(paper.text.index(r"+ \gamma\Bigr)")).line == 65
    assert [heading.title for heading in paper.headings] == ["Setting", "Tools", "Rates"]
    assert (paper.title, paper.unread) == ("A note on gradient descent, with slips", [])
    assert expand_macros(paper, r"\grad[g]{\xs} \in \R") == r"\nabla g(x^{\star}) \in \mathbb{R}"


BOLD = r"\expandafter\def\csname b#1\endcsname{\mathbf{#1}}"
EXPANSIONS = [
    (r"\newcommand\f[2][a]{#1+#2}", r"\f{x}=\f[b]y", "a+x=b+y"),
    (r"\newcommand{\f}{a}\providecommand{\f}{b}\providecommand{\g}{c}", r"\f\g", "ac"),
    (r"\newcommand{\f}{a}\renewcommand*{\f}{b}", r"\f", "b"),
    (r"\def\ip<#1,#2>{(#1|#2)}", r"\ip<{a,b},c>", "(a,b|c)"),
    (r"\def\a{1}\edef\b{\a}\let\c\a\def\a{2}", r"\a\b\c", "211"),
    (r"\def\a{1}{\def\a{2}}{\gdef\b{3}}{\global\let\c=\b}", r"\a\b\c", "133"),
    (r"\def\outer#1{\def\inner##1{#1-##1}}\outer a", r"\inner b", "a-b"),
    (r"\let\old\epsilon\renewcommand\epsilon{\varepsilon}\let\varepsilon\old", r"\old", r"\epsilon"),
    (r"\def\half{\frac12}\def\n{10}", r"x^\half+x^\n+x^{\n}", r"x^{\frac12}+x^{1}0+x^{10}"),
    (r"\def\a{x+y}\def\b{2z}", r"\frac\a\b+\frac1\b+\sqrt[3]\b", r"\frac{x+y}{2z}+\frac1{2z}+\sqrt[3]{2z}"),
    (r"\def\l{\left}\def\r{\right}\def\bf{F}\def\part{\partial}", r"\l(\bf\part\r)", r"\left(F\partial\right)"),
    (r"\renewcommand\P{\mathbb P}\def\({\left(}\def\){\right)}", r"\P\(A\)", r"\mathbbP\left(A\right)"),
    (r"\DeclareMathOperator*{\am}{arg\,min}", r"\am_x", r"\operatorname{arg\,min}_x"),
    (r"\DeclarePairedDelimiter\abs{|}{|}", r"\abs*{a}\abs[\big]{b}", r"\left|a\right|\left|b\right|"),
    (r"\DeclarePairedDelimiterX\ip[2]{(}{)}{#1,#2}", r"\ip*ab", r"\left(a,b\right)"),
    (r"\NewDocumentCommand\f{s o m}{\IfBooleanT{#1}{-}#3\IfValueT{#2}{_#2}}", r"\f*[i]x+\f y", "-x_i+y"),
    (r"\NewDocumentCommand\f{O{2} d()}{#1\IfNoValueTF{#2}{f}{g(#2)}}", r"\f(h(x))+\f[3]", "2g(h(x))+3f"),
    (r"\usepackage{physics,nicefrac}", r"\abs*{x}\nicefrac12", r"\left\lvertx\right\rvert\frac{1}{2}"),
    ("", r"\abs{x}", r"\abs{x}"),
    (r"\def\R{\ensuremath{R}\xspace}", r"\R\todo{why?}\index{R}\textcolor{red}{+1}", "R+1"),
    (rf"\def\d#1{{\ifx\d#1\else{BOLD}\expandafter\d\fi}}\d ABC\d", r"\bA\bC\bD", r"\mathbf{A}\mathbf{C}\bD"),
    (rf"\def\d#1{{{BOLD}}}\forcsvlist\d{{A, B}}", r"\bB", r"\mathbf{B}"),
    (
        r"\foreach\x in{A,...,Z}{\expandafter\xdef\csname c\x\endcsname{\noexpand\cal\x}}",
        r"\cA\cQ\cZ",
        r"\calA\calQ\calZ",
    ),
    (r"\makeatletter\@tfor\x:=AB\do{\expandafter\edef\csname c\x\endcsname{(\x)}}", r"\cB", "(B)"),
    (
        r"\makeatletter\count@=0 \loop\advance\count@ 1 \expandafter\edef\csname c\@Alph\count@\endcsname"
        r"{(\@Alph\count@)}\ifnum\count@<26 \repeat",
        r"\cA\cZ",
        "(A)(Z)",
    ),
    (r"\newif\ifa\newif\ifb\atrue", r"\ifa 1\ifb 2\else 3\fi\else\ifb 4\fi 5\fi", "13"),
    (r"\def\on{}", r"\ifdefined\on 1\fi\ifdefined\off 2\else 3\fi\ifx\off\undefined 4\fi", "134"),
    (r"\def\f#1{\ifx&#1&0\else#1\fi\if\relax\detokenize{#1}\relax e\fi}", r"\f{}\f{ab}", "0eab"),
    (r"\ifxetex\def\v{x}\else\def\v{p}\fi", r"\v\ifpdf a\else b\fi", "pa"),
    (r"\def\v{2}", r"\ifnum\v>1 a\fi\ifcase\v b\or c\or d\else e\fi\ifmmode m\fi", "adm"),
    (r"\newcommand\E[1][]{\ifthenelse{\equal{#1}{}}{E}{E_#1}}", r"\E+\E[t]", "E+E_t"),
    (r"\newboolean{b}\setboolean{b}{true}", r"\ifthenelse{\boolean{b}\AND\NOT 1>2}{y}{n}", "y"),
    (r"\newtoggle{t}\newtoggle{u}\toggletrue{t}", r"\iftoggle{t}{1}{2}\iftoggle{u}{3}{4}", "14"),
    (r"\makeatletter\def\f{\@ifstar{s}{\@ifnextchar[{o}{p}}}\makeatother", r"\f*\f[1]\f", "so[1]p"),
    (r"\expandafter\ifx\csname f\endcsname\relax\def\f{1}\else\def\f{2}\fi", r"\f", "1"),
    (r"\def\f{1}\AtBeginDocument{\def\f{3}}\def\f{2}", r"\f", "3"),
]


@pytest.mark.parametrize(("preamble", "typed", "meant"), EXPANSIONS)
def test_expansion(tmp_path: Path, preamble: str, typed: str, meant: str) -> None:
    paper = read(tmp_path, f"${typed}$", preamble)
    assert (formulas(paper), paper.unread) == ([meant], [])


def test_expansion_agrees_with_plastex(tmp_path: Path) -> None:
    oracle = pytest.importorskip("plasTeX.TeX")
    preamble = (
        r"\newcommand\f[2][a]{(#1+#2)}\def\g#1,#2;{#2/#1}\def\n{1}\let\m\n\def\n{2}\newif\ifa\atrue"
        r"\expandafter\def\csname h\m\endcsname#1{#1#1}\def\twice#1{\def\inner##1{#1##1#1}}"
    )
    body = r"\f{\f[b]c}\g x,y\n;\m\ifa p\else q\fi\csname h1\endcsname{uv}\twice s\inner t"
    paper = read(tmp_path, body, preamble)
    parsed = oracle.TeX().input((tmp_path / "main.tex").read_text()).parse()
    assert tight(paper.text) == tight(parsed.getElementsByTagName("document")[0].textContent) != ""


def test_words_paragraphs_and_references(tmp_path: Path) -> None:
    body = "\\R is, $\\a x$ a% c\n  b\n% c\nc\\%\n\n\\eqref{e} \\cref{a, b} \\citep[p.~1]{k}\\footnote{f}\\par d"
    paper = read(tmp_path, body, r"\def\a{\alpha}\def\R{\ensuremath{R}\xspace}")
    assert paper.text.strip() == (
        "$R$ is, $\\alpha x$ ab c\\%\n\n\\ref{e} \\ref{a} and \\ref{b} \\cite{k}\\footnote{f}\n\nd"
    )


@pytest.mark.parametrize(
    "hidden",
    [
        r"\iffalse $x$ \ifx ab \fi $x \iff y$ \fi",
        r"\begin{comment} $x$ { \end{comment}",
        r"\begin{verbatim} $x$ % \end{verbatim}",
        r"\begin{lstlisting} \end{document} $x$ \end{lstlisting}",
        r"\verb|$x$%| \url{a%20$}",
        r"\excludecomment{old}\begin{old} $x$ \end{old}",
        r"\newcommand\hide[1]{}\hide{$x$}",
    ],
)
def test_what_is_not_the_papers_text(tmp_path: Path, hidden: str) -> None:
    assert formulas(read(tmp_path, f"$a$ {hidden} $b$")) == ["a", "b"]


@pytest.mark.parametrize(
    ("preamble", "typed"),
    [
        ("", r"$a \ifdim\hsize>1pt + \else - \fi b$"),
        ("", r"\ifsomeclass $a + b$ \else $a - b$ \fi"),
        ("", r"$\ifthenelse{\lengthtest{\hsize>1pt}}{a}{b}$"),
        (r"\ifsomeclass\def\s{+}\else\def\s{-}\fi", r"$a \s b$"),
        (r"\ifsomeclass\renewcommand\le{\ge}\fi", r"$a \le b$"),
        (r"\ifsomeclass\renewcommand\succeq{\ge}\fi", r"$a \succeq b$"),
        (r"\def\s{+}\ifdefstring{\mode}{draft}{\def\s{-}}{}", r"$a \s b$"),
        (r"\newif\ifa\ifsomeclass\atrue\fi", r"$\ifa a\else b\fi$"),
    ],
)
def test_an_undecided_conditional_picks_no_reading(tmp_path: Path, preamble: str, typed: str) -> None:
    paper = read(tmp_path, typed + " $c$", preamble)
    *doubtful, last = formulas(paper)
    assert doubtful and all(r"\unreadable" in formula for formula in doubtful) and last == "c"
    assert "cannot be decided" in paper.unread[0][1]


def test_branches_that_agree_leave_no_doubt(tmp_path: Path) -> None:
    assert formulas(read(tmp_path, r"$\s$", r"\ifsomeclass\def\s{+}\else\def\s{+}\fi")) == ["+"]


@pytest.mark.parametrize(
    "definition",
    [
        r"\def\bad{\bad}",
        r"\def\bad{x\bad\bad}",
        r"\def\g#1{\g{#1#1}}\def\bad{\g x}",
        r"\def\bad{\csname\bad\endcsname}",
    ],
)
def test_a_runaway_macro_costs_only_what_uses_it(tmp_path: Path, definition: str) -> None:
    paper = read(tmp_path, "$\\w{\\a}$\n$\\w{\\a+\\bad}$ $\\bad$ $\\a$", definition + r"\def\a{1}\def\w#1{(#1)}")
    assert formulas(paper) == ["(1)", r"(1+\unreadable\bad)", r"\unreadable\bad", "1"]
    assert paper.unread == [(("main.tex", 3), r"\bad is circular, or gives more than the limit of 100,000 tokens")]


@pytest.mark.slow
def test_many_runaway_macros_stop_the_run(tmp_path: Path) -> None:
    body = "".join(rf"\def\x{letter}{{{'{}' * 200}\x{letter}}}\x{letter} " for letter in "abcdefghijklm")
    with pytest.raises(ClaimError, match=r"main.tex:2: .* limit of 1,000,000 tokens"):
        read(tmp_path, body)


def test_every_kind_of_formula(tmp_path: Path) -> None:
    paper = read(
        tmp_path,
        r"\$ $a$$b$ $$c$$ \(d\) \[e\] $f\text{ if $g$}$ x\\[2pt] \be h\ee \eq{i} \begin{al}j&k\\l\end{al}"
        r"\begin{alignat}{2}m\end{alignat} \begin{IEEEeqnarray*}{rCl}n\end{IEEEeqnarray*}",
        r"\def\be{\begin{equation}}\def\ee{\end{equation}}\def\eq#1{\[#1\]}"
        r"\newenvironment{al}{\begin{align*}}{\end{align*}}",
    )
    assert formulas(paper) == [*"abcde", r"f\text{if$g$}", "h", "i", r"j&k\\l", "m", "n"]
    assert [math.is_display for math in paper.maths[:5]] == [False, False, True, False, True]
    assert all(math.is_display for math in paper.maths[6:])


@pytest.mark.parametrize("slip", ["$x and $y$ or", r"$\n{x$", "$x}$", r"$\frac{x$", r"\[ x"])
def test_an_unbalanced_sign_costs_only_its_paragraph(tmp_path: Path, slip: str) -> None:
    paper = read(tmp_path, f"$a$\n\n{slip}\n\n\\begin{{lemma}}$\\n b$\\end{{lemma}}", r"\def\n#1{|#1|}")
    assert formulas(paper) == ["a", "|b|"] and outline(paper) == [("statement", "Lemma", 6)]
    assert {place.line for place, _ in paper.unread} == {4}


@pytest.mark.parametrize(
    ("declaration", "opening", "kind", "name"),
    [
        (r"\newtheorem{x}[a]{Key Lemma}", "", "statement", "Key Lemma"),
        (r"\newtheorem*{x}{\protect\theoremname}", "", "statement", "Theorem"),
        (r"\newtheorem{x}{\bf Condition}[section]", "", "assumption", "Condition"),
        (r"\declaretheorem[style=plain,name=Notation]{x}", "", "definition", "Notation"),
        (r"\spnewtheorem{x}{Exercise}{\bfseries}{\itshape}", "", "aside", "Exercise"),
        (r"\newtcbtheorem[auto counter]{x}{Fact}{}{f}", "{T}{}", "statement", "Fact"),
        (r"\newtcolorbox{x}[1]{title={Claim: #1}}", "{T}", "statement", "Claim"),
        (r"\newenvironment{x}[1]{\noindent{\bf Corollary #1.}}{}", "{2}", "statement", "Corollary"),
        (r"\newenvironment{x}{\begin{quote}\begin{lemma}}{\end{lemma}\end{quote}}", "", "statement", "Lemma"),
        (r"\newtheorem{y}{\n}\newenvironment{x}[1]{\def\n{#1}\begin{y}}{\end{y}}", "{Claim}", "statement", "Claim"),
        (r"\newenvironment{x}{\par\emph{Proof.}}{\qed}", "", "proof", "Proof"),
    ],
)
def test_blocks_under_any_name(tmp_path: Path, declaration: str, opening: str, kind: str, name: str) -> None:
    paper = read(
        tmp_path, f"Text.\n\\begin{{x}}{opening}\n\\lab{{a}} Body.\\end{{x}}", declaration + r"\def\lab#1{\label{l:#1}}"
    )
    (block,) = paper.blocks
    assert outline(paper) == [(kind, name, 3)]
    assert (block.label, tight(paper.text[block.start : block.end])) == ("l:a", r"\label{l:a}Body.")


def test_a_block_does_not_take_the_label_of_its_equation_or_item(tmp_path: Path) -> None:
    inner = r"\begin{equation}\label{e}x\end{equation}\begin{enumerate}\item\label{i}\end{enumerate}"
    paper = read(tmp_path, rf"\begin{{lemma}}[{{[1]}}]{inner}\end{{lemma}}")
    assert (paper.blocks[0].label, paper.blocks[0].title, list(paper.labels)) == ("", "{[1]}", ["e", "i"])


PROOF = r"\begin{proof}P.\end{proof}"


@pytest.mark.parametrize(
    ("after", "proved"),
    [
        (PROOF, ["b"]),
        (PROOF + PROOF, ["b", None]),
        (r"\section{Other}" + PROOF, [None]),
        (r"\begin{proof}[Proof of Lemma~\ref{a}]P.\end{proof}", ["a"]),
        (r"\begin{proof}[Proof of Lemma~\ref{elsewhere}]P.\end{proof}", [None]),
        (r"\begin{proof}[Proof of Lemma 7]P.\end{proof}", [None]),
        (r"\begin{proof}[Proof of \cref{a,b}]P.\end{proof}", [None]),
        (r"\section{Proof of \Cref{a}}" + PROOF, ["a"]),
        (r"\section{Proof of \Cref{a}}\begin{lemma}\label{c}\end{lemma}" + PROOF + PROOF, ["c", "a"]),
        (r"\textbf{Proof of Lemma \ref{a}:}" + PROOF, ["a"]),
        (r"\section{Appendix}\first*" + PROOF, ["a"]),
        (r"\proof{Proof of \ref{a}.} P. \endproof", ["a"]),
        (r"\section{Proof of Lemma \ref{a}} P. \section{Proof of the rest} Q.", ["a"]),
        (r"{\bf Proof.} P. \qed Then more.", ["b"]),
    ],
)
def test_what_a_proof_proves(tmp_path: Path, after: str, proved: list[str | None]) -> None:
    first = r"\begin{restatable}[T]{lemma}{first}\label{a}A.\end{restatable}"
    paper = read(tmp_path, first + r"\begin{lemma}\label{b}B.\end{lemma}" + after)
    proofs = [block for block in paper.blocks if block.kind == "proof"]
    assert [None if proof.proves is None else paper.blocks[proof.proves].label for proof in proofs] == proved
    assert all(paper.text[proof.start : proof.end].strip() == "P." for proof in proofs)


def test_the_way_back_to_the_source(tmp_path: Path) -> None:
    paper = read(tmp_path, "$\\n{a % why\n + b}\n\\le\\id{c}-d$", r"\def\n#1{\|#1\|}\def\id#1{#1}")
    at, origins = paper.text.index, paper.origins
    assert [origins.locate(at(sign)).line for sign in ("a", "+", r"\| ", r"\le")] == [2, 3, 2, 4]
    assert origins.typed(at("a"), at("b") + 1) == "a + b"
    assert origins.typed(at("b"), at(r"\le")).strip() == r"\n{a + b}"
    assert origins.typed(at("c"), at("d") + 1) == r"\id{c}-d"
    assert origins.retyped(at("+"), at("+") + 1, "-") == (" + b}", " - b}")
    assert origins.retyped(at("d") + 1, at("d") + 1, "^2") == (r"\le\id{c}-d$", r"\le\id{c}-d^2$")
    assert origins.retyped(at(r"\|"), at("a"), "|") is None
    assert origins.retyped(at("c"), at("d") + 1, "e") is None


def test_scrambled_sources_never_crash(tmp_path: Path) -> None:
    pieces = [piece for case in EXPANSIONS for part in case[:2] for piece in part.replace("\\", " \\").split()]
    pieces += ["$", "{", "}", "\n\n", "#", r"\begin{lemma}", r"\end{lemma}", PROOF, r"\begin", r"\input"]
    generator = random.Random(0)
    for _ in range(150):
        paper = read(tmp_path, " ".join(generator.choices(pieces, k=15)))
        for math in paper.maths:
            assert paper.origins.locate(math.start).file == "main.tex" and math.start <= math.end <= len(paper.text)
