"""Terms as LaTeX, in the order in which they were written."""

from __future__ import annotations

import re
from fractions import Fraction

from .operations import BINDERS_OF_INDICES, KINDS
from .statement import Statement, Variable
from .terms import CONNECTIVES, ONE, RELATIONS, TRUE, Term, num, sym

GREEK = (
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu",
    "nu", "xi", "rho", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega", "vartheta", "varphi",
    "varrho", "ell", "Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi",
    "Omega",
)  # fmt: skip
ACCENTS = ("hat", "bar", "tilde", "check", "dot", "cal")
MARKS = {"star": "*", "dagger": r"\dagger", "plus": "+", "minus": "-"}
SIGNS = {"le": r"\le", "lt": "<", "ge": r"\ge", "gt": ">", "eq": "=", "ne": r"\ne"}

_TEMPLATES = {
    "e": "e",
    "pi": r"\pi",
    "div": r"\frac{#0}{#1}",
    "sqrt": r"\sqrt{#0}",
    "nth_root": r"\sqrt[#1]{#0}",
    "log_base": r"\log_{#1}(#0)",
    "abs": r"\lvert #0 \rvert",
    "floor": r"\lfloor #0 \rfloor",
    "ceil": r"\lceil #0 \rceil",
    "binomial": r"\binom{#0}{#1}",
    "gamma": r"\Gamma(#0)",
    "W": "W(#0)",
    "Wm1": "W_{-1}(#0)",
    "norm": r"\lVert #0 \rVert",
    "norm1": r"\lVert #0 \rVert_1",
    "dot": r"\langle #0, #1 \rangle",
    "total": r"\operatorname{sum}(#0)",
    "largest": r"\max(#0)",
    "smallest": r"\min(#0)",
    "singular_values": r"\operatorname{sv}(#0)",
    "ones": r"\mathbf{1}",
    "zeros": "0",
    "probability": r"\mathbb{P}(#0)",
    "chi2_tail": r"\mathbb{P}(\chi^2_{#0} > #1)",
    "f_tail": r"\mathbb{P}(F_{#0, #1} > #2)",
    "ode": r"\operatorname{ode}(\dot{#b} = #2;\ #0,\ #1)",
    "integral": r"\int_0^{#1} #2 \ \text{from}\ #b = #0",
    "along": r"(#1)\, d\tau \ \text{with velocity}\ #0",
    "root": r"\operatorname{root}_{#b}(#1)",
    "slope": r"\frac{d}{d #b}(#1)_{#b = #0}",
    "expectation": r"\mathbb{E}_{#b \sim \operatorname{freq}(#0, #1)}(#2)",
    **{name: rf"\{name}(#0)" for name in ("log", "sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{f"a{name}": rf"\arc{name}(#0)" for name in ("sin", "cos", "tan")},
}
# These can carry an exponent, or stand before a factor, without brackets.
_CLOSED = ("sym", "num", "e", "pi", "abs", "floor", "ceil", "norm", "dot", "binomial", "stack", "ones")
_OPEN = ("add", "neg", *BINDERS_OF_INDICES, *RELATIONS, *CONNECTIVES)


def latex_name(name: str, index: str = "") -> str:
    """`thetahat_0_star` is `\\hat{\\theta}_{0}^{*}`. The reader inverts this."""
    stem, *scripts = name.split("_")
    primes = ""
    while stem.endswith("prime") and stem != "prime":
        stem, primes = stem.removesuffix("prime"), primes + "'"
    above = "".join(MARKS[script] for script in scripts if script in MARKS)
    below = ",".join([_word(script) for script in scripts if script not in MARKS] + [index] * bool(index))
    return _word(stem) + primes + f"_{{{below}}}" * bool(below) + f"^{{{above}}}" * bool(above)


def _word(word: str) -> str:
    if word in (*GREEK, "pi"):
        return "\\" + word
    for accent in ACCENTS:
        stem = word.removesuffix(accent)
        if stem != word and (len(stem) == 1 or stem in GREEK):
            return rf"\{'mathcal' if accent == 'cal' else accent}{{{_word(stem)}}}"
    if re.fullmatch(r"\w|[\d,]*|\w?[+-]\d+", word):
        return word
    return r"\mathrm{" + re.sub(r"[^\w+,-]", "", word) + "}"


def decimal(value: Fraction) -> str:
    places = next((n for n in range(value.denominator.bit_length() + 1) if 10**n % value.denominator == 0), -1)
    if places < 0:
        return rf"\frac{{{value.numerator}}}{{{value.denominator}}}"
    digits = str(value.numerator * 10**places // value.denominator).rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:]}" if places else digits


class Printer:
    def __init__(self, statement: Statement | None = None, marked: frozenset[Term] = frozenset()) -> None:
        self.variables = statement.variables if statement else {}
        self.marked = marked

    def __call__(self, term: Term) -> str:
        text = self._print(term)
        return rf"\boxed{{{text}}}" if term in self.marked else text

    def _print(self, term: Term) -> str:
        args = term.args
        match term.op:
            case "num":
                return decimal(term.value)
            case "sym":
                return latex_name(term.name)
            case "at":
                return latex_name(term.name, self(args[0]))
            case "add":
                texts = [self._bracketed(arg, arg.op == "add") for arg in args]
                return texts[0] + "".join(f" - {t[1:]}" if t[0] == "-" else f" + {t}" for t in texts[1:])
            case "neg":
                return "-" + self._bracketed(args[0], args[0].op in ("add", "neg"))
            case "mul" | "matmul":
                return self._product(term)
            case "pow":
                return f"{self._base(args[0])}^{{{self(args[1])}}}"
            case "exp" | "expm":
                return f"e^{{{self(args[0])}}}"
            case "factorial":
                return self._base(args[0]) + "!"
            case "transpose":
                return self._base(args[0]) + r"^\top"
            case "solve":
                return f"{self._base(args[0])}^{{-1}} {self._factor(args[1])}"
            case "outer":
                return rf"{self._factor(args[0])} {self._base(args[1])}^\top"
            case "entry":
                return f"[{self(args[0])}]_{{{self(args[1])}}}"
            case "min" | "max":
                return rf"\{term.op}" + self._around(", ".join(map(self, args)))
            case "largest" if args[0].op == "abs":
                return self._fill(r"\lVert #0 \rVert_\infty", [self(args[0].args[0])])
            case "stack":
                return self._around(", ".join(map(self, args)))
            case "sum" | "product" | "least" | "greatest":
                sign = {"sum": r"\sum", "product": r"\prod", "least": r"\min", "greatest": r"\max"}[term.op]
                # Where a product ends matters: a constant factor inside it counts many times.
                loose = ("add", "neg", "mul") if term.op != "sum" else ("add", "neg")
                body = self._bracketed(args[2], args[2].op in loose)
                return f"{sign}_{{{latex_name(term.name)}={self(args[0])}}}^{{{self(args[1])}}} {body}"
            case "cases":
                rows = [
                    f"{self(value)} & " + (r"\text{otherwise}" if condition is TRUE else self(condition))
                    for value, condition in zip(args[::2], args[1::2], strict=True)
                ]
                return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"
            case "and":
                return self._chain(args)
            case "or":
                return r" \text{ or } ".join(map(self, args))
            case "call":
                return self._call(term)
            case relation if relation in SIGNS:
                return f"{self(args[0])} {SIGNS[relation]} {self(args[1])}"
        if term.op in _TEMPLATES:
            return self._fill(_TEMPLATES[term.op].replace("#b", latex_name(term.name)), list(map(self, args)))
        name = re.sub(r"\W", "", term.op)
        return rf"\operatorname{{{name}}}" + self._around(", ".join(map(self, args)))

    def _call(self, term: Term) -> str:
        variable = self.variables.get(term.args[0].name)
        kinds = [KINDS[variable.kind]] if variable else KINDS.values()
        method = next(kind.methods[term.name] for kind in kinds if term.name in kind.methods)
        texts = list(map(self, term.args))
        if method.bracketed:
            texts[-1] = self._factor(term.args[-1])
        return self._fill(method.latex, texts)

    def _fill(self, template: str, texts: list[str]) -> str:
        if any(map(_is_tall, texts)):
            template = re.sub(r"\(|\\(lvert|lVert|lfloor|lceil|langle)", r"\\left\g<0>", template)
            template = re.sub(r"\)|\\(rvert|rVert|rfloor|rceil|rangle)", r"\\right\g<0>", template)
        return re.sub(r"#(\d)", lambda slot: texts[int(slot[1])], template)

    def _around(self, text: str) -> str:
        return self._fill("(#0)", [text])

    def _bracketed(self, term: Term, needed: bool) -> str:
        return self._around(self(term)) if needed else self(term)

    def _factor(self, term: Term) -> str:
        return self._bracketed(term, term.op in _OPEN)

    def _base(self, term: Term) -> str:
        text = self(term)
        named = term.op in ("sym", "at") or (term.op == "call" and len(term.args) == 1)
        closed = "^" not in text and "'" not in text if named else term.op in _CLOSED
        return text if closed and not text.startswith(r"\frac") else self._around(text)

    def _product(self, term: Term) -> str:
        text = ""
        for arg in term.args:
            factor = self._bracketed(arg, arg.op in _OPEN or arg.op == "mul")
            after_number = text[-1:].isdigit() and factor.startswith(r"\frac")
            text += (r" \cdot " if factor[0].isdigit() or after_number else " ") * bool(text) + factor
        return text

    def _chain(self, links: tuple[Term, ...]) -> str:
        text = ""
        for before, link in zip((None, *links), links, strict=False):
            if before and before.op in SIGNS and link.op in SIGNS and before.args[1] is link.args[0]:
                text += f" {SIGNS[link.op]} {self(link.args[1])}"
            else:
                text += r", \quad " * bool(text) + self._bracketed(link, link.op == "or")
        return text


def _is_tall(text: str) -> bool:
    return any(macro in text for macro in (r"\frac", r"\sum", r"\prod", r"\begin", r"\binom"))


def latex(term: Term, statement: Statement | None = None) -> str:
    return Printer(statement)(term)


def equations(statement: Statement) -> list[Term]:
    """The definitions and recurrences of a statement, as equations."""
    found = [Term("eq", (sym(name), body)) for name, body in statement.definitions.items()]
    for name, sequence in statement.sequences.items():
        for position, value in sequence.initial.items():
            if value.op != "sym" or latex(value) != latex_name(name, str(position)):
                found.append(Term("eq", (Term("at", (num(position),), name), value)))
        target = Term("at", (sym(sequence.index) + sequence.offset,), name)
        found.append(Term("eq", (target, sequence.step)))
    return found


def ranges(statement: Statement) -> list[str]:
    """What each variable ranges over, before the hypotheses narrow it."""
    return [_range(name, variable, Printer(statement)) for name, variable in statement.variables.items()]


def _range(name: str, variable: Variable, show: Printer) -> str:
    space = r"\mathbb{R}^{" + r" \times ".join(map(show, variable.shape)) + "}"
    traits = [r"\text{" + flag.replace("_", " ") + "}" for flag in variable.flags]
    traits += [r"\text{" + key.replace("_", " ") + r"}\ " + show(term) for key, term in variable.parameters.items()]
    head = {
        "real": r"\in \mathbb{R}",
        "integer": r"\in \mathbb{Z}",
        "dimension": r"\ge " + show(variable.parameters.get("least", ONE)) + r"\ \text{(a dimension)}",
        "function": rf": {space} \to \mathbb{{R}}",
        "separable": rf"\in {space}\ \text{{separable}}",
        "normal": rf"\in {space}\ \text{{with standard normal entries}}",
        "regression": rf"\ \text{{a Gaussian linear model in}}\ {space}",
    }.get(variable.kind, rf"\in {space}")
    if variable.kind == "dimension" or not traits:
        return f"{latex_name(name)} {head}"
    return f"{latex_name(name)} {head}" + r"\ (" + r",\ ".join(traits) + ")"
