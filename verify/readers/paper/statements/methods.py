"""A method that a statement only names, put as the paper's own update; and its step size, put as a formula."""

from __future__ import annotations

import re

from ..document import Block
from . import wording
from .algorithms import hypotheses_of_algorithm
from .citations import only_names_a_method
from .clauses import Said
from .earlier import Earlier, Remark, name_of
from .ranges import subjects_in
from .skeleton import Atom, Skeletons, words
from .subjects import defined_by, definition_and_bound, index_of_a_step, left_of, named_in
from .symbols import LETTER, NAME, plain_notation, symbols_in

_STEP = re.compile(rf"-\s*(?P<size>(?P<letter>{LETTER})(?:_\{{?[a-z]\}}?)?)\s*(?:\\cdot\s*)?(?=\\nabla|g_)")
_PLAIN_RANGE = re.compile(
    rf"{NAME.pattern}(?:>\s*0|\\in\s*(?:\\mathbb\{{R\}}\^\{{?[a-z]\}}?|\\mathcal\{{[A-Z]\}}|\\Omega|[A-Z]"
    r"|\\partial .*|.{0,20}arg.*))\s*"
)
_MOST_UPDATES = 8
_SHAPES = {
    "gradientdescent": r"=[^-+=]*(?:-\s*1[^-+=]*)?-[^-+]*(?:\\nabla|g)[^-+]*(?:-\s*1[^-+]*)?$(?<!\)\))(?<!\)\\right\))",
    "projectedgradientdescent": r"\\Pi|[pP]roj|P\}?_|arg",
    "proximalgradientdescent": r"[pP]rox|arg",
}


def with_methods_spelt_out(stated: list[Said], block: Block, earlier: Earlier) -> tuple[list[Said], list[Remark]]:
    """Also the earlier sentence that was taken for the method, if one was."""
    skeletons = earlier.skeletons
    updates, taken = _updates([said.skeleton for said in stated if not said.is_obscure], skeletons), []
    described = subjects_in(skeletons, stated)
    found: list[Said] = []
    for remark in _sentences_around(updates, block, earlier):
        taken.append(remark)
        ranges = displayed_in(remark, skeletons, described)
        found += [said for said in ranges if skeletons.atom(said.skeleton).text not in updates]
    for said in stated:
        name, rest = _method_in(said.skeleton, skeletons)
        if (
            said.is_obscure
            or said.skeleton.endswith("number of steps")
            or not only_names_a_method(rest)
            or not (name or words("iterat|update|algorithm").search(rest))
        ):
            found.append(said)
            continue
        displayed = []
        if name and not updates:
            taken = _where_it_is_displayed(name, block, earlier)
            displayed = [said for remark in taken for said in _method(remark, skeletons, described)]
            updates = _updates([each.skeleton for each in displayed], skeletons)
        known = {symbol for update in updates for symbol in symbols_in(update)}
        objective = words(r"\b(?:on|to) (%)").search(rest)
        if not updates or (objective and not known.issuperset(symbols_in(skeletons.atom(objective[1]).text))):
            found += [said, *(each._replace(is_obscure=True) for each in displayed)]
        else:
            found += displayed
    return [each for said in found for each in _step_size(said, updates, skeletons)], taken


def _method_in(clause: str, skeletons: Skeletons) -> tuple[str, str]:
    """Its name, in words or set as code, and the rest of the clause."""
    if method := words(wording.METHOD).search(clause):
        return name_of(method["method"]), words(wording.METHOD).sub("", clause)
    for token in words("%").findall(clause):
        if re.fullmatch(r"\\(?:math(?:tt|sf|rm)|text(?:tt|sc|sf))\s*\{[\w -]{3,}\}", skeletons.atom(token).text):
            return name_of(skeletons.atom(token).text), clause.replace(token, "")
    if short := re.search(r"\b[A-Z][a-z]*[A-Z][A-Za-z]*\b", clause):
        return name_of(short[0]), clause.replace(short[0], "")
    return "", clause


def _sentences_around(updates: list[str], block: Block, earlier: Earlier) -> list[Remark]:
    """Of an update that the statement cites or repeats. That sentence may give the start and the step size."""
    symbols = [symbol for update in updates[:1] for symbol in named_in(update)]
    remarks = (each for symbol in symbols for each in earlier.updates.latest(symbol, 0, block.begin, _MOST_UPDATES))
    return [each for each in remarks if updates[0] in (a.text for a in earlier.skeletons.formulas(each.skeleton))][-1:]


def _where_it_is_displayed(name: str, block: Block, earlier: Earlier) -> list[Remark]:
    """An update that merely follows the name may be that of another method, so it must look the part."""
    start = earlier.chapter(block.begin)
    remarks = earlier.updates.latest(name, start, block.begin, _MOST_UPDATES)
    shape = re.compile(_SHAPES.get(name.replace("subgradient", "gradient"), ""))
    fitting = [
        remark
        for remark in remarks
        if any(shape.search(plain_notation(atom.text)) for atom in earlier.skeletons.formulas(remark.skeleton))
    ]
    return earlier.algorithms.latest(name, start, block.begin) or fitting[-1:]


def _method(remark: Remark, skeletons: Skeletons, described: set[str]) -> list[Said]:
    if remark.block is not None and remark.block.kind == "algorithm":
        return hypotheses_of_algorithm(remark.block, skeletons)
    return displayed_in(remark, skeletons, described)


def displayed_in(remark: Remark, skeletons: Skeletons, described: set[str]) -> list[Said]:
    """The relations of a sentence that displays an update.

    A bound there may be only a condition, and a value may give way to what the statement has `described`.
    """
    found = []
    for token in words("#").findall(remark.skeleton):
        formula = skeletons.atom(token).text
        is_a_value = defined_by(formula) and (index_of_a_step(formula) or not described.intersection(named_in(formula)))
        is_a_range = _PLAIN_RANGE.fullmatch(plain_notation(formula).replace("&", "")) and not words(
            wording.IS_LOCAL
        ).search(remark.skeleton)
        if not re.match(r"\s*[a-z]\s*(?:=\s*\d\s*,|\\ge)", formula):
            found.append(Said(token, binds=True, is_obscure=not (is_a_value or is_a_range)))
    return found


def _updates(clauses: list[str], skeletons: Skeletons) -> list[str]:
    formulas = (atom.text for clause in clauses if words("#").match(clause) for atom in skeletons.formulas(clause)[:1])
    return [formula for formula in formulas if index_of_a_step(formula)]


def _step_size(said: Said, updates: list[str], skeletons: Skeletons) -> list[Said]:
    """A step size is positive. If it is constant or has no name, it is tied to the one that the update has."""
    match = words(rf"{wording.STEP_SIZE} (?P<size>@)(?P<rest>.*)").fullmatch(said.skeleton)
    if match is None or said.is_obscure:
        return [said]

    def ours(formula: str) -> Said:
        return Said(skeletons.token(Atom(formula)), binds=True)

    size = plain_notation(skeletons.atom(match["size"]).text)
    steps = [step for update in updates if (step := _STEP.search(plain_notation(update)))]
    if not words("#").fullmatch(match["size"]) and not NAME.fullmatch(size):
        if len(steps) == 1 and not match["rest"]:
            return [ours(f"{steps[0]['size']} = {size}")]
        is_written_out = any("".join(size.split()) in "".join(update.split()) for update in updates)
        return [] if is_written_out and not match["rest"] else [said]
    halves = definition_and_bound(size) or (size, "")
    if (constant := halves[0].partition("=")[2].strip()) and re.fullmatch(LETTER, constant) and not match["rest"]:
        bounds = [constant + halves[1].removeprefix(left_of(size))] * bool(halves[1])
        return [ours(formula) for formula in (halves[0], f"{constant} > 0", *bounds)]
    found = [Said(match["size"] + match["rest"], binds=True)] if words("#").fullmatch(match["size"]) else []
    name = left_of(size)
    if not NAME.fullmatch(name) or not named_in(size):
        return found or [said]
    if not found and match["rest"]:
        return [said]
    if not re.search(r"_|>\s*0", size) and not defined_by(size):
        found.append(ours(f"{name} > 0"))
    if len(steps) == 1 and steps[0]["letter"] == name != steps[0]["size"]:
        found.append(ours(f"{steps[0]['size']} = {name}"))
    return found
