"""What stands between a verdict on what was read and a verdict on what the author meant."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ....logic.statement import Statement
from ....notation.latex import latex_name
from .conclusions import Clause
from .meaning import breaks_a_convention, changes_meaning, misread_bold
from .subjects import index_of_a_step, named_in, subjects_of
from .symbols import FORMULA, LETTER, indices_of, plain_notation, stem_of, symbols_in, symbols_of
from .tables import Reading

_COUNTS = "dkmnKNT"
_CONSTANTS = {"e", "pi", "Gamma", "W", "I", "Pi_", "O"}


def _numbers(statement: Statement) -> set[str]:
    kinds = ("real", "integer", "sequence", "constant")
    names = (name for name, variable in statement.variables.items() if variable.kind in kinds and not variable.shape)
    return {name.partition("_")[0] for name in names}


def other_meaning(reading: Reading, others: Sequence[Clause]) -> str:
    """The first text that was not read, and may make the claim that was read another one."""
    numbers, texts = _numbers(reading.statement), reading.texts
    for clause in (*reading.unread, *others):
        if clause.force == "convention":
            if breaks_a_convention(clause.text, plain_notation(" ".join(texts))):
                return clause.text
        elif changes_meaning(clause.text, texts, numbers):
            return clause.text
    return f"the bold ${letter}$" if (letter := misread_bold(texts, numbers)) else ""


def unintroduced(reading: Reading) -> list[str]:
    """The symbols that no clause introduces. Nothing then says that the claim is about every value of them."""
    texts = reading.texts
    known = {symbol for clause in reading.kept for symbol in subjects_of(clause.text)}
    for clause in reading.kept:
        formulas = FORMULA.findall(clause.text)
        if not any(index_of_a_step(formula) or re.search(r"=|\\gets", formula) for formula in formulas):
            known |= {symbol for symbol in symbols_of([clause.text]) if not symbol.endswith(("_", "*"))}
        elif not clause.binds and not any(map(named_in, formulas)):
            known |= symbols_of([clause.text])
    variables = {name.partition("_")[0] for name in reading.statement.variables}
    running = indices_of(texts) | _under_a_binder(texts)
    known |= {f"{name}*" for name in known if name[-1] not in "_*" and _has_a_minimizer(reading.statement, name)}
    if any(symbol.endswith("_") for symbol in known):
        known |= {f"{symbol[:-1]}" for symbol in known if symbol.endswith("_") and symbol[:-1] not in variables}
    unknown = symbols_of(texts) - known - running - (_CONSTANTS - variables)
    return sorted(symbol for symbol in unknown if stem_of(symbol) in variables or symbol.endswith("_"))


def _has_a_minimizer(statement: Statement, name: str) -> bool:
    return name in statement.variables and "minimizer" in statement.variables[name].parameters


def _under_a_binder(texts: list[str]) -> set[str]:
    bound = re.findall(rf"\\(?:sum|prod|min|max|sup|inf|lim)\s*_\s*\{{?\s*({LETTER})", plain_notation(" ".join(texts)))
    return {symbol for letter in bound for symbol in symbols_in(letter)}


def unsaid_ranges(reading: Reading) -> list[Clause]:
    """What authors leave unsaid: that a constant is positive and often below 1, and that a count is whole."""
    statement, texts = reading.statement, [plain_notation(text) for text in reading.texts[1:]]
    found = []
    for name, variable in statement.variables.items():
        letter = name if len(name) == 1 else f"\\{name}"
        if not variable.is_number or not re.fullmatch(LETTER, letter):
            found += _positive(name, statement) if variable.is_number or variable.kind == "sequence" else []
            continue
        own = [text for text in texts if name in subjects_of(text) and not re.search(rf"{name}\$-", text)]
        if any(re.search(r"\\mathbb\{R\}|\breals?\b", text) for text in own):
            continue
        if name in _COUNTS and variable.kind == "real":
            found.append(rf"${letter} \in \mathbb{{Z}}$")
        symbol = rf"{re.escape(letter)}(?![a-zA-Z])"
        below = rf"{symbol}[^$<]*?(?:>|\\ge|\\in\s*(?:\\left)?[(\[])|(?:<|\\leq?)[^$<>]*{symbol}"
        if not any(re.search(below, text) for text in own):
            found.append(f"${letter} > 0$")
        if name in ("delta", "epsilon", "p") and not own:
            found.append(f"${letter} < 1$")
    if {"mu", "L"} <= {name for name, variable in statement.variables.items() if variable.is_number}:
        classes = [variable.parameters for variable in statement.variables.values()]
        found += [r"$\mu \le L$"] * (not any({"smooth", "strongly_convex"} <= each.keys() for each in classes))
    moduli = {t.name for v in statement.variables.values() for t in v.parameters.values() if t.op == "sym"}
    return [Clause(text, "possible") for text in found if "\\le" in text or not symbols_of([text]) & moduli]


def _positive(name: str, statement: Statement) -> list[str]:
    """Of a number with a subscript or an accent, or of a sequence of numbers."""
    variable = statement.variables[name]
    if variable.shape:
        return []
    letter = latex_name(name)
    return [f"${letter}_k \\ge 0$ for all $k$" if variable.kind == "sequence" else f"${letter} \\ge 0$"]
