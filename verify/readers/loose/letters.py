"""What a letter is usually taken for."""

from __future__ import annotations

import re
from functools import lru_cache

from ...logic.loose import stem

INDICES = frozenset(("i", "j", "k", "l", "m", "n", "s", "t", r"\ell", r"\tau"))
STEP_SIZES = frozenset((r"\eta", r"\gamma", r"\alpha", r"\beta", r"\lambda"))
_GREEK_CONSTANTS = (r"\mu", r"\nu", r"\rho", r"\sigma", r"\epsilon", r"\varepsilon", r"\delta", r"\kappa", r"\pi")
_PARAMETERS = frozenset((*INDICES, *STEP_SIZES, *_GREEK_CONSTANTS, *"cdpqrBCDGKLMNRT", r"\infty"))
_DRESS = re.compile(r"\\(?:hat|tilde|bar|check|dot|ddot|underline|math[a-z]+)\{|[_^?].*|\}")


@lru_cache(maxsize=4096)
def letter_of(name: str) -> str:
    """Without fonts, accents and marks."""
    return _DRESS.sub("", name).removesuffix("(")


def is_parameter(name: str) -> bool:
    """Constants, step sizes and counters."""
    return letter_of(name) in _PARAMETERS and r"\math" not in name and not name.endswith("(")


def is_capital(name: str) -> bool:
    letter = letter_of(name).removeprefix("\\")
    return letter[:1].isupper() and not name.startswith(r"\operatorname") and stem(name) != r"\Pr"


def is_bold(name: str) -> bool:
    return r"\mathbf" in name.partition("_")[0].partition("^")[0]


def is_an_order(name: str) -> bool:
    """Before a bracket, it hides a constant."""
    return letter_of(name) in ("O", "o", r"\Theta", r"\Omega", r"\omega")
