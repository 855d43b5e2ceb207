"""Python claims, written to the first manual."""

from sympy import Eq, Or, Piecewise, Product, Rational, Sum, Symbol, exp, log, sqrt

from verify import (
    Claim,
    Dimension,
    Function,
    Link,
    Matrix,
    Part,
    Sequence,
    Vector,
    cite,
    define,
    dot,
    entry,
    integers,
    largest,
    norm,
    reals,
    total,
)

x, L = reals("x L")
k, n = integers("k n")
p = Symbol("p", positive=True)
d = Dimension("d", most=4)
u, v, weights, A = Vector("u", d), Vector("v", d), Vector("w", d, form="simplex"), Matrix("A", d, d)
f = Function("f", d, convex=True, smooth=L)
halved = Sequence("a")
halved.define(k + 1, halved[k] / 2 + p, {0: x})

claims = [
    Claim("python/assumed", shows=p + 1 / p >= 2),
    Claim("python/parts", parts={"true": Part(exp(x) >= 1 + x), "false": Part(log(x) <= x / 3, given=[x > 0])}),
    Claim("python/series", given=[n >= 1], shows=[Eq(Sum(2 * k - 1, (k, 1, n)), n**2), Product(k, (k, 1, n)) >= n]),
    Claim("python/pieces", given=[Or(x < -1, x > 1)], shows=Piecewise((x, x > 0), (-x, True)) > Rational(1, 2)),
    Claim("python/order", given=[x >= 1], shows=1 / (1 + x) <= 1 / x, link=Link("O(1/x)", "order", x, (1 / x,))),
    Claim("python/entries", shows=total(weights * u) <= largest(u)),
    Claim("python/matrix", shows=entry(A @ u, 1) <= sqrt(d) * norm(u), expect="refuted"),
    Claim("python/outline", shows=dot(u, v) <= norm(u) * norm(v), proof=[cite("cauchy-schwarz", u=u, v=v)]),
    Claim("python/descent", given=[L > 0], shows=f(define("y", u - f.grad(u) / L)) <= f(u)),
    Claim("python/recurrence", given=[n >= 0, x <= 2 * p], shows=halved[n] <= 2 * p),
]
