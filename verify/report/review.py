"""A refutation for someone without boundcheck: a paragraph for a review, and a few lines of mpmath."""

from __future__ import annotations

import difflib
import keyword
import re

from ..exact.irrational import irrationals_from
from ..logic.analysis import ANALYTIC
from ..logic.terms import QUANTIFIERS, Term, conjuncts
from ..notation.latex import latex
from ..notation.text import plain
from ..run.records import Reading, Result, parts_of
from . import wording

_OPERATORS = {
    "add": " + ", "mul": " * ", "div": " / ", "pow": " ** ", "and": " and ", "or": " or ",
    "le": " <= ", "lt": " < ", "ge": " >= ", "gt": " > ", "eq": " == ", "ne": " != ",
}  # fmt: skip
_CALLS = {
    "neg": "(-{0})", "abs": "abs({0})", "e": "mp.e", "pi": "mp.pi",
    "log_base": "mp.log({0}, {1})", "mod": "({0} % {1})",
    "nth_root": "(mp.sign({0}) * abs({0}) ** (1 / {1}))",
    "chi2_tail": "mp.gammainc({0} / 2, {1} / 2, regularized=True)",
    "f_tail": "mp.betainc({1} / 2, {0} / 2, 0, {1} / ({1} + {0} * {2}), regularized=True)",
}  # fmt: skip
_OVER_INDICES = {"sum": "mp.fsum", "product": "mp.fprod", "least": "min", "greatest": "max"}
_NOT_IN_A_SNIPPET = ("ode", "root", "slope", "stack", *QUANTIFIERS, *ANALYTIC)
_OUTCOMES = {"proved": "is proved", "survived": "survived our search"}
_LONGEST_LOOP = 4_000_000  # terms of a sum; a recurrence keeps each of its terms
_TAKEN = ("mp", "mpf", "left", "right", "abs", "min", "max", "int", "range", "print", "cache", "map")


def paragraph(record: Result, correction: str) -> str:
    record = record | record.get("other_reading", {})  # the reading that assumes more leaves no way out
    statement = record["statement"]
    given = _conditions(statement)
    closing = [record.get("note", ""), correction]  # the note has the doubts that a reader is owed
    sentences = [
        _opening(record),
        f"It claims {plain(statement['latex'])}" + f" whenever {wording.listed(given)}" * bool(given) + ".",
    ]
    if statement["where"]:
        sentences.append(f"Here {wording.listed([plain(line) for line in statement['where']])}.")
    if "consequence" in record:
        implied = record["consequence"]
        sentences.append(f"By the {implied['rule']}, it implies {plain(implied['statement']['latex'])}.")
        sentences.append(implied["says"])
    if "path" in record:
        return " ".join(filter(None, [*sentences, *wording.evidence(record)[:-1], *closing]))
    if (witness := record["witness"])["text"]:
        sentences.append(f"Take {'; '.join(witness['text'])}{wording.stand_ins(record)}.")
    relation = (
        ""
        if witness["relation"] == record.get("consequence", record)["statement"]["latex"]
        else f" in {plain(witness['relation'])}"
    )
    opening = "Every hypothesis then holds, but" if given else "But"
    if "consequence" in record:  # its witness need not give a value to each variable of the claim
        opening = "In that consequence,"
    sentences.append(f"{opening}{relation} {wording.sides(witness)}; both were enclosed rigorously.")
    return " ".join(filter(None, [*sentences, *closing]))


def _opening(record: Result) -> str:
    """It says whose statement fails."""
    place, origin = record.get("source", {}).get("place"), record.get("origin")
    if origin == "literal":
        return (
            f"Our strict reading of the informal statement under “{place or record['id']}” fails, which is no erratum."
        )
    if origin == "ours" and place:
        return f"Our own statement under “{place}”, which the source does not print, does not hold."
    subject = place or f"The statement “{record['id']}”"
    return f"{subject} does not hold as stated."


def _conditions(statement: Reading) -> list[str]:
    found = [plain(hypothesis) for hypothesis in statement["given"]]
    return [*found, wording.large_enough(statement)] if "eventually" in statement else found


def snippet(record: Result) -> str:
    """Empty unless the claim is about numbers only, and plain loops reach its witness."""
    statement, witness = wording.statement_of(record), record.get("witness")
    if not witness or not statement.is_scalar or any(term.op in _NOT_IN_A_SNIPPET for term in statement.subterms()):
        return ""
    counts = [
        abs(float(value))
        for name, value in witness["values"].items()
        if name in statement.counters and "/" not in value
    ]
    if max(counts, default=0) > _LONGEST_LOOP // (40 if statement.sequences else 1):
        return ""
    links = [part for link in conjuncts(statement.shows) for part in link.walk() if len(part.args) == 2]
    link = next(part for part in links if latex(part, statement) == witness["relation"])
    digits = max(50, witness["digits"], 2 * max(map(len, witness["values"].values()), default=0))
    lines = ["from functools import cache"] * bool(statement.sequences) + [
        "from mpmath import mp, mpf",
        "",
        f"mp.dps = {digits}",
    ]
    irrationals = irrationals_from(statement, witness.get("irrational", {}))
    for name, value in witness["values"].items():
        lines.append(f"{_identifier(name)} = {_number(name, value, irrationals.get(name))}")
    for name, sequence in statement.sequences.items():
        starts = "".join(f"{_code(statement.expand(v))} if i == {k} else " for k, v in sequence.initial.items())
        body = _code(statement.expand(sequence.step))
        step = f"(lambda {_identifier(sequence.index)}: {body})(mpf(i - {sequence.offset}))"
        lines.append(f"{_identifier(name)} = cache(lambda i: {starts}{step})")
    for name, sequence in statement.sequences.items():
        if sequence.initial:
            last = max([1, *(int(v) for n, v in witness["values"].items() if n in statement.counters and "/" not in v)])
            lines.append(f"[{_identifier(name)}(i) for i in range({min(sequence.initial)}, {last})]  # fill the cache")
    lines += [f"{_identifier(name)} = {_code(body)}" for name, body in statement.definitions.items()]
    lines += [f"{side} = {_code(term)}" for side, term in zip(("left", "right"), link.args, strict=True)]
    claimed = f"left{_OPERATORS[link.op]}right"
    shown = (
        "mp.nstr(left, 15), mp.nstr(right, 15), mp.nstr(mp.chop(left - right, mpf(10) ** (5 - mp.dps) * abs(left)), 5)"
    )
    if irrationals:  # rounding leaves a residue, which would hide that a side is 0
        lines.append("left, right = (mp.chop(side, mpf(10) ** (10 - mp.dps)) for side in (left, right))")
    return "\n".join([*lines, f"print({shown})  # and their difference; the claim is {claimed}"])


def _number(name: str, rational: str, irrational: Term | None) -> str:
    top, _, bottom = rational.partition("/")
    near = f'mpf("{top}")' + f' / mpf("{bottom}")' * bool(bottom)
    if irrational is None or irrational.op != "eq":
        return near if irrational is None else _code(irrational)
    return f"mp.findroot(lambda {_identifier(name)}: {_code(irrational.args[0] - irrational.args[1])}, {near})"


def _identifier(name: str) -> str:
    name = re.sub(r"\W", lambda sign: {"+": "p", "-": "m"}.get(sign[0], "_"), name, flags=re.ASCII)
    return name + "_" * (keyword.iskeyword(name) or name in _TAKEN)


def _code(term: Term, outermost: bool = True) -> str:
    args = [_code(arg, False) for arg in term.args]
    if term.op == "num":
        return f'mpf("{latex(term)}")' if term.value.denominator > 1 else f"mpf({term.value})"
    if term.op in ("sym", "at"):
        return _identifier(term.name) + (f"(int({args[0]}))" if args else "")
    if term.op in _OPERATORS:
        text = _OPERATORS[term.op].join(args) or "True"
        return text if outermost else f"({text})"
    if term.op in _OVER_INDICES:
        terms = f"{args[2]} for {_identifier(term.name)} in map(mpf, range(int({args[0]}), int({args[1]}) + 1))"
        return f"{_OVER_INDICES[term.op]}({terms})"
    if term.op == "cases":
        return "(" + "".join(f"{v} if {c} else " for v, c in zip(args[::2], args[1::2], strict=True)) + "mp.nan)"
    if term.op in _CALLS:
        return _CALLS[term.op].format(*args)
    if term.operator.library:
        return f"mp.{term.operator.library}({', '.join([*args, *map(str, term.operator.branch)])}).real"
    return f"{'' if term.op in ('min', 'max') else 'mp.'}{term.op}({', '.join(args)})"


def nearest_part(correction: Result, record: Result) -> Result:
    """The correction, with the statement and the verdict of the part that assumes least, and then looks most alike."""
    if "statement" not in record:
        return correction
    false = record["statement"]

    def likeness(part: Result) -> tuple[int, float]:
        added = set(part["statement"]["given"]) - set(false["given"])
        return -len(added), difflib.SequenceMatcher(None, false["latex"], part["statement"]["latex"]).ratio()

    return correction | max(parts_of(correction), key=likeness)


def added(correction: Result, record: Result) -> list[str]:
    """The hypotheses, definitions and ranges that the correction has, and the false claim does not."""
    new, old = (
        [*each["given"], *each["where"], *each["variables"]] if each else []
        for each in (correction["statement"], record.get("statement"))
    )
    return [formula for formula in new if formula not in old]


def remedy(record: Result, corrections: list[Result]) -> str:
    """The last sentence of the paragraph."""
    if corrections:
        statement, original = corrections[0]["statement"], record["statement"]
        added = [condition for condition in _conditions(statement) if condition not in _conditions(original)]
        named = [plain(line) for line in statement["where"] if line not in original["where"]]
        return (
            f"A form that {_OUTCOMES[corrections[0]['verdict']]} is {plain(statement['latex'])}"
            + f", with {wording.listed(named)}" * bool(named)
            + f", provided that {wording.listed(added)}" * bool(added)
            + "."
        )
    if record.get("repairs"):
        repair = record["repairs"][0]
        return (
            f"With one change ({repair['edit']}) the statement {_OUTCOMES[repair['verdict']]}; perhaps that was meant."
        )
    return ""
