"""A function on a set, read as the restriction of one on the whole space.

That is a special case: a smooth convex function on a set need not extend. So a proof of it is only a partial one.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from .chords import ENDS
from .conclusions import Clause
from .subjects import subjects_of
from .symbols import LETTER, plain_notation, symbols_of

_SET = r"(?:\\mathcal\{[A-Z]\}|\\Omega|\\Theta|[A-Z])"
_SIGNATURE = re.compile(
    rf"\$\s*(?P<name>{LETTER}(?:_\w)?)\s*(?::|\\colon)\s*(?P<set>{_SET})\s*\\(?:to|rightarrow)\s*\\mathbb\{{R\}}\s*\$"
)
_ON_IT = re.compile(rf" (?:on|over) (?:(?:an?|the) (?:closed )?(?:convex )?(?:set|domain) )?\$\s*(?P<set>{_SET})\s*\$")
_IS_A_CLASS = re.compile(r"(?:convex|smooth|Lipschitz|differentiable|continuous)(?: functions?)?$")
_MINIMIZER = re.compile(
    r"(?P<point>\$[^$]*\$) (?:minimi[sz]es|(?:is|be|denotes?) (?:an?|any|the) (?:global |unique )?"
    r"(?:minimi|optimi)[sz]er"
    r" of) \$(?P<name>[^$]*)\$"
)
_ITS_MINIMIZER = re.compile(
    r",? (?:and )?(?:(?:with|has) (?:an? |the )?(?:global )?minimi[sz]er|(?:that )?attains its (?:global )?minimum at"
    r"(?: a point)?) \$(?P<point>[^$]*?)(?:\s*\\in[^$]*)?\$$"
)
_A_CONVEX_SET = re.compile(
    rf"\$(?P<set>{_SET})(?:\s*\\subset[^$]*)?\$ (?:is|be) an? open,? convex (?:sub)?set(?: of \$[^$]*\$)?"
)
_ANY_MINIMUM = re.compile(r"minim|optimi[sz]er|arg\W*min|\\inf|\\min")


def on_the_whole_space(clauses: Sequence[Clause]) -> tuple[list[Clause], str]:
    """The clauses, with each minimizer taken over the set, and in words what is then assumed."""
    domains = {found for clause in clauses if not clause.is_obscure for found in _domains_in(clause.text)}
    if len({region for _, region in domains}) != 1:
        return list(clauses), ""
    names, region = sorted({name for name, _ in domains}), min(domains)[1]
    widened = []
    for clause in clauses:
        texts = [clause.text] if clause.is_obscure else _widened(clause.text, names, region)
        widened += [clause._replace(text=text) for text in texts]
    is_global = (_ANY_MINIMUM.search(c.text) and region not in c.text for c in widened if _is_about(c, names))
    if any(is_global):
        return list(clauses), ""
    if symbols_of([f"${region}$"]) <= symbols_of(clause.text for clause in widened):
        widened.append(Clause(f"${region}$ is a closed convex set", "implied"))
    return widened, f"for {' and '.join(f'${name}$' for name in names)} defined beyond ${region}$, on the whole space"


def minimizes_only_over_sets(texts: Sequence[str]) -> bool:
    """If not, a minimum may be over a domain that was not read."""
    is_over_a_set = re.compile(rf"over \${_SET}\$|\\in\s*{_SET}")
    return not any(
        (_ANY_MINIMUM.search(text) and not is_over_a_set.search(text)) or re.search(r"f\s*[_^]\{?(?:\*|\\star)", text)
        for text in map(plain_notation, texts)
    )


def _is_about(clause: Clause, names: list[str]) -> bool:
    return not clause.is_obscure and bool(symbols_of([clause.text]) & symbols_of(f"${name}$" for name in names))


def _domains_in(clause: str) -> list[tuple[str, str]]:
    text = plain_notation(clause)
    found = [(signature["name"], signature["set"]) for signature in _SIGNATURE.finditer(text)]
    for on in _ON_IT.finditer(text):
        subject = re.search(rf"\$\s*({LETTER}(?:_\w)?)\s*\$(?!-)", text[: on.start()])
        if subject and _IS_A_CLASS.search(text[: on.start()]) and subjects_of(text):
            found.append((subject[1], on["set"]))
    return found


def _widened(clause: str, names: list[str], region: str) -> list[str]:
    text = plain_notation(clause)
    if (minimizer := _MINIMIZER.fullmatch(text)) and minimizer["name"].strip() in names:
        return [f"{text} over ${region}$"]
    if clause == f"${ENDS}$":
        return [rf"${ENDS} \in {region}$"]
    if (described := _A_CONVEX_SET.fullmatch(text)) and described["set"] == region:
        return [f"${region}$ is a convex set"]
    if not (own := _domains_in(clause)):
        return [clause]
    text = _SIGNATURE.sub(r"$\g<name>$", text)
    text = _ON_IT.sub(lambda on: "" if _IS_A_CLASS.search(text[: on.start()]) else on[0], text)
    if re.fullmatch(r"\$[^$]*\$", text):
        text += " is a function"
    if its := _ITS_MINIMIZER.search(text):
        return [text[: its.start()], f"${its['point']}$ minimizes ${own[0][0]}$ over ${region}$"]
    return [text]
