"""How hard to try. Budgets count work, not seconds, so that a seed fixes the result."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Integral

from ..logic.statement import Statement

EFFORTS = {"quick": 0.3, "normal": 1.0, "deep": 10.0}
_LARGEST_SHARE = 30  # of an allowance; `search.finite` gives it to a claim whose instances it can all visit


@dataclass(frozen=True)
class Budget:
    effort: str = "normal"
    seed: int = 0
    timeout: float | None = None  # seconds for one claim: a backstop
    searching: float = 1.0  # the share of the usual work that goes into the search
    proving: float = 1.0  # and into proofs; at 0, none is sought
    shrinking: bool = True  # whether a witness is made easy to read

    def __post_init__(self) -> None:
        if self.effort not in EFFORTS:
            raise ValueError(f"effort must be one of {', '.join(EFFORTS)}, not {self.effort!r}")
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise ValueError(f"the seed must be a whole number, 0 or more, not {self.seed!r}")
        if self.timeout is not None and not self.timeout > 0:
            raise ValueError(f"the timeout must be a positive number of seconds, not {self.timeout!r}")
        object.__setattr__(self, "seed", int(self.seed))  # numpy's integers seed neither `random` nor JSON

    @property
    def scale(self) -> float:
        return EFFORTS[self.effort]

    @property
    def seconds(self) -> float:
        return self.timeout or 120 * max(1.0, self.scale)

    def allowance(self, statement: Statement) -> float:
        """The work for one search, in nominal microseconds."""
        kinds = {variable.kind for variable in statement.variables.values()}
        # A class of functions has the most room to hide a counterexample.
        costly = statement.sequences or statement.free_sequences or statement.is_numerical or "function" in kinds
        return self.scale * self.searching * (2e6 if costly else 0.8e6 if statement.is_scalar else 1e6)

    def instance_limit(self, statement: Statement) -> float:
        """The most work that a search spends on one instance, and so the most that `replay` does."""
        return _LARGEST_SHARE * self.allowance(statement)

    def proof_allowance(self, statement: Statement, outlined: bool) -> float:
        """The work for one proof, or for one goal of an outline."""
        if outlined:
            return 4e6 * self.proving * max(1.0, self.scale)
        # What the provers can show of a method on a whole class of functions, they show quickly.
        classes = [variable for variable in statement.variables.values() if variable.kind == "function"]
        is_method = statement.sequences and any("quadratic" not in variable.flags for variable in classes)
        return (1e6 if is_method else 4e6) * self.proving * self.scale

    @property
    def method_allowance(self) -> float:
        """The work for finding an invariant and its multipliers."""
        return 1e7 * self.proving * self.scale

    @property
    def completion_allowance(self) -> float:
        """The work for showing that one instance meets the hypotheses about every index or point."""
        return 1.5e6 * max(1.0, self.scale)

    def examples(self, statement: Statement) -> int:
        """How many instances to ask Hypothesis for. It takes longer to import than a scalar search to run."""
        return 0 if statement.is_scalar and self.scale <= 1 else int(8 + 17 * self.scale * self.searching)
