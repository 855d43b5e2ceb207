"""From what is said of each function to its class."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..logic.classes import KINDS, WITHOUT_DERIVATIVES, Variable, constraints
from ..logic.indices import constant, lowest_uses
from ..logic.methods import is_convex, lies_in, minimizes, vanishing
from ..logic.quantifiers import guard_and_body
from ..logic.statement import Recurrence
from ..logic.terms import INFINITY, ONE, TRUE, TWO, Term, call, conjuncts, le, op, upward
from . import steps
from .conditions import Conditions
from .conventions import MODULI
from .drafts import named
from .entries import Quantifier, Trait
from .grammar import Node
from .names import Model, Names, Spelling, starts_with_letter
from .source import Formula
from .spans import Said, Trees, conditions_of, name_of, variables_of
from .starts import first_need, stays_within
from .subscripts import letters_of
from .vocabulary import COUNTERS

_KEPT = ("convex", "concave", "quadratic", "twice_differentiable", "monotone", "bounded", "random")
_NOT_A_NAME = "this must be the name of a function, such as f"
_ONE_MEMBER = 'this is one member of a family: say it of all, as in "f_t is convex for all t", or in a formula'
_WORDS = {
    "set": {"set", "convex", "extended", "bounded", "any"},  # "closed" is what makes a function extended
    "map": {"map", "monotone", "strongly_monotone", "cocoercive", "lipschitz", "averaged", "any"},
}
_DIFFERENTIABLE = {"differentiable", "quadratic", "twice_differentiable"}


class Traits:
    """What is said of a combination of functions, or of a minimum over a set, is a hypothesis and no class."""

    def __init__(self, traits: list[Trait], trees: Trees, names: Names, defined: set[str]) -> None:
        self.trees, self.names, self.defined = trees, names, defined
        self.said = [(trait, clause) for trait in traits for clause in trees(trait.subject).children[::2]]
        self.ranges: dict[str, Quantifier] = {}  # of each family
        self._unquantified: dict[str, Formula] = {}  # the index of "f_t is convex", with no "for all"
        for trait, clause in self.said:
            if (name := self._subject(trait, clause)) is not None:
                names.models.setdefault(name, Model()).flags |= dict.fromkeys(trait.flags)
        for trait, clause in self.said:
            family = (self._subject(trait, clause) or "").rpartition("_")[0]
            if family in names.models and names.models[family].kind == "family":
                raise trait.subject.error(clause.position, _ONE_MEMBER)

    def mark_maps(self) -> None:
        for name, model in self.names.models.items():
            said = {trait.parameter for trait, clause in self.said if self._subject(trait, clause) == name}
            if said - {""} == {"lipschitz"} and model.flags.keys() <= {"any"}:
                model.flags["map"] = None

    def mark_sets(self, trees: Iterable[Node]) -> None:
        """A convex C is a set if something lies in it, or is projected on it."""
        places = [self.trees(trait.region) for trait, _ in self.said if trait.region is not None]
        for tree in trees:
            chains = (chain.children for chain in tree.nodes("chain"))
            places += [chain[2] for chain in chains if len(chain) == 3 and chain[1].value == "in"]
            spellings = (Spelling(factor) for factor in tree.nodes("factor") if starts_with_letter(factor))
            places += [each.index.children[1] for each in spellings if each.stem in ("Pi", "proj") and each.index]
        for name in set(map(name_of, places)) & self.names.models.keys():
            self.names.models[name].flags["set"] = None

    def _subject(self, trait: Trait, clause: Node) -> str | None:
        factor = clause.only("factor")
        spelt = Spelling(factor) if factor is not None and starts_with_letter(factor) else None
        if spelt is None or spelt.rest or spelt.name in self.defined:
            if trait.family is not None or (spelt is None and clause.only("sum") is None):
                raise trait.subject.error(clause.position, _NOT_A_NAME)
            return None
        if spelt.name.endswith("prime"):
            advice = "say this of the function itself, as in f is L-smooth, or use another letter"
            raise trait.subject.error(clause.position, f"this may be a derivative: {advice}")
        letters = letters_of(spelt.index) if spelt.index is not None else set()
        is_a_family = bool(letters & COUNTERS or trait.family)
        name = spelt.sequence if is_a_family else spelt.name
        if name in self.names.models and ("family" in self.names.models[name].flags) != is_a_family:
            raise trait.subject.error(
                clause.position, f"{name} is both a family and one function: define it under where"
            )
        if is_a_family:
            self._note_family(trait, spelt, letters)
        return name

    def _note_family(self, trait: Trait, spelt: Spelling, letters: set[str]) -> None:
        span = None if trait.family is None else self.trees(trait.family.span)
        is_plain = len(letters) == 1 and spelt.name == f"{spelt.sequence}_{min(letters)}"
        if not is_plain or (span is not None and variables_of(span, letters) != list(letters)):
            raise trait.subject.error(0, 'say this of a whole family, as in "f_t is convex for all t"')
        if trait.value is not None and letters & letters_of(self.trees(trait.value)):
            raise trait.value.error(self.trees(trait.value).position, "the members of a family share their constants")
        self.names.models.setdefault(spelt.sequence, Model()).flags["family"] = None
        if trait.family is None:
            self._unquantified[min(letters)] = trait.subject
        if trait.family is not None and span is not None and not name_of(span):
            known = self.ranges.setdefault(spelt.sequence, trait.family)
            if self._ends(known) != self._ends(trait.family):
                raise trait.family.span.error(0, "give a family one range throughout")

    def _ends(self, quantifier: Quantifier) -> tuple[Term, Term]:
        tree = self.trees(quantifier.span)
        condition = conditions_of(quantifier, self.trees, Names())
        index, ends = named(variables_of(tree, set())[0]), [ONE, INFINITY]
        for bound in map(upward, conjuncts(condition)):
            if bound.op != "le" or index not in bound.args:
                raise quantifier.span.error(0, r"give the range of a family as in i = 1, \dots, m")
            ends[bound.args[0] is index] = bound.args[bound.args[0] is index]
        return ends[0], ends[1]

    def check_ranges(self, terms: list[Term], sequences: dict[str, Recurrence]) -> None:
        """Nothing was said of a member outside its family's range, nor of others than one that is singled out."""
        ends = [end for quantifier in self.ranges.values() for end in self._ends(quantifier)]
        for letter in sorted(self._unquantified.keys() & frozenset().union(*(term.free for term in (*terms, *ends)))):
            raise self._unquantified[letter].error(0, _ONE_MEMBER)
        sizes = [each.step.args[0] for each in sequences.values() if each.step.op == "uniform"]
        for name, quantifier in self.ranges.items():
            first, last = self._ends(quantifier)
            uses = [low for term in terms for use, low in lowest_uses(term, {}) if use.name == name]
            lows = [*uses, *[1] * len(sizes), first_need(name, sequences)]
            is_within = last is INFINITY or (
                stays_within(name, last, terms, sequences) and all(size is last for size in sizes)
            )
            if not is_within or (start := constant(first)) is None or min(lows) < start:
                raise quantifier.span.error(0, f"the claim may use a member of {name} outside this range")

    def _value(self, trait: Trait) -> Term | None:
        return None if trait.value is None else Conditions(trait.value, self.names).expression(self.trees(trait.value))

    def note_constants(self) -> None:
        names, trees = self.names, self.trees
        for trait, clause in self.said:
            name = self._subject(trait, clause)
            value = self._value(trait)
            names.moduli += [value] if value is not None and trait.parameter in MODULI else []
            if trait.domain is not None:
                if Conditions(trait.domain, names).hypothesis(trees(trait.domain)) is not TRUE:
                    raise trait.domain.error(trees(trait.domain).position, "a function's domain is the whole space")
                names.models.get(name or "", Model()).on_numbers = "argument" in names.reals
                names.reals.discard("argument")
                names.shapes[:] = [(name if own == "argument" and name else own, size) for own, size in names.shapes]
            if name is None or self._region(trait) is not None:
                if value is not None and trait.parameter == "minimizer" and name_of(clause):
                    names.optima.setdefault(name_of(clause), []).append(value)
            elif value is not None and names.models[name].parameters.setdefault(trait.parameter, value) is not value:
                raise (trait.value or trait.subject).error(0, "this function has such a constant already")
        for trait, clause in self.said:
            self._check_kind(trait, clause)

    def _check_kind(self, trait: Trait, clause: Node) -> None:
        if (name := self._subject(trait, clause)) is None:
            return
        model = self.names.models[name]
        if model.kind in _WORDS:
            if model.on_numbers or (model.kind == "set" and "convex" not in model.flags):
                raise trait.subject.error(clause.position, "sets are convex, and they and maps are of vectors")
            if strays := (model.flags.keys() | model.parameters.keys()) - _WORDS[model.kind]:
                raise trait.subject.error(
                    clause.position, f"a {model.kind} cannot be said to be {min(strays).replace('_', ' ')}"
                )
            model.on_numbers = False

    def _region(self, trait: Trait) -> Term | None:
        """None for the whole space."""
        if trait.region is None:
            return None
        if steps.is_a_space(self.trees(trait.region)) and (point := self._value(trait)) is not None:
            Conditions(trait.region, self.names).declare(point, self.trees(trait.region))
            return None
        if (region := steps.set_of(Conditions(trait.region, self.names), self.trees(trait.region))) is None:
            raise trait.region.error(self.trees(trait.region).position, "name this set, and say that it is convex")
        return region

    def hypotheses(self) -> Iterator[Said]:
        """Once the defined functions are known."""
        for trait, clause in self.said:
            if self._subject(trait, clause) is None or self._region(trait) is not None:
                point = named(self.names.hide("u"))
                self.names.vectors.add(point.name)
                body = Conditions(trait.subject, self.names).at_point(point).expression(clause)
                if point.name not in body.free:
                    raise trait.subject.error(clause.position, _NOT_A_NAME)
                yield from (Said(term, trait.subject) for term in self._of_a_combination(trait, clause, point, body))

    def _of_a_combination(self, trait: Trait, clause: Node, point: Term, body: Term) -> Iterator[Term]:
        value = self._value(trait)
        bowl = None if value is None else op("mul", value / 2, op("bars", point) ** 2)
        if trait.parameter == "minimizer" and value is not None:
            yield minimizes(value, self._region(trait) or op("anywhere"), point.name, body)
            return
        convex = {"convex": [body], "concave": [-body], "any": []}
        if bowl is not None:
            convex |= {"strongly_convex": [body - bowl], "smooth": [bowl - body, bowl + body]}
        for word in filter(None, (*trait.flags, trait.parameter)):
            if word not in convex:
                raise trait.subject.error(
                    clause.position,
                    "of a combination, one can say only that it is convex, concave, strongly convex or smooth",
                )
            yield from (is_convex(op("anywhere"), point.name, each) for each in convex[word])


def class_of(
    name: str, model: Model, shape: tuple[Term, ...], parameters: dict[str, Term], terms: Iterable[Term]
) -> Variable:
    """A function need not be differentiable unless it is called so, is smooth, or has its gradient taken. A monotone
    map may likewise have several values.
    """
    asked = {part.name for term in terms for part in term.walk() if part.op == "call" and part.args[0].name == name}
    flags = [flag for flag in _KEPT if flag in model.flags and flag in KINDS[model.kind].flags]
    if model.kind == "map":
        flags += ["multivalued"] * (not parameters.keys() - {"strongly_monotone"} and "apply" not in asked)
    elif model.kind in ("function", "family"):
        differentiable = _DIFFERENTIABLE & set(model.flags) or "smooth" in parameters or asked - {*WITHOUT_DERIVATIVES}
        finite = "finite" in model.flags or "lipschitz" in parameters
        flags += ["nonsmooth", *["extended"] * ("extended" in model.flags and not finite)] * (not differentiable)
    return Variable(model.kind, shape, parameters, tuple(flags))


def left_by_an_unused_class(variable: Variable, used: frozenset[str]) -> list[Term]:
    """A function that the claim never mentions still exists, and that says something of its constants."""
    found = constraints(variable)
    return found if any(term.free & used for term in found) else []


def as_lipschitz(hypothesis: Term, models: dict[str, Model]) -> tuple[str, Term] | None:
    """‖∇f(x)‖ ≤ G for all x says that f is G-Lipschitz, and such functions can be built where none would be met."""
    if hypothesis.op != "forall" or hypothesis.args[1].op not in ("le", "ge"):
        return None
    length, bound = hypothesis.args[1].args[:: 1 if hypothesis.args[1].op == "le" else -1]
    if length.op == "pow" and length.args[1] is TWO and bound.op == "pow" and bound.args[1] is TWO:
        length, bound = length.args[0], Term("abs", bound.args[:1])
    if length.op not in ("norm", "abs") or length.args[0].op != "call" or length.args[0].name != "grad":
        return None
    function, point = length.args[0].args
    constant = not bound.free & {hypothesis.name, *models} and not any(part.op == "at" for part in bound.walk())
    if point is not named(hypothesis.name) or function.op != "sym" or not constant:
        return None
    return function.name, bound


def as_diameter(hypothesis: Term) -> Term | None:
    """‖x − y‖ ≤ D for all x and y in C."""
    if hypothesis.op != "forall" or (inner := guard_and_body(hypothesis)[1]).op != "forall":
        return None
    (guard, _), (other, body) = guard_and_body(hypothesis), guard_and_body(inner)
    x, y, inside = named(hypothesis.name), named(inner.name), vanishing(guard)
    if (
        inside is None
        or inside.op != "call"
        or (guard, other) != (lies_in(x, inside.args[0]), lies_in(y, inside.args[0]))
    ):
        return None
    if (
        body.op != "le"
        or body.args[0] not in (op("norm", x - y), op("norm", y - x))
        or body.args[1].free & {x.name, y.name}
    ):
        return None
    return le(call(inside.args[0], "diameter"), body.args[1])
