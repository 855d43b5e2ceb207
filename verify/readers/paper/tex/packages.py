"""Stand-ins for the commands of packages that are not among the sources."""

from __future__ import annotations

from functools import cache

from .macros import Macro, Meaning, Unknown, body_of
from .parameters import xparse_parameters
from .tokens import lexed

_NORM = r"\left\lVert #%d\right\rVert"
_ABS = r"\left\lvert #%d\right\rvert"
_LISTED = "theorem lemma corollary definition conjecture remark equation algorithm section appendix"

# Each command has its arguments as xparse would specify them, and its body.
_STAND_INS: dict[str, dict[str, tuple[str, str]]] = {
    "latex": {
        "empty": ("", ""),
        "@empty": ("", ""),
        "space": ("", " "),
        "@gobble": ("m", ""),
        "@gobbletwo": ("mm", ""),
        "@firstofone": ("m", "#1"),
        "@firstoftwo": ("mm", "#1"),
        "@secondoftwo": ("mm", "#2"),
        "operator@font": ("", r"\rm"),
        "m@th": ("", ""),
        "mathpalette": ("mm", r"#1\textstyle{#2}"),
        "raisebox": ("moom", r"\mbox{#4}"),
        "proofname": ("", "Proof"),
        "texorpdfstring": ("mm", "#1"),
        "color": ("om", ""),
        "textcolor": ("omm", "#3"),
        "mathcolor": ("omm", "#3"),
        "forloop": ("O{1}mmmm", r"\setcounter{#2}{#3}\whiledo{#4}{#5\addtocounter{#2}{#1}}"),
    },
    "bm": {"bm": ("m", r"\boldsymbol{#1}")},
    "nicefrac": {"nicefrac": ("omm", r"\frac{#2}{#3}")},
    "breqn": {"hiderel": ("m", "#1"), "condition": ("som", r"\quad\text{#3}")},
    "xfrac": {"sfrac": ("omm", r"\frac{#2}{#3}")},
    "changes": {"added": ("om", "#2"), "deleted": ("om", ""), "replaced": ("omm", "#2"), "comment": ("om", "")},
    "physics": {
        "norm": ("sm", _NORM % 2),
        "abs": ("sm", _ABS % 2),
        "vqty": ("m", _ABS % 1),
        "pqty": ("m", r"\left(#1\right)"),
        "bqty": ("m", r"\left[#1\right]"),
        "Bqty": ("m", r"\left\{#1\right\}"),
        "qty": ("g", r"\IfValueT{#1}{\left\{#1\right\}}"),
        "order": ("sm", r"\mathcal{O}\left(#2\right)"),
        "vb": ("sm", r"\IfBooleanTF{#1}{\boldsymbol{#2}}{\mathbf{#2}}"),
        "grad": ("", r"\nabla"),
        "dd": ("og", r"\mathrm{d}\IfValueT{#1}{^{#1}}\IfValueT{#2}{#2}"),
        "flatfrac": ("mm", r"\left.#1\middle/#2\right."),
        **dict.fromkeys(("ip", "innerproduct"), ("smg", r"\left\langle #2,\IfValueTF{#3}{#3}{#2}\right\rangle")),
        **{name: ("", rf"\operatorname{{{name}}}") for name in ("tr", "Tr", "rank", "erf")},
    },
    "commath": {
        **dict.fromkeys(("norm", "enVert"), ("om", _NORM % 2)),
        **dict.fromkeys(("abs", "envert"), ("om", _ABS % 2)),
        **dict.fromkeys(("del", "intoo"), ("om", r"\left(#2\right)")),
        **dict.fromkeys(("sbr", "intcc"), ("om", r"\left[#2\right]")),
        **dict.fromkeys(("cbr", "set"), ("om", r"\left\{#2\right\}")),
        "intoc": ("om", r"\left(#2\right]"),
        "intco": ("om", r"\left[#2\right)"),
        "dif": ("", r"\mathrm{d}"),
    },
    "braket": dict.fromkeys(("set", "Set"), ("m", r"\left\{#1\right\}")),
    "jmlr": {f"{name}ref": ("m", rf"{name.capitalize()}~\cref{{#1}}") for name in _LISTED.split()},
}
_REDEFINED = {"physics": {r"\div": Unknown("is the divergence, with the physics package")}}


@cache
def stand_ins(package: str) -> dict[str, Meaning]:
    package = "jmlr" if package.startswith(("colt", "alt20", "l4dc", "jmlrutils")) else package
    meanings: dict[str, Meaning] = dict(_REDEFINED.get(package, {}))
    for name, (specification, body) in _STAND_INS.get(package, {}).items():
        parameters = xparse_parameters(list(lexed(specification))) or ()
        meanings["\\" + name] = Macro(parameters, body_of(list(lexed(body))), is_stand_in=True)
    return meanings
