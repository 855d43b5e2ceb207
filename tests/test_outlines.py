"""Each proof outline fails on its claim's false neighbours, and the lemmas stay few and general."""

from dataclasses import replace
from random import Random

import pytest

from verify import Budget, Claim, Function, Vector, catalogue, cite, compare, have, norm, reals, trusted_lemmas
from verify.kernel.lemmas import MOST_LEMMAS
from verify.run.proving import attempt
from verify.typos.bench import Bench
from verify.typos.edits import edits_of

pytestmark = pytest.mark.slow

OUTLINED = [
    pytest.param(task, id=f"{claim.id} {name}".strip())
    for claim in catalogue().values()
    for name, task in claim.tasks.items()
    if task.outline
]


def false_neighbours(statement, count):
    bench = Bench(statement, Budget())
    edits = [edit for edit in edits_of(statement) if edit.cost < 1.5 and not edit.in_hypothesis]
    Random(0).shuffle(edits)
    found = []
    for edit in edits:
        if edit.is_well_formed(statement) and bench.certified_to_fail(edit, bench.trial(edit)) == "violated":
            found.append(edit.statement)
        if len(found) == count:
            break
    return found


@pytest.mark.parametrize("task", OUTLINED)
def test_an_outline_does_not_prove_a_false_neighbour(task):
    neighbours = false_neighbours(task.statement, 2)
    assert len(neighbours) == 2
    for neighbour in neighbours:
        outcome = attempt(replace(task, statement=neighbour), Budget())
        assert "proof" not in outcome
        assert "unproved" in outcome


def test_the_lemmas_are_few_searched_and_mention_no_defined_quantity():
    lemmas = trusted_lemmas().values()
    assert len(lemmas) <= MOST_LEMMAS
    assert all(lemma.id in catalogue() and not lemma.tasks[""].statement.definitions for lemma in lemmas)
    cited = {step.name for param in OUTLINED for step in param.values[0].outline if step.rule == "cite"}
    assert cited == set(trusted_lemmas())


def is_proved(**claim):
    return "proof" in attempt(Claim("outlined", **claim).tasks[""], Budget(proving=0.1), guided=False)


def test_a_lemma_applies_only_to_its_class_and_under_its_hypotheses():
    m, M = reals("m M")
    x, y = Vector("x"), Vector("y")

    def expands(f, given):
        steps = [cite("strong-monotonicity", f=f, x=x, y=y), cite("cauchy-schwarz", u=f.grad(x) - f.grad(y), v=x - y)]
        return is_proved(given=given, shows=norm(f.grad(x) - f.grad(y)) >= m * norm(x - y), proof=steps)

    assert expands(Function(strongly_convex=m, smooth=M), [m > 0, m <= M])
    assert not expands(Function(convex=True, smooth=M), [m > 0, m <= M])
    assert not expands(Function(strongly_convex=m, smooth=M), [m <= M])


def test_a_comparison_needs_its_start_and_may_not_use_a_hypothesis_about_the_time():
    t = reals("t")
    assert is_proved(given=[t >= 0], shows=t <= t**2 + t, proof=[compare(t <= t**2 + t, t)])
    assert not is_proved(given=[t >= 0], shows=t + 1 <= 2 * t, proof=[compare(t + 1 <= 2 * t, t)])
    # From t = 1 on the gap shrinks, but it has grown before.
    late = compare(2 * t <= t**2, t, have(t >= 1))
    assert not is_proved(given=[t >= 1], shows=2 * t <= t**2, proof=[late])
