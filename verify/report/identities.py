"""The identities of a proof about a method, in LaTeX. The kernel's own expansion supplies every number."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..exact.algebra import Ratio, constant
from ..exact.gram import Linear, total
from ..kernel.methods.certificate import Expansion, Squares, symbol_labels
from ..kernel.methods.conditions import INVARIANT
from ..kernel.methods.facts import Fact, Pair
from ..logic.indices import tidy
from ..logic.terms import ONE, OVER_INDICES, ZERO, Term, ne, op, read_rational, sym
from ..logic.types import INTEGER, array
from ..notation.latex import Printer
from ..notation.polynomials import combination, factored

_SLOPES = {"set": "normal to ${0}$ at ${1}$", "map": "in ${0}({1})$"}


class Summand(NamedTuple):
    coefficient: Ratio
    text: str
    is_signed: bool = False  # whether its coefficient is known not to be negative


class Rule(NamedTuple):
    """An inequality of a class, at any two points."""

    name: str
    ranges: tuple[str, ...]
    arguments: str
    formula: Term
    is_equation: bool


class ProofPrinter(Printer):
    """With indices worked out, and no sum over a letter that its own limits have."""

    def __call__(self, term: Term) -> str:
        if term.op == "at":
            term = term.with_args((tidy(term.args[0]),)) if term.args[0].is_integer else term
        elif term.op in OVER_INDICES:
            index = sym(next(name for name in (term.name, *"ijlmpqr") if name not in term.free), INTEGER)
            term = Term(term.op, (*map(tidy, term.args[:2]), term.body_at(index)), index.name)
        return super().__call__(term)

    def _needs_prox(self, member: Term) -> bool:
        return True


class Glossary:
    """Letters for what an argument uses again and again, or has no term for."""

    def __init__(self, show: Printer, taken: set[str]) -> None:
        self.show, self.taken = show, {name.partition("_")[0] for name in taken}
        self.invariant, self.rule, self.hidden = map(self._letter, ("VWEU", "QIJK", "wszr"))
        self.points = [self._letter(each) for each in ("uyap", "vzbq", "pgac", "qhbd")]
        self.rules: dict[Rule, str] = {}

    def _letter(self, choices: str) -> str:
        spare = (f"{choices[0]}tilde{'prime' * n}" for n in itertools.count())
        found = next(letter for letter in itertools.chain(choices, spare) if letter not in self.taken)
        self.taken.add(found)
        return found

    def name_of(self, pair: Pair, simplified: Callable[[Term], Term]) -> tuple[str, list[bool]]:
        """Also, for each point, whether its slope is an argument: it is, if the rule uses it and there are several."""
        graph, rule, show = pair.graph, pair.rule, self.show
        u, v, p, q = (sym(letter, array(*graph.member.shape)) for letter in self.points)
        uses_both = rule.xg is not ZERO or rule.gg is not ZERO
        listed = [used and not graph.has_one_slope for used in (uses_both, uses_both or rule.gap is not ZERO)]
        slopes = list(itertools.compress(((p, u), (q, v)), listed))
        lying = _SLOPES.get(graph.variable.kind, r"in $\partial {0}({1})$")
        ranges = [rf"${show(u)}, {show(v)} \in {show(graph.member)}$"] * (graph.variable.kind == "set")
        ranges += [f"${show(slope)}$ {lying.format(show(graph.member), show(point))}" for slope, point in slopes]
        arguments = ", ".join(map(show, (u, v, *(slope for slope, _ in slopes))))
        if graph.has_one_slope:
            p, q = graph.slope_term(u), graph.slope_term(v)
        tilt = op("dot", q, u - v)
        gap = graph.value_term(u) - graph.value_term(v) - tilt if graph.is_function else op("dot", q, v - u)
        parts = {gap: rule.gap, op("norm", u - v) ** 2: rule.xx, op("dot", u - v, p - q): rule.xg}
        parts |= {op("norm", p - q) ** 2: rule.gg, ONE: rule.constant}
        formula = combination({term: simplified(coefficient) for term, coefficient in parts.items()})
        key = Rule(rule.name, tuple(ranges), arguments, formula, rule.is_equation)
        return self.rules.setdefault(key, show(sym(f"{self.rule}_{len(self.rules) + 1}"))), listed


class Sum:
    """The right side of one identity: facts and squares, each times its coefficient."""

    def __init__(self, expansion: Expansion, facts: dict[str, Fact], glossary: Glossary) -> None:
        self.expansion, self.facts, self.glossary, self.show = expansion, facts, glossary, glossary.show
        self.model, self.numbers, self.algebra = expansion.condition.model, expansion.numbers, expansion.numbers.algebra
        self.letters: dict[int | Term, Term] = {}  # for hidden symbols, and for long slopes
        self.brackets: list[Fact] = []  # the facts that are written out

    def number(self, value: Ratio, is_signed: bool = False) -> Term:
        return self.numbers.in_the_claim(factored(self.algebra, self.algebra.reduced(value), is_signed))

    def _letter(self, meaning: int | Term, like: Term) -> Term:
        return self.letters.setdefault(meaning, sym(f"{self.glossary.hidden}_{len(self.letters) + 1}", like.type))

    def _symbol(self, number: int) -> Term:
        symbol = self.model.symbols[number]
        return self._letter(number, symbol.term) if symbol.hidden else symbol.term

    def _combination(self, shares: dict[Term, Ratio]) -> Term:
        """A symbol may be a difference. Those are opened if that is shorter."""
        opened = Linear().include(part for term, share in shares.items() for part in _opened(term, share))
        written = (combination({term: self.number(share) for term, share in each.items()}) for each in (shares, opened))
        return min(written, key=lambda term: term.size)

    def vector(self, vector: Linear) -> Term:
        return self._combination({self._symbol(symbol): share for symbol, share in vector.items()})

    def form(self, form: Linear) -> Term:
        def product(key: tuple[int, ...]) -> Term:
            terms = list(map(self._symbol, key))
            if len(key) < 2:
                return terms[0] if terms else ONE
            return op("norm", terms[0]) ** 2 if key[0] == key[1] else op("dot", *terms)

        return self._combination({product(key): share for key, share in form.items()})

    def summands(self, invariant: str) -> Iterator[Summand]:
        identity = self.expansion.identity
        for label, polynomial in sorted(identity["multipliers"].items(), key=lambda item: item[0] != INVARIANT):
            fact, multiplier = self.facts[label], self.expansion.polynomial(polynomial, signed=False)
            if label == INVARIANT:
                yield Summand(-multiplier, invariant)
            elif fact.pair is not None:
                yield Summand(multiplier, self._at_a_pair(fact.pair), not fact.is_equation)
            elif not fact.about:
                yield Summand(multiplier, "", True)
            elif fact.form:
                self.brackets.append(fact)
                yield Summand(multiplier, rf"\left[ {self.show(self.form(fact.form))} \right]", not fact.is_equation)
        squares = itertools.chain.from_iterable(map(self._squares, identity["squares"]))
        for vector, share in Linear().include(itertools.starmap(self._primitive, squares)).items():
            yield Summand(share, self.show(op("norm", vector) ** 2), True)

    def _at_a_pair(self, pair: Pair) -> str:
        name, listed = self.glossary.name_of(pair, lambda term: self.number(self.numbers(term)))
        slopes = [self.vector(each.slope or Linear()) for each in itertools.compress((pair.one, pair.other), listed)]
        short = [self._letter(slope, slope) if slope.op == "add" else slope for slope in slopes]
        return f"{name}({', '.join(map(self.show, [pair.one.term, pair.other.term, *short]))})"

    def _squares(self, squares: Squares) -> Iterator[tuple[Linear, Ratio]]:
        """By completing squares, one entry after another."""
        expansion, symbols = self.expansion, symbol_labels(self.expansion.condition)
        entries = [Linear({symbols[label]: expansion.monomial(powers, False)}) for powers, label in squares["entries"]]
        rows = [list(map(read_rational, row)) for row in squares["matrix"]]
        for n in range(len(rows)):
            if (pivot := rows[n][n]) == 0:
                continue
            shares = [entry / pivot for entry in rows[n]]
            rows = [[entry - row[n] * share for entry, share in zip(row, shares, strict=True)] for row in rows]
            if vector := total(z.times(constant(share)) for z, share in zip(entries, shares, strict=True)):
                yield vector, constant(pivot) * expansion.monomial(squares["scale"], False)

    def _primitive(self, vector: Linear, share: Ratio) -> tuple[Term, Ratio]:
        """With a common factor taken out of the square, so that like squares can be collected."""
        vector = Linear(sorted(vector.items()))
        choices = []
        for scale in (*vector.values(), constant(1)):
            rest = vector.times(constant(1) / scale)
            is_common = all(entry.bottom.is_constant() for entry in rest.values())
            if is_common or self.algebra.knows(ne(self.algebra.term(scale), 0)) or scale.value is not None:
                choices.append((self.vector(rest), share * scale * scale))
        return min(choices, key=lambda choice: choice[0].size)

    def signed(self, summand: Summand) -> str:
        """With its sign, which stands apart."""
        coefficient = self.number(summand.coefficient, summand.is_signed)
        sign, size = ("-", coefficient.args[0]) if coefficient.op == "neg" else ("+", coefficient)
        factor = rf"\left( {self.show(size)} \right)" if size.op == "add" else self.show(size)
        return f"{sign} {summand.text if size is ONE and summand.text else f'{factor} {summand.text}'.strip()}"

    def meanings(self) -> Iterator[str]:
        for meaning, letter in self.letters.items():
            if isinstance(meaning, Term):
                yield f"${self.show(letter)} = {self.show(meaning)}$"
            elif (symbol := self.model.symbols[meaning]).hidden.startswith("its "):
                yield f"${self.show(letter)}$ is the {symbol.hidden.removeprefix('its ')} of ${self.show(symbol.term)}$"
            else:
                yield rf"${self.show(letter)} \in {self.show(symbol.term)}$"


def _opened(term: Term, share: Ratio) -> Iterator[tuple[Term, Ratio]]:
    if term.op not in ("add", "neg"):
        yield term, share
    for arg in term.args if term.op in ("add", "neg") else ():
        yield from _opened(arg, share if term.op == "add" else -share)
