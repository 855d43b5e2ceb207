"""Whether words that were not read could change the meaning of those that were.

Leaving out a hypothesis only makes a claim stronger. But a norm that is not Euclidean, or a function with a smaller
domain, makes it another claim.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from .conclusions import ASSUMED, Clause
from .subjects import defined_by, named_in, subjects_of
from .symbols import FORMULA, bold_letters, indices_of, plain_notation, stem_of, symbols_of

_BARS = r"(?:\\\||\\[lr]?Vert|\|\|)"
_ANY_NORM = rf"{_BARS}[\s{{]*(?:\\,)?\\cdot(?:\\,)?[\s}}]*(?:\\right)?{_BARS}(?!\s*_)"
_USES_A_NORM = rf"(?<!\\left){_BARS}(?![\s}}]*(?:\^\S+\s*)?_)|smooth|strongly|Lipschitz|prox|\\Pi|expansive"
_HALF = r"\\[dt]?frac\s*(?:\{[^{}]*\}|\\?\w+?)\s*\{?\s*2(?!\d)|/\s*2(?!\d)"
_ON_A_SET = r"\b(?:on|over|in|along|around|near|within|at)\b[^$]*(?:domain|set|segment|interval|ball|neighbo|region)"
_ON_A_NAMED_SET = r"\b(?:on|over|along|within) \$(?!\s*\\mathbb\{R\}(?:\^\S+)?\s*\$)"
_SIGNATURE = re.compile(r"(?::|\\colon)(?P<domain>.*?)\\(?:to|rightarrow|mapsto)(?![a-z])")
_WHOLE_SPACE = re.compile(r"\s*\\mathbb\{R\}\s*(?:\^\s*\{?\s*\w\s*\}?)?\s*")
_NO_NUMBER = re.compile(
    r"\b(?:matri(?:x|ces)|vectors?|operators?|graphs?|laplacians?|tensors?|sets?|subsets?|kernels?|hessians?|maps?"
    r"|spaces?|groups?|rings?|fields?|polynomials?|measures?|definite|symmetric|hermitian|complex|elements?)\b"
    r"|(?-i:\\(?:succ|prec|subset)"
    r"|\\in\s*(?:\\mathbb\{[RS]\}\s*(?:_\S+\s*)?\^|\\mathbb\{[CFH]\}|\\mathcal|\{?[A-Z]|\\[A-Z]))",
    re.IGNORECASE,
)
_NOT_EUCLIDEAN = re.compile(
    r"\b(?:complex|hermitian|unitary|banach|normed|manifold|riemannian|geodesic\w*|g-convex|metric|quaternion\w*"
    r"|entry-?wise|element-?wise|component-?wise|coordinate-?wise|modulo|relative(?:ly)?)\b|\\mathbb\{C\}",
    re.IGNORECASE,
)
_OF_A_CLASS = re.compile(r"convex|concave|smooth|Lipschitz|minimi[sz]|optimi[sz]er|monotone|\\arg|argmin")
_BY_CHANCE = re.compile(r"\\mathbb\s*\{[EP]\}|\\Pr|Var|Cov|probability")
_IS_RANDOM = re.compile(r"random|\\sim|independent|i\.?i\.?d|sampl|drawn")
INDEPENDENT = re.compile(r"(?<!linearly )\bindependent(?:ly)?\b(?! of)|\bi\.?i\.?d\b")
_OVER_A_SET = (
    r"\$[^$a-zA-Z]*\\(?:min|operatorname\{minimize\})(?:\\limits)?_\{[^$]{1,12}?\\in\s*(?!\s|\\mathbb\{R\}\^)"
    r"|minimi[sz]\w+ [^.]{0,40}\$ over (?!\$\\mathbb\{R\}\^)"
)
_LETTERS = re.compile(
    r"(?<!bold )(?<!boldface )\b(?:(?P<capital>capital|upper[- ]?case)|lower[- ]?case|small)(?: \w+)? letters"
    r"[^,;.]*\b(?:matri|vector|operator|set)",
    re.IGNORECASE,
)
# The letters that the formula reader knows, each with words that show that the paper means the same.
_BUILT_IN = {"e": "Euler|natural", "pi": r"3\.14", "Gamma": "[Gg]amma function", "W": "Lambert", "I": "identity"}
_BUILT_IN |= {"Pi": "rojection", "Pi_": "rojection"}


class Convention(NamedTuple):
    is_about: re.Pattern[str]  # a sentence that sets it
    matters: re.Pattern[str]  # to a claim
    is_ours: Callable[[str, str], object]  # of the sentence and the claim: whether it is the reader's own


def _defining(word: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:is|called|say|be|call)\b[^.]{{0,60}}(?:{word})\b[^.]{{0,80}}\b(?:if|when|means)\b")


def _is_our_smoothness(sentence: str, claim: str) -> bool:
    """An upper bound alone makes a function smooth only if it is convex."""
    by_gradients = re.search(r"Lipschitz|\\nabla[^$]*-\s*\{?\s*\\nabla|\\nabla\s*\^", sentence)
    if any(word in sentence.partition("smooth")[2] and word not in claim for word in ("convex", "bounded", "negative")):
        return False
    return bool(by_gradients or (re.search(_HALF, sentence) and "convex" in claim))


CONVENTIONS = {
    "norm": Convention(
        re.compile(rf"{_ANY_NORM}|\b(?:arbitrary|general|any|some|generic) norms?\b|\bnormed\b|Banach"),
        re.compile(_USES_A_NORM),
        lambda sentence, _: (
            re.search(r"Euclid|\\ell\s*_\s*\{?2|2\$?-norm|Hilbert|spectral|operator norm", sentence)
            and not re.search(r"arbitrary|general|dual|Frobenius|non-Euclid", sentence)
        ),
    ),
    "logarithm": Convention(
        re.compile(r"(?:logarithm|\\log)[^.]*\b(?:base|binary|natural)\b|\b(?:base|binary|natural)\b[^.]*logarithm"),
        re.compile(r"\\log(?!\s*_)"),
        lambda sentence, _: (
            re.search(r"natural|base \$e\$", sentence) and not re.search("binary|base.{1,3}2", sentence)
        ),
    ),
    "strong convexity": Convention(
        _defining("strongly[- ]convex"),
        re.compile("strongly[- ]convex"),
        lambda sentence, _: re.search(rf"{_HALF}|\\nabla\s*\^|\\succeq|\\nabla[^$]*-\s*\\nabla", sentence),
    ),
    "smoothness": Convention(_defining(r"\$-smooth"), re.compile("smooth"), _is_our_smoothness),
    "Lipschitz": Convention(
        re.compile(r"(?<!\\nabla )\$\w\$ (?:is|to be) (?:\w+ ){0,3}\$[^$]*\$-Lipschitz (?:continuous )?(?:if|when)\b"),
        re.compile(r"\$-Lipschitz(?! (?:continuous )?gradient)"),
        lambda sentence, _: not re.search(r"\\nabla[^$]*-\s*\\nabla", sentence),
    ),
    "constraint": Convention(
        re.compile(rf"(?:problem|consider|solv|minimi[sz]|goal|aim).*(?:{_OVER_A_SET}|subject to|s\.t\.)"),
        re.compile(
            r"(?:mi[sz]er of|mi[sz]es) \$[^$]*\$(?! (?:over|on|in) )|(?:mi[sz]er|minimum at) \$|min\}?"
            r"(?:_\w)? ?[a-zA-Z]"
        ),
        lambda sentence, claim: False,
    ),
    "independence": Convention(INDEPENDENT, re.compile("(?!)"), lambda sentence, claim: False),
    "letters": Convention(_LETTERS, re.compile("(?!)"), lambda sentence, claim: False),
}


def _breaks_a_convention(clause: str, claim: str) -> bool:
    return any(
        rule.is_about.search(clause) and rule.matters.search(claim) and not rule.is_ours(clause, claim)
        for rule in CONVENTIONS.values()
    )


def changes_meaning(clause: Clause, read: list[str], numbers: set[str], but_for_domains: bool = False) -> bool:
    """`read` has the conclusion and the hypotheses that were read, and `numbers` the letters taken for numbers."""
    text, claim = plain_notation(clause.text), plain_notation(" ".join(read))
    if clause.force == "convention":
        strangers = (numbers & symbols_of(read)) - _introduced(read) - indices_of(read)
        cases = {bool(rule["capital"]) for rule in _LETTERS.finditer(text)}
        return _breaks_a_convention(text, claim) or any(len(s) == 1 and s.isupper() in cases for s in strangers)
    shared = symbols_of([text]) & symbols_of(read)
    subjects, is_stated = subjects_of(text) & shared, clause.force in ASSUMED
    if clause.force != "distant" or not subjects & _introduced(read):
        about = subjects if is_stated else {symbol for symbol in subjects if _is_no_number(symbol, text)}
        if {stem_of(symbol) for symbol in about} & numbers and _NO_NUMBER.search(text):
            return True
    if clause.force == "distant":
        return False
    if any(symbol in _BUILT_IN and not re.search(_BUILT_IN[symbol], text) for symbol in subjects - _introduced(read)):
        return True
    if is_stated and re.search(r"\b(?:instead|except|replac\w+|without|drop\w*|but|only|merely|just|relax\w*)\b", text):
        return True  # it may take back a hypothesis that was read
    if _NOT_EUCLIDEAN.search(text) and (subjects or "$" not in text or (is_stated and shared)):
        return True
    if is_stated and (_breaks_a_convention(text, claim) or _names_a_norm(text, claim)):
        return True
    if _defines_notation(text, claim):
        return True
    if _BY_CHANCE.search(claim) and subjects - _random(read) and (is_stated or _IS_RANDOM.search(text)):
        return True  # what was taken for a constant may be random
    if but_for_domains:
        return False
    classed = {symbol for each in read if _OF_A_CLASS.search(each) for symbol in symbols_of([each])}
    return _has_a_domain(text, classed & shared) and (is_stated or r"\mathbb{R}^" not in claim)


def _is_no_number(symbol: str, sentence: str) -> bool:
    """In a whole sentence, only the words beside a symbol say what it is."""
    for formula in FORMULA.finditer(sentence):
        before = sentence[max(0, formula.start() - 24) : formula.start()].rpartition("$")[2]
        after = re.match(r" (?:is|are|be|denotes?)\b[^$,]*|", sentence[formula.end() :])
        if symbol in named_in(formula[1]) and _NO_NUMBER.search(
            f"{' '.join(before.split()[-2:])} {formula[1]}{after and after[0]}"
        ):
            return True
    return False


def _names_a_norm(text: str, claim: str) -> bool:
    is_named = re.search(r"\bnorm\b|w\.r\.t|with respect to", text) and not re.search(r"Euclid|\\ell\s*_\s*\{?2", text)
    return bool(is_named and re.search(_USES_A_NORM, claim))


def misread_bold(read: list[str], numbers: set[str]) -> str:
    """A bold letter is no number."""
    return min((letter for letter in bold_letters(read) if letter.removeprefix("\\") in numbers), default="")


def _introduced(read: list[str]) -> set[str]:
    return {symbol for text in read[1:] for symbol in subjects_of(text)}


def _random(read: list[str]) -> set[str]:
    with_a_mean = re.findall(r"\\mathbb\{E\}[^$=]*=", plain_notation(" ".join(read[1:])))
    named = {s for text in read[1:] if _IS_RANDOM.search(text) for s in subjects_of(text)}
    return named | symbols_of(f"${mean}$" for mean in with_a_mean)


def _defines_notation(clause: str, claim: str) -> bool:
    """As in ⟨x, y⟩ = xᵀAy, or ‖x‖ := …."""
    for formula in FORMULA.findall(clause):
        opening = re.match(rf"\s*(?:\\left)?({_BARS}|\\langle|\\nabla|\\operatorname\{{\w+\}})[^=<>]*=", formula)
        says_so = ":=" in formula or re.search(r"defin|denote|write|mean", clause)
        if opening and says_so and opening[1] in claim and not defined_by(formula):
            return True
    return False


def _has_a_domain(clause: str, classed: set[str]) -> bool:
    for formula in FORMULA.findall(clause):
        signature = _SIGNATURE.search(formula)
        if signature and not _WHOLE_SPACE.fullmatch(signature["domain"]) and subjects_of(f"${formula}$") & classed:
            return True
    is_about_them = subjects_of(clause) & classed
    return bool(is_about_them and re.search(rf"{_ON_A_SET}|{_ON_A_NAMED_SET}|\blocal|constrain|subject to", clause))
