"""Formulas as proofs write them. What cannot be read stays an opaque symbol."""
