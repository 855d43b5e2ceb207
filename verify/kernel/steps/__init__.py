"""Whether one step of a proof follows from its premises."""

from . import chances, facts

__all__ = ["chances", "facts"]  # importing them registers their facts
