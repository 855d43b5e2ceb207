"""What the prose says of a letter: that f is convex, that η is a step size, that A is a matrix."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from ....logic.loose import MATRIX, SYMMETRIC, VECTOR
from ...loose.chains import chains_of
from ...loose.groups import outermost
from ...loose.letters import INDICES, is_capital
from ...loose.parser import parse
from ...loose.tokens import RELATIONS, Token, spelt
from .sayings import Sayings, is_a_symbol, names_in

# In these, F is the function, C the constant and P the optimal point. X, Y and W are any points, and any weight.
_TANGENT = r"F(X) + \langle \nabla F(X), Y - X \rangle"
_GRADIENTS = r"\nabla F(X) - \nabla F(Y)"
MEANINGS = {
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
    "projection": (r"\|F(X) - Y\|^2 + \|F(X) - X\|^2 \le \|X - Y\|^2",),
}
POINTS = (r"\mathfrak{x}", r"\mathfrak{y}")

_MATH = r"[$\\()]*\x00+[$\\()]*"
_STYLE = r"(?:\\[a-z]+\{|[{}\s~-])*"
_NOT_OF_A_FUNCTION = (
    r"(?![}\s]*(?:and \w+ )?(?:sets?|subsets?|domain|body|combination|hull|cone|conjugate|program|region|constraint"
    r"|optimi|problem|analysis|case|setting))"
)
_SMOOTH = rf"(?:Lipschitz[- ])?smooth|gradient[- ]Lipschitz|Lipschitz(?:[- ]continuous)?{_STYLE}gradients?"
_TRAIT = re.compile(
    rf"(?P<constant>{_MATH}){_STYLE}(?:(?P<strong>strongly{_STYLE}convex)|(?P<smooth>{_SMOOTH})"
    r"|(?P<lipschitz>Lipschitz(?![- ](?:continuous )?Hessian)))"
    r"|(?<![\w-])(?<!not )(?<!non )(?<!necessarily )(?<!geodesically )"
    rf"(?P<shape>convex|concave)\b{_NOT_OF_A_FUNCTION}"
)
_OPTIMUM = re.compile(r"minimi[sz]e[rs]|optimi[sz]er|optimum|optimal (?:point|solution)|global minimum")
_NOUNS = re.compile(
    r"(?P<symmetric>symmetric|positive[- ](?:semi-?\s*)?definite|\bPSD\b|Laplacian|covariance matri)"
    r"|(?P<matrix>matri(?:x|ces))|(?P<random>random (?:variable|vector)|Rademacher|noise)"
    r"|(?P<step>step[- ]?sizes?|learning rates?)"
)
_BEFORE_A_NOUN = re.compile(r"[$\\()\s]*(?:is|are|be|denotes?)\s+(?:(?!not|of|the (?!\w+ matri))[\w,-]+\s+){0,4}")
_AFTER_A_NOUN = re.compile(r"\w*\}?(?:\s+matri\w+)?[\s~$\\(]*")


class Trait(NamedTuple):
    position: int
    kind: str  # a key of `MEANINGS`, or "positive"
    subject: str  # in LaTeX
    value: str = ""  # the constant, or the optimal point


def formulas_of(trait: Trait) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each with its variables."""
    indices = tuple(name for name in trait.subject.split()[1:] if name in INDICES)
    if trait.kind == "positive":
        yield f"{trait.subject} > 0", indices
        return
    words = {"F": trait.subject, "C": f"( {trait.value} )", "P": trait.value, "X": POINTS[0], "Y": POINTS[1]}
    for template in MEANINGS[trait.kind]:
        yield re.sub(r"\b[FCPXY]\b", lambda match: words[match[0]], template), (*POINTS, *indices)


def in_words(trait: Trait) -> str:
    subject, value = trait.subject.replace(" ", ""), trait.value.replace(" ", "")
    return {
        "minimized": f"{value} minimizes {subject}",
        "stationary": f"∇{subject}({value}) = 0",
        "projection": f"{subject} projects on a convex set that holds the other point",
    }.get(trait.kind, f"{subject} is {trait.kind}")


class Traits:
    def __init__(self, sayings: Sayings) -> None:
        self.sayings, self.prose = sayings, sayings.prose
        self._maths = sayings.paper.maths
        self._starts = [math.start for math in self._maths]
        self.all = sorted([*self._of_functions(), *self._of_optima()])
        self.declared: dict[str, list[tuple[int, str]]] = {}  # by letter: each place, and what it is said to be there
        for position, name, kind in sorted([*self._nouns(), *self._spaces()]):
            if kind == "step":
                self.all.append(Trait(position, "positive", name))
            else:
                self.declared.setdefault(name, []).append((position, kind))
        self.all.sort()

    def between(self, start: int, end: int) -> list[Trait]:
        return self.all[bisect_left(self.all, (start,)) : bisect_left(self.all, (end,))]

    def _tokens_between(self, start: int, end: int) -> list[tuple[int, list[Token]]]:
        maths = self._maths[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        return [(math.start, tokens) for math in maths if (tokens := self.sayings.tokens[math]) and not math.is_display]

    def _of_functions(self) -> Iterator[Trait]:
        for match in _TRAIT.finditer(self.prose):
            constant = ""
            if match["constant"]:
                (_, tokens), *_ = self._tokens_between(*match.span("constant")) or [(0, [])]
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
        if noun := re.compile(r"[\w\s,{}-]{0,40}?(?:functions?|loss(?:es)?|objective)\}?[\s~$\\(]*\x00").match(
            self.prose, match.end(), end
        ):
            found = self._tokens_between(noun.end() - 1, noun.end())
            if found and (name := _function(found[0][1])):
                return [name]
        for position, tokens in reversed(self._tokens_between(start, match.start())):
            is_a_constant = re.compile(rf"\x00+[$\\)]*{_STYLE}(?:strongly|smooth|Lipschitz|gradient)").match(
                self.prose, position
            )
            if not is_a_constant and not re.search(
                r"\b(?:on|over|in|to)[\s~$\\(]*$", self.prose[max(start, position - 12) : position]
            ):
                return [name for piece in _split(tokens) if (name := _function(piece))]
        return []

    def _of_optima(self) -> Iterator[Trait]:
        for match in _OPTIMUM.finditer(self.prose):
            start, end = self.sayings.sentence_at(match.start())
            before, after = self._tokens_between(start, match.start())[-1:], self._tokens_between(match.end(), end)[:1]
            lead = re.compile(r"\x00+[$\\)]*\s+(?:(?:is|be|denotes?)\s+(?:an?|the|any)\s+(?:\w+\s+)?)?$")
            if before and after and lead.match(self.prose, before[0][0], match.start()):
                tail = re.compile(r"\s+(?:of\s+)?[$\\(]*\x00+[$\\)]*(?P<where>\s+(?:over|on|in|subject)\b)?").match(
                    self.prose, match.end()
                )
                if tail and is_a_symbol(before[0][1]) and (name := _function(after[0][1])):
                    yield Trait(match.start(), "minimized", name, spelt(before[0][1]))
                    if not tail["where"] and self._is_unconstrained(name, match.start()):
                        yield Trait(match.start(), "stationary", name, spelt(before[0][1]))

    def _is_unconstrained(self, function: str, position: int) -> bool:
        """Whether the function was last given all of space as its domain."""
        for _, tokens in reversed(self._tokens_between(max(0, position - 3000), position)):
            texts = [token.text for token in tokens]
            if ":" in texts and _function(tokens) == function:
                return texts[texts.index(":") + 1 :][:1] == [r"\mathbb{R}"]
        return False

    def _nouns(self) -> Iterator[tuple[int, str, str]]:
        for match in _NOUNS.finditer(self.prose):
            gap = _AFTER_A_NOUN.match(self.prose, match.end())
            found = self._tokens_between(gap.end(), gap.end() + 1) if gap else []
            for position, tokens in self._tokens_between(max(0, match.start() - 120), match.start())[-1:]:
                end = self._maths[bisect_left(self._starts, position)].end
                found += [(position, tokens)] * bool(_BEFORE_A_NOUN.fullmatch(self.prose, end, match.start()))
            for _, tokens in found:
                for piece in (piece for piece in _split(tokens) if piece and is_a_symbol(piece)):
                    kind = {"symmetric": SYMMETRIC, "matrix": MATRIX}.get(match.lastgroup or "", match.lastgroup or "")
                    name = spelt(piece) if kind == "step" else parse(piece).name.rstrip("_^")
                    if name and (kind in ("step", "random") or is_capital(name)):
                        yield match.start(), name, kind

    def _spaces(self) -> Iterator[tuple[int, str, str]]:
        """As in A ∈ ℝ^{n × d}, A ⪰ 0, X ∼ P and f : C → ℝ."""
        for math, tokens in self.sayings.tokens.items():
            texts = [token.text for token in tokens]
            if ":" in texts and r"\to" in texts and (name := _function(tokens)):
                yield math.start, name.split()[0], "function"
            if math.is_display or not {r"\in", r"\sim", r"\succeq", r"\succ", r"\preceq"}.intersection(texts):
                continue
            waiting: list[list[Token]] = []
            for chain in chains_of(tokens):
                waiting.append(chain.sides[0])
                if chain.is_whole:
                    kind = _kind_of(chain.signs[0].text, [token.text for token in chain.sides[1]])
                    symbols = [parse(side) for side in waiting if side and is_a_symbol(side)]
                    yield from (
                        (math.start, each.name.rstrip("_^"), kind) for each in symbols if kind and each.op == "sym"
                    )
                    waiting = []


def _kind_of(sign: str, space: list[str]) -> str:
    if sign != r"\in":
        return "random" if sign == r"\sim" else SYMMETRIC if "succ" in sign or "prec" in sign else ""
    if space[0] == r"\mathbb{S}" and "-" not in space:
        return SYMMETRIC
    if space[0] != r"\mathbb{R}":
        return ""
    return (
        "scalar"
        if "^" not in space or space[-1] == "+"
        else MATRIX
        if r"\cdot" in space and space[-1] == "}"
        else VECTOR
    )


def _split(tokens: list[Token]) -> list[list[Token]]:
    """The items of a list, before any relation or colon."""
    pieces, start = [], 0
    for n in outermost(tokens):
        if tokens[n].text in (",", ":", ".", *RELATIONS):
            pieces.append(tokens[start:n])
            start = n + 1
            if tokens[n].text != ",":
                return pieces
    return [*pieces, tokens[start:]]


def _function(tokens: list[Token]) -> str:
    """The f of f, f(x) or f : C → ℝ."""
    piece = _split(tokens)[0]
    if not piece or not is_a_symbol(piece) or not any(names_in(piece)):
        return ""
    texts = [token.text for token in piece]
    opens = [n for n, text in enumerate(texts) if text == "(" and texts[:n].count("{") == texts[:n].count("}")]
    has_several = opens and any(text in (",", ";") for text in texts[opens[0] :])
    return "" if has_several else spelt(piece[: opens[0] if opens else None])
