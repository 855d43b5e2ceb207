"""Make instances meet the hypotheses that chance never would: a minimiser of a sum, a zero of a map, a point of a set.

Such a point is put at 0, where every member is first built flat. The members are then tilted against each other.
"""

from __future__ import annotations

from ..exact.arithmetic import Array
from ..exact.evaluator import Evaluator
from ..exact.instances import Instances, assign
from ..exact.members import Data
from ..logic.methods import has_method_terms, vanishing, zero_sum
from ..logic.objectives import objective_of
from ..logic.statement import Statement
from ..logic.terms import Term
from .builders import Draw


class Fitting:
    def __init__(self, statement: Statement, variant: int) -> None:
        self.statement, self.variant = statement, variant
        hypotheses = list(map(statement.expand, statement.hypotheses))
        self.measures = [measure for term in hypotheses if (measure := vanishing(term)) is not None]
        calls = (part for term in hypotheses if zero_sum(term) for part in term.walk() if part.op == "call")
        # A gradient that vanishes is also met by a function that is flat at a drawn point.
        asked = [call for call in calls if call.name != "grad" or has_method_terms(statement)]
        optima = [measure for measure in self.measures if measure.op == "suboptimality"]
        named = frozenset().union(*(term.free for term in (*asked, *(each.args[1] for each in optima))))
        self.at_zero = {
            name for name in named if name in statement.variables and statement.variables[name].kind == "array"
        }
        self.centred = named.union(*(each.free for each in optima))
        binders = (part for part in statement.subterms() if part.op in ("argmin", "suboptimality", "concavity"))
        self.upright = frozenset().union(*(statement.depends(binder) for binder in binders if binder.args[0].shape))
        if any(variable.kind == "set" for variable in statement.variables.values()):
            self.upright = statement.names  # along the sides of the box

    def hints(self, name: str) -> Data:
        return {hint: None for hint, names in (("centred", self.centred), ("upright", self.upright)) if name in names}

    def fitted(self, draw: Draw, scope: Evaluator, instances: Instances) -> Evaluator:
        """It changes the instances, and gives an evaluator that has not seen the old ones."""
        for measure in sorted(self.measures, key=lambda term: ("concavity", "suboptimality", "call").index(term.op)):
            fit = {"concavity": self._bend, "suboptimality": self._tilt, "call": self._move_inside}[measure.op]
            changes = fit(draw, scope, instances, measure)
            instances |= changes
            scope = Evaluator(self.statement, scope.ar, dict(scope.values)) if changes else scope
            for name in filter(changes.__contains__, self.statement.variables):
                assign(scope, name, changes[name])
        return scope

    def _move_inside(self, draw: Draw, scope: Evaluator, instances: Instances, distance: Term) -> Instances:
        region, point = distance.args
        is_drawn = point.op == "sym" and point.name in instances and point.name not in self.at_zero
        return {point.name: scope(region).project(scope(point))} if is_drawn else {}

    def _bend(self, draw: Draw, scope: Evaluator, instances: Instances, concavity: Term) -> Instances:
        """Of two functions, the one with the positive weight takes the other's knots, and bends at least enough."""
        summands = objective_of(concavity).summands
        if len(summands) != 2 or any(summand.function.op != "sym" for summand in summands):
            return {}
        (weight, lifted, _), (share, other, _) = sorted(summands, key=lambda summand: summand.weight.op == "neg")
        ar, base = draw.ar, instances[other.name]
        least = -ar.div(scope(share) * base["curvatures"] + scope(objective_of(concavity).curvature), scope(weight))
        curvatures = ar.maximum(least, ar.number(0)) + draw("gap", *base["curvatures"].shape[:-1])
        return {lifted.name: instances[lifted.name] | {"knots": base["knots"], "curvatures": curvatures}}

    def _tilt(self, draw: Draw, scope: Evaluator, instances: Instances, optimum: Term) -> Instances:
        """The first function gets a slope at 0, which the next one, or else the set, takes up."""
        ar, objective, region = draw.ar, objective_of(optimum), optimum.args[0]
        names = [summand.function.name for summand in objective.summands]
        constants = (key for name in names for key in self.statement.variables[name].parameters)
        if self.variant % 3 == 0 or not names or "minimizer" in constants:
            return {}
        first, size = instances[names[0]], len(scope(optimum.args[1]))
        if (series := objective.summands[0].over) is not None:  # the slopes of a family cancel in its sum
            slopes, last = draw("real", period := len(first["slope"]), size), scope(series.args[1])
            uses = (ar.apply("floor", (last + (period - 1 - place)) / period) for place in range(period))
            mean = ar.div(sum(slope * count for slope, count in zip(slopes, uses, strict=True)), last)
            return {names[0]: first | {"slope": slopes - mean}}
        slope = self._within_its_bound(draw, scope, names, draw("real", size))
        tilted = {names[0]: first | {"slope": slope}}
        if len(names) > 1 and objective.summands[1].over is None:
            weights = [scope(summand.weight) for summand in objective.summands]
            return tilted | {names[1]: instances[names[1]] | {"slope": -ar.div(slope * weights[0], weights[1])}}
        if region.type.kind != "set":
            return {}
        ends = (("lower", "gt"), ("upper", "lt"))
        sides = {
            end: ar.where(ar.holds(sense, slope), ar.number(0), instances[region.name][end]) for end, sense in ends
        }
        return tilted | {region.name: sides}

    def _within_its_bound(self, draw: Draw, scope: Evaluator, names: list[str], slope: Array) -> Array:
        """Each coordinate takes no more than its share of what a Lipschitz constant leaves."""
        ar = draw.ar
        for member in (scope.values[name] for name in names if "lipschitz" in scope.values[name].data):
            steepest = ar.apply("rational_above", ar.apply("root_of_square", member.profile.steepest_squared()))
            room = ar.maximum(member.data["lipschitz"] - steepest, ar.number(0)) / len(slope)
            slope = ar.clip(slope, -room, room)
        return slope
