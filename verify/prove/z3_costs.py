"""What a call of z3 may take, and what it counts for in a budget."""

Z3_SECONDS = 4  # a backstop, since its own limit does not count everything


def z3_work(units: float) -> float:
    """In nominal microseconds, from the units that z3 counts."""
    return 9000 + 0.6 * units
