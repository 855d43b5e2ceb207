"""The three ways to declare a macro's arguments: TeX's, LaTeX's and xparse's."""

from __future__ import annotations

import re

from .macros import Parameter
from .stream import Stream, Unreadable
from .tokens import OPEN, PARAMETER, Token, spelled


def tex_parameters(stream: Stream) -> tuple[Parameter, ...]:
    """Takes all up to the brace that opens the body, and that too."""
    delimiters: list[list[str]] = [[]]
    while (token := stream.single()) and token.kind != OPEN:
        stream.taken += 1
        if token.kind != PARAMETER:
            delimiters[-1].append(token.text)
        elif stream.take().kind == OPEN:
            delimiters[-1].append("{")
            break
        else:
            delimiters.append([])
    parameters = [Parameter("literal", tuple(delimiters[0]))] if delimiters[0] else []
    parameters += [Parameter("delimited", tuple(signs)) if signs else Parameter() for signs in delimiters[1:]]
    return tuple(parameters)


def latex_parameters(stream: Stream) -> tuple[Parameter, ...]:
    count = spelled(stream.optional() or []).strip() or "0"
    if not re.fullmatch("[0-9]", count):
        raise Unreadable("is not given a number of arguments")
    default = stream.optional()
    parameters = [Parameter()] * int(count)
    if default is not None and parameters:
        parameters[0] = Parameter("optional", ("[", "]"), _pairs(default))
    return tuple(parameters)


def xparse_parameters(specification: list[Token]) -> tuple[Parameter, ...] | None:
    """None if there is a type of argument that is not known here."""
    stream = Stream(tokens=specification)
    parameters: list[Parameter] = []
    while stream.peek():
        letter = stream.take().text
        if letter in "+!":
            continue
        if letter == "e":
            parameters += [Parameter("marked", (sign,)) for sign in spelled(stream.argument()).replace(" ", "")]
            continue
        if letter in "oOdDrR":
            signs = ("[", "]") if letter in "oO" else (stream.take().text, stream.take().text)
            parameter = Parameter("nesting", signs)
        elif letter in "st":
            parameter = Parameter("flag", ("*" if letter == "s" else stream.take().text,))
        elif letter in "mgG":
            parameter = Parameter("plain" if letter == "m" else "group")
        else:
            return None
        parameters.append(parameter._replace(default=_pairs(stream.argument())) if letter.isupper() else parameter)
    return tuple(parameters)


def _pairs(tokens: list[Token]) -> tuple[tuple[int, str], ...]:
    return tuple((token.kind, token.text) for token in tokens)
