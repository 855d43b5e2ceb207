"""What the tests of readings share. A hypothesis that starts with "where " goes under that key."""

from verify import latex_claim
from verify.notation.text import plain
from verify.run.results import reading_of


def claim_of(given, shows):
    where = [entry.removeprefix("where ") for entry in given if entry.startswith("where ")]
    return latex_claim("c", shows, given=[entry for entry in given if not entry.startswith("where ")], where=where)


def statement_of(given, shows):
    claim = claim_of(given, shows)
    assert not claim.problem, claim.problem
    return claim.tasks[""].statement


def echo(given, shows):
    """The conclusion, then the hypotheses, the definitions and the variables."""
    reading = reading_of(statement_of(given, shows))
    limit = [f"{reading['eventually']} → ∞"] if "eventually" in reading else []
    return "; ".join(
        [*map(plain, [reading["latex"], *reading["given"], *reading["where"], *reading["variables"]]), *limit]
    )


def read_back(statement):
    reading = reading_of(statement)
    limit = [rf"{reading['eventually']} \to \infty"] if "eventually" in reading else []
    where = [f"where {entry}" for entry in reading["where"]]
    return statement_of([*reading["given"], *reading["variables"], *limit, *where], reading["latex"])
