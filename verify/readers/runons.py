"""Text that parses, but that a reader of the page would take in another way."""

from __future__ import annotations

import re

from .source import Formula
from .tokens import Token
from .vocabulary import CLOSERS, OPENERS

_ENDS_OPERAND = ("NUMBER", "NAME", "CLOSE", "RBRACE", "MARK", "BANG")
_STARTS_OPERAND = ("NUMBER", "NAME", "FUNC", "OPEN", "PAIR", "SQRT", "WORD")
_SETS_APART = re.compile(r"(?:\\[;: ]|~|\\enspace|&|\s{3})[\s$]*$")  # `\,` only spaces a product


def refuse_misleading(formula: Formula, tokens: list[Token]) -> None:
    _refuse_run_ons(formula, tokens)
    _refuse_flattened_scripts(formula, tokens)


def _refuse_run_ons(formula: Formula, tokens: list[Token]) -> None:
    """A second formula or an equation number, set off by space, would be taken for more of the first."""
    depth, relations, depths = 0, [], []
    for n, token in enumerate(tokens):
        depth -= token.type in CLOSERS
        depths.append(depth)
        depth += token.type in OPENERS
        relations += [n] * (token.type == "REL" and depth == 0)
    for n, token in enumerate(tokens[1:], 1):
        if tokens[n - 1].type not in _ENDS_OPERAND:
            continue
        between = relations and relations[0] < n < relations[-1]
        if between and _starts_a_formula(formula, tokens, n, relations, depths[n]):
            raise formula.error(token.position, "a second formula seems to start here: give each one separately")
        if token.space and _is_equation_number(tokens, n):
            raise formula.error(token.position, r"remove this equation number, or write \cdot if it is a factor")


def _starts_a_formula(formula: Formula, tokens: list[Token], n: int, relations: list[int], depth: int) -> bool:
    token, before = tokens[n], max(place for place in relations if place < n)
    after = next(place for place in relations if place >= n)
    own_relation = all(later.space not in ("wide", "line") for later in tokens[n + 1 : after + 1])
    operand = token.type in _STARTS_OPERAND
    if token.space == "wide":
        return operand or (token.type == "SIGN" and own_relation)
    # From the text, since a token keeps only the widest of its spaces, and `\,` is wider than a line end.
    starts_a_line = token.space and "\n" in formula.text[tokens[n - 1].position : token.position]
    may_open = operand or ((token.type, token.value) == ("SIGN", "-") and not depth)
    if starts_a_line and own_relation and may_open:
        return True
    if token.space == "line":
        return False
    side = tokens[before + 1 : after]
    if not operand or depth or any(t.type in ("COMMA", "OR") for t in side):
        return False
    if n == before + 2 and tokens[n - 1].value in ("0", "1"):  # nobody writes these as factors
        return True
    has_operator = any(t.type in ("WORD", "FUNC") for t in tokens[before + 1 : n])
    return not has_operator and bool(_SETS_APART.search(formula.text, tokens[n - 1].position, token.position))


def _is_equation_number(tokens: list[Token], start: int) -> bool:
    if len(tokens) - start > 5 or (tokens[start].type, tokens[start].value, tokens[-1].type) != ("OPEN", "(", "CLOSE"):
        return False
    inside = [token.type for token in tokens[start + 1 : -1]]
    if tokens[start].space == "wide":
        return set(inside) <= {"NUMBER", "NAME"}
    operators = [token.type for token in tokens[:start] if token.type in ("FUNC", "REL", "SIGN", "OP")]
    return inside == ["NUMBER"] and operators[-1:] != ["FUNC"]


def _refuse_flattened_scripts(formula: Formula, tokens: list[Token]) -> None:
    """A PDF pastes e⁻ˣ as e−x, 10⁻³ as 10−3, eˣ as ex and log₂ n as log2 n. It sets no space inside a script."""
    text = formula.text
    pasted = "\\" not in text and not re.search("[_^⁰¹²³⁴⁵⁶⁷⁸⁹⁻]", text) and bool(re.search("[−≤≥]", text))
    binary = [n for n, t in enumerate(tokens[1:-1], 1) if t.type == "SIGN" and tokens[n - 1].type in _ENDS_OPERAND]
    tight = [n for n in binary if not (tokens[n].space or tokens[n + 1].space)]
    for n in (n for n in tight if tokens[n].value == "-"):
        before, after = tokens[n - 1], tokens[n + 1]
        on_e = (before.type, before.value) == ("NAME", "e") and "\\" not in text
        is_power_of_ten = before.value == "10" and after.type == "NUMBER"
        spaced_elsewhere = len(tight) < len(binary) or (before.value != "1" and re.search(r"\s[≤≥<>=]", text))
        unlike_the_rest = is_power_of_ten or spaced_elsewhere
        if (on_e and (pasted or after.type != "NUMBER")) or (
            pasted and text[tokens[n].position] == "−" and unlike_the_rest
        ):
            advice = "write ^{-…} for a power, or put spaces around a minus"
            raise formula.error(tokens[n].position, f"this may be an exponent that lost its height: {advice}")
    for token, after, third in zip(tokens, tokens[1:], [*tokens[2:], None], strict=False):
        if pasted and token.value == "e" and token.run[:1] == "e" and after.run == token.run and not after.space:
            advice = r"write e^{…} for a power, or e * … for a product"
            raise formula.error(after.position, f"this may be an exponent that lost its height: {advice}")
        digits = token.type == "FUNC" and token.value != "sqrt" and after.type == "NUMBER" and not after.space
        if digits and third is not None and third.type in _STARTS_OPERAND and (third.space or not token.macro):
            advice = f"write _{after.value} for a base, ^{after.value} for a power, or brackets around the argument"
            raise formula.error(after.position, f"this number is ambiguous: {advice}")
