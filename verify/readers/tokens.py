"""Characters to tokens: drop what only affects looks, and settle what depends on the neighbours."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..language.terms import ClaimError
from . import vocabulary as known
from .source import DEEPEST_NESTING, LONGEST_FORMULA, Formula

_SUPERSCRIPTS, _SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱᵏᵗˣ", "₀₁₂₃₄₅₆₇₈₉₊₋ₖₜₙᵢⱼ"
_PIECE = re.compile(
    rf"""(?P<blank>[\s\u200b\u2061\u2062\ufeff]+|%[ \t]*\n)
    |(?P<dropped>\\(?:label|tag\*?|hspace\*?)\s*\{{[^{{}}]*\}})
    |(?P<size>\\(?:left|right|[bB]igg?[lrm]?)(?![a-zA-Z])\s*\.?)
    |(?P<environment>\\(?:begin|end)\s*\{{\s*(?P<name>[a-zA-Z]+)\*?\s*\}})
    |(?P<word>\\(?:{"|".join(known.WORDS)}|mathbb)\*?\s*\{{(?P<text>[^{{}}\\$]*)\}}|\{{\\rm\s(?P<old>[a-zA-Z ]+)\}}|\\mathbb\s+(?P<bare>[A-Z]))
    |(?P<number>(?:[0-9]+(?:\{{,\}}[0-9]{{3}}(?![0-9]))*(?:\.[0-9]+)?|\.[0-9]+)(?P<power>[eE][+−-]?[0-9]+(?![0-9.^]))?)
    |(?P<letters>log(?:2|10)(?=\()|[a-zA-Z]+)
    |(?P<script>[{_SUPERSCRIPTS}]+|[{_SUBSCRIPTS}]+)
    |(?P<sign>\\not=|\\[a-zA-Z]+|\\.|\*\*|[<>=:]=|(?<=\s)!=|!=(?=\S)|=>|\.\.\.|.)""",
    re.VERBOSE | re.DOTALL,
)
_ENDS_OPERAND = ("NUMBER", "NAME", "LETTERS", "CLOSE", "RBRACE", "BANG", "MARK", "END", "STAR")
_OPENERS, _CLOSERS = ("OPEN", "LBRACE", "BEGIN"), ("CLOSE", "RBRACE", "END")
_SUBSCRIPT_WORDS = ("min", "max", "star", "opt", "hat", "bar", "avg", "inf", "sup", "init")


@dataclass(frozen=True)
class Token:
    type: str
    value: str
    position: int
    space: str = ""  # before it: "", "blank", "thin" or "wide"
    run: str = ""  # the adjacent letters that it is one of
    macro: bool = False


def tokenize(formula: Formula, declared: frozenset[str] = frozenset()) -> list[Token]:
    """`declared` holds the names of several letters that the claim has introduced."""
    if len(formula.text) > LONGEST_FORMULA:
        raise formula.error(0, f"a formula may have {LONGEST_FORMULA} characters; name its parts under where")
    tokens = _settle_brackets(formula, list(_scan(formula)))
    while tokens and tokens[-1].type in ("COMMA", "STOP"):
        tokens.pop()
    return _Shaper(formula, tokens, declared).run()


def _scan(formula: Formula) -> Iterator[Token]:
    space, side = "", ""
    for match in _PIECE.finditer(formula.text):
        text, at = match[0], match.start()
        if match["blank"] or text in known.THIN_SPACES or text in (r"\quad", r"\qquad"):
            kind = "wide" if "quad" in text else "thin" if text in known.THIN_SPACES else "blank"
            space = max(space, kind, key=["", "blank", "thin", "wide"].index)
        elif match["size"]:
            opens, closes = (
                re.fullmatch(rf"\\({word}|[bB]igg?{word[0]})\s*", text) for word in ("left", "right")
            )
            side = "OPEN" if opens else "CLOSE" if closes else ""
        elif not (match["dropped"] or text in known.IGNORED):
            for kind, value in _meaning(formula, match):
                yield Token(side if kind == "BAR" and side else kind, value, at, space, macro=text[0] == "\\")
                space, side = "", ""


def _meaning(formula: Formula, match: re.Match[str]) -> list[tuple[str, str]]:
    text, at = match[0], match.start()

    def refuse(problem: str) -> ClaimError:
        return formula.error(at, known.DECLINED.get(match["name"] or text, problem))

    if match["environment"]:
        if match["name"] in ("cases", "dcases"):
            return [("BEGIN" if "begin" in text else "END", "cases")]
        if match["name"] in known.ENVIRONMENTS:
            return []
        raise refuse(f"unknown environment {match['name']}")
    if match["word"]:
        word = (match["text"] or match["old"] or match["bare"] or "").strip(" ,.")
        if "mathbb" in text:
            if word in ("R", "N", "Z"):
                return [("WORD", word)]
            raise formula.error(at, known.DECLINED.get(word, "only the sets R, N and Z are known"))
        return _word(formula, at, word)
    if match["number"]:
        return [("NUMBER", _number(formula, match))]
    if match["letters"]:
        return _word(formula, at, text) if text in ("and", "or") else [("LETTERS", text)]
    if match["script"]:
        inner = Formula(unicodedata.normalize("NFKC", text))
        script = ("SUP", "^") if text[0] in _SUPERSCRIPTS else ("SUB", "_")
        return [script, ("LBRACE", "{"), *((t.type, t.value) for t in _scan(inner)), ("RBRACE", "}")]
    if text in known.SIGNS:
        return [known.SIGNS[text]]
    name = text.removeprefix("\\")
    if name in known.ACCENT_OF or name in known.FONTS:
        return [("ACCENT" if text[0] == "\\" else "COMBINING", known.ACCENT_OF.get(name, ""))]
    if text[0] == "\\":
        if name in known.LETTERS:
            return [("NAME", known.LETTERS[name])]
        if name in known.FUNCTIONS and name not in ("abs", "norm", "floor", "ceil"):
            return [("FUNC", known.FUNCTIONS[name])]
        if name in ("abs", "norm", "floor", "ceil"):
            return [("SQRT", name)]
        raise refuse(f"unknown macro {text}: write out what it stands for")
    return [("STOP", ".")] if text == "." else _unicode(formula, at, text, refuse("unexpected character"))


def _word(formula: Formula, at: int, word: str) -> list[tuple[str, str]]:
    if word in ("and", "or"):
        return [("COMMA" if word == "and" else "OR", word)]
    if word in ("", "otherwise", "else", "if", "for", "when"):
        return [("OTHERWISE" if word in ("otherwise", "else") else "IF", word)] * bool(word)
    if word in known.FUNCTIONS:
        return [("FUNC", known.FUNCTIONS[word])]
    if word in ("Var", "Pr", "tr", "Tr"):
        raise formula.error(at, known.DECLINED[word])
    if not re.fullmatch("[a-zA-Z]+[0-9]*", word) or word in ("where", "with", "whenever", "all"):
        raise formula.error(
            at, "words cannot be read: put conditions under given, and definitions under where"
        )
    return [("NAME", word)]


def _number(formula: Formula, match: re.Match[str]) -> str:
    text = match[0].replace("{,}", "").replace("−", "-").lower()
    mantissa, _, power = text.partition("e")
    if len(text) > 1000 or len(power) > 7:
        raise formula.error(
            match.start(), "this number is too long: at most 1000 digits, and 10^6 as an exponent"
        )
    if power[:1] in ("+", "-") and mantissa != "1" and "." not in mantissa and "e" in match[0]:
        choice = rf"write {mantissa} \cdot 10^{{{power}}}, or {mantissa}e {power[0]} {power[1:]} for the constant e"
        raise formula.error(match.start(), f"{text} is ambiguous: {choice}")
    return text


def _unicode(formula: Formula, at: int, text: str, unknown: ClaimError) -> list[tuple[str, str]]:
    if unicodedata.category(text) == "Cc":
        raise formula.error(at, "a control character: in TOML, put LaTeX in 'single quotes'")
    if text in known.DECLINED:
        raise unknown
    if text == "ℓ":
        return [("NAME", "ell")]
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


def _settle_brackets(formula: Formula, tokens: list[Token]) -> list[Token]:
    """Decide which bars open and which close, and keep & and \\\\ only inside cases."""
    kept: list[Token] = []
    open_ones: list[Token] = []
    broken = False
    for token in tokens:
        in_cases = any(opener.type == "BEGIN" for opener in open_ones)
        if token.type in ("ROW", "COLUMN") and not in_cases:
            broken |= token.type == "ROW"
            continue
        if token.type == "IF":
            if not in_cases:
                raise formula.error(token.position, known.DECLINED[r"\forall"])
            if kept[-1].type == "COLUMN":
                continue
            token = replace(token, type="COLUMN")
        if token.type in ("ROW", "COLUMN", "END"):
            while kept and kept[-1].type in ("COMMA", "STOP", "ROW"):
                kept.pop()
        if token.type == "BAR":
            starred = [t.type for t in kept[-2:]] in (["SUP", "OP"], ["SUB", "OP"])
            closes = (
                open_ones
                and open_ones[-1].value == token.value
                and (kept[-1].type in _ENDS_OPERAND or starred)
            )
            token = replace(token, type="CLOSE" if closes else "OPEN")
        if token.type in _OPENERS:
            open_ones.append(token)
            if len(open_ones) > DEEPEST_NESTING:
                raise formula.error(token.position, f"brackets may nest {DEEPEST_NESTING} deep")
        elif token.type in _CLOSERS:
            if not open_ones or _OPENERS.index(open_ones.pop().type) != _CLOSERS.index(token.type):
                raise formula.error(token.position, "this bracket closes nothing that is open")
        kept.append(replace(token, space="wide") if broken else token)
        broken = False
    if open_ones:
        advice = r"; write nested bars as \left| and \right|" * (open_ones[-1].value == "abs")
        raise formula.error(open_ones[-1].position, f"this bracket is never closed{advice}")
    return kept


class _Shaper:
    """Puts every argument of a macro or script in braces, and splits runs of letters into names."""

    def __init__(self, formula: Formula, tokens: list[Token], declared: frozenset[str]) -> None:
        self.formula, self.rest, self.declared = formula, tokens[::-1], declared
        self.depth = 0

    def run(self) -> list[Token]:
        out: list[Token] = []
        while self.rest:
            out += self._next(out[-1] if out else None)
        return out

    def _peek(self, ahead: int = 1) -> Token:
        return self.rest[-ahead] if len(self.rest) >= ahead else Token("", "", len(self.formula.text))

    def _next(self, before: Token | None = None) -> list[Token]:
        self.depth += 1
        if self.depth > 3 * DEEPEST_NESTING:
            raise self.formula.error(self._peek().position, f"a formula may nest {DEEPEST_NESTING} deep")
        shaped = self._shape(self.rest.pop(), before)
        self.depth -= 1
        return shaped

    def _shape(self, token: Token, before: Token | None) -> list[Token]:
        match token.type:
            case "LETTERS":
                self.rest += self._split(token)[::-1]
                return self._next()
            case "NAME" if self._peek().type == "COMBINING":
                return [replace(token, value=token.value + self.rest.pop().value)]
            case "ACCENT":
                inner = self._argument(token)[1:-1]
                if inner[0].type != "NAME":
                    raise self.formula.error(
                        token.position, "an accent or font goes on one letter, as in \\hat{x}"
                    )
                return [
                    replace(inner[0], value=inner[0].value + token.value, space=token.space, run=""),
                    *inner[1:],
                ]
            case "PAIR":
                return [token, *self._argument(token, digit=True), *self._argument(token, digit=True)]
            case "SQRT" if self._peek().value == "[":
                degree = self._braced(self._next()[1:-1])
                return [replace(token, type="PAIR", value="nth_root"), *self._argument(token), *degree]
            case "SQRT" if self._peek().value == "(":
                return [token, *self._braced(self._next())]
            case "SQRT":
                return [token, *self._argument(token)]
            case "SUP" | "SUB":
                return self._script(token, before)
            case "STOP" | "STAR" | "COMBINING":
                raise self.formula.error(token.position, "unexpected character")
        group = [token]
        while token.type in _OPENERS and self._peek().type not in _CLOSERS:
            group += self._next(group[-1])
        return [*group, self.rest.pop()] if token.type in _OPENERS else group

    def _split(self, token: Token) -> list[Token]:
        text = token.value
        if text in self.declared:
            return [replace(token, type="NAME")]
        if text in known.FUNCTIONS:
            return [replace(token, type="FUNC", value=known.FUNCTIONS[text])]
        if name := known.LETTERS.get(text) or known.ABBREVIATIONS.get(text):
            return [replace(token, type="NAME", value=name)]
        if text in ("inf", "infinity", "oo", "in"):
            return [
                replace(
                    token, type="REL" if text == "in" else "WORD", value="in" if text == "in" else "infinity"
                )
            ]
        if text in ("for", "all", "where", "if", "when", "with", "then", "mod", "sum", "prod"):
            raise self.formula.error(token.position, f"the word {text!r} cannot be read here")
        hidden = [word for word in (*known.FUNCTIONS, *known.LETTERS, *self.declared) if word in text]
        hidden = [word for word in hidden if len(word) > 2 or word in self.declared or text.endswith("ln")]
        if hidden and len(text) > 1:
            word = max(hidden, key=len)
            raise self.formula.error(token.position, f"{text} is ambiguous: put a space or * around {word}")
        return [
            Token("NAME", letter, token.position + n, "" if n else token.space, text)
            for n, letter in enumerate(text)
        ]

    def _braced(self, tokens: list[Token]) -> list[Token]:
        at = tokens[0].position if tokens else self._peek().position
        return [Token("LBRACE", "", at), *tokens, Token("RBRACE", "", at)]

    def _argument(self, owner: Token, digit: bool = False) -> list[Token]:
        token = self._peek()
        if token.type == "LBRACE":
            return self._next()
        if token.type == "NUMBER" and digit and len(token.value) > 1:
            if not token.value[:2].isdigit():
                raise self.formula.error(
                    token.position, "put braces around the numerator and the denominator"
                )
            self.rest[-1] = replace(token, value=token.value[1:], position=token.position + 1, space="")
            return self._braced([replace(token, value=token.value[0])])
        if token.type not in ("NUMBER", "NAME", "LETTERS", "ACCENT", "PAIR", "SQRT", "WORD"):
            raise self.formula.error(token.position, "an argument in braces is missing here")
        shaped = self._next()
        if shaped[0].type == "FUNC":
            raise self.formula.error(token.position, "put braces around the whole argument")
        return self._braced(shaped)

    def _script(self, token: Token, before: Token | None) -> list[Token]:
        if mark := self._mark(token):
            return [replace(token, type="MARK", value=mark)]
        first = self._peek()
        if token.type == "SUB":
            if first.type == "LETTERS" and len(first.value) > 2 and first.value not in known.LETTERS:
                raise self.formula.error(
                    first.position, f"write _{{\\text{{{first.value}}}}} for a name, or braces"
                )
            return [token, *self._argument(token)]
        sign = [self.rest.pop()] if first.type == "SIGN" else []
        if self._peek().value == "(":
            exponent = self._next()
        elif token.value == "**" and self._peek().type in ("LETTERS", "NAME"):
            exponent = self._next()
            while self._peek().type == "SUB" or (exponent[-1].type == "FUNC" and self._peek().value == "("):
                exponent += self._next()
        else:
            exponent = self._argument(token)
        after = self._peek()
        runs_on = (
            after.type in ("NAME", "LETTERS", "NUMBER", "OPEN") and not after.space and first.type != "LBRACE"
        )
        on_e = before is not None and before.value == "e" and first.type == "NUMBER" and after.type != "OPEN"
        half = first.type == "NUMBER" and first.value == "1" and after.value == "/"
        if half or (runs_on and (sign or on_e or token.value == "**")):
            raise self.formula.error(
                first.position, "it is unclear where this exponent ends: put it in braces"
            )
        return [token, *(self._braced(sign + exponent) if sign or exponent[0].type != "LBRACE" else exponent)]

    def _mark(self, script: Token) -> str:
        """A script that is part of a name, as in x^* or λ_{\\max}, or that picks a set, as in ℝ_+."""
        braced, length = self._peek().type == "LBRACE", 1
        if braced:
            length = next((n for n in (1, 2) if self._peek(n + 2).type == "RBRACE"), 0)
        inner = [self._peek(n + 1 + braced) for n in range(length)]
        text = "".join(token.value for token in inner)
        marks = {
            "*": "star",
            "+": "plus",
            "++": "positive",
            "gt0": "positive",
            "ge0": "plus",
            "ge1": "positive",
        }
        mark = marks.get(text, text if inner and inner[0].type == "STAR" else "")
        if script.type == "SUB" and text in _SUBSCRIPT_WORDS and len(inner) == 1:
            mark = text
        if script.value == "**" or not mark:
            return ""
        del self.rest[-(length + 2 * braced) :]
        return mark
