"""Relations: chains, lists of names, and membership of a range."""

from __future__ import annotations

from ..language.terms import ONE, TRUE, ZERO, Term, all_of, op
from .formula import Reader, joined
from .grammar import Node


class Conditions(Reader):
    def conclusion(self, node: Node) -> Term:
        for comma, before in zip(node.children[1::2], node.children[::2], strict=False):
            if comma.value == "," and before.only("sum") is None:
                advice = "put conditions under given, and join conclusions with \\text{ and }"
                raise self.error(comma, f"a comma in a conclusion is ambiguous: {advice}")
        for chain in (chain for clause in node.children[::2] for chain in clause.children[::2]):
            if [relation.value for relation in chain.children[1::2]] == ["in"] and _set_of(chain.children[2]):
                raise self.error(chain.children[1], "membership of ℝ, ℤ or ℕ can only be a hypothesis")
        return self.condition(node)

    def condition(self, node: Node) -> Term:
        """In `a, b > 0` and `0 < a, b`, a bare item shares the relation of its neighbour."""
        clauses, found = node.children[::2], []
        related = [n for n, clause in enumerate(clauses) if clause.only("sum") is None]
        if not related:
            raise self.formula.error(len(self.formula.text.rstrip()), "a relation such as \\le is missing")
        for n, before in zip(related, [-1, *related], strict=False):
            leading = [clause.only("sum") for clause in clauses[before + 1 : n]]
            trailing = [clause.only("sum") for clause in clauses[n + 1 :]] if n == related[-1] else []
            chains = clauses[n].children[::2]
            if before >= 0 and node.children[2 * n - 1].value == ",":
                self._refuse_split_chain(clauses[before].children[-1], chains[0], node.children[2 * n - 1])
            if len(chains) > 1 and (leading or trailing or len(related) > 1):
                raise self.error(
                    clauses[n].children[1], "give a condition with 'or' separately from the others"
                )
            if trailing and not self._is_name(chains[-1].children[-1]):
                raise self.error(
                    trailing[0], "this has no relation; write numbers without commas, as in 1000 or 0.5"
                )
            found.append(joined("or", [self._chain(chain, leading, trailing) for chain in chains]))
        return all_of(*found)

    def _is_name(self, side: Node) -> bool:
        factor = side.only("factor")
        return factor is not None and factor.children[0].type == "NAME" and self.expression(side).op == "sym"

    def _refuse_split_chain(self, first: Node, second: Node, comma: object) -> None:
        if len(first.children) == 3 == len(second.children) and "in" not in (
            first.children[1].value,
            second.children[1].value,
        ):
            low, a, b = first.children[0], first.children[2], second.children[0]
            same_way = first.children[1].value[0] == second.children[1].value[0]
            if same_way and self._is_name(a) and self._is_name(b) and not self._is_name(low):
                if self.expression(a) is not self.expression(b):
                    raise self.error(
                        comma, "0 < a, b < 1 is ambiguous: write a, b \\in (0, 1), or separate hypotheses"
                    )

    def _chain(self, chain: Node, leading: list, trailing: list) -> Term:
        sides, relations = [[side] for side in chain.children[::2]], chain.children[1::2]
        if not relations:
            raise self.error(chain, "a relation such as \\le is missing here")
        sides[0], sides[-1] = leading + sides[0], sides[-1] + trailing
        senses = {relation.value[0] for relation in relations}
        if {"l", "g"} <= senses or (len(relations) > 1 and senses & {"i", "n"}):
            raise self.error(relations[-1], "a chain must point one way: give these relations separately")
        if senses == {"i"}:
            return all_of(*(self._member(self.expression(side), sides[1][0]) for side in sides[0]))
        if len(relations) == 1 and any(t.value == "dots" for side in sides[1] for t in side.tokens()):
            raise self.error(relations[0], "write a range of integers as k \\in \\{1, \\dots, n\\}")
        links = []
        for lefts, relation, rights in zip(sides, relations, sides[1:], strict=False):
            for left, right in ((left, right) for left in lefts for right in rights):
                low, high = (left, right) if relation.value[0] == "l" else (right, left)
                if not (relation.value[0] in "lg" and (_infinity(low) < 0 or _infinity(high) > 0)):
                    links.append(
                        self.placed(
                            op(relation.value, self.expression(left), self.expression(right)), relation
                        )
                    )
        return all_of(*links)

    def _member(self, value: Term, where: Node) -> Term:
        if factor := _set_of(where):
            return self._in_number_set(value, factor)
        bracket = where.only("bracket")
        if bracket is None:
            raise self.error(
                where, "a range is written as (0, 1], \\{1, 2\\}, \\{1, \\dots, n\\} or \\mathbb{N}"
            )
        opener, inside, closer = bracket.children
        items = inside.children[::2]
        dots = [n for n, item in enumerate(items) if [t.value for t in item.tokens()] == ["dots"]]
        if opener.value == closer.value == "set" and not dots:
            return joined("or", [op("eq", value, self.expression(item)) for item in items])
        if opener.value == closer.value == "set" or (opener.value == "[" and len(items) == 1):
            first = [self.expression(item) for item in items[: dots[0]]] if dots else [ONE]
            counts_up = all(
                b.op == a.op == "num" and b.value == a.value + 1
                for a, b in zip(first, first[1:], strict=False)
            )
            if not first or not counts_up or len(items) - len(first) > 2:
                raise self.error(opener, "write a range of integers as \\{1, \\dots, n\\}")
            self._declare(value, self.names.integers, where)
            endless = dots == [len(items) - 1]
            return all_of(
                op("ge", value, first[0]), TRUE if endless else op("le", value, self.expression(items[-1]))
            )
        if len(items) != 2 or {opener.value, closer.value} - {"(", "["}:
            raise self.error(opener, "an interval has two ends, as in (0, 1]")
        ends = zip(items, (-1, 1), ("g", "l"), (opener, closer), strict=True)
        return all_of(
            *(
                self.placed(
                    op(sense + ("t" if token.value == "(" else "e"), value, self.expression(end)), where
                )
                for end, outward, sense, token in ends
                if _infinity(end) != outward
            )
        )

    def _in_number_set(self, value: Term, factor: Node) -> Term:
        token, *scripts = factor.children
        detail = "".join(
            t.value for script in scripts for t in (script.tokens() if isinstance(script, Node) else [script])
        )
        detail = detail.replace("{", "").replace("}", "")
        if token.value == "R" and detail.startswith("^") and len(scripts) == 1:
            size = self.expression(scripts[0].children[1])
            if (
                size.op not in ("sym", "num")
                or self.names.dimension not in (None, size)
                or (size.op == "num" and size.value not in range(1, 101))
            ):
                raise self.error(
                    token, "all vectors of a claim have one dimension: a letter, or a number up to 100"
                )
            self.names.dimension = size
            self._declare(value, self.names.vectors, factor)
            return TRUE
        self._declare(value, self.names.reals if token.value == "R" else self.names.integers, factor)
        # Authors differ on whether ℕ has 0. Leaving it out can never refute them unfairly.
        least = {"": "gt" if token.value == "N" else "", "_0": "ge", "positive": "gt"}
        least["plus"] = "ge" if token.value == "R" else "gt"
        if detail not in least:
            raise self.error(token, "this set is not known: give its bounds as hypotheses")
        if token.value != "R" and least[detail] == "gt":
            return op("ge", value, ONE)
        return op(least[detail], value, ZERO) if least[detail] else TRUE

    def _declare(self, value: Term, kind: set[str], where: Node) -> None:
        if value.op == "at" and kind is not self.names.integers:
            kind.add(value.name)
        elif value.op != "sym":
            raise self.error(where, "only a variable can be declared to lie in this set")
        kind.add(value.name)


def _set_of(side: Node) -> Node | None:
    factor = side.only("factor")
    is_set = factor is not None and factor.children[0].type == "WORD" and factor.children[0].value in "RNZ"
    return factor if is_set else None


def _infinity(side: Node) -> int:
    return {"infinity": 1, "+infinity": 1, "-infinity": -1}.get("".join(t.value for t in side.tokens()), 0)
