"""A text in which words and formulas mix, seen with every character still in its place."""

from __future__ import annotations

import re
from dataclasses import replace

from ..logic.types import ClaimError
from . import chance_phrases, phrases
from .source import Formula, blanked, closing_brace
from .vocabulary import WORDS

_DOLLAR = re.compile(r"(?<!\\)(?:\$\$?|\\[()\[\]])")
_WORD = re.compile(r"(?<![\\a-zA-Z])\(?([a-zA-Z]+)\)?")
_WRAPPER = re.compile(rf"\\(?:{'|'.join(word for word in WORDS if word != 'operatorname')})\s*\{{")
_NESTING = re.compile(r"\\begin\s*\{d?cases\*?\}|\\end\s*\{d?cases\*?\}|\\langle|\\rangle|\\[{}]|\\.|[{}()\[\]⟨⟩]")
_WITHOUT_A_SLOT = [phrase for phrase in phrases.PROPERTIES if "@" not in phrase and "(?P<" not in phrase]
_SURELY = re.compile(rf"(?<![a-zA-Z\\])(?:holds\s+)?(?:{chance_phrases.SURELY})(?![a-zA-Z])", re.IGNORECASE)
_ONE_WORD = re.compile(
    "|".join(("for|with|has|minimi[sz]es?|minimizer", phrases.VERBS, *_WITHOUT_A_SLOT)), re.IGNORECASE
)


class Prose:
    """`view` has no dollar and no `\\text` around its words. `depth` says how many brackets are open at each place."""

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        text = formula.text
        for wrapper in _WRAPPER.finditer(formula.text):
            end = closing_brace(text, wrapper.end())
            content = text[wrapper.end() : end]
            is_name = re.fullmatch(r"[a-zA-Z]+[0-9]*", content) and not _ONE_WORD.fullmatch(content)
            if end < len(text) and not is_name and not _is_nested(text, wrapper.start()):
                text = blanked(blanked(text, *wrapper.span()), end, end + 1)
        self.says_surely = False
        for words in _SURELY.finditer(_DOLLAR.sub(lambda dollar: " " * len(dollar[0]), text)):
            self.says_surely = True
            text = blanked(text, *words.span(), keeping="$")  # it goes without saying
        self._text = text
        self.view = _DOLLAR.sub(lambda dollar: " " * len(dollar[0]), text)
        dollars = list(_DOLLAR.finditer(text))
        self._maths = [range(a.start(), b.end()) for a, b in zip(dollars[::2], dollars[1::2], strict=False)]
        self.depth = _depths(self.view)

    def error(self, position: int, problem: str) -> ClaimError:
        return self.formula.error(position, problem)

    def is_math(self, position: int) -> bool:
        return any(position in span for span in self._maths)

    def refuse_words(self, start: int, end: int) -> None:
        """In the formula "Fix $x > 0$", the letters beside the dollars are no factors."""
        inside = [span for span in self._maths if span.start < end and span.stop > start]
        for word in _WORD.finditer(self.view, start, end) if inside else ():
            gaps = (self.view[min(word.end(), span.stop) : max(word.start(), span.start)] for span in inside)
            touches = any(not gap.strip() for gap in gaps)
            if touches and not self.is_math(word.start()) and word[1] not in ("and", "or", "in"):
                raise self.error(word.start(), f"the word {word[0]!r} cannot be read here")

    def part(self, start: int, end: int) -> Formula:
        """One formula of the text. Its faults are shown within the whole."""
        self.refuse_words(start, end)
        return replace(self.formula, text=blanked(self._text[:end], 0, start), shown=self.formula.text)

    def filled(self, template: str, start: int, end: int) -> Formula:
        """A formula of ours about a part of the text, which stands for `#`."""
        self.refuse_words(start, end)
        subject = re.sub(r"\band\b", ",  ", self.view[start:end])
        room = max(0, start - template.index("#"))
        return replace(self.formula, text=" " * room + template.replace("#", subject), shown=self.formula.text)


def _is_nested(text: str, position: int) -> bool:
    """Words in a subscript or among cases belong to the formula."""
    before = text[:position]
    in_cases = len(re.findall(r"\\begin\s*\{d?cases", before)) > len(re.findall(r"\\end\s*\{d?cases", before))
    braces = re.findall(r"\\.|[{}]", before)
    return in_cases or braces.count("{") > braces.count("}") or before.rstrip().endswith(("_", "^"))


def _depths(view: str) -> list[int]:
    depths: list[int] = []
    depth = 0
    for token in _NESTING.finditer(view):
        depths += [depth] * (token.start() + 1 - len(depths))
        text = token[0]
        depth += text.startswith((r"\begin", r"\langle")) or text in ("{", "(", "[", "⟨", r"\{")
        depth -= text.startswith((r"\end", r"\rangle")) or text in ("}", ")", "]", "⟩", r"\}")
    return depths + [depth] * (len(view) + 1 - len(depths))
