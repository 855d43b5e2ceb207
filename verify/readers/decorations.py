"""Braces and boxes that only decorate a formula. They go before it is split, as their notes may hold anything."""

from __future__ import annotations

import re

from .source import blanked, closing_brace

_DECORATION = re.compile(r"\\(?P<name>underbrace|overbrace|underline|boxed|ensuremath|smash)\s*\{")
_NOTE = re.compile(r"\s*[_^]\s*(?:(?P<brace>(?:\\[a-zA-Z]+\s*)?\{)|\\[a-zA-Z]+|\S)")
_RELATION = re.compile(r"[<>=≤≥]|\\(?:[lgn]e(?:q|qslant)?|stackrel|overset|underset)(?![a-zA-Z])")


def undecorated(text: str) -> str:
    """With every other character in its place."""
    while match := _DECORATION.search(text):
        start, end = match.end() - 1, closing_brace(text, match.end())
        if end == len(text) or (match["name"] == "underline" and len(text[start + 1 : end].split()) < 2):
            break  # an underlined letter is a name of its own, and the reader refuses it
        if match["name"].endswith("brace") and (note := _NOTE.match(text, end + 1)):
            text = blanked(text, end + 1, closing_brace(text, note.end()) + 1 if note["brace"] else note.end())
        outermost = text[start + 1 : end]
        while re.search(r"\{[^{}]*\}|\([^()]*\)", outermost):
            outermost = re.sub(r"\{[^{}]*\}|\([^()]*\)", "1", outermost)
        # A mark around a sum groups it, as brackets do. One around a relation or a signed term groups nothing.
        loose = (
            match["name"] in ("ensuremath", "smash") or _RELATION.search(outermost) or outermost.strip()[:1] in "+-−"
        )
        brackets = "  " if loose else "()" if re.search("[-+−]", outermost) else "{}"
        text = (
            blanked(text[:start], match.start(), start)
            + brackets[0]
            + text[start + 1 : end]
            + brackets[1]
            + text[end + 1 :]
        )
    return text
