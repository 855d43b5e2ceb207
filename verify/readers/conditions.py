"""Relations: chains, lists of names, and membership of a range."""

from __future__ import annotations

import re
from itertools import pairwise

from ..logic.analysis import ANALYTIC, is_finite
from ..logic.indices import linear
from ..logic.methods import lies_in
from ..logic.terms import ONE, TRUE, Term, all_of, eq, num, op
from . import matrix_notation, orders, steps
from .drafts import integrality, may_be_a_size, named
from .formula import Reader, joined
from .grammar import Node
from .names import text_of
from .tokens import Token


class Conditions(Reader):
    def conclusion(self, node: Node) -> Term:
        self.concludes = True
        for comma, before in zip(node.children[1::2], node.children[::2], strict=False):
            if comma.value == "," and _is_related(before):
                advice = "put conditions under given, and join conclusions with \\text{ and }"
                raise self.error(comma, f"a comma in a conclusion is ambiguous: {advice}")
        return self.condition(node)

    def hypothesis(self, node: Node) -> Term:
        """Only here does x ∈ ℕ give x a type. In an alternative or a conclusion, it is a relation like any other."""
        return self._conjunction(node, declares=True)

    def condition(self, node: Node) -> Term:
        return self._conjunction(node, declares=False)

    def _conjunction(self, node: Node, declares: bool) -> Term:
        """In `a, b > 0` and `0 < a, b`, a bare item shares the relation of its neighbour."""
        clauses, found = node.children[::2], []
        related = [n for n, clause in enumerate(clauses) if _is_related(clause)]
        if not related:
            raise self.formula.error(len(self.formula.text.rstrip()), "a relation such as \\le is missing")
        if len(related) < len(clauses):
            if counting := self._counting(clauses, declares):
                return counting
            self._check_bare_items(node)
        for n, before in zip(related, [-1, *related], strict=False):
            leading = [clause.only("sum") for clause in clauses[before + 1 : n]]
            trailing = [clause.only("sum") for clause in clauses[n + 1 :]] if n == related[-1] else []
            chains = clauses[n].children[::2]
            if before >= 0 and node.children[2 * n - 1].value == ",":
                self._refuse_split_chain(clauses[before].children[-1], chains[0], node.children[2 * n - 1])
            if len(chains) > 1 and (leading or trailing or len(related) > 1):
                raise self.error(clauses[n].children[1], "give a condition with 'or' separately from the others")
            if trailing and not self._is_name(chains[-1].children[-1]):
                raise self.error(trailing[0], "this has no relation; write numbers without commas, as in 1000 or 0.5")
            alone = declares and len(chains) == 1
            found.append(joined("or", [self._chain(chain, leading, trailing, alone) for chain in chains]))
        return all_of(*found)

    def _counting(self, clauses: list[Node], declares: bool) -> Term | None:
        """As in k = 0, 1, \\dots"""
        chain = clauses[0].only("chain")
        if chain is None or [r.value for r in chain.children[1::2]] != ["eq"] or not any(map(_is_dots, clauses)):
            return None
        return self._in_integer_range(
            self.expression(chain.children[0]), [chain.children[2], *clauses[1:]], chain, declares
        )

    def _check_bare_items(self, node: Node) -> None:
        for before, comma, after in zip(node.children[::2], node.children[1::2], node.children[2::2], strict=False):
            if _is_related(before) and _is_related(after):
                continue
            if comma.value == "wedge":
                raise self.error(comma, r"write \min(a, b), or a comma between names")
            last, first = list(before.tokens())[-1], next(after.tokens())
            if last.type == first.type == "NUMBER":
                raise self.error(comma, "write numbers without commas, as in 1000 or 0.5")

    def _is_name(self, side: Node) -> bool:
        factor = side.only("factor")
        return factor is not None and factor.children[0].type == "NAME" and self.expression(side).op == "sym"

    def _refuse_split_chain(self, first: Node, second: Node, comma: Token) -> None:
        if len(first.children) != 3 or len(second.children) < 3:
            return
        (low, one, a), (b, other) = first.children, second.children[:2]
        same_way = one.value[0] == other.value[0] and one.value[0] in "lg"
        shared = same_way and self._is_name(a) and self._is_name(b) and not self._is_name(low)
        if shared and self.expression(a) is not self.expression(b):
            advice = r"write a, b \in (0, 1), or separate hypotheses"
            raise self.error(comma, f"0 < a, b < 1 is ambiguous: {advice}")

    def _chain(self, chain: Node, leading: list, trailing: list, declares: bool) -> Term:
        if (inside := _bracketed_condition(chain)) is not None and not (leading or trailing):
            return self._conjunction(inside, declares)
        sides, relations = [[side] for side in chain.children[::2]], chain.children[1::2]
        if not relations:
            raise self.error(chain, "a relation such as \\le is missing here")
        sides[0], sides[-1] = leading + sides[0], sides[-1] + trailing
        senses = {relation.value[0] for relation in relations}
        if {"l", "g"} <= senses or (len(relations) > 1 and senses & {"i", "n", "t"}):
            raise self.error(relations[-1], "a chain must point one way: give these relations separately")
        if senses == {"t"} and declares:
            if leading or trailing:
                raise self.error(chain, "only one variable can tend to a limit")
            return orders.note_moving(self, chain)
        if senses == {"i"} and not leading and orders.has_a_remainder(sides[1][0], self.names):
            return self._link(sides[0][0], relations[0], sides[1][0])
        if senses == {"i"} or (len(relations) == 1 and senses == {"e"} and steps.is_argmin(sides[1][0])):
            return all_of(*(self._member(self.expression(side), sides[1][0], declares) for side in sides[0]))
        words = {token.value for side in sides[1] for token in side.tokens()}
        if len(relations) == 1 and "dots" in words and not words & {"min", "max", "inf", "sup", "sum", "product"}:
            raise self.error(relations[0], "write a range of integers as k \\in \\{1, \\dots, n\\}")
        links = []
        for lefts, relation, rights in zip(sides, relations, sides[1:], strict=False):
            for left, right in ((left, right) for left in lefts for right in rights):
                low, high = (left, right) if relation.value[0] == "l" else (right, left)
                if relation.value[0] in "lg" and (_infinity(low) < 0 or _infinity(high) > 0):
                    finite = (self._finite(side) for side in (left, right) if not _infinity(side))
                    links += [link for link in finite if link not in links]
                else:
                    link = self._link(left, relation, right)
                    links += [] if declares and matrix_notation.notes_symmetry(link, self.names) else [link]
        return all_of(*links)

    def _finite(self, side: Node) -> Term:
        value = self.expression(side)
        if self.concludes and any(part.op in ("mean", "variance", "covariance") for part in value.walk()):
            raise self.error(side, "each mean that a claim names is taken to be finite: give a bound on this one")
        return _is_finite(value)

    def _link(self, left: Node, relation: Token, right: Node) -> Term:
        if (order := orders.order(self, left, relation, right)) is not None:
            return self.placed(order, relation)
        if relation.value.endswith("_loewner"):
            link = matrix_notation.loewner(relation.value, self.expression(left), self.expression(right))
            self.placed(link.args[0], relation)
            return self.placed(link, relation)
        link = op(relation.value, self.expression(left), self.expression(right))
        if link.op == "ge" and link.args[0].op == "sym" and link.args[1] is ONE:
            self.names.from_one.add(link.args[0].name)
        for term, side in zip(link.args, (left, right), strict=True):
            self.names.sides.setdefault((link, term), (self.formula, side.position))
        return self.placed(link, relation)

    def _member(self, value: Term, where: Node, declares: bool) -> Term:
        if factor := _set_of(where):
            as_a_matrix = matrix_notation.in_matrix_space(self, value, factor, declares)
            return as_a_matrix or self._in_number_set(value, factor, declares)
        if (region := steps.set_of(self, where)) is not None:
            return lies_in(value, region)
        if (found := steps.membership(self, value, where)) is not None:
            if not declares:
                raise self.error(where, "only a hypothesis by itself can say this: state a conclusion as an inequality")
            return found
        bracket = where.only("bracket")
        if bracket is None:
            raise self.error(
                where,
                "a range is written as (0, 1], \\{1, 2\\}, \\{1, \\dots, n\\} or \\mathbb{N}; "
                "of a set C, say that it is convex",
            )
        opener, inside, closer = bracket.children
        items = inside.children[::2]
        if opener.value == closer.value == "set" and not any(map(_is_dots, items)):
            return joined("or", [op("eq", value, self.expression(item)) for item in items])
        if opener.value == closer.value == "set" or (opener.value == closer.value == "[" and len(items) == 1):
            return self._in_integer_range(value, items, where, declares)
        if len(items) != 2 or {opener.value, closer.value} - {"(", "["}:
            raise self.error(opener, "an interval has two ends, as in (0, 1]")
        if declares and value.op == "sym":
            self.names.in_intervals.add(value.name)
        ends = zip(items, (-1, 1), ("g", "l"), (opener, closer), strict=True)
        return all_of(
            *(
                self.placed(op(sense + ("t" if token.value == "(" else "e"), value, self.expression(end)), where)
                for end, outward, sense, token in ends
                if _infinity(end) != outward
            )
        )

    def _in_integer_range(self, value: Term, items: list[Node], where: Node, declares: bool) -> Term:
        """The items of 1, 2, …, n, or the n of [n]."""
        dots = [n for n, item in enumerate(items) if _is_dots(item)]
        first = [self.expression(item) for item in items[: dots[0]]] if dots else [ONE]
        counts_up = all(a.op == b.op == "num" and b.value == a.value + 1 for a, b in pairwise(first))
        if not first or not counts_up or len(items) - len(first) > 2:
            raise self.error(where, "write a range of integers as \\{1, \\dots, n\\}")
        whole = self._in_kind(value, "Z", declares)
        if dots == [len(items) - 1]:
            return all_of(whole, op("ge", value, first[0]))
        last = self.expression(items[-1])
        if dots and not last.free and _counts_down(first[0], last):
            raise self.error(where, "write this range upward, as in 1, \\dots, n")
        self.names.counts |= dict.fromkeys([last.name] if last.op == "sym" and declares else [])
        return all_of(whole, op("ge", value, first[0]), op("le", value, last))

    def declare(self, value: Term, space: Node) -> Term:
        return self._member(value, space, declares=True)

    def declare_size(self, name: str, size: Term, where: Node | Token) -> None:
        self._set_dimension(size, where)
        self.names.shapes.append((name, (size,)))

    def _in_number_set(self, value: Term, factor: Node, declares: bool) -> Term:
        token, *scripts = factor.children
        detail = "".join(map(text_of, scripts))
        if token.value == "R" and detail.startswith("^") and len(scripts) == 1:
            if not declares or value.op not in ("sym", "at"):
                raise self.error(token, "only a hypothesis by itself can say that a variable is a vector")
            self.declare_size(value.name, self.expression(scripts[0].children[1]), token)
            return self._declare(value, self.names.vectors)
        kind = self._in_kind(value, token.value, declares)
        if declares and (token.value, detail) in (("N", ""), ("Z", "plus")):
            self.names.naturals.add(value.name)
        if declares and token.value == "Z" and not detail and re.search("[Zℤ]", self.formula.shown or "Z"):
            self.names.all_integers.add(value.name)  # a word such as "step" gives a type, but states no range
        # Authors differ on whether ℕ has 0. Leaving it out can never refute them unfairly.
        usual = {"": "gt0" if token.value == "N" else "", "plus": "ge0" if token.value == "R" else "gt0"}
        detail = (usual | {"_0": "ge0"} | ({"star": "gt0"} if token.value == "N" else {})).get(detail, detail)
        if not detail:
            return kind
        bound = re.fullmatch("([lg][et])([0-9]+)", detail)
        if bound is None:
            raise self.error(token, "this set is not known: give its bounds as hypotheses")
        if token.value != "R" and bound[1] == "gt":
            return all_of(kind, op("ge", value, num(int(bound[2]) + 1)))
        return all_of(kind, op(bound[1], value, num(int(bound[2]))))

    def _set_dimension(self, size: Term, where: Node | Token) -> None:
        if size is named("dim"):  # the dimension that nobody named
            return
        is_another = self.names.dimension not in (None, size)
        if not may_be_a_size(size) or (is_another and not self.names.has_matrices):
            raise self.error(where, "all vectors of a claim have one dimension: a letter, or a number up to 100")
        self.names.dimension = self.names.dimension or size

    def _in_kind(self, value: Term, letter: str, declares: bool) -> Term:
        """A variable gets the type. Of anything else, it is a relation that may fail."""
        if declares and value.op in ("sym", "at"):
            if letter == "R":
                return self._declare(value, self.names.reals)
            if value.op == "sym" and value.name not in self.names.defined | self.names.random_letters:
                return self._declare(value, self.names.integers)
        return _is_finite(value) if letter == "R" else integrality(value)

    def _declare(self, value: Term, kind: set[str]) -> Term:
        kind.add(value.name)
        self.names.declared_terms.append(value)
        return TRUE


def _is_finite(value: Term) -> Term:
    """It is if it has a value. But that of a series, an integral, a limit or an extremum may be infinite."""
    if any(part.op in ANALYTIC for part in value.walk()):
        return is_finite(value)
    plain: tuple[str, ...] = (
        "num",
        "sym",
        "at",
        "add",
        "mul",
        "times",
        "neg",
        "abs",
        "bars",
        "exp",
        "e",
        "pi",
        "call",
        "sum",
    )
    plain += ("mean", "variance")
    powers = all(
        part.op in plain or (part.op == "pow" and part.args[1].op == "num" and part.args[1].is_integer)
        for part in value.walk()
    )
    return TRUE if powers else eq(value, value)


def _is_related(clause: Node) -> bool:
    return clause.only("sum") is None or _bracketed_condition(clause) is not None


def _bracketed_condition(node: Node) -> Node | None:
    bracket = node.only("bracket")
    if bracket is None or bracket.children[0].value != "(" or bracket.children[2].value != "(":
        return None
    inside = bracket.children[1]
    return inside if any(map(_is_related, inside.children[::2])) else None


def _counts_down(first: Term, last: Term) -> bool:
    return any(count > 0 for count in linear(first - last).values()) and all(
        count > 0 for part, count in linear(first).items() if part is not ONE
    )


def _is_dots(item: Node) -> bool:
    return [token.value for token in item.tokens()] == ["dots"]


def _set_of(side: Node) -> Node | None:
    factor = side.only("factor")
    is_set = (
        factor is not None and factor.children[0].type == "WORD" and factor.children[0].value in ("R", "N", "Z", "S")
    )
    return factor if is_set else None


def _infinity(side: Node) -> int:
    return {"infinity": 1, "+infinity": 1, "-infinity": -1}.get("".join(t.value for t in side.tokens()), 0)
