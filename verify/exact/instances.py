"""Instances: a value for each variable of a statement, and their exact form in JSON."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any

import numpy as np
from flint import fmpq, fmpz

from ..logic.chance import law_of
from ..logic.classes import KINDS, Variable
from ..logic.statement import Statement
from ..logic.terms import ONE, rational
from ..logic.types import ClaimError
from .arithmetic import Arithmetic, Array, Truth, both, spread
from .evaluator import Evaluator
from .families import Deviations, PiecewiseFamily, PolyhedralFamily
from .laws import FiniteLaw, is_a_joint_law
from .maps import AffineMap, TabledMap
from .matrices import is_symmetric
from .members import Data, Member
from .piecewise import PiecewiseQuadratic
from .polyhedral import Polyhedral
from .separable import SeparableData
from .sets import Box, Polytope
from .spectra import LinearOperator
from .tables import Table

# The members of each kind. An instance shows which it has by the names of its arrays.
MODELS: dict[str, tuple[type[Member], ...]] = {
    "function": (PiecewiseQuadratic, Polyhedral),
    "family": (PiecewiseFamily, PolyhedralFamily),
    "set": (Box, Polytope),
    "map": (AffineMap, TabledMap),
    "deviation": (Deviations,),
    "separable": (SeparableData,),
    "operator": (LinearOperator,),
    "sequence": (Table,),
    "random": (FiniteLaw,),
    "sample": (FiniteLaw,),
}
# An array for a number, vector or matrix, and named arrays for a member of a model.
Instances = dict[str, Any]
Identity = tuple  # two are equal exactly when their instances are the same


_NUMERATOR, _DENOMINATOR = attrgetter("p"), attrgetter("q")  # these hash far faster than a fraction


def chosen(statement: Statement) -> dict[str, Variable]:
    """The variables that an instance fixes: all but those that are simulated, or have a named law."""
    return {name: v for name, v in statement.variables.items() if not KINDS[v.kind].random and not law_of(v)}


def each_array(instances: Instances, change: Callable[[Array], Any]) -> Instances:
    return {
        name: each_array(value, change) if isinstance(value, dict) else change(value)
        for name, value in instances.items()
    }


def arrays_of(instances: Instances) -> list[Array]:
    values = (instances[name] for name in sorted(instances))
    return [array for value in values for array in (arrays_of(value) if isinstance(value, dict) else [value])]


def identities(instances: Instances) -> list[Identity]:
    """One for each instance of the batch."""
    arrays, count = arrays_of(instances), batch_size(instances)
    shapes = tuple(array.shape[:-1] for array in arrays)
    tables = (array.reshape(-1, array.shape[-1]) for array in arrays)
    rows = [spread(table, count) for table in tables]
    numbers = np.concatenate([np.empty((0, count), dtype=object), *rows]).T.tolist()
    return [(shapes, *map(_NUMERATOR, each), *map(_DENOMINATOR, each)) for each in numbers]


def identity(instance: Instances) -> Identity:
    (only,) = identities(instance)
    return only


def batch_size(instances: Instances) -> int:
    return max((batch_size(v) if isinstance(v, dict) else v.shape[-1] for v in instances.values()), default=1)


def columns(instances: Instances, picked: Any) -> Instances:
    return each_array(instances, lambda array: array if array.shape[-1] == 1 else array[..., picked])


def parameters_of(scope: Evaluator, variable: Variable) -> Data:
    found = {key: scope(term) for key, term in variable.parameters.items()}
    if "minimizer" in found and not variable.shape:  # a function of one real variable acts on vectors of size 1
        found["minimizer"] = found["minimizer"][None]
    return found


def model_of(name: str, variable: Variable, arrays: Any) -> type[Member]:
    for model in MODELS[variable.kind]:
        if isinstance(arrays, Mapping) and set(arrays) == set(model.layout):
            return model
    raise ClaimError(f"{name} must give exactly: {', '.join(MODELS[variable.kind][0].layout)}")


def assign(scope: Evaluator, name: str, value: Any) -> None:
    variable = scope.statement.variables[name]
    if variable.kind in MODELS:
        value = model_of(name, variable, value)(scope.ar, {**value, **parameters_of(scope, variable)}, variable.flags)
    scope.values[name] = value


def bind(statement: Statement, ar: Arithmetic, instances: Instances) -> Evaluator:
    """An evaluator at exact instances. Call it, and use it, inside `ar.active()`."""
    scope, converted = Evaluator(statement, ar, {}), each_array(instances, ar.array)
    for name in chosen(statement):
        assign(scope, name, converted[name])
    return scope


def in_range(scope: Evaluator) -> Truth:
    """Whether every variable has a value of its kind."""
    ar, conditions = scope.ar, []
    for name, variable in chosen(scope.statement).items():
        value = scope.values[name]
        if variable.kind in ("integer", "dimension"):
            conditions.append(ar.holds("eq", value, ar.apply("floor", value)))
        if variable.kind == "dimension":
            conditions += [ar.holds("ge", value, scope(low)) for low in (ONE, variable.parameters.get("least", ONE))]
        elif variable.kind == "array":
            conditions.append(_array_belongs(ar, value, parameters_of(scope, variable), variable.flags))
        elif variable.kind in MODELS:
            conditions.append(value.belongs())
    return both(*conditions, is_a_joint_law(scope))


def _array_belongs(ar: Arithmetic, x: Array, parameters: Data, flags: tuple[str, ...]) -> Truth:
    conditions = [ar.holds("ge" if key == "low" else "le", x, bound) for key, bound in parameters.items()]
    if "positive" in flags:
        conditions.append(ar.holds("gt", x))
    if "unit" in flags:
        conditions.append(ar.holds("eq", ar.total(x * x), 1))
    if "simplex" in flags:
        conditions += [ar.holds("ge", x), ar.holds("eq", ar.total(x), 1)]
    if "symmetric" in flags:
        conditions.append(is_symmetric(ar, x))
    if "signs" in flags:
        conditions.append(ar.holds("eq", x * x, 1))
    return both(*conditions)


def to_json(instance: Instances) -> dict[str, Any]:
    return each_array(instance, lambda array: np.vectorize(str, otypes=[object])(array[..., 0]).tolist())


def from_json(statement: Statement, values: Mapping[str, Any]) -> Instances:
    """One exact instance. Each array must have the shape that the statement gives it."""
    variables = chosen(statement)
    if set(values) != set(variables):
        raise ClaimError(f"an instance must give exactly these variables: {', '.join(variables)}")
    instance: Instances = {}
    for name, variable in variables.items():
        sizes = [rational(size) or instance[size.name][0] for size in variable.shape]
        if any(size.denominator != 1 or size < 1 for size in sizes):
            raise ClaimError(f"a dimension of {name} is not a positive integer")
        shape = [int(size.numerator) for size in sizes]
        if variable.kind not in MODELS:
            instance[name] = _array(name, values[name], shape)
            continue
        model = model_of(name, variable, values[name])
        instance[name] = {
            key: _array(name, entry, model.sizes(key, shape, np.array(entry, dtype=object).shape))
            for key, entry in values[name].items()
        }
    return instance


def _array(name: str, entry: Any, shape: list[int]) -> Array:
    given = np.array(entry, dtype=object)
    if list(given.shape) != shape and (given.size or 0 not in shape):
        raise ClaimError(f"{name} should have shape {shape}, not {list(given.shape)}")
    array = np.empty(given.size, dtype=object)
    array[:] = [_rational(name, value) for value in given.flat]
    return array.reshape(*shape, 1)


def _rational(name: str, value: Any) -> fmpq:
    """Through FLINT, because Python refuses to read an integer of more than 4300 digits."""
    exact = re.fullmatch(r"(-?[0-9]+)(?:/(0*[1-9][0-9]*))?", str(value).strip())
    if exact is None:
        raise ClaimError(f"{value!r} in {name} is not an integer or p/q")
    return fmpq(fmpz(exact[1]), fmpz(exact[2] or 1))
