"""The inputs and updates of an algorithm, if it is one loop without branches."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...source import closing_brace
from ..document import Block
from .clauses import Said, hypotheses_in
from .skeleton import Atom, Skeletons, sentences_of, trimmed, words
from .subjects import defined_by, index_of_a_step
from .symbols import symbols_in

_INPUTS = "require|input|kwin|kwdata|kwinput|parameters?|init|initialize"
_OUTPUTS = "ensure|output|kwout|kwresult|kwoutput|return|kwret"
_ASIDES = "caption|comment|tcp|tcc"
_BRANCHES = "[ule]*if|els?e?if|[ul]?else|while|repeat|until|loop|forall|foreach|function|procedure|call|break"
_LOOKS = r"endfor|endif|setalgo\w+|dontprintsemicolon|linesnumbered|blankline|begin|end"
_COMMAND = re.compile(
    rf"\\(?P<name>{_INPUTS}|{_OUTPUTS}|{_ASIDES}|{_BRANCHES}|{_LOOKS}|for|statex?)(?![a-zA-Z])\*?(?:\[\w\])?|\\[;\\]",
    re.IGNORECASE,
)
_LEAD = (
    r"^(?:(?P<input>inputs?|parameters?|initiali[sz]\w+|require|given|choose|pick)|(?P<output>outputs?|return)"
    r"|set|compute|update|let|define)\b:? ?"
)
_COUNTS = (
    r"(?:each )?\$\s*([a-zA-Z])\s*(?:=|\\gets|\\leftarrow|\\in\s*\\\{)\s*(\d)"
    r"\s*(?:,|\$? ?(?:to|\\KwTo|\\TO|\\[lc]?dots))"
)
_SEES = r"(?:play|predict|observe|receive|suffer|incur)(?: with)?(?: (?:the|a|loss|cost|function|point))* %"
_LOOKS_ON = rf"{_SEES}(?:(?:,|,? and) {_SEES})*"  # such a line changes nothing
_ROLE = r"^(?:an? |the )?(?:(?:initial|starting) (?:point|iterate|guess|value)|number of (?:steps|iterations)|horizon) "


def hypotheses_of_algorithm(block: Block, skeletons: Skeletons) -> list[Said]:
    lines = list(_without_early_exits(list(_lines(block, skeletons))))
    loops = [line for name, line in lines if name == "for"]
    is_plain = len(loops) <= 1 and not any(re.fullmatch(_BRANCHES, name) for name, _ in lines)
    span = _span(loops[0], skeletons) if loops and is_plain else None
    said, is_in_loop, assigned = list[Said](), False, list[str]()
    for name, line in lines:
        is_in_loop = name == "for" or (is_in_loop and name != "endfor")
        for sentence in sentences_of(line) if name != "for" else ():
            lead = words(_LEAD).match(sentence)
            sentence = sentence[lead.end() :] if lead else sentence
            is_output = re.fullmatch(_OUTPUTS, name) or (lead and lead["output"])
            if not is_in_loop and (re.fullmatch(_INPUTS, name) or (lead and lead["input"])):
                for each in re.split(r"[,;] (?:and )?(?=[a-zA-Z])| and (?=[a-z])", sentence):
                    said += hypotheses_in(words(_ROLE).sub("", each), binds=True)
            elif (is_output and not words("#").search(sentence)) or words(_LOOKS_ON).fullmatch(sentence):
                continue
            elif not words("#(?:(?:[,;]| and) #)*").fullmatch(sentence) or not is_plain or (loops and not span):
                said.append(Said(sentence, is_obscure=True))
            else:
                for token in words("#").findall(sentence):
                    said.append(_assignment(token, span if is_in_loop else None, assigned, skeletons))
    if len(set(assigned)) < len(assigned):  # the order of the lines would matter
        return [each._replace(is_obscure=True) for each in said]
    return said


def _lines(block: Block, skeletons: Skeletons) -> Iterator[tuple[str, str]]:
    text, name, start = skeletons.paper.text, "", block.start
    for command in _COMMAND.finditer(text, block.start, block.end):
        if command.start() < start or skeletons.math_at(command.start()):
            continue
        yield name, trimmed(skeletons.of(start, command.start()))
        name, start = (command["name"] or "").lower(), command.end()
        if name == "return" and (value := re.compile(r"\s*\$[^$]*\$").match(text, start)):
            yield name, trimmed(skeletons.of(start, value.end()))
            name, start = "", value.end()
        argument = re.compile(r"\s*\{").match(text, start)
        if argument and re.fullmatch(f"{_ASIDES}|for|begin|end|l?if|return", name):
            end = closing_brace(text, argument.end(), block.end)
            yield name, trimmed(skeletons.of(argument.end(), end)) if name in ("for", "return") else ""
            option = re.compile(r"\[\w*\]").match(text, end + 1)
            name, start = "", option.end() if option else end + 1
    yield name, trimmed(skeletons.of(start, block.end))


def _without_early_exits(lines: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """A test that only ends the loop changes none of the iterates."""
    lines = [line for line in lines if line != ("", "") and line != ("state", "")]
    names = [name for name, _ in lines]
    for n, (name, line) in enumerate(lines):
        is_an_exit = names[n + 1 : n + 2] in (["return"], ["break"], ["kwret"]) and not words("#").search(
            lines[n + 1][1]
        )
        if not (name in ("if", "lif") and is_an_exit) and name != "break":
            yield name, line


def _span(loop: str, skeletons: Skeletons) -> tuple[str, str] | None:
    """The counter and its first value."""
    match = re.match(_COUNTS, skeletons.spelt(loop))
    listed = re.findall(r"\d+(?=\s*,)", skeletons.spelt(loop))
    is_stepwise = len(listed) < 2 or int(listed[1]) == int(listed[0]) + 1
    return (match[1], match[2]) if match and is_stepwise and not re.search("step|by|down", loop) else None


def _assignment(token: str, span: tuple[str, str] | None, assigned: list[str], skeletons: Skeletons) -> Said:
    formula = skeletons.atom(token).text
    left = defined_by(formula)
    assigned += ["".join(left.split())] * bool(left)
    if span is None:
        is_in_place = left and not index_of_a_step(formula) and formula.count(left) > 1 and len(left) > 1
        return Said(token, binds=True, is_obscure=bool(is_in_place))
    counter, first = span
    if left and counter not in symbols_in(left)[1:]:
        return Said(token, is_obscure=True)  # it overwrites a variable
    every = skeletons.token(Atom(rf"{counter} \ge {first}"))
    return Said(f"{token} for all {every}", binds=True)
