"""A book of any length, for timing. No two of its statements or chains are alike, so none is checked for another."""

from __future__ import annotations

import random
from pathlib import Path

PAGES_IN_A_CHAPTER = 10
PREAMBLE = r"""\documentclass{book}
\usepackage{amsmath,amssymb,amsthm}
\newcommand{\R}{\mathbb{R}}
\newcommand{\norm}[1]{\left\lVert #1 \right\rVert}
\newcommand{\ip}[2]{\left\langle #1, #2 \right\rangle}
\newtheorem{lemma}{Lemma}
\title{A generated book}
\begin{document}
"""
# Each is true for all positive A and B, where AA, AB2 and so on are the products that they spell.
LEMMAS = [
    r"""For all $x, y \in \R^d$, we have $AB2 \ip{x}{y} \le AA \norm{x}^2 + BB \norm{y}^2$.""",
    r"""If $t > 0$, then \[ AA t + \frac{BB}{t} \ge AB2. \]""",
    r"""The set of all $x \in \R^d$ with $\norm{x} \le AB2$ is compact and convex.""",
    r"""If $t \ge 0$, then $\log(1 + AA t) \le AA t + BB t^2$.""",
    r"""Every tame process of rank $AA$ mixes, in the sense of \cite{elsewhere}, before time $BB$.""",
]
PROOF = r"""
\begin{proof}
Let $u, v \in \R^d$. We expand the square:
\begin{align*}
  \norm{@A u - @B v}^2 &= \ip{@A u - @B v}{@A u - @B v} \\
  &= AA \norm{u}^2 - AB2 \ip{u}{v} + BB \norm{v}^2 \\
  &\le AA \norm{u}^2 + AB2 \norm{u} \norm{v} + BB \norm{v}^2 \\
  &= \left( @A \norm{u} + @B \norm{v} \right)^2 .
\end{align*}
\end{proof}
"""
WORDS = (
    "method",
    "bound",
    "rate",
    "the",
    "of",
    "a",
    "is",
    "in",
    "practice",
    "we",
    "compare",
    "with",
    "earlier",
    "work",
)


def page(number: int, chance: random.Random) -> str:
    """One statement, four steps and 300 words."""
    a, b = number + 2, chance.randrange(2, 50)
    text = f"\\begin{{lemma}}\\label{{lem:{number}}}\n{LEMMAS[number % len(LEMMAS)]}\n\\end{{lemma}}{PROOF}\n"
    for name, value in {"AB2": 2 * a * b, "AA": a * a, "BB": b * b, "@A": a, "@B": b}.items():
        text = text.replace(name, str(value))
    sentences = (" ".join(chance.choices(WORDS, k=15)).capitalize() + "." for _ in range(20))
    return f"\\section{{Topic {number}}}\n" + "\n".join(sentences) + "\n\n" + text


def write_book(folder: Path, pages: int) -> Path:
    """Returns its main file."""
    chance, includes = random.Random(0), []
    for first in range(0, pages, PAGES_IN_A_CHAPTER):
        body = "".join(page(number, chance) for number in range(first, min(pages, first + PAGES_IN_A_CHAPTER)))
        (folder / f"chapter{first}.tex").write_text(f"\\chapter{{From page {first + 1}}}\n{body}")
        includes.append(f"\\include{{chapter{first}}}\n")
    (folder / "main.tex").write_text(PREAMBLE + "".join(includes) + "\\end{document}\n")
    return folder / "main.tex"
