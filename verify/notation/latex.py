"""Terms as LaTeX, in the order in which they were written."""

from __future__ import annotations

import re
from fractions import Fraction

from ..logic.analysis import ANALYTIC, closed, is_infinite, said_to_be_finite
from ..logic.chance import GROUPS, LAWS, RANDOM_KINDS, group_of, indicator, law_of, sure_event
from ..logic.classes import KINDS, Variable
from ..logic.matrices import has_matrices, ordered_pair
from ..logic.methods import is_choice, is_deviation, is_selection, vanishing, zero_sum
from ..logic.operators import SIGNS
from ..logic.quantifiers import guard_and_body
from ..logic.statement import Statement
from ..logic.terms import (
    CONNECTIVES,
    INFINITY,
    ONE,
    OVER_INDICES,
    QUANTIFIERS,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    add,
    eq,
    num,
    op,
)
from ..logic.vectors import sides_of

GREEK = (
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu",
    "nu", "xi", "rho", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega", "vartheta", "varphi",
    "varrho", "ell", "Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi",
    "Omega",
)  # fmt: skip
ACCENTS = ("hat", "bar", "tilde", "check", "dot", "cal")
MARKS = {"star": "*", "dagger": r"\dagger", "plus": "+", "minus": "-"}

# These can carry an exponent, or stand before a factor, without brackets.
_CLOSED = (
    "sym",
    "num",
    "e",
    "pi",
    "abs",
    "floor",
    "ceil",
    "norm",
    "dot",
    "binomial",
    "stack",
    "ones",
    "mod",
    "identity",
    "frobenius",
    "spectral_norm",
    "nuclear",
    "pnorm",
)
FINITE = (r"-\infty < ", r" < \infty")  # around a term
_OPEN = ("add", "neg", *OVER_INDICES, *ANALYTIC, *RELATIONS, *CONNECTIVES)


def latex_name(name: str, index: str = "") -> str:
    """`thetahat_0_star` is `\\hat{\\theta}_{0}^{*}`. The reader inverts this."""
    stem, *scripts = name.removesuffix("_").split("_")  # `x_` is the letter x, beside a sequence x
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
    def __init__(self, statement: Statement | None = None, first_format: bool = False, measured: bool = False) -> None:
        """The `first_format` is that of release 0.1.0, whose results are still rechecked. It may not read back.

        If `measured`, a relation between matrices, or an almost sure one, shows the number that it is judged by.
        """
        self.measured = measured
        self.functions = {n: v for n, v in statement.variables.items() if v.kind == "function"} if statement else {}
        self.first_format = first_format
        self.has_matrices = statement is not None and has_matrices(statement)
        self.is_of_chance = statement is not None and bool(statement.random_names)

    def conclusion(self, term: Term) -> str:
        """Here a comma would be taken to start a condition."""
        return self._chain(term.args, r" \text{ and } ") if term.op == "and" and not self.first_format else self(term)

    def __call__(self, term: Term) -> str:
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
            case "entry" if args[0].op == "eigenvalues":
                return rf"\lambda_{{{self(args[1])}}}" + self._around(self(args[0].args[0]))
            case "entry" if args[0].op == "entry" and not self.first_format:
                return f"[{self(args[0].args[0])}]_{{{self(args[0].args[1])}, {self(args[1])}}}"
            case "entry":
                return f"[{self(args[0])}]_{{{self(args[1])}}}"
            case "min" | "max":
                return rf"\{term.op}" + self._around(", ".join(map(self, args)))
            case "largest" if args[0].op == "abs":
                return self._fill(r"\lVert #0 \rVert_\infty", [self(args[0].args[0])])
            case "stack":
                return self._around(", ".join(map(self, args)))
            case "sum" | "product" | "least" | "greatest":
                # Where a product ends matters: a constant factor inside it counts many times.
                loose = ("add", "neg", "mul") if term.op != "sum" else ("add", "neg")
                body = self._bracketed(args[2], args[2].op in loose)
                return f"{term.operator.latex}_{{{latex_name(term.name)}={self(args[0])}}}^{{{self(args[1])}}} {body}"
            case "cases" if self.is_of_chance and term is indicator(args[1]):
                return rf"\mathbf{{1}}\{{{self(args[1])}\}}"
            case "cases":
                rows = [
                    f"{self(value)} & " + (r"\text{otherwise}" if condition is TRUE else self(condition))
                    for value, condition in zip(args[::2], args[1::2], strict=True)
                ]
                return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"
            case "and":
                return self._chain(args)
            case "or":
                return r" \text{ or } ".join(map(self._alternative, args))
            case "call":
                return self._call(term)
            case quantifier if quantifier in QUANTIFIERS:
                return self._quantified(term)
            case "argmin":
                return self._argmin(args[0], term.name, args[1])
            case "interval":
                return rf"[{self(args[0])}, " + (f"{self(args[1])}]" if args[1:] else r"\infty)")
            case "space":
                return _space(args, self)
            case "definiteness":
                return r"\lambda_{\min}" + self._around(self(args[1] if args[0].op == "zeros" else args[1] - args[0]))
            case "conditional":
                return rf"\mathbb{{E}}\left[{self(args[0])} \mid {', '.join(map(self, args[1:]))}\right]"
            case analytic if analytic in ANALYTIC:
                return self._analytic(term)
            case "ge" | "gt" if (pair := ordered_pair(term)) and not self.measured:
                sign = r" \prec" + "eq" * (term.op == "ge")
                if pair[0].op == "zeros":
                    return self(pair[1]) + sign.replace("prec", "succ") + " 0"
                return f"{self(pair[0])}{sign} {self(pair[1])}"
            case "eq" if self._equates_arrays(term):
                return " = ".join(map(self, sides_of(term) or ()))
            case "le" if (event := sure_event(term)) is not None and not self.measured:
                return self.conclusion(event) + r" \text{ almost surely}"
            case "le" if (measure := vanishing(term)) is not None:
                return self._vanishing(measure)
            case "eq" if is_choice(args[1]):
                return self._chosen(*args)
            case "eq" if any(is_selection(part) for _, part in zero_sum(term)):
                sides = (
                    [p if sign * side > 0 else -p for sign, p in zero_sum(term) if is_selection(p) == (side < 0)]
                    for side in (1, -1)
                )
                return r" \in ".join(self(add(*parts)) for parts in sides)
            case "gt" if (value := said_to_be_finite(term)) is not None and not value.is_scalar:
                return self(value).join(FINITE)
            case relation if relation in SIGNS:
                return f"{self(args[0])} {SIGNS[relation]} {self(args[1])}"
        if template := term.operator.latex:
            texts = [self._base(arg) if f"@{n}" in template else self(arg) for n, arg in enumerate(args)]
            return self._fill(template.replace("#b", latex_name(term.name)), texts)
        return rf"\operatorname{{{term.op}}}" + self._around(", ".join(map(self, args)))

    def _equates_arrays(self, relation: Term) -> bool:
        length, zero = relation.args
        if length.op not in ("norm", "frobenius") or zero is not ZERO or self.measured:
            return False
        gap = length.args[0]
        is_a_difference = gap.op == "add" and len(gap.args) == 2 and gap.args[1].op == "neg"
        return is_a_difference and (length.op == "frobenius" or self.is_of_chance or self.has_matrices)

    def _analytic(self, term: Term) -> str:
        *ends, body = term.args
        sign, name = term.operator.latex, latex_name(term.name)
        inside = self._bracketed(body, body.op in ("add", "neg") or (body.op == "mul" and term.op in ("inf", "sup")))
        match term.op:
            case "int":
                return rf"{sign}_{{{self(ends[0])}}}^{{{self(ends[1])}}} {inside} \, d{name}"
            case "series":
                return rf"{sign}_{{{name}={self(ends[0])}}}^{{\infty}} {inside}"
            case "sequence_limit":
                return rf"{sign}_{{{name} \to \infty}} {inside}"
            case "limit":
                side = "" if ends[1] is ZERO else "^{+}" if ends[1] is ONE else "^{-}"
                return rf"{sign}_{{{name} \to {self._base(ends[0]) if side else self(ends[0])}{side}}} {inside}"
        opener, closer = (
            pair[is_infinite(end) or end.op == "open"] for pair, end in zip(("[(", "])"), ends, strict=True)
        )
        return rf"{sign}_{{{name} \in {opener}{self(closed(ends[0]))}, {self(closed(ends[1]))}{closer}}} {inside}"

    def _argmin(self, domain: Term, name: str, body: Term) -> str:
        return rf"\operatorname{{argmin}}_{{{latex_name(name)} \in {self(domain)}}} {self._factor(body)}"

    def _vanishing(self, measure: Term) -> str:
        if measure.op == "call":
            return rf"{self(measure.args[1])} \in {self(measure.args[0])}"
        if measure.op == "suboptimality":
            return rf"{self(measure.args[1])} \in {self._argmin(measure.args[0], measure.name, measure.args[2])}"
        return rf"{self(measure.args[1])} \text{{ is convex in }} {latex_name(measure.name)}"

    def _chosen(self, target: Term, choice: Term) -> str:
        own = self(target)
        if choice.op == "uniform":
            return rf"{own} \text{{ is independent and uniform on }} \{{1, \dots, {self(choice.args[0])}\}}"
        if not is_deviation(choice):
            return rf"{own} \in {self(choice)}"
        centre, bound = choice.args[2:]
        square = self(op("norm", target if choice.name == "bounded" or centre.op == "zeros" else target - centre) ** 2)
        if choice.name == "near":
            return rf"{square} \le {self(bound)}"
        mean, moment = (rf"\mathbb{{E}}[{inside} \mid \mathrm{{past}}]" for inside in (own, square))
        sign = r"\in" if is_selection(centre) else "="
        return rf"{mean} {sign} {self(centre)}, \quad {moment} \le {self(bound)}"

    def _alternative(self, term: Term) -> str:
        text = self(term)
        several = term.op in QUANTIFIERS or (term.op == "and" and r"\quad" in text)
        return self._around(text) if several and not self.first_format else text

    def _quantified(self, term: Term) -> str:
        (guard, body), name = guard_and_body(term), latex_name(term.name)
        if term.op == "forall":
            words, span = "for all", rf"{name} \in {_space(term.args[0].args, self)}"
        elif term.args[1] is INFINITY:
            words, span = "for all integers", rf"{name} \ge {self(term.args[0])}"
        else:
            words = "for all" if term.op == "every" else "for some"
            span = rf"{name} = {self(term.args[0])}, \dots, {self(term.args[1])}"
        return rf"{self.conclusion(body)} \text{{ {words} }} {span}" + (
            "" if guard is TRUE else rf" \text{{ with }} {self(guard)}"
        )

    def _call(self, term: Term) -> str:
        member = term.args[0]
        template = KINDS[member.type.kind].methods[term.name].latex
        if term.name == "ridge" and not self.first_format and (member.op == "at" or self._needs_prox(member)):
            template = r"\operatorname{prox}_{@2 #0}(#1)"
        if is_deviation(term):
            return rf"\operatorname{{{term.name}}}" + self._around(", ".join(map(self, term.args[2:])))
        texts = [self._factor(arg) if f"@{n}" in template else self(arg) for n, arg in enumerate(term.args)]
        return self._fill(template, texts)

    def _needs_prox(self, member: Term) -> bool:
        variable = self.functions.get(member.name)
        return variable is not None and (len(self.functions) > 1 or "nonsmooth" in variable.flags)

    def _fill(self, template: str, texts: list[str]) -> str:
        if any(map(_is_tall, texts)):
            template = re.sub(r"\(|\\(lvert|lVert|lfloor|lceil|langle)", r"\\left\g<0>", template)
            template = re.sub(r"\)|\\(rvert|rVert|rfloor|rceil|rangle)", r"\\right\g<0>", template)
        return re.sub(r"[#@](\d)", lambda slot: texts[int(slot[1])], template)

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

    def _chain(self, links: tuple[Term, ...], joiner: str = r", \quad ") -> str:
        text, senses = "", set[str]()
        for before, link in zip((None, *links), links, strict=False):
            senses.add(link.op[0])
            one_way = self.first_format or not ({"l", "g"} <= senses or "n" in senses)
            if before and before.op in SIGNS and link.op in SIGNS and before.args[1] is link.args[0] and one_way:
                text += f" {SIGNS[link.op]} {self(link.args[1])}"
            else:
                text += joiner * bool(text) + self._bracketed(link, link.op in ("or", *QUANTIFIERS))
                senses = {link.op[0]}
        return text


def _is_tall(text: str) -> bool:
    return any(macro in text for macro in (r"\frac", r"\sum", r"\prod", r"\begin", r"\binom"))


def latex(term: Term, statement: Statement | None = None) -> str:
    return Printer(statement)(term)


def equations(statement: Statement) -> list[Term]:
    """The definitions and recurrences of a statement, as equations."""
    found = [eq(statement.symbol(name), body) for name, body in statement.definitions.items()]
    for name, sequence in statement.sequences.items():
        for position, value in sequence.initial.items():
            if value.op != "sym" or latex(value) != latex_name(name, str(position)):
                found.append(eq(statement.term_of(name, num(position)), value))
        found.append(eq(statement.target(name), sequence.step))
    return found


def ranges(statement: Statement, first_format: bool = False) -> list[str]:
    """What each variable ranges over, before the hypotheses narrow it."""
    show = Printer(statement, first_format)
    variables = {name: v for name, v in statement.variables.items() if v.kind not in ("deviation", "constant")}
    found = [_range(name, variable, show) for name, variable in variables.items()]
    alike = [latex_name(name) for name, v in variables.items() if v.kind == "random" and "identical" in v.flags]
    found += [", ".join(alike) + r" \text{ are identically distributed}"] * bool(alike)
    for group in GROUPS:
        members = [_drawn(name, variable) for name, variable in variables.items() if group_of(variable) == group]
        found += [", ".join(members) + r" \text{ are independent}"] * bool(members)
    return found


def _drawn(name: str, variable: Variable) -> str:
    return (
        rf"{latex_name(name, '1')}, {latex_name(name, '2')}, \dots" if variable.kind == "sample" else latex_name(name)
    )


def _law(name: str, variable: Variable, show: Printer) -> str:
    subject, space = _drawn(name, variable), _space(variable.shape, show)
    if (law := law_of(variable)) is None:
        noun = "random vector" if variable.shape else "random variable"
        alike = "identically distributed " * ("identical" in variable.flags)
        words = f"are {alike}{noun}s" if variable.kind == "sample" else f"is a {noun}"
        return rf"{subject} \text{{ {words}{' in ' * bool(variable.shape)}}}" + f" {space}" * bool(variable.shape)
    values = list(map(show, law[1]))
    if variable.shape:
        values[1] = f"{show._factor(law[1][1]) if law[1][1] is not ONE else ''} I_{{{show(variable.shape[0])}}}".strip()
    listed = f"_{{{values[0]}}}" if law[0] == "chi_square" else f"({', '.join(values)})" * bool(values)
    return rf"{subject} \sim {LAWS[law[0]].latex}{listed}"


def _space(shape: tuple[Term, ...], show: Printer) -> str:
    return r"\mathbb{R}" + ("^{" + r" \times ".join(map(show, shape)) + "}") * bool(shape)


_TRAITS = {
    "multivalued": "maximal, and perhaps set-valued",
    "nonsmooth": "not necessarily differentiable",
    "extended": "closed and proper",
    "lipschitz": "Lipschitz",
}


def _range(name: str, variable: Variable, show: Printer) -> str:
    space = _space(variable.shape, show)
    if variable.kind in RANDOM_KINDS:
        return _law(name, variable, show)
    if "toward" in variable.parameters:
        return rf"{latex_name(name)} \to {show(variable.parameters['toward'])}"
    if variable.kind == "sequence":
        index = "j" if name == "k" else "k"
        return rf"{latex_name(name, index)} \in {space} \text{{ for all }} {index}"
    implied = "smooth" in variable.parameters or {"quadratic", "twice_differentiable", "nonsmooth"} & set(
        variable.flags
    )
    flags = [
        *variable.flags,
        *["differentiable"] * (variable.kind in ("function", "family") and not (implied or show.first_format)),
    ]
    traits = [r"\text{" + _TRAITS.get(flag, flag.replace("_", " ")) + "}" for flag in flags]
    traits += [
        r"\text{" + _TRAITS.get(key, key.replace("_", " ")) + r"}\ " + show(term)
        for key, term in variable.parameters.items()
    ]
    values = r"\mathbb{R}" + r" \cup \{\infty\}" * ("extended" in variable.flags)
    if variable.kind == "set":
        return rf"{latex_name(name)} \subseteq {space} \text{{ is a closed{', bounded' * bool(flags)} convex set}}"
    head = {
        "map": rf": {space} \to {space}",
        "family": rf": {space} \to {values}",
        "integer": r"\in \mathbb{Z}",
        "dimension": r"\ge " + show(variable.parameters.get("least", ONE)) + r"\ \text{(a dimension)}",
        "function": rf": {space} \to {values}",
        "separable": rf"\in {space}\ \text{{separable}}",
        "normal": rf"\in {space}\ \text{{with standard normal entries}}",
        "regression": rf"\ \text{{a Gaussian linear model in}}\ {space}",
    }.get(variable.kind, rf"\in {space}")
    if variable.kind != "dimension" and traits:
        head += r"\ (" + r",\ ".join(traits) + ")"
    if variable.kind == "family":
        return rf"{latex_name(name, 'i')} {head} \text{{ for all }} i"
    return f"{latex_name(name)} {head}"
