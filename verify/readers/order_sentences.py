"""The words around a conclusion that hide a constant, or that say it holds only in a limit."""

from __future__ import annotations

import re

from . import phrases
from .entries import Entry, Hidden
from .phrasing import SPACE, PhraseFinder, pattern_of

_LETTER = r"(?:\\[a-zA-Z]+|[^\W\d_])(?![a-zA-Z])'?(?:_(?:\{[^{}]*\}|\\[a-zA-Z]+|\w))?"
_ABSOLUTE = "absolute|universal|numerical"
_ADJECTIVES = rf"(?:(?:{_ABSOLUTE}|(?P<positive>positive)|finite|sufficiently (?:large|small)|large enough),? )*"
_NAMES = rf"(?P<names>{_LETTER}(?:(?: ?> ?0)?(?: ?,| and) ?{_LETTER})*)(?P<sign> ?> ?0| ?\\in ?\( ?0, ?\\infty ?\))?"
_CONSTANTS = f"(?:an? |some )?{_ADJECTIVES}constants? {_NAMES}"
_IS_ABSOLUTE = rf"{_NAMES} (?:is|are|be) (?:an? |some )?(?=.*(?:{_ABSOLUTE})){_ADJECTIVES}constants?"
_ARROW = r"(?:\\(?:to|rightarrow|longrightarrow|downarrow|uparrow|searrow|nearrow)(?![a-z])|→|↓|↑)"
_TENDS = rf"(?P<limit>{_LETTER} ?{_ARROW} ?[^,;()]+?)"
_ENOUGH = r"(?:sufficiently (?P<size>large|small)|(?P<enough>large|small) enough)"
_FOR_ALL = "for(?: all| every| each| any)?"
_FAR_OUT = (
    rf"{_FOR_ALL} {_ENOUGH} (?P<letter>{_LETTER})(?P<above> ?> ?0)?",
    rf"(?:{_FOR_ALL}|whenever|when|provided) (?P<letter>{_LETTER})(?P<above> ?> ?0)? (?:is )?{_ENOUGH}",
    rf"{_FOR_ALL} (?P<size>large) (?P<letter>{_LETTER})",
)
_DEPENDS = rf"constants? {_LETTER}(?: ?\(|[^;]*?\bdepend)"
DEPENDENT = "a hidden constant cannot depend on a variable: write its formula, or give that variable a value"
_PAUSE = rf"(?:{SPACE}|[,;:])"

_BEFORE = (
    rf"(?:{phrases.THERE_IS}) {_CONSTANTS},? (?:such that|so that|s\.t\.|with|for which)",
    f"for some {_CONSTANTS} ?[,:]",
    f"as {_TENDS} ?,",
    *(f"{phrase}(?: ?[,:]|(?= (?:{phrases.THEN})))" for phrase in _FAR_OUT),
)
_AFTER = (
    f"(?:and )?(?:for|with) (?=an? |some ){_CONSTANTS}",
    f"where {_IS_ABSOLUTE}",
    f"(?:as|when) {_TENDS}",
    rf"\( ?(?:as )?{_TENDS} ?\)",
    rf"(?:(?<=,)|(?<=\\quad)|(?<=\\qquad)) ?{_TENDS}",
    *(f"(?:and )?{phrase}" for phrase in _FAR_OUT),
)
_ALONE = (_IS_ABSOLUTE, f"as {_TENDS}", rf"(?P<letter>{_LETTER})(?P<above> ?> ?0)? (?:is |be )?{_ENOUGH}", *_FAR_OUT)


class OrderReader(PhraseFinder):
    def around(self, start: int, end: int, entry: Entry) -> tuple[int, int]:
        """Notes in the entry what such words say, and gives where the rest of the sentence lies."""
        if depending := pattern_of(_DEPENDS).search(self.view[:end], start):
            raise self.prose.error(depending.start(), DEPENDENT)
        for phrase in _ALONE:
            if match := pattern_of(phrase).fullmatch(self.view, start, end):
                self._note(match, entry)
                return end, end
        for phrase in _BEFORE:
            if match := pattern_of(f"{phrase}{_PAUSE}*(?:(?:{phrases.THEN})\\b)?").match(self.view, start, end):
                self._note(match, entry)
                return self.around(*self._trimmed(match.end(), end), entry)
        for phrase in _AFTER:
            match = pattern_of(phrase, r"(?:(?<![a-zA-Z\\])|(?<=quad))", "$").search(self.view[:end], start + 1)
            if match and not self.prose.depth[match.start()]:
                self._note(match, entry)
                return self.around(*self._trimmed(start, match.start()), entry)
        return start, end

    def _note(self, match: re.Match[str], entry: Entry) -> None:
        said = match.groupdict()
        if said.get("names"):
            names = re.sub(r">\s*0", "", said["names"]).replace(" and ", ", ")
            is_absolute = bool(re.search(_ABSOLUTE, match[0]))
            entry.constants.append(Hidden(self._ours(names), bool(said["positive"] or said["sign"]), is_absolute))
        elif re.fullmatch(r"[Cc]'?(?:_.*)?", said.get("letter") or ""):
            entry.constants.append(Hidden(self._ours(said["letter"]), True, False))
        elif said.get("limit"):
            entry.limits.append(self._formula(*match.span("limit")))
        elif (said["size"] or said["enough"]).lower() == "large":
            entry.limits.append(self._ours(rf"{said['letter']} \to \infty"))
        elif said["above"]:
            entry.limits.append(self._ours(rf"{said['letter']} \to 0^+"))
        else:
            raise self.prose.error(match.start(), r"say from which side: write x \to 0, or x \to 0^+")
