"""The axioms that proofs trust hold of exact members, and fail once a constant is too bold."""

from fractions import Fraction

import pytest

from verify import Budget, Claim, Function, Vector, check, norm, reals
from verify.kernel.obligations import axioms
from verify.logic.statement import Statement
from verify.logic.terms import num, sym
from verify.logic.wellformed import validated
from verify.search.hunt import Hunt

m, L, G = reals("m L G")
x, best = Vector("x"), Vector("x_star")
CLASSES = {
    "convex and smooth": lambda: Function(convex=True, smooth=L, minimizer=best),
    "strongly convex": lambda: Function(strongly_convex=m, smooth=L),
    "smooth": lambda: Function(smooth=L),
    "concave and Lipschitz": lambda: Function(concave=True, lipschitz=G),
}


def failing(variables_of, changes):
    """The names of the axioms at which a search finds a violation."""
    statement = Claim("c", shows=variables_of).tasks[""].statement
    found = set()
    for name, axiom in axioms(statement):
        alone = validated(Statement(statement.variables, (), axiom.substitute(changes)))
        if alone.variables and set(statement.variables) - set(alone.variables) <= {"x"}:
            ledger = Hunt(alone, 1e5, seed=0).run(examples=0)
            assert ledger.met or ledger.against
            found |= {name} if ledger.against else set()
    return found


@pytest.mark.slow
@pytest.mark.parametrize("name", CLASSES)
def test_no_member_fails_an_axiom(name):
    assert failing(CLASSES[name]()(x) >= 0, {}) == set()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "constant", "factor", "broken"),
    [
        ("convex and smooth", "L", "1/2", {"the descent lemma", "smoothness", "cocoercivity"}),
        ("strongly convex", "m", "2", {"strong convexity", "cocoercivity"}),
        ("concave and Lipschitz", "G", "1/2", {"Lipschitz continuity"}),
    ],
)
def test_an_axiom_with_a_bolder_constant_fails(name, constant, factor, broken):
    assert failing(CLASSES[name]()(x) >= 0, {constant: num(Fraction(factor)) * sym(constant)}) >= broken


@pytest.mark.parametrize("form", ["positive", "unit", "simplex", "signs"])
def test_no_vector_fails_the_axioms_of_its_form(form):
    assert failing(norm(Vector("v", form=form)) >= 0, {}) == set()


@pytest.mark.slow
def test_a_proof_names_the_axioms_that_it_uses():
    f = Function(convex=True, smooth=L)
    result = check(Claim("c", given=[L > 0], shows=f(x - f.grad(x) / L) <= f(x)), Budget("quick", searching=0.1))
    assert (result["verdict"], result["proof"]["axioms"]) == ("proved", ["the descent lemma"])
