"""How much of each document `boundcheck check` lists and decides, and how long it takes.

    python benchmarks/papers.py MAIN.tex... [LIST.txt...] [--truth FOLDER]
    python benchmarks/papers.py --scaling [PAGES...]

A list has one path on a line, from the list's own folder, and # starts a comment. The folder of truths has NAME.txt
for a document under a folder called NAME, with the `file:line` of each statement, from the main file's folder.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from generated_book import write_book

from verify.kernel.decide import FAILING

SOURCES = ("", ".tex", ".sty", ".cls", ".def", ".ltx", ".inc", ".tikz", ".bbl", ".txt")
COLUMNS = (
    "statements | right line | with a verdict | steps | with a verdict | alarms | crashes | cold s | edited s | peak MB"
)
SIGN = re.compile(rb"(?:\\leq?|\\geq?)(?![a-zA-Z])|(?<![\\<>!])=")


@dataclass
class Run:
    seconds: float
    megabytes: float  # of the largest process
    results: dict
    failure: str  # the last line of a run that gave no results

    @property
    def records(self) -> list[dict]:
        return self.results.get("claims", []) + self.results.get("unchecked", [])


@dataclass
class Row:
    name: str
    counts: Counter = field(default_factory=Counter)
    cold: float = 0.0
    edited: float | None = None
    megabytes: float = 0.0
    remarks: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        count = self.counts
        cells = [self.name, count["statement"], share(count["found"], count["true"])]
        cells += [share(count["statement decided"], count["statement"]), count["step"]]
        cells += [share(count["step decided"], count["step"]), count["alarm"], count["crash"], f"{self.cold:.1f}"]
        cells += ["–" if self.edited is None else f"{self.edited:.1f}", f"{self.megabytes:.0f}"]
        return f"| {' | '.join(map(str, cells))} |"


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.0%})" if whole else "–"


def check(main: Path, scratch: Path) -> Run:
    """The command as a user runs it, with a cache in `scratch`."""
    results, errors = scratch / "results.json", scratch / "errors.txt"
    results.unlink(missing_ok=True)
    command = [sys.executable, "-m", "verify", "check", str(main), "--json", str(results)]
    environment = os.environ | {"BOUNDCHECK_CACHE": str(scratch / "cache")}
    start = time.perf_counter()
    with errors.open("wb") as stream:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=stream, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
    seconds, megabytes = time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    code = process.returncode = os.waitstatus_to_exitcode(status)
    found = json.loads(results.read_text()) if results.exists() else {}
    if code in (0, 1) and found and not found.get("partial"):
        return Run(seconds, megabytes, found, "")
    return Run(seconds, megabytes, {}, (errors.read_text().strip().splitlines() or [f"exit status {code}"])[-1])


def copy_of(main: Path, scratch: Path) -> Path:
    """Of the sources of its repository, or else of its folder."""
    main = main.resolve()
    root = next((folder for folder in main.parents if (folder / ".git").exists()), main.parent)
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if name != ".git" and Path(folder, name) != scratch]
        for source in (Path(folder, name) for name in names):
            if source.suffix.lower() in SOURCES and source.is_file():
                target = scratch / "copy" / source.relative_to(root)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, target)
    (scratch / "copy" / ".git").mkdir(exist_ok=True)
    return scratch / "copy" / main.relative_to(root)


def edit(main: Path, records: list[dict]) -> bool:
    """Changes one formula that got a verdict, near the middle, and moves every later line of its file down."""
    for kind in ("step", "statement"):
        chosen = [record["location"] for record in records if record["kind"] == kind and "verdict" in record]
        for place in chosen[len(chosen) // 2 :] + chosen:
            path, first = main.parent / place["file"], place["line"] - 1
            lines = path.read_bytes().splitlines(keepends=True) if path.is_file() else []
            for number in range(first, min(len(lines), first + (1 if kind == "step" else 8))):
                if signs := list(SIGN.finditer(lines[number].partition(b"%")[0])):
                    end = signs[-1].end()
                    lines[number] = lines[number][:end] + b" 1 \\cdot %\n" + lines[number][end:]
                    path.write_bytes(b"".join(lines))
                    return True
    return False


def entries(path: Path) -> list[str]:
    lines = (re.sub(r"(^|\s)#.*", "", line).strip() for line in path.read_text(encoding="utf-8-sig").splitlines())
    return [line for line in lines if line]


def truth_of(main: Path, truths: Path | None) -> Path | None:
    named = [truths / f"{folder.name}.txt" for folder in main.resolve().parents] if truths else []
    return next((path for path in reversed(named) if path.is_file()), None)


def place_of(record: dict) -> str:
    return f"{os.path.normpath(record['location']['file'])}:{record['location']['line']}"


def measure(main: Path, name: str, truth: Path | None = None) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        runs = [cold := check(main, Path(folder))]
        row = Row(name, cold=cold.seconds)
        if main.suffix.lower() == ".tex" and not cold.failure:
            copy = copy_of(main, Path(folder))
            if edit(copy, cold.records):
                runs.append(check(copy, Path(folder)))
                row.edited = runs[-1].seconds
    row.megabytes = max(run.megabytes for run in runs)
    crashes = [f"{main}: crash: {run.failure}" for run in runs if run.failure]
    for record in cold.records:
        row.counts[record["kind"]] += 1
        row.counts[f"{record['kind']} decided"] += record.get("verdict") not in (None, "undecided", "error")
        place = main.parent / place_of(record)
        if record.get("verdict") in FAILING:
            row.counts["alarm"] += 1
            row.remarks.append(f"{place}: {record['verdict']}: {record.get('message', '')}")
        if re.search("the checker (crashed|failed)", record.get("reason", "")):
            crashes.append(f"{place}: crash: {record['reason']}")
    row.counts["crash"], row.remarks = len(crashes), row.remarks + crashes
    if truth is not None:
        true = Counter(os.path.normpath(entry) for entry in entries(truth))
        listed = Counter(place_of(record) for record in cold.records if record["kind"] == "statement")
        row.counts["true"], row.counts["found"] = true.total(), (true & listed).total()
        row.remarks += [f"{main.parent / place}: not listed" for place in true - listed if not cold.failure]
        row.remarks += [f"{main.parent / place}: listed, but not in {truth.name}" for place in listed - true]
    return row


def heading(columns: str) -> None:
    print(f"| {columns} |\n|{'---|' * (columns.count('|') + 1)}", flush=True)


def documents(paths: list[Path], truths: Path | None) -> bool:
    """Whether nothing crashed."""
    mains = [
        main
        for path in paths
        for main in ([path.parent / entry for entry in entries(path)] if path.suffix == ".txt" else [path])
    ]
    shared = os.path.commonpath([main.resolve().parent for main in mains])
    heading(f"document | {COLUMNS}")
    rows = []
    for main in mains:
        rows.append(measure(main, os.path.relpath(main.resolve(), shared), truth_of(main, truths)))
        print(rows[-1], flush=True)
    slowest_edit = max((row.edited for row in rows if row.edited is not None), default=None)
    counts, cold, peak = (
        sum((r.counts for r in rows), Counter()),
        max(r.cold for r in rows),
        max(r.megabytes for r in rows),
    )
    print(Row("all; time and memory at most", counts, cold, slowest_edit, peak), end="\n\n")
    for row in rows:
        print(*row.remarks, sep="\n", end="\n" * bool(row.remarks))
    return not counts["crash"]


def scaling(sizes: list[int]) -> bool:
    heading(f"pages | {COLUMNS} | cold ms per page")
    crashes = 0
    for pages in sizes:
        with tempfile.TemporaryDirectory() as folder:
            row = measure(write_book(Path(folder), pages), str(pages))
        print(f"{row} {1000 * row.cold / pages:.0f} |", *row.remarks, sep="\n", flush=True)
        crashes += row.counts["crash"]
    return not crashes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, help="main files, archives, or lists of them")
    parser.add_argument("--truth", type=Path, metavar="FOLDER", help="of the true places of statements")
    parser.add_argument("--scaling", nargs="*", type=int, metavar="PAGES", help="generated books; 50 to 500 pages")
    options = parser.parse_args()
    if options.scaling is not None:
        return 0 if scaling(options.scaling or [50, 125, 250, 500]) else 1
    if not options.paths:
        parser.error("name a document, or give --scaling")
    return 0 if documents(options.paths, options.truth) else 1


if __name__ == "__main__":
    sys.exit(main())
