"""A proof about a method, as a few paragraphs of LaTeX for an appendix."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..exact.algebra import Ratio, constant
from ..kernel.methods.certificate import Argument, Expansion, Reading
from ..kernel.methods.conditions import Induction
from ..kernel.methods.relations import links_of, sides_to_show
from ..kernel.methods.timeline import Timeline, world_of
from ..logic.indices import tidy
from ..logic.terms import ONE, TWO, ZERO, Term, num, sym
from ..notation.latex import Printer
from ..run.records import Result
from .identities import Glossary, ProofPrinter, Rule, Sum, Summand
from .wording import listed, statement_of

_ROW = 62  # symbols that fill about a line of print


class Paragraph(NamedTuple):
    words: str  # with formulas between dollar signs
    rows: tuple[str, ...] = ()  # of the displayed formula that follows them


def paragraphs(part: Result) -> list[Paragraph]:
    """None unless the statement was proved from the inequalities of its classes."""
    if not (arguments := part.get("proof", {}).get("certificate", {}).get("arguments")):
        return []
    statement = statement_of(part)
    world, readings = world_of(statement), [Reading(statement, argument) for argument in arguments]
    glossary = Glossary(
        ProofPrinter(statement), {*statement.names, *(each.clock.name for each in readings if each.clock)}
    )
    body = [
        paragraph
        for reading, argument in zip(readings, arguments, strict=True)
        for paragraph in _Writer(reading, argument, glossary).paragraphs(len(links_of(world)) > 1)
    ]
    opening = "Each identity below follows by expanding. No coefficient of an inequality or a square in it is negative."
    if any(rule.arguments.count(",") > 1 for rule in glossary.rules):
        opening += " Each subgradient, normal or image is chosen in the claim, or given by the optimality of its point."
    if Timeline(world, {}).random:
        opening += " Every term stands for its expectation."
    return [*(_stated(rule, name, glossary.show) for rule, name in glossary.rules.items()), Paragraph(opening), *body]


def as_latex(written: list[Paragraph]) -> str:
    lines = [r"\begin{proof}"]
    for words, rows in written:
        lines.append(words)
        if len(rows) == 1:
            lines.append(rf"\[ {rows[0]} \]")
        elif rows:
            lines += [r"\begin{align*}", "  & " + " \\\\\n  &\\quad ".join(rows), r"\end{align*}"]
    return "\n".join([*lines, r"\end{proof}"])


def _stated(rule: Rule, name: str, show: Printer) -> Paragraph:
    words = f"By {rule.name}," + f" for {listed(list(rule.ranges))}," * bool(rule.ranges)
    ending = "= 0." if rule.is_equation else r"\ge 0."
    return Paragraph(words, _in_rows([*_defined(f"{name}({rule.arguments})", rule.formula, show), ending]))


def _defined(name: str, term: Term, show: Printer) -> list[str]:
    first, *more = map(show, term.args if term.op == "add" else (term,))
    return [f"{name} = {first}", *(f"- {text[1:]}" if text[0] == "-" else f"+ {text}" for text in more)]


def _width(text: str) -> int:
    return len(re.sub(r"\\(?:left|right|frac)\b|[{}_^ ]", "", re.sub(r"\\(?!left|right|frac)[a-zA-Z]+", "x", text)))


def _in_rows(pieces: list[str]) -> tuple[str, ...]:
    rows = pieces[:1]
    for piece in pieces[1:]:
        if piece == "." or piece.endswith(" 0.") or _width(rows[-1] + piece) <= _ROW:
            rows[-1] += piece if piece == "." else f" {piece}"
        else:
            rows.append(piece)
    return tuple(rows)


def _without_squared_roots(term: Term) -> Term:
    is_one = term.op == "pow" and term.args[0].op == "sqrt" and term.args[1] is TWO
    return term.args[0].args[0] if is_one else term


class _Writer:
    def __init__(self, reading: Reading, argument: Argument, glossary: Glossary) -> None:
        self.reading, self.plan, self.glossary, self.show = reading, reading.plan, glossary, glossary.show
        self.sums = [
            Sum(Expansion(reading, condition, identity), facts, glossary)
            for (condition, _, facts), identity in zip(reading.conditions(), argument["identities"], strict=True)
        ]

    def paragraphs(self, is_a_part: bool) -> Iterator[Paragraph]:
        plan, show, last = self.plan, self.show, self.sums[-1]
        opening = f"We show ${show(plan.link)}$. " * is_a_part
        opening += f"Case {listed([f'${show(term)}$' for term in plan.case] or [''])}. " * bool(plan.case)
        if plan.induction is None:
            yield from self._identity(f"{opening}The claim holds, as", self._slack(last), last)
        else:
            yield from self._induction(opening, plan.induction)

    def _at(self, clock: Term | None, primes: str = "") -> str:
        if clock is None or self.reading.clock is None:
            return ""
        name = self.show(sym(self.glossary.invariant + primes))
        return f"{name}_{{{self.show(clock)}}}" if self.reading.clock.is_integer else f"{name}({self.show(clock)})"

    def _induction(self, opening: str, induction: Induction) -> Iterator[Paragraph]:
        clock, invariant, show = self.reading.clock, self.reading.invariant, self.show
        assert clock is not None and invariant is not None
        now, last = self._at(clock), show(tidy(induction.count - induction.ahead))
        beside, (start, step, end) = list(self._beside(induction)), self.sums
        if invariant is ZERO:
            opening += f"By induction, {listed(beside or [''])}. " * bool(beside)
            yield from self._identity(
                f"{opening}The claim holds, as at ${show(clock)} = {last}$", self._slack(end), end
            )
            return
        yield Paragraph(
            f"{opening}Let", _in_rows([*_defined(now, invariant.rewrite(_without_squared_roots), show), "."])
        )
        goal = rf"We show that ${now} \le 0$ for ${induction.start} \le {show(clock)} \le {last}$."
        if beside:
            goal += f" The same induction gives {listed(beside)}."
        yield from self._identity(f"{goal} At the start,", _negated(self._at(num(induction.start))), start)
        if clock.is_integer:
            yield from self._identity(rf"If ${now} \le 0$, then", _negated(self._at(clock + 1)), step)
        else:
            words = "It stays so, by Gronwall's lemma, since at almost every time"
            yield from self._identity(words, _negated(self._at(clock, "prime")), step)
        yield from self._identity(f"The claim follows, since at ${show(clock)} = {last}$", self._slack(end), end)

    def _beside(self, induction: Induction) -> Iterator[str]:
        yield from (f"${self.show(lemma)}$" for lemma in induction.lemmas)
        for term, _, inside in induction.carried:
            for member in map(self.reading.world.symbol, inside):
                domain = r"\operatorname{dom} " * (member.type.kind != "set")
                yield rf"${self.show(term)} \in {domain}{self.show(member)}$"

    def _slack(self, right: Sum) -> Summand:
        low, high = sides_to_show(right.model, right.model.timeline.local(self.plan.link))
        return Summand(constant(1), self.show(high - low), is_signed=True)

    def _identity(self, words: str, left: Summand, right: Sum) -> Iterator[Paragraph]:
        """Over its weight, unless that is longer."""
        invariant = self._at(self.reading.clock)
        weight, summands = right.expansion.weight(), list(right.summands(invariant))

        def pieces(divisor: Ratio) -> list[str]:
            scaled = left._replace(coefficient=left.coefficient * weight / divisor)
            if left.is_signed and right.number(scaled.coefficient) is not ONE:
                scaled = scaled._replace(text=rf"\left( {left.text} \right)")
            first, *more = [right.signed(s._replace(coefficient=s.coefficient / divisor)) for s in summands] or ["0"]
            return [right.signed(scaled).removeprefix("+ "), f"= {first.removeprefix('+ ')}", *more]

        shorter = min(map(pieces, (weight, constant(1))), key=lambda each: len("".join(each)))
        is_a_rate = right.expansion.condition.motion is not None and any(s.text == invariant for s in summands)
        yield Paragraph(words, _in_rows([*shorter, "." if is_a_rate or not summands else r"\ge 0."]))
        if notes := list(self._notes(right)):
            yield Paragraph(" ".join(notes))

    def _notes(self, right: Sum) -> Iterator[str]:
        if meanings := list(right.meanings()):
            yield f"Here {listed(meanings)}."
        for is_equation in (False, True):
            places = [n for n, fact in enumerate(right.brackets, 1) if fact.is_equation == is_equation]
            which = "The bracket" if len(right.brackets) == 1 else "Each bracket"
            if len(places) < len(right.brackets):
                which = (
                    f"Bracket {places[0]}" if len(places) == 1 else f"Each of brackets {', '.join(map(str, places))}"
                )
            if reasons := list(dict.fromkeys(right.brackets[n - 1].name for n in places)):
                yield f"{which} is {'$0$' if is_equation else 'at least $0$'}, by {listed(reasons)}."


def _negated(text: str) -> Summand:
    return Summand(constant(-1), text)
