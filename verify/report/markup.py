"""Formulas and users' text, made safe for HTML and for Markdown."""

from __future__ import annotations

import html
import re
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from .wording import printable

_BREAK_BEFORE = re.compile(r"\\(le|ge|ne|quad|text)\b|[<>=+-]")
_LAYOUT = (
    "mathvariant",
    "stretchy",
    "fence",
    "form",
    "width",
    "columnalign",
    "linethickness",
    "minsize",
    "maxsize",
    "accent",
    "lspace",
    "rspace",
)


def _pieces(formula: str) -> list[str]:
    """Browsers do not wrap MathML, so a long formula is cut at its outermost relations and signs."""
    pieces, depth, brackets, start = [], 0, 0, 0
    for token in re.finditer(r"\\[a-zA-Z]+|\\.|.", formula):
        text, at = token[0], token.start()
        depth += (text in ("{", r"\left", r"\begin")) - (text in ("}", r"\right", r"\end"))
        brackets += (text in ("(", r"\lVert", r"\langle")) - (text in (")", r"\rVert", r"\rangle"))
        long_enough = at - start > (60 if brackets else 16)
        if depth == 0 and long_enough and formula[at - 1] == " " and _BREAK_BEFORE.fullmatch(text):
            pieces.append(formula[start:at])
            start = at
    return [*pieces, formula[start:]]


def mathml(formula: str) -> Markup:
    parts = []
    for number, piece in enumerate(_pieces(formula)):
        try:
            root = convert_to_element("{} " * bool(number) + piece)
        except Exception:  # each kind of bad LaTeX has its own exception, with no common base
            return Markup('<code class="unset">{}</code>').format(formula)
        # Its own serialiser would leave the contents of \text{} unescaped.
        for element in root.iter():
            element.text = html.unescape(element.text or "")
            element.attrib = {key: value for key, value in element.attrib.items() if key in _LAYOUT}
            if element.tag == "mo" and element.text in "‖|⟨⟩" and "fence" not in element.attrib:
                element.attrib |= {"stretchy": "false", "lspace": "0", "rspace": "0"}
            if element.tag == "mi" and element.text in ("⪯", "⪰", "≺", "≻"):
                element.tag = "mo"
            if element.tag in ("mi", "mo") and len(element.text) > 1 and element.text.isalpha():
                element.tag, element.attrib = "mi", {"class": "name"}
        root.set("displaystyle", "true")
        parts.append(ElementTree.tostring(root, encoding="unicode", short_empty_elements=False))
    return Markup('<span class="formula">' + "<wbr>".join(parts) + "</span>")


def html_words(words: str) -> Markup:
    """Our own sentences, with formulas between dollar signs."""
    return Markup().join(mathml(piece) if n % 2 else piece for n, piece in enumerate(words.split("$")))


def html_text(value: object) -> Markup:
    return value if isinstance(value, Markup) else escape(printable(str(value)))


def markdown_text(value: object) -> str:
    """On one line, with every character that could start markup escaped."""
    if isinstance(value, Markup):
        return str(value)
    line = " ".join(printable(str(value)).split())
    line = line.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"[\\`*_\[\]|$~#@]|:(?=//)|(?<=www)\.|^[-+=]|(?<=^\d)[.)](?= )", r"\\\g<0>", line)


def markdown_math(formula: str) -> Markup:
    """GitHub's inline form, which Markdown's own escapes leave alone. It forbids \\operatorname."""
    formula = " ".join(formula.replace("`", "").split()).replace(r"\operatorname", r"\mathrm")
    for sign, macro in ((r"\|", r"\Vert "), ("|", r"\vert "), ("<", r"\lt "), (">", r"\gt ")):
        formula = formula.replace(sign, macro)
    return Markup(f"$`{formula}`$")


def markdown_block(code: str, language: str = "") -> Markup:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return Markup(f"{fence}{language}\n{printable(code)}\n{fence}")
