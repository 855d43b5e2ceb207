"""What a subscript or a superscript is: part of a name, an index, a kind of norm, a transpose or a power."""

from __future__ import annotations

from collections.abc import Callable

from ...logic.loose import NOTHING, ZERO, Expr, stem, symbol
from .groups import is_a_word, opaque
from .letters import INDICES
from .tokens import Token, is_letter

Read = Callable[[list[Token]], Expr]
_MARKS = ("*", "'", "+", "-", r"\dagger", r"\circ", r"\sharp", r"\rel", r"\#")


def _indices(tokens: list[Token], read: Read) -> tuple[Expr, ...]:
    if len(tokens) > 1 and all(is_letter(token.text) for token in tokens):  # as in A_{ij}
        return tuple(symbol(token.text) for token in tokens)
    found = read(tokens)
    return found.args if found.op == "tuple" and set(found.name.split()) == {","} else (found,)


def _renamed(letter: Expr, suffix: str) -> Expr:
    name = stem(letter.name)
    return Expr("sym", letter.args, name + suffix + letter.name[len(name) :])


def _is_a_mark(texts: list[str]) -> bool:
    return len(texts) == 1 and (texts[0] in _MARKS or (is_a_word(texts[0]) and texts[0] != r"\infty"))


def with_subscript(base: Expr, below: list[Token], read: Read) -> Expr:
    texts = [token.text for token in below]
    if base.op == "norm" and base.args[1] is NOTHING:
        return Expr("norm", (base.args[0], opaque(below) if texts == ["*"] else read(below)))
    if texts == ["+"] and base.op == "paren":
        return Expr("greatest", (base, ZERO))
    if base.op != "sym" or base.name.rstrip("^").endswith("_"):
        return Expr("apply", (symbol("entry"), base, *_indices(below, read)))
    if _is_a_mark(texts):
        return _renamed(base, f"_{{{texts[0]}}}")
    name = stem(base.name)
    return Expr("sym", (*_indices(below, read), *base.args), f"{name}_{base.name[len(name) :]}")


def with_superscript(base: Expr, above: list[Token], read: Read) -> Expr:
    texts = [token.text for token in above]
    if texts[-1] == r"\top" or texts in (["-", "T"], ["*", "T"]):
        inner = base**-1 if texts[:-1] == ["-"] else with_superscript(base, above[:-1], read) if texts[1:] else base
        return Expr("transpose", (inner,))
    marks = 1 if _is_a_mark(texts) else next((n for n, text in enumerate(texts) if text not in "*'"), len(texts))
    if marks:
        mark = f"^{{{''.join(texts[:marks])}}}"
        base = _renamed(base, mark) if base.op == "sym" else Expr("apply", (symbol(mark), base))
        return with_superscript(base, above[marks:], read) if above[marks:] else base
    is_in_brackets = len(texts) > 2 and texts[0] == "(" and ")" not in texts[:-1] and texts[-1] == ")"
    is_an_exponent = base.name == "e" and not (texts[1:2] and texts[1] in INDICES and len(texts) in (3, 5))
    if base.op == "sym" and is_in_brackets and not is_an_exponent:
        return Expr("sym", (*base.args, *_indices(above[1:-1], read)), f"{base.name}^")
    exponent = read(above)
    if exponent.op == "tuple" and base.op == "sym":
        return Expr("sym", (*base.args, exponent), f"{base.name}^")
    return Expr("exp", (exponent,)) if base is symbol("e") and texts != ["T"] else base**exponent
