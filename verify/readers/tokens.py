"""Characters to tokens, dropping what only affects looks."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from ..logic.types import ClaimError
from . import vocabulary as known
from .decorations import undecorated
from .phrases import STRAY_WORDS
from .source import Formula

_SUPERSCRIPTS, _SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱᵏᵗˣ", "₀₁₂₃₄₅₆₇₈₉₊₋ₖₜₙᵢⱼ"
_OF_LAWS = ("d", "law", "dist", "st", "cx", "icx", "lr")  # as a note on a relation
_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_ARG_MIN = r"\\?arg(?:\\[,;!\s]|[\s~])*\\?min(?![a-zA-Z])"
_ARGMIN = rf"\\(?:operatorname\*?|mathrm|text|mathop)\s*\{{(?:\\rm\s)?{_ARG_MIN}\}}|{_ARG_MIN}"
_PIECE = re.compile(
    rf"""(?P<blank>[\s\u200b\u2061\u2062\ufeff]+|%[ \t]*\n)
    |(?P<argmin>{_ARGMIN}|\\underset\s*(?P<below>{_GROUP})\s*\{{\s*(?:{_ARGMIN})\s*\}})
    |(?P<dropped>\\(?:label|tag\*?|hspace\*?|color|textcolor)\s*{_GROUP})
    |(?P<annotated>\\(?:overset|underset|stackrel)\s*(?P<note>{_GROUP})\s*
        (?:\{{\s*(?P<relation>\\[a-z]+|[<>=])\s*\}}|(?=[<>=]|\\[lg]e)))
    |(?P<row>\\\\\*?\[\s*-?[0-9.]+\s*(?:pt|em|ex|mm|cm|in)\s*\])
    |(?P<size>\\(?:left|right|[bB]igg?[lrm]?)(?![a-zA-Z])\s*\.?)
    |(?P<environment>\\(?:begin|end)\s*\{{\s*(?P<name>[a-zA-Z]+)\*?\s*\}}
        (?:(?<=alignat\}})\{{[0-9]\}}|(?<=alignat\*\}})\{{[0-9]\}})?)
    |(?:\\text\s*\{{\s*)?(?:(?P<every>for\s+(?:all|every|each))|(?P<some>for\s+some|there\s+(?:exists|is))
        |(?P<such>such\s+that|s\.t\.))(?![a-zA-Z])(?:\s*\}})?
    |(?P<one>\\(?:mathbf|mathbbm?|mathds|boldsymbol|bm)\s*(?:\{{\s*[01]\s*\}}|[01])|\{{\\bf\s*1\}}|[𝟙𝟏])
    |(?P<word>\\(?:{"|".join(known.WORDS)}|mathbb)\*?\s*\{{(?P<text>[^{{}}\\$]*)\}}
        |\{{\\rm\s(?P<old>[a-zA-Z ]+)\}}|\\mathbb\s+(?P<bare>[A-Z]))
    |(?P<number>(?:[0-9]+(?:\{{,\}}[0-9]{{3}}(?![0-9]))*(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][+−-]?[0-9]+)?)
    |(?P<letters>log(?:2|10)(?=\()|[a-zA-Z]+)
    |(?P<script>[{_SUPERSCRIPTS}]+|[{_SUBSCRIPTS}]+)
    |(?P<star>(?<=[^\W\d_])(?:⋆|∗(?![\w(])|\*(?=\s*(?:[)\],<>=≤≥⟩]|\\[lg]eq?\b|\\r[a-zA-Z]{{4}}|$)|\s+[+−-])))
    |(?P<sign>\\not=|\\[a-zA-Z]+|\\.|\*\*|[<>=:]=|(?<=\s)!=|!=(?=\S)|=>|\.\.\.|.)""",
    re.VERBOSE | re.DOTALL,
)
_PROSE = "words cannot be read: put conditions under given, and definitions under where"
_SPACES = ("", "blank", "line", "thin", "wide")  # narrowest first


@dataclass(frozen=True)
class Token:
    type: str
    value: str
    position: int
    space: str = ""  # before it: one of _SPACES
    run: str = ""  # the adjacent letters that it is one of
    macro: bool = False


def scan(formula: Formula) -> Iterator[Token]:
    space, side = "", ""
    for match in _PIECE.finditer(undecorated(formula.text)):
        text, at = match[0], match.start()
        if gap := _space(match):
            space = max(space, gap, key=_SPACES.index)
        elif match["size"]:
            side = _side(text.strip())
        elif not (match["dropped"] or text in known.IGNORED):
            for kind, value in _meaning(formula, match):
                if side and (kind == "BAR" or text in ("<", ">")):
                    kind, value = side, value if kind == "BAR" else "dot"
                yield Token(kind, value, at, space, macro=text[0] == "\\")
                space, side = "", ""


def _space(match: re.Match[str]) -> str:
    if match[0] in known.WIDE_SPACES:
        return "wide"
    if match[0] in known.THIN_SPACES:
        return "thin"
    return "" if not match["blank"] else "line" if "\n" in match[0] else "blank"


def _side(size: str) -> str:
    """Whether a sizing macro says that its bracket opens or closes."""
    if re.fullmatch(r"\\(left|[bB]igg?l)", size):
        return "OPEN"
    return "CLOSE" if re.fullmatch(r"\\(right|[bB]igg?r)", size) else ""


def _meaning(formula: Formula, match: re.Match[str]) -> list[tuple[str, str]]:
    text, at = match[0], match.start()

    def refuse(problem: str) -> ClaimError:
        return formula.error(at, known.DECLINED.get(match["name"] or text, problem))

    if match["argmin"]:
        below = [("SUB", "_"), *((t.type, t.value) for t in scan(Formula(match["below"])))] if match["below"] else []
        return [("FUNC", "argmin"), *below]
    if match["every"] or match["some"] or match["such"]:
        return [known.SIGNS[r"\forall" if match["every"] else r"\exists" if match["some"] else ":"]]
    if match["one"]:
        return [("NUMBER", "0") if "0" in text else ("WORD", "one")]
    if match["row"] or match["star"]:
        return [("ROW", "row") if match["row"] else ("MARK", "star")]
    if match["annotated"]:
        if match["relation"] and known.SIGNS.get(match["relation"], ("",))[0] != "REL":
            raise refuse("only a relation can carry a note")
        if re.sub(r"\\[a-z]+|[{}\s.]", "", match["note"]).lower() in _OF_LAWS:
            raise refuse('this compares laws: write "X and Y are identically distributed", or compare their tails')
        return [known.SIGNS[match["relation"]]] if match["relation"] else []
    if (
        text == "!="
        and formula.text[at - 1 : at].strip()
        and not re.fullmatch(r"[^!\\(]*[a-zA-Z]!=[^!\\(]*", formula.text)
    ):
        raise refuse(r"!= is ambiguous here: write \ne, or put a space after the factorial")
    if match["environment"]:
        if match["name"] in ("cases", "dcases"):
            return [("BEGIN" if "begin" in text else "END", "cases")]
        if match["name"] in known.ENVIRONMENTS:
            return []
        raise refuse(f"unknown environment {match['name']}")
    if match["word"]:
        word = (match["text"] or match["old"] or match["bare"] or "").strip(" ,.")
        if "mathbb" in text:
            if word in known.BLACKBOARD:
                return [("WORD", known.BLACKBOARD[word])]
            raise formula.error(at, "only the sets R, N, Z and S are known")
        tokens = _word(formula, at, word)
        if word == "mod":
            return [("OP", "mod")]
        if tokens[:1] == [("NAME", word)] and " " in (match["text"] or "") and text.startswith(r"\text"):
            raise refuse(_PROSE)
        return tokens
    if match["number"]:
        return [("NUMBER", _number(formula, match))]
    if match["letters"]:
        if text in known.AVERAGES and re.match(r"\s*(?:[(\[]|\\left)", formula.text[match.end() :]):
            return [("WORD", known.AVERAGES[text])]
        return _word(formula, at, text) if text in ("and", "or") else [("LETTERS", text)]
    if match["script"]:
        inner = Formula(unicodedata.normalize("NFKC", text))
        script = ("SUP", "^") if text[0] in _SUPERSCRIPTS else ("SUB", "_")
        return [script, ("LBRACE", "{"), *((t.type, t.value) for t in scan(inner)), ("RBRACE", "}")]
    if text in known.SIGNS:
        return [known.SIGNS[text]]
    name = text.removeprefix("\\")
    if name in known.ACCENT_OF or name in known.FONTS:
        return [("ACCENT" if text[0] == "\\" else "COMBINING", known.ACCENT_OF.get(name, ""))]
    if text[0] == "\\":
        if name in known.LETTERS:
            return [("NAME", known.LETTERS[name])]
        if name in ("abs", "norm", "floor", "ceil"):
            return [("SQRT", name)]
        if function := known.FUNCTIONS.get(name) or known.OF_MATRICES.get(name):
            return [("FUNC", function)]
        raise refuse(f"unknown macro {text}: write out what it stands for")
    return [("STOP", ".")] if text == "." else _unicode(formula, at, text, refuse("unexpected character"))


def _word(formula: Formula, at: int, word: str) -> list[tuple[str, str]]:
    if word in ("and", "or"):
        return [("COMMA" if word == "and" else "OR", word)]
    if word in ("", "otherwise", "else", "if", "for", "when"):
        return [("OTHERWISE" if word in ("otherwise", "else") else "IF", word)] * bool(word)
    if function := known.FUNCTIONS.get(word) or known.OF_MATRICES.get(word):
        return [("FUNC", function)]
    if word in known.AVERAGES:
        return [("WORD", known.AVERAGES[word])]
    if not re.fullmatch("[a-zA-Z]+[0-9]*", word) or word in ("whenever", *STRAY_WORDS - {"max", "new", "true"}):
        raise formula.error(at, _PROSE)
    return [("NAME", word)]


def _number(formula: Formula, match: re.Match[str]) -> str:
    text = match[0].replace("{,}", "").replace("−", "-").lower()
    mantissa, _, power = text.partition("e")
    if re.search(r"[0-9],0[0-9]{2}$", formula.text[max(0, match.start() - 2) : match.end()]):
        raise formula.error(match.start() - 1, "write numbers without commas, as in 1000")
    if len(text) > 1000 or len(power) > 7:
        raise formula.error(match.start(), "this number is too long: at most 1000 digits, and 10^6 as an exponent")
    # In LaTeX, 3e-5 is as likely to hold the constant e. From a keyboard, only 2e-1 is.
    doubtful = "\\" in formula.text or power[1:] == "1"
    if doubtful and power[:1] in ("+", "-") and mantissa != "1" and "." not in mantissa and "e" in match[0]:
        choice = rf"{mantissa} \cdot 10^{{{power}}}, or {mantissa}e {power[0]} {power[1:]}"
        raise formula.error(match.start(), f"{text} is ambiguous: write {choice} for the constant e")
    return text


def _unicode(formula: Formula, at: int, text: str, unknown: ClaimError) -> list[tuple[str, str]]:
    if text in known.DECLINED:
        raise unknown
    if unicodedata.category(text) == "Cc":
        raise formula.error(at, "a control character: in TOML, put LaTeX in 'single quotes'")
    plain = unicodedata.normalize("NFKD", text)
    if fraction := re.fullmatch("([0-9]+)⁄([0-9]+)", plain):
        digits = [[("LBRACE", "{"), ("NUMBER", part), ("RBRACE", "}")] for part in fraction.groups()]
        return [("PAIR", "div"), *digits[0], *digits[1]]
    accents = [("COMBINING", known.ACCENT_OF[mark]) for mark in plain[1:] if mark in known.ACCENT_OF]
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(plain[0], ""))
    name = greek[2].lower().replace("lamda", "lambda") if greek else ""
    name = name.title() if greek and greek[1] == "CAPITAL" else name
    is_letter = unicodedata.category(text) in ("Ll", "Lu") and plain[0].isascii()
    if len(accents) == len(plain) - 1 and (name in known.LETTERS or is_letter):
        return [("NAME", name or plain[0]), *accents]
    raise unknown
