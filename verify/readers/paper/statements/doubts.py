"""What stands between a verdict on what was read and a verdict on what the author meant."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ....logic.statement import Statement
from ....notation.latex import latex_name
from ...estimates import has_no_value
from .chords import is_of_chords
from .conclusions import Clause
from .meaning import INDEPENDENT, changes_meaning, misread_bold
from .subjects import defined_by, subjects_of
from .symbols import FORMULA, LETTER, indices_of, plain_notation, spelling_of, stem_of, symbols_in, symbols_of
from .tables import Reading, is_an_infimum

_COUNTS = "dkmnKNT"
_CONSTANTS = {"e", "pi", "Gamma", "W", "I", "Pi_", "O"}
_POINTS = (*"uvwxyz", r"\theta")
_BARE_EXTREMUM = re.compile(rf"\\(?:min|max|sup|inf)(?:\\limits)?\s*_\s*(?:\{{\s*(?={LETTER}\s*\}}))?({LETTER})")
_OFTEN_INDEPENDENT = re.compile(r"Rademacher|Gaussian|normal|Bernoulli|uniform|\\sim|sample|cop(?:y|ies)|draw")


def numbers_of(statement: Statement) -> set[str]:
    kinds = ("real", "integer", "sequence", "constant")
    names = (name for name, variable in statement.variables.items() if variable.kind in kinds and not variable.shape)
    return {name.partition("_")[0] for name in names}


def other_meaning(reading: Reading, others: Sequence[Clause], but_for_domains: bool = False) -> str:
    """The first text that was not read, and may make the claim that was read another one."""
    numbers, texts = numbers_of(reading.statement), reading.texts
    for clause in (*reading.unread, *others):
        if not is_an_infimum(clause) and changes_meaning(clause, texts, numbers, but_for_domains):
            return clause.text
    own = [clause.text for clause in reading.unread if clause.force == "stated"]
    if own and any(clause.force == "guessed" for clause in reading.kept):
        return own[0]  # it may name another method
    if iterated := re.search(r"\\(?:log|ln|exp)\s*\^\s*\{\s*\([^()]*\)\s*\}", " ".join(texts)):
        return f"${iterated[0]}$"
    return f"the bold ${letter}$" if (letter := misread_bold(texts, numbers)) else ""


def unintroduced(reading: Reading) -> list[str]:
    """The symbols that no clause introduces. Nothing then says that the claim is about every value of them."""
    texts, variables = reading.texts, reading.statement.variables
    known = {symbol for clause in reading.kept if not _is_only_a_range(clause) for symbol in subjects_of(clause.text)}
    for clause in reading.kept:
        if not _is_only_a_range(clause) and not any(map(defined_by, FORMULA.findall(clause.text))):
            is_of_all = clause.binds or re.search(r"\bfor\b|dots|^\$\s*\\mathbb\{E\}", clause.text)
            known |= {symbol for symbol in symbols_of([clause.text]) if is_of_all or symbol[-1] not in "_*"}
    known |= {f"{name}*" for name in known if _has_a_minimizer(reading.statement, name)}
    known |= {symbol[:-1] for symbol in known if symbol.endswith("_") and symbol[:-1] not in variables}
    stems = {name.partition("_")[0] for name in variables}
    unknown = symbols_of(texts) - known - indices_of(texts) - _under_a_binder(texts) - (_CONSTANTS - stems)
    found = [spelling_of(symbol) for symbol in sorted(unknown) if stem_of(symbol) in stems or symbol.endswith("_")]
    return found or _unrelated_terms(reading)


def _is_only_a_range(clause: Clause) -> bool:
    """What the author did not say introduces nothing."""
    return clause.force == "implied" and " for all " not in clause.text


def _unrelated_terms(reading: Reading) -> list[str]:
    """Such as x_1 beside x_0, or a plain x beside a bold one: the author may have meant more by it."""
    statement, entries = reading.statement, " ".join(entry for _, _, entry in reading.entries)
    said = re.sub(r"[\s{}\\]", "", entries) + "".join(name for c in reading.kept for name in FORMULA.findall(c.text))
    found = []
    for name, variable in statement.variables.items():
        is_a_term = re.fullmatch(r"[a-zA-Z]+_(?:\d+|[ijknt](?:[-+]\d)?)", name)
        is_marked = "check" in name and not any(r"\check" in text for text in reading.texts)
        if is_marked or (is_a_term and name not in said and name.partition("_")[0] not in statement.sequences):
            found.append(f"${latex_name(name.replace('_check', ''))}$")
        elif variable.kind == "sequence" and not re.search(r"\bfor\b|dots|sequence|Let|\\mathbb\{E\}|\(\w+_", entries):
            found.append(spelling_of(f"{name.partition('_')[0]}_"))
    return found


def where_it_has_a_value(reading: Reading, witness: Mapping[str, Any]) -> list[Clause]:
    """A variable with no stated range is not meant where the conclusion plainly has no value."""
    described = {symbol for clause in reading.kept if " for " not in clause.text for symbol in subjects_of(clause.text)}
    statement, found = reading.statement, []
    shows = statement.expand(statement.shows)
    for name, variable in statement.variables.items():
        letter, value = _letter(name, reading), str(witness.get(name))
        if not variable.is_number or name in described:
            continue
        if any(term.op == "log" and term.args[0] is statement.symbol(name) for term in shows.walk()):
            found.append(f"${letter} > 0$")
        elif variable.kind == "integer" and value in ("0", "1") and has_no_value(shows, {name: int(value)}):
            found.append(rf"${letter} \ge {int(value) + 1}$")
        elif has_no_value(shows, {name: 0}) and variable.kind == "real":
            found.append(rf"${letter} \ne 0$")
    return [Clause(text, "implied") for text in found]


def _letter(name: str, reading: Reading) -> str:
    """As the statement spells it."""
    return f"\\var{name}" if f"\\var{name}" in " ".join(reading.texts) else latex_name(name)


def _has_a_minimizer(statement: Statement, name: str) -> bool:
    return name in statement.variables and "minimizer" in statement.variables[name].parameters


def _under_a_binder(texts: list[str]) -> set[str]:
    bound = re.findall(rf"\\(?:sum|prod|min|max|sup|inf|lim)\s*_\s*\{{?\s*({LETTER})", plain_notation(" ".join(texts)))
    bound += re.findall(
        r"\\sum_\{[a-z]\s*=\s*[01]\}\^\{?([a-zA-Z])\b\}?", plain_notation(" ".join(texts[:1]))
    )  # a length
    return {symbol for letter in bound for symbol in symbols_in(letter)}


def may_hide_a_variable(reading: Reading) -> bool:
    """Whether a hidden constant may be meant to depend on one of several variables."""
    statement = reading.statement
    is_absolute = re.search("absolute|universal|numerical", " ".join(reading.texts))
    return bool(statement.constants) and not is_absolute and len(statement.variables) - len(statement.constants) > 1


def open_question(reading: Reading, others: Sequence[Clause]) -> str:
    """What authors take for granted, and no hypothesis that could be added would say."""
    drawn = [reading.statement.variables[name] for name in reading.statement.random_names]
    has_several = len(drawn) > 1 or any(variable.kind == "sample" for variable in drawn)
    own = " ".join(reading.texts)
    is_customary = _OFTEN_INDEPENDENT.search(own) or any(INDEPENDENT.search(clause.text) for clause in others)
    if has_several and is_customary and not re.search("dependen|correlated", own) and not INDEPENDENT.search(own):
        return "say whether its random variables are independent"
    for letter in _BARE_EXTREMUM.findall(plain_notation(reading.shows)):
        if letter not in _POINTS:
            return f"say what ${letter}$ ranges over"
    return ""


def unsaid_ranges(reading: Reading) -> list[Clause]:
    """What authors leave unsaid: that a constant is positive and often below 1, and that a count is whole."""
    statement, texts = reading.statement, [plain_notation(text) for text in reading.texts[1:]]
    found = []
    for name, variable in statement.variables.items():
        letter = _letter(name, reading)
        if is_of_chords(reading.shows) and re.search("zeta|omega", name):
            continue
        if not variable.is_number or not re.fullmatch(LETTER, letter):
            found += _positive(name, statement) if variable.is_number or variable.kind == "sequence" else []
            continue
        own = [text for text in texts if name in subjects_of(text) and f"{name}$-" not in text]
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
    counts = {name for name, variable in statement.variables.items() if variable.is_number}
    found += [rf"${name} \le {name.upper()}$" for name in "knt" if {name, name.upper()} <= counts]
    moduli = {t.name for v in statement.variables.values() for t in v.parameters.values() if t.op == "sym"}
    return [Clause(text, "possible") for text in found if "\\le" in text or not symbols_of([text]) & moduli]


def _positive(name: str, statement: Statement) -> list[str]:
    """Of a number with a subscript or an accent, or of a sequence of numbers."""
    variable = statement.variables[name]
    if variable.shape:
        return []
    letter = latex_name(name)
    return [f"${letter}_k \\ge 0$ for all $k$" if variable.kind == "sequence" else f"${letter} \\ge 0$"]
