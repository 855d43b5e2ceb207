"""Expansions of a term as one variable tends to ∞, with a bound on what they leave out. All of it is trusted."""
