"""Tokens to a draft of a loose expression. A part that cannot be read becomes one opaque symbol.

A draft has `call` where a name stands before a bracket, which may be a product, and has no sorts. See `meaning`.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from ...logic.loose import HALF, NOTHING, ONE, Expr, number, product, stem, symbol, total
from . import big_operators, scripts
from .groups import Unreadable, in_print, is_a_word, opaque, outermost, without_loose_braces
from .tokens import ACCENTS, CLOSING, OPENING, RELATIONS, WORDS, Token, is_letter

_LONGEST_SIDE, _DEEPEST = 1500, 40  # in tokens, and in brackets
_ARGUMENTS = {r"\frac": 2, r"\sqrt": 1}
BARS = ("|", r"\|")
_SEPARATORS = (",", ";", ":", r"\mid", WORDS, r"\forall", r"\exists", *RELATIONS)
# Each may bind more loosely than + does, or hides terms.
_SPOILS_A_SUM = (
    r"\dots", r"\pm", r"\mp", r"\cup", r"\cap", r"\setminus", r"\backslash", r"\wedge", r"\vee", r"\land", r"\lor",
    r"\oplus", r"\bmod", r"\mod", r"\pmod", r"\atop", r"\bigcup", r"\bigcap",
)  # fmt: skip
_SPOILS_A_PRODUCT = (
    r"\odot",
    r"\otimes",
    r"\circ",
    r"\unreadable",
    r"\bullet",
    r"\diamond",
    r"\begin",
    r"\end",
    r"\div",
)


def parse(tokens: list[Token], depth: int = 0) -> Expr:
    return _parse(tuple(tokens), depth)


@lru_cache(maxsize=4096)  # an edit leaves most brackets as they were
def _parse(given: tuple[Token, ...], depth: int) -> Expr:
    tokens = list(given)
    if not tokens or len(tokens) > _LONGEST_SIDE or depth > _DEEPEST:
        return _unread(tokens)
    outer = outermost(tokens)
    if over := [n for n in outer if tokens[n].text == r"\over"]:
        return Expr("div", (parse(tokens[: over[0]], depth + 1), parse(tokens[over[0] + 1 :], depth + 1)))
    if choose := [n for n in outer if tokens[n].text == r"\choose"]:
        halves = tokens[: choose[0]], tokens[choose[0] + 1 :]
        return Expr("apply", (symbol(r"\binom"), *(parse(half, depth + 1) for half in halves)))
    if any(tokens[n].text in (*_SPOILS_A_SUM, r"\unreadable") for n in outer):
        return _unread(tokens)
    for heeds_sizes in (True, False):  # authors write \lVert at both ends
        try:
            return Parser(tokens, depth, heeds_sizes).whole()
        except Unreadable:
            continue
    return _term_by_term(tokens, outer, depth)


def _term_by_term(tokens: list[Token], outer: list[int], depth: int) -> Expr:
    """Where a sign surely ends a term: outside bars, and before any operator whose reach is unknown."""
    cuts, bars = [0], dict.fromkeys(BARS, 0)
    for n in outer:
        text = tokens[n].text
        if text in big_operators.SIGNS or text in _SEPARATORS:
            break
        if text in bars:
            bars[text] ^= 1
        elif (
            text in "+-"
            and n
            and not any(bars.values())
            and tokens[n - 1].text not in ("^", "_", "/", r"\cdot", "+", "-")
        ):
            cuts.append(n)
    if any(tokens[n].text in _SEPARATORS for n in outer):
        return _unread(tokens)
    if len(cuts) > 1:
        return total(*(parse(tokens[a:b], depth + 1) for a, b in zip(cuts, [*cuts[1:], len(tokens)], strict=True)))
    has_one_term = not any(tokens[n].text in "+-" for n in outer[1:])
    if tokens[0].text == "-" and has_one_term:
        return -_unread(tokens[1:])
    return _unread(tokens[tokens[0].text == "+" :])


def _unread(tokens: list[Token]) -> Expr:
    """As an application, so that it can be told a sort."""
    return Expr("apply", (opaque(tokens),), "unread") if tokens else NOTHING


def listed(tokens: list[Token], depth: int) -> Expr:
    """What stands in brackets: one expression, or several with their separators."""
    outer = outermost(tokens)
    cuts = [n for n in outer if tokens[n].text in _SEPARATORS]
    for bar in BARS:
        places = [n for n in outer if tokens[n].text == bar]
        if len(places) == 1:
            cuts = sorted([*cuts, *places])
    if not cuts:
        return parse(tokens, depth)
    items = (parse(tokens[a + 1 : b], depth) for a, b in zip([-1, *cuts], [*cuts, len(tokens)], strict=True))
    return Expr(
        "tuple", tuple(items), " ".join("|" if tokens[n].text == r"\mid" else in_print(tokens[n]) for n in cuts)
    )


class Parser:
    def __init__(self, tokens: list[Token], depth: int, heeds_sizes: bool) -> None:
        self.tokens, self.depth, self.heeds_sizes = without_loose_braces(tokens), depth, heeds_sizes
        self.at = 0
        self._bars: list[str] = []
        self._terms: dict[tuple[int, int], tuple[Expr, int]] = {}

    def whole(self) -> Expr:
        found = self.sum()
        if self.next:
            raise Unreadable
        return found

    @property
    def next(self) -> str:
        return self.tokens[self.at].text if self.at < len(self.tokens) else ""

    def take(self) -> Token:
        if not self.next:
            raise Unreadable
        self.at += 1
        return self.tokens[self.at - 1]

    def sum(self) -> Expr:
        terms = [self.term()]
        while self.next in ("+", "-"):
            terms.append(self.term())
        return total(*terms)

    def term(self) -> Expr:
        """With its sign. An operator looks ahead to see how far it reaches, so each is read only once."""
        if (key := (self.at, len(self._bars))) not in self._terms:
            is_negative = False
            while self.next in ("+", "-"):
                is_negative ^= self.take().text == "-"
            value = self.product()
            self._terms[key] = -value if is_negative else value, self.at
        value, self.at = self._terms[key]
        return value

    def product(self, ends: Callable[[str], bool] = lambda _: False) -> Expr:
        factors = [self.factor()]
        while not ends(self.next):
            if self.next in (r"\cdot", "*"):
                if ends(self.tokens[min(self.at + 1, len(self.tokens) - 1)].text):
                    break
                self.take()
                factors.append(Expr("cdot"))
                factors.append(-self._after_a_sign() if self.next == "-" else self.factor())
            elif self.next == r"\odot":
                self.take()
                return Expr("hadamard", (product(*factors), self.product(ends)))
            elif self.next == "/":
                self.take()
                factors = [Expr("div", (product(*factors), self._denominator()))]
            elif self.starts_a_factor():
                factors.append(self.factor())
            else:
                break
        return product(*factors)

    def _after_a_sign(self) -> Expr:
        self.take()
        return self.factor()

    def _denominator(self) -> Expr:
        """a/2L is a/(2L), but 1/2 ‖x‖² is a half of that square."""
        factors = [self.factor()]
        while is_letter(self.next) or self.next == r"\sqrt":
            factors.append(self.factor())
        return product(*factors)

    def starts_a_factor(self) -> bool:
        text = self.next
        if text in BARS:
            mark = self.tokens[self.at].mark if self.heeds_sizes else ""
            return mark == "open" or (mark != "close" and self._bars[-1:] != [text])
        return bool(text) and text not in ("+", "-", "/", r"\odot", "*", r"\cdot", *CLOSING, *_SEPARATORS)

    def factor(self) -> Expr:
        text = self.next
        if text in big_operators.SIGNS or (text == "E" and self._is_followed_by("[")):
            return big_operators.read(self)
        if text in (r"\log", r"\exp", r"\tr"):
            return self._function()
        if text in (r"\nabla", r"\partial"):
            return self._gradient()
        base = self.scripted(self._atom())
        head = base.args[0] if base.op == "pow" else base
        if head.op == "sym" and (self.next == "(" or (self.next in ("[", r"\{", "{") and is_a_word(head.name))):
            return Expr("call", (base, self.scripted(self.bracket())))
        if head.op == "sym" and self.next == "[":
            return Expr("call", (base, self.scripted(self.bracket())), "[")
        if head.op == "sym" and _is_an_operator(head.name) and self.starts_a_factor():
            return Expr("apply", (base, self.product()), "bare")
        return base

    def _is_followed_by(self, text: str) -> bool:
        return [token.text for token in self.tokens[self.at + 1 : self.at + 2]] == [text]

    def _atom(self) -> Expr:
        text = self.next
        if text in ("(", "[", r"\{", "{"):
            return self.bracket()
        if text in (r"\langle", r"\lfloor", r"\lceil"):
            inside = listed(self.enclosed(), self.depth + 1)
            is_a_pair = text == r"\langle" and inside.op == "tuple" and inside.name in (",", "|", ";")
            return Expr("dot", inside.args) if is_a_pair else Expr("apply", (symbol(text), inside))
        self.take()
        if text in BARS:
            return self._between_bars(text)
        if text == r"\Delta" and is_letter(self.next):  # one quantity, or a product that stays unopened
            return symbol(f"{text} {self.take().text}")
        if text[0].isdigit():
            return number(Fraction(text))
        if text in (r"\frac", r"\binom"):
            above, below = self.argument(), self.argument()
            if above and below and {above[0].text, below[0].text} <= {"d", r"\partial"} and len(below) > 1:
                if not any(is_letter(token.text) for token in above[1:]):
                    raise Unreadable  # d/dt acts on what follows
                return opaque([*above, Token("/", 0, 0), *below])
            parts = parse(above, self.depth + 1), parse(below, self.depth + 1)
            return Expr("div", parts) if text == r"\frac" else Expr("apply", (symbol(text), *parts))
        if text == r"\sqrt":
            power = parse(self.enclosed(), self.depth + 1) ** -1 if self.next == "[" else HALF
            return Expr("paren", (Expr("paren", (parse(self.argument(), self.depth + 1),)) ** power,))
        if text in ACCENTS:
            return self._accented(text)
        if is_letter(text) or (
            text[0] == "\\"
            and text[1:].isalpha()
            and text not in (*_SPOILS_A_PRODUCT, *_SPOILS_A_SUM, *_SEPARATORS, *CLOSING, r"\cdot", r"\top")
        ):
            return symbol(text)
        raise Unreadable

    def _accented(self, accent: str) -> Expr:
        tokens = self._with_its_accent()
        letter = parse(tokens, self.depth + 1)
        if letter.op != "sym":
            return Expr("apply", (symbol(accent), opaque(tokens)))
        name = stem(letter.name)
        return Expr("sym", letter.args, f"{accent}{{{name}}}{letter.name[len(name) :]}")

    def _between_bars(self, bar: str) -> Expr:
        if len(self._bars) + self.depth > _DEEPEST:
            raise Unreadable
        self._bars.append(bar)
        inside = self.sum()
        self._bars.pop()
        if self.take().text != bar:
            raise Unreadable
        return Expr("abs", (inside,)) if bar == "|" else Expr("norm", (inside, NOTHING))

    def enclosed(self) -> list[Token]:
        """What the next bracket holds."""
        start, depth = self.at, 0
        while True:
            text = self.take().text
            depth += (text in OPENING) - (text in CLOSING)
            if depth <= 0:
                return self.tokens[start + 1 : self.at - 1]

    def bracket(self) -> Expr:
        opener, inside = self.next, listed(self.enclosed(), self.depth + 1)
        closer = self.tokens[self.at - 1].text
        if OPENING.index(opener) != CLOSING.index(closer) and inside.op != "tuple":
            raise Unreadable
        if opener == r"\{" and inside.op == "sym":  # a set, or a fractional part
            return Expr("paren", (Expr("apply", (symbol(opener), inside)),))
        return inside if opener == "{" and inside.op == "sym" else Expr("paren", (inside,), opener + closer)

    def argument(self) -> list[Token]:
        return self.enclosed() if self.next == "{" else [self.take()]

    def scripts(self) -> tuple[list[Token] | None, list[Token] | None]:
        """What stands below and above."""
        found: dict[str, list[Token]] = {}
        while self.next in ("_", "^", "'"):
            place = "^" if self.next == "'" else self.next
            if self.next != "'" and any(token.text != "'" for token in found.get(place, ())):
                break
            token = self.take()
            found[place] = [*found.get(place, ()), *([token] if token.text == "'" else self._with_its_accent())]
        return found.get("_"), found.get("^")

    def _with_its_accent(self) -> list[Token]:
        """Or with its arguments, since x^\\frac12 needs no braces."""
        start, argument = self.at, self.argument()
        if self.at == start + 1 and (count := _ARGUMENTS.get(argument[0].text)):
            for _ in range(count):
                self.argument()
            return self.tokens[start : self.at]
        return [*argument, *self.argument()] if argument and argument[-1].text in ACCENTS else argument

    def scripted(self, base: Expr) -> Expr:
        while self.next in ("_", "^", "'", "!"):
            if self.next == "!":
                base = Expr("apply", (symbol(self.take().text), base))
                continue
            below, above = self.scripts()
            base = scripts.with_subscript(base, below, self.inner) if below else base
            base = scripts.with_superscript(base, above, self.inner) if above else base
        return base

    def inner(self, tokens: list[Token]) -> Expr:
        return listed(tokens, self.depth + 1)

    def _function(self) -> Expr:
        """As in log n, log 2n, log(x)², log² x and log p(x). It covers the quotient in log 1/ε and log 2/δ only."""
        name = self.take().text[1:].replace("tr", "trace")
        below, above = self.scripts()
        if self.next in ("(", "[", r"\{", "{"):
            value = self.scripted(Expr("paren", (Expr(name, (self.bracket(),)),)))
        else:
            factors = [self.factor()]
            while (factors[-1].op == "num" and is_letter(self.next)) or (name == "trace" and is_letter(self.next)):
                factors.append(self.factor())
            argument = product(*factors)
            if name == "log" and self.next == "/" and (argument is ONE or self._is_followed_by(r"\delta")):
                self.take()
                if argument is not ONE and self._is_followed_by("^"):
                    raise Unreadable  # authors mean log n/δ² both ways
                argument = Expr("div", (argument, self._denominator()))
            value = Expr(name, (argument,))
        if below:
            value = Expr("div", (value, Expr("log", (parse(below, self.depth + 1),))))
        return Expr("paren", (value,)) ** parse(above, self.depth + 1) if above else value

    def _gradient(self) -> Expr:
        sign = self.take().text
        below, above = self.scripts()
        order = "".join(token.text for token in above or ()) or "1"
        order = order if sign == r"\nabla" else sign + order
        operand = self.factor()
        label = opaque(below or [])
        if operand.op == "call" and operand.args[0].op == "sym":
            return Expr("call", (Expr("grad", (operand.args[0], label), order), operand.args[1]), "applied")
        if operand.op not in ("sym", "paren", "log", "mean"):
            raise Unreadable
        return Expr("apply", (Expr("grad", (symbol("of"), label), order), operand))


def _is_an_operator(name: str) -> bool:
    """It may act on what follows, as sin does."""
    return is_a_word(name) and name.rstrip("_^") not in (r"\infty", r"\ones") and not name.startswith(r"\ones")
