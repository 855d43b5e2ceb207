"""Why a program may have solutions that no member of the class gives. Its value is then only an upper estimate."""

from __future__ import annotations

from collections.abc import Iterator

from ...logic.classes import Variable, least_curvatures
from ...logic.methods import random_sequences
from ...logic.objectives import objective_of
from ...logic.statement import Statement
from ...logic.terms import Term
from ...notation.text import plain_name, text
from ...readers.settings import parameters_of
from ..horizon import Horizon


def left_out(world: Statement, hypothesis: Term) -> str:
    return f"the hypothesis {text(hypothesis, world)} is left out"


def relaxations(horizon: Horizon, is_scanned: bool) -> Iterator[str]:
    """`is_scanned` if the value is over the quadratics themselves, and not from their inequalities."""
    world, hypotheses = horizon.model.world, horizon.hypotheses
    if hypotheses.left_out:
        local = {horizon.model.timeline.local(hypothesis): hypothesis for hypothesis in world.hypotheses}
        for hypothesis in hypotheses.left_out:
            yield left_out(world, local[hypothesis]) if hypothesis in local else "a part of a hypothesis is left out"
    if hypotheses.at_samples_only:
        yield "a hypothesis about every point or index is used only at those that the method visits"
    if random_sequences(world):
        yield "of the random steps, only means and mean squares are used"
    parameters = parameters_of(world)
    for name, variable in world.variables.items():
        if any(size.op != "sym" or size.name in parameters for size in variable.shape):
            yield "the dimension is fixed, and the program allows any"
        if variable.kind == "array" and (variable.flags or variable.parameters):
            yield f"what is said of the entries of {plain_name(name)} is left out"
        if variable.kind == "map" and _properties(variable) > 1:
            yield f"{plain_name(name)} has two properties, and no map may have both at the points that are found"
        if variable.kind in ("function", "family") and not is_scanned and (fault := _fault_of_class(variable)):
            yield f"{plain_name(name)} {fault}"
    for term in world.subterms():
        if term.op == "concavity":
            yield "a convexity that is assumed is used only at the points that the method visits"
        elif term.op == "argmin" and not term.shape:
            yield "of a line search, only its orthogonality is used"
        elif term.op in ("argmin", "suboptimality") and not _is_convex(horizon, term):
            yield "a minimiser of what may not be convex is compared only with the points that the method visits"


def _properties(variable: Variable) -> int:
    is_implied = bool({"strongly_monotone", "cocoercive"} & variable.parameters.keys())
    return len(variable.parameters) + ("monotone" in variable.flags and not is_implied)


def _fault_of_class(variable: Variable) -> str:
    """The inequalities between two points describe the convex classes exactly, and that of all smooth functions."""
    if "quadratic" in variable.flags:
        return "is quadratic, and only what that says of two points is used"
    is_plainly_smooth = "smooth" in variable.parameters and "lipschitz" not in variable.parameters
    if "concave" in variable.flags or not (least_curvatures(variable) or is_plainly_smooth):
        return "is in a class that its inequalities between two points may not describe"
    return ""


def _is_convex(horizon: Horizon, binder: Term) -> bool:
    objective, model = objective_of(binder), horizon.model
    weights = [objective.curvature, *(summand.weight for summand in objective.summands)]
    members = [model.world.variables[summand.function.name] for summand in objective.summands]
    may_subtract = any(part.op == "neg" for weight in weights for part in weight.walk())
    return all(map(least_curvatures, members)) and not may_subtract
