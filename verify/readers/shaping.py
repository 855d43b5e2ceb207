"""Settle what depends on a token's neighbours: which bars open, and where arguments and names end."""

from __future__ import annotations

from dataclasses import replace

from . import vocabulary as known
from .differentials import with_integrands
from .phrases import STRAY_WORDS
from .source import DEEPEST_NESTING, LONGEST_FORMULA, Formula
from .tokens import Token, scan
from .vocabulary import CLOSERS, OPENERS

_ENDS_OPERAND = ("NUMBER", "NAME", "LETTERS", "CLOSE", "RBRACE", "BANG", "MARK", "END", "STAR", "COMBINING")
_SUBSCRIPT_WORDS = ("min", "max", "star", "opt", "hat", "bar", "avg", "inf", "sup", "init")
_TYPED_WORDS = {
    "in": ("REL", "in"),
    "mod": ("OP", "mod"),
    **dict.fromkeys(("inf", "infinity", "oo"), ("WORD", "infinity")),
    **dict.fromkeys(("grad", "nabla"), ("WORD", "nabla")),
}
_NESTED_BARS = r"write nested bars as \left| and \right|"


def tokenize(formula: Formula, declared: frozenset[str] = frozenset()) -> list[Token]:
    """`declared` holds the names of several characters that the claim has introduced."""
    if len(formula.text) > LONGEST_FORMULA:
        raise formula.error(0, f"a formula may have {LONGEST_FORMULA} characters; name its parts under where")
    tokens = _settle_brackets(formula, list(scan(formula)))
    while tokens and tokens[-1].type in ("COMMA", "STOP"):
        tokens.pop()
    _refuse_two_fonts(formula, tokens)
    return with_integrands(formula, _Shaper(formula, tokens, declared).run())


def doubtful_bars(formula: Formula) -> list[int]:
    """The places of the double bars that stand between two operands, and so could open or close."""
    tokens = list(scan(formula))
    return [
        token.position
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if (token.type, token.value) == ("BAR", "norm")
        and before.type in _ENDS_OPERAND
        and after.type in ("NAME", "LETTERS", "NUMBER", "ACCENT", "PAIR", "SQRT", "WORD", "OPEN", "LBRACE")
    ]


def _refuse_two_fonts(formula: Formula, tokens: list[Token]) -> None:
    """Fonts are dropped, which would merge a bold x with a plain one."""
    bold: dict[str, Token] = {}
    light: set[str] = set()
    for n, token in enumerate(tokens):
        before = [t for t in tokens[max(0, n - 2) : n] if t.type != "LBRACE"][-1:]
        if token.type in ("NAME", "LETTERS"):
            if before and (before[0].type, before[0].value) == ("ACCENT", ""):
                bold[token.value] = token
            else:
                light.add(token.value)
    for name in sorted(light & set(bold)):
        raise formula.error(bold[name].position, f"{name} occurs in two fonts: use one, or rename one of the two")


def _settle_brackets(formula: Formula, tokens: list[Token]) -> list[Token]:
    """Decide which bars open and which close, and keep & and \\\\ only inside cases."""
    kept: list[Token] = []
    open_ones: list[Token] = []
    broken = False
    for n, token in enumerate(tokens):
        in_cases = any(opener.type == "BEGIN" for opener in open_ones)
        if token.type in ("ROW", "COLUMN") and not in_cases:
            broken |= token.type == "ROW"
            continue
        if token.type == "IF":
            if not in_cases:
                raise formula.error(token.position, known.DECLINED[r"\implies"])
            if kept[-1].type == "COLUMN":
                continue
            token = replace(token, type="COLUMN")
        if token.type in ("ROW", "COLUMN", "END"):
            while kept and kept[-1].type in ("COMMA", "STOP", "ROW"):
                kept.pop()
        if (token.type, token.value) == ("BAR", "abs") and _conditions(tokens, n, kept, open_ones):
            token = replace(token, type="COMMA", value="given")
        if (token.type, token.value) == ("COMMA", "given") and not _is_in_a_mean(kept, open_ones):
            raise formula.error(token.position, r"\mid can only stand in \mathbb{E}[… \mid …]")
        if token.type == "QUANTIFIER" or token.value == "such that":
            if not _is_in_a_mean(kept, open_ones[-1:]) and not _is_in_a_mean(kept, open_ones[:-1]):
                raise formula.error(token.position, known.DECLINED[r"\forall"])
            if token.type == "QUANTIFIER":  # it is a clause of its own
                comma = replace(token, type="COMMA", value="for")
                kept += [comma] * (kept[-1].type not in ("COMMA", "OPEN")) + [replace(token, type="WORD")]
                token = comma
        if token.type == "BAR":
            closes = _closes(token, kept, open_ones) and token.position not in formula.opens
            token = replace(token, type="CLOSE" if closes else "OPEN")
            # |2|x|-1| would come out as |2| x |-1|.
            follows = [t.type for t in tokens[n + 1 : n + 2]] == ["SIGN"]
            paired = any(t.type == "CLOSE" and t.value == token.value for t in kept)
            if token.type == "OPEN" and follows and paired and kept[-1].type in ("NAME", "LETTERS", "NUMBER"):
                raise formula.error(token.position, f"these bars pair up in two ways: {_NESTED_BARS}")
        if token.type in OPENERS:
            open_ones.append(token)
            if len(open_ones) > DEEPEST_NESTING:
                raise formula.error(token.position, f"brackets may nest {DEEPEST_NESTING} deep")
        elif token.type in CLOSERS:
            opener = open_ones.pop().type if open_ones else ""
            if opener != OPENERS[CLOSERS.index(token.type)]:
                raise formula.error(token.position, "this bracket closes nothing that is open")
        kept.append(replace(token, space="wide") if broken else token)
        broken = False
    if open_ones:
        advice = f"; {_NESTED_BARS}" * (open_ones[-1].value == "abs")
        raise formula.error(open_ones[-1].position, f"this bracket is never closed{advice}")
    return kept


def _is_in_a_mean(kept: list[Token], open_ones: list[Token]) -> bool:
    before = [token for token in kept if open_ones and token.position < open_ones[-1].position]
    if not before or open_ones[-1].value not in ("[", "(", "set"):
        return False
    is_another = before[-1].type == "WORD" and before[-1].value in ("one", *known.AVERAGES.values())
    return is_another or any(token.value == "mean" for token in before[-6:])


def _conditions(tokens: list[Token], bar: int, kept: list[Token], open_ones: list[Token]) -> bool:
    """Whether a single bar stands for "given", as it does if it has no partner within its expectation."""
    depth, partners = 0, 0
    for token in tokens[bar + 1 :]:
        depth += (token.type in OPENERS) - (token.type in CLOSERS)
        if depth < 0:
            break
        partners += not depth and (token.type, token.value) == ("BAR", "abs")
    return _is_in_a_mean(kept, open_ones) and not partners


def _closes(bar: Token, kept: list[Token], open_ones: list[Token]) -> bool:
    if not open_ones or open_ones[-1].value != bar.value:
        return False
    return kept[-1].type in _ENDS_OPERAND or [t.type for t in kept[-2:]] in (["SUP", "OP"], ["SUB", "OP"])


class _Shaper:
    """Puts every argument of a macro or script in braces, and splits runs of letters into names."""

    def __init__(self, formula: Formula, tokens: list[Token], declared: frozenset[str]) -> None:
        self.formula, self.rest, self.declared = formula, tokens[::-1], declared
        self.depth = 0
        # Those that stand alone, and not as the index of another.
        pairs = zip([None, *tokens], tokens, strict=False)
        self.single_letters = {
            t.value for before, t in pairs if t.type == "LETTERS" and not (before and before.type == "SUB")
        }

    def run(self) -> list[Token]:
        out: list[Token] = []
        while self.rest:
            out += self._item(out[-1] if out else None)
        return out

    def _item(self, before: Token | None) -> list[Token]:
        """Braces around one name change nothing, so that {g}_k is g_k."""
        shaped = self._next(before)
        inner = shaped[1:-1] if shaped[0].type == "LBRACE" and (before is None or before.type != "FUNC") else []
        if inner and inner[0].type == "NAME" and all(token.type == "MARK" for token in inner[1:]):
            return [replace(inner[0], space=shaped[0].space), *inner[1:]]
        return shaped

    def _peek(self, ahead: int = 1) -> Token:
        return self.rest[-ahead] if len(self.rest) >= ahead else Token("", "", len(self.formula.text))

    def _opens(self, bracket: str) -> bool:
        return (self._peek().type, self._peek().value) == ("OPEN", bracket)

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
                return self._accented(token)
            case "PAIR":
                return [token, *self._argument(digit=True), *self._argument(digit=True)]
            case "SQRT" if self._opens("["):
                degree = self._braced(self._next()[1:-1])
                return [replace(token, type="PAIR", value="nth_root"), *self._argument(), *degree]
            case "SQRT" if self._opens("("):
                return [token, *self._braced(self._next())]
            case "SQRT":
                return [token, *self._argument()]
            case "SUP" | "SUB":
                return self._script(token, before)
            case "STOP" | "STAR" | "COMBINING":
                raise self.formula.error(token.position, "unexpected character")
        group = [token]
        while token.type in OPENERS and self._peek().type not in CLOSERS:
            group += self._item(group[-1])
        return [*group, self.rest.pop()] if token.type in OPENERS else group

    def _accented(self, accent: Token) -> list[Token]:
        letter, *scripts = self._argument()[1:-1] or [accent]
        depth = 0
        for token in scripts:
            depth += (token.type == "LBRACE") - (token.type == "RBRACE")
            if not depth and token.type not in ("SUB", "SUP", "MARK", "RBRACE"):
                letter = accent
        if letter.type != "NAME":
            raise self.formula.error(accent.position, "an accent or font goes on one letter, as in \\hat{x}")
        return [replace(letter, value=letter.value + accent.value, space=accent.space, run=""), *scripts]

    def _split(self, token: Token) -> list[Token]:
        text, digits = token.value, self._peek()
        if digits.type == "NUMBER" and not digits.space and text + digits.value in self.declared:
            return [replace(token, type="NAME", value=text + self.rest.pop().value)]
        if text in self.declared:
            return [replace(token, type="NAME")]
        if text in known.FUNCTIONS:
            return [replace(token, type="FUNC", value=known.FUNCTIONS[text])]
        if text in known.OF_MATRICES and self._opens("(") and (len(text) > 2 or self._peek(2).value[:1].isupper()):
            return [replace(token, type="FUNC", value=known.OF_MATRICES[text])]
        if text in ("mu", "nu", "xi") and set(text) <= self.single_letters:
            advice = f"write \\{text} for the Greek letter, or {' '.join(text)} for the product"
            raise self.formula.error(token.position, f"{text} is ambiguous beside {text[0]} and {text[1]}: {advice}")
        if name := known.LETTERS.get(text) or known.ABBREVIATIONS.get(text):
            return [replace(token, type="NAME", value=name)]
        if text in _TYPED_WORDS:
            return [replace(token, type=_TYPED_WORDS[text][0], value=_TYPED_WORDS[text][1])]
        word = text.lower() if text.istitle() and (len(text) > 2 or text == "If") else text
        if text in ("sum", "prod") or (word in STRAY_WORDS and (len(text) > 2 or word == "if" or token.space)):
            raise self.formula.error(token.position, f"the word {text!r} cannot be read here")
        hidden = [word for word in (*known.FUNCTIONS, *known.LETTERS, *self.declared) if word in text]
        hidden = [word for word in hidden if len(word) > 2 or word in self.declared or text.endswith("ln")]
        if hidden and len(text) > 1:
            word = max(hidden, key=len)
            raise self.formula.error(token.position, f"{text} is ambiguous: put a space or * around {word}")
        return [
            Token("NAME", letter, token.position + n, "" if n else token.space, text) for n, letter in enumerate(text)
        ]

    def _braced(self, tokens: list[Token]) -> list[Token]:
        at = tokens[0].position if tokens else self._peek().position
        return [Token("LBRACE", "", at), *tokens, Token("RBRACE", "", at)]

    def _argument(self, digit: bool = False) -> list[Token]:
        token = self._peek()
        if token.type == "LBRACE":
            return self._next()
        if token.type == "NUMBER" and digit and len(token.value) > 1:
            if not token.value[:2].isdigit():
                raise self.formula.error(token.position, "put braces around the numerator and the denominator")
            self.rest[-1] = replace(token, value=token.value[1:], position=token.position + 1, space="")
            return self._braced([replace(token, value=token.value[0])])
        if token.type not in ("NUMBER", "NAME", "LETTERS", "ACCENT", "PAIR", "SQRT", "WORD"):
            raise self.formula.error(token.position, "an argument in braces is missing here")
        shaped = self._next()
        if shaped[0].type == "FUNC":
            raise self.formula.error(token.position, "put braces around the whole argument")
        return self._braced(shaped)

    def _script(self, token: Token, before: Token | None) -> list[Token]:
        if mark := self._mark(token, before):
            return [replace(token, type="MARK", value=mark)]
        first = self._peek()
        if token.type == "SUB":
            if first.type == "LETTERS" and len(first.value) > 2 and first.value not in known.LETTERS:
                raise self.formula.error(first.position, f"write _{{\\text{{{first.value}}}}} for a name, or braces")
            if first.type == "LETTERS" and first.value in ("ij", "ji", "ik", "jk"):
                raise self.formula.error(first.position, "it is unclear where this subscript ends: put it in braces")
            return [token, *self._argument()]
        sign = [self.rest.pop()] if first.type == "SIGN" else []
        if self._opens("("):
            exponent = self._next()
        elif token.value == "**" and self._peek().type in ("LETTERS", "NAME"):
            exponent = self._next()
            while self._peek().type == "SUB" or (exponent[-1].type == "FUNC" and self._opens("(")):
                exponent += self._next()
        else:
            exponent = self._argument()
        after = self._peek()
        runs_on = after.type in ("NAME", "LETTERS", "NUMBER", "OPEN") and not after.space and first.type != "LBRACE"
        # TeX reads e^2x as e^2 x, and a keyboard user means e^{2x}. Both agree on x^2y.
        on_constant = before is not None and (before.value == "e" or before.type == "NUMBER")
        merges = (
            on_constant
            and after.type != "OPEN"
            and (first.type == "NUMBER" or (before and before.value == "e" and after.run))
        )
        divides = after.value == "/" and not after.space and (sign or (first.type, first.value) == ("NUMBER", "1"))
        if divides or (runs_on and (sign or merges or token.value == "**")):
            raise self.formula.error(first.position, "it is unclear where this exponent ends: put it in braces")
        return [token, *(self._braced(sign + exponent) if sign or exponent[0].type != "LBRACE" else exponent)]

    def _mark(self, script: Token, before: Token | None) -> str:
        """A script that is part of a name, as in x^* or λ_{\\max}, or that picks a set, as in ℝ_+."""
        braced, length = self._peek().type == "LBRACE", 1
        if braced:
            length = next((n for n in (1, 2) if self._peek(n + 2).type == "RBRACE"), 0)
        inner = [self._peek(n + 1 + braced) for n in range(length)]
        text = "".join(token.value for token in inner)
        mark = {"*": "star", "+": "plus", "++": "gt0", "-top": "-top"}.get(text, "")
        if (script.type, text) == ("SUB", "trace") and before is not None and before.type == "CLOSE":
            mark = text
        if [token.type for token in inner] in (["STAR"], ["REL", "NUMBER"]):
            mark = text
        if text == "-" and (braced or self._peek(2).type in ("", *CLOSERS)):
            mark = text  # as in x → 0⁻
        if mark == "plus" and script.type == "SUP" and before is not None and before.type == "WORD":
            mark = "gt0"
        if script.type == "SUB" and text in _SUBSCRIPT_WORDS and len(inner) == 1:
            mark = text
        if script.value == "**" or not mark:
            return ""
        del self.rest[-(length + 2 * braced) :]
        return mark
