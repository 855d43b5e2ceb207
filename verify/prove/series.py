"""Proposals about sums and recurrences: what to add up, and which invariant to carry."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator

from ..exact.algebra import Algebra, Rejected
from ..kernel.goals import Goal
from ..logic.indices import canonical, constant, index_of, offset, tidy
from ..logic.quantifiers import guard_and_body
from ..logic.terms import ONE, OVER_INDICES, TRUE, ZERO, Term, add, conjuncts, eq, ge, le, mul, op, upward
from ..logic.types import INTEGER
from ..search.sequence_bounds import outermost

Piece = tuple[Term, Term]  # a coefficient, and the part that varies: ONE if nothing does
_MOST_PIECES = 24


def pieces(term: Term, varies: Callable[[Term], bool]) -> list[Piece]:
    """The term multiplied out, as far as that separates what varies from what does not."""
    if not varies(term):
        return [(term, ONE)] * (term is not ZERO)
    if term.op == "add":
        return [piece for arg in term.args for piece in pieces(arg, varies)]
    if term.op == "neg":
        return [(-weight, part) for weight, part in pieces(term.args[0], varies)]
    if term.op == "div":
        top, bottom = pieces(term.args[0], varies), term.args[1]
        return [(weight, part / bottom) if varies(bottom) else (weight / bottom, part) for weight, part in top]
    found = [(ONE, ONE)]
    for arg in term.args if term.op == "mul" else ():
        found = [(mul(a, b), mul(u, v)) for a, u in found for b, v in pieces(arg, varies)]
    return found if term.op == "mul" and len(found) <= _MOST_PIECES else [(ONE, term)]


def _total(some: list[Piece]) -> Term:
    return add(*(mul(weight, part) for weight, part in some))


def _multiple(part: Term, other: Term, index: Term) -> Term | None:
    """The factor that takes `other` to `part`, if it is the same at every index."""
    with contextlib.suppress(Rejected):
        ratio = Algebra().normal(canonical(part / other))
        return None if index.name in ratio.free else ratio
    return None


def _moves_with(index: Term) -> Callable[[Term], bool]:
    return lambda term: index.name in term.free


def _aheads(term: Term, index: Term) -> list[tuple[str, int]]:
    indexed = [(part, index_of(part)) for part in outermost(term)]
    return [(part.name, ahead) for part, at in indexed if at is not None and (ahead := offset(at, index)) is not None]


def potential(slack: Term, index: Term) -> Term:
    """V, for a slack that is V(i) − V(i + 1) and more: its latest terms, taken back by a step."""
    aheads = _aheads(slack, index)
    latest = {
        (name, a) for name, a in aheads if all(a >= b for n, b in aheads if n == name) and (name, a - 1) in aheads
    }
    ahead = [(weight, part) for weight, part in pieces(slack, _moves_with(index)) if latest & set(_aheads(part, index))]
    return canonical(-_total(ahead).substitute({index.name: index - 1}))


def slacks(goal: Goal, index: Term) -> Iterator[tuple[Term, Term, bool]]:
    """What each hypothesis about every index, and each step of a recurrence, says is not negative; from where; and
    whether it is 0.
    """
    for hypothesis in (term for term in goal.given if term.op == "every" and guard_and_body(term)[0] is TRUE):
        for relation in map(upward, conjuncts(hypothesis.body_at(index))):
            if relation.op in ("le", "lt", "eq"):
                yield canonical(relation.args[1] - relation.args[0]), hypothesis.args[0], relation.op == "eq"
    for name, recurrence in goal.world.sequences.items() if goal.world else ():
        if recurrence.initial and not recurrence.step.shape and goal.world:
            slack = recurrence.step_at(index + 1) - goal.world.term_of(name, index + 1)
            yield canonical(slack), ZERO + max(recurrence.initial), True


def _has_a_sum(term: Term) -> bool:
    return any(part.op == "sum" and not part.shape for part in outermost(term))


def _weighted_sums(gap: Term) -> tuple[list[Piece], Term] | None:
    """The sums in which a gap is linear, and the rest of it."""
    found = pieces(gap, _has_a_sum)
    sums = [(weight, part) for weight, part in found if part is not ONE]
    linear = sums and all(part.op == "sum" for _, part in sums)
    return (sums, _total([piece for piece in found if piece[1] is ONE])) if linear else None


def _as_a_sum(like: Term, index: Term, body: Term) -> Term:
    return Term("sum", (*like.args[:2], body), index.name)


def _flat(sums: list[Piece]) -> list[Term]:
    return [term for piece in sums for term in piece]


def comparisons(goal: Goal) -> Iterator[list]:
    """Rules that compare the goal's sums term by term: by themselves, with a share of the rest, or telescoping."""
    if (found := _weighted_sums(goal.gap)) is None or len({part.args[:2] for _, part in found[0]}) > 1:
        return
    (sums, rest), i = found, goal.new_symbol("i", INTEGER)
    like = sums[0][1]
    count = tidy(like.args[1] - like.args[0] + 1)
    each = canonical(add(*(weight * part.body_at(i) for weight, part in sums)))
    yield ["termwise", goal.is_strict and rest is ZERO, *_flat(sums)]
    if rest is not ZERO:
        with contextlib.suppress(Rejected):
            share = Algebra().normal(-rest / count)
            yield ["telescope", _as_a_sum(like, i, share * i), goal.is_strict, *_flat(sums)]
    if (own := potential(each, i)) is not ZERO:
        yield ["telescope", _as_a_sum(like, i, -own), False, *_flat(sums)]
    # A bound in terms of the start is often a potential at its first index.
    if (advanced := _advanced(goal, rest, i)) is not rest:
        yield ["telescope", _as_a_sum(like, i, advanced), False, *_flat(sums)]
    for total, size in (h.args for h in map(upward, goal.given) if h.op in ("eq", "le") and rest is not ZERO):
        if total.op == "sum" and total.args[:2] == like.args[:2]:
            yield ["termwise", False, *_flat(sums), rest / size, total]


def _advanced(goal: Goal, term: Term, index: Term) -> Term:
    """With each sequence's term at this index in place of its first."""
    for start, name in _starts(goal, term).items():
        assert goal.world is not None
        term = term.replace(start, goal.world.term_of(name, index))
    return term


def summed_hypotheses(goal: Goal) -> Iterator[list]:
    """Rules that add a hypothesis up over the range of one of the goal's sums or extremes."""
    binders = [part for part in dict.fromkeys(outermost(goal.shows)) if part.op in OVER_INDICES and not part.shape]
    i = goal.new_symbol("i", INTEGER)
    for limits in dict.fromkeys(part.args[:2] for part in binders):
        alike = [part for part in binders if part.args[:2] == limits]
        for slack, _, is_zero in slacks(goal, i):
            for shift in (0, -1, 1):
                shifted = canonical(slack.substitute({i.name: i + shift}))
                for signed in (shifted, -shifted)[: 1 + is_zero]:
                    if (move := _summed(signed, alike, i)) is not None:
                        yield move


def _summed(slack: Term, binders: list[Term], i: Term) -> list | None:
    falling = potential(slack, i)
    rest = canonical(slack - falling + falling.substitute({i.name: i + 1}))
    before = rest
    for extreme in (part for part in binders if part.op in ("least", "greatest")):
        rest = rest.replace(canonical(extreme.body_at(i)), extreme)
    varying, weighted = pieces(rest, _moves_with(i)), []
    for total in (part for part in binders if part.op == "sum"):
        body = pieces(canonical(total.body_at(i)), _moves_with(i))
        scale, first = next(((weight, part) for weight, part in body if part is not ONE), (ONE, ONE))
        shares = [weight * share for weight, part in varying if (share := _multiple(part, first, i)) is not None]
        if shares and (weight := Algebra().normal(add(*shares) / scale)) is not ZERO:
            weighted.append((weight, total))
            varying += [(-(weight * own), part) for own, part in body]
    if not weighted and rest is before:
        return None
    steady = _total([piece for piece in varying if piece[1] is ONE])
    return ["telescope", _as_a_sum(binders[0], i, falling - steady * i), False, *_flat(weighted)]


def counts_of(goal: Goal) -> list[Term]:
    """The integer variables up to which the conclusion runs."""
    ends = [index_of(part) or part.args[1] for part in outermost(goal.shows) if part.op in ("at", *OVER_INDICES)]
    names = [name for end in ends for name in sorted(end.free) if name in goal.integers]
    return [goal.symbol(name) for name in dict.fromkeys(names)]


def closed_forms(goal: Goal, m: Term) -> Iterator[tuple[Term, Term]]:
    """From V(i + 1) ≤ ρV(i) + c, a bound on V(m), and its first index."""
    for slack, first, is_zero in slacks(goal, m):
        value = potential(slack, m)
        rest = pieces(canonical(slack + value.substitute({m.name: m + 1})), _moves_with(m))
        steady = _total([piece for piece in rest if piece[1] is ONE])
        rate = (
            _multiple(_total([piece for piece in rest if piece[1] is not ONE]), value, m) if value is not ZERO else None
        )
        if rate is not None:
            steps, start = tidy(m - first), value.substitute({m.name: first})
            grown = rate**steps
            bound = start + steady * steps if rate is ONE else grown * start + steady * (ONE - grown) / (ONE - rate)
            yield (eq if is_zero else le)(value, grown * start if steady is ZERO else bound), first


def strengthenings(goal: Goal, n: Term) -> Iterator[Term]:
    """Forms of the conclusion that keep what a step from n to n + 1 would otherwise lose."""
    found = _weighted_sums(goal.gap)
    if found is None:
        return
    (sums, rest), i = found, goal.new_symbol("i", INTEGER)
    lead = sums[0][0]
    scale = (-lead if _is_negated(lead) else lead) if n.name in lead.free else ONE
    sums, rest = [(Algebra().normal(weight / scale), part) for weight, part in sums], rest / scale
    gap, last = _total(sums) + rest, sums[0][1].args[1]
    if scale is not ONE:
        yield op("gt" if goal.is_strict else "ge", gap, ZERO)
    starts = _starts(goal, rest)
    initial = _total(
        [piece for piece in pieces(rest, lambda t: bool(starts.keys() & set(t.walk()))) if piece[1] is not ONE]
    )
    for shift in (1, 0) if starts else ():
        yield ge(gap, _advanced(goal, initial, last + shift))
    each = canonical(add(*(weight * part.body_at(i) for weight, part in sums)))
    if (own := potential(each, i)) is not ZERO:
        yield ge(gap, -own.substitute({i.name: last + 1}))
    for weight, total in (piece for piece in sums if _is_negated(piece[0])):
        yield from (ge(gap, -weight * last * total.body_at(last) * times) for times in (2, 1))


def _is_negated(weight: Term) -> bool:
    if weight.op in ("mul", "div"):
        return sum(map(_is_negated, weight.args)) % 2 == 1
    return weight.op == "neg" and not _is_negated(weight.args[0])


def _starts(goal: Goal, term: Term) -> dict[Term, str]:
    """The first terms of sequences in a term, each with its sequence."""
    found = {part: part.name for part in outermost(term) if part.op == "at" and constant(part.args[0]) is not None}
    for name, recurrence in goal.world.sequences.items() if goal.world else ():
        found |= {start: name for start in recurrence.initial.values() if start.op == "sym" and start.name in term.free}
    return found
