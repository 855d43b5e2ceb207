"""What the earlier text says of a statement's symbols: what surely still holds, and what merely might."""

from __future__ import annotations

from collections.abc import Iterator

from ..document import Block
from . import wording
from .citations import Citations
from .clauses import Said, hypotheses_in
from .conclusions import ASSUMED, Force
from .earlier import ANY_SYMBOL, Earlier, Remark
from .meaning import CONVENTIONS
from .methods import displayed_in
from .paraphrases import ends_in_a_definition, without_its_role
from .problems import Problems, objective_of
from .skeleton import Atom, trimmed, words
from .subjects import defined_by, subjects_of
from .symbols import indices_of, symbols_of

Found = tuple[Said, Force]
_MOST_REMARKS = 5  # on one symbol. With more than that, nothing is refuted.
_MOST_SYMBOLS = 40
_OPENING = 40  # characters of a sentence
_FOLLOWED = ("standing", "guessed", "possible")  # their own symbols are looked up too
_PREAMBLE = (
    rf"^(?:(?:in|for) the )?(?:{wording.EVERYWHERE}|{wording.IN_THIS_PART}|for simplicity)[\w ]*?,? "
    r"(?=(?:we|let|assume|suppose)\b|(?:the \w+ )?@ (?:is|are|denotes?)\b|assumptions? &)"
)
_LOCAL_CONVENTIONS = ("norm", "constraint")
_WE_ASSUME = r"\bwe (?:will |shall |also |further |always )*assume\b"


class Standing:
    def __init__(self, earlier: Earlier, citations: Citations) -> None:
        self.earlier, self.citations, self.skeletons = earlier, citations, earlier.skeletons
        paper = earlier.paper
        self._problems = Problems(paper)
        # An assumption that some statement cites holds only where it is cited.
        bodies = [self.skeletons.of(b.start, b.end) for b in paper.blocks if b.kind == "statement"]
        cited = {citations.block_of(label) for body in bodies for label in self.skeletons.labels(body)}
        by_name = any(words(r"\bassumptions?\b|\([AH]\.?\d").search(body) for body in bodies)
        self._cites_assumptions = by_name or any(block and block.kind == "assumption" for block in cited)

    def bearing_on(
        self, block: Block, shows: str, stated: list[Said], cited: set[Block], taken: list[Remark]
    ) -> Iterator[Found]:
        earlier, at = self.earlier, block.begin
        texts = [self.skeletons.spelt(said.skeleton) for said in stated]
        bound = {s for said, text in zip(stated, texts, strict=True) if said.binds for s in subjects_of(text)}
        described = {symbol for text in texts for symbol in subjects_of(text)}
        everything = [self.skeletons.spelt(shows), *texts]
        indices = indices_of(everything)
        waiting, seen = [*sorted(symbols_of(everything)), ANY_SYMBOL], set[str]()
        needed = set(waiting)
        while waiting and len(seen) < _MOST_SYMBOLS:
            if (symbol := waiting.pop(0)) in seen:
                continue
            seen.add(symbol)
            found = list(self._assumptions(symbol, at, bound, cited))
            if symbol not in bound | indices:
                found += self._introduction(symbol, at, described, cited, taken)
            if symbol not in needed:  # only what may be a hypothesis led to it
                found = [(said, "possible" if force in ASSUMED else force) for said, force in found]
            yield from found
            for said, force in found:
                if force in _FOLLOWED and not said.is_obscure:
                    symbols = sorted(symbols_of([self.skeletons.spelt(said.skeleton)]))
                    if force in ASSUMED:
                        seen -= set(symbols) - needed
                        needed.update(symbols)
                    waiting += symbols
        if set(waiting) - seen:
            yield Said("what is said earlier of its many symbols", is_obscure=True), "possible"
        for name in CONVENTIONS:
            for remark in earlier.conventions.latest(name, 0, at):
                if name not in _LOCAL_CONVENTIONS or self._is_near(remark, at):
                    yield Said(remark.skeleton, is_obscure=True), "convention"

    def with_its_problem(self, said: Said, at: int) -> Said:
        point = words("(%) (?:is|be|denotes?) ").match(said.skeleton)
        problem = self._problems.solved_by(self.skeletons.spelt(said.skeleton), at) if point else None
        if point is None or problem is None:
            return said
        name, region = (self.skeletons.token(Atom(formula)) for formula in (problem.name, problem.region))
        return said._replace(skeleton=f"{point[1]} minimizes {name}" + f" over {region}" * bool(problem.region))

    def _is_near(self, remark: Remark, at: int) -> bool:
        earlier = self.earlier
        is_wide = earlier.sets_the_scene(remark.position) or words(wording.EVERYWHERE).search(remark.skeleton)
        return remark.position >= earlier.section(at) or bool(is_wide and earlier.reaches(remark, at))

    def _assumptions(self, symbol: str, at: int, bound: set[str], cited: set[Block]) -> Iterator[Found]:
        earlier = self.earlier
        start = earlier.section(at) if symbol in bound or symbol == ANY_SYMBOL else earlier.chapter(at)
        for shelf, first in ((earlier.assumed_widely, 0), (earlier.assumed, start)):
            remarks = shelf.latest(symbol, first, at, _MOST_REMARKS + 1)
            if len(remarks) > _MOST_REMARKS:
                yield Said(remarks.pop(0).skeleton, is_obscure=True), "distant"
            for remark in (remark for remark in remarks if remark.block not in cited):
                if shelf is earlier.assumed and remark.position < earlier.section(at):
                    yield Said(remark.skeleton, is_obscure=True), "distant"
                elif earlier.reaches(remark, at):
                    yield from self._assumed_in(remark, symbol, at, bound)
                elif remark.block is not None:
                    yield Said(remark.skeleton, is_obscure=True), "distant"

    def _assumed_in(self, remark: Remark, symbol: str, at: int, bound: set[str]) -> Iterator[Found]:
        stands = self._stands(remark, at)
        is_wide = remark.block is not None or self._is_meant_to_last(remark)
        for said in self._clauses(remark):
            text = self.skeletons.spelt(said.skeleton)
            symbols = symbols_of([text])
            is_for_all = symbol == ANY_SYMBOL and (said.is_obscure or words("&").search(remark.skeleton))
            if symbol in symbols or not symbols or is_for_all:
                subjects = objective_of(text) or subjects_of(text) or symbols
                is_fresh = not subjects & bound and not any(self._is_stale(each, remark, at) for each in subjects)
                is_standing = stands and is_fresh and symbols and not said.is_obscure
                yield said._replace(binds=False), "standing" if is_standing else "possible" if is_wide else "earlier"

    def _is_meant_to_last(self, remark: Remark) -> bool:
        is_wide = words(f"{wording.EVERYWHERE}|{wording.IN_THIS_PART}").search(remark.skeleton)
        assumes = words(r"\b(?:assum\w+|restrict\w*|let|consider the|all)\b").search(remark.skeleton)
        opens_so = is_wide and is_wide.start() < _OPENING
        return bool(opens_so or (assumes and (is_wide or self.earlier.sets_the_scene(remark.position))))

    def _stands(self, remark: Remark, at: int) -> bool:
        earlier, sentence = self.earlier, remark.skeleton
        if remark.position < earlier.chapter(at):
            return False
        is_near = remark.position >= earlier.section(at)
        if remark.block is not None:
            is_general = is_near or earlier.sets_the_scene(remark.position)
            return remark.block.kind == "assumption" and is_general and not self._cites_assumptions
        if words(wording.IS_LOCAL).search(words(r"\bsuppose\b").sub("", sentence)):
            return False
        if words(f"{wording.EVERYWHERE}|{wording.IN_THIS_PART}").search(sentence):
            return "subsection" not in sentence
        if earlier.sets_the_scene(remark.position) and words(rf"{wording.STUDIES} (?:the\b|[\w -]*problem)").match(
            sentence
        ):
            return True
        return bool(words(_WE_ASSUME).search(sentence)) and (is_near or earlier.sets_the_scene(remark.position))

    def _is_stale(self, symbol: str, remark: Remark, at: int) -> bool:
        """Whether the symbol has been introduced afresh since."""
        later = self.earlier.introduced.latest(symbol, remark.position + 1, at, _MOST_REMARKS)
        return any(words(r"\b(?:let|consider|define|denote|now)\b").search(each.skeleton) for each in later)

    def _clauses(self, remark: Remark) -> list[Said]:
        sentence = words(_PREAMBLE).sub("", remark.skeleton)
        is_an_assumption = remark.block is not None and remark.block.kind == "assumption"
        assumes = words(wording.OPENS).match(sentence) or is_an_assumption or sentence != remark.skeleton
        poses = words(rf"{wording.STUDIES} [\w -]*problem").match(sentence)
        if (assumes or poses) and not words(r"\bthen\b").search(sentence):
            clauses = self.citations.followed(list(hypotheses_in(sentence)), set())
            return [self.with_its_problem(said, self._end_of(remark)) for said in clauses]
        if (text := self.skeletons.spelt(sentence)) != without_its_role(text) or (
            ends_in_a_definition(sentence) and defined_by(self.skeletons.formulas(sentence)[-1].text)
        ):
            return [Said(words("#").findall(sentence)[-1], binds=True)]
        return [Said(remark.skeleton, is_obscure=True)]

    def _end_of(self, remark: Remark) -> int:
        return max([remark.position, *(atom.end for atom in self.skeletons.formulas(remark.skeleton))])

    def _introduction(
        self, symbol: str, at: int, described: set[str], cited: set[Block], taken: list[Remark]
    ) -> Iterator[Found]:
        """Only the latest can still hold, and only of a symbol that the statement itself says nothing of."""
        earlier, is_undescribed = self.earlier, symbol not in described
        for remark in earlier.defined_aside.latest(symbol, earlier.section(at), at):
            if remark.block not in cited:
                yield Said(remark.skeleton, is_obscure=True), "earlier"
        updates = earlier.updates.latest(symbol, earlier.section(at), at) if is_undescribed and not taken else []
        for remark in updates:
            yield from ((said, "guessed") for said in displayed_in(remark, self.skeletons, described))
        for remark in earlier.introduced.latest(symbol, 0, at):
            if remark.block in cited or remark in taken or remark in updates:
                continue
            own = self._definitions(symbol, remark) if is_undescribed and self._is_in_reach(remark, at) else []
            yield from ((said, "earlier" if said.is_obscure else "standing") for said in own)
            if not own:
                force: Force = "earlier" if self._is_near(remark, at) else "distant"
                yield from ((said._replace(is_obscure=True), force) for said in self._about(symbol, remark))

    def _is_in_reach(self, remark: Remark, at: int) -> bool:
        earlier = self.earlier
        if remark.block is not None and remark.block.kind == "assumption":
            return False
        is_general = earlier.sets_the_scene(remark.position) and remark.position >= earlier.chapter(at)
        is_near = remark.position >= earlier.section(at)
        return (is_near or is_general) and not words(wording.IS_LOCAL).search(remark.skeleton)

    def _definitions(self, symbol: str, remark: Remark) -> list[Said]:
        clauses = self._clauses(remark)
        if clauses and clauses[0].is_obscure and (where := words(r"\bwhere\b").search(remark.skeleton)):
            clauses = list(hypotheses_in(trimmed(remark.skeleton[where.end() :]), binds=True))
        spelt = [(said, self.skeletons.spelt(said.skeleton)) for said in clauses]
        if not any(symbol in subjects_of(text) and not said.is_obscure for said, text in spelt):
            return []
        return [
            said._replace(is_obscure=symbol not in subjects_of(text))
            for said, text in spelt
            if symbol in symbols_of([text])
        ]

    def _about(self, symbol: str, remark: Remark) -> list[Said]:
        return self._definitions(symbol, remark) or [Said(remark.skeleton)]
