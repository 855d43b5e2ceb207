"""Whole papers: from LaTeX sources to statements, and to the steps of proofs."""
