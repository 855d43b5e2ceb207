"""The symbols of a formula, found without reading it, and its notation put as the formula reader has it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from ...vocabulary import ACCENT_OF, LETTERS

FORMULA = re.compile(r"\$([^$]*)\$")  # in a clause, each formula stands between single dollars
GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_GREEK = "|".join(sorted(LETTERS, key=len, reverse=True))
_WORDS = "[Rr]eg|[Rr]egret|[Gg]ap|[Ee]rr"  # each is a name that a paper defines for itself
LETTER = rf"(?:\\(?:{_GREEK})(?![a-zA-Z])|\\mathrm\{{(?:{_WORDS})\}}|[a-zA-Z])"
_SCRIPT = rf"(?:{GROUP}|\\[a-zA-Z]+|[^\s{{}}\\])"
_ACCENT = rf"\\(?:{'|'.join(name for name in ACCENT_OF if name.isascii())})(?![a-zA-Z])"
_BOLD = r"\\(?:mathbf|boldsymbol|bm|pmb|vec|mathbfit)(?![a-zA-Z])"
_STAR = r"\^\s*(?:\{\s*(?:\*|\\star|\\ast)\s*\}|\*|\\star|\\ast)|_\s*(?:\{\s*(?:\*|\\star|\\ast)\s*\}|\*|\\star|\\ast)"
_NO_SYMBOL = re.compile(
    rf"\\mathbb\s*\{{[RNZSC]\}}(?:\s*[_^]\s*{_SCRIPT})*|\^\s*(?:T|\{{\s*T\s*\}})"
    rf"|\\(?:text\w*|mathrm(?!\{{(?:{_WORDS})\}})|mathsf|mathtt|mbox|operatorname\*?|mathbb|begin|end|label"
    rf"|tag|ref)\s*{GROUP}"
    r"|(?<=\\rVert)\s*_\s*\{?F\}?|(?<=\\\|)_\{?F\}?"
)
_SYMBOL = re.compile(
    rf"(?P<marks>(?:(?:{_ACCENT}|{_BOLD})[\s{{]*)*)(?P<letter>{LETTER})(?=[\s}}]*(?:(?P<star>{_STAR})"
    rf"|(?P<index>_|\^\s*\{{\s*(?:\(|[a-z]\s*[-+]\s*1\s*\}})))?)|\\[a-zA-Z]+|\\."
)
_BOLD_LETTER = re.compile(rf"{_BOLD}\s*(?:\{{\s*({LETTER})\s*\}}|({LETTER}))")
_NAME = rf"(?:(?:{_ACCENT}|{_BOLD})\s*)*(?:{LETTER}|{GROUP})(?:\s*(?:[_^]\s*{_SCRIPT}|'))*"
NAME = re.compile(rf"\s*{_NAME}\s*")
_INDEX = re.compile(rf"_\s*{_SCRIPT}|\^\s*\{{\s*\([^()]*\)\s*\}}")

_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"\\(?:label|tag\*?|[hv]space\*?|[hv]?phantom|color|footnote)\s*{GROUP}", " "),
        (r"\\(?:nonumber|notag|qedhere|displaystyle|allowbreak|xspace|nolimits|limits|footnotemark|relax)\b", " "),
        (r"\\(?:ensuremath|mathop|mathrel|mathbin|mathord|mathopen|mathclose|hiderel)\s*\{\s*\}", " "),
        (r"\{\s*\\bf\b\s*([^{}]*)\}", r"\\mathbf{\1}"),
        (r"\{\s*\\cal\b\s*([A-Z])\s*\}", r"\\mathcal{\1}"),
        (r"\\(mathbb|mathcal|mathbf)\s+([a-zA-Z])", r"\\\1{\2}"),
        (r"\\math(?:ds|bbm)\s*\{([A-Z])\}|\\mathrm\{I\\!([A-Z])\}", r"\\mathbb{\1\2}"),
        (r"\\textbf\s*\{([a-zA-Z])\}", r"\\mathbf{\1}"),
        (r"\\(?:mathit|mathnormal)\s*\{\s*(\\?[a-zA-Z]+)\s*\}", r" \1 "),
        (rf"({_BOLD})\s*\{{\s*({LETTER})\s*\}}", r"\1{\2}"),
        (r"\\(?:operatorname\*?|mathop|ensuremath)\s*\{\s*(\\(?:mathbb|mathrm|operatorname)\s*\{\w+\})\s*\}", r"\1"),
        (r"(?<![_^}\]a-zA-Z])\{\s*(\\mathbb\{[A-Z]\})\s*\}", r"\1"),
        (r"\\mathop\s*\{\s*(?:\{\}\s*)?(\\mathbb\{[A-Z]\})\s*\}", r"\1"),
        (r"\\mathop\s*\{\s*(?:\{\}\s*)?(?:\\rm\s)?([A-Za-z]{2,})\s*\}", r"\\operatorname{\1}"),
        (rf"{_BOLD}\s*\{{\s*(\\nabla|0)\s*\}}", r" \1 "),
        (r"\\mathbf\{([EP])\}(?=\s*(?:\\left|\\[bB]igg?l?)?[(\[])", r"\\mathbb{\1}"),
        (r"\\(?:hiderel|mathrel)\s*\{\s*(\\[a-z]+|[<>=])\s*\}", r" \1 "),
        (r"\\(?:stackrel|overset)\s*\{[^=]{0,40}?(?:def|\\triangle|\\Delta)[^=]{0,12}?\}\s*(?:\{\s*=\s*\}|=)", ":="),
        (r"\\(?:doteq|coloneq|vcentcolon\s*=|colon\s*=)(?![a-zA-Z])", ":="),
        (r"\^\s*\{\s*\{?\s*(?:\\(?:mathsf|mathrm|text\w*)\s*\{\s*T\s*\}|\\(?:rm|sf) T|\\top)\s*\}?\s*\}", r"^\\top "),
        (r"\^\s*\\(?:mathsf|mathrm)\s*\{T\}", r"^\\top "),
        (r"\{\}(?=\s*[\^_])", ""),
        (rf"(\\(?:sum|prod))\s*(\^{GROUP})\s*(_{GROUP})", r"\1\3\2"),
        (r"\\(?:begin|end)\s*\{(?:dmath|dgroup|align|aligned|split|equation|gathered)\*?\}", " "),
        (r"\\(?:cdots|ldots|dotsc|dotsb)(?![a-zA-Z])|\.\.\.", r"\\dots "),
        (rf"\\(?:operatorname|text(?:rm|up|sc|sf)?|math(?:sf|tt))\s*\{{({_WORDS})\}}", r"\\mathrm{\1}"),
        (
            r"(\\to|\\rightarrow)\s*(?:\\left)?\(\s*-\s*\\infty\s*,\s*\+?\s*\\infty\s*(?:\\right)?\]",
            r"\1 \\mathbb{R} \\cup \\{+\\infty\\}",
        ),
        (r"\\text(?:normal|up|sc|sf|it|rm)\s*\{([a-zA-Z]{2,})\}", r"\\mathrm{\1}"),
        (r"\\substack\s*\{([^{}\\]*)\}", r"\1"),
        (r"\\m(left|right)(?![a-zA-Z])", r"\\\1"),
    )
]


@lru_cache(maxsize=4096)
def plain_notation(formula: str) -> str:
    for pattern, replacement in _SPELLINGS:
        formula = pattern.sub(replacement, formula)
    return formula


@lru_cache(maxsize=4096)
def symbols_in(formula: str) -> tuple[str, ...]:
    """In order. x_k and x_0 are one symbol, `x_`; x and x* are two others. Bold type is passed over."""
    found = []
    for match in _SYMBOL.finditer(_NO_SYMBOL.sub(" ", plain_notation(formula))):
        if match["letter"]:
            accents = (ACCENT_OF.get(name, "") for name in re.findall("[a-z]+", match["marks"]))
            letter = match["letter"].removeprefix("\\").replace("varepsilon", "epsilon")
            ending = "*" if match["star"] else "_" if match["index"] else ""
            found.append("".join(f"{accent} " for accent in accents if accent) + letter + ending)
    return tuple(dict.fromkeys(found))


def symbols_of(clauses: Iterable[str]) -> set[str]:
    return {symbol for clause in clauses for formula in FORMULA.findall(clause) for symbol in symbols_in(formula)}


def indices_of(clauses: Iterable[str]) -> set[str]:
    """The letters that number terms."""
    scripts = (script for clause in clauses for script in _INDEX.findall(plain_notation(clause)))
    return {symbol for script in scripts for symbol in symbols_in(script[1:])} & set("ijklmnrstKNT")


def stem_of(symbol: str) -> str:
    return symbol.rstrip("*_").rpartition(" ")[2]


def bold_letters(clauses: Iterable[str]) -> set[str]:
    return {a or b for clause in clauses for a, b in _BOLD_LETTER.findall(plain_notation(clause))}


def with_bold_apart(clause: str, among: Iterable[str]) -> str:
    """The formula reader ignores type, so a bold letter that also occurs in plain type gets a mark."""
    formulas = [plain_notation(formula) for each in among for formula in FORMULA.findall(each)]
    in_plain_type = {stem_of(s) for formula in formulas for s in symbols_in(_BOLD_LETTER.sub(" ", formula))}

    def marked(match: re.Match[str]) -> str:
        letter = match[1] or match[2]
        if letter.removeprefix("\\") in in_plain_type:
            return rf"\check{{{letter}}}"
        before, after = clause[match.start() - 1 : match.start()], clause[match.end() : match.end() + 1]
        return " " * before.isalpha() + letter + " " * after.isalpha()

    return _BOLD_LETTER.sub(marked, clause)


def spelling_of(symbol: str) -> str:
    """For a message."""
    *accents, letter = symbol.rstrip("*_").split()
    spelt = letter if len(letter) == 1 else f"\\{letter}"
    for accent in accents:
        spelt = f"\\{'mathcal' if accent == 'cal' else accent}{{{spelt}}}"
    return f"${spelt}{ {'*': '^*', '_': '_k'}.get(symbol[-1], '') }$"
