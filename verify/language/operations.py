"""The vocabulary: every operation, and every kind of variable with what can be asked of it."""

from __future__ import annotations

from typing import NamedTuple

UNARY = (
    "neg", "sqrt", "exp", "log", "abs", "sign", "floor", "ceil", "factorial", "gamma", "erf", "W", "Wm1",
    "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh",
)  # fmt: skip
# Operations that act entry by entry, with their number of arguments; 0 is any number.
ELEMENTWISE = dict.fromkeys(UNARY, 1) | {
    "add": 0, "mul": 0, "min": 0, "max": 0,
    "div": 2, "pow": 2, "nth_root": 2, "log_base": 2, "binomial": 2, "chi2_tail": 2, "f_tail": 3,
}  # fmt: skip
# These take a vector to a number, and a matrix to the vector of its rows' values.
REDUCTIONS = ("norm", "norm1", "total", "largest", "smallest")
BINDERS_OF_INDICES = ("sum", "product", "least", "greatest")
# Paths that are computed with an estimate of their error, not a bound on it.
NUMERICAL = ("ode", "integral", "root", "slope")


class Method(NamedTuple):
    """A question to a model. A shape has a digit for each axis, which picks a dimension of the model."""

    arguments: tuple[str, ...]
    result: str
    latex: str  # `#0` is the model, `#1` the first argument
    bracketed: bool = False  # whether a sum in the last argument needs brackets


class Kind(NamedTuple):
    """A kind of variable: how many dimensions it has, and what may describe it."""

    ranks: tuple[int, ...] = (0,)
    parameters: dict[str, str] = {}  # noqa: RUF012
    flags: tuple[str, ...] = ()
    methods: dict[str, Method] = {}  # noqa: RUF012
    random: bool = False


LOSSES = ("exponential", "logistic", "squared_hinge", "reciprocal")

KINDS = {
    "real": Kind(),
    "integer": Kind(),
    "dimension": Kind(parameters={"least": "", "most": ""}),
    "array": Kind((1, 2), {"low": "", "high": ""}, ("positive", "unit", "simplex", "signs")),
    "function": Kind(
        (1,),
        {"strongly_convex": "", "smooth": "", "minimizer": "0"},
        ("convex", "quadratic", "twice_differentiable"),
        {
            "value": Method(("0",), "", "#0(#1)"),
            "grad": Method(("0",), "0", r"\nabla #0(#1)"),
            "hessian": Method(("0",), "00", r"\nabla^2 #0(#1)"),
            "flow": Method(("0", ""), "0", r"\operatorname{flow}(#1, #2)"),
            "ridge": Method(("0", ""), "0", r"\operatorname{ridge}(#1, #2)"),
            "ridge_velocity": Method(("0", ""), "0", r"\partial_2 \operatorname{ridge}(#1, #2)"),
        },
    ),
    "separable": Kind(
        (2,),
        {"margin": ""},
        methods={
            "points": Method((), "01", "#0"),
            "separator": Method((), "1", r"\theta^\dagger"),
            "weights": Method((), "0", r"a^*"),
            **{
                f"{loss}_ridge": Method(("",), "1", r"\operatorname{ridge}_{\text{" + loss.replace("_", " ") + "}}(#1)")
                for loss in LOSSES
            },
        },
    ),
    "operator": Kind(
        (2,),
        methods={
            "matrix": Method((), "01", "#0"),
            "apply": Method(("1",), "0", "#0 #1", True),
            "adjoint": Method(("0",), "1", r"#0^\top #1", True),
            "pinv": Method(("0",), "1", "#0^+ #1", True),
            "tikhonov": Method(("", "0"), "1", r"(#0^\top #0 + #1 I)^{-1} #0^\top #2", True),
            "power": Method(("", "1"), "1", r"(#0^\top #0)^{#1} #2", True),
            "coordinates": Method(("1",), "1", r"V_{#0}^\top #1", True),
            "singular": Method((), "1", "s(#0)"),
            "norm": Method((), "", r"\|#0\|"),
            "least": Method((), "", "s_{-}(#0)"),
        },
    ),
    "normal": Kind((1, 2), random=True),
    "regression": Kind(
        (1,),
        {"samples": "", "noise": "", "truth": "0", "spectrum": "0"},
        methods={
            "ridge": Method(("",), "0", r"\operatorname{ridge}_{#0}(#1)"),
            "flow": Method(("",), "0", r"\operatorname{flow}_{#0}(#1)"),
            "least_squares": Method((), "0", r"\operatorname{ols}_{#0}"),
        },
        random=True,
    ),
}
