"""What is said of where a claim fails, by how much, and of its units must be true."""

import re
from fractions import Fraction

import pytest

from benchmarks import diagnoses
from verify import Budget, latex_claim
from verify.exact.instances import from_json
from verify.typos.bench import Bench
from verify.typos.landscape import Landscape
from verify.typos.units import Units, mended_disagreement


def statement_of(shows, *given, **keys):
    return latex_claim("c", shows, given=list(given), **keys).tasks[""].statement


def landscape(shows, *given, **witness):
    bench = Bench(statement := statement_of(shows, *given), Budget())
    bench.witnesses.append(from_json(statement, witness))
    return Landscape(bench)


def least_factor(found):
    return float(re.search(r"at least ([\d,.]*\d)", found.constant())[1].replace(",", ""))


@pytest.mark.slow
def test_a_bounded_factor_is_stated_and_rounded_up():
    assert landscape(r"2xy \le \frac{x^2 + y^2}{2}", x=1, y=1).constant().endswith("a factor of 2.")
    assert landscape(r"4x \le 3", r"0 \le x \le 1", x=1).constant().endswith("a factor of 1.334.")


@pytest.mark.slow
def test_a_ratio_that_keeps_growing_gets_no_upper_limit():
    found = landscape(r"\log\log x \le 1", r"x \ge 3", x=100)
    assert least_factor(found) > 3.5  # the samples end at 1e8, where it is 2.9
    assert "no failure" not in found.constant()


@pytest.mark.slow
def test_nor_does_one_that_grows_with_the_dimension():
    found = landscape(r"\|x\|_1 \le \|x\|", r"x \in \mathbb{R}^d", d=2, x=[1, 1])
    assert least_factor(found) > 1.7
    assert "no failure" not in found.constant()


@pytest.mark.slow
def test_the_witness_counts_though_no_sample_comes_near_it():
    spike = r"x + \max(0, 500 - 10^{40} |x - 0.1234567|) \le 1/2"
    found = landscape(spike, r"0 \le x \le 1", x="1234567/10000000")
    assert least_factor(found) == 1000
    assert "only for" not in found.where()
    assert "only for 0.5 < x" in landscape(r"x \le 1/2", r"0 \le x \le 1", x=1).where()


def test_no_factor_is_ruled_out_only_by_signs():
    assert "No constant factor" in landscape(r"x^2 \le x - 1", x=0).constant()
    assert "No constant factor" not in landscape(r"5000 x \le x", "x > 0", x=1).constant()


def test_a_range_is_dropped_if_the_failure_returns_beyond_the_samples():
    assert "only for 1 < x < 3" in landscape(r"|x - 2| \ge 1", "x > 0", x=2).where()
    again = landscape(r"|x - 2| \ge 1 + (x/10^{30})^2", "x > 0", x=2).where()
    assert "x <" not in again


@pytest.mark.slow
def test_no_end_is_given_that_moves_with_a_count():
    given = (r"0 \le a_k \le 1 \text{ for all } k \ge 1", "C > 0", r"n \ge 1")
    table = {"first": 1, "terms": [1, 1]}
    assert " < C" not in landscape(r"C \sum_{k=1}^n a_k \le 1", *given, a=table, C=1, n=2).where().replace("0 < C", "")
    assert "1 < C" in landscape(r"C \sum_{k=1}^n a_k \le n", *given, a=table, C=2, n=2).where()


def test_an_end_at_which_it_fails_is_closed():
    assert "only for -0.7 ≤ x < -0.6838" in landscape(r"\log(1+x) \ge x - x^2", r"x \ge -0.7", x="-7/10").where()


def test_counts_and_pure_numbers_have_no_units():
    assert Units(statement_of(r"a \le b^2", "0 < a", r"a \le b")).disagreement()
    assert not Units(statement_of(r"a \le b^2", "0 < a", r"a \le b", integers=["b"])).disagreement()
    assert not Units(statement_of(r"a \le b^2", "0 < a", r"a \le b", "b < 1")).disagreement()


def test_units_are_blamed_only_if_the_repair_puts_them_right():
    def said(*mended):
        repairs = [{"claim": statement_of(shows).to_json()} for shows in mended]
        return mended_disagreement(statement_of(r"2xy \le x^2 - y"), repairs)

    assert "units disagree" in said(r"2xy \le x^2 + y^2")
    assert said(r"2xy \le x^2 + y") == said() == ""


@pytest.mark.slow
def test_the_audit_tells_true_sentences_from_false_ones():
    statement, witness = statement_of(r"x \le 1", r"0 \le x \le 3"), {"values": {"x": "2"}}
    for span, outcome in (("1 < x", "true"), ("1.5 < x", "false"), ("1 < x < 2", "false")):
        assert list(diagnoses.audit_range(statement, witness, f"only for {span};")) == [("range", outcome)]
    for factor, outcome in ((3, "true"), (2.9, "false")):
        assert list(diagnoses.audit_factor(statement, f"a factor of {factor}.")) == [("factor", outcome)]
    assert diagnoses.is_refuted(diagnoses.with_room(statement_of(r"-1 \le -3"), Fraction(2)))
    assert not diagnoses.is_refuted(diagnoses.with_room(statement_of(r"-1 \le -3"), Fraction(3)))
