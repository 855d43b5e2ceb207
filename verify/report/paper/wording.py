"""What the findings of a paper say. The terminal, the annotations and both pages share these sentences."""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from ...logic.task import VERDICTS
from ...run.paper.checking import has_verdict
from ...run.records import Mend, Result, Unchecked
from .. import wording

Record = Result | Unchecked
KINDS = ("statement", "step")
STATUSES = (*VERDICTS, "unchecked")
CAUTION = "Unchecked does not mean correct: nothing is known of those."
MEANINGS = {
    "proved": "rests on a checked certificate, for the statement or the step as it was read.",
    "survived": "is no proof: a search found no violation, or a step follows with a proviso that the paper omits.",
    "suspect": "is a step that follows only after a small edit, a type error, or a counterexample that is in doubt.",
    "undefined": "has a side with no real value, where its hypotheses hold.",
    "refuted": "rests on an exact counterexample.",
    "unchecked": "got no verdict, and may be true or false.",
}


def status(record: Record) -> str:
    return record["verdict"] if has_verdict(record) else "unchecked"


def message(record: Record) -> str:
    """On one line."""
    said = str(record.get("message") or record.get("reason", ""))
    if has_verdict(record):
        said = (said or wording.finding(record)) + " (its check was cut short)" * wording.was_cut_short(record)
    elif record["kind"] == "statement" and "cut_short" not in record:
        said = f"{'needs input' if record.get('needs_input') else 'out of scope'}: {said}"
    return " ".join(said.split())


def name(record: Record) -> str:
    """Its id, unless that only repeats its place."""
    return f"[{record['id']}]" * (record["id"].removeprefix("step:") != "{file}:{line}".format(**record["location"]))


def sentence(record: Record) -> str:
    """The message, to stand alone. A formula's first letter keeps its case."""
    return re.sub(r"^[a-z](?=[a-z]+[ :])", lambda letter: letter[0].upper(), message(record))


def against(record: Result, voice: wording.Voice) -> list[str]:
    """What is wrong with an alarm. The message of a refuted statement only gives its counterexample as plain text."""
    return wording.against(record, voice) if "witness" in record or "path" in record else [sentence(record)]


def was_cut_short(record: Record) -> bool:
    return wording.was_cut_short(record) if has_verdict(record) else "cut_short" in record


def difference(mend: Mend) -> list[str]:
    """The lines that change, as the author typed them."""
    sides = mend["before"], mend["after"]
    before, after = ([line.expandtabs(4).rstrip() for line in side.splitlines()] for side in sides)
    while before and after and before[0] == after[0]:
        del before[0], after[0]
    while before and after and before[-1] == after[-1]:
        del before[-1], after[-1]
    lines = textwrap.dedent("\n".join(before + after)).split("\n") if before or after else []
    return [f"{'-' if number < len(before) else '+'} {line}" for number, line in enumerate(lines)]


def mends(record: Result) -> list[str]:
    if not record.get("mends"):
        return wording.describe_edits(record.get("repairs", []))
    lines = []
    for rank, mend in enumerate(record["mends"], 1):
        lines += [f"{rank}. {' '.join(mend['edit'].split())}", *(f"   {line}" for line in difference(mend))]
    return lines


def unread_clauses(record: Result) -> list[str]:
    return [f"Not read: “{' '.join(clause.split())}”" for clause in record.get("unread", ())]


def grounds(record: Result) -> list[str]:
    """What a mended step follows from, which the message of any other says itself; or what `survived` rests on."""
    step = record.get("step", {})
    if not (record.get("mends") and (step.get("uses") or step.get("provided"))):
        return wording.how_far(record)
    uses = f" from {wording.listed(step['uses'])}" if step.get("uses") else ""
    provided = f", provided that {'; '.join(step['provided'])}" if step.get("provided") else ""
    return [f"With the first mend, it follows{uses}{provided}."]


def details(record: Result, with_evidence: bool) -> list[str]:
    """How it was read, and what its verdict rests on."""
    if "step" in record:
        return grounds(record) if with_evidence else []
    lines = wording.describe(record, with_evidence=with_evidence)
    return lines + (unread_clauses(record) + wording.diagnosis(record) if with_evidence else [])


@dataclass(frozen=True)
class Tally:
    """Of the statements, or of the steps."""

    kind: str
    counts: dict[str, int]  # by verdict, and then those that are unchecked
    needing_input: int

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def checked(self) -> int:
        return self.total - self.counts["unchecked"]

    @property
    def share(self) -> str:
        """Rounded down, so that 100% means all."""
        return f"{100 * self.checked // max(1, self.total)}%"

    def __str__(self) -> str:
        if not self.total:
            return f"0 {self.kind}s."
        counts = [f"{count:,} {key}" for key, count in self.counts.items() if count or key == "unchecked"]
        of_them = f" ({self.needing_input:,} for want of input)" * bool(self.needing_input)
        return f"{wording.counted(self.total, self.kind)}, {self.share} with a verdict: {', '.join(counts)}{of_them}."


def tally(records: Iterable[Record], kind: str) -> Tally:
    chosen = [record for record in records if record["kind"] == kind]
    counts = Counter(map(status, chosen))
    needing_input = sum(bool(record.get("needs_input")) for record in chosen)
    return Tally(kind, {key: counts[key] for key in STATUSES}, needing_input)


def cautions(records: list[Record], unread: int, only: list[str]) -> list[str]:
    """What the counts do not show."""
    lines = [f"This counts only the ids that match {wording.listed(only)}."] if only else []
    lines += [CAUTION] * (not all(map(has_verdict, records))) if records else ["Nothing was found to check."]
    if stopped := sum(map(was_cut_short, records)):
        lines.append(f"A time limit or a crash cut {wording.counted(stopped, 'check')} short.")
    if unread:
        lines.append(f"{wording.counted(unread, 'piece')} of the source could not be read, and may hold more.")
    return [*lines, "Only statements and the steps of chains are tried, never a proof as a whole."]


def summary(records: list[Record], unread: int, only: list[str]) -> list[str]:
    return [*(str(tally(records, kind)) for kind in KINDS), " ".join(cautions(records, unread, only))]
