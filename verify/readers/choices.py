"""Hypotheses that say what a step may be. Each becomes a definition or a recurrence, whose value is a choice.

They are a subgradient or a minimiser with a name, a direction known by its error or its moments, and a random index.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

from ..logic.statement import Recurrence, Statement
from ..logic.terms import ONE, TWO, ZERO, Term, call, ge, mul, op
from . import steps
from .conditioning import Conditioning
from .conditions import Conditions
from .drafts import named
from .entries import Relation
from .grammar import Node
from .names import Model, Names, Spelling, as_sum, lone_name, starts_with_letter, text_of
from .recurrences import Equation
from .source import Formula
from .spans import Trees, name_of
from .subscripts import letters_of, uses_in
from .vocabulary import COUNTERS


@dataclass
class Moment:
    """𝔼[body | condition] = side, or ∈, or ≤."""

    relation: Relation
    body: Node
    subscript: Node | None  # of 𝔼
    condition: list[Node]
    sense: str
    side: Node

    def error(self, problem: str) -> Exception:
        return self.relation.formula.error(self.body.position, problem)


def _spellings(tree: Node) -> set[str]:
    return {Spelling(factor).name for factor in tree.nodes("factor") if starts_with_letter(factor)}


class ChoiceFinder:
    """It takes the relations that it reads out of `given` and `where`, and keeps them in `read`."""

    def __init__(self, relations: dict[str, list[Relation]], trees: Trees, names: Names) -> None:
        self.relations, self.trees, self.names = relations, trees, names
        self.equations: list[Equation] = []
        self.read: list[Relation] = []
        self.hypotheses: list[Term] = []  # that come with a choice, once it is read
        self._moments: list[Moment] = []
        self._defined = {self._head(relation) for relation in relations["where"] if self._sense(relation) == "eq"}
        for key in ("where", "given"):
            for relation in list(relations[key]):
                if self._take(relation, key):
                    self.read.append(relation)
                    relations[key].remove(relation)
                elif key == "where" and (self._sense(relation) == "in" or self._is_an_optimum(relation)):
                    relations["where"].remove(relation)
                    relations["given"].append(relation)
        self._join_moments()

    def defining(self, relation: Relation) -> Formula:
        """The formula of the equation that a relation is a part of."""
        is_a_moment = any(moment.relation is relation for moment in self._moments)
        return self.equations[-1].formula if is_a_moment else relation.formula

    def _chain(self, relation: Relation) -> list | None:
        chain = self.trees(relation.formula).only("chain")
        return chain.children if chain is not None and len(chain.children) == 3 else None

    def _sense(self, relation: Relation) -> str:
        return chain[1].value if (chain := self._chain(relation)) else ""

    def _head(self, relation: Relation) -> str:
        first = next(self.trees(relation.formula).nodes("factor"))
        if not starts_with_letter(first):
            return ""
        return Spelling(first).sequence if self._counter(first) else Spelling(first).name

    def _counter(self, target: Node) -> str:
        index = Spelling(target).index
        return min(letters_of(index) & COUNTERS, default="") if index is not None else ""

    def _is_an_optimum(self, relation: Relation) -> bool:
        chain = self._chain(relation)
        return chain is not None and steps.is_argmin(chain[2]) and self._head(relation).endswith("_star")

    def _take(self, relation: Relation, key: str) -> bool:
        tree, chain = self.trees(relation.formula), self._chain(relation)
        moments = [self._moment(relation, clause) for clause in tree.children[::2]]
        if all(moments) and not self.names.random_letters:
            self._moments += filter(None, moments)
            return True
        if chain is None:
            return False
        left, sign, right = chain
        if (target := lone_name(left)) is None:
            return key == "given" and self._inexact(relation, left, sign.value, right)
        equation = Equation(relation.formula, target, None, right)
        if relation.is_a_draw:
            self.equations.append(
                replace(equation, read=lambda r: op("uniform", r.expression(right), named(r.indices[0])), counts=True)
            )
        elif steps.is_argmin(right) and sign.value in ("in", "eq") and not self._is_an_optimum(relation):
            self.equations.append(replace(equation, read=partial(steps.argmin, side=right)))
        elif sign.value == "in" and self._is_one_selection(relation, right) and self._is_new(relation, target, right):
            self.equations.append(replace(equation, read=lambda reader: reader.selecting(True).expression(right)))
        else:
            return False
        self._defined.add(self._head(relation))
        return True

    def _is_one_selection(self, relation: Relation, side: Node) -> bool:
        if len(side.children) > 1 or not steps.has_a_selection(Conditions(relation.formula, self.names), side):
            return False
        factors = side.children[0].children
        return len(factors) == 2 + (not starts_with_letter(factors[0])) and all(f.type == "factor" for f in factors)

    def _is_new(self, relation: Relation, target: Node, side: Node) -> bool:
        is_a_start = any(Spelling(target).sequence == head for head in self._defined)
        return not (is_a_start or self._head(relation) in self._defined or Spelling(target).name in _spellings(side))

    # A direction that is known only by a bound on its error.

    def _inexact(self, relation: Relation, left: Node, sense: str, right: Node) -> bool:
        """Anything less plain stays a hypothesis about a sequence."""
        length = left.only("factor")
        is_a_length = length and length.children[0].type == "bracket" and length.children[0].children[0].value == "norm"
        if sense != "le" or not length or not is_a_length or not self.names.models:
            return False
        inside = length.children[0].children[1].only("sum")
        scripts = "".join(map(text_of, length.children[1:]))
        targets = [
            t for t in map(lone_name, inside.children[::2] if inside else ()) if t and self._is_a_free_direction(t)
        ]
        if (
            len(targets) != 1
            or scripts not in ("", "^2", "_2", "_2^2")
            or not self._is_at_every_step(relation, targets[0])
        ):
            return False
        (target,), is_squared = targets, scripts.endswith("^2")
        lengths = [b for b in right.nodes("bracket") if b.children[0].value == "norm"]
        moving = sum(use.is_running for use in uses_in(right, self._counter(target)))
        within = sum(use.is_running for each in lengths for use in uses_in(each, self._counter(target)))
        is_simple = (
            len(right.children) == 1
            and len(lengths) <= 1
            and all(f.type == "factor" for f in right.children[0].children)
        )
        if (
            moving != within
            or not (is_squared or is_simple)
            or (self._counter(target) in letters_of(right) and not lengths)
        ):
            return False
        read = partial(self._near, target, length.children[0].children[1], right, is_squared)
        self.equations.append(Equation(relation.formula, target, None, Node("", [left, right]), read, counts=True))
        return True

    def _is_a_free_direction(self, target: Node) -> bool:
        spelt = Spelling(target)
        if spelt.name != f"{spelt.sequence}_{self._counter(target)}" or spelt.sequence in self._defined:
            return False

        def uses(relations: list[Relation]) -> int:
            return sum(use.stem == spelt.sequence for each in relations for use in uses_in(self.trees(each.formula)))

        return uses(self.relations["where"]) > 0 and uses(self.relations["given"]) == 1

    def _is_at_every_step(self, relation: Relation, target: Node) -> bool:
        letter = self._counter(target)
        if not relation.quantifiers:
            return not any(letter in letters_of(self.trees(r.formula)) for r in self.relations["shows"])
        spans = ["".join(t.value for t in self.trees(each.span).tokens()) for each in relation.quantifiers]
        is_plain = all(each.is_universal and not each.more for each in relation.quantifiers)
        return is_plain and spans in ([letter], [f"{letter}ge0"])

    def _near(self, target: Node, inside: Node, right: Node, is_squared: bool, reader: Conditions) -> Term:
        own, bound = _direction(target, reader), reader.expression(right)
        if not is_squared:
            factors = bound.args if bound.op == "mul" else (bound,)
            lengths = [factor for factor in factors if reader.indices[0] in factor.free]
            if any(length.op != "bars" for length in lengths):
                raise reader.error(right, r"write the bound on the error as a constant, or as \epsilon \|v_k\|")
            scale = mul(*(factor for factor in factors if factor not in lengths))
            self.hypotheses += [ge(scale, 0)] * bool(scale.free or scale.op == "neg")
            bound = mul(*(factor**2 for factor in (scale, *lengths) if factor is not ONE))
        return self._deviation(own, "near", _centre(reader.expression(inside), own), bound)

    def _deviation(self, own: Term, method: str, centre: Term, bound: Term) -> Term:
        self.names.models[f"{own.name}__"] = Model(
            dict.fromkeys(["deviation", *["random"] * (method != "near")]), on_numbers=False
        )
        return call(named(f"{own.name}__"), method, own.args[0], centre, bound)

    # A random direction.

    def _moment(self, relation: Relation, clause: Node) -> Moment | None:
        chain = clause.only("chain")
        term = chain.children[0].only("term") if chain is not None and len(chain.children) == 3 else None
        if chain is None or term is None or len(term.children) != 2 or next(term.tokens()).value != "mean":
            return None
        (_, *scripts), factor = term.children[0].children, term.children[1]
        bracket, body, condition = factor.children[0], as_sum(factor), list[Node]()
        if any(script.type != "script" or script.children[0].type != "SUB" for script in scripts) or scripts[1:]:
            return None
        if bracket.type == "bracket" and bracket.children[0].value in ("[", "("):
            body, *condition = bracket.children[1].children[::2]
            if len(factor.children) > 1 or (condition and bracket.children[1].children[1].value != "given"):
                return None
        subscript = scripts[0].children[1] if scripts else None
        return Moment(relation, body, subscript, condition, chain.children[1].value, chain.children[2])

    def _join_moments(self) -> None:
        if not self._moments:
            return
        means, bounds = ([m for m in self._moments if m.sense in senses] for senses in (("eq", "in"), ("le",)))
        target = lone_name(means[0].body) if len(means) == 1 else None
        if target is None or len(bounds) != 1 or len(self._moments) != 2 or not self._counter(target):
            raise self._moments[0].error(
                r"a random step needs one mean, as in \mathbb{E}[g_k \mid x_0, \dots, x_k] = \nabla f(x_k), "
                r"and one bound on \mathbb{E}[\|g_k - \nabla f(x_k)\|^2] or on \mathbb{E}[\|g_k\|^2]"
            )
        value = Node("", [means[0].side, bounds[0].body, bounds[0].side])
        read = partial(self._noisy, target, means[0], bounds[0])
        self.equations.append(Equation(means[0].relation.formula, target, None, value, read, counts=True))

    def _noisy(self, target: Node, mean: Moment, bound: Moment, reader: Conditions) -> Term:
        own = _direction(target, reader)
        centre = reader.selecting(mean.sense == "in").expression(mean.side)
        if len(mean.condition) > 2:  # the first term of a history is one that the claim names
            self.names.declared_terms.append(reader.expression(mean.condition[0]))
        other = Conditions(bound.relation.formula, self.names, reader.indices)
        square = other.expression(bound.body)
        inside = (
            square.args[0].args[0]
            if square.op == "pow" and square.args[0].op == "bars" and square.args[1] is TWO
            else ZERO
        )
        if inside is not own and (own not in inside.walk() or inside.op != "add" or _centre(inside, own) is not centre):
            raise bound.error("bound the mean square of this direction, or of its difference from its mean")
        if mean.sense == "in" and (centre.op != "call" or inside is not own):
            raise mean.error(r"write \in \partial f(x_k), and bound the mean square of the direction itself")
        method = "bounded" if inside is own and centre is not ZERO else "noisy"
        return self._deviation(own, method, centre, other.expression(bound.side))

    def check_used(self, statement: Statement) -> None:
        """That a choice can be made may say something of the rest, and a statement keeps only what it uses."""
        for equation in self.equations:
            spelt = Spelling(equation.target)
            if not {self.names.letter(spelt.name), spelt.sequence} & set(statement.names):
                problem = "the conclusion does not depend on this: drop it, or say in a formula what it gives"
                raise equation.formula.error(equation.target.position, problem)

    def check_conditioning(
        self, statement: Statement, drafts: dict[str, Recurrence], independent: list[Formula]
    ) -> None:
        drawn = Spelling(self.equations[-1].target).sequence if self._moments else ""
        for formula in (each for each in independent if name_of(self.trees(each)) != drawn):
            raise formula.error(0, "give the mean of this sequence, and a bound on its mean square")
        for moment in self._moments:
            reader = Conditions(moment.relation.formula, self.names, (self._counter(self.equations[-1].target),))
            conditioning = Conditioning(statement, drafts, drawn, reader, bool(independent))
            if problem := conditioning.problem(moment.subscript, moment.condition, moment.sense != "le"):
                raise moment.error(problem)


def _direction(target: Node, reader: Conditions) -> Term:
    own = reader.expression(as_sum(target))
    if not own.args:
        raise reader.error(target, "give the direction of a step one index, as in g_k")
    return own


def _centre(difference: Term, own: Term) -> Term:
    """What the direction is compared with in d − c, c − d or d."""
    others = [arg for arg in difference.args if arg not in (own, -own)] if difference.op == "add" else []
    others = [-arg for arg in others] if own in difference.args else others
    return ZERO if not others else others[0] if len(others) == 1 else op("add", *others)
