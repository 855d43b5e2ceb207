"""From what is said of random variables to their laws. No independence is assumed that was not said."""

from __future__ import annotations

from dataclasses import replace

from ..logic.chance import AVERAGES, GROUPS, LAWS, law_of
from ..logic.classes import Variable
from ..logic.indices import offset
from ..logic.terms import INFINITY, ONE, TRUE, Term, conjuncts, ge, num, op
from ..logic.types import ClaimError
from ..notation.latex import latex_name
from .averages import letters_outside
from .conditions import Conditions
from .drafts import indexed, named
from .entries import Drawn, Entry, Quantifier, Randomness, Relation
from .names import Names, Spelling, lone_name
from .ranges import indexed_by
from .spans import Trees, conditions_of
from .subscripts import letters_of

_COUNTS = ("degrees", "trials")
_JOINTLY = 'name in one sentence all that are independent, as in "X, Y and Z are independent"'


class RandomNames:
    """A unit is one random variable, or all the terms of a sample."""

    def __init__(self, said: list[Randomness], trees: Trees, names: Names) -> None:
        self.trees, self.names, self.everything = trees, names, said
        self.said = [each for each in said if "simplex" not in each.flags]
        self.samples = {self._spelling(s).sequence for each in self.said for s in each.subjects if self._runs(s, each)}
        self.samples |= {self._spelling(s).sequence for each in self.said for s in each.independent_of if s.is_whole}
        self.hypotheses: list[Term] = []
        self.copies: dict[str, Term] = {}  # X and Y, as two terms of one sample
        self._ranges: dict[str, tuple[Term, Term]] = {}
        names.random_letters = {self._unit(subject).removesuffix("_") for subject in self._subjects()}

    def _subjects(self) -> list[Drawn]:
        return [subject for each in self.said for subject in (*each.subjects, *each.independent_of)]

    def _error(self, subject: Drawn, problem: str) -> ClaimError:
        return subject.name.error(self.trees(subject.name).position, problem)

    def _spelling(self, subject: Drawn) -> Spelling:
        if (factor := lone_name(self.trees(subject.name))) is None:
            raise self._error(subject, "this must be the name of a variable, such as X")
        return Spelling(factor)

    def _runs(self, subject: Drawn, said: Randomness) -> bool:
        """X_i is any term of a sample, but S_n ~ Binomial(n, p) is one variable."""
        spelt = self._spelling(subject)
        letter = spelt.name.removeprefix(f"{spelt.sequence}_") if spelt.index is not None else ""
        in_the_law = any(letter in letters_of(self.trees(value)) for value in said.values)
        if subject.span is not None or subject.is_whole:
            if in_the_law:
                raise self._error(subject, "the terms of a sample share the parameters of their law")
            return True
        is_plural = len(said.subjects) == 1 and bool({"independent", "identical"} & set(said.flags))
        return letter in tuple("ijklmnst") and not in_the_law and (letter in "ijk" or is_plural)

    def _unit(self, subject: Drawn) -> str:
        spelt = self._spelling(subject)
        if spelt.sequence not in self.samples:
            return spelt.name
        if spelt.index is not None and not letters_of(spelt.index):
            raise self._error(subject, f"say this of all of {spelt.stem}_1, \\dots, {spelt.stem}_n, or in a formula")
        return f"{spelt.name}_" if spelt.index is None else spelt.sequence

    def take_definitions(self, relations: dict[str, list[Relation]]) -> None:
        """Under given too, S = X + Y makes S a random quantity, and no number that X + Y always is."""
        letters = self.names.random_letters
        own, count = set(letters), 0
        while count < len(letters):
            count = len(letters)
            for relation in (*relations["where"], *relations["given"]):
                chain = self.trees(relation.formula).only("chain")
                sides = chain.children if chain is not None and len(chain.children) == 3 else None
                head = lone_name(sides[0]) if sides and sides[1].value == "eq" else None
                if not sides or head is None:
                    continue
                spelt = Spelling(head)
                if {spelt.name, spelt.sequence} & own:
                    if relation in relations["where"]:
                        relations["where"].remove(relation)
                        relations["given"].append(relation)
                elif letters.intersection(letters_outside(sides[2])):
                    letters |= {spelt.name, spelt.sequence}
                    if relation in relations["given"]:
                        relations["given"].remove(relation)
                        relations["where"].append(relation)

    def check_sure(self, entries: list[Entry]) -> None:
        for entry in (each for each in entries if each.says_surely and self.said):
            formulas = [relation.formula for relation in entry.relations]
            factors = (factor for formula in formulas for factor in self.trees(formula).nodes("factor"))
            if not any(self.names.random_letters.intersection(letters_outside(factor)) for factor in factors):
                raise formulas[0].error(0, "nothing here is said to be random, so it cannot hold almost surely")

    def declare(self) -> None:
        """Once it is known which letters are sequences, and before any hypothesis is read."""
        names = self.names
        for subject in self._subjects():
            unit = self._unit(subject)
            names.random.setdefault(unit, Variable("sample" if unit in self.samples else "random"))
            self._note_range(subject, unit)
        for said in self.everything:
            for subject in said.subjects:
                self._describe(self._unit(subject), subject, said)
        for subject in self._subjects():
            spelt = self._spelling(subject)
            is_a_sequence = spelt.sequence in (names.free_sequences | names.sequences.keys()) - self.samples
            if is_a_sequence and self._as_a_vector(spelt.name) not in names.vectors:
                raise self._error(subject, f"if each term is random, say so of {spelt.stem}_1, \\dots, {spelt.stem}_n")
        self._note_identical()
        self._note_groups()

    def _as_a_vector(self, unit: str) -> str:
        """Its subscripts may yet turn out to be coordinates."""
        return unit if unit in self.samples else self.names.letter(unit)

    def _note_range(self, subject: Drawn, unit: str) -> None:
        if subject.span is None:
            return
        ends = conjuncts(conditions_of(Quantifier(subject.span), self.trees, replace(self.names, integers=set())))
        if not ends:
            return
        if [end.op for end in ends] not in (["ge"], ["ge", "le"], ["le", "le"]):
            raise self._error(subject, r"give the range as in i = 1, \dots, n")
        first, last = ends[0].args[ends[0].op == "ge"], ends[1].args[1] if ends[1:] else INFINITY
        known = self._ranges.setdefault(unit, (first, last))
        if known != (first, last):
            raise self._error(subject, "give a sample one range throughout")
        self.names.families[unit] = known
        if last.op == "sym":
            self.names.integers.add(last.name)
            self.hypotheses.append(ge(last, first))

    def _describe(self, unit: str, subject: Drawn, said: Randomness) -> None:
        names = self.names
        if "simplex" in said.flags:
            if subject.span is not None or unit in names.random or unit in names.defined:
                raise self._error(subject, r"of this vector, write p_i \ge 0 and \sum_i p_i = 1")
            names.simplices.add(unit)
        if "vector" in said.flags:
            names.vectors.add(self._as_a_vector(unit))
        if said.space is not None:
            reader, tree = Conditions(said.space, names), self.trees(said.space)
            if tree.only("sum") is None or reader.declare(named(self._as_a_vector(unit)), tree) is not TRUE:
                raise said.space.error(tree.position, r"write \mathbb{R}^d here")
        if not said.law:
            return
        keys = LAWS[said.law].parameters
        if len(keys) != len(said.values):
            raise self._error(subject, f"this law takes {' and '.join(keys) or 'no parameter'}")
        values = [Conditions(value, names).expression(self.trees(value)) for value in said.values]
        if said.law == "gaussian":
            values[1] = self._variance(unit, subject, values[1])
        parameters = dict(zip(keys, values, strict=True))
        names.integers |= {value.name for key, value in parameters.items() if key in _COUNTS and value.op == "sym"}
        self._set_law(unit, subject, said.law, parameters)

    def _set_law(self, unit: str, subject: Drawn, law: str, parameters: dict[str, Term]) -> None:
        known = self.names.random[unit]
        if known.flags and (known.flags, known.parameters) != ((law,), parameters):
            raise self._error(subject, "this has another law already")
        self.names.random[unit] = replace(known, flags=(law,), parameters=parameters)

    def _variance(self, unit: str, subject: Drawn, spread: Term) -> Term:
        """Of each entry, if it is a multiple of I. As with other moduli, σ is positive."""
        names, variance = self.names, _multiple_of_identity(spread)
        if variance is not None:
            names.vectors.add(self._as_a_vector(unit))
            for part in filter(_is_identity, spread.walk()):
                size = part.args[0] if part.args else _size_in(part.name)
                if size is not None:
                    Conditions(subject.name, names).declare_size(unit, size, self.trees(subject.name))
        variance = variance or spread
        if any(name in names.matrix_letters or name in ("Sigma", "Lambda", "I") for name in variance.free):
            raise self._error(subject, r"a Gaussian vector can only have the covariance \sigma^2 I")
        names.moduli += _deviations_in(variance)
        return variance

    def note_deviations(self, hypotheses: list[Term], conclusions: list[Term]) -> None:
        """Where σ² bounds a moment and the conclusion has σ itself or divides by it, that is positive too."""
        moments = (term for term in hypotheses if any(part.op in AVERAGES for part in term.walk()))
        for sigma in dict.fromkeys(sigma for term in moments for sigma in _deviations_in(term)):
            divisors = (part.args[1] for term in conclusions for part in term.walk() if part.op == "div")
            beside_squares = (term.replace(sigma**2, ONE) for term in conclusions)
            vanishing = (term for term in divisors if term.op != "add")
            if self.said and any(sigma.name in term.free for term in (*beside_squares, *vanishing)):
                self.names.moduli.append(sigma)

    def _note_identical(self) -> None:
        random = self.names.random
        for said in (each for each in self.said if "identical" in each.flags):
            units, subject = list(map(self._unit, said.subjects)), said.subjects[0]
            if lawful := next((random[unit] for unit in units if law_of(random[unit])), None):
                for unit in units:
                    self._set_law(unit, subject, lawful.flags[0], lawful.parameters)
            elif len(units) == 1:
                random[units[0]] = replace(random[units[0]], flags=("identical",) * (units[0] in self.samples))
            elif self.samples.intersection(units) or self.copies.keys() & set(units):
                raise self._error(subject, "say of each sample by itself that it is i.i.d., or name their common law")
            else:
                sample = self.names.new_letter("ZWVUYX")
                self.names.free_sequences.add(sample)
                random[sample] = Variable("sample", flags=("identical",))
                self.copies |= {unit: indexed(sample, num(n)) for n, unit in enumerate(units, 1)}
                self.names.vectors |= {sample} if self.names.vectors & set(units) else set()
        for unit in self.copies:
            del random[unit]

    def _note_groups(self) -> None:
        groups: list[set[str]] = []
        for said in (each for each in self.said if "independent" in each.flags):
            if len(said.subjects) > 1:
                self._refuse_single_terms(said.subjects)
                self._refuse_whole_sequences(said)
            groups.append(set(map(self._unit, said.subjects)))
        for said in (each for each in self.said if each.independent_of):
            self._refuse_single_terms((*said.subjects, *said.independent_of))
            sides = [set(map(self._unit, side)) for side in (said.subjects, said.independent_of)]
            within = (
                any(side <= group for group in groups) or (len(side) == 1 and not side & self.samples) for side in sides
            )
            if not all(within) or len(sides[0]) > 1:
                raise self._error(said.subjects[0], _JOINTLY)
            groups.append(sides[0] | sides[1])
        largest = [group for n, group in enumerate(groups) if not any(group < g or group in groups[:n] for g in groups)]
        largest = self._with_loners_joined(largest)
        if len(largest) > len(GROUPS) or sum(map(len, largest)) > len(set[str]().union(*largest)):
            raise self._error(self.said[-1].subjects[0], _JOINTLY)
        for flag, group in zip(GROUPS, largest, strict=False):
            samples = {self.copies[unit].name for unit in group if unit in self.copies}
            if any(copy.name in samples and unit not in group for unit, copy in self.copies.items()):
                raise self._error(self.said[-1].subjects[0], _JOINTLY)
            for unit in group - self.copies.keys() | samples:
                self.names.random[unit] = replace(self.names.random[unit], flags=(*self.names.random[unit].flags, flag))

    def _with_loners_joined(self, groups: list[set[str]]) -> list[set[str]]:
        """One variable that is just said to be independent is so of all the others."""
        loners = {unit for group in groups if len(group) == 1 for unit in group - self.samples}
        others = set(map(self._unit, self._subjects())) - loners
        if not loners or not others:
            return [loners] if loners else groups
        if others not in groups and (len(others) > 1 or others & self.samples):
            subject = next(each for each in self._subjects() if self._unit(each) in loners)
            raise self._error(subject, "say what this is independent of")
        return [others | loners]

    def _refuse_single_terms(self, subjects: tuple[Drawn, ...]) -> None:
        for subject in (each for each in subjects if self._unit(each) in self.samples and not each.is_whole):
            raise self._error(subject, r"this may be about each term, or all at once: list them, as X_1, \dots, X_n")

    def _refuse_whole_sequences(self, said: Randomness) -> None:
        """That (X_i) and (Y_i) are independent says nothing of the terms of either."""
        alone = (each.subjects[0] for each in self.said if "independent" in each.flags and len(each.subjects) == 1)
        independent = set(map(self._unit, alone))
        for subject in (each for each in said.subjects if each.is_bracketed and self._unit(each) not in independent):
            if "identical" not in said.flags and not said.law:
                raise self._error(subject, "this may leave its own terms dependent: say first that those are not")

    def check_ranges(self, terms: list[Term]) -> None:
        """Nothing was said of X_0 or X_{n+1}."""
        parts = [part for term in terms for part in term.walk()]
        reached = [(part.name, part.args[0]) for part in parts if part.op == "at"]
        for binder in (part for part in parts if part.operator.binds and len(part.args) == 3):
            uses = indexed_by(binder.args[2], binder.name)
            ends = [end for end in binder.args[:2] if end.type.kind != "infinity" and end.op != "open"]
            reached += [(use.name, end + ahead) for use, ahead in uses if ahead is not None for end in ends]
        for name, index in (pair for pair in reached if pair[0] in self._ranges):
            first, last = self._ranges[name]
            if (offset(first, index) or 0) > 0 or (last is not INFINITY and (offset(index, last) or 0) > 0):
                subject = next(each for each in self._subjects() if self._unit(each) == name)
                raise self._error(subject, f"the claim uses a term of {latex_name(name)} outside this list")


def _deviations_in(term: Term) -> list[Term]:
    bases = (part.args[0] for part in term.walk() if part.op == "pow" and part.args[1] is num(2))
    return [base for base in bases if base.op == "sym" and base.name.partition("_")[0] in ("sigma", "tau")]


def _is_identity(term: Term) -> bool:
    return term.op == "eye" or (term.op == "sym" and term.name.partition("_")[0] in ("I", "Id"))


def _size_in(name: str) -> Term | None:
    size = name.partition("_")[2]
    return None if not size else num(int(size)) if size.isdigit() else named(size)


def _multiple_of_identity(term: Term) -> Term | None:
    if _is_identity(term):
        return ONE
    if term.op == "div" and (above := _multiple_of_identity(term.args[0])) is not None:
        return op("div", above, term.args[1])
    if term.op in ("mul", "times") and _is_identity(term.args[-1]):
        return term.args[0] if len(term.args) == 2 else op("mul", *term.args[:-1])
    return None
