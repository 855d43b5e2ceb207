"""What papers leave unsaid about functions. A step that needs one of these is not called proved."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product

from ...loose.problems import Premise
from .premises import Source
from .traits import Trait, formulas_of, in_words

_FUNCTION = re.compile(r"(?<![\w\\{])((?:[fFghJ]|\\(?:ell|phi|psi|Phi))(?: _ [a-z])?) \(")
_OPTIMUM = re.compile(r"(?<![\w{])((?:\\mathbf\{)?(?:[uvwxyz]|\\theta|\\beta)\}? [_^] \*)(?! [(_])")
_OPTIMAL_VALUE = re.compile(r"(?<![\w\\{])([fF] [_^] \*)(?! [(_])")
_PROJECTION = re.compile(r"((?:\\Pi|\\operatorname\{[Pp]roj\})(?: _ \S+)?) \(")


def customary(latex: str, words: str) -> Iterator[Source]:
    """For a chain and its definitions, and the words around it."""
    traits = [Trait(-1, "projection", name) for name in dict.fromkeys(_PROJECTION.findall(latex))]
    for function in list(dict.fromkeys(_FUNCTION.findall(latex)))[:2]:
        if re.search(r"(?<![n-])convex|Jensen", words):
            traits.append(Trait(-1, "convex", function))
        for point in _OPTIMUM.findall(latex)[: "_" not in function]:
            traits += [Trait(-1, kind, function, point) for kind in ("minimized", "stationary")]
    for function, point in product(dict.fromkeys(_OPTIMAL_VALUE.findall(latex)), _OPTIMUM.findall(latex)[:1]):
        yield Source(
            Premise(
                f"{function} = {function[0]}({point})", (), f"{function[0]}* is the value at {point.replace(' ', '')}"
            ),
            -1,
        )
    for trait in traits:
        yield from (
            Source(Premise(formula, variables, in_words(trait)), -1) for formula, variables in formulas_of(trait)
        )
