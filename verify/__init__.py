"""boundcheck: prove, test or refute inequalities.

Names load on first use, because the pytest plugin imports this package in every pytest run.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .budget import Budget as Budget
    from .kernel.lemmas import trusted_lemmas as trusted_lemmas
    from .language.claim import Claim as Claim
    from .language.claim import Link as Link
    from .language.claim import Part as Part
    from .language.claim import Step as Step
    from .language.exhibits import Figure as Figure
    from .language.exhibits import Remark as Remark
    from .language.exhibits import Source as Source
    from .language.notation import *  # noqa: F403
    from .language.outline import cite as cite
    from .language.outline import compare as compare
    from .language.outline import have as have
    from .language.outline import termwise as termwise
    from .models.quadratics import Quadratic as Quadratic
    from .readers.files import catalogue as catalogue
    from .readers.files import get_claim as get_claim
    from .readers.table import latex_claim as latex_claim
    from .runner import check as check

_HOMES = {
    "budget": "Budget",
    "language.claim": "Claim Link Part Step",
    "language.exhibits": "Figure Remark Source",
    "language.notation": "Dimension Function Matrix Normal Operator Regression Separable Sequence Vector "
    "chi2_tail clip define diag dot entry expectation expm f_tail integers integral largest matmul maximum minimum "
    "norm norm1 ode ones outer probability reals root singular_values slope smallest soft_threshold solve stack "
    "total transpose zeros",
    "readers.files": "catalogue get_claim",
    "language.outline": "cite compare have termwise",
    "models.quadratics": "Quadratic",
    "kernel.lemmas": "trusted_lemmas",
    "readers.table": "latex_claim",
    "runner": "check",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_HOME_OF)

    def __getattr__(name: str) -> Any:
        if name not in _HOME_OF:
            raise AttributeError(f"module 'verify' has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_HOME_OF[name]}"), name)
