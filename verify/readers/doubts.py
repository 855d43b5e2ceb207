"""Well-formed readings in which a letter has probably lost the meaning that its writer gave it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..logic.chance import AVERAGES
from ..logic.statement import Statement
from ..logic.terms import OVER_INDICES, Term, upward
from ..logic.types import ClaimError
from ..notation.latex import latex_name
from .drafts import named
from .names import Names
from .vocabulary import COUNTERS, SAY_MATRIX

_MATRICES = ("A", "B", "H", "M", "P", "Q", "S", "U", "V", "W", "X", "Sigma", "Lambda")
_IDENTITIES = ("I", "Id", "I_d", "I_n", "I_p")


def refuse_doubtful_letters(statement: Statement, names: Names) -> None:
    """A letter that is declared, or that has a hypothesis among numbers, is taken as its writer described it."""
    declared = names.declared | names.reals | names.integers | names.vectors
    described = declared.union(*(statement.depends(term) for term in statement.given))
    described = described.union(*(term.free for model in names.models.values() for term in model.parameters.values()))
    as_a_number = declared.union(*(term.free for term in statement.hypotheses if term.is_scalar))
    by_itself = declared.union(*(term.free for term in statement.hypotheses if len(term.free) == 1))
    checks = [(_identities, by_itself), (_matrices, as_a_number), (_others, described), (_spectra, described)]
    checks += [(_whole_sequences, declared), (_dimensions, declared), (_iterates, declared), (_moving_constants, set())]
    checks += [(_optimal_values, names.declared), (_fixed_beside_random, names.declared), (_transposes, as_a_number)]
    checks += [(_averaged_constants, as_a_number)]
    checks += [(_basis_vectors, described)]
    for doubts, known in checks:
        for name, problem in doubts(statement, names):
            if name in statement.variables and name not in known:
                formula, position = names.places.get(named(name), (None, 0))
                raise formula.error(position, problem) if formula else ClaimError(problem)
    _refuse_unrelated_length(statement, names)
    for name in sorted(names.random.keys() - statement.depends(statement.shows)):
        if name.endswith("_"):
            shown = latex_name(name[:-1])
            raise ClaimError(rf"if {shown} stands for the whole sample, write {shown}_1, \dots, {shown}_n")


def _users(statement: Statement, name: str) -> list[Term]:
    return [term for term in statement.subterms() if any(arg.op == "sym" and arg.name == name for arg in term.args)]


def _identities(statement: Statement, names: Names) -> Iterator[tuple[str, str]]:
    has_vectors = any(term.type.is_vector for term in statement.subterms())
    inverted = [term.args[0] for term in statement.subterms() if term.op == "pow" and term.args[1].op == "neg"]
    beside_matrix = statement.variables.keys() & set(_MATRICES[:3] + _MATRICES[-3:])
    for name in _IDENTITIES:
        scaled = any(term.op == "mul" and term.args[-1].name == name for term in _users(statement, name))
        if has_vectors or any(name in base.free for base in inverted) or (scaled and beside_matrix):
            yield name, f"this may be the identity; {SAY_MATRIX}, or list {name} under reals if it is a number"


def _matrices(statement: Statement, names: Names) -> Iterator[tuple[str, str]]:
    for name in _MATRICES if not names.has_matrices else ():
        users = _users(statement, name)
        if users and all(term.op == "mul" and term.type.is_vector for term in users):
            yield name, f"{SAY_MATRIX}, or list {name} under reals if it is a number"


def _spectra(statement: Statement, names: Names) -> Iterator[tuple[str, str]]:
    for name in statement.variables if names.has_matrices else ():
        if re.fullmatch(r"(lambda|sigma)_(max|min|[1ndr])|kappa", name):
            yield name, r"if this belongs to a matrix, name that, as in \lambda_{\max}(A); or list it under reals"


def _transposes(statement: Statement, names: Names) -> Iterator[tuple[str, str]]:
    exponents = {name for term in statement.subterms() if term.op == "matrix_power" for name in term.args[1].free}
    primed = {name for name, variable in statement.variables.items() if name.endswith("prime") and variable.is_number}
    for name in sorted(exponents & {"T", "t", "H"} | primed) if names.has_matrices else ():
        yield name, rf"write ^\top for a transpose, or list {latex_name(name)} under reals if it is a number"


def _basis_vectors(statement: Statement, names: Names) -> Iterator[tuple[str, str]]:
    for name in statement.variables if names.has_matrices else ():
        if re.fullmatch(r"e_[1-9ijn]", name):
            yield name, "basis vectors are not read: write an entry as A_{ij}, or list this under vectors"


def _fixed_beside_random(statement: Statement, names: Names) -> Iterator[tuple[str, str]]:
    for name, variable in statement.variables.items() if statement.random_names else ():
        if variable.kind in ("real", "array", "sequence") and not variable.shape[1:]:
            if name[0] in "XYZ" or name.removesuffix("_") in statement.random_names:
                yield name, "say that this is a random variable too, or list it under reals or vectors"
            elif name == "E":
                yield name, r"write \mathbb{E}[…] for a mean, or list E under reals"


def _averaged_constants(statement: Statement, names: Names) -> Iterator[tuple[str, str]]:
    """Inside a mean, and with no hypothesis of its own, S_n or μ̂ is likely to be random."""
    averaged = {name for term in statement.subterms() if term.op in AVERAGES for name in statement.depends(term)}
    has_small_letters = statement.random_names & set("xyz")
    for name in sorted(averaged - statement.random_names):
        looks_random = re.fullmatch(r"([SUVW]|xi|zeta)(_.*)?|.*(hat|bar)(_.*)?", name)
        if statement.random_names and (looks_random or (has_small_letters and name in ("x", "y", "z"))):
            yield name, "define this, or say that it is a random variable too, or list it under reals or vectors"


def _whole_sequences(statement: Statement, names: Names) -> Iterator[tuple[str, str]]:
    """Beside a sum of a_i, a ≥ 0 is about the sequence, unless the claim has another use for a."""
    for sequence in sorted({*names.free_sequences, *names.sequences}):
        letter, shown = names.letter(sequence), latex_name(sequence)
        users = [term for term in (statement.shows, *statement.hypotheses) if letter in statement.depends(term)]
        if users and statement.shows not in users and not any(sequence in statement.depends(term) for term in users):
            yield letter, f"this may stand for every term: write {shown}_k \\text{{ for all }} k, or use another letter"


def _dimensions(statement: Statement, names: Names) -> Iterator[tuple[str, str]]:
    """What tells two norms apart is the dimension."""
    if not names.stated_sizes() and names.has_matrices:
        for name in sorted({"d", "n"} & statement.variables.keys()):
            yield name, rf"this may be the size: write A \in \mathbb{{R}}^{{{name} \times {name}}}, or declare {name}"
    if not names.stated_sizes() and any(term.op in ("norm1", "largest", "pnorm") for term in statement.subterms()):
        for name in sorted({"d", "n"} & statement.shows.free - {*statement.counters}):
            yield name, f"this may be the dimension: write x \\in \\mathbb{{R}}^{name}, or list {name} under reals"


def _iterates(statement: Statement, names: Names) -> Iterator[tuple[str, str]]:
    """r^{k+1} ≤ q r^k is about iterates, and so is α^k beside x^k, if the letter is never seen by itself."""
    for name in sorted(statement.variables):
        users = _users(statement, name)
        powers = {term for term in users if term.op == "pow" and term.args[0].name == name}
        counted = {term for term in powers if term.args[1].free & COUNTERS}
        if counted and all(term in counted or (term in powers and not term.args[1].free) for term in users):
            steps = any(len(counted.intersection(term.walk())) > 1 for term in statement.hypotheses)
            if steps or "SUP" in names.sequences.values():
                yield name, "this may number a sequence: use a subscript, or list the letter under reals for a power"


def _moving_constants(statement: Statement, names: Names) -> Iterator[tuple[str, str]]:
    """With γ = 2/(k + 2) as a hypothesis, every step of a recurrence in k would use the last γ."""
    loops = [(recurrence.index, recurrence.step) for recurrence in statement.sequences.values()]
    loops += [(term.name, term.args[-1]) for term in statement.subterms() if term.op in OVER_INDICES]
    for index, body in loops:
        for term in (term for term in statement.hypotheses if term.op == "eq" and term.args[0].op == "sym"):
            name = term.args[0].name
            if index in term.args[1].free and name in statement.depends(body):
                yield name, "this may change at each step: give it a subscript, or rename the index"


def _optimal_values(statement: Statement, names: Names) -> Iterator[tuple[str, str]]:
    """As a number like any other, f^* could be above the function."""
    members = [name for name, model in names.models.items() if model.kind in ("function", "family")]
    bounds = (upward(term.args[1]) for term in statement.hypotheses if term.op == "forall")
    below = {bound.args[0].name for bound in bounds if bound.op == "le" and bound.args[0].op == "sym"}
    for function in (*members, *names.functions) if members else ():
        for name in sorted({name for name, each in statement.variables.items() if each.is_number} - below):
            if re.fullmatch(rf"{re.escape(function)}_((.*_)?star|opt|min|inf|best|low)", name):
                advice = f"say that x^* minimizes {function}, and write {function}^* or {function}(x^*)"
                bound = f"or that {function}(x) \\ge {latex_name(name)} for all x"
                yield name, f"the optimal value needs a minimizer: {advice}, {bound}"


def _others(statement: Statement, names: Names) -> Iterator[tuple[str, str]]:
    for name, variable in sorted(statement.variables.items()):
        if variable.kind == "array" and names.models and name.endswith("_star"):
            shown = latex_name(name)
            yield (
                name,
                f"say what this is: that it minimizes f, add minimizer = '{shown}' to function, "
                "or list it under vectors",
            )
    leading = {factor for term in statement.subterms() if term.op == "mul" for factor in term.args[:-1]}
    users = _users(statement, "T")
    if users and all(term in leading and term.op == "pow" and term.args[1].name == "T" for term in users):
        yield "T", r"write x^\top y for an inner product, or declare T if it is an exponent"


def _refuse_unrelated_length(statement: Statement, names: Names) -> None:
    """In a sum of x_i from 1 to n, n is probably the dimension of x, and nothing has said so."""
    for term in statement.subterms() if not names.stated_sizes() else ():
        if term.operator.binds and len(term.args) == 3 and term.args[1].free & statement.variables.keys() - {"dim"}:
            for part in (part for part in term.walk() if part.op == "entry" and term.name in part.args[1].free):
                formula, position = names.places.get(term) or next(iter(names.places.values()))
                vector = latex_name(part.args[0].name or "x")
                advice = f"say how many coordinates there are, as in {vector} \\in \\mathbb{{R}}^n"
                raise formula.error(position, advice)
