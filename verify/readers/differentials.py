"""Where each integrand ends. It is put in brackets with its variable, as in ∫_a^b (f, t), for the grammar."""

from __future__ import annotations

from dataclasses import replace

from .source import Formula
from .tokens import Token
from .vocabulary import CLOSERS, OPENERS


def with_integrands(formula: Formula, tokens: list[Token]) -> list[Token]:
    """From the last to the first, so that an inner integral takes the first differential."""
    for sign in reversed([n for n, token in enumerate(tokens) if (token.type, token.value) == ("WORD", "int")]):
        start = sign + 1
        while start < len(tokens) and tokens[start].type in ("SUB", "SUP"):
            start = _after_group(tokens, start + 1)
        found = _split(tokens[start:])
        if found is None:
            raise formula.error(tokens[sign].position, r"end this integral with its differential, as in \, dt")
        integrand, variable, rest = found
        at = variable.position
        while integrand and (integrand[-1].type, integrand[-1].value) == ("OP", "*"):
            integrand.pop()
        inside = [*(integrand or [Token("NUMBER", "1", at)]), Token("COMMA", ",", at), replace(variable, run="")]
        tokens = [*tokens[:start], Token("OPEN", "(", tokens[sign].position), *inside, Token("CLOSE", "(", at), *rest]
    return tokens


def _after_group(tokens: list[Token], start: int) -> int:
    depth = 0
    for n in range(start, len(tokens)):
        depth += (tokens[n].type in OPENERS) - (tokens[n].type in CLOSERS)
        if depth <= 0:
            return n + 1
    return len(tokens)


def _is_a_differential(pair: list[Token]) -> bool:
    return [token.type for token in pair] == ["NAME", "NAME"] and pair[0].value == "d"


def _split(tokens: list[Token]) -> tuple[list[Token], Token, list[Token]] | None:
    """The integrand, the variable and what follows."""
    n = 0
    while n < len(tokens) and tokens[n].type not in ("REL", "COMMA", *CLOSERS):
        if _is_a_differential(tokens[n : n + 2]) and not _is_a_differential(tokens[n + 1 : n + 3]):
            if tokens[n + 1].space != "thin" and not any(t.type in ("SUB", "SUP") for t in tokens[n + 2 : n + 3]):
                return tokens[:n], tokens[n + 1], tokens[n + 2 :]
        elif (tokens[n].type, tokens[n].value) == ("PAIR", "div"):
            middle = _after_group(tokens, n + 1)
            if _is_a_differential(tokens[middle - 3 : middle - 1]) and _may_hold_it(tokens, middle):
                end, above = _after_group(tokens, middle), tokens[n + 2 : middle - 3]
                above = above or [Token("NUMBER", "1", tokens[middle - 3].position)]
                return [*tokens[: n + 2], *above, *tokens[middle - 1 : end]], tokens[middle - 2], tokens[end:]
        n = _after_group(tokens, n)
    return None


def _may_hold_it(tokens: list[Token], denominator: int) -> bool:
    """The fraction dx/dt does not."""
    return not _is_a_differential(tokens[denominator + 1 : denominator + 3])
