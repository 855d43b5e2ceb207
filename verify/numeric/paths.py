"""Paths with no closed form, for a whole batch at once, in floats. scipy's solvers take one at a time."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..exact.arithmetic import Array, or_else
from .floats import Floats

Field = Callable[[Array], Array]
MOST_STEPS = 300
_SUBSTEPS = (1, 2, 3, 4, 5, 6)


def _jacobian(field: Field, x: Array, value: Array) -> Array:
    size = np.abs(x).max(axis=0)
    columns = []
    for j in range(len(x)):
        step = 1e-7 * np.where(x[j] != 0, np.maximum(np.abs(x[j]), 1e-5 * size), np.where(size > 0, size, 1e-3))
        moved = x.copy()
        moved[j] += step
        columns.append((field(moved) - value) / step)
    return np.stack(columns, axis=1)


def _inverse(ar: Floats, matrix: Array) -> Array:
    size = len(matrix)
    ar.charge(matrix.shape[-1] * (250 + 25 * size**2))
    if size == 1:
        return 1 / np.where((matrix != 0) & np.isfinite(matrix), matrix, np.nan)
    if size == 2:  # LAPACK takes longer to reach a small matrix than to invert it
        scale = np.abs(matrix).max(axis=1)
        (a, b), (c, d) = matrix / scale[:, None]
        determinant = a * d - b * c
        return np.array([[d, -b], [-c, a]]) / (np.where(determinant == 0, np.nan, determinant) * scale)
    stacked = matrix.transpose(2, 0, 1)
    bad = ~np.isfinite(stacked).all(axis=(1, 2))
    stacked = np.where(bad[:, None, None], np.eye(size), stacked)
    try:
        inverse = np.linalg.inv(stacked)
    except np.linalg.LinAlgError:
        bad |= np.linalg.slogdet(stacked).sign == 0
        inverse = np.linalg.inv(np.where(bad[:, None, None], np.eye(size), stacked))
    return np.where(bad, np.nan, inverse.transpose(1, 2, 0))


def integrate(ar: Floats, field: Field, start: Array, time: Array) -> Array:
    """Extrapolated linearly implicit Euler steps, which stiffness does not slow. NaN where it gave up."""
    if ar.rough is not None:
        # A path that ends near 0 has errors of the size of its motion, which a later end brings out.
        time = time * (1 + ar.rough * ar.tolerance / 30)
    value = field(start)
    x, _, left = (array.copy() for array in np.broadcast_arrays(start, value, time + 0 * ar.tolerance))
    left = np.where((left[0] >= 0) & np.isfinite(value).all(axis=0), left[0], np.nan)
    identity, step = np.eye(len(x))[..., None], None
    for taken in range(MOST_STEPS):
        waiting = left > 0
        # A few stragglers are not worth the whole batch's time.
        if not waiting.any() or (taken > MOST_STEPS // 5 and waiting.mean() < 0.1):
            break
        value = field(x)
        jacobian = _jacobian(field, x, value)
        if step is None:
            step = 0.1 / np.abs(jacobian).max(axis=(0, 1))
        step = np.fmin(step, left)
        table: list[Array] = []
        for count in _SUBSTEPS:
            h = step / count
            inverse = _inverse(ar, identity - h * jacobian)
            moved = ar.matmul(inverse, h * value)
            for _ in range(count - 1):
                moved = moved + ar.matmul(inverse, h * field(x + moved))
            row = [moved]
            for back, earlier in enumerate(table, 1):
                row.append(row[-1] + (row[-1] - earlier) / (count / (count - back) - 1))
            table = row
        size = np.maximum(np.abs(x), np.abs(x + table[-1]))
        allowed = ar.tolerance * np.maximum(size, 1e-3 * size.max(axis=0)) + 1e-300
        error: Array = or_else((np.abs(table[-1] - table[-2]) / allowed).max(axis=0), 1e9)
        # A step that leaps over all of the motion extrapolates smoothly to none.
        leapt = (np.abs(table[0] - table[-1]) > 4 * np.abs(table[-1]) + 1e3 * allowed).any(axis=0)
        error = np.where(leapt, np.maximum(error, 1e3), error)
        accepted = (error <= 1) & waiting
        x = np.where(accepted, x + table[-1], x)
        left = np.where(accepted, left - step, left)
        step = step * np.clip(0.85 * error ** (-1 / len(_SUBSTEPS)), 0.1, 8)
    return np.where(left == 0, x, np.nan)


def find_root(ar: Floats, field: Field, start: Array) -> Array:
    """Damped Newton steps. NaN where they did not converge."""
    value = field(start)
    x, value, _ = (array.copy() for array in np.broadcast_arrays(start, value, ar.tolerance))
    settled = np.zeros(x.shape[-1], dtype=bool)
    for _ in range(60):
        inverse = _inverse(ar, _jacobian(field, x, value))
        step = -ar.matmul(inverse, value)
        length = np.abs(step).max(axis=0)
        arrived = length <= 1e-3 * ar.tolerance * np.abs(x).max(axis=0)
        pending, damping = ~settled & np.isfinite(length), 1.0
        while pending.any() and damping > 1e-6:
            trial = x + damping * step
            trial_value = field(trial)
            better = pending & (arrived | (np.abs(ar.matmul(inverse, trial_value)).max(axis=0) < length))
            x, value = np.where(better, trial, x), np.where(better, trial_value, value)
            pending, damping = pending & ~better, damping / 3
        settled |= arrived
        if (settled | pending | ~np.isfinite(length)).all():
            break
    return np.where(settled, x, np.nan)


def differentiate(ar: Floats, value: Field, at: Array) -> Array:
    """Central differences. NaN where the values are far from a line: at a kink, or on a fast oscillation."""
    step = ar.tolerance**0.25 / 30 * np.where(at == 0, 1.0, np.abs(at))
    first, before, after, last = (value(at + n * step) for n in (-2, -1, 1, 2))
    near, far = after - before, last - first
    bend = np.abs(last + first - after - before) + np.abs(far - 2 * near)
    bend, allowed = (
        x.reshape(-1, x.shape[-1]).max(axis=0) for x in (bend, 0.02 * np.abs(near) + ar.tolerance * np.abs(after))
    )
    if ar.rough is not None:  # values that do not move at all may only have been rounded alike
        is_still = (near == 0).reshape(-1, near.shape[-1]).all(axis=0)
        near = near + ar.rough * is_still * np.finfo(float).eps * (1 + np.abs(after))
    return np.where(bend <= allowed, (8 * near - far) / (12 * step), np.nan)


def integrate_along(ar: Floats, field: Field, start: Array, time: Array) -> Array:
    """The last coordinate of `field` is an integrand, to be integrated along the path of the others."""
    extended = np.concatenate([start, 0 * start[:1]])
    return integrate(ar, lambda x: field(x[:-1]), extended, time)[-1]


SOLVERS: dict[str, Callable[..., Array]] = {
    "ode": integrate,
    "integral": integrate_along,
    "root": find_root,
    "slope": differentiate,
}
