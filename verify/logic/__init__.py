"""Typed terms and statements, a record for each operator, and the axioms of each class."""

from . import functions, operators  # noqa: F401  (a term is built from these records, so they load first)
