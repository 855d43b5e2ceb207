"""Each step of an outline proves a true claim, and is refused on a near miss."""

import copy
import json
from dataclasses import replace

import pytest
from sympy import Add, Eq, Limit, Piecewise, Rational, Sum, exp, log, oo, sqrt

from verify import (
    Budget,
    Claim,
    Constant,
    Dimension,
    FreeSequence,
    Function,
    Matrix,
    Operator,
    Separable,
    Sequence,
    Vector,
    attained,
    averaged,
    axiom,
    check,
    choose,
    cite,
    clusters,
    compare,
    continues,
    diag,
    differentiated,
    dot,
    either,
    entry,
    expectation,
    forall,
    has_root,
    have,
    hypothesis,
    induction,
    integers,
    integral,
    largest,
    latex_claim,
    local,
    minimal,
    norm,
    ode,
    reals,
    root,
    singular_values,
    smallest,
    squeeze,
    stack,
    stationary,
    summed,
    termwise,
    total,
    unfold,
    zeros,
)
from verify.cli import main
from verify.exact.algebra import Rejected
from verify.kernel.certificate import check_certificate
from verify.kernel.goals import Goal
from verify.kernel.outlines.checking import ledger_of
from verify.kernel.rules import apply
from verify.logic.argmins import objective
from verify.logic.statement import Recurrence
from verify.logic.task import Outline, Step, Task
from verify.logic.terms import at, le, op, sym
from verify.logic.types import INTEGER, Type
from verify.run.proving import attempt
from verify.run.runner import check_task

HALF = Rational(1, 2)
a, b, t, nu = reals("a b t nu")
k, T, draws = integers("k T N")
n, d = Dimension("n", most=4), Dimension("d", most=4)
x, y, u, z = (Vector(name, d) for name in "xyuz")
i, j, s = local("i", integer=True, low=1, high=d), local("j", integer=True, low=0), local("s", low=0)


def outcome(shows, *proof, given=(), **more):
    """With no samples to steer it, the prover tries false goals too."""
    claim = Claim("outlined", shows=shows, given=given, proof=proof, **more)
    assert not claim.problem
    found = attempt(claim.tasks[""], Budget(proving=0.02), guided=False)
    if "proof" in found:
        check_certificate(claim.tasks[""].statement, json.loads(json.dumps(found["proof"]["certificate"])))
    return found.get("unproved", "proved")


def proves(*args, **keys):
    return outcome(*args, **keys) == "proved"


def test_a_step_that_still_assumes_something_is_left_out():
    assuming = have(a**3 >= 0, given=[a >= 0])
    assert proves(a**3 >= 0, assuming.at(), given=[a >= 1])
    assert not proves(a**3 >= 0, assuming)
    assert not proves(a**3 >= 0, assuming.at())


def test_a_local_is_replaced_only_within_its_bounds_and_its_type():
    grows = have(s**3 >= 0)
    assert proves(exp(a) ** 3 >= 0, grows.at(s=exp(a)))
    assert not proves(a**3 >= 0, grows.at(s=a))
    whole = have(j**2 >= j)
    assert proves(T**2 >= T, whole.at(j=T), given=[T >= 0])
    assert "wrong type" in outcome(a**2 >= a, whole.at(j=a), given=[a >= 0])
    assert "no local" in outcome(b >= 0, have(a >= 0).at(a=b), given=[a >= 0])


def test_a_weight_on_an_inequality_may_not_be_negative():
    assert proves(b * a >= b, have(a >= 1).times(b), given=[a >= 1, b >= 0])
    assert not proves(b * a >= b, have(a >= 1).times(b), given=[a >= 1])
    assert not proves(b * a > b, have(a > 1).times(b), given=[a > 1, b >= 0])


def test_two_cases_must_cover_everything():
    above = have(a**2 > 0, given=[a > 0])
    assert proves(a**2 >= 0, either(a**2 >= 0, a > 0, above, have(a**2 >= 0, given=[a <= 0])))
    assert not proves(a**2 > 0, either(a**2 > 0, a > 0, above, have(a**2 > 0, given=[a < 0])))


def test_every_term_of_a_step_must_have_a_value():
    cancelled = have(
        Eq(total(x / (x + y)) + total(y / (x + y)), d), summed(Eq(entry(x / (x + y) + y / (x + y), i), 1), i)
    )
    positive = Vector("x", d, form="positive")
    assert not proves(total(x / (x + y)) + total(y / (x + y)) >= 1, cancelled)
    assert proves(total(log(positive)) <= total(positive), summed(entry(log(positive) - positive, i) <= 0, i))
    assert not proves(total(log(x)) <= total(x), summed(entry(log(x) - x, i) <= 0, i))
    branch = Piecewise((sqrt(x), x > 0), (0 * x, True))
    assert proves(total(branch) >= 0, summed(entry(branch, i) >= 0, i))


def test_a_norm_in_a_branch_that_is_not_taken_says_nothing():
    hidden = Piecewise((norm(sqrt(a) * x), a >= 0), (1, True))
    assert not proves(a * norm(x) ** 2 >= 0, have(hidden >= 0), given=[hidden >= 0])


def test_one_entry_with_a_value_says_nothing_of_the_others():
    anything = have(norm(x) >= 0)
    assert proves(norm(log(x)) >= 0, anything, given=[total(log(x)) >= 0])
    assert not proves(norm(log(x)) >= 0, anything, given=[entry(log(x), 1) >= 0])
    off_diagonal = entry(entry(diag(sqrt(x)), T), draws) >= 0
    assert not proves(entry(x, T) >= 0, anything, given=[off_diagonal, T >= 1, d >= T])


def test_a_sum_needs_each_index_and_no_assumption_about_one():
    squares = summed(2 * entry(x, i) <= 1 + entry(x, i) ** 2, i)
    assert proves(2 * total(x) <= d + norm(x) ** 2, squares)
    assert not proves(2 * total(x) <= 1 + norm(x) ** 2, squares)
    assert not proves(total(x) >= 0, summed(entry(x, i) >= 0, i, have(entry(x, i) >= 0, given=[entry(x, i) >= 0])))
    maybe_none = local("m", integer=True, low=1, high=T)
    assert not proves(Sum(k**2, (k, 1, T)) > 0, summed(maybe_none**2 > 0, maybe_none), given=[T >= 0])
    assert proves(Sum(k**2, (k, 1, T)) > 0, summed(maybe_none**2 > 0, maybe_none), given=[T >= 1])


def test_an_extreme_is_attained_at_some_index_and_not_at_each():
    positive = Vector("x", d, form="positive")
    assert proves(smallest(positive) > 0, attained(smallest(positive) > 0, i, smallest(positive)))
    at_each = attained(Eq(entry(x, i), smallest(x)), i, smallest(x))
    assert "may not speak" in outcome(Eq(entry(x, 1), smallest(x)), at_each.at(i=1))


def halving(start=x, factor=HALF, name="w"):
    w = Sequence(name)
    w.define(k + 1, factor * w[k], {0: start})
    return w


def shrinks(w, bound):
    return induction(norm(w[j]) ** 2 <= bound, j, unfold(w[0]), unfold(w[j + 1])).at(j=T)


def test_induction_needs_its_base_and_its_step():
    for factor, share, holds in ((Rational(1, 2), 1, True), (2, 1, False), (Rational(1, 2), Rational(1, 2), False)):
        w, bound = halving(factor=factor), share * norm(x) ** 2
        assert proves(norm(w[T]) ** 2 <= bound, shrinks(w, bound), given=[T >= 0]) == holds
    w = halving()
    assert not proves(norm(w[T]) ** 2 <= norm(x) ** 2, shrinks(w, norm(x) ** 2))


def test_each_step_of_a_recurrence_must_have_a_value():
    for shift, holds in ((1, True), (-5, False)):
        w = Sequence("w")
        w.define(k + 1, w[k] / (k + shift), {0: x})
        assert proves(norm(w[T]) >= 0, unfold(w[0]), given=[T >= 0]) == holds


def test_a_bound_with_no_value_excuses_no_step():
    w, nowhere = halving(1, 1 / a), local("j", integer=True, low=Add(1 / a, -1 / a, evaluate=False))
    assert not proves(w[T] ** 2 >= 0, unfold(w[nowhere + 1]), given=[T >= 0])


def test_a_recurrence_has_a_value_wherever_its_parameter_is_bound():
    shares, chances = Vector("q", d), Vector("p", d, form="simplex")
    mean = expectation(shares, halving(1 / entry(shares, 1))[0] ** 2, chances, 2)
    assert not proves(mean >= 0, have(norm(chances) >= 0), given=[entry(shares, 1) > 0])


def test_an_outlines_own_recurrence_changes_nothing_in_the_claim():
    sized = halving(zeros(T))
    assert "no size" in outcome(T >= 0, have(norm((sized[0] + 1) ** 2 - sized[0] ** 2 - 2 * sized[0]) ** 2 >= 0))
    squares, early = Sequence("c"), Sequence("w")
    squares.define(k, k**2 + a**2)
    early.define(k + 1, early[k], {-5: 0})
    assert proves(squares[T] ** 2 >= 0, have(early[0] ** 2 >= 0), given=[T >= 0])
    assert not proves(squares[T] ** 2 >= 0, have(early[0] ** 2 >= 0), given=[T >= -1])


def test_no_name_can_hide_that_a_recurrence_rests_on_itself():
    def term(name, index):
        return at(name, sym(index, INTEGER), Type("sequence"))

    statement = Claim("false", shows=a**2 < 0).tasks[""].statement
    circle = {"u": Recurrence("k", 0, term("v", "k") + 1), "v": Recurrence("u", 0, term("w", "u"))}
    circle["w"] = Recurrence("k", 0, term("u", "k"))
    with pytest.raises(Rejected, match="bound variable"):
        ledger_of(statement, Outline((Step("conclude"),), {}, circle))


def test_a_rule_cannot_bring_in_a_vector_of_any_integer_size():
    size = sym("T", INTEGER)
    with pytest.raises(Rejected, match="dimension"):
        apply(Goal((), le(0, size)), "have", [le(0, op("norm", op("ones", size)) ** 2)])


def test_a_local_cannot_bound_itself_through_a_recurrence():
    w = Sequence("w")
    late, stays = local("s", low=w[0] + 1), Limit(1 + 1 / t, t, oo)
    w.define(k + 1, w[k], {0: late})
    assert "bounds itself" in outcome(Eq(stays, 0), squeeze(stays, late, 1, 1 / late, unfold(w[0])))


def test_a_parameter_is_not_taken_for_the_position_of_a_step():
    position = integers("position")
    w = Sequence("w")
    w.define(k + 1, w[k] / (k + 2 - position), {0: 1})
    assert not proves(w[T] ** 2 + Sum(position**2, (position, 1, 2)) >= 0, unfold(w[0]), given=[T >= 0])


def test_a_new_index_is_not_named_like_a_size():
    vector = sym("v", Type("array", (sym("any", INTEGER),)))
    assert Goal((), le(0, op("total", vector))).new_symbol("any", INTEGER).name != "any"


def test_a_hypothesis_about_a_term_does_not_vouch_for_its_class():
    f = Function("f", d, smooth=1, quadratic=True)
    point = f.ridge(x, HALF)
    beats = f(point) / 2 + norm(point - x) ** 2 <= f(x) / 2
    assert "convex" in outcome(beats, minimal(point, x), given=[norm(point) >= 0])
    g = Function("f", d)
    flat = forall(t, Eq(dot(g.hessian(x + t * y) @ y, z), 0), where=t > 0)
    level = compare(Eq(dot(g.grad(x + s * y), z), dot(g.grad(x), z)), s, hypothesis(flat, at=s, given=s > 0))
    assert "second derivative" in outcome(Eq(dot(g.grad(x + y), z), dot(g.grad(x), z)), level.at(s=1), given=[flat])


def test_a_recurrence_follows_the_local_that_it_depends_on():
    rate = local("r")
    powers = halving(1, rate)
    first = have(Eq(powers[1], rate), unfold(powers[1]), unfold(powers[0]))
    assert proves(a <= a + 1, first.at(r=a))
    assert not proves(Eq(a, b), first.at(r=a), first.at(r=b))


def test_a_sum_gives_up_its_last_term_only_if_it_has_one():
    whole = Sum(k, (k, 1, T))
    peeled = Eq(whole, Sum(k, (k, 1, T - 1)) + T)
    assert proves(peeled, unfold(whole), given=[T >= 1])
    assert not proves(peeled, unfold(whole))


def test_a_hypothesis_applies_only_within_its_range():
    c = FreeSequence("c")
    falls = forall(k, c[k + 1] <= c[k], low=1)
    assert proves(c[2] <= c[1], hypothesis(falls, at=[1]), given=[falls])
    assert not proves(c[1] <= c[0], hypothesis(falls, at=[0]), given=[falls])
    assert "no hypothesis" in outcome(c[2] <= c[1], hypothesis(falls, at=[1]))


def test_an_axiom_is_that_of_the_members_own_class():
    for options, holds in (({"convex": True}, True), ({"concave": True}, False)):
        f = Function("f", d, **options)
        monotone = dot(f.grad(x) - f.grad(y), x - y) >= 0
        assert proves(monotone, axiom("convexity", f, x, y), axiom("convexity", f, y, x)) == holds


def test_a_ridge_point_is_minimal_and_stationary():
    f = Function("f", d, convex=True)
    point = f.ridge(x, nu)
    assert proves(nu * f(point) + norm(point - x) ** 2 <= nu * f(x), minimal(point, x), given=[nu >= 0])
    assert not proves(nu * f(point) + 2 * norm(point - x) ** 2 <= nu * f(x), minimal(point, x), given=[nu >= 0])
    assert not proves(nu * f(point) + norm(point - x) ** 2 <= nu * f(x), minimal(point, x))
    assert proves(Eq(dot(x - point, y), nu * dot(f.grad(point), y)), stationary(point, y), given=[nu >= 0])
    assert not proves(Eq(dot(point - x, y), nu * dot(f.grad(point), y)), stationary(point, y), given=[nu >= 0])
    rough = Function("f", d, convex=True, differentiable=False)
    assert "no derivative" in outcome(norm(rough.ridge(x, 1)) >= 0, stationary(rough.ridge(x, 1), x))


@pytest.mark.slow
@pytest.mark.parametrize("loss", ["exponential", "logistic", "squared_hinge", "reciprocal"])
def test_the_objective_of_each_loss_is_the_one_that_the_search_minimises(loss):
    data = Separable("Z", n, d, margin=a)
    statement = Claim("c", given=[a > 0, nu > 0], shows=norm(data.ridge(nu, loss)) <= norm(x)).tasks[""].statement
    best, rival = (side.args[0] for side in statement.shows.args)
    for share, verdict in ((2, "survived"), (1, "refuted")):
        shows = le(objective(best, best) + op("norm", rival - best) ** 2 / share, objective(best, rival))
        assert check_task(Task(replace(statement, shows=shows)), Budget("quick", proving=0))["verdict"] == verdict


def test_termwise_takes_a_fact_about_the_eigenvalue_only_where_it_applies():
    X, value = Operator("X", n, d), local("v", low=0, high=1)
    contracts = norm(X @ x) ** 2 <= norm(x) ** 2
    step = termwise(contracts, have(value**2 <= 1), eigenvalue=value)
    assert proves(contracts, step, given=[X.norm <= 1])
    assert not proves(contracts, step, given=[X.norm <= 2])


def test_a_mean_over_a_sample_keeps_an_inequality_and_has_its_variance():
    chances, shares = Vector("p", d, form="simplex"), Vector("f", d)
    q = Vector("q", d, form="simplex")
    mean = expectation(shares, dot(shares, x**2), chances, draws)
    step = averaged(dot(q, x**2) >= 0, q, chances, draws, summed(entry(q * x**2, i) >= 0, i))
    assert proves(mean >= 0, step, given=[draws >= 1])
    assert not proves(mean >= 0, step)
    assert not proves(expectation(shares, dot(shares, x) ** 2, chances, 1) <= dot(chances, x) ** 2, have(norm(x) >= 0))


def test_a_claim_is_cited_under_its_hypotheses_and_only_if_it_is_proved():
    cube = Claim("cube", given=[a >= 0], shows=a**3 >= 0)
    assert proves(exp(b) ** 3 >= 0, cite(cube, a=exp(b)))
    assert not proves(b**3 >= 0, cite(cube, a=b))
    assert "not proved" in outcome(b**3 >= 0, cite(Claim("false", shows=a**3 >= 0), a=b))
    counted = Claim("counted", shows=T**2 >= T)
    assert "wrong type" in outcome(b**2 >= b, cite(counted, T=b))
    unit = Claim("unit", shows=norm(Vector("e", d, form="unit")) <= 1)
    assert proves(norm(x) <= 1, cite(unit, e=x), given=[Eq(norm(x), 1)])
    assert not proves(norm(x) <= 1, cite(unit, e=x))


def test_a_tower_of_citations_is_refused_before_it_doubles_again():
    claims = [Claim("first", shows=a**2 >= 0), Claim("second", shows=a**2 >= 0)]
    while not claims[-1].problem and len(claims) < 20:
        claims.append(Claim("next", shows=a**2 >= 0, proof=[cite(claim) for claim in claims[-2:]]))
    assert "100 citations" in claims[-1].problem


def test_a_cited_recurrence_must_be_ours():
    theirs = halving()
    cited = Claim(
        "c", given=[T >= 0], shows=norm(theirs[T]) ** 2 <= norm(x) ** 2, proof=[shrinks(theirs, norm(x) ** 2)]
    )
    for ours, holds in ((halving(y, name="v"), True), (halving(y, 2, "v"), False), (halving(2 * y, name="v"), False)):
        assert proves(norm(ours[T]) ** 2 <= norm(y) ** 2, cite(cited, w=ours, x=y), given=[T >= 0]) == holds


def test_a_cited_class_must_hold_ours():
    smooth, rough = (Function("f", d, convex=True, differentiable=flag) for flag in (True, False))

    def descends(f):
        return f(f.ridge(x, 1)) <= f(x)

    for theirs, ours, holds in ((rough, smooth, True), (smooth, rough, False)):
        cited = Claim("c", shows=descends(theirs), proof=[minimal(theirs.ridge(x, 1), x)])
        assert proves(descends(ours), cite(cited)) == holds


def test_a_matrix_stands_for_an_operator():
    X, A = Operator("X", n, d), Matrix("A", n, d)
    cited = Claim("c", shows=norm(X @ x) <= X.norm * norm(x))
    assert proves(norm(A @ x) <= largest(singular_values(A)) * norm(x), cite(cited, X=A))
    assert "cannot stand" in outcome(norm(A @ x) >= 0, cite(Claim("c", shows=X.least * norm(x) >= 0), X=A))


def test_only_an_identity_can_be_differentiated():
    doubled = differentiated(Eq((s + 1) ** 3, s**3 + 3 * s**2 + 3 * s + 1), s)
    assert proves(Eq((t + 1) ** 2, t**2 + 2 * t + 1), doubled.at(s=t), given=[t >= 0])
    at_one_point = have(Eq(s, 1), given=[Eq(s, 1)])
    assert not proves(t < 0, differentiated(Eq(s, 1), s, at_one_point).at(s=1))


def test_a_comparison_may_not_pass_a_pole():
    assert proves(-1 / (1 + t) <= 0, compare(1 / (1 + s) <= 1, s).at(s=t), given=[t >= 0])
    assert not proves(1 / (t - 1) <= -1, compare(1 / (s - 1) <= -1, s).at(s=t), given=[t > 1])


def bounded_flow(field, start=x):
    path = ode(z, field, start, s)
    falls = compare(norm(path) ** 2 <= norm(start) ** 2, s, given=[norm(path) >= 0])
    return continues(path, s, u, [norm(u) <= norm(start)], falls), falls


def test_a_flow_must_be_shown_to_exist():
    exists, falls = bounded_flow(-z)
    decays = norm(ode(z, -z, x, t)) ** 2 <= norm(x) ** 2
    assert proves(decays, exists, falls.at(s=t), given=[t >= 0])
    assert "not shown to go on" in outcome(decays, falls.at(s=t), given=[t >= 0])
    # This one blows up, and the next reaches a point where its field has no value.
    assert not proves(norm(ode(z, z**2, x, t)) >= 0, bounded_flow(z**2)[0], given=[t >= 0])
    assert not proves(norm(ode(z, -z / norm(z), x, t)) >= 0, bounded_flow(-z / norm(z))[0], given=[t >= 0, norm(x) > 0])
    path = ode(z, z**2, x, s)
    assert "must bound" in outcome(norm(ode(z, z**2, x, t)) >= 0, continues(path, s, u, [norm(u) <= norm(u) + 1]))
    assert "rough" in outcome(norm(ode(z, -sqrt(z), x, t)) >= 0, bounded_flow(-sqrt(z))[0])


def test_an_integral_along_a_flow_has_its_integrand_for_a_rate():
    for factor, holds in ((2, True), (1, False)):

        def balance(time, factor=factor):
            return Eq(factor * integral(z, -z, x, time, norm(z) ** 2) + norm(ode(z, -z, x, time)) ** 2, norm(x) ** 2)

        assert proves(balance(t), bounded_flow(-z)[0], compare(balance(s), s).at(s=t), given=[t >= 0]) == holds


def test_an_integral_is_not_differentiated_where_its_integrand_jumps():
    def area(time):
        return integral(z, -z, x, time, Piecewise((1, Eq(entry(z, 1), 1)), (0, True)))

    flat = forall(t, Eq(area(t), 0), where=t >= 0)
    assert "may jump" in outcome(a > 0, differentiated(Eq(area(s), 0), s, hypothesis(flat, at=s)), given=[flat])


def test_a_root_must_be_shown_to_exist():
    state, point = Vector("z", 1), Vector("u", 1)
    for field, holds in ((state**3 + state - 1, True), (state**2 + 1, False), (1 / state, False)):
        zero = root(state, field, stack(1))
        exists = has_root(zero, point, zeros(1), 1)
        assert proves(norm(zero) <= 1, stationary(zero, stack(1), exists)) == holds


def test_a_limit_needs_a_rate_that_vanishes_and_a_fixed_constant():
    late, falls, stays = local("s", low=1), Limit(norm(x / t), t, oo), Limit(norm(x + x / t), t, oo)
    assert proves(Eq(falls, 0), squeeze(falls, late, norm(x), 1 / late, have(Eq(norm(x / late) * late, norm(x)))))
    assert "tend to 0" in outcome(Eq(stays, 0), squeeze(stays, late, norm(x), 1 + 1 / late))
    assert "may not depend" in outcome(Eq(stays, 0), squeeze(stays, late, 2 * late * norm(x), 1 / late))


def test_a_cluster_point_must_be_the_only_one_in_a_closed_set():
    late, error, point = local("s", low=1), local("e"), Vector("u", 1)
    falls, stays = Limit(norm(stack(1 / t)), t, oo), Limit(norm(stack(1 + 1 / t)), t, oo)
    assert proves(Eq(falls, 0), clusters(falls, late, 1 / late, point, error, [norm(point) <= error]))
    assert not proves(Eq(stays, 0), clusters(stays, late, 1 / late, point, error, [norm(point) <= 1 + error]))
    is_open = [norm(point) <= 1 + error, entry(point, 1) > 1]
    assert "closed set" in outcome(Eq(stays, 0), clusters(stays, late, 1 / late, point, error, is_open))


@pytest.mark.slow
def test_an_order_takes_its_constant_and_threshold_from_the_fixed_variables(tmp_path):
    C = Constant("C")

    def checked(bound=C * t, **chosen):
        return check(Claim("order", given=[a > 0], shows=a * t + a**2 <= bound, eventually=t, proof=[choose(**chosen)]))

    result = checked(C=2 * a, threshold=a)
    assert (result["verdict"], result["order"]["text"]) == ("proved", "with C = 2 a, for all t ≥ a")
    (tmp_path / "r.json").write_text(json.dumps({"schema": 1, "seed": 0, "effort": "normal", "claims": [result]}))
    assert main(["replay", str(tmp_path / "r.json")]) == 0
    assert checked(C * sqrt(t), C=2 * a * sqrt(t), threshold=a)["verdict"] == "error"
    assert checked(C * sqrt(t), C=1, threshold=t + 1)["verdict"] == "error"
    assert checked(C * sqrt(t), C=1, threshold=log(a - a**2 - 1))["verdict"] == "error"
    assert checked(C * sqrt(t), C=2 * a, threshold=a)["verdict"] == "refuted"


def test_a_range_of_integers_is_exhausted_only_if_each_holds():
    statement = Claim("few", given=[T >= 1, T <= 4], shows=2**T <= T**2 + 1).tasks[""].statement
    check_certificate(statement, {"outline": None, "proofs": [], "exhausted": True})
    for given in ([T >= 1, T <= 5], [T >= 1]):
        wider = Claim("more", given=given, shows=2**T <= T**2 + 1).tasks[""].statement
        with pytest.raises(Rejected):
            check_certificate(wider, {"outline": None, "proofs": [], "exhausted": True})


def test_a_certificate_cannot_drop_or_swap_what_it_cites():
    cube = Claim("cube", given=[a >= 0], shows=a**3 >= 0)
    task = Claim("c", shows=exp(b) ** 3 >= 0, proof=[cite(cube, a=exp(b))]).tasks[""]
    honest = attempt(task, Budget())["proof"]["certificate"]
    for forge in (
        lambda data: data["cited"].clear(),
        lambda data: data["cited"][0]["claim"]["given"].clear(),
        lambda data: data["cited"][0]["certificate"]["proofs"].clear(),
        lambda data: data["derivation"]["steps"].pop(),
        lambda data: data["derivation"]["steps"][-1].update(using=[1]),
    ):
        forged = copy.deepcopy(honest)
        forge(forged)
        with pytest.raises(Rejected):
            check_certificate(task.statement, forged)


@pytest.mark.parametrize(
    ("proof", "cause"),
    [
        (have(a**3 >= 0, given=a >= 0), "is left out, for it still assumes a ≥ 0"),
        (have(log(a) <= a), "for its terms to have values, it needs a > 0"),
        (have(a**2 >= 0, given=a), "a relation between numbers"),
        (either(a**2 >= 0, x > 0), "a relation between numbers"),
        ([a**2 >= 0], "write have(a**2 >= 0)"),
        (have(a**2 >= 0, [have(a**2 >= 0)]), "put * before"),
        (cite(have(a**2 >= 0)), "cite takes a claim"),
        (choose(C=1), "choose stands once"),
    ],
)
def test_a_slip_in_an_outline_is_named(proof, cause):
    claim = Claim("outlined", shows=a**3 >= -norm(x), proof=proof)
    assert cause in (claim.problem or attempt(claim.tasks[""], Budget(proving=0.02))["unproved"])


RECURSION = [r"0 < q \le 1", r"a_0 \ge 0", r"a_{k+1} \le (1-q) a_k \text{ for all } k \ge 0", r"n \ge 0"]


def in_latex(shows, proof, **keys):
    claim = latex_claim("outlined", shows, proof=proof, **keys)
    return claim.problem or attempt(claim.tasks[""], Budget(proving=0.05), guided=False).get("unproved", "proved")


@pytest.mark.parametrize(("power", "verdict"), [("n", "proved"), ("{n+1}", "the claim was not proved")])
def test_a_latex_claim_carries_an_outline(power, verdict):
    proof = [
        {"hypothesis": 1, "at": ["j"]},
        {"induction": r"a_j \le (1-q)^j a_0", "index": "j", "low": 0},
        {"at": {"j": "n"}},
    ]
    assert in_latex(rf"a_n \le (1-q)^{power} a_0", proof, given=RECURSION) == verdict


@pytest.mark.parametrize(("longest", "holds"), [("2", True), ("2.01", False)])
@pytest.mark.slow
def test_a_latex_outline_unfolds_a_start_that_the_claim_leaves_free(longest, holds):
    proof = [
        {"unfold": "x_{j+1}"},
        {"axiom": "the descent lemma", "of": "f", "at": ["x_j", "x_{j+1}"]},
        {"unfold": "x_0"},
        {"induction": r"f(x_j) \le f(x_0)", "index": "j", "low": 0},
        {"at": {"j": "T"}},
    ]
    given = ["$f$ is convex and $L$-smooth", rf"0 < \eta \le {longest}/L", r"T \ge 0"]
    found = in_latex(r"f(x_T) \le f(x_0)", proof, given=given, where=[r"x_{t+1} = x_t - \eta \nabla f(x_t)"])
    assert found == ("proved" if holds else "step 4 (entry 4) was not proved")


def test_a_claim_file_cites_its_earlier_claims(tmp_path, capsys):
    (tmp_path / "claims.toml").write_text(
        "[[claim]]\nid = 'cube'\ngiven = ['x \\ge 0']\nshows = 'x^3 \\ge 0'\n"
        "[[claim]]\nid = 'uses'\nshows = '(a^2 + 1)^3 \\ge 0'\nproof = [{ cite = 'cube', at = { x = 'a^2 + 1' } }]\n"
    )
    assert main(["check", str(tmp_path / "claims.toml"), "--only", "uses", "-v", "--effort", "quick"]) == 0
    assert "It builds on 1 other statement" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("proof", "cause"),
    [
        ("x", "a list"),
        ([{"hav": "x"}], "one of the keys"),
        ([{"have": r"x \ge x", "using": [1]}], "earlier steps"),
        ([{"induction": r"x \ge x"}], "needs index"),
        ([{"hypothesis": 1}], "count among"),
        ([{"at": {"j": "1"}}], "an earlier step"),
        ([r"x \ge"], "x \\ge"),
        pytest.param([{"cite": "nothing"}], "no lemma", marks=pytest.mark.slow),
    ],
)
def test_a_faulty_outline_says_what_is_wrong(proof, cause):
    assert cause in in_latex(r"x^2 \ge 0", proof)
