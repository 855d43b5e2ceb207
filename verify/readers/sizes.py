"""Sizes that are not stated follow from those that they must equal."""

from __future__ import annotations

from ..logic.terms import Term
from .drafts import named

Shape = tuple[Term, ...]


def is_unknown(size: Term) -> bool:
    return size.name.startswith("#size")


class Sizes:
    def __init__(self) -> None:
        self._same: dict[Term, Term] = {}
        self._count = 0

    def unknown(self) -> Term:
        self._count += 1
        return named(f"#size{self._count}")

    def __call__(self, size: Term) -> Term:
        """What it is known to equal."""
        while size in self._same:
            size = self._same[size]
        return size

    def equate(self, one: Term, other: Term) -> bool:
        """False if they were stated to differ."""
        one, other = sorted((self(one), self(other)), key=is_unknown)
        if one is not other and is_unknown(other):
            self._same[other] = one
        return self(one) is self(other)
