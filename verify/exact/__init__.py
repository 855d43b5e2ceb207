"""Exact numbers, balls, intervals and algebra; the evaluator; and membership of a class."""
