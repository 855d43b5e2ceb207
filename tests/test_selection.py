"""Choosing the facts that a goal about numbers needs."""

from verify.kernel.goals import Goal
from verify.logic.terms import ge, le, op, sym
from verify.prove.selection import select

a, b, c, d, e = map(sym, "abcde")
NOISE = [ge(d**2, e), le(e * a, d), ge(a + 5, b * d)]


def selected(goal, facts, **options):
    return select(goal, facts, lambda work: None, **options)


def test_only_the_needed_facts_are_chosen():
    found = selected(Goal((), le(a, b)), [ge(a, -7), *NOISE, le(a, 1), ge(b, 1)])
    assert found.suffices
    assert sorted(found.chosen) == [4, 5]


def test_facts_are_joined_by_a_variable_that_the_goal_lacks():
    found = selected(Goal((ge(b, 0),), le(a, b)), [*NOISE, le(a**2, b * c), le(c, a), ge(c, 0)])
    assert found.suffices
    assert {3, 4} <= set(found.chosen) <= {3, 4, 5}


def test_a_chain_is_followed_only_as_far_as_is_allowed():
    goal, chain = Goal((), le(a, b)), [le(a, c**3), le(c**3, d**3), le(d**3, b)]
    assert selected(goal, chain).suffices
    assert not selected(goal, chain, most_new=1).suffices


def test_a_linear_chain_is_followed_to_its_end():
    found = selected(Goal((), le(a, b)), [le(a, c), le(c, d), le(d, e), le(e, b), ge(e, 0)], most_new=1)
    assert found.suffices
    assert found.chosen == [0, 1, 2, 3]


def test_a_fact_may_bring_in_a_function():
    assert selected(Goal((), ge(a, b + 1)), [ge(a, op("exp", b))]).suffices


def test_no_facts_suffice_for_a_false_goal():
    assert not selected(Goal((), le(a, b)), [le(a, c + 1), le(c, b), *NOISE]).suffices
