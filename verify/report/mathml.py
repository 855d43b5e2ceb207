"""LaTeX as MathML that wraps. A browser never breaks a <math> element, so a long formula becomes several.

They are nested in boxes that wrap, so that a line ends at a relation sooner than at a sign, and at a sign sooner than
inside brackets. A piece with no such place, as a wide fraction or a matrix, scrolls in its own box.
"""

from __future__ import annotations

import html
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol
from markupsafe import Markup

Row = list[Element]

_FITS = 14  # ems, as `_width` guesses them: well within the narrowest column of a phone
_LAYOUT = (
    "mathvariant", "stretchy", "fence", "form", "width", "columnalign", "linethickness", "minsize", "maxsize",
    "accent", "lspace", "rspace",
)  # fmt: skip
_RELATIONS = frozenset("=≠<>≤≥⩽⩾≈∼≡≲≳≪≫⪯⪰≺≻∈∉⊂⊆→↦⇒⟹⇔⟺≔:")
_SIGNS = frozenset("+−±∓")
_OPENERS, _CLOSERS, _BARS = frozenset("([{⟨⌊⌈"), frozenset(")]}⟩⌋⌉"), frozenset("‖|")
_SCRIPTS = ("msub", "msup", "msubsup")
_TALL = ("mfrac", "mtable", "munderover")
_BOLD_DIGITS = str.maketrans("0123456789", "𝟎𝟏𝟐𝟑𝟒𝟓𝟔𝟕𝟖𝟗")


@lru_cache(maxsize=4096)
def mathml(formula: str, then: str = "") -> Markup:
    """`then` is punctuation, which must not start a line."""
    try:
        root = convert_to_element(formula)
        _tidy(root)
        box = _boxed(list(_opened([element for row in root for element in (row if row.tag == "mrow" else [row])])))
        _keep_sizes(box)
        if then:
            ElementTree.SubElement(list(box.iter("math"))[-1], "mtext").text = str(then)
        box.set("class", "formula")
        # The converter's own serialiser would leave the contents of \text{} unescaped.
        return Markup(ElementTree.tostring(box, encoding="unicode", short_empty_elements=False))
    except Exception:  # each kind of bad LaTeX has its own exception, with no common base
        return as_code(formula) + then


def as_code(formula: str) -> Markup:
    return Markup('<code class="unset">{}</code>').format(formula)


def _tidy(root: Element) -> None:
    """Keeps only attributes of layout, and mends the spacing that the converter gets wrong."""
    for element in root.iter():
        text = element.text = html.unescape(element.text or "")
        if "minsize" in element.attrib and (code := convert_symbol(text)):  # it leaves the \| of \bigl\| as typed
            text = element.text = chr(int(code, 16))
        element.attrib = {key: value for key, value in element.attrib.items() if key in _LAYOUT}
        if element.tag == "mi" and text == "~":
            element.tag, element.text = "mo", "∼"
        elif element.tag == "mi" and text in _RELATIONS | _OPENERS | _CLOSERS:
            element.tag = "mo"
        elif element.tag == "mn" and element.get("mathvariant") == "bold":
            element.text = text.translate(_BOLD_DIGITS)
        if element.tag == "mo" and text in _BARS | {"⟨", "⟩"} and element.get("fence") != "true":
            element.attrib = {"stretchy": "false"}
        if element.tag == "mo" and text in _BARS | {"⟨", "⟩", "/", "∇", "∂"}:
            element.attrib |= {"lspace": "0", "rspace": "0"}
        if element.tag in ("mi", "mo") and len(text) > 1 and text.isalpha():
            element.tag, element.attrib = "mi", {"class": "name"}
    for row in root.iter():
        fences = [each for each in row if each.get("fence") == "true" and "minsize" not in each.attrib]
        if fences and not _is_tall(row):  # a bracket that may stretch is as wide as its largest form
            for fence in fences:
                fence.set("stretchy", "false")
        for before, sign in pairwise(row):
            if row.tag in ("mrow", "mtd") and _sign(sign) in _SIGNS and _sign(before) in _RELATIONS | _OPENERS | {","}:
                sign.set("form", "prefix")


def _is_tall(group: Element) -> bool:
    return any(part.tag in _TALL or part.text in ("∑", "∏", "∫") for part in group.iter())


def _keep_sizes(box: Element) -> None:
    """Chromium gives a bracket its size only in a row, so one that carries a script gets a row of its own."""
    for scripted in [each for each in box.iter() if each.tag in _SCRIPTS and "minsize" in each[0].attrib]:
        row = Element("mrow")
        row.extend([Element("mi"), scripted[0]])
        scripted[0] = row


def _sign(element: Element) -> str:
    """Of an operator, which may carry a script or a label."""
    while element.tag in (*_SCRIPTS, "mover") and len(element):
        element = element[0]
    return element.text or "" if element.tag == "mo" else ""


def _width(element: Element) -> float:
    widths = [_width(child) for child in element]
    match element.tag:
        case "mo":
            return 1.3 if element.text in _RELATIONS | _SIGNS else 0.5
        case "mspace":
            return 1
        case "mfrac" | "mtable" | "mover" | "munder" | "munderover":
            return max(widths, default=0) + 0.3
        case "msub" | "msup" | "msubsup":
            return widths[0] + 0.75 * max(widths[1:])
    return sum(widths) + 0.58 * len(element.text or "") + (element.tag in ("msqrt", "mroot", "mtd"))


def _boxed(row: Row) -> Element:
    """A box of boxes, or of one formula."""
    box = Element("span")
    if sum(map(_width, row)) <= _FITS or len(pieces := _pieces(row)) == 1:
        ElementTree.SubElement(box, "math", displaystyle="true").extend(row)
        return box
    for piece in pieces[1:]:
        if _sign(piece[0]) in _RELATIONS | _SIGNS and "form" not in piece[0].attrib:
            piece[0].set("form", "infix")
    box.extend(map(_boxed, pieces))
    return box


# Whether a line may end between two elements, from the best place to the worst.
_BREAKS: tuple[Callable[[Element, Element], bool], ...] = (
    lambda before, after: before.tag == "mspace" and before.get("width") in ("1em", "2em"),
    lambda before, after: after.tag == "mtext" and bool((after.text or "").strip()),
    lambda before, after: before.tag == "mtext" and _sign(after) == "(",
    lambda before, after: _sign(before) in (",", ";") and after.tag != "mspace",
    lambda before, after: _sign(after) in _RELATIONS and _sign(before) not in _RELATIONS,
    lambda before, after: _sign(after) in _SIGNS and after.get("form") != "prefix",
    lambda before, after: _sign(after) in ("·", "⋅", "×", "/", "∣"),
    lambda before, after: _ends_a_factor(before) and after.tag not in ("mo", "mspace"),
    lambda before, after: _ends_a_factor(before) and _sign(after) in _OPENERS,
    lambda before, after: "mtext" in (before.tag, after.tag) or (before.tag != "mo" and after.tag in _TALL),
)


def _ends_a_factor(element: Element) -> bool:
    return _sign(element) in _CLOSERS or _width(element) > 3


def _pieces(row: Row) -> list[Row]:
    """Cut at the best places among those that are inside the fewest brackets."""
    depths = list(_depths(row))
    for depth in sorted(set(depths)):
        for may_break in _BREAKS:
            if cuts := [n for n in range(1, len(row)) if depths[n - 1] == depth and may_break(row[n - 1], row[n])]:
                return [row[start:end] for start, end in zip([0, *cuts], [*cuts, len(row)], strict=True)]
    return [row]


def _depths(row: Row) -> Iterator[int]:
    """How many brackets are open after each element."""
    depth, bars = 0, set[str]()
    for element in row:
        if (sign := _sign(element)) in _BARS:
            closes = sign in bars or element.tag != "mo" or element.get("form") == "postfix"
            bars, depth = (bars - {sign}, depth - 1) if closes else (bars | {sign}, depth + 1)
        else:
            depth += (sign in _OPENERS) - (sign in _CLOSERS)
        yield depth


def _opened(row: Row) -> Iterator[Element]:
    """With the contents of each wide group in its place. Its brackets can no longer stretch, so they get a size."""
    for element in row:
        group = element[0] if element.tag in _SCRIPTS else element
        if group.tag != "mrow" or _width(group) <= _FITS or any(part.tag == "mtable" for part in group.iter()):
            yield element
            continue
        inside = list(group)
        for bracket in inside:
            if bracket.get("stretchy") == "true" and "minsize" not in bracket.attrib:
                bracket.attrib |= {"minsize": "2.4em", "maxsize": "2.4em"}
        if group is not element:
            element[0], inside[-1] = inside[-1], element
        yield from _opened(inside)
