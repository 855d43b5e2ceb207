"""What papers leave unsaid about functions. A step that needs one of these is not called proved."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product

from ...loose.problems import Premise
from .premises import Source
from .traits import Trait, formulas_of, in_words

_FUNCTION = re.compile(r"(?<![\w\\{])((?:[fFghJ]|\\(?:ell|phi|psi|Phi))(?: _ [a-z]| _ \{ [a-z] , [a-z] \})?) \(")
_DISTANCE = re.compile(r"(?<![\w\\{])(d|\\operatorname\{dist\}(?: _ [A-Z])?) \(")
_OPTIMUM = re.compile(r"(?<![\w{])((?:\\mathbf\{)?(?:[uvwxyz]|\\theta|\\beta)\}? [_^] \*)(?! [(_])")
_OPTIMAL_VALUE = re.compile(r"(?<![\w\\{])([fF] [_^] \*)(?! [(_])")
_PROJECTION = re.compile(r"((?:\\Pi|\\operatorname\{[Pp]roj\})(?: _ \S+)?) \(")


def customary(latex: str, words: str, elsewhere: list[Trait]) -> Iterator[Source]:
    """For a chain and its definitions, the words around it, and what was last said of functions."""
    traits = [Trait(-1, "projection", name) for name in dict.fromkeys(_PROJECTION.findall(latex))]
    if re.search("triangle|metric", words):
        traits += [Trait(-1, "a metric", name) for name in dict.fromkeys(_DISTANCE.findall(latex))]
    for function in list(dict.fromkeys(_FUNCTION.findall(latex)))[:2]:
        alike = (each for each in elsewhere if each.subject.split()[0].lower() == function.split()[0].lower())
        traits += [Trait(-1, each.kind, function, each.value) for each in alike if _has_its_constant(each, latex)]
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
    for trait in dict.fromkeys(traits):
        yield from (
            Source(Premise(formula, variables, in_words(trait)), -1) for formula, variables in formulas_of(trait)
        )


def _has_its_constant(trait: Trait, latex: str) -> bool:
    return f" {trait.value} " in f" {latex} " if trait.value else r"\nabla" in latex
