"""Edits that may make a claim true, and that no author meant. Each test compares the edited claim with the original."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator

import numpy as np

from ..exact.arithmetic import Array
from ..logic.chance import varies
from ..logic.matrices import ordered_pair
from ..logic.statement import Statement
from ..logic.terms import ONE, OVER_INDICES, RELATIONS, ZERO, Term, conjuncts, op, rational, upward
from .bench import Bench, Trial
from .edits import Edit, Place
from .monomials import addends_of, factors_with_powers, monomial_of

_ORDERS = ("le", "lt", "ge", "gt")
_FEW_VALUES, _ABOVE_ONE = 3, 1 + 1e-6


def fault_of_form(edit: Edit, original: Statement) -> str:
    """What shows in the formula. Empty if nothing does."""
    before = edit.place.term
    for fault, count in _COUNTED.items():
        if sum(map(count, edit.term.walk())) > sum(map(count, before.walk())):
            return fault
    if edit.kind.startswith("constant, ") and _changes_powers_too(before, edit.term):
        return "it changes factors and exponents alike"
    if edit.place.index and _count_out_of_step(edit.term, edit.place) > _count_out_of_step(before, edit.place):
        return "a step uses a term that is not yet there"
    if edit.in_conclusion and _subjects(original, before) - _subjects(original, edit.term):
        return "it deletes what the conclusion is about"
    if edit.in_conclusion and _count_circular(edit.term) > _count_circular(before):
        return "it bounds a quantity by itself"
    hypotheses = set(map(upward, edit.statement.hypotheses))
    if any(upward(link) in hypotheses for link in conjuncts(edit.statement.shows)):
        return "it assumes its conclusion"
    return ""


def _changes_powers_too(before: Term, after: Term) -> bool:
    def changed(old: Term, new: Term, is_a_power: bool) -> set[bool]:
        if old is new or old.op == "num":
            return {is_a_power} if old is not new else set()
        if (old.op, len(old.args)) != (new.op, len(new.args)):  # a factor or an exponent of 1 was dropped
            return {old.op == "pow"} | (changed(old.args[-1], new, False) if old.op == "mul" else set())
        pairs = enumerate(zip(old.args, new.args, strict=True))
        return set().union(*(changed(a, b, old.op == "pow" and n == 1) for n, (a, b) in pairs))

    return len(changed(before, after, False)) > 1


def _ignores_its_index(term: Term) -> bool:
    return term.op in OVER_INDICES and term.name not in term.args[2].free


def _odd_indices(term: Term) -> int:
    if term.op in (*OVER_INDICES, "every", "some"):
        indices = term.args[:2]
    else:
        indices = {"at": term.args, "entry": term.args[1:], "series": term.args[:1]}.get(term.op, ())
    return sum(index.type.has_entries and not _is_a_count(index) for index in indices)


def _is_a_count(index: Term) -> bool:
    """An integer, and no power or product of counts."""
    is_product = index.op == "mul" and sum(bool(arg.free) for arg in index.args) > 1
    if index.op in ("add", "neg", "mul") and not is_product:
        return all(map(_is_a_count, index.args))
    return index.is_integer and not is_product and index.op not in ("pow", "factorial", "abs")


def _is_count_against_fraction(term: Term) -> bool:
    if term.op not in RELATIONS:
        return False
    pairs = itertools.permutations(term.args)
    return any(a.op == "sym" and a.is_integer and not b.free and not b.is_integer for a, b in pairs)


def _is_unreduced(term: Term) -> bool:
    """As 2x − x, x/x, max(x, x), 8/4, 1ⁿ, (√x)² and x ≤ x are."""
    args = term.args
    if term.op == "add":
        return len({frozenset(monomial_of(arg).powers.items()) for arg in args}) < len(args)
    if term.op == "div" and all(arg.op == "num" and arg.is_integer for arg in args):
        return math.gcd(*(int(arg.value) for arg in args)) > 1
    if term.op in ("mul", "div"):
        factors = [(base, power > 0) for base, power in factors_with_powers(term) if base is not ONE]
        cancels = any((base, not is_above) in factors for base, is_above in factors) or _repeats_a_power(term)
        return cancels or ZERO in args or (term.op == "mul" and sum(arg.op == "num" for arg in args) > 1)
    if term.op == "matmul":
        return any(a.op == "inverse" and a.args[0] is b for a, b in itertools.permutations(args))
    if term.op == "entry":
        return args[0].op in ("mul", "div", "neg")
    if term.op in ("pow", "sqrt"):
        is_nested = args[0].op in ("pow", "sqrt") and all(rational(e) is not None for e in args[0].args[1:] + args[1:])
        return args[0] in (ZERO, ONE) or ZERO in args[1:] or is_nested
    if term.op in ("log", "exp", "abs", "factorial"):
        undone = {"log": ("exp",), "exp": ("log",), "abs": ("abs", "norm", "exp", "sqrt", "neg")}.get(term.op, ())
        return args[0] in (ZERO, ONE) or args[0].op in undone
    return term.op in ("min", "max", "binomial", *RELATIONS) and len(set(args)) < len(args)


def _repeats_a_power(product: Term) -> bool:
    """As x x² does. L L passes, for it is how one letter too many is mended."""
    pairs = itertools.combinations(factors_with_powers(product), 2)
    return any(a is b and a.free and (abs(p), abs(q)) != (1, 1) for (a, p), (b, q) in pairs)


def _negates_a_chance(term: Term) -> bool:
    return term.op in RELATIONS and any(side.op == "neg" and side.args[0].op == "probability" for side in term.args)


_COUNTED: dict[str, Callable[[Term], int]] = {
    "an index is no plain count": _odd_indices,
    "an integer is compared with a number that is none": _is_count_against_fraction,
    "a summand has lost its index": _ignores_its_index,
    "it bounds minus a probability": _negates_a_chance,
    "parts of it cancel or merge": _is_unreduced,
}


def _count_out_of_step(step: Term, place: Place) -> int:
    """Terms of sequences at the index that is being defined, or at one that the conclusion speaks of."""
    terms = (part for part in step.walk() if part.op == "at")
    return sum(term is place.target or bool(term.args[0].free & step.free - {place.index}) for term in terms)


def _count_circular(conclusion: Term) -> int:
    links = (link.args for link in conjuncts(conclusion) if link.op in _ORDERS)
    return sum(
        bool(subject.free) and subject in (bound.walk() if subject.args else addends_of(bound))
        for subject, bound in links
    )


def _subjects(statement: Statement, conclusion: Term) -> set[str]:
    """The kinds of object that it speaks of. An iterate is one only while its index is free to move."""
    found = set()
    for part in statement.expand(conclusion).walk():
        if part.op == "at" and part.args[0].free:
            found.add("iterate")
        elif part.op in ("probability", "int", "series", "limit", "sequence_limit", "call"):
            found.add(part.op)
    return found | ({"chance"} if statement.depends(conclusion) & statement.random_names else set())


def fault_on_samples(edit: Edit, trial: Trial, bench: Bench) -> str:
    """What shows in its values. Empty if nothing does."""
    if np.isnan(trial.tightness).all():
        return "no instance meets its hypotheses"
    statement, before, original = edit.statement, bench.statement, bench.original
    may_narrow = not edit.in_conclusion and original.met.any()
    if may_narrow and (fault := _fault_of_ranges(statement, trial, before, original)):
        return fault
    if edit.in_hypothesis and may_narrow and _count_vanishing(statement, trial) > _count_vanishing(before, original):
        return "a term of the conclusion vanishes"
    for link, row in zip(conjuncts(statement.shows), trial.links, strict=True):
        if link.op not in _ORDERS:
            continue
        if _bounds_no_chance(link, trial):
            return "it says what holds of any probability"
        if _holds_by_signs(link, row, trial, statement):
            return "signs alone put its sides in order"
    if original.met.any() and _decays(original, before):
        trials = [each for each in (trial, bench.retrial(edit)) if each is not None and each.met.any()]
        return "its rate is above 1" if _has_needless_growth(statement, trials) else ""
    return ""


def _fault_of_ranges(statement: Statement, trial: Trial, before: Statement, original: Trial) -> str:
    names = [name for name, v in statement.variables.items() if v.type.is_number and name not in statement.random_names]
    if len(trial.batches) < len(original.batches):  # it stopped before the larger dimensions
        names = [name for name in names if statement.variables[name].kind != "dimension"]
    values = {name: (original.values(before.symbol(name)), trial.values(statement.symbol(name))) for name in names}
    for name, (old, new) in values.items():
        if (old >= 0).all() and (old > 0).any() and (new <= 0).all():
            return "what was positive no longer is"
        few = _FEW_VALUES if statement.variables[name].kind == "integer" else 1
        is_large_size = statement.variables[name].kind == "dimension" and new.max() == old.max()
        if _count_distinct(new) <= few and _count_distinct(old) > 2 * few - 1 and not is_large_size:
            return "it pins a variable"
    for (old, new), (other_old, other_new) in itertools.combinations(values.values(), 2):
        if np.allclose(new, other_new, atol=0) and not np.allclose(old, other_old, atol=0):
            return "it pins a variable"
    for name, variable in statement.variables.items():
        for key in variable.parameters.keys() & {"strongly_convex", "strongly_monotone", "cocoercive"}:
            old, new = original.values(before.variables[name].parameters[key]), trial.values(variable.parameters[key])
            if ((new < 0).any() and not (old < 0).any()) or ((new <= 0).all() and (old > 0).any()):
                return "a modulus is negative"
    return ""


def _count_vanishing(statement: Statement, trial: Trial) -> int:
    links = (link for link in conjuncts(statement.shows) if link.op in RELATIONS)
    sums = (np.abs([*map(trial.values, side.args)]) for link in links for side in link.args if side.op == "add")
    return sum(int((sizes <= 1e-9 * sizes.sum(axis=0)).mean(axis=1).max() > 0.97) for sizes in sums)


def _count_distinct(values: Array) -> int:
    return 1 if np.ptp(values) <= 1e-12 * np.abs(values).max() else len(np.unique(values))


def _bounds_no_chance(link: Term, trial: Trial) -> bool:
    """A true tail bound may pass 1 for small deviations, but not nearly everywhere."""
    low, high = upward(link).args
    if low.op == "probability":
        return bool((trial.values(high) >= 1).mean() > 0.97 or (trial.values(low) == 0).all())
    return high.op == "probability" and bool((trial.values(low) <= 0).mean() > 0.97)


def _holds_by_signs(link: Term, tightness: Array, trial: Trial, statement: Statement) -> bool:
    if (pair := ordered_pair(link)) is not None and all(side.free and side.op != "zeros" for side in pair):
        low, high = op("lambda_max", pair[0]), op("lambda_min", pair[1])
        rounding = 1e-12 * sum(trial.values(op("frobenius", side)) for side in pair)
        return bool(((trial.values(low) <= rounding) & (trial.values(high) >= -rounding)).all())
    if np.isnan(tightness).all() or (np.nanmax(tightness) >= -0.999 and ZERO not in link.args):
        return False
    if all(side.free and side.op != "zeros" for side in link.args):
        return bool(np.nanmax(tightness) < -0.999)
    low, high = upward(link).args
    addends = (*addends_of(high), *(-addend for addend in addends_of(low)))
    is_plain = not any(varies(addend, statement) for addend in addends)
    return is_plain and len(addends) > 1 and all((trial.values(addend) >= 0).all() for addend in addends)


def _rates(bound: Term, trial: Trial, statement: Statement) -> Iterator[Array]:
    """The value of each factor that is geometric or exponential, or has the form 1 ± x of one step's rate."""
    for addend in addends_of(statement.expand(bound)):
        for base, power in factors_with_powers(addend):
            is_one_step = base.op == "add" and base.args[0] is ONE and power > 0 and not base.is_integer
            if is_one_step or (base.op in ("pow", "exp") and base.args[-1].free):
                with np.errstate(all="ignore"):
                    yield np.abs(trial.values(base)) ** float(power)


def _decays(trial: Trial, statement: Statement) -> bool:
    links = (upward(link) for link in conjuncts(statement.shows) if link.op in _ORDERS)
    rates = [rate for link in links for rate in _rates(link.args[1], trial, statement)]
    return bool(rates) and all((rate > _ABOVE_ONE).mean() < 0.02 for rate in rates)


def _has_needless_growth(statement: Statement, trials: list[Trial]) -> bool:
    """Whether a rate is above 1, though the bound would hold with 1 in its place."""
    for number, link in enumerate(conjuncts(statement.shows)):
        if link.op not in _ORDERS:
            continue
        tightness = np.concatenate([trial.links[number][trial.met] for trial in trials])
        for rates in zip(*(_rates(upward(link).args[1], trial, statement) for trial in trials), strict=True):
            rate = np.concatenate(rates)
            with np.errstate(all="ignore"):
                is_needed = ((1 + tightness) / (1 - tightness) * rate > _ABOVE_ONE).any()
            if (rate > _ABOVE_ONE).mean() > 0.3 and not is_needed:
                return True
    return False
