"""From the drafts of a chain and of its premises to loose expressions."""

from __future__ import annotations

from collections.abc import Mapping

from ...logic import loose
from ...logic.loose import IDENTITY, NOTHING, SCALAR, SYMMETRIC, VECTOR, Expr, number, product, stem, symbol
from .brackets import Brackets
from .shapes import count_of_faults
from .sorts import CDOT, MATRICES, Sorts, head

DIRECTION = loose.symbol(loose.DIRECTION, VECTOR)
OTHER_BASE = "other base"  # declared of log, where that is not the natural one


class Meaning:
    def __init__(self, drafts: list[list[Expr]], declared: Mapping[str, str], merges_means: bool = False) -> None:
        """Each list has the sides of one chain, and the first chain's use of a letter counts most.

        `declared` has what the paper says of a letter elsewhere. With `merges_means`, what stands below 𝔼 is ignored.
        """
        self.merges_means, self._has_other_base = merges_means, declared.get(r"\log") == OTHER_BASE
        self.brackets = Brackets(drafts[0], [side for sides in drafts[1:] for side in sides], declared)
        self.sorts = Sorts(declared, lambda expr: self._resolved(expr).sort)
        self._known: dict[Expr, Expr] = {}
        self._count = 0  # of the sorts that `_known` was made with
        chain = list(map(self.brackets, drafts[0]))
        self._has_dual_norm = any(p.op == "norm" and p.args[1].name == "*" for side in chain for p in side.walk())
        self._has_dual_norm |= declared.get(r"\|") == "any norm"
        self.sorts.learn(chain)
        for sides in drafts[1:]:
            self._learn_if_it_fits(chain, list(map(self.brackets, sides)))
        gradients = {p.args[0].name for sides in drafts for side in sides for p in side.walk() if p.op == "grad"}
        values = (p for side in chain for p in side.walk() if p.op == "apply" and p.args[0].name in gradients)
        if points := [Expr("norm", (value.args[1], NOTHING)) for value in values if len(value.args) == 2]:
            self._learn_if_it_fits(chain, points)
        self.sorts.suspect_capitals(chain)

    def _learn_if_it_fits(self, chain: list[Expr], premise: list[Expr]) -> None:
        """A premise may be about other things of the same names."""
        before, faults = dict(self.sorts.known), self._faults(chain)
        self.sorts.learn(premise)
        if self._faults(chain) > faults:
            self.sorts.known, self._count = before, -1

    def _faults(self, sides: list[Expr]) -> int:
        return count_of_faults(Expr("add", tuple(map(self._resolved, sides))))

    def __call__(self, draft: Expr) -> Expr:
        return self._resolved(self.brackets(draft))

    def _resolved(self, expr: Expr) -> Expr:
        if self._count != len(self.sorts.known):
            self._count, self._known = len(self.sorts.known), {}
        if expr not in self._known:
            self._known[expr] = expr if expr.op == "raw" else self._with_sorts(expr)
        return self._known[expr]

    def _with_sorts(self, expr: Expr) -> Expr:
        args = tuple(map(self._resolved, expr.args))
        sort = self.sorts.known.get(head(expr), SCALAR)
        match expr.op:
            case "sym" if stem(expr.name) == "I" and sort in MATRICES and not any(arg.op == "num" for arg in args):
                return IDENTITY
            case "sym":
                return Expr("sym", args, expr.name, sort)
            case "apply":
                function = Expr("sym", args[0].args, expr.args[0].name) if expr.args[0].op == "sym" else args[0]
                sort = {"1": VECTOR, "2": SYMMETRIC}.get(function.name, sort) if function.op == "grad" else sort
                return Expr("apply", (function, *args[1:]), expr.name, sort)
            case "grad":
                return expr.with_args((Expr("sym", args[0].args, expr.args[0].name), args[1]))
            case "pow" if args[0].op == "sym" and args[0].sort == VECTOR:
                return Expr("sym", (*args[0].args, args[1]), f"{args[0].name}^", VECTOR)
            case "log" if self._has_other_base:  # ln is not told from log, so nothing is known of either
                return Expr("apply", (symbol(r"\log"), *args), sort=SCALAR)
            case "mul":
                return _product(args)
            case "norm":
                return Expr("norm", (args[0], self._kind_of_norm(*args)))
            case "mean" if self.merges_means and args[0].op == "raw":
                return Expr("mean", (NOTHING, args[1]))
            case "transpose" if args[0].sort == SCALAR:
                return args[0] if args[0].op == "mul" else Expr("apply", (symbol(r"\top"), args[0]), sort=MATRICES[0])
            case "loewner":
                return args[0] if args[0].value == 0 else Expr("dot", (DIRECTION, args[0] * DIRECTION))
        return expr.with_args(args)

    def _kind_of_norm(self, body: Expr, kind: Expr) -> Expr:
        """Beside a dual norm, a plain one need not be Euclidean."""
        if kind is NOTHING:
            return symbol("primal") if self._has_dual_norm and body.sort not in MATRICES else NOTHING
        is_usual = kind is number(2) or (body.sort in MATRICES and kind.name == r"\operatorname{op}")
        return NOTHING if is_usual else symbol("F") if kind.name == "F" else kind


def _product(factors: tuple[Expr, ...]) -> Expr:
    """A dot between two vectors is their inner product."""
    for n in (n for n, factor in enumerate(factors) if factor is CDOT):
        left, right = (product(*(f for f in half if f is not CDOT)) for half in (factors[:n], factors[n + 1 :]))
        if left.sort == right.sort == VECTOR:
            return Expr("dot", (left, right))
    return product(*(factor for factor in factors if factor is not CDOT))
