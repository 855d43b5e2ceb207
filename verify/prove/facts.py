"""Bring in what a goal needs before it is read as one about numbers: instances, steps, and the last terms of sums."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from ..logic.indices import canonical, constant, index_of, offset, tidy
from ..logic.quantifiers import guard_and_body
from ..logic.terms import ONE, OVER_INDICES, QUANTIFIERS, Term, sym
from ..logic.vectors import sides_of
from ..search.sequence_bounds import outermost, table_of
from .script import Script

_ROUNDS, _FEW, _MOST_INSTANCES, _MOST_POINTS = 5, 4, 40, 4


def terms_of(script: Script) -> list[Term]:
    """The subterms in sight: those under no binder, of the conclusion first."""
    goal = script.goal
    tops = [term for term in (goal.shows, *goal.given) if not term.is_scalar or term is goal.shows or term.size > 6]
    return list(dict.fromkeys(part for top in tops if top.op not in QUANTIFIERS for part in outermost(top)))


def linked_names(shows: Term, hypotheses: Sequence[Term], most_links: int | None = None) -> frozenset[str]:
    """The conclusion's variables, and those that a chain of hypotheses ties to them."""
    names = shows.free
    for _ in hypotheses[:most_links]:
        before, names = names, names.union(*(term.free for term in hypotheses if term.free & names))
        if names == before:
            break
    return names


def saturate(script: Script, eager: bool) -> None:
    """If `eager`, hypotheses are also used where they bring in terms that the goal does not have."""
    done: set[tuple] = set()
    for turn in range(_ROUNDS):
        before = script.goal
        _shorten_sums(script, done)
        _bound_extremes(script, done)
        _instantiate(script, done, eager and turn == 0)
        rewrite_vectors(script)
        _unfold(script, done)
        if script.goal == before:
            return


def _once(done: set[tuple], *key: object) -> bool:
    return key not in done and not done.add(key)  # type: ignore[func-returns-value]


def _shorten_sums(script: Script, done: set[tuple]) -> None:
    """Write out a short range, and cut a longer one down to its like."""
    for _ in range(3 * _FEW):
        sums = [term for term in terms_of(script) if term.op in OVER_INDICES]
        if not any(
            _once(done, term, end) and script.apply("peel", term, end) for term in sums for end in _ends(term, sums)
        ):
            return


def _ends(term: Term, others: list[Term]) -> Iterator[str]:
    low, high, body = term.args
    if (length := offset(high + 1, low)) is not None and length <= _FEW:
        yield "none" if length <= 0 else "one" if length == 1 else "last"
    for other in (other for other in others if other.op == term.op and other.args[2] is body):
        starts, ends = offset(other.args[0], low), offset(high, other.args[1])
        if starts is not None and ends is not None:
            yield from ["last"] * (0 < ends <= _FEW) + ["first"] * (0 < starts <= _FEW)


def _bound_extremes(script: Script, done: set[tuple]) -> None:
    for term in (term for term in terms_of(script) if term.op in ("least", "greatest")):
        if _once(done, term):
            script.apply("attained", term)
    terms = terms_of(script)
    for term in (term for term in terms if term.op in ("least", "greatest")):
        for index in dict.fromkeys(
            [*matches(term, terms), *(term.args[:2] if term in set(outermost(script.goal.shows)) else ())]
        ):
            if _once(done, term, index):
                script.apply("member", term, index)


def _patterns(binder: Term) -> list[tuple[Term, int]]:
    """The terms in its body that move with its index, each with how far ahead it is."""
    inside = binder.args[-1]
    while inside.op in QUANTIFIERS or inside.op == "implies":
        inside = inside.args[-1]
    found = [(part, index_of(part) or part.args[1]) for part in outermost(inside) if _has_an_index(part)]
    return [(part, ahead) for part, index in found if (ahead := offset(index, binder.bound)) is not None]


def _has_an_index(term: Term) -> bool:
    return term.op in ("at", "entry", *OVER_INDICES)


def _alike(pattern: Term, term: Term) -> bool:
    if pattern.op != term.op or pattern.op not in OVER_INDICES:
        return pattern.op == term.op and table_of(pattern) == table_of(term)
    return pattern.args[0] is term.args[0] and pattern.args[2] is term.args[2]


def matches(binder: Term, terms: list[Term], patterns: list[tuple[Term, int]] | None = None) -> list[Term]:
    """The values of its index at which its body speaks of one of these terms."""
    pairs = itertools.product(_patterns(binder) if patterns is None else patterns, terms)
    return list(dict.fromkeys(tidy((index_of(t) or t.args[1]) - ahead) for (p, ahead), t in pairs if _alike(p, t)))


def _instantiate(script: Script, done: set[tuple], eager: bool) -> None:
    terms = terms_of(script)
    for hypothesis in [term for term in script.goal.given if term.op == "every"]:
        for values in itertools.islice(_indices(hypothesis, terms, script, eager), _MOST_INSTANCES):
            if _once(done, hypothesis, values) and hypothesis in script.goal.given:
                script.apply("instance", script.goal.given.index(hypothesis), *values)


def _indices(hypothesis: Term, terms: list[Term], script: Script, eager: bool) -> Iterator[tuple[Term, ...]]:
    patterns, body = _patterns(hypothesis), guard_and_body(hypothesis)[1]
    if not patterns:
        values = [sym(name, found) for name, found in script.goal.shows.scope.items() if name in script.goal.integers]
        values += [hypothesis.args[0]]
    else:
        values = matches(hypothesis, terms)
    for value in values:
        # A step from one term to the next is wanted where both are in sight, or on the way down to the first.
        linked = [(p, a) for p, a in patterns if any(_alike(p, q) and a != b for q, b in patterns)]
        seen = [a for p, a in linked if canonical(p.substitute({hypothesis.name: value})) in terms]
        on_the_way = (
            linked
            and max(a for _, a in linked) in seen
            and (start := offset(value, hypothesis.args[0])) is not None
            and start < _FEW
        )
        if not (
            eager or on_the_way or set(seen) == {a for _, a in linked} or _between(value, linked, hypothesis, terms)
        ):
            continue
        inner = canonical(body.substitute({hypothesis.name: value}))
        rests = _indices(inner, terms, script, eager) if inner.op == "every" else [()]
        yield from ((value, *rest) for rest in rests)


def _between(value: Term, linked: list[tuple[Term, int]], hypothesis: Term, terms: list[Term]) -> bool:
    """Whether the step starts at or after a term in sight, and ends at one."""
    top, bottom = max(a for _, a in linked), min(a for _, a in linked)
    ends = matches(hypothesis, terms, [(p, a) for p, a in linked if a == top])
    starts = matches(hypothesis, terms, [(p, a) for p, a in linked if a == bottom])
    return value in ends and any(
        0 <= (gap if gap is not None else -1) < _FEW for gap in (offset(value, s) for s in starts)
    )


def rewrite_vectors(script: Script) -> None:
    for hypothesis in script.goal.given:
        left, right = sides_of(hypothesis) or (ONE, ONE)
        names_a_vector = left.shape and left.op in ("sym", "at", "call") and left not in set(right.walk())
        if names_a_vector and hypothesis in script.goal.given:
            script.apply("rewrite", script.goal.given.index(hypothesis))


def _unfold(script: Script, done: set[tuple]) -> None:
    """A step is taken if it brings in no term earlier than those in sight."""
    world = script.goal.world
    for _ in range(_MOST_INSTANCES if world and world.sequences else 0):
        assert world is not None
        terms = [term for term in terms_of(script) if term.op == "at" and term.name in world.sequences]
        if not any(
            _is_worth_a_step(script, t, terms) and _once(done, t, len(script.goal.given)) and script.apply("unfold", t)
            for t in terms
        ):
            return


def _is_worth_a_step(script: Script, term: Term, terms: list[Term]) -> bool:
    world = script.goal.world
    assert world is not None
    recurrence = world.sequences[term.name]
    if not recurrence.initial:
        return True
    if (position := constant(term.args[0])) is not None:
        return position < max(recurrence.initial) + _FEW
    step = canonical(recurrence.step_at(term.args[0]))
    needs = [
        part.args[0]
        for part in step.walk()
        if part.op == "at" and part.args[0].free and part.name in world.sequences and world.sequences[part.name].initial
    ]
    known = [other.args[0] for other in terms if world.sequences[other.name].initial]
    return all(any((gap := offset(need, index)) is not None and gap >= 0 for index in known) for need in needs)


def sign_sums(script: Script, eager: bool, in_hypotheses: bool) -> None:
    """A sum of positive terms is positive; and, if `eager`, at least each of them."""
    terms = terms_of(script)
    among = terms if in_hypotheses else list(dict.fromkeys(outermost(script.goal.shows)))
    for term in (term for term in among if term.op == "sum" and not term.shape and not term.is_scalar):
        if script.apply("termwise", False, ONE, term):
            script.apply("termwise", True, ONE, term)
            for index in matches(term, terms)[:_FEW] if eager else ():
                script.apply("member", term, index)
        else:
            script.apply("termwise", False, -ONE, term)


def about_points(script: Script) -> list[Term]:
    """The hypotheses about every point, among them the axioms of each function."""
    return [term for term in script.goal.given if term.op == "forall"]


def use_at_points(script: Script, hypothesis: Term, eager: bool) -> None:
    """At the points where the goal asks its function, or else at the goal's own variables."""
    terms, variables, body = terms_of(script), [], hypothesis
    while body.op == "forall":
        variables.append(body.bound)
        body = guard_and_body(body)[1]
    functions = {part.args[0] for part in body.walk() if part.op == "call"}
    asked = [term.args[1] for term in terms if term.op == "call" and term.args[0] in functions]
    own = [term for term in terms if term.op == "sym" and term.type.has_entries and term.name not in hypothesis.free]
    points = [point for point in dict.fromkeys(asked or own) if point.shape == variables[0].shape][:_MOST_POINTS]
    for values in itertools.permutations(points, len(variables)):
        fact = canonical(body.substitute({v.name: value for v, value in zip(variables, values, strict=True)}))
        strangers = [part for part in fact.walk() if part.op == "call" and part.name == "grad" and part not in terms]
        if (eager or not strangers) and hypothesis in script.goal.given:
            script.apply("instance", script.goal.given.index(hypothesis), *values)
