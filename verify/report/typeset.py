"""Evidence as a page shows it: with its formulas typeset from the record's own terms and values."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..exact import instances
from ..exact.irrational import irrationals_from
from ..kernel import laws
from ..kernel.completion import INDEX, rules_of
from ..kernel.orders import PARAMETER, values_on
from ..logic.analysis import summed_to_infinity
from ..logic.statement import Statement
from ..logic.terms import ONE, Term, fresh, sym
from ..logic.types import INTEGER
from ..notation.instances import decimal_in_latex, typeset
from ..notation.latex import equations, latex, latex_name
from ..run.records import Instance, Reading, Result, Simulation
from .phrasing import Words
from .wording import Voice, statement_of

# A statement prints these by name. Each letter here is local to its line, but for the member, which is #.
_MEANINGS = {
    ("function", "flow"): r"$\operatorname{flow}(x, s)$ is where the gradient flow of $#$ from $x$ is at time $s$",
    ("function", "ridge"): (
        r"$\operatorname{ridge}(x, s)$ is the $y$ that minimises $#(y) + \lVert y - x \rVert^{2} / (2 s)$"
    ),
    ("regression", "flow"): (
        r"$\operatorname{flow}_{#}(s)$ is where the gradient flow of half the mean squared error on $#$, from $0$, "
        "is at time $s$"
    ),
    ("regression", "ridge"): (
        r"$\operatorname{ridge}_{#}(s)$ is the $y$ that minimises half the mean squared error on $#$, "
        r"plus $\lVert y \rVert^{2} / (2 s)$"
    ),
    ("regression", "least_squares"): r"$\operatorname{ols}_{#}$ is the least-squares estimate from $#$",
    ("separable", "ridge"): (
        r"$\operatorname{ridge}(s)$ is the $y$ that minimises the mean loss on the rows of $#$, "
        r"plus $\lVert y \rVert^{2} / (2 s)$"
    ),
    ("separable", "separator"): r"$\theta^\dagger$ is the shortest vector with margin $1$ on the rows of $#$",
    ("operator", "singular"): "$s(#)$ lists the singular values of $#$",
    ("operator", "least"): "$s_{-}(#)$ is the least singular value of $#$ other than $0$",
    ("operator", "coordinates"): "$V_{#}$ has the right singular vectors of $#$ as its columns",
}
_IN_A_SPACE = re.compile(r"([^ ]+) (\\in \\mathbb\{[RZ]\}(?:\^\{(?:[^{}]|\{[^{}]*\})*\})?)")


class Typeset(Voice):
    def formula(self, formula: str) -> str:
        return f"${formula}$"

    def number(self, decimal: str) -> str:
        return f"${decimal_in_latex(decimal)}$"

    def own(self, lines: list[str]) -> list[str]:
        return list(map(Words, lines))

    def values(self, part: Result, instance: Instance | Simulation) -> list[str]:
        statement = statement_of(part)
        if "consequence" in part and instance is part.get("witness"):
            implied = laws.consequence(statement)
            assert implied is not None
            statement = implied.statement
        stored: dict[str, Any] = dict(instance)
        irrationals = irrationals_from(statement, stored.get("irrational", {}))
        lines = typeset(statement, instances.from_json(statement, stored["values"]), irrationals)
        lines += [f"the later terms of ${latex_name(name)}$ are $0$" for name in summed_to_infinity(statement)]
        index = sym(fresh("j", statement.names), INTEGER)
        rules = [
            f"${latex(statement.term_of(name, index))} = {latex(rule.substitute({INDEX.name: index}), statement)}$"
            for name, rule in (rules_of(statement, stored["completion"]) if "completion" in stored else {}).items()
            if name not in summed_to_infinity(statement)
        ]
        return lines + [f"the later terms follow {' and '.join(rules)}"] * bool(rules)

    def path(self, part: Result) -> str:
        statement = statement_of(part)
        values = values_on(statement, part["path"]["values"])
        moving = next((name for name, value in values.items() if value is PARAMETER), fresh("s", statement.names))
        settings = []
        for name, value in ((name, value) for name, value in values.items() if name != moving):
            each = latex(value.substitute({PARAMETER.name: sym(moving, PARAMETER.type)}))
            spread = (each, rf"\left({each}, \dots, {each}\right)", "I" if value is ONE else rf"\left({each}\right) I")
            setting = f"${latex_name(name)} = {spread[len(statement.variables[name].shape)]}$"
            settings.append("each term of " * (name in statement.free_sequences) + setting)
        return rf"as ${latex_name(moving)} \to \infty$" + f", with {', '.join(settings)}" * bool(settings)


def meanings(part: Result) -> list[Words]:
    """Of the paths and the like that the statement uses, and does not define."""
    statement = statement_of(part)
    printed = " ".join([part["statement"]["latex"], *part["statement"]["given"], *part["statement"]["where"]])
    found = []
    for call in (term for term in statement.subterms() if term.op == "call"):
        member, method = call.args[0], "ridge" if "ridge" in call.name else call.name
        is_named = method != "ridge" or r"\operatorname{ridge}" in printed  # or else it is printed as prox
        if is_named and (meaning := _MEANINGS.get((member.type.kind, method))):
            found.append(Words(meaning.replace("#", latex(member))))
    return list(dict.fromkeys(found))


def variables(reading: Reading) -> list[str]:
    """Those that range over one space are named together."""
    names: dict[str, list[str]] = {}
    for line in reading["variables"]:
        if found := _IN_A_SPACE.fullmatch(line):
            names.setdefault(found[2], []).append(found[1])
        else:
            names[line] = []
    return [f"{', '.join(together)} {space}".strip() for space, together in names.items()]


def edit(record: Result, repair: Result) -> str:
    """What a repair changes. The smallest piece is named, and the page shows the whole formula after it."""
    if not repair["before"]:
        return Words(f"add the hypothesis ${repair['after']}$") if repair["after"] else repair["edit"]
    old, new = statement_of(record), statement_of(repair)
    for place, before in _formulas(old):
        for after in (term for other, term in _formulas(new) if other == place and term is not before):
            pairs = [(latex(a, old), latex(b, new)) for a, b in _narrowing(before, after)]
            if pairs[0] == (repair["before"], repair["after"]):
                a, b = next((a, b) for a, b in pairs[::-1] if repair["before"].count(a) == 1 and b in repair["after"])
                is_whole = (a, b) == pairs[0]
                return Words(f"change {place} to" if is_whole else f"in {place}, replace ${a}$ with ${b}$")
    return repair["edit"]


def _formulas(statement: Statement) -> Iterator[tuple[str, Term]]:
    yield "the conclusion", statement.shows
    yield from (("a hypothesis", term) for term in statement.given)
    yield from (("a definition", term) for term in equations(statement))


def _narrowing(old: Term, new: Term) -> Iterator[tuple[Term, Term]]:
    """Ever smaller pieces, outside which the two terms are the same. A lone symbol comes with what is around it."""
    yield old, new
    changed = [(a, b) for a, b in zip(old.args, new.args, strict=False) if a is not b]
    is_alike = (old.op, old.name, len(old.args)) == (new.op, new.name, len(new.args))
    if is_alike and len(changed) == 1 and (changed[0][0].args or old.size > 8):
        yield from _narrowing(*changed[0])
