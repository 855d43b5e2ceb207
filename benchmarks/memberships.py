"""Whether a witness's functions and maps are in their classes away from the method's points, by separate formulas."""

import numpy as np
from scipy.optimize import minimize

from verify.exact.families import Family
from verify.exact.instances import bind
from verify.exact.maps import AffineMap, TabledMap
from verify.exact.piecewise import PiecewiseQuadratic
from verify.exact.polyhedral import Polyhedral
from verify.exact.rigorous import Exact
from verify.numeric.floats import Floats

PAIRS, TOLERANCE = 25, 1e-5


def members_of(statement, instance):
    ar = Exact()
    with ar.active():
        values = list(bind(statement, ar, instance).values.values())
        members = [each for value in values for each in (value.members() if isinstance(value, Family) else [value])]
        kinds = PiecewiseQuadratic | Polyhedral | AffineMap | TabledMap
        return [member.converted(Floats(), ar.floats) for member in members if isinstance(member, kinds)]


def polyhedral_oracle(data):
    """By the dual of the smoothing, over mixtures of the pieces."""
    slopes, levels, smoothing, curvature = (data[key] for key in ("slopes", "levels", "smoothing", "curvature"))

    def oracle(x):
        heights = slopes @ x + levels
        shares = np.eye(len(levels))[np.argmax(heights)]
        if smoothing and len(levels) > 1:
            scale = 1 + np.abs(heights).max() + smoothing * (slopes**2).sum()

            def loss(p):
                slope = p @ slopes
                return (smoothing * slope @ slope / 2 - p @ heights) / scale, (
                    smoothing * slopes @ slope - heights
                ) / scale

            whole = {"type": "eq", "fun": lambda p: p.sum() - 1, "jac": np.ones_like}
            shares = minimize(loss, shares, jac=True, bounds=[(0, 1)] * len(levels), constraints=whole, tol=1e-16).x
        slope = shares @ slopes
        return shares @ heights - smoothing * slope @ slope / 2 + curvature * x @ x / 2, slope + curvature * x

    return oracle


def function_slacks(data, flags, x, y, oracle):
    """Each pair is a larger side and a smaller one."""
    (fx, gx), (fy, gy) = oracle(x), oracle(y)
    tangent, distance = fy + gy @ (x - y), (x - y) @ (x - y)
    if "convex" in flags:
        yield fx, tangent
    if "strongly_convex" in data:
        yield fx, tangent + data["strongly_convex"] * distance / 2
    if "smooth" in data:
        yield data["smooth"] * np.sqrt(distance), np.linalg.norm(gx - gy)
    if "lipschitz" in data:
        yield data["lipschitz"] * np.sqrt(distance), abs(fx - fy)
    if "minimizer" in data:
        yield fx, oracle(data["minimizer"])[0]


def map_slacks(data, flags, step, turn):
    if "monotone" in flags:
        yield step @ turn, 0
    if "strongly_monotone" in data:
        yield step @ turn, data["strongly_monotone"] * step @ step
    if "cocoercive" in data:
        yield step @ turn, data["cocoercive"] * turn @ turn
    if "lipschitz" in data:
        yield data["lipschitz"] ** 2 * step @ step, turn @ turn
    if (share := data.get("averaged")) is not None:
        yield share**2 * step @ step, (turn - (1 - share) * step) @ (turn - (1 - share) * step)


def table_slacks(data, flags, random):
    """A new pair is added to the table, at a random sum of a point and its image."""
    pairs, size = list(zip(data["points"], data["images"], strict=True)), data["points"].shape[1]
    anywhere, moves = random.normal(size=size), "lipschitz" not in data and "averaged" not in data

    def slacks(image):
        point = anywhere - image * moves
        return [sides for x, g in pairs for sides in map_slacks(data, flags, point - x, image - g)]

    margins = {"type": "ineq", "fun": lambda z: [high - low - z[-1] for high, low in slacks(z[:-1])]}
    return slacks(minimize(lambda z: -z[-1], np.zeros(size + 1), constraints=margins, tol=1e-12).x[:-1])


def slacks_of(member, random):
    data, flags = {key: array[..., 0] for key, array in member.data.items()}, member.flags
    size = next(data[key].shape[-1] for key in ("points", "offset", "slopes", "slope") if key in data)

    def own_oracle(x):
        return member.value(x[:, None])[0], member.subgradient(x[:, None])[:, 0]

    for _ in range(PAIRS):
        x, y = random.normal(size=(2, size)) * 10 ** random.uniform(-1, 1)
        if isinstance(member, TabledMap):
            yield from table_slacks(data, flags, random)
        elif isinstance(member, AffineMap):
            yield from map_slacks(data, flags, x - y, (member.apply(x[:, None]) - member.apply(y[:, None]))[:, 0])
        else:
            oracle = polyhedral_oracle(data) if isinstance(member, Polyhedral) else own_oracle
            yield from function_slacks(data, flags, x, y, oracle)


def is_in_its_class(member):
    slacks = slacks_of(member, np.random.default_rng(0))
    return all(high - low >= -TOLERANCE * (1 + abs(high) + abs(low)) for high, low in slacks)
