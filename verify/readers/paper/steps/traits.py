"""What the prose says of a function, such as that it is convex, and the inequalities that this means."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from ...loose.letters import INDICES
from ...loose.tokens import RELATIONS, spelt
from .declarations import function_in, items_of, step_sizes
from .sayings import Sayings, is_a_symbol

# In these, F is the function, C the constant and P the optimal point. X, Y and Z are any points.
_TANGENT = r"F(X) + \langle \nabla F(X), Y - X \rangle"
_GRADIENTS = r"\nabla F(X) - \nabla F(Y)"
_MEANINGS = {
    "convex": (rf"F(Y) \ge {_TANGENT}",),
    "concave": (rf"F(Y) \le {_TANGENT}",),
    "strongly convex": (rf"F(Y) \ge {_TANGENT} + \frac{{C}}{{2}} \|Y - X\|^2",),
    "smooth": (
        rf"F(Y) \le {_TANGENT} + \frac{{C}}{{2}} \|Y - X\|^2",
        rf"F(Y) \ge {_TANGENT} - \frac{{C}}{{2}} \|Y - X\|^2",
        rf"\|{_GRADIENTS}\| \le C \cdot \|X - Y\|",
    ),
    "convex and smooth": (rf"F(Y) \ge {_TANGENT} + \frac{{1}}{{2 \cdot C}} \|{_GRADIENTS}\|^2",),
    "Lipschitz": (r"|F(X) - F(Y)| \le C \cdot \|X - Y\|", r"\|\nabla F(X)\| \le C"),
    "minimized": (r"F(P) \le F(Y)",),
    "stationary": (r"\nabla F(P) = 0",),
    "a metric": (r"F(X, Y) \le F(X, Z) + F(Z, Y)", "F(X, Y) = F(Y, X)"),
    "projection": (r"\|F(X) - Y\|^2 + \|F(X) - X\|^2 \le \|X - Y\|^2",),
}
_POINTS = (r"\mathfrak{x}", r"\mathfrak{y}", r"\mathfrak{z}")
_OF_FUNCTIONS = ("convex", "strongly convex", "smooth", "Lipschitz")
_REMEMBERED = 8  # traits
_ASSUMES = re.compile(r"\b(?:assum\w+|suppose|let|consider|where|throughout)\b", re.IGNORECASE)

_MATH = r"[$\\()]*(?<!\x00)\x00++[$\\()]*"  # from its start only, or a long display takes quadratic time
_STYLE = r"(?:\\[a-z]+\{|[{}\s~-])*"
_NOT_OF_A_FUNCTION = (
    r"(?![}\s]*(?:and \w+ )?(?:sets?|subsets?|domain|body|combination|hull|cone|conjugate|program|region|constraint"
    r"|optimi|problem|analysis|case|setting))"
)
_SMOOTH = rf"(?:Lipschitz[- ])?smooth|gradient[- ]Lipschitz|Lipschitz(?:[- ]continuous)?{_STYLE}gradients?"
_TRAIT = re.compile(
    rf"(?P<constant>{_MATH}){_STYLE}(?:(?P<strong>strongly{_STYLE}convex)|(?P<smooth>{_SMOOTH})"
    r"|(?P<lipschitz>Lipschitz(?![- ](?:continuous )?Hessian)))"
    r"|(?<![\w-])"
    rf"(?P<shape>convex|concave)\b{_NOT_OF_A_FUNCTION}"
)
# All that may stand between a function and what is said of it.
_LINK = re.compile(
    r"(?:[\s~,{}$()-]|\\[a-z]*|\x00+[$\\)]*(?=[\s{}~-]*(?:strongly|smooth|Lipschitz|gradient))"
    r"|(?:on|over)[\s~$\\(]*\x00+|(?:is|be|are|has|have|with|an?|and|both|also|each|all|which|that|closed|proper"
    r"|twice|continuous(?:ly)?|differentiable|functions?|loss(?:es)?|real-valued|lower|semi-?continuous|strongly"
    r"|strictly|convex|concave|smooth|Lipschitz|gradients?|its|whose|the|domain|assumed|to)\b)*+"
)
_QUALIFIED = re.compile(
    r"\w*[}\s]*(?:relative|locally|on average|in expectation|near|around|for some|in (?:a neighbo|its|each|the))"
)
_IN_ANOTHER_NORM = re.compile(r"[\w}\s]{0,20}(?:with respect to|w\.r\.t\.)[^.]{0,40}?_\s*\{?(?:1|p|\\infty)")
_OPTIMUM = re.compile(r"minimi[sz]e[rs]|optimi[sz]er|optimum|optimal (?:point|solution)|global minimum")


class Trait(NamedTuple):
    position: int
    kind: str  # a key of `_MEANINGS`, or "positive"
    subject: str  # in LaTeX
    value: str = ""  # the constant, or the optimal point


def formulas_of(trait: Trait) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each with its variables."""
    indices = tuple(name for name in trait.subject.split()[1:] if name in INDICES)
    if trait.kind == "positive":
        yield f"{trait.subject} > 0", indices
        return
    words = {"F": trait.subject, "C": f"( {trait.value} )", "P": trait.value, **dict(zip("XYZ", _POINTS, strict=True))}
    for template in _MEANINGS[trait.kind]:
        yield re.sub(r"\b[FCPXYZ]\b", lambda match: words[match[0]], template), (*_POINTS, *indices)


def in_words(trait: Trait) -> str:
    subject, value = trait.subject.replace(" ", ""), trait.value.replace(" ", "")
    return {
        "positive": f"{subject} > 0",
        "minimized": f"{value} minimizes {subject}",
        "stationary": f"∇{subject}({value}) = 0",
        "projection": f"{subject} projects on a convex set that holds the other point",
        **{kind: f"{subject} is {value}-{kind}" for kind in ("smooth", "strongly convex", "Lipschitz")},
    }.get(trait.kind, f"{subject} is {trait.kind}")


class Traits:
    def __init__(self, sayings: Sayings) -> None:
        self.sayings, self.prose = sayings, sayings.prose
        steps = (Trait(position, "positive", name) for position, name in step_sizes(sayings))
        self.all = sorted([*self._of_functions(), *self._of_optima(), *steps])
        self._assumed = [each for each in self.all if each.kind in _OF_FUNCTIONS and self._is_assumed(each)]

    def between(self, start: int, end: int) -> list[Trait]:
        return self.all[bisect_left(self.all, (start,)) : bisect_left(self.all, (end,))]

    def last_before(self, position: int) -> list[Trait]:
        """What assumptions have lately said of functions."""
        count = bisect_left(self._assumed, (position,))
        return self._assumed[max(0, count - _REMEMBERED) : count]

    def _is_assumed(self, trait: Trait) -> bool:
        if (block := self.sayings.block_at(trait.position)) is not None:
            return block.kind == "assumption"
        start, _ = self.sayings.sentence_at(trait.position)
        is_supposed = bool(_ASSUMES.search(self.prose, start, trait.position))
        return is_supposed and not self.sayings.is_in_doubt(trait.position)

    def _of_functions(self) -> Iterator[Trait]:
        for match in _TRAIT.finditer(self.prose):
            constant = ""
            if match["constant"]:
                (_, tokens), *_ = self.sayings.inline_between(*match.span("constant")) or [(0, [])]
                constant = spelt(tokens)
                if not tokens or len(tokens) > 8 or any(token.text in RELATIONS for token in tokens):
                    continue
                if is_a_symbol(tokens):
                    yield Trait(match.start(), "positive", constant)
            kind = match["shape"] or (
                "strongly convex" if match["strong"] else "smooth" if match["smooth"] else "Lipschitz"
            )
            for subject in self._subjects(match):
                is_a_gradient = (
                    subject.startswith(r"\nabla")
                    or "gradient" in self.prose[max(0, match.start() - 40) : match.start()]
                )
                if not is_a_gradient or kind in ("Lipschitz", "smooth"):
                    own = "smooth" if is_a_gradient else kind
                    yield Trait(match.start(), own, subject.removeprefix(r"\nabla "), constant)

    def _subjects(self, match: re.Match[str]) -> list[str]:
        start, end = self.sayings.sentence_at(match.start())
        lead = self.prose[start : match.start()]
        if _QUALIFIED.match(self.prose, match.end()) or re.search(
            r"(?:\bnot|non|ly|of|nor|neither|quasi|log)[\s{-]*$|Hessian", lead.removesuffix("strictly ")[-60:]
        ):
            return []
        if _IN_ANOTHER_NORM.match(self.sayings.paper.text, match.end()):
            return []
        noun = re.compile(r"[\w\s,{}-]{0,40}?(?:functions?|loss(?:es)?|objective)\}?[\s~$\\(]*\x00").match(
            self.prose, match.end(), end
        )
        for _, tokens in self.sayings.inline_between(noun.end() - 1, noun.end()) if noun else ():
            return [name] if (name := function_in(tokens)) else []
        for position, tokens in reversed(self.sayings.inline_between(start, match.start())):
            is_a_constant = re.compile(rf"\x00+[$\\)]*{_STYLE}(?:strongly|smooth|Lipschitz|gradient)").match(
                self.prose, position
            )
            if not is_a_constant and not re.search(
                r"\b(?:on|over)[\s~$\\(]*$", self.prose[max(start, position - 12) : position]
            ):
                is_linked = _LINK.fullmatch(self.prose, self.sayings.math_at(position).end, match.start())
                is_a_part = re.search(r"(?:sum|difference|product|composition) of\W*$", self.prose[start:position])
                return [
                    name for piece in items_of(tokens) if is_linked and not is_a_part and (name := function_in(piece))
                ]
        return []

    def _of_optima(self) -> Iterator[Trait]:
        for match in _OPTIMUM.finditer(self.prose):
            start, end = self.sayings.sentence_at(match.start())
            before, after = (
                self.sayings.inline_between(start, match.start())[-1:],
                self.sayings.inline_between(match.end(), end)[:1],
            )
            lead = re.compile(r"\x00+[$\\)]*\s+(?:(?:is|be|denotes?)\s+(?:an?|the|any)\s+(?:(?:global|unique)\s+)?)?$")
            if before and after and lead.match(self.prose, before[0][0], match.start()):
                tail = re.compile(r"\s+(?:of\s+)?[$\\(]*\x00+[$\\)]*(?P<where>\s+(?:over|on|in|subject)\b)?").match(
                    self.prose, match.end()
                )
                if tail and is_a_symbol(before[0][1]) and (name := function_in(after[0][1])):
                    yield Trait(match.start(), "minimized", name, spelt(before[0][1]))
                    is_free = not re.search(r"constrain|subject|such that|among|feasible", self.prose[start:end])
                    if is_free and not tail["where"] and self._is_unconstrained(name, match.start()):
                        yield Trait(match.start(), "stationary", name, spelt(before[0][1]))

    def _is_unconstrained(self, function: str, position: int) -> bool:
        """Whether the function was last given all of space as its domain."""
        for _, tokens in reversed(self.sayings.inline_between(max(0, position - 3000), position)):
            texts = [token.text for token in tokens]
            if ":" in texts and function_in(tokens) == function:
                return texts[texts.index(":") + 1 :][:1] == [r"\mathbb{R}"]
        return False
