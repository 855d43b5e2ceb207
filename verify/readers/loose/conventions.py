"""What goes without saying of a chain's symbols: which are not random, which positive, and which are coordinates."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from ...logic.loose import DIRECTION, EXTREMES, NOTHING, ONE, SCALAR, VECTOR, ZERO, Expr, Relation, stem, symbol
from .letters import INDICES, STEP_SIZES, is_parameter, letter_of

_SURE_FUNCTIONS = frozenset("fFgh")
_ITERATES = ("x", "w", r"\theta", "y", "z")


def _parts(sides: list[Expr], premises: list[Relation]) -> list[Expr]:
    return [part for each in (*sides, *(premise.gap for premise in premises)) for part in each.walk()]


def _is_a_constant(part: Expr) -> bool:
    return part.op == "sym" and part.sort == SCALAR and is_parameter(part.name)


def fixed_names(sides: list[Expr], premises: list[Relation], random: set[str], functions: set[str]) -> frozenset[str]:
    """Constants, counters, step sizes and optimal points, unless something shows one of them to be random."""
    parts, random = _parts(sides, premises), set(random)
    for label, body in (part.args for part in parts if part.op == "mean"):
        random |= label.free - INDICES - {"T"}
        if len(body.free - INDICES) == 1:
            random |= set(map(stem, body.free - INDICES))
    for each in (each for each in premises if each.sense == "eq" and each.low.op == "sym" and each.low.args):
        if not all(_is_a_constant(part) for part in each.high.walk() if part.op == "sym"):
            random.add(stem(each.low.name))  # a step size that adapts
    random |= {each.low.name for each in premises if each.sense == "eq" and _is_a_stopping_time(each)}
    sets = {name for part in parts if part.op == "sum" for name in _plain_set(part)}

    def is_fixed(part: Expr) -> bool:
        if part.args:
            return _is_a_constant(part) and letter_of(part.name) in (*STEP_SIZES, "L")
        is_an_optimum = part.name.endswith(("^{*}", "_{*}"))
        return _is_a_constant(part) or is_an_optimum or part.name in {DIRECTION} | sets | (_SURE_FUNCTIONS & functions)

    return frozenset(
        part.name for part in parts if part.op == "sym" and stem(part.name) not in random and is_fixed(part)
    )


def _is_a_stopping_time(definition: Relation) -> bool:
    """As τ = min{t : …} is, or a count of events."""
    heads = {part.args[0].name for part in definition.high.walk() if part.op == "apply"}
    return definition.low.op == "sym" and not heads.isdisjoint((r"\min", r"\max", r"\indicator"))


def _plain_set(series: Expr) -> frozenset[str]:
    """The set that a sum runs over, if it is one letter. One with an index, as B_t, may be drawn at each step."""
    _, low, high, _ = series.args
    return low.free if high is NOTHING and low.name == "□" else frozenset()


def current_iterates(sides: list[Expr], premises: list[Relation]) -> frozenset[Expr]:
    """Plain points, and x_t; or x_{t−1}, where that is written too."""
    symbols = (part for part in _parts(sides, premises) if part.op == "sym" and part.sort == VECTOR)
    points = [each for each in symbols if letter_of(each.name) in _ITERATES and "?" not in "".join(each.free)]
    earlier = {
        each for each in points if each.args and each.args[-1].op == "add" and each.args[-1].args[-1].op == "neg"
    }
    names = {each.name for each in earlier}
    current = (each for each in points if not each.args or (each.args[-1].op == "sym" and each.name not in names))
    return frozenset((*earlier, *current))


def signs(
    sides: list[Expr], premises: list[Relation], fixed: frozenset[str]
) -> Iterator[tuple[str, tuple[str, ...], str]]:
    """A count is not negative. Other constants are usually positive, but that is a proviso.

    Each comes as a formula, its variables and its proviso.
    """
    parts = _parts(sides, [premise for premise in premises if premise.sense == "eq"])
    counts = {part.args[2].name for part in parts if part.op == "sum"}
    labels = (part.args[0] for part in _parts(sides, []) if part.op in EXTREMES)
    bound = {name for label in labels if r"\ge" not in label.name for name in _variables_of(label)} - counts
    negative = {
        each.low.name for each in premises if each.sense != "eq" and (each.high is ZERO or each.high.op == "neg")
    }
    constants = {part.name for part in parts if _is_a_constant(part)} & fixed
    for name in sorted(constants - bound - negative - {r"\pi", r"\infty"}):
        if "?" in name or name.endswith("^"):
            continue
        if name in counts:
            yield rf"{name} \ge 0", (), ""
        if name.endswith("_"):
            yield f"{{{stem(name)}}}_i > 0", ("i",), f"{name}i > 0"
        else:
            yield f"{name} > 0", (), f"{name} > 0"


def complements(sides: list[Expr], premises: list[Relation], fixed: frozenset[str]) -> set[Expr]:
    """Such as 1 − γ and t − 1, below a fraction or under an exponent. They are usually positive too."""
    parts = _parts(sides, [])
    below = [part.args[1] for part in parts if part.op == "div"]
    below += [factor for each in below if each.op == "mul" for factor in each.args]
    bases = [part.args[0] for part in parts if part.op == "pow" and (part.args[1].value is None or part in below)]
    bounds = [each for each in premises if each.sense != "eq" and each.gap.free <= fixed]

    def is_one(part: Expr) -> bool:
        if part.op != "add" or len(part.args) != 2 or part.args[1].op != "neg" or not part.free <= fixed:
            return False
        first, second = part.args[0], part.args[1].args[0]
        is_denied = any(
            each.low.free <= first.free and each.low is not ZERO and each.high.free & part.free - first.free
            for each in bounds
        )
        is_denied |= any(each.sense == "eq" and each.low is second and _is_one_plus(each.high) for each in premises)
        return (first is ONE and bool(second.free) and not is_denied) or (
            first.name in INDICES | {"T"} and second is ONE
        )

    return set(filter(is_one, (*below, *bases)))


def _is_one_plus(value: Expr) -> bool:
    return value.op == "add" and ONE in value.args and all(term.op != "neg" for term in value.args)


def _variables_of(label: Expr) -> list[str]:
    """The letters before its first relation: the w of ‖w‖ ≤ B, and the i of i ∈ [n]."""
    lead = re.split(r"\\in\b|\\le\b|<|=|:", label.name)[0]
    return [each.name for each in label.args[: lead.count("□") or None]]


def coordinates(sides: list[Expr]) -> set[str]:
    """⟨u, v⟩ is Σ u_i v_i, if the chain has both the vectors and a sum over their entries."""
    parts, found = _parts(sides, []), set()
    vectors = sorted({part.name for part in parts if part.op == "sym" and part.sort == VECTOR and not part.args})
    for index, low, high, body in (part.args for part in parts if part.op == "sum"):
        if low is not NOTHING and (low.value != 1 or high.op != "sym"):
            continue
        inner, i, entries = set(body.walk()), index.name, {}
        for name in vectors:
            if Expr("sym", (index,), f"{name}_", SCALAR) in inner:
                entries[name] = f"{{{name}}}_{{{i}}}"
            elif Expr("apply", (symbol(name), index), sort=SCALAR) in inner:
                entries[name] = f"{name}({i})"
        sign = rf"\sum_{{{i}}}" if low is NOTHING else rf"\sum_{{{i}=1}}^{{{high.name}}}"
        for u, v in itertools.combinations_with_replacement(entries, 2):
            found.add(rf"\langle {u}, {v} \rangle = {sign} {entries[u]} {entries[v]}")
        found |= {rf"\|{u}\|_1 = {sign} |{entry}|" for u, entry in entries.items()}
    return found
