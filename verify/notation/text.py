"""Terms as one line of plain text, for a terminal."""

from __future__ import annotations

import re
import unicodedata

from ..logic.statement import Statement
from ..logic.terms import Term
from .latex import GREEK, latex, latex_name

_SYMBOLS = {
    "le": "≤", "ge": "≥", "ne": "≠", "pi": "π", "ell": "ℓ", "nabla": "∇", "partial": "∂", "cdot": "·",
    "times": "×", "in": "∈", "to": "→", "sum": "Σ", "prod": "Π", "top": "⊤", "dagger": "†", "sim": "~",
    "infty": "∞", "dots": "…", "bmod": "mod", "cup": "∪", "mid": "|", "subseteq": "⊆", "int": "∫",
    "preceq": "⪯", "prec": "≺", "succeq": "⪰", "succ": "≻",
    "left": "", "right": "", "quad": "",
    "vartheta": "ϑ", "phi": "ϕ", "varphi": "φ", "varrho": "ϱ", "|": "‖", " ": " ", ",": " ", "\\": ";",
}  # fmt: skip
for _name in GREEK:
    _case = "CAPITAL" if _name[0].isupper() else "SMALL"
    _SYMBOLS[_name] = _SYMBOLS.get(_name) or unicodedata.lookup(
        f"GREEK {_case} LETTER {_name.upper().replace('LAMBDA', 'LAMDA')}"
    )
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "check": "\u030c", "dot": "\u0307"}
_WRAPPERS = ("text", "mathrm", "mathbf", "mathcal", "operatorname")


# While a formula is flattened, opening and closing bars differ, so that depth can be counted.
_OPENING = {"langle": "⟨", "lfloor": "⌊", "lceil": "⌈", "lvert": "\ue000", "lVert": "\ue001"}
_CLOSING = {"rangle": "⟩", "rfloor": "⌋", "rceil": "⌉", "rvert": "\ue002", "rVert": "\ue003"}
_OPENERS, _CLOSERS = "([{" + "".join(_OPENING.values()), ")]}" + "".join(_CLOSING.values())
_BARS = str.maketrans("\ue000\ue001\ue002\ue003", "|‖|‖")
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_ENDS_FRACTION = (
    "",
    *"+-},)]<>=&",
    r"\le",
    r"\ge",
    r"\ne",
    r"\right",
    r"\text",
    r"\end",
    "\\\\",
    *(f"\\{n}" for n in _CLOSING),
)


def text(term: Term, statement: Statement | None = None) -> str:
    return plain(latex(term, statement))


def plain_name(name: str, index: str = "") -> str:
    return plain(latex_name(name, index))


def plain(formula: str) -> str:
    """Flatten LaTeX that our own printer wrote, with brackets wherever two readings are possible."""
    flat = re.sub(r" +", " ", _Flattener(formula).group(""))
    return re.sub(f"(?<=[∇{re.escape(_OPENERS)}]) | (?=[{re.escape(_CLOSERS)}])", "", flat).translate(_BARS).strip()


class _Flattener:
    def __init__(self, formula: str) -> None:
        self.rest = re.findall(r"\\[a-zA-Z]+|\\.|.", formula)[::-1]

    def group(self, closer: str) -> str:
        pieces = []
        while self.rest and self.rest[-1] != closer:
            pieces.append(self.item())
        del self.rest[-1:]
        return "".join(pieces)

    def item(self) -> str:
        token = self.rest.pop()
        if token == "{":
            return self.group("}")
        if token in ("^", "_"):
            return _script(token, self.item().strip())
        if token[0] == "\\":
            return self.macro(token[1:])
        return ":" if token == "&" else token

    def macro(self, name: str) -> str:
        match name:
            case "frac":
                fraction = f"{_operand(self.item())}/{_operand(self.item())}"
                following = next((token for token in reversed(self.rest) if token != " "), "")
                return fraction if following in _ENDS_FRACTION else f"({fraction})"
            case "inf" | "sup" | "lim" if self.rest[-1:] == ["_"]:
                self.rest.pop()
                return f"{name}[{self.item()}]"
            case "sum" | "prod" | "min" | "max" | "int" if self.rest[-1:] == ["_"]:
                self.rest.pop()
                low, _, high = self.item(), self.rest.pop(), self.item()
                return f"{_SYMBOLS.get(name, name)}[{low}..{high}]"
            case "sqrt" if self.rest[-1] == "[":
                self.rest.pop()
                return f"root[{self.group(']')}]({self.item()})"
            case "sqrt":
                return f"sqrt({self.item()})"
            case "binom":
                return f"binom({self.item()}, {self.item()})"
            case "begin" | "end":
                self.item()
                return "{" if name == "begin" else "}"
            case "mathbb":
                return {"R": "ℝ", "Z": "ℤ"}.get(letter := self.item(), letter)
        if name in _ACCENTS:
            return self.item() + _ACCENTS[name]
        return self.item() if name in _WRAPPERS else (_SYMBOLS | _OPENING | _CLOSING).get(name, name)


def _script(sign: str, script: str) -> str:
    if script in ("*", "†", "⊤"):
        return script.replace("⊤", "ᵀ")
    if sign == "^" and re.fullmatch("-?[0-9]+", script):
        return script.translate(_RAISED)
    if re.fullmatch(r"[a-zA-Z0-9.]+|.", script):
        return sign + script
    return sign + "(" + re.sub(" ([+-]) ", r"\1", script) + ")"


def _operand(part: str) -> str:
    """A numerator or denominator, in brackets unless it is one unbroken piece."""
    depth, part = 0, part.strip().replace("∇ ", "∇")
    for character in part:
        depth += (character in _OPENERS) - (character in _CLOSERS)
        if depth == 0 and character in " +-/·^":
            return f"({part})"
    return part
