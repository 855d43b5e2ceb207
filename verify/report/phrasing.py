"""Lists and counts, as a sentence has them."""

from __future__ import annotations


def listed(items: list[str]) -> str:
    return " and ".join([", ".join(items[:-1]), items[-1]] if len(items) > 1 else items)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


class Words(str):
    """A sentence of our own, with formulas between dollar signs. No text of a user's may go into one."""
