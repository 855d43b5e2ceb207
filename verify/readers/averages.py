"""𝔼, ℙ, Var, Cov and indicators, and the events that they take."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..logic.chance import indicator
from ..logic.terms import TWO, Term, mul, op
from . import steps
from .bounds import integer_range
from .grammar import Node
from .names import Names, Spelling, is_call_bracket, starts_with_letter, text_of

if TYPE_CHECKING:
    from .formula import Reader

WORDS = ("mean", "probability", "variance", "covariance")
_REACH = r"it is unclear how far this mean reaches: write \mathbb{E}[…] around all of it"
_PLAIN_LETTERS = re.compile(
    r"\\math(?:bf|rm|sf)(?=\{[EP]\})|\\(?:operatorname|text)\{(?P<dressed>[EP])\}"
    r"|(?<![a-zA-Z\\{_^])(?:E(?=\s*(?:[\[(|]|\\(?:\||left|[bB]ig|l[vV]ert)))|P(?=\s*(?:[\[(]|\\(?:\{|left|[bB]ig))))"
)


def with_blackboard_letters(text: str) -> str:
    """Beside a random variable, E[X] and P(X > t) are averages in any font. Each character keeps its place."""

    def respelt(match: re.Match[str]) -> str:
        letter = {"E": "𝔼", "P": "ℙ"}.get(match["dressed"] or match[0])
        return letter.ljust(len(match[0])) if letter else r"\mathbb"

    return _PLAIN_LETTERS.sub(respelt, text)


def _is_an_average(item: Any) -> bool:
    return item.type == "factor" and item.children[0].type == "WORD" and item.children[0].value in WORDS


def letters_outside(part: Any) -> Iterator[str]:
    """The names and the stems that stand outside every average."""
    if part.type == "factor" and starts_with_letter(part):
        yield from (Spelling(part).name, Spelling(part).sequence)
    rest = list(part.children) if isinstance(part, Node) else []
    while rest:
        child = rest.pop(0)
        if part.type == "term" and _is_an_average(child):
            rest = rest[1:] if rest and _is_bracketed(rest[0]) else []
        else:
            yield from letters_outside(child)


def _is_bracketed(item: Any) -> bool:
    atom = item.children[0] if item.type == "factor" else item
    return is_call_bracket(item) or (atom.type == "bracket" and atom.children[0].value == "set")


def _is_random(reader: Reader, items: list[Any]) -> bool:
    return bool(reader.names.random_letters.intersection(letters_outside(Node("term", items))))


def average(reader: Reader, factor: Node, items: list[Any]) -> Term:
    word = factor.children[0].value
    if word == "mean" and not reader.names.random_letters:
        return steps.mean(reader, factor, items)
    if not reader.names.random_letters:
        raise reader.error(factor, "nothing here is random: say that X is a random variable, or give its law")
    if len(factor.children) > 1:
        raise reader.error(factor.children[1], r"this takes no script: write \mathbb{E}[X \mid Y] or (\mathbb{E}[X])^2")
    if not items or items[0].type != "factor":
        raise reader.error(factor, "give its argument in brackets")
    if not _is_bracketed(items[0]):
        return _without_brackets(reader, factor, items)
    bracket, *scripts = items.pop(0).children
    opener, inside, closer = bracket.children
    if opener.value != closer.value:
        raise reader.error(closer, "this bracket does not match the one that it closes")
    is_a_sum = (total := inside.only("sum")) is not None and len(total.children) > 1
    is_a_sum |= text_of(inside).lstrip("(").startswith("sum")
    is_a_sum |= bool(scripts) and text_of(scripts[0]) == "^2" and _may_be_squared_first(inside)
    # Many write E(X − μ)² for the mean of the square.
    if scripts and word in ("mean", "variance") and (is_a_sum or (opener.value == "(" and word == "mean")):
        raise reader.error(scripts[0], r"this is ambiguous: write \mathbb{E}[X^2] or (\mathbb{E}[X])^2")
    if word == "mean" and opener.value == "(" and _is_random(reader, items):
        raise reader.error(factor, _REACH)
    bars = [
        n for n, joint in enumerate(inside.children) if (joint.type, getattr(joint, "value", "")) == ("COMMA", "given")
    ]
    if bars[1:]:
        raise reader.error(inside.children[bars[1]], "join the conditions with commas")
    own, given = (inside.children[: bars[0]], inside.children[bars[0] + 1 :]) if bars else (inside.children, [])
    value = _averaged(reader, word, Node("list", own), Node("list", given) if given else None)
    return reader.scripted(reader.placed(value, factor), scripts)


def _may_be_squared_first(inside: Node) -> bool:
    """As the inside of E[(1/n) Σ Xᵢ]² may, whose brackets would be there in any case."""
    if (term := inside.only("term")) is None:
        return False
    is_raised = any(text_of(script).startswith("^") for script in term.children[-1].children[1:])
    has_a_sum = any(each.children[1:] for each in term.nodes("sum")) or "sum" in (t.value for t in term.tokens())
    return has_a_sum and not is_raised


def _without_brackets(reader: Reader, factor: Node, items: list[Any]) -> Term:
    """It takes the product that follows, up to the next average."""
    word = factor.children[0].value
    if word not in ("mean", "variance"):
        raise reader.error(factor, "give its argument in brackets")
    reaching = (
        n for n, item in enumerate(items) if item.type == "factor" and item.children[0].type in ("WORD", "FUNC")
    )
    stop = next(reaching, 0)
    stop = stop if stop and _is_an_average(items[stop]) else len(items)
    own, later = items[:stop], items[stop:]
    factors = reader.adjacent(own)
    items[:] = own + later
    if _is_random(reader, own) or (word == "variance" and factors[1:]):
        raise reader.error(factor, _REACH)
    return op(word, mul(*factors))


def _averaged(reader: Reader, word: str, own: Node, given: Node | None) -> Term:
    if word == "probability":
        values = [_event(reader, own)]
    else:
        values = [reader.expression(clause) for clause in own.children[::2]]
    if len(values) != 1 + (word == "covariance"):
        raise reader.error(own, "a covariance takes two numbers, and a mean or a variance takes one quantity")
    if given is None:
        return op(word, *values)
    on_an_event = [clause.only("sum") is None for clause in given.children[::2]]
    for clause in given.children[::2] if not reader.concludes else ():
        variable, _, value = text_of(clause).partition("eq")
        if len(value) == 1 and variable == value.upper() and value not in reader.indices:
            raise reader.error(clause, f"this may be meant for every value: condition on {variable} itself")
    if any(on_an_event) and word == "probability":
        condition = _event(reader, given)
        return op(word, op("and", *values, condition)) / op(word, condition)

    def mean(value: Term) -> Term:
        if not any(on_an_event):
            return op("conditional", value, *map(reader.expression, given.children[::2]))
        condition = _event(reader, given)
        return op("mean", op("mul", indicator(condition), value)) / op("probability", condition)

    if word in ("mean", "probability"):
        return mean(values[0] if word == "mean" else indicator(values[0]))
    gaps = [value - mean(value) for value in values]
    return mean(gaps[0] ** TWO if word == "variance" else op("mul", *gaps))


def has_a_gaussian(names: Names) -> bool:
    return any("gaussian" in variable.flags for variable in names.random.values())


def normal_distribution(reader: Reader, argument: Node) -> Term:
    """Φ(x), beside a Gaussian variable."""
    bracket, *scripts = argument.children
    return reader.scripted(op("erfc", -reader.expression(bracket.children[1]) / op("sqrt", TWO)) / TWO, scripts)


def indicator_of(reader: Reader, factor: Node, items: list[Any]) -> Term:
    """1{X > t}, 1[X > t] and 1_{X > t}."""
    first, *scripts = factor.children[1:] or items.pop(0).children
    if first.type not in ("script", "bracket", "group") or (first.type == "script" and text_of(first)[0] != "_"):
        raise reader.error(factor, r"write an indicator as \mathbf{1}\{X > t\}")
    inside = (first.children[1] if first.type == "script" else first).children[1]
    inside = bracket.children[1] if (bracket := inside.only("bracket")) is not None else inside
    return reader.scripted(indicator(_event(reader, inside)), scripts)


def _event(reader: Reader, listed: Node) -> Term:
    parts, clauses = listed.children, listed.children[::2]
    bracket = listed.only("bracket")
    if bracket is not None and bracket.children[0].value in ("(", "set"):
        return _event(reader, bracket.children[1])
    marks = [2 * n for n, clause in enumerate(clauses) if text_of(clause) in ("#every", "#some")]
    if not marks:
        for joint in (joint for joint in parts[1::2] if joint.value == "such that"):
            raise reader.error(joint, "this was not expected here")
        return reader.condition(listed)
    if marks[0]:
        mark, span, body = parts[marks[-1]], parts[marks[-1] + 2 :], parts[: marks[-1] - 1]
    else:
        colons = [n for n in range(3, len(parts), 2) if parts[n].value == "such that"]
        dots = [n + 3 for n in range(2, len(parts), 2) if text_of(parts[n]) == "dots"]
        cut = (colons or dots or [3])[0]
        mark, span, body = parts[0], parts[2:cut], parts[cut + 1 :]
    if not span or not body or len({text_of(parts[n]) for n in marks}) > 1:
        raise reader.error(mark, r"write as in \mathbb{P}(\exists i \in [n] : X_i > t)")

    def said_of(index: str) -> Term:
        return _event(reader.over(index), Node("list", body))

    index, low, high, said = integer_range(reader, Node("list", span), said_of)
    return Term(text_of(mark)[1:], (low, high, said), index)
