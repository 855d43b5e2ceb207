"""Plant slips in the steps of real papers that followed, and count how many are found.

    python benchmarks/planted_slips.py [--rounds N] [--seed N] [-v] main.tex ... list.txt

The slips are made by the patterns below on the text, which know nothing of the edits that the checker tries. Each
round plants at most one in each proof or subsection of a copy of the sources, and checks that copy's steps.
"""

from __future__ import annotations

import argparse
import random
import re
import shutil
import tempfile
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from verify.readers.paper.document import Location, Paper
from verify.readers.paper.reading import read_paper
from verify.run.budget import Budget
from verify.run.paper.steps import step_units
from verify.run.paper.units import Finding, Unit
from verify.run.workers import Pool, cores, in_order

SLIPS = {
    "sign": (r"(?<![\^_])(?<![\^_]\{)[+-](?![\d}])|(?<=[\s)}])[+-]", lambda old: "+-"[old == "+"]),
    "constant": (r"(?<![\^_\d.a-z+=-])(?<![\^_]\{)[1-4](?![\d.])", lambda old: str(2 * int(old))),
    "factor 2": (r"(?<=[\s{(+-])2(?=\s*(?:[A-Za-z(]|\\(?!le|ge|right|cdot|tag|label|no|\\)))", lambda _: ""),
    "square": (r"\^(?:2|\{2\})", lambda _: ""),
    "index": (
        r"(?<=[_^]\{[kt])\s*[+-]\s*1(?=\})|(?<=_)[kt](?![a-z])",
        lambda old: f"{{{old}+1}}" if old in "kt" else "",
    ),
    "letter": (
        r"\\(?:eta|gamma|alpha|beta|lambda|mu)(?![a-z_^])(?=\s*(?:\\(?:nabla|left|\||langle|sum)|[a-z]))",
        lambda _: "",
    ),
    "relation": (r"\\[lg]eq?(?![a-z])", lambda old: old.replace("l", "g") if "l" in old else old.replace("g", "l")),
}
_NOT_MATHS = re.compile(r"\\(?:label|tag\*?|text[a-z]*|mbox|ref|hspace)\{(?:[^{}]|\{[^{}]*\})*\}|\\\\\[[^]]*\]")


@dataclass
class Slip:
    kind: str
    place: Location
    before: str
    after: str
    steps: set[str]  # the ids of the steps that hold it


def findings_of(units: list[Unit], pool: Pool) -> list[Finding]:
    outcomes = in_order(pool.run(unit.job for unit in units if unit.job))
    return [finding for unit in units for finding in unit.findings(next(outcomes) if unit.job else None)]


def slips_in(paper: Paper, step: Finding, steps: list[Finding]) -> Iterator[Slip]:
    text = _NOT_MATHS.sub(lambda match: " " * len(match[0]), paper.text[step.start : step.end])
    for kind, (pattern, slip) in SLIPS.items():
        for match in re.finditer(pattern, text):
            start, end = step.start + match.start(), step.start + match.end()
            lines = paper.origins.retyped(start, end, slip(match[0]))
            if lines and "\n" not in lines[0]:
                holders = {other.record["id"] for other in steps if other.start <= start < other.end}
                yield Slip(kind, paper.origins.locate(start), *lines, holders)


def chosen(paper: Paper, steps: list[Finding], chance: random.Random) -> Iterator[Slip]:
    followed = [step for step in steps if step.record.get("verdict") in ("proved", "survived")]
    chance.shuffle(followed)
    edges = sorted([*(h.position for h in paper.headings), *(e for b in paper.blocks for e in (b.begin, b.end))])
    taken = set()
    for step in followed:
        if (stretch := bisect_right(edges, step.start)) not in taken and (slips := list(slips_in(paper, step, steps))):
            taken.add(stretch)
            kind = chance.choice(sorted({slip.kind for slip in slips}))
            yield chance.choice([slip for slip in slips if slip.kind == kind])


def plain(line: str) -> str:
    return re.sub(r"[\s{}]|(?<=\\[lg]e)q", "", line)


def outcome_of(slip: Slip, before: dict[str, Finding], after: dict[str, Finding]) -> str:
    records = [after[name].record for name in slip.steps if name in after and before[name].record.get("passed", True)]
    alarms = [record for record in records if record.get("verdict") == "suspect"]
    if any(plain(mend["after"]) == plain(slip.before) for record in alarms for mend in record.get("mends", ())[:1]):
        return "mended first"
    if alarms:
        return "flagged"
    broken = [record for record in records if "verdict" in before[record["id"]].record and "verdict" not in record]
    return "missed" if broken or not records else "still follows"


def copy_of_sources(main: Path, folder: Path) -> Path:
    """With the folder above, since a paper may take its macros from there."""

    def others(parent: str, names: list[str]) -> list[str]:
        return [name for name in names if not (Path(parent, name).is_dir() or name.endswith((".tex", ".sty", ".cls")))]

    shutil.copytree(main.parent, folder / "paper", ignore=others, ignore_dangling_symlinks=True)
    return folder / "paper" / main.name


def one_round(
    main: Path, paper: Paper, steps: list[Finding], chance: random.Random, pool: Pool
) -> Iterator[tuple[Slip, str]]:
    with tempfile.TemporaryDirectory() as folder:
        copy, planted = copy_of_sources(main, Path(folder)), []
        for slip in chosen(paper, steps, chance):
            file = copy.parent / slip.place.file
            lines = (
                file.read_text(errors="replace").split("\n")
                if file.resolve().is_relative_to(folder) and file.is_file()
                else []
            )
            if lines[slip.place.line - 1 : slip.place.line] == [slip.before]:
                lines[slip.place.line - 1] = slip.after
                file.write_text("\n".join(lines))
                planted.append(slip)
        wanted = {name for slip in planted for name in slip.steps}
        units = [unit for unit in step_units(read_paper(copy), Budget()) if wanted.intersection(unit.ids)]
        before, after = ({each.record["id"]: each for each in found} for found in (steps, findings_of(units, pool)))
    return ((slip, outcome_of(slip, before, after)) for slip in planted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("documents", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-v", "--verbose", action="store_true", help="print each slip that was not mended first")
    options = parser.parse_args()
    lists = (path.read_text().splitlines() if path.suffix == ".txt" else [str(path)] for path in options.documents)
    documents = [Path(name) for lines in lists for line in lines if (name := line.partition("#")[0].strip())]
    counts: Counter[tuple[str, str]] = Counter()
    with Pool(cores()) as pool:
        for document in documents:
            paper, chance = read_paper(document), random.Random(options.seed)
            steps = findings_of(step_units(paper, Budget()), pool)
            for _ in range(options.rounds):
                for slip, outcome in one_round(document, paper, steps, chance, pool):
                    counts.update([(slip.kind, outcome), ("all", outcome)])
                    if options.verbose and outcome != "mended first":
                        print(outcome, slip.kind, "{}:{}".format(*slip.place))
                        print(f"  - {slip.before.strip()}\n  + {slip.after.strip()}", flush=True)
    print_table(counts)


def print_table(counts: Counter[tuple[str, str]]) -> None:
    """A harmless slip leaves the step true, as a weaker bound does. The shares are of the others."""
    print(f"{'slip':<10} {'harmless':>9} {'harmful':>8} {'flagged':>8} {'mended first':>13}")
    for kind in (*SLIPS, "all"):
        first, flagged = counts[kind, "mended first"], counts[kind, "flagged"]
        harmful = first + flagged + counts[kind, "missed"]
        shares = f"{(first + flagged) / max(1, harmful):>8.0%} {first / max(1, harmful):>13.0%}"
        print(f"{kind:<10} {counts[kind, 'still follows']:>9} {harmful:>8} {shares}")


if __name__ == "__main__":
    main()
