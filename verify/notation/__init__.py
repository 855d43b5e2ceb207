"""LaTeX, plain text and sympy, each printed from terms."""
