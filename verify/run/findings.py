"""What a search or a simulation found, as it is written in the results."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from flint import arb, ctx, fmpq

from ..exact import instances
from ..exact.boxed import UNDEFINED, Missing
from ..exact.irrational import Irrationals
from ..exact.laws import FiniteLaw
from ..exact.members import Member, spelt
from ..exact.rigorous import Exact
from ..kernel.chance import FALSE_ALARM, Tally
from ..kernel.completion import INDEX, Completion, rules_of
from ..kernel.decide import Case
from ..kernel.trends import Trend, failing_size
from ..kernel.witness import Judge, Judgement, recalled
from ..logic.analysis import summed_to_infinity
from ..logic.matrices import has_matrices
from ..logic.statement import Statement
from ..logic.terms import Term, fresh, sym, to_tree
from ..logic.types import INTEGER
from ..notation.arrays import written
from ..notation.latex import Printer
from ..notation.laws import laws_in_words
from ..notation.text import plain_name, text
from .records import Instance, Search, Simulation, TrendRecord

if TYPE_CHECKING:
    from ..search.ledger import Finding, Ledger


def digits_of(bits: int) -> int:
    return bits * 3 // 10


def case_of(record: Instance | None) -> Case | None:
    """The kernel gets a case as it is written down, so that what was decided is what is stored."""
    if record is None:
        return None
    bits = record.get("digits", 0) * 10 // 3
    return Case(record["values"], record.get("completion"), bits, record.get("irrational", {}))


def values_record(instance: instances.Instances, judgement: Judgement) -> Instance:
    record = Instance(values=instances.to_json(instance))
    if judgement.irrationals:
        record["irrational"] = {name: to_tree(term) for name, term in judgement.irrationals.items()}
    return record


def instance_record(
    statement: Statement, instance: instances.Instances, judgement: Judgement, completion: Completion | None = None
) -> Instance:
    record = values_record(instance, judgement)
    record["text"] = describe(statement, instance, judgement.irrationals)
    if completion is not None:
        record["text"] += _continuations(statement, completion)
        record["completion"] = completion
    if judgement.link is None:
        return record
    record |= {"relation": Printer(statement, measured=True)(judgement.link), "sense": judgement.link.op}
    if statement.is_numerical or judgement.status not in ("violated", "undefined"):
        record |= _sides(judgement, most=10)
    else:
        # The precision that settled the sign may give too few digits to show.
        (sharper,) = Judge(statement, judgement.irrationals)(instance, (2 * judgement.precision,), 2e6)
        record |= _sides(sharper if sharper.link is judgement.link else judgement, most=60)
    if judgement.ratio is not None and judgement.ratio <= 1e300:
        record["ratio"] = float(f"{judgement.ratio:.9g}")
    return record


def _irrational(name: str, term: Term, near: Any) -> str:
    if term.op != "eq":
        return f"{name} = {text(term)}"
    return f"{name} = {_decimal(near, 8)}… (the root of {text(term.args[0] - term.args[1])} there)"


def describe(statement: Statement, instance: instances.Instances, irrationals: Irrationals | None = None) -> list[str]:
    """One exact instance, written out for a reader."""
    own = {plain_name(name): (term, instance[name][0]) for name, term in (irrationals or {}).items()}
    ar = Exact()
    with ar.active():
        # The dimension that nobody named shows in the length of the vectors.
        bound = instances.bind(statement, ar, instance).values
        values = {plain_name(name): value for name, value in bound.items() if name != "dim"}
        spell = (lambda array: written(array[..., 0].tolist())) if has_matrices(statement) else spelt
        arrays = [
            _irrational(name, *own[name]) if name in own else f"{name} = {spell(value)}"
            for name, value in values.items()
            if not isinstance(value, Member)
        ]
        if has_matrices(statement) and "dim" in bound and not any({"(", "[", "…"} & {*line} for line in arrays):
            arrays += [f"in dimension {spelt(bound['dim'])}"] * (spelt(bound["dim"]) != "1")
        members = [value.describe(name) for name, value in values.items() if isinstance(value, Member)]
        members.append(laws_in_words(statement, {n: v.atoms() for n, v in bound.items() if isinstance(v, FiniteLaw)}))
    zeros = [f"the later terms of {plain_name(name)} are 0" for name in summed_to_infinity(statement)]
    return [", ".join(arrays)] * bool(arrays) + [line for lines in members for line in lines] + zeros


def _continuations(statement: Statement, completion: Completion) -> list[str]:
    index = sym(fresh("j", statement.names), INTEGER)
    equations = [
        f"{text(statement.term_of(name, index))} = {text(rule.substitute({INDEX.name: index}), statement)}"
        for name, rule in rules_of(statement, completion).items()
        if name not in summed_to_infinity(statement)
    ]
    return [f"the later terms follow {' and '.join(equations)}"] * bool(equations)


def _decimal(value: Any, digits: int) -> str:
    if type(value) is Missing:
        return "no real value" if value is UNDEFINED else "no known value"
    ball = arb(value)
    if not ball.is_finite():
        return "∞" if ball > 0 else "−∞" if ball < 0 else "no known value"
    if ball.contains(0):
        return "0"
    mantissa, _, exponent = ball.mid().str(digits, radius=False).partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    return mantissa + f"e{exponent}" * bool(exponent)


def _sides(judgement: Judgement, most: int) -> Instance:
    """Both sides in decimals, with enough digits to tell them apart."""
    left, right = judgement.left, judgement.right
    with ctx.workprec(max(judgement.precision, 256)):
        digits = next((n for n in range(7, most) if _decimal(left, n - 2) != _decimal(right, n - 2)), min(most, 10))
        record = Instance(left=_decimal(left, digits), right=_decimal(right, digits))
        if most > 10:
            record["difference"] = _decimal(left - right if judgement.gap is None else judgement.gap, 4)
    return record


def search_record(ledger: Ledger, with_tightest: bool) -> Search:
    counts = ledger.counts
    record: Search = {
        "screened": counts["screened"],
        "certified": ledger.decided,
        "ties": counts["tie"],
        "unsettled": counts["unknown"],
        "hypothesis": counts["hypothesis"],
        "numerical": ledger.statement.is_estimated,
        "ranges": {name: [_end(end) for end in ends] for name, ends in ledger.ranges.items()},
    }
    if ledger.tightest is not None and with_tightest:
        record["tightest"] = instance_record(ledger.statement, ledger.tightest.instance, ledger.tightest.judgement)
        is_estimated = ledger.statement.is_estimated
        decided = [finding for finding in ledger.met if finding.judgement.status == "holds" or is_estimated]
        if magnitudes := _magnitudes(ledger.statement, decided):
            record["magnitudes"] = [_decimal(min(magnitudes), 2), _decimal(max(magnitudes), 2)]
        if not _has_a_ratio(ledger.tightest.judgement) and (gaps := _gaps(decided)):
            record["gap"] = _decimal(min(gaps), 3)
    return record


def _end(value: fmpq) -> str:
    """An index that is rounded up would overstate how far the search went."""
    return str(value) if value.q == 1 and abs(value) < 10**7 else _decimal(value, 3)


def _magnitudes(statement: Statement, findings: list[Finding]) -> list[fmpq]:
    names = [name for name, variable in statement.variables.items() if variable.kind in ("real", "array")]
    arrays = [each.instance[name] for each in findings for name in names]
    arrays += [each.instance[name]["terms"] for each in findings for name in statement.free_sequences]
    return [abs(entry) for array in arrays for entry in array.flat if entry]


def _has_a_ratio(judgement: Judgement) -> bool:
    """One that says how near the claim came to failing."""
    is_an_order = judgement.link is not None and judgement.link.op != "ne"
    return bool(is_an_order and judgement.ratio and judgement.left > 0 and judgement.right > 0)


def _gaps(findings: list[Finding]) -> list[arb]:
    gaps = []
    for each in (finding.judgement for finding in findings):
        if each.link is not None and Missing not in (type(each.left), type(each.right)):
            with ctx.workprec(max(each.precision, 256)):
                gaps.append(arb(each.left - each.right if each.gap is None else each.gap).abs_upper())
    return [gap for gap in gaps if gap.is_finite()]


def simulation_record(statement: Statement, count: int, trials: int, worst: Tally) -> Simulation:
    return {
        "instances": count,
        "total_trials": trials,
        "false_alarm": FALSE_ALARM,
        "values": instances.to_json(worst.instance),
        "text": describe(statement, worst.instance),
        "trials": worst.trials,
        "failures": worst.failures,
        "allowed": float(f"{worst.allowed:.4g}"),
        "interval": [float(f"{end:.4g}") for end in worst.interval()],
        "visible_rate": float(f"{worst.visible_rate():.4g}"),
    }


def trend_record(statement: Statement, trend: Trend) -> TrendRecord:
    name, (first, *_, last) = plain_name(trend.name), trend.instances
    low, high = (
        f"{recalled(statement, each).ratio or 0:.6g} at {name} = {each[trend.name][0]}" for each in (first, last)
    )
    is_count = statement.variables[trend.name].kind == "integer"
    setting = "; ".join(describe(statement, first)) if is_count and len(first) > 1 else ""
    text = f"The ratio of the sides rises steadily from {low} to {high}" + f" (from {setting})" * bool(setting)
    text += f". At that pace it passes 1 near {name} = 10^{failing_size(statement, trend):.0f}."
    return {"of": trend.name, "values": list(map(instances.to_json, trend.instances)), "text": text}


def trend_of(statement: Statement, record: TrendRecord) -> Trend:
    return Trend(record["of"], [instances.from_json(statement, values) for values in record["values"]])
