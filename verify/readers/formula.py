"""From a parsed formula to a term. Whatever could be read in two ways is refused."""

from __future__ import annotations

from copy import copy
from fractions import Fraction
from itertools import pairwise
from typing import Any, Self

from ..logic.records import OPERATORS
from ..logic.terms import PI, TRUE, TWO, ZERO, E, Term, call, num, op, rational
from ..logic.types import ClaimError
from ..notation.latex import latex_name
from . import averages, binders, matrix_notation, steps
from .drafts import indexed, named
from .grammar import Node
from .limits import is_too_large_a_factorial, is_too_large_a_power
from .names import SPECIAL_FUNCTIONS, Model, Names, Spelling, is_call_bracket, starts_with_letter, text_of
from .source import LARGEST_POWER, LARGEST_TERM, Formula
from .vocabulary import COUNTERS, DECLINED, INDEX_LETTERS

FLOWS = r"of derivatives in time, only a gradient flow is read: \dot{x}(t) = -\nabla f(x(t)), under where"
_CONJUGATE = r"conjugates are not supported: write \cdot after an optimal value"
_GROWTH = ("O", "o", "Ocal", "Otilde", "Ocaltilde", "Theta", "Omega", "Thetatilde", "Omegatilde")


def joined(operation: str, terms: list[Term]) -> Term:
    return terms[0] if len(terms) == 1 else op(operation, *terms)


class Reader:
    """Reads the expressions of one formula. `Conditions` adds its relations."""

    def __init__(self, formula: Formula, names: Names, indices: tuple[str, ...] = ()) -> None:
        self.formula, self.names, self.indices = formula, names, indices
        self.point: Term | None = None  # at which a function is taken if it has no argument, as in Lh − f
        self.concludes = False
        self.selects = False  # whether ∂f(x) and A(x) stand for any one of their elements

    def at_point(self, point: Term) -> Self:
        other = copy(self)
        other.point = point
        return other

    def selecting(self, selects: bool) -> Self:
        other = copy(self)
        other.selects = selects
        return other

    def over(self, index: str) -> Self:
        other = type(self)(self.formula, self.names, (*self.indices, index))
        other.concludes = self.concludes
        return other

    def error(self, where: Any, problem: str) -> ClaimError:
        return self.formula.error(where.position, problem)

    def condition(self, node: Node) -> Term:
        raise NotImplementedError

    def declare(self, value: Term, space: Node) -> Term:
        raise NotImplementedError

    def placed(self, term: Term, where: Any) -> Term:
        if term.size > LARGEST_TERM:
            raise self.error(where, f"written out, this has more than {LARGEST_TERM} operations")
        self.names.places.setdefault(term, (self.formula, where.position))
        return term

    def expression(self, node: Node) -> Term:
        if node.type == "group":
            if len(node.children) == 5:
                return op(node.children[2].value, *map(self.expression, node.children[1::2]))
            return self.expression(node.children[1])
        total = node.only("sum")
        if total is None:
            inner = next(t for part in (node, *node.nodes("clause"), *node.nodes("chain")) for t in part.children[1:2])
            raise self.error(inner, "a single number or vector is needed here")
        remainders = [
            t
            for term in total.children[::2]
            for t in term.children
            if (t.type, getattr(t, "value", "")) == ("OP", "mod")
        ]
        if remainders and (len(total.children) > 1 or total.children[0].children[0].type == "SIGN"):
            raise self.error(remainders[0], "it is unclear what this is the remainder of: add brackets")
        terms = [self.product(list(total.children[0].children))]
        for sign, child in zip(total.children[1::2], total.children[2::2], strict=True):
            term = self.product(list(child.children))
            summed = {part.name for earlier in terms for part in binders.trailing(earlier)}
            if stray := sorted(summed & term.free - set(self.indices)):
                raise self.error(child, f"{stray[0]} is used after its sum has ended: bracket the whole summand")
            terms.append(op("neg", term) if sign.value == "-" else term)
        return self.placed(joined("add", terms), total)

    def arguments(self, node: Node) -> list[Term]:
        return [self.expression(clause) for clause in node.children[1].children[::2]]

    def product(self, items: list[Any]) -> Term:
        """Signs, factors and the operators between them, consumed from the front."""
        if items[0].type == "SIGN":
            sign = items.pop(0)
            return op("neg", self.product(items)) if sign.value == "-" else self.product(items)
        start = items[0]
        value = joined("mul", self.adjacent(items))
        while items:
            operator, negative = items.pop(0), False
            while items[0].type == "SIGN":
                negative ^= items.pop(0).value == "-"
            if operator.value == "/":
                self._refuse_open_series(items)
            factors = self.adjacent(items)
            if operator.value == "/" and len(factors) > 1:
                raise self.error(operator, "a/bc is ambiguous: write a/(bc) or (a/b)c, or use \\frac")
            right = op("neg", joined("mul", factors)) if negative else joined("mul", factors)
            if operator.value == "mod" and (items or len(factors) > 1):
                raise self.error(operator, "it is unclear where the divisor of this remainder ends: add brackets")
            value = self.placed(op({"/": "div", "*": "times"}.get(operator.value, "mod"), value, right), operator)
        return self.placed(value, start)

    def _refuse_open_series(self, items: list[Any]) -> None:
        """In a denominator or a bare argument, it matters whether a later factor belongs to the summand."""
        if binders.is_series(items[0]) and any(item.type == "OP" for item in items):
            raise self.error(items[0], "it is unclear where this sum ends: put it in brackets")

    def adjacent(self, items: list[Any]) -> list[Term]:
        factors, before = [], None
        while items and items[0].type == "factor":
            if before is not None:
                self._check_neighbours(before, items[0])
            remaining = list(items)
            factors.append(self.placed(self._factor(items), remaining[0]))
            before = remaining[len(remaining) - len(items) - 1]
        return factors

    def _check_neighbours(self, before: Node, factor: Node) -> None:
        first, previous = factor.children[0], before.children[0]
        bare_number = previous.type == "NUMBER" and len(before.children) == 1
        fraction = first.type == "pair" and first.children[0].value == "div" and len(factor.children) == 1
        if bare_number and fraction and all(t.type != "NUMBER" or t.value.isdigit() for t in factor.tokens()):
            parts = [rational(self.expression(group)) for group in first.children[1:]]
            if previous.value.isdigit() and None not in parts and not first.children[0].space.startswith("t"):
                raise self.error(factor, "this could be a mixed number: write + or \\cdot before the fraction")
        for group in (part for part in (previous, first) if _is_a_bare_sum(part) and previous.type != "FUNC"):
            raise self.error(group, "braces do not show in print: put this sum in brackets, or remove them")
        if first.type != "NUMBER":
            return
        if bare_number and first.space == "thin" and len(first.value.partition(".")[0]) == 3:
            raise self.error(first, "digits in groups of three: write them together, or use \\cdot for a product")
        powered = any(t.type == "NAME" for t in factor.tokens()) and first.value not in ("0", "1")
        after_letter = previous.type == "NAME" and len(before.children) == 1
        # A PDF pastes (k+1)² as (k+1)2.
        unscripted = len(factor.children) == 1
        if first.space != "thin" and (bare_number or unscripted or (after_letter and not powered)):
            advice = f"write ^{first.value} for a power, _{first.value} for a subscript, or \\cdot for a product"
            advice = "write its digits together, or use \\cdot for a product" if bare_number else advice
            raise self.error(first, f"a number cannot follow here: {advice}")

    def _factor(self, items: list[Any]) -> Term:
        factor = items.pop(0)
        atom, *scripts = factor.children
        match atom.type:
            case "NAME":
                special = steps.named_step(self, factor, items) or matrix_notation.named_matrix(self, factor, items)
                return special or self._named(factor, items)
            case "bracket" if (image := steps.resolvent(self, factor, items)) is not None:
                return image
            case "WORD" if atom.value in averages.WORDS:
                return averages.average(self, factor, items)
            case "WORD" if atom.value == "one" and matrix_notation.is_an_indicator([factor, *items]):
                return averages.indicator_of(self, factor, items)
            case "FUNC":
                return self._function(atom, scripts, items)
            case "WORD" if atom.value in ("sum", "product"):
                return binders.series(self, atom, scripts, items)
            case "WORD" if atom.value in ("int", "lim"):
                return (binders.integral if atom.value == "int" else binders.limit)(self, atom, scripts, items)
            case "WORD" if atom.value in ("nabla", "partial"):
                return steps.gradient(self, factor, items)
            case "WORD" if atom.value == "one":
                sized = bool(scripts) and text_of(scripts[0]).startswith("_")
                value = op("all_ones", *([self.expression(scripts.pop(0).children[1])] if sized else []))
            case "WORD":
                advice = "write a sum with \\sum" if atom.value == "dots" else "it can only bound a variable"
                raise self.error(atom, f"this is not a number: {advice}")
            case "NUMBER":
                mantissa, _, power = atom.value.partition("e")
                value = Term("num", value=Fraction(mantissa))
                value = value * self._power(num(10), num(int(power)), atom) if power else value
            case "pair":
                above, below = ([t.value for t in group.children[1].tokens()] for group in atom.children[1:])
                if above[0] == below[0] == "d" and len(below) > 1 and below[1].isalpha():
                    raise self.error(atom, "derivatives are not supported: write the derivative out")
                value = op(atom.children[0].value, *map(self.expression, atom.children[1:]))
            case "root":
                value = op(atom.children[0].value, self.expression(atom.children[1]))
            case "cases":
                value = op("cases", *(term for row in atom.children[1::2] for term in self._case(row)))
            case "group":
                if scripts and _is_a_bare_sum(atom):
                    raise self.error(atom, "braces do not show in print: put this sum in brackets")
                value = self.expression(atom)
            case _:
                value = self._bracket(atom, scripts)
        return self.scripted(value, scripts)

    def _case(self, row: Node) -> tuple[Term, Term]:
        value, _, test = row.children
        return self.expression(value), TRUE if test.type == "OTHERWISE" else self.condition(test)

    def _bracket(self, bracket: Node, scripts: list[Any]) -> Term:
        opener, inside, closer = bracket.children
        if opener.value != closer.value:
            raise self.error(closer, "this bracket does not match the one that it closes")
        if opener.value == "dot":
            if len(inside.children) != 3:
                raise self.error(opener, "an inner product has two arguments")
            return op("angles", *self.arguments(bracket))
        value, kind, nested = self.expression(inside), opener.value, inside.only("bracket")
        if kind == "abs" and nested is not None and nested.position == opener.position + 1 and value.op == "abs":
            kind, value = "norm", value.args[0]
        subscripts = [s for s in scripts if s.type == "script" and s.children[0].type == "SUB"]
        if kind in ("(", "[") and subscripts and scripts[0] is subscripts[0]:
            index = scripts.pop(0).children[1]
            entry = matrix_notation.entry_of(self, value, index) if self.names.has_matrices else None
            return entry or op("coordinate", value, self.expression(index))
        subscripts += [script for script in scripts if script.type == "MARK" and script.value in ("star", "trace")]
        if kind == "norm" and subscripts:
            scripts.remove(subscripts[0])
            return matrix_notation.subscripted_norm(self, value, subscripts[0])
        if kind in ("(", "[") and scripts and scripts[0].type == "MARK" and scripts[0].value == "plus":
            del scripts[0]
            return op("max", value, ZERO)
        if kind in ("[", "set") and value.op == "sym":
            advice = r"write \lfloor x \rfloor for the integer part, or remove them"
            raise self.error(opener, f"these brackets around one letter are ambiguous: {advice}")
        return value if kind in ("(", "[", "set") else op("bars" if kind == "norm" else kind, value)

    def scripted(self, value: Term, scripts: list[Any]) -> Term:
        for script, before in zip(scripts, [None, *scripts], strict=False):
            if before is not None and before.type == script.type:
                raise self.error(script, "two of these in a row are ambiguous: add braces or brackets")
            if script.type == "BANG":
                if is_too_large_a_factorial(value):
                    raise self.error(script, f"this is too large: a constant may have {LARGEST_POWER} digits")
                value = op("factorial", value)
            elif script.type == "MARK" and script.value == "top":
                value = op("turned", value)
            elif script.type == "MARK" and script.value == "-top":
                value = op("turned", op("pow", value, num(-1)))
            elif script.type == "script" and script.children[0].type == "SUP":
                value = self._power(value, self.expression(script.children[1]), script)
            else:
                raise self.error(script, "a subscript or mark can follow only a letter")
        return value

    def _power(self, base: Term, exponent: Term, where: Any) -> Term:
        power = op("exp", exponent) if base is E else op("pow", base, exponent)
        if is_too_large_a_power(base, exponent):
            raise self.error(where, f"this exponent is too large: a constant may have {LARGEST_POWER} digits")
        return power

    def _named(self, factor: Node, items: list[Any]) -> Term:
        names, token = self.names, factor.children[0]
        spelt = Spelling(factor, names.sequences.get(Spelling(factor).sequence, "SUB"))
        name, called = spelt.name, bool(items) and is_call_bracket(items[0])
        ours = name in names.declared | names.matrix_letters | names.random_letters or name in self.indices
        if len(token.run) > 2 and token.value not in names.outside_runs | names.declared:
            advice = "declare it under reals if it is one name, or put spaces between its letters"
            raise self.error(token, f"{token.run} is no known name or function: {advice}")
        if spelt.index is not None and spelt.sequence in (*names.free_sequences, *names.coordinates):
            self._refuse_two_indices(spelt.index)
        if spelt.index is not None and {spelt.sequence, name} & names.coordinates:
            entry = op("coordinate", named(spelt.sequence), self.expression(spelt.index))
            return self.scripted(self.placed(entry, token), spelt.rest)
        if spelt.index is not None and spelt.sequence in (*names.sequences, *names.free_sequences):
            if called and not spelt.rest and spelt.sequence in names.models:
                raise self.error(token, f"say what every {spelt.stem}_k is, or use another letter for this function")
            return self.scripted(self.placed(indexed(spelt.sequence, self.expression(spelt.index)), token), spelt.rest)
        member = steps.member_of(self, spelt, "function", "map")
        if not spelt.rest and (called or self.point) and (name in names.functions or member is not None):
            return self._apply(member or name, items.pop(0) if called else None, token)
        if called and not spelt.rest and name.endswith("prime") and (model := name[:-5]) in names.models:
            if names.models[model].on_numbers is False:
                raise self.error(token, f"write the derivative as \\nabla {model}(x)")
            names.models[model].on_numbers = True
            return self._apply(named(model), items.pop(0), token, "grad")
        if spelt.stem.endswith("dot") and not ours:
            raise self.error(token, FLOWS)
        is_an_optimum = name.endswith("_star") and not ours
        if is_an_optimum and name[:-5] in names.models and called and _is_an_argument(items[0], name):
            raise self.error(token, _CONJUGATE)
        if is_an_optimum and self._minimizers(name[:-5]):
            return self.scripted(self._optimal_value(name, token, items[0] if called else None), spelt.rest)
        if (
            name == "Phi"
            and called
            and not (ours or spelt.rest or name in names.plain)
            and averages.has_a_gaussian(names)
        ):
            return averages.normal_distribution(self, items.pop(0))
        special = SPECIAL_FUNCTIONS.get(name)
        if special and called and not ours and name not in names.plain:
            return self._function(type(token)("FUNC", special, token.position), spelt.rest, items)
        if name in names.models and names.models[name].kind in ("set", "family"):
            advice = f"x \\in {name} or \\Pi_{name}(x)" if names.models[name].kind == "set" else f"{name}_i(x)"
            raise self.error(token, f"{name} is a {names.models[name].kind}: write {advice}")
        if member is not None or name in names.functions:
            raise self.error(token, f"{name} is a function: give its argument in brackets")
        if name in ("e", "pi") and not ours:
            return self.scripted(E if name == "e" else PI, spelt.rest)
        if (
            items
            and spelt.may_be_called_on(items[0])
            and not ours
            and (name not in names.plain or name in _GROWTH[2:5] or _is_an_argument(items[0], name))
        ):
            shown = latex_name(name)
            problem = (
                f"{shown} is not a known function: define it under where, "
                f'say what it is, as in "{shown} is convex", or write {shown} \\cdot (…)'
            )
            raise self.error(token, DECLINED["O"] if name in _GROWTH else DECLINED.get(name, problem))
        if name == "Delta" and not ours and name not in names.alone and starts_with_letter(items[0]):
            raise self.error(token, r"\Delta x may be one quantity: give it one letter, or write \Delta \cdot x")
        self._check_name(spelt, factor)
        if spelt.index is not None:
            names.subscripted[name] = (spelt.sequence, "".join(t.value for t in spelt.index.children[1].tokens()))
        return self.scripted(self.placed(named(names.letter(name)), token), spelt.rest)

    def _minimizers(self, function: str) -> list[Term]:
        model = self.names.models.get(function, Model())
        is_defined = function in self.names.functions
        if not (is_defined or (function in self.names.models and model.kind == "function")):
            return []
        own = [model.parameters["minimizer"]] if "minimizer" in model.parameters and not is_defined else []
        return list(dict.fromkeys([*own, *self.names.optima.get(function, ())]))

    def _optimal_value(self, name: str, token: Any, bracket: Node | None) -> Term:
        function, model = name[:-5], self.names.models.get(name[:-5], Model())
        is_defined, (best, *others) = function in self.names.functions, self._minimizers(function)
        if others:
            raise self.error(token, f"this may be the minimum over one set or another: write {function}(x^*)")
        if bracket is not None and (model.on_numbers or _is_an_argument(bracket, name)):
            raise self.error(token, _CONJUGATE)
        return self.at_point(best)._apply(function if is_defined else named(function), None, token)

    def _refuse_two_indices(self, script: Node) -> None:
        if any({a.value, b.value} <= INDEX_LETTERS for a, b in pairwise(script.tokens())):
            raise self.error(script, r"two indices are not supported: write \cdot between them for a product")

    def _check_name(self, spelt: Spelling, factor: Node) -> None:
        token, name = factor.children[0], spelt.name
        inner = [] if spelt.index is None else list(spelt.index.tokens())
        if any(t.type == "NAME" and t.value in self.indices for t in inner):
            raise self.error(
                token,
                f"{spelt.sequence} changes with its index: define it under where, "
                "give a hypothesis about it, or remove the index",
            )
        if any(t.type in ("SUP", "PAIR", "OP", "REL", "SQRT", "BEGIN") for t in inner):
            raise self.error(spelt.index, "a subscript in a name can hold only letters, digits, + and -")
        introduced = name in self.names.declared | self.names.defined
        # a_{k+1} and a_k can be any two numbers, but not beside a_0 or a formula in k.
        counters, siblings = ({t.value for t in inner} & COUNTERS, self.names.indices.get(spelt.sequence, set()))
        numbered = any(sibling.removeprefix(f"{spelt.stem}_")[:1].isdigit() for sibling in siblings)
        counted = counters & (self.names.plain | self.names.integers)
        if counters and len(siblings) > 1 and (numbered or counted) and not introduced:
            advice = (
                "give its recurrence under where or a hypothesis about it, or declare its terms as separate variables"
            )
            raise self.error(token, f"{spelt.sequence} looks like a sequence: {advice}")
        if name.endswith("_plus") and not introduced:
            raise self.error(token, r"define or declare this name, or write \max(x, 0) for the positive part")
        for script in (part for part in spelt.rest if isinstance(part, Node)):
            kinds = [t.type for t in script.tokens()]
            if kinds[2:3] == ["OPEN"] and len(kinds) == 6 and script.children[1].children[0].value:
                raise self.error(
                    script, "an index or derivative in brackets needs a recurrence; write a power without them"
                )
        if name.partition("prime")[0] in self.names.models:
            raise self.error(token, f"write the derivative as \\nabla {name.partition('prime')[0]}(x)")

    def _apply(self, function: Term | str, factor: Node | None, where: Any, method: str = "value") -> Term:
        """A member of a class, or the name of a defined function. With no `factor`, at the reader's own point."""
        bracket, *scripts = factor.children if factor else [None]
        args = self.selecting(False).arguments(bracket) if bracket else [self.point or ZERO]
        name = function if isinstance(function, str) else function.name
        parameters, body = self.names.functions[name] if isinstance(function, str) else (["x"], function)
        if len(args) != len(parameters):
            raise self.error(where, f"{name} takes {len(parameters)} argument{'s' * (len(parameters) > 1)}")
        if isinstance(function, str):
            value = body.substitute(dict(zip(parameters, args, strict=True)))
        elif self.names.models[name].kind == "map":
            value = call(function, "element" if self.selects else "apply", *args)
        else:
            value = call(function, method, *args)
        return self.scripted(self.placed(value, where), scripts)

    def _function(self, token: Any, scripts: list[Any], items: list[Any]) -> Term:
        name = token.value
        if name == "argmin":
            raise self.error(token, r"give a minimiser a name, as in x_{k+1} \in \arg\min_u …, and use that")
        if name == "prox":
            return steps.prox(self, token, scripts, items)
        if name in binders.EXTREMES and any(s.type == "script" and s.children[0].type == "SUB" for s in scripts):
            return binders.extreme(self, token, scripts, items)
        if name in ("inf", "sup"):
            raise self.error(token, rf"say what this ranges over, as in \{name}_{{x > 0}}")
        given = {s.children[0].type: self.expression(s.children[1]) for s in scripts if s.type == "script"}
        base, power = given.get("SUB"), given.get("SUP")
        if len(given) < len(scripts) or (base is not None and name != "log"):
            raise self.error(scripts[0], f"{name} takes no subscript: list its arguments in brackets")
        if power is not None and power.op == "neg":
            raise self.error(
                scripts[0], "a negative power of a function is ambiguous: use a fraction, or \\arcsin and its like"
            )
        if not items or items[0].type != "factor":
            raise self.error(token, f"{name} needs an argument" + ": put it in brackets" * bool(items))
        first, *after = items[0].children
        if first.type == "group" and after and len(first.children) == 3:
            first = first.children[1].only("bracket") or first
        if first.type == "bracket" and first.children[0].value in ("(", "[", "set"):
            if first.children[0].value != first.children[2].value:
                raise self.error(first.children[2], "this bracket does not match the one that it closes")
            if name == "log" and token.macro and after:
                raise self.error(after[0], "\\log(x)^2 is ambiguous: write (\\log x)^2 or \\log(x^2)")
            args = self.arguments(first)
            if name == "trace" and after and args[0].op not in ("sym", "at"):
                raise self.error(
                    after[0], r"this is ambiguous: write \operatorname{tr}((…)^2) or (\operatorname{tr}(…))^2"
                )
            del items[0]
        elif first.type == "group" and not after:
            args = self.arguments(first) if len(first.children) == 3 else [self.expression(first)]
            del items[0]
        else:
            args, after = [self._bare_argument(token, items)], []
        value = self._built(token, args, base)
        return self.scripted(value if power is None else self._power(value, power, token), after)

    def _bare_argument(self, token: Any, items: list[Any]) -> Term:
        """As in \\log n, \\log\\log n and \\sin 2\\pi x."""

        def starts(kinds: tuple[str, ...]) -> bool:
            return bool(items) and items[0].type == "factor" and items[0].children[0].type in kinds

        self._refuse_open_series(items)
        factors = [self._factor(items)]
        while factors[-1].op in ("num", "pi") and starts(("NAME",)) and token.value != "sqrt":
            if items[0].children[0].space == "thin":
                break
            factors.append(self._factor(items))
        argument = joined("mul", factors)
        if items and items[0].type == "factor" and not starts(("FUNC", "WORD")):
            raise self.error(items[0], f"it is unclear where the argument of {token.value} ends: put it in brackets")
        if len(items) > 1 and items[0].type == "OP" and items[0].value == "/" and items[1].type == "factor":
            below = {t.value for t in items[1].tokens() if t.type == "NAME"}
            clear = items[1].children[0].type == "FUNC" or (below and below <= argument.free)
            if not clear:
                raise self.error(items[0], f"it is unclear whether {token.value} applies to the quotient: add brackets")
        return argument

    def _built(self, token: Any, args: list[Term], base: Term | None) -> Term:
        name = token.value
        if name in ("min", "max"):
            if len(args) < 2:
                raise self.error(token, f"{name} needs at least two arguments, separated by commas")
            return op(name, *args)
        arity = (OPERATORS[name].arity or 1) if name in OPERATORS else 1 + (name in ("flow", "ridge"))
        if len(args) != arity:
            raise self.error(token, f"{name} takes {arity} argument{'s' * (arity > 1)}")
        if name in ("flow", "ridge"):
            functions = [name for name, model in self.names.models.items() if model.kind == "function"]
            if len(functions) != 1:
                raise self.error(token, f"{name} needs exactly one function: say what f is")
            return call(named(functions[0]), name, *args)
        base = {"log2": TWO, "log10": num(10)}.get(name, base)
        if base is not None:
            return op("log", *args) if base is E else op("log_base", *args, base)
        return op("bars" if name == "norm" else name, *args)

    def counts(self, index: Term, body: Term, *ends: Term) -> bool:
        """Whether a variable that is only said to lie between two ends is an integer."""
        if any(part.op in ("at", "coordinate") and index.name in part.args[-1].free for part in body.walk()):
            return True
        fractional = any(part.op in ("div", "sqrt", "pi", "e") or part.value % 1 for end in ends for part in end.walk())
        by_its_letter = index.name in "ijklmn" and index.name not in self.names.reals and not fractional
        return index.name in self.names.integers or by_its_letter


def _is_an_argument(item: Node, name: str) -> bool:
    """No product has brackets around one letter, and f(x + y) is none either, whatever sign f is said to have."""
    opener, inside, _ = item.children[0].children
    tokens = [token.value for token in inside.tokens()]
    return opener.value == "(" and (len(tokens) == 1 or (name == "f" and name not in tokens))


def _is_a_bare_sum(atom: Any) -> bool:
    total = atom.children[1].only("sum") if atom.type == "group" and len(atom.children) == 3 else None
    return total is not None and (len(total.children) > 1 or total.children[0].children[0].type == "SIGN")
