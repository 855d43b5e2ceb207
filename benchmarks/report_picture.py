"""Draw docs/report.png: the top of the report of a short note that has one slip. It needs `chromium` on the PATH.

python benchmarks/report_picture.py
"""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from verify.cli import main

ROOT = Path(__file__).resolve().parent.parent
WIDTH, MARGIN = 900, 14  # pixels
NOTE = r"""\documentclass{article}
\usepackage{amsmath,amssymb,amsthm}
\title{A note on gradient descent}
\begin{document}
\section{Tools}
\begin{lemma}[Young]
For all $a, b \in \mathbb{R}^d$ and $\rho > 0$, we have $2\langle a, b\rangle \le \rho\|a\|^2 + \frac{1}{\rho}\|b\|^2$.
\end{lemma}
\begin{proof}
For $\rho = 1$,
\begin{align*}
\|a\|^2 + \|b\|^2 - 2\langle a, b\rangle &= \|a - b\|^2 \\
&\ge 0.
\end{align*}
\end{proof}
\begin{lemma}
If $0 \le x \le 1$ and $n \ge 1$, then $(1 - x)^n \le e^{-nx}$.
\end{lemma}
\section{The rate}
\begin{theorem}
Let $f \colon \mathbb{R}^d \to \mathbb{R}$ be convex and $L$-smooth, and let $x^*$ be a minimizer of $f$.
Let $x_{k+1} = x_k - \frac{1}{L} \nabla f(x_k)$. Then, for all $n \ge 1$,
\[ f(x_n) - f(x^*) \le \frac{L \|x_0 - x^*\|}{2n}. \]
\end{theorem}
\end{document}
"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        (folder / "main.tex").write_text(NOTE)
        main(["report", str(folder / "main.tex"), "--out", name, "--jobs", "1"])
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page(viewport={"width": WIDTH, "height": 1200})
        page.goto((folder / "report.html").as_uri())
        card = page.locator(".card").first.bounding_box()
        top = {"x": 0, "y": 0, "width": WIDTH, "height": card["y"] + card["height"] + MARGIN}
        page.screenshot(path=ROOT / "docs" / "report.png", clip=top)
