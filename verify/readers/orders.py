"""Orders of growth. Each is shorthand for a bound with a hidden constant, or for a limit."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ..logic.terms import ONE, ZERO, Term, add, all_of, le, mul, op, rational
from .bounds import point_of
from .drafts import named
from .grammar import Node
from .names import Moving, Names, Spelling, as_sum, is_call_bracket, starts_with_letter
from .tokens import Token

if TYPE_CHECKING:
    from .formula import Reader

_LETTERS = {"O": "O", "Ocal": "O", "o": "o", "Omega": "Omega", "omega": "omega", "Theta": "Theta"}
_ONLY_CONCLUSIONS = "only a conclusion can hide a constant or a limit: name the constant of a hypothesis"
_LAWS = r"the known laws are \mathcal{N}, Bernoulli, Binomial, Poisson, Exp, Unif, \chi^2_n and Rademacher"


class Remainder(NamedTuple):
    letter: str
    size: Node


def _remainder(term: Node, names: Names) -> Remainder | None:
    items = [item for item in term.children if item.type != "SIGN"]
    if len(items) != 2 or not starts_with_letter(items[0]) or not is_call_bracket(items[1]) or items[1].children[1:]:
        return None
    spelt = Spelling(items[0])
    is_taken = spelt.name in names.declared | names.defined | names.plain - {"Ocal"} or spelt.name in names.models
    is_taken |= spelt.name == "omega" and not names.moving  # as a modulus, or a mirror map
    if spelt.rest or spelt.name not in _LETTERS or is_taken:
        return None
    return Remainder(_LETTERS[spelt.name], items[1].children[0].children[1])


def has_a_remainder(side: Node, names: Names) -> bool:
    return side.type == "sum" and any(_remainder(term, names) for term in side.children[::2])


def _with_a_factor(side: Node, names: Names) -> tuple[Node, Node] | None:
    """The sum in brackets, and the other factors, of (1 + o(1)) g or of g (1 + o(1))."""
    items = term.children if (term := side.only("term")) else []
    if len(items) < 2:
        return None
    for own, others in ((items[0], items[1:]), (items[-1], items[:-1])):
        inside = own.children[0].children[1].only("sum") if is_call_bracket(own) and not own.children[1:] else None
        # A function, a sum or a division before the bracket may take it in.
        heads = {item.children[0].type if item.type == "factor" else item.type for item in others}
        is_clear = others[0].type == "factor" if own is items[0] else not heads & {"OP", "FUNC", "WORD", "SIGN"}
        is_a_call = starts_with_letter(others[-1]) and own is items[-1] and Spelling(others[-1]).name in "fghFGH"
        if inside and is_clear and not is_a_call and len(inside.children) == 3 and has_a_remainder(inside, names):
            return inside, as_sum(*others)
    return None


def _hidden(reader: Reader, size: Term) -> Term:
    names = reader.names
    stem = names.hidden[0] if names.hidden else names.new_letter("CKMcB")
    names.hidden.append(name := f"{stem}_{len(names.hidden)}" if names.hidden else stem)
    return mul(named(name), size)


def _size(term: Term) -> Term:
    return term if term.op == "abs" or (rational(term) or 0) > 0 else op("abs", term)


def order(reader: Reader, left: Node, relation: Token, right: Node) -> Term | None:
    """The relation, if it has ≲, ≍, ∼, an arrow or a remainder such as O(g)."""
    sense, factor = relation.value, None
    if sense in ("eq", "le", "ge") and (parts := _with_a_factor(right, reader.names)):
        right, factor = parts
    if not (sense.endswith(("_order", "_limit")) or sense.startswith("to") or has_a_remainder(right, reader.names)):
        return None
    if not reader.concludes:
        raise reader.error(relation, _LAWS if sense == "eq_limit" else _ONLY_CONCLUSIONS)
    f = reader.expression(left)
    if sense.startswith("to_"):
        raise reader.error(relation, r"write \to, and give monotonicity as a claim of its own")
    if sense == "to":
        return _tends(reader, relation, f, reader.expression(right))
    if sense == "eq_limit":
        return _tends(reader, relation, op("div", f, reader.expression(right)), ONE)
    if sense.endswith("_order"):
        g = reader.expression(right)
        pairs = {"le": [(f, g)], "ge": [(g, f)], "eq": [(f, g), (g, f)]}[sense[:2]]
        return all_of(*(le(low, _hidden(reader, high)) for low, high in pairs))
    return _with_a_remainder(reader, f, relation, right, reader.expression(factor) if factor else ONE)


def _with_a_remainder(reader: Reader, f: Term, relation: Token, right: Node, factor: Term) -> Term:
    remainders, rest = list[Remainder](), list[Term]()
    for sign, term in zip([None, *right.children[1::2]], right.children[::2], strict=True):
        if (remainder := _remainder(term, reader.names)) is not None:
            remainders.append(remainder)
        else:
            value = reader.expression(Node("sum", [term]))
            rest.append(op("neg", value) if sign is not None and sign.value == "-" else value)
    reader.names.has_a_remainder = True
    letters, sense = {remainder.letter for remainder in remainders}, relation.value.replace("in", "eq")
    sizes = [reader.expression(remainder.size) for remainder in remainders]
    if factor is not ONE:
        rest, sizes = ([factor if part is ONE else part * factor for part in parts] for parts in (rest, sizes))
    gap, size = f - add(*rest) if rest else f, add(*map(_size, sizes))
    is_bare = not rest and len(sizes) == 1 and right.children[0].children[0].type != "SIGN"
    match sorted(letters), sense:
        case ["O"], "eq":
            return le(op("abs", gap), _hidden(reader, size))
        case ["O"], "le" | "lt":
            return le(gap, _hidden(reader, size))
        case ["O"], "ge" | "gt" if rest or not is_bare:
            return le(add(*rest) - f, _hidden(reader, size))
        case ["o"], "eq" if len(sizes) == 1:
            return _tends(reader, relation, gap / sizes[0], ZERO)
        case ["o"], "le" | "ge" if len(sizes) == 1 and not is_bare:
            return _tends(reader, relation, op("max", gap if sense == "le" else -gap, ZERO) / sizes[0], ZERO)
        case ["omega"], "eq" if is_bare:
            return _tends(reader, relation, sizes[0] / f, ZERO)
        case ["Omega"], "eq" | "ge" if is_bare:
            return le(size, _hidden(reader, op("abs", f) if sense == "eq" else f))
        case ["Theta"], "eq" if is_bare:
            return all_of(le(op("abs", f), _hidden(reader, size)), le(size, _hidden(reader, op("abs", f))))
    raise reader.error(relation, 'this has several readings: write the bound out, "for some constant C > 0"')


def _tends(reader: Reader, where: Token, value: Term, target: Term) -> Term:
    if not reader.names.moving:
        raise reader.error(where, r"say what tends to what, as in n \to \infty under given, or give a law after \sim")
    return op("tends", value, target)


def note_moving(reader: Reader, chain: Node) -> Term:
    """n → ∞ or x → 0⁺, as a hypothesis."""
    variable = reader.expression(chain.children[0])
    point, side = point_of(reader, chain.children[2], chain.children[1].value)
    if variable.op != "sym" or variable.name in reader.names.defined or (point.op == "minus_infinity"):
        raise reader.error(chain, r"a hypothesis can only say of one letter that it tends to a number, or to +\infty")
    moving = Moving(variable.name, point, side)
    if set(reader.names.moving) - {moving}:
        raise reader.error(chain, "only one variable can tend to a limit")
    reader.names.moving[:] = [moving]
    return op("gt" if side > 0 else "lt", variable, point) if side else all_of()
