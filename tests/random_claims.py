"""Random claims about vectors, sequences and quantifiers: the text as someone might type it, and what it means.

The meaning is a Python function over fractions. It shares no code with the reader, the printer or the engine.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from operator import ge, gt, le, lt

SUM, PRODUCT, ATOM = range(3)  # how tightly a text holds together
TERMS = 12  # of each sequence in an instance, from index 0
SIGNS = {le: (r"\le", r"\leq", "<=", "≤"), lt: ("<",), ge: (r"\ge", r"\geq", "≥"), gt: (">",)}


@dataclass
class Typed:
    text: str
    value: Callable
    binding: int = ATOM

    def within(self, binding, random):
        if self.binding >= binding:
            return self.text
        return random.choice(("({})", r"\left( {} \right)", r"\bigl({}\bigr)")).format(self.text)


class Writer:
    """a and b are numbers, n a count, u and v vectors, p, q and g sequences, and s a recurrence."""

    def __init__(self, random):
        self.random = random
        self.first = self._constant()
        self.step = self.number(2, ["k"], recurrence=False)

    def _spelt(self, templates, *texts):
        text = self.random.choice(templates)
        for position, part in enumerate(texts):
            text = text.replace(f"#{position}", part)
        return text

    def _constant(self):
        top = self.random.randint(1, 5)
        if self.random.random() < 0.7:
            return Typed(str(top), lambda at: Fraction(top))
        return Typed(self._spelt((r"\frac{#0}{7}", r"\tfrac#07"), str(top)), lambda at: Fraction(top, 7), PRODUCT)

    def _index(self, indices):
        name, ahead = self.random.choice(indices), self.random.choice((0, 0, 1))
        return (f"{{{name}+1}}" if ahead else self._spelt(("#0", "{#0}"), name)), lambda at: int(at[name]) + ahead

    def _term(self, sequence, indices):
        script, index = self._index(indices)
        if sequence != "s":
            return Typed(f"{sequence}_{script}", lambda at: at[sequence][index(at)])
        return Typed(f"s_{script}", lambda at: self._recurrence(at, index(at)))

    def _recurrence(self, at, count):
        value = self.first.value(at)
        for k in range(count):
            value = value / 2 + self.step.value({**at, "k": k})
        return value

    def vector(self, depth, indices):
        random = self.random
        if depth <= 0 or random.random() < 0.4:
            name = random.choice("uvg")
            return self._term("g", indices) if name == "g" else Typed(name, lambda at: at[name])
        x, y = self.vector(depth - 1, indices), self.vector(depth - 1, indices)
        if random.random() < 0.3:
            c = self._constant()
            return Typed(
                f"{c.text} {x.within(ATOM, random)}", lambda at: [c.value(at) * e for e in x.value(at)], PRODUCT
            )
        sign = random.choice((1, -1))
        text = f"{x.text} {'+' if sign > 0 else '-'} {y.within(PRODUCT, random)}"
        return Typed(text, lambda at: [p + sign * q for p, q in zip(x.value(at), y.value(at), strict=True)], SUM)

    def _of_vectors(self, depth, indices):
        x, y = self.vector(depth, indices), self.vector(depth, indices)
        match self.random.randrange(5):
            case 0:
                text = self._spelt((r"\|#0\|^2", r"\lVert #0 \rVert_2^2", "‖#0‖²"), x.text)
                return Typed(text, lambda at: sum(e * e for e in x.value(at)), PRODUCT)
            case 1:
                return Typed(rf"\|{x.text}\|_1", lambda at: sum(map(abs, x.value(at))), PRODUCT)
            case 2:
                return Typed(rf"\|{x.text}\|_\infty", lambda at: max(map(abs, x.value(at))), PRODUCT)
            case 3:
                position = self.random.choice((1, 2))
                return Typed(f"u_{position}", lambda at: at["u"][position - 1])
        text = self._spelt((r"\langle #0, #1 \rangle", "⟨#0, #1⟩"), x.text, y.text)
        return Typed(text, lambda at: sum(p * q for p, q in zip(x.value(at), y.value(at), strict=True)))

    def _over_a_range(self, depth, indices, recurrence):
        name, low = next(n for n in "ijlm" if n not in indices), self.random.choice((0, 1))
        end = self.random.choice([n for n in indices if n in "nk"] or ["n"])
        body = self.number(depth - 1, [name, *indices], recurrence)
        kinds = [(r"\sum", sum), (r"\sum", sum), (r"\prod", math.prod)] + [(r"\max", max), (r"\min", min)] * (
            end == "n"
        )
        macro, join = self.random.choice(kinds)
        limits = (r"_{#0 = #1, \dots, #2}", r"_{#1 \le #0 \le #2}") if join in (min, max) else ("_{#0=#1}^{#2}",)
        head = macro + self._spelt(limits, name, str(low), end)
        text = f"{head} {body.within(PRODUCT if join is sum else ATOM, self.random)}"
        return Typed(text, lambda at: join([body.value({**at, name: i}) for i in range(low, int(at[end]) + 1)]), SUM)

    def number(self, depth, indices, recurrence=True):
        random = self.random
        if depth <= 0 or random.random() < 0.15:
            name = random.choice(["a", "b", "p", "p", "q", "", *"s" * recurrence])
            if name in ("a", "b"):
                return Typed(name, lambda at: at[name])
            return self._term(name, indices) if name else self._constant()
        kind = random.choice(("+", "-", "*", "square", "abs", "max", "vectors", "range", "range"))
        if kind == "vectors":
            return self._of_vectors(depth - 1, indices)
        if kind == "range" and len(indices) < 3:
            return self._over_a_range(depth, indices, recurrence)
        x, y = (self.number(depth - 1, indices, recurrence) for _ in range(2))
        if kind == "*":
            text = self._spelt((r"#0 \cdot #1", r"#0 \, #1"), x.within(ATOM, random), y.within(ATOM, random))
            return Typed(
                text if y.text[0].isalpha() else text.replace(r"\,", r"\cdot"),
                lambda at: x.value(at) * y.value(at),
                PRODUCT,
            )
        if kind == "square":
            return Typed(f"{x.within(ATOM, random)}^2", lambda at: x.value(at) ** 2, PRODUCT)
        if kind == "abs":
            return Typed(self._spelt((r"\left| #0 \right|", r"\lvert #0 \rvert"), x.text), lambda at: abs(x.value(at)))
        if kind == "max":
            text = self._spelt((r"\max\{#0, #1\}", r"\max(#0, #1)"), x.text, y.text)
            return Typed(text, lambda at: max(x.value(at), y.value(at)), PRODUCT)
        sign = -1 if kind == "-" else 1
        text = f"{x.text} {'-' if sign < 0 else '+'} {y.within(PRODUCT, random)}"
        return Typed(text, lambda at: x.value(at) + sign * y.value(at), SUM)

    def compared(self, x, y, senses=tuple(SIGNS)):
        sense = self.random.choice(senses)
        return Typed(
            f"{x.text} {self.random.choice(SIGNS[sense])} {y.text}", lambda at: sense(x.value(at), y.value(at))
        )

    def quantified(self, relation, endless=False):
        """Of the index t. An endless one is evaluated as far as the instance has terms."""
        if endless:
            templates = (r"#0 \text{ for all } t \ge 0", r"\forall t \ge 0: #0", r"$#0$ for every $t \ge 0$")
            last = lambda at: at["last"] - 1  # noqa: E731
            join, low = all, 0
        else:
            join, low, last = self.random.choice((all, all, any)), self.random.choice((0, 1)), lambda at: int(at["n"])
            templates = (
                (
                    r"#0 \text{ for } t = #1, \dots, n",
                    r"#0 \text{ for all } #1 \le t \le n",
                    r"\forall t \in \{#1, \ldots, n\}: #0",
                )
                if join is all
                else (r"#0 \text{ for some } t = #1, \dots, n", r"\exists t \in \{#1, \dots, n\}: #0")
            )
        text = self._spelt(templates, relation.text, str(low))
        return Typed(text, lambda at: join(relation.value({**at, "t": t}) for t in range(low, last(at) + 1)))

    def hypothesis(self):
        if self.random.random() < 0.3:
            return self.compared(self.number(1, ["n"]), self.number(1, ["n"]))
        bound = self.number(1, ["t"], recurrence=False)
        return self.quantified(
            self.compared(self._term(self.random.choice("pq"), ["t"]), bound), self.random.random() < 0.3
        )

    def conclusion(self):
        index = self.random.choice("nnt")
        left, right = (self.number(2, [index]) for _ in range(2))
        if index == "t":
            term = self._term("p", ["t"])
            left = Typed(
                f"{term.text} + {left.within(PRODUCT, self.random)}",
                lambda at, x=left: term.value(at) + x.value(at),
                SUM,
            )
        relation = self.compared(left, right)
        if self.random.random() < 0.4:  # so that a fair share is true
            more = Typed(
                rf"{left.text} + \left| {right.text} \right|", lambda at: left.value(at) + abs(right.value(at))
            )
            relation = self.compared(left, more, (le, le, lt))
        return self.quantified(relation) if index == "t" else relation


@dataclass
class RandomClaim:
    keys: dict
    given: list[Typed]
    shows: Typed

    def status(self, at):
        if at["n"] < 1 or not all(hypothesis.value(at) for hypothesis in self.given):
            return "outside"
        return "holds" if self.shows.value(at) else "violated"


def random_claim(random):
    writer = Writer(random)
    given, shows = [writer.hypothesis() for _ in range(random.choice((0, 1, 1, 2)))], writer.conclusion()
    typed = " ".join(each.text for each in (shows, *given))
    where = [f"s_0 = {writer.first.text}", f"s_{{k+1}} = s_k/2 + {writer.step.within(PRODUCT, random)}"] * (
        "s_" in typed
    )
    sorts = [r"a, b \in \mathbb{R}", r"u, v \in \mathbb{R}^2", r"n \in \mathbb{N}"]
    sorts += [
        rf"{name}_k \in \mathbb{{R}}{size} \text{{ for all }} k" for name, size in (("p", ""), ("q", ""), ("g", "^2"))
    ]
    return RandomClaim(
        {"shows": shows.text, "given": [each.text for each in given] + sorts, "where": where}, given, shows
    )


def random_point(random):
    def number():
        return Fraction(random.randint(-6, 6), random.choice((1, 2)))

    def pair():
        return [number(), number()]

    point = {
        "a": number(),
        "b": number(),
        "n": Fraction(random.randint(1, 3)),
        "u": pair(),
        "v": pair(),
        "last": TERMS - 1,
    }
    return point | {
        name: dict(enumerate(make() for _ in range(TERMS)))
        for name, make in (("p", number), ("q", number), ("g", pair))
    }
