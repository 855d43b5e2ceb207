"""The notation of matrices: their spaces, entries, norms and spectra, and the identity."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ..logic.matrices import precedes
from ..logic.terms import ONE, TRUE, ZERO, Term, eq, num, op
from .drafts import UNNAMED_SIZES, may_be_a_size, named
from .grammar import Node
from .names import Names, Spelling, as_sum, is_call_bracket, is_capital, starts_with_letter, text_of
from .vocabulary import OF_MATRICES

if TYPE_CHECKING:
    from .formula import Reader

_SPECTRAL = {"lambda_max": "lambda_max", "lambda_min": "lambda_min", "sigma_max": "bars_op", "sigma_min": "sigma_min"}
_NORMS = {
    "1": "bars_1", "2": "bars", "infinity": "bars_infinity", "op": "bars_op", "2to2": "bars_op",
    **dict.fromkeys(("F", "Fro", "fro", "Frob", "HS"), "bars_F"),
    **dict.fromkeys(("star", "trace", "nuc"), "nuclear"),
}  # fmt: skip
_CONES = {"": None, "plus": False, "ge0": False, "gt0": True}  # whether each is strictly above 0


def notice_matrices(trees: Iterable[Node], names: Names) -> None:
    """Before any formula is read, since I and A_{ij} mean something else beside a matrix."""
    for tree in trees:
        for token in tree.tokens():
            is_a_word = token.type in ("FUNC", "WORD") and token.value in (*OF_MATRICES.values(), "S")
            names.has_matrices |= is_a_word or token.value.endswith("_loewner")
        for term in tree.nodes("term"):
            names.has_matrices |= any(_is_of_a_matrix(term.children[n:], names) for n in range(len(term.children)))
        for listed in tree.nodes("list"):
            waiting: list[Node] = []
            for sides in (clause.children[0].children for clause in listed.children[::2]):
                waiting += sides[::2]
                if len(sides) > 1:
                    if sides[1].value.endswith("_loewner") or (sides[1].value == "in" and _is_a_space(sides[2])):
                        names.matrix_letters |= _capitals(waiting)
                        names.has_matrices = True
                    waiting = []


def _capitals(sides: list[Node]) -> set[str]:
    factors = (side.only("factor") for side in sides)
    found = {Spelling(factor).name for factor in factors if factor is not None and starts_with_letter(factor)}
    return set(filter(is_capital, found)) - {"I"}


def _is_a_space(side: Node) -> bool:
    return bool(re.match(r"S|R\^.+\*", text_of(side))) and next(side.tokens()).type == "WORD"


def _is_of_a_matrix(items: list[Any], names: Names) -> bool:
    first, following = items[0], items[1] if items[1:] else None
    if first.type != "factor":
        return False
    atom, *scripts = first.children
    is_last = following is not None and following.type == "factor" and (not items[2:] or items[2].type != "factor")
    if (
        is_last
        and following is not None
        and text_of(following).endswith("top")
        and text_of(first) in text_of(following)
    ):
        return True  # as in x xᵀ
    if atom.type == "NAME":
        return Spelling(first).name in _SPECTRAL.keys() - names.plain and is_call_bracket(following)
    if atom.type == "WORD":
        return text_of(first) == "nabla^2" or (atom.value == "one" and not is_an_indicator(items))
    is_a_norm = atom.type == "bracket" and atom.children[0].value == "norm"
    return is_a_norm and any(_NORMS.get(text_of(script).lstrip("_")) in ("bars_op", "bars_F") for script in scripts)


def is_an_indicator(items: list[Any]) -> bool:
    """The 1 of 1{X > t} and of 1_{X > t}. Any other is a vector of ones."""
    own = items[0].children[1:] or [item for item in items[1:2] if item.type == "factor"]
    return any(token.type == "REL" for token in Node("", own).tokens())


def loewner(relation: str, left: Term, right: Term) -> Term:
    low, high = (left, right) if relation[0] == "l" else (right, left)
    return precedes(low, high, strictly=relation[1] == "t")


def notes_symmetry(hypothesis: Term, names: Names) -> bool:
    """A = Aᵀ says of what kind A is."""
    for matrix, other in (hypothesis.args, hypothesis.args[::-1]) if hypothesis.op == "eq" else ():
        is_a_variable = matrix.op == "sym" and matrix.name in names.matrix_letters - names.defined
        if is_a_variable and other in (op("turned", matrix), op("pow", matrix, named("T"))):
            names.symmetric.add(matrix.name)
            names.shapes.append((matrix.name, (named("dim"),) * 2))
            return True
    return False


def named_matrix(reader: Reader, factor: Node, items: list[Any]) -> Term | None:
    """The identity, an entry, or an eigenvalue."""
    names, spelt = reader.names, Spelling(factor)
    if not names.has_matrices or spelt.name in names.declared | names.defined | names.matrix_letters:
        return None
    if spelt.sequence in ("I", "Id") and spelt.sequence not in names.sequences:
        size = [] if spelt.index is None else [_size(reader, reader.expression(spelt.index), spelt.index)]
        return reader.scripted(reader.placed(op("eye", *size), factor), spelt.rest)
    if items and is_call_bracket(items[0]) and (value := _of_the_spectrum(reader, spelt, items[0])) is not None:
        return reader.scripted(reader.scripted(reader.placed(value, factor), spelt.rest), items.pop(0).children[1:])
    if spelt.index is not None and spelt.sequence in names.matrix_letters - names.sequences.keys():
        if (entry := entry_of(reader, named(spelt.sequence), spelt.index)) is None:
            raise reader.error(factor, "this may be a row, a column or another matrix: give its size, or write A_{ij}")
        if not all(re.fullmatch(r"\^[2-9pq]", text_of(script)) for script in spelt.rest):
            advice = r"write (A^{-1})_{ij} or (A_{ij})^{-1}"
            raise reader.error(spelt.rest[0], f"this may apply to the matrix or to its entry: {advice}")
        return reader.scripted(reader.placed(entry, factor), spelt.rest)
    return None


def _of_the_spectrum(reader: Reader, spelt: Spelling, bracket: Node) -> Term | None:
    inside = bracket.children[0].children[1]
    if spelt.name in _SPECTRAL:
        return op(_SPECTRAL[spelt.name], reader.expression(inside))
    if spelt.sequence not in ("lambda", "sigma") or spelt.index is None:
        return None
    if inside.only("factor") is None and spelt.name in reader.names.plain:
        return None  # as in λ_1 (A + B), with a number λ_1
    if spelt.sequence == "sigma":
        raise reader.error(spelt.index, r"of the singular values, write \sigma_{\max} or \sigma_{\min}")
    return op("eigenvalue", reader.expression(inside), reader.expression(spelt.index))


def entry_of(reader: Reader, matrix: Term, subscript: Node) -> Term | None:
    """With the subscript ij, i,j or 12."""
    inside, text = subscript.children[1], text_of(subscript)
    term = inside.only("term")
    if len(inside.children) == 3:
        row, column = map(reader.expression, inside.children[::2])
    elif re.fullmatch("[1-9]{2}", text):
        row, column = (num(int(digit)) for digit in text)
    elif term is not None and len(term.children) == 2 and all(item.type == "factor" for item in term.children):
        row, column = (reader.expression(as_sum(item)) for item in term.children)
    else:
        return None
    return op("coordinate", op("coordinate", matrix, row), column)


def extent_of(index: Term, body: Term) -> Term | None:
    """Where an index ends that picks entries or eigenvalues."""
    axes: list[Term] = []
    for part in body.walk():
        if part.op in ("coordinate", "eigenvalue") and part.args[1] is index:
            array = part.args[0]
            axes += (ONE, array.args[0]) if array.op == "coordinate" else (ZERO, array)
    return op("extent", *axes) if axes else None


def subscripted_norm(reader: Reader, value: Term, script: Any) -> Term:
    which = text_of(script).removeprefix("_")
    if which in _NORMS and which not in reader.names.matrix_letters | {*filter(is_capital, reader.names.defined)}:
        if _NORMS[which] == "nuclear" and not reader.names.has_matrices:
            raise reader.error(script, "a dual norm depends on another: write it out")
        return op(_NORMS[which], value)
    kind = reader.expression(script.children[1])
    orders = {name for name in kind.free if re.match("[pqrs](?![a-z])|pprime", name)} | reader.names.reals
    if kind is ZERO or not (kind.free <= orders or (reader.names.has_matrices and any(map(is_capital, kind.free)))):
        raise reader.error(script, r"the subscript of a norm is a number such as 1, 2, p or \infty, or a matrix")
    return op("bars_with", value, kind)


def _size(reader: Reader, size: Term, where: Any) -> Term:
    if not may_be_a_size(size):
        raise reader.error(where, "a size is a letter, or a number up to 100")
    return size


def in_matrix_space(reader: Reader, value: Term, factor: Node, declares: bool) -> Term | None:
    """A ∈ ℝ^{n×d}, and A ∈ 𝕊^n with its cones."""
    token, *scripts = factor.children
    raised = [script for script in scripts if script.type == "script" and script.children[0].type == "SUP"]
    size = reader.expression(raised[0].children[1]) if len(raised) == 1 else named("dim")
    if token.value != "S" and (token.value != "R" or size.op != "times"):
        return None
    cone = "".join(text_of(script) for script in scripts if script not in raised)
    if not declares or cone not in (_CONES if token.value == "S" else ("",)):
        raise reader.error(token, r"only a hypothesis by itself can say this, as in A \in \mathbb{R}^{n \times d}")
    shape = tuple(_size(reader, each, token) for each in (size.args if token.value == "R" else (size, size)))
    names, is_a_name = reader.names, value.op in ("sym", "at")
    if is_a_name and not is_capital(value.name) and (token.value == "S" or shape[0].name in UNNAMED_SIZES):
        raise reader.error(
            token, r"if this is a matrix, give it a capital letter, or a size as in \mathbb{R}^{n \times n}"
        )
    if is_a_name:
        names.shapes.append((value.name, shape))
        names.declared_terms.append(value)
    elif any(size.name not in UNNAMED_SIZES for size in shape):
        raise reader.error(token, "give the size of each matrix by itself")
    if token.value == "R":
        return TRUE
    if _CONES[cone] is not None:
        return precedes(ZERO, value, bool(_CONES[cone]))
    if value.op == "sym" and value.name not in names.defined:
        names.symmetric.add(value.name)
        return TRUE
    return eq(value, op("turned", value))
