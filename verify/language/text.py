"""Terms as one line of plain text, for a terminal."""

from __future__ import annotations

import re
import unicodedata

from .latex import GREEK, latex
from .statement import Statement
from .terms import Term

_SYMBOLS = {
    "le": "≤", "ge": "≥", "ne": "≠", "pi": "π", "ell": "ℓ", "nabla": "∇", "partial": "∂", "cdot": "·",
    "times": "×", "in": "∈", "to": "→", "sum": "Σ", "prod": "Π", "top": "T", "dagger": "†", "sim": "~",
    "langle": "⟨", "rangle": "⟩", "lvert": "|", "rvert": "|", "lVert": "‖", "rVert": "‖", "infty": "∞",
    "lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈", "rceil": "⌉", "left": "", "right": "", "quad": "",
    "vartheta": "ϑ", "varphi": "ϕ", "varrho": "ϱ", "|": "‖", " ": " ", ",": " ", "\\": ";",
}  # fmt: skip
for _name in GREEK:
    _case = "CAPITAL" if _name[0].isupper() else "SMALL"
    _SYMBOLS[_name] = _SYMBOLS.get(_name) or unicodedata.lookup(
        f"GREEK {_case} LETTER {_name.upper().replace('LAMBDA', 'LAMDA')}"
    )
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "check": "\u030c", "dot": "\u0307"}
_WRAPPERS = ("text", "mathrm", "mathbf", "mathcal", "operatorname")


def text(term: Term, statement: Statement | None = None) -> str:
    return plain(latex(term, statement))


def plain(formula: str) -> str:
    """Flatten LaTeX that our own printer wrote."""
    tokens = re.findall(r"\\[a-zA-Z]+|\\.|.", formula)[::-1]

    def group(closer: str = "}") -> str:
        out = ""
        while tokens and tokens[-1] != closer:
            out += item()
        del tokens[-1:]
        return out

    def item() -> str:
        token = tokens.pop()
        name = token[1:]
        if token == "{":
            return group()
        if token in "^_":
            script = item().strip()
            return script if script in ("*", "†") else token + _tight(script).replace(" ", "")
        if token[0] != "\\":
            return ":" if token == "&" else token
        if name == "frac":
            fraction = f"{_tight(item())}/{_tight(item())}"
            following = "".join(tokens[::-1][:2]).strip()
            alone = not following or following[0] in "+-},)<>=" or following in (r"\le", r"\ge", r"\right")
            return fraction if alone or following.startswith(r"\right") else f"({fraction})"
        if name == "sqrt":
            degree = tokens.pop() and group("]") if tokens[-1] == "[" else ""
            return f"root{degree}({item()})" if degree else f"sqrt({item()})"
        if name == "binom":
            return f"binom({item()}, {item()})"
        if name in ("begin", "end"):
            return item() and ("{" if name == "begin" else "}")
        if name == "mathbb":
            return {"R": "ℝ", "Z": "ℤ"}.get(letter := item(), letter)
        if name == "boxed":
            return f"«{item()}»"
        if name in _ACCENTS:
            return item() + _ACCENTS[name]
        return item() if name in _WRAPPERS else _SYMBOLS.get(name, name)

    flat = re.sub(r"([⟨⌊⌈]) | ([⟩⌋⌉])|(?<=∇) ", r"\1\2", re.sub(r" +", " ", _hug(group(""), formula)))
    return flat.strip()


def _hug(flat: str, formula: str) -> str:
    """Drop the spaces that only separated a bar's macro from its content."""
    bars = iter(re.findall(r"\\([lr])[vV]ert|\\\|", formula))

    def hugged(match: re.Match[str]) -> str:
        side = next(bars, "")
        return match[0].rstrip() if side == "l" else match[0].lstrip() if side == "r" else match[0]

    return re.sub(r" ?[|‖](?: (?![|‖]))?", hugged, flat)


def _tight(part: str) -> str:
    part = part.strip()
    simple = re.fullmatch(r"[^ +\-/·()]+|\w+\([^()]*\)|\([^()]*\)|[+-]|‖ [^‖]* ‖(\^\w)?", part)
    return part if simple else f"({part})"
