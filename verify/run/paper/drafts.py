"""A claim file for the statements of a paper: what was read of each, and what is left to restate."""

from __future__ import annotations

import contextlib
import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...logic.types import ClaimError
from ...readers.paper.document import Block, Paper
from ...readers.paper.reading import expand_macros
from ...readers.paper.statements.citing import beside_its_conclusion
from ...readers.paper.statements.conclusions import Conclusion
from ...readers.paper.statements.entries import entry_of
from ...readers.paper.statements.gathering import Gatherer, Sources, statement_ids
from ...readers.paper.statements.skeleton import words
from ...readers.paper.statements.wording import STEP_SIZE
from ...readers.source import LONGEST_FORMULA
from ..budget import Budget
from ..serving import Failure, Job
from ..workers import Pool, in_order
from .conclusions import check_conclusion

Entry = tuple[str, str]  # a key, and a text under it
_HEAD = """\
# Restate each entry of `unread` under `given` or `where`, or delete it if it does not bear on the claim.
# Until then, that claim can be proved, but not refuted.
"""


@dataclass
class Drafted:
    """Of one conclusion. Each clause has its text as gathered, its key, and its text as it was read."""

    clauses: list[tuple[str, str, str]] = field(default_factory=list)
    problem: str = ""
    scopes: list[str] = field(default_factory=list)  # what its clauses assume beyond the paper's


def draft_conclusions(conclusions: tuple[Conclusion, ...], budget: Budget) -> list[Drafted]:
    """A job. It checks each conclusion, since only a failure shows which earlier text has to be restated."""
    return [Drafted() if each.obstacle else _drafted(each, budget) for each in conclusions]


def _drafted(conclusion: Conclusion, budget: Budget) -> Drafted:
    checked = check_conclusion(conclusion, budget)
    assert checked.reading is not None
    reading = checked.reading
    unread = [*(clause.text for clause in reading.unread), *checked.quotes, *checked.questions]
    problem = "" if checked.result else reading.problem or reading.opaque_for
    if problem:  # nothing could be checked
        unread += [clause.text for clause in conclusion.clauses if clause.force == "possible"]
    clauses = [(text, "unread", text) for text in dict.fromkeys(unread) if text != conclusion.shows]
    return Drafted([*(each for each in reading.entries if each[0] not in unread), *clauses], problem, checked.scopes)


class Draft:
    def __init__(self, paper: Paper, budget: Budget) -> None:
        self.paper, self.budget, self.gatherer = paper, budget, Gatherer(paper)
        self.claims = self.unread = 0
        self._contexts: dict[str, list[Entry]] = {}

    def text(self, paper_path: str, pool: Pool) -> str:
        gathered = []
        for name, block in statement_ids(self.paper):
            conclusions = self.gatherer.conclusions(block)
            gathered.append((name, block, conclusions, self.gatherer.sources(conclusions)))
        job, budget = "verify.run.paper.drafts:draft_conclusions", self.budget
        outcomes = in_order(pool.run(Job(job, (each[2], budget), budget.seconds) for each in gathered))
        claims = [
            text for each, outcome in zip(gathered, outcomes, strict=True) for text in self._tables(*each, outcome)
        ]
        contexts = [f"[context.{_key(name)}]\n{_lists(entries)}" for name, entries in self._contexts.items()]
        return "\n".join([f"{_HEAD}paper = {_quoted(paper_path)}\n", *contexts, *claims])

    def _tables(
        self,
        name: str,
        block: Block,
        conclusions: tuple[Conclusion, ...],
        sources: Sources,
        outcome: list[Drafted] | Failure,
    ) -> Iterator[str]:
        place = "{}:{}".format(*self.paper.origins.locate(block.begin))
        for n, conclusion in enumerate(conclusions):
            own_name = f"{name} (part {n + 1})" if conclusions[1:] else name
            if conclusion.obstacle or isinstance(outcome, Failure):
                why = outcome.reason if isinstance(outcome, Failure) else conclusion.obstacle
                yield _comment(f"{own_name} is left out: {why}")
                continue
            lines = ["[[claim]]\n", f"id = {_quoted(own_name)}\n", f"source = {_quoted(place)}\n"]
            clauses = outcome[n].clauses
            among = [conclusion.shows, *(text for text, key, _ in clauses if key != "unread")]
            if name == block.label and self.gatherer.citations.block_of(name) is block:
                lines += [f"label = {_quoted(name)}\n", f"part = {n + 1}\n" * bool(conclusions[1:])]
                at_label = self._at_label(block, n)
                clauses = [each for each in clauses if each[0] not in at_label or each[1] != "given"]
            else:
                entry = entry_of(conclusion.shows, among)
                lines.append(f"shows = {_quoted(self._typed(conclusion.shows, entry, among, sources))}\n")
            if outcome[n].problem:
                lines.append(_comment(f"Its conclusion is not read yet: {outcome[n].problem}"))
            if scopes := ", and ".join(outcome[n].scopes):
                lines.append(_comment(f"This is less than the paper claims: it is stated only {scopes}."))
            entries = {
                text: (
                    key,
                    sources.typed(text)[:LONGEST_FORMULA]
                    if key == "unread"
                    else self._typed(text, entry, among, sources),
                )
                for text, key, entry in clauses
            }
            self.claims, self.unread = self.claims + 1, self.unread + any(key == "unread" for _, key, _ in clauses)
            yield "".join([*lines, _lists([*self._uses(block, n, entries), *entries.values()])])

    def _at_label(self, block: Block, n: int) -> set[str]:
        skeletons, part = self.gatherer.skeletons, self.gatherer.citations.shape(block).parts[n]
        return {skeletons.spelt(said.skeleton) for said in beside_its_conclusion(part, skeletons)}

    def _typed(self, text: str, entry: str, among: list[str], sources: Sources) -> str:
        """In the author's own notation, if that reads the same."""
        opening, typed = "Let " * entry.startswith("Let "), sources.typed(text)
        for spelling in (typed, text):
            with contextlib.suppress(ClaimError):
                again = opening + entry_of(expand_macros(self.paper, spelling), among)
                if again.replace(" ", "") == entry.replace(" ", ""):
                    return opening + spelling
        return entry

    def _uses(self, block: Block, n: int, entries: dict[str, Entry]) -> list[Entry]:
        """Takes out of `entries` each cited assumption or algorithm that they hold whole, as a context."""
        citations, cited, uses = self.gatherer.citations, {block}, []
        list(citations.followed(citations.shape(block).parts[n].stated, cited))
        for other in sorted(cited - {block}, key=lambda each: each.begin):
            clauses = (words(f"^{STEP_SIZE} ").sub("", said.skeleton) for said in citations.hypotheses(other))
            texts = dict.fromkeys(map(self.gatherer.skeletons.spelt, clauses))
            own = [entries[text] for text in texts if text in entries]
            if other.label and own and self._contexts.setdefault(other.label, own) == own:
                uses.append(("uses", other.label))
                for text in texts:
                    entries.pop(text, None)
        return uses


def _lists(entries: list[Entry]) -> str:
    lines = []
    for key in ("uses", "given", "where", "unread"):
        texts = [_quoted(text) for own, text in entries if own == key]
        if len(short := ", ".join(texts)) > 100:
            lines.append(f"{key} = [\n" + "".join(f"  {text},\n" for text in texts) + "]\n")
        elif texts:
            lines.append(f"{key} = [{short}]\n")
    return "".join(lines)


def _one_line(text: str) -> str:
    return "".join(" " if unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") else c for c in text)


def _comment(text: str) -> str:
    return f"# {_one_line(text)}\n"


def _quoted(text: str) -> str:
    text = _one_line(text)
    if "'''" in text or text.startswith("'") or text.endswith("'"):
        return json.dumps(text, ensure_ascii=False)
    return f"'''{text}'''" if "'" in text else f"'{text}'"


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else json.dumps(_one_line(name), ensure_ascii=False)
