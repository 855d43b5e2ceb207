"""What a chain may lean on: its statement's hypotheses, the proof so far, what that cites, and standing definitions."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ....logic.loose import MATRIX, SYMMETRIC
from ...loose.letters import INDICES, is_capital, is_parameter, letter_of
from ...loose.problems import Premise, Problem
from ...loose.tokens import DEFINES, LOEWNER, ORDERS, Token, is_letter, spelt, tokenize
from ..document import Block, Paper
from .sayings import Saying, Sayings, is_a_symbol, names_in
from .traits import Trait, Traits, formulas_of

MOST_PREMISES = 60
_NOWHERE = Block("aside", "", 0, 0, 0)
_NEARBY = 6000  # characters of running text, or of a proof
_REMEMBERED = 40_000  # for this long, a letter stays what it was said to be
_CASE = re.compile(r"\b(?:[Cc]ase \w|[Oo]therwise|[Cc]onversely|If\b|When\b|Now (?:suppose|assume)|[Ii]nducti\w+ step)")
_REFERENCE = re.compile(r"\\ref\{([^{}]*)\}")
_FOR_ALL = re.compile(r"(?:[Ff]or (?:all|any|every|each))[a-z\s~$\\(]{0,30}\x00")
_POINT_LETTERS = frozenset(("a", "b", "u", "v", "w", "x", "y", "z", r"\theta"))
_REVERSED = {"<": ">", r"\le": r"\ge", r"\ge": r"\le", ">": "<"}


class Source(NamedTuple):
    premise: Premise
    position: int  # of the sign or the words that say it; -1 if nothing does
    words: str = ""  # of a trait, such as "f is convex"


class Scopes:
    def __init__(self, paper: Paper) -> None:
        self.paper, self.sayings = paper, Sayings(paper)
        self.traits = Traits(self.sayings)
        self._trait_starts = [trait.position for trait in self.traits.all]
        self._sections = [0, *(heading.position for heading in paper.headings if heading.level <= 1)]
        self._headings = [0, *(heading.position for heading in paper.headings if heading.level <= 2)]
        self._math_starts = [math.start for math in paper.maths]
        self._standing: dict[str, list[Saying]] = defaultdict(list)  # definitions and signs, by letter
        for saying in self.sayings.all:
            is_standing = saying.block is None or saying.block.kind in ("algorithm", "definition", "assumption")
            if saying.role != "doubted" and (is_standing or (saying.defines and saying.role == "supposed")):
                for name in [saying.defines] if saying.defines else saying.names if _is_a_range(saying) else ():
                    self._standing[name].append(saying)
        self._assumptions = [block for block in paper.blocks if block.kind == "assumption"]
        self._assumption_starts = [block.start for block in self._assumptions]

    def problem(self, saying: Saying) -> tuple[Problem, list[Source]]:
        chain, sources = saying.chain, list(dict.fromkeys(self._sources(saying)))
        by_text = {source.premise.latex: source for source in reversed(sources)}
        sources = [source for source in sources if by_text[source.premise.latex] is source][:MOST_PREMISES]
        sides, signs = tuple(map(spelt, chain.sides)), tuple(sign.text for sign in chain.signs)
        return Problem(sides, signs, tuple(source.premise for source in sources), self._declared(saying)), sources

    def _declared(self, saying: Saying) -> tuple[tuple[str, str], ...]:
        found = []
        statement = self._statement(saying.block)
        for name in sorted(saying.names):
            said = self.traits.declared.get(name, [])
            for position in [saying.chain.start, *([statement.end] if statement else [])]:
                earlier = said[max(0, (count := bisect_right(said, (position, ""))) - 4) : count]
                if earlier and (position - earlier[-1][0] < _REMEMBERED or earlier[-1][1] in (MATRIX, SYMMETRIC)):
                    kinds = [kind for place, kind in earlier if earlier[-1][0] - place < 200]
                    is_near = position - earlier[-1][0] < _NEARBY
                    kind = (
                        SYMMETRIC if SYMMETRIC in kinds and is_near else MATRIX if kinds[-1] == SYMMETRIC else kinds[-1]
                    )
                    if kind != "random" or is_near:
                        found.append((name, kind))
                    break
        return tuple(found)

    def _statement(self, block: Block | None) -> Block | None:
        return self.paper.blocks[block.proves] if block and block.proves is not None else None

    def _sources(self, saying: Saying) -> Iterator[Source]:
        start, block = saying.chain.start, saying.block
        opening = block.start if block else self._headings[bisect_right(self._headings, start) - 1]
        opening, closing = max(opening, start - 4 * _NEARBY if block else start - _NEARBY), self._end_of_reasons(saying)
        statement = self._statement(block)
        cases = [match.start() for match in _CASE.finditer(self.sayings.prose, opening, start)]
        shut = range(cases[0], cases[-1]) if cases else range(0)  # cases that are over

        def is_open(position: int) -> bool:
            return position not in shut and self.sayings.block_at(position) is block

        before = [other for other in reversed(self.sayings.between(opening, start)) if is_open(other.chain.start)]
        # Of what follows, only the reasons that are given for the chain count, and not what is drawn from it.
        after = [
            other
            for other in self.sayings.between(start + 1, closing)
            if not other.math.is_display
            or (other.math is saying.math and other.chain.after.strip() not in ("", r"\implies", ","))
        ]
        near = [other for other in (*after, *before) if other.role != "doubted" and not _restates(other, saying)]
        traits = [trait for trait in self._traits_between(opening, closing) if is_open(trait.position)]
        stretches = [(max(opening, start - _NEARBY // 2), closing)]
        if statement:
            near[len(after) : len(after)] = [
                each for each in self.sayings.between(statement.start, statement.end) if each.is_hypothesis
            ]
            traits += [
                t
                for t in self._traits_between(statement.start, statement.end)
                if self.sayings.is_hypothesis(t.position) or t.kind == "positive"
            ]
            stretches.append((statement.start, statement.end))
        cited, lemmas = list[Saying](), list[Saying]()
        for label in dict.fromkeys(
            m[1] for stretch in stretches for m in _REFERENCE.finditer(self.paper.text, *stretch)
        ):
            for other, is_conditional in self._cited(label, saying, statement, traits):
                (lemmas if is_conditional else cited).append(other)
        for assumption in self._assumptions[
            : bisect_left(self._assumption_starts, statement.start if statement else start)
        ][-6:]:
            lemmas += self.sayings.between(assumption.start, assumption.end)
        names = set(saying.names)
        standing = self._standing_for(
            names, [*near, *cited], statement.start if statement else start, start, block or statement or _NOWHERE
        )
        for other in (other for other in (*near, *cited, *standing) if other.defines in saying.names):
            names |= other.names
        for other in (*near, *cited):
            yield from self._premises(
                other, names, is_general=other.block is not block and other.block is not statement
            )
        yield from self._of_traits(traits, names)
        for other in standing:
            is_borrowed = other.block is not None and other.block.kind in ("statement", "proof", "aside")
            if other.block is not statement or statement is None:
                proviso = (
                    f"{other.defines} is as in another {other.block.name.lower()}"
                    if is_borrowed and other.block
                    else ""
                )
                yield from self._premises(
                    other, names, proviso=proviso, is_far=is_borrowed or self._is_far(other, start, statement)
                )
        for other in (other for other in lemmas if other.role != "doubted"):
            yield from self._premises(
                other,
                names,
                True,
                f"the {other.block.name.lower() if other.block else 'formula'} that it uses applies here",
            )
        yield from _customary(
            saying,
            names,
            self.sayings.prose[max(opening, start - 400) : closing] + self.paper.text[start : saying.math.end],
            [*near, *cited, *standing],
        )

    def _end_of_reasons(self, saying: Saying) -> int:
        """The sentence of a chain may go on with its reasons, and so may the next."""
        end, limit = (
            max(saying.sentence[1], saying.math.end),
            saying.block.end if saying.block else len(self.paper.text),
        )
        reasons = re.compile(
            r"[^.\n]{0,160}?\b(?:(?:in)?equalit(?:y|ies)|steps?|lines?|Here|due to|we (?:have )?used)\b"
        )
        for _ in range(3):
            if end + 2 < limit and reasons.match(self.sayings.prose, end, limit):
                end = max(end + 1, self.sayings.sentence_at(end + 2)[1])
        return min(end, limit)

    def _traits_between(self, start: int, end: int) -> list[Trait]:
        return self.traits.all[bisect_left(self._trait_starts, start) : bisect_left(self._trait_starts, end)]

    def _cited(
        self, label: str, saying: Saying, statement: Block | None, traits: list[Trait]
    ) -> Iterator[tuple[Saying, bool]]:
        """Each with whether it has conditions of its own. What a cited assumption says in words joins `traits`."""
        if (position := self.paper.labels.get(label)) is None:
            return
        block = self.sayings.block_at(position)
        math = self.paper.maths[max(0, bisect_right(self._math_starts, position) - 1)]
        is_a_formula = math.start <= position < math.end
        if (not is_a_formula and block is None) or (block is saying.block and position >= saying.math.start):
            return
        start, end = (math.start, math.end) if is_a_formula or block is None else (block.start, block.end)
        is_a_result = block is not None and block.kind in ("statement", "proof", "aside") and block is not saying.block
        is_borrowed = statement is not None and rf"\ref{{{label}}}" in self.paper.text[statement.start : statement.end]
        traits += [
            trait
            for trait in self._traits_between(start, end)
            if not is_a_result or (is_borrowed and self.sayings.is_hypothesis(trait.position))
        ]
        for other in self.sayings.between(start, end):
            is_circular = block is statement and block is not None and not other.is_hypothesis
            if other is not saying and not is_circular and (other.role != "doubted" or is_a_result):
                yield other, is_a_result and block is not statement

    def _standing_for(
        self, names: set[str], near: list[Saying], statement: int, start: int, own: Block | None
    ) -> list[Saying]:
        """The nearest definitions and ranges of these letters, and of the letters in those definitions."""
        found: list[Saying] = []
        wanted = set(names) | {name for other in near if other.defines in names for name in other.names}
        for _ in range(2):
            for name in sorted(wanted):
                known = self._standing.get(name, [])
                for position in dict.fromkeys((start, statement)):
                    count = bisect_left(known, position, key=lambda other: other.chain.start)
                    found += [
                        other
                        for other in reversed(known[max(0, count - 4) : count])
                        if other not in near and other.block is not own
                    ]
            wanted = {name for other in found if other.defines for name in other.names} - wanted
        return list(dict.fromkeys(found))

    def _is_far(self, other: Saying, start: int, statement: Block | None) -> bool:
        section = bisect_right(self._sections, other.chain.start)
        is_here = section in (
            bisect_right(self._sections, place) for place in (start, statement.start if statement else start)
        )
        return not is_here

    def _premises(
        self, other: Saying, names: set[str], is_general: bool = False, proviso: str = "", is_far: bool = False
    ) -> Iterator[Source]:
        telling = {name for name in other.names if not is_parameter(name)}
        is_related = other.defines in names or (
            other.names <= names | INDICES if not telling else not telling.isdisjoint(names)
        )
        if not is_related and not (proviso and telling <= _POINT_LETTERS):
            return
        variables = self._variables(
            other,
            is_general,
            is_general and bool(proviso) and other.block is not None and other.block.kind == "statement",
        )
        for left, sign, right, position in _links(other, self.sayings):
            yield Source(Premise(f"{spelt(left)} {sign} {spelt(right)}", variables, proviso, is_far), position)

    def _variables(self, other: Saying, is_general: bool, is_a_lemma: bool) -> tuple[str, ...]:
        found: set[str] = set()
        for match in _FOR_ALL.finditer(self.sayings.prose, *other.sentence):
            math = self.paper.maths[bisect_right(self._math_starts, match.end() - 1) - 1]
            found.update(_listed(self.sayings.tokens[math]))
        tokens = self.sayings.tokens[other.math]
        for n in (n for n, token in enumerate(tokens) if token.text == r"\forall"):
            found.update(_listed(tokens[n + 1 :]))
        is_local = other.block is not None and other.block.kind in ("proof", "statement")
        if is_local and not is_general and other.role == "supposed" and not other.is_hypothesis:
            found -= INDICES  # it may be the hypothesis of an induction
        if other.defines and (other.role == "supposed" or not is_local or is_general):
            found |= _arguments(other.chain.sides[0]) | (set(names_in(other.chain.sides[0][1:])) & INDICES)
        elif is_general or _is_a_range(other):
            found |= _subscripts(other)
        if is_a_lemma:
            found |= {name for name in other.names if letter_of(name) in _POINT_LETTERS}
        return tuple(sorted(found & other.names))

    def _of_traits(self, traits: list[Trait], names: set[str]) -> Iterator[Source]:
        convex = {trait.subject for trait in traits if trait.kind in ("convex", "strongly convex")}
        both = [
            trait._replace(kind="convex and smooth")
            for trait in traits
            if trait.kind == "smooth" and trait.subject in convex
        ]
        for trait in (*traits, *both):
            if not names.isdisjoint(names_in(tokenize(trait.subject))) or trait.kind == "positive":
                yield from (Source(Premise(*each), trait.position, _in_words(trait)) for each in formulas_of(trait))


def _in_words(trait: Trait) -> str:
    subject = trait.subject.replace(" ", "")
    return f"{subject} is {trait.kind}" + f" at {trait.value.replace(' ', '')}" * (
        trait.kind in ("minimized", "stationary")
    )


def _customary(saying: Saying, names: set[str], words: str, known: list[Saying]) -> Iterator[Source]:
    """What papers leave unsaid. A step that needs one of these is not called proved."""
    text = " ".join(
        spelt(side) for each in (saying, *(k for k in known if k.defines in saying.names)) for side in each.chain.sides
    )
    functions = dict.fromkeys(re.findall(r"(?<![\w\\{])([fFghJ\\](?:ell|phi|psi|Phi)?(?: _ [a-z])?) \(", text))
    optima = dict.fromkeys(re.findall(r"((?:\\mathbf\{)?\\?[a-z]+\}? [_^] \*)(?! \()", text))
    traits = [
        Trait(-1, "projection", name)
        for name in dict.fromkeys(re.findall(r"((?:\\Pi|\\operatorname\{[Pp]roj\})(?: _ \S+)?) \(", text))
    ]
    for function in list(functions)[:2]:
        traits += [Trait(-1, "convex", function)] * bool(re.search(r"(?<![n-])convex|Jensen", words))
        for point in [point for point in optima if point[0] not in "fg"][:1]:
            traits += [Trait(-1, kind, function, point) for kind in ("minimized", "stationary")] * ("_" not in function)
    for trait in traits:
        words = (
            "the point lies in the convex set that is projected on" if trait.kind == "projection" else _in_words(trait)
        )
        yield from (Source(Premise(latex, variables, words), -1) for latex, variables in formulas_of(trait))


def _links(saying: Saying, sayings: Sayings) -> Iterator[tuple[list[Token], str, list[Token], int]]:
    """Its first side against its last, and each link if it is short. A list before it shares its relation."""
    sides, signs = saying.chain.sides, ["=" if sign.text in DEFINES else sign.text for sign in saying.chain.signs]
    position = saying.chain.signs[-1].start
    if signs == [r"\in"]:
        ends = _interval(sides[1])
        for left in (sides[0], *saying.chain.listed) if ends else ():
            yield from ((left, sign, end, position) for sign, end in ends)
        return
    if not set(signs) <= {*ORDERS, *LOEWNER} or (
        signs == ["="] and not saying.defines and all(len(side) == 1 for side in sides)
    ):
        return
    for count in dict.fromkeys([len(signs), 1] if len(signs) > 3 else range(len(signs), 0, -1)):
        if sign := joined(signs[:count]):
            yield sides[0], sign, sides[count], saying.chain.signs[count - 1].start
    for n in range(1, len(signs)) if len(signs) <= 2 else ():
        yield sides[n], signs[n], sides[n + 1], saying.chain.signs[n].start
    if len(signs) == 1 and _is_a_range(saying) and signs[0] != "=":
        yield from ((left, signs[0], sides[1], position) for left in saying.chain.listed)


def joined(signs: list[str]) -> str:
    """What a run of relations says of its two ends, if anything."""
    strict = [sign for sign in signs if sign != "="] or ["="]
    if len({(sign in ("<", r"\le", r"\preceq"), sign in LOEWNER) for sign in strict}) > 1:
        return ""
    return next((sign for sign in strict if sign in "<>"), strict[0])


def _interval(space: list[Token]) -> list[tuple[str, list[Token]]]:
    texts = [token.text for token in space]
    if texts[0] in "([" and texts[-1] in ")]" and texts.count(",") == 1:
        comma = texts.index(",")
        ends = [
            (">" if texts[0] == "(" else r"\ge", space[1:comma]),
            ("<" if texts[-1] == ")" else r"\le", space[comma + 1 : -1]),
        ]
        return [(sign, end) for sign, end in ends if end and end[-1].text != r"\infty"]
    if texts[0] == r"\mathbb{N}" or (texts[0] == r"\mathbb{R}" and texts[2:] == ["+"]):
        return [(r"\ge", tokenize("0"))]
    return []


def _is_a_range(saying: Saying) -> bool:
    """A bound on constants, such as 0 < η ≤ 1/L."""
    chain = saying.chain
    return (
        sum(map(len, chain.sides)) <= 14
        and chain.signs[0].text in (*_REVERSED, r"\in")
        and (
            all(map(is_parameter, saying.names - {r"\mathbb{N}", r"\mathbb{R}"}))
            or (is_a_symbol(chain.sides[0]) and [t.text for t in chain.sides[1]] == ["0"])
        )
    )


def _restates(other: Saying, saying: Saying) -> bool:
    return list(map(spelt, other.chain.sides)) == list(map(spelt, saying.chain.sides))


def _listed(tokens: list[Token]) -> Iterator[str]:
    """The x and y of "x, y ∈ C", and the t of "1 ≤ t ≤ T"."""
    if tokens and tokens[0].text[0].isdigit():
        tokens = tokens[2:]
    for token, following in zip(tokens, [*tokens[1:], Token("", 0, 0)], strict=True):
        if is_letter(token.text) and following.text not in ("_", "^", "("):
            yield token.text
        elif token.text != ",":
            return


def _arguments(side: list[Token]) -> set[str]:
    """The plain letters in the brackets of f(x, y)."""
    texts = [token.text for token in side]
    return {
        text
        for before, text, after in zip(texts, texts[1:], texts[2:], strict=False)
        if before in "(,;" and after in "),;" and is_letter(text) and (not is_capital(text) or texts[0] != r"\nabla")
    }


def _subscripts(saying: Saying) -> set[str]:
    return {
        token.text
        for side in saying.chain.sides
        for n, token in enumerate(side)
        if token.text in INDICES and any(before.text == "_" for before in side[max(0, n - 4) : n])
    }
