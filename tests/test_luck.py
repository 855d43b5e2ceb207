"""A verdict does not depend on the load on the machine, and says so where a clock had a hand in it."""

import time

import numpy as np
import pytest
import z3

from verify import Budget, latex_claim
from verify.exact.instances import from_json
from verify.kernel import backstop, smt
from verify.kernel.witness import Judge, Judgement
from verify.run.runner import check_task
from verify.run.second_opinion import Disagreement, confirmed

QUICK = Budget("quick")


def test_time_in_which_the_process_does_not_run_is_not_counted():
    with backstop.after(0.1, lambda: None) as alarm:
        time.sleep(0.3)
    assert not alarm.fired


def test_z3_is_stopped_once_its_processor_time_is_spent():
    context, before = z3.Context(), backstop.firings()
    holes = [z3.BitVec(f"pigeon{n}", 5, context) for n in range(32)]
    solver = z3.SimpleSolver(ctx=context)
    solver.add(*(a != b for n, a in enumerate(holes) for b in holes[:n]), *(hole != 0 for hole in holes))
    assert smt.solve(solver, whole=False, seconds=0.05) == z3.unknown
    assert backstop.firings() == before + 1


@pytest.mark.slow
def test_a_proof_that_a_clock_has_cost_is_not_lost_in_silence(monkeypatch):
    true, false = (latex_claim("c", f"x^4 + y^4 + {n} \\ge 4xy").tasks[""] for n in (2, 1))
    whole = check_task(true, QUICK)
    assert whole["verdict"] == "proved" and "cut_short" not in whole
    monkeypatch.setattr(smt, "solve", lambda *_, **__: backstop.note_firing() or z3.unknown)
    stopped = check_task(true, QUICK)
    assert stopped["verdict"] == "survived" and "z3" in stopped["cut_short"]
    assert "cut_short" not in check_task(false, QUICK)


def opinion(formula, x):
    statement = latex_claim("c", formula).tasks[""].statement
    instance = from_json(statement, {"x": x})
    (judgement,) = Judge(statement)(instance)
    assert judgement.status == "violated"
    return confirmed(statement, instance, judgement)


@pytest.mark.parametrize(
    ("formula", "x", "expected"),
    [
        (r"e^x \le 3", "2", True),
        (r"2e^{-x} < e^{-x}", "5000", True),
        (r"x^2 < x", "1", True),
        (r"\sqrt{x}^2 < x", "2", True),
        (r"(1 + x^{3000}) - 1 \le x^{3001}", "1/3", True),
        (r"x < 0 < x^2 - 9 \text{ or } x > 1", "-1", True),
        (r"1 + e^{-x} < 1", "20000", False),
        (r"(1 + e^{-x}) - 1 \le e^{-2x}", "20000", False),
    ],
)
def test_mpmath_confirms_only_a_violation_that_it_sees(formula, x, expected):
    assert opinion(formula, x) is expected


@pytest.mark.parametrize("relation", ["<", r"\le", r"\ne"])
@pytest.mark.parametrize("x", ["1", "5000"])
def test_mpmath_contests_a_false_witness_however_tiny_its_sides(relation, x):
    statement = latex_claim("c", f"e^{{-x}} {relation} 2e^{{-x}}").tasks[""].statement
    instance = from_json(statement, {"x": x})
    (true,) = Judge(statement)(instance)
    for left, right in ((true.right, true.left), (true.left.mid(), true.left.mid())):
        with pytest.raises(Disagreement):
            confirmed(statement, instance, Judgement("violated", statement.shows, left, right, 128))


@pytest.mark.parametrize("settings", [{"seed": -1}, {"seed": 1.5}, {"timeout": 0}, {"timeout": float("nan")}])
def test_a_budget_that_makes_no_sense_is_refused(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        Budget(**settings)


def test_a_seed_from_numpy_is_a_seed():
    assert type(Budget(seed=np.int64(3)).seed) is int
