"""What a search or a simulation found, as it is written in the results."""

from __future__ import annotations

from typing import Any

from flint import arb, ctx

from .arithmetic.boxed import UNDEFINED, Missing
from .kernel.witness import Judge
from .language.latex import latex
from .language.statement import Statement
from .models import instances
from .results import Record
from .search.ledger import Finding, Ledger
from .search.simulation import FALSE_ALARM, Tally


def instance_record(statement: Statement, finding: Finding) -> Record:
    judgement = finding.judgement
    record = {"values": instances.to_json(finding.instance), "text": instances.describe(statement, finding.instance)}
    if judgement.link is None:
        return record
    if statement.is_numerical or judgement.status not in ("violated", "undefined"):
        sides = _digits(judgement.left, judgement.right, judgement.precision, most=10)
    else:
        # The precision that settled the sign may give too few digits to show.
        (sharper,) = Judge(statement)(finding.instance, (2 * judgement.precision,), 2e6)
        shown = sharper if sharper.link is judgement.link else judgement
        sides = _digits(shown.left, shown.right, shown.precision, most=60)
    ratio = judgement.ratio
    record |= {"relation": latex(judgement.link, statement), "sense": judgement.link.op, **sides}
    return record | ({} if ratio is None or ratio > 1e300 else {"ratio": float(f"{ratio:.9g}")})


def _decimal(value: Any, digits: int) -> str:
    if type(value) is Missing:
        return "no real value" if value is UNDEFINED else "no known value"
    ball = arb(value)
    if ball.contains(0):
        return "0"
    mantissa, _, exponent = ball.mid().str(digits, radius=False).partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    return mantissa + f"e{exponent}" * bool(exponent)


def _digits(left: Any, right: Any, precision: int, most: int) -> Record:
    """Both sides in decimals, with enough digits to tell them apart."""
    with ctx.workprec(max(precision, 256)):
        digits = next((n for n in range(7, most) if _decimal(left, n - 2) != _decimal(right, n - 2)), min(most, 10))
        record = {"left": _decimal(left, digits), "right": _decimal(right, digits)}
        return record | ({"difference": _decimal(left - right, 4)} if most > 10 else {})


def search_record(ledger: Ledger) -> Record:
    counts = ledger.counts
    record = {
        "screened": counts["screened"],
        "certified": ledger.decided,
        "ties": counts["tie"] + counts["strict tie"],
        "unsettled": counts["unknown"],
        "hypothesis": counts["hypothesis"],
        "numerical": ledger.statement.is_numerical,
        "ranges": {name: [_decimal(end, 3) for end in ends] for name, ends in ledger.ranges.items()},
    }
    if ledger.tightest is not None and not ledger.against:
        record["tightest"] = instance_record(ledger.statement, ledger.tightest)
    return record


def simulation_record(statement: Statement, count: int, trials: int, worst: Tally) -> Record:
    return {
        "instances": count,
        "total_trials": trials,
        "false_alarm": FALSE_ALARM,
        "values": instances.to_json(worst.instance),
        "text": instances.describe(statement, worst.instance),
        "trials": worst.trials,
        "failures": worst.failures,
        "allowed": float(f"{worst.allowed:.4g}"),
        "interval": [float(f"{end:.4g}") for end in worst.interval()],
        "visible_rate": float(f"{worst.visible_rate():.4g}"),
    }
