"""The `boundcheck` command."""

from __future__ import annotations

import argparse
import json
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from .readers.claim import Claim
from .readers.files import Library, UnusableInput, load
from .readers.table import read_table
from .report.files import check_writable, write_results
from .report.terminal import Terminal
from .run import session
from .run.budget import EFFORTS, Budget
from .run.records import SCHEMA, Result
from .run.workers import Failure, Job, Pool

PASSED, FAILED, UNUSABLE, INTERRUPTED = 0, 1, 2, 130


def _positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def convert(text: str) -> float:
        if not 0 < kind(text) < 1e9:
            raise ValueError
        return kind(text)

    convert.__name__ = "positive number"  # argparse names the type in its message
    return convert


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="boundcheck", description="Prove, test or refute the inequalities of a paper."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, about: str, paths: bool = True, runs: bool = True) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        if paths:
            sub.add_argument("paths", nargs="*", metavar="PATH", help="claim files or folders; the catalogue if none")
            sub.add_argument("--only", action="append", default=[], metavar="GLOB", help="ids to take; may be repeated")
        if runs:
            sub.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed gives the same results")
            sub.add_argument("--effort", choices=EFFORTS, default="normal", help="how hard to search")
            sub.add_argument("--timeout", type=_positive(float), metavar="SECONDS", help="a backstop for each claim")
        if paths and runs:
            sub.add_argument(
                "--jobs", type=_positive(int), default=session.cores(), metavar="N", help="worker processes"
            )
        if runs and name != "report":
            sub.add_argument("--json", type=Path, metavar="FILE", help="write the results here")
        return sub

    command("check", "check claims, and suggest repairs for those that fail").add_argument(
        "-v", "--verbose", action="store_true", help="show the evidence for claims that pass, too"
    )
    single = command("try", "check one formula, typed in LaTeX or plainly", paths=False)
    single.add_argument("formula", metavar="FORMULA")
    single.add_argument(
        "--given",
        action="append",
        default=[],
        metavar="TEXT",
        help="a hypothesis: a formula, or a sentence such as 'f is convex'",
    )
    single.add_argument("--where", action="append", default=[], metavar="FORMULA", help="a definition or recurrence")
    single.add_argument("--integer", action="append", default=[], metavar="NAME", help="an integer variable")
    single.add_argument("--real", action="append", default=[], metavar="NAME", help="a real variable")
    single.add_argument("--vector", action="append", default=[], metavar="NAME", help="a vector variable")
    command("typos", "find repairs for false claims, and slack in true ones")
    command("report", "write an HTML page, a Markdown page and the results").add_argument(
        "--out", type=Path, default=Path("reports"), metavar="DIR", help="the folder to write to (default: reports)"
    )
    command("replay", "recheck the witnesses and proofs in a results file", paths=False, runs=False).add_argument(
        "results", type=Path, metavar="RESULTS.json"
    )
    command("list", "list claims without checking them", runs=False)
    return parser


def _with_formulas_protected(argv: list[str]) -> list[str]:
    """argparse would take a formula that starts with a minus sign for an option. A space hides the sign."""
    if argv[:1] != ["try"]:
        return argv
    return [
        f" {arg}" if arg[:1] == "-" and arg[1:2] != "-" and arg != "-h" and before != "--seed" else arg
        for before, arg in zip(["", *argv], argv, strict=False)
    ]


def main(argv: list[str] | None = None) -> int:
    options = _parser().parse_args(_with_formulas_protected(sys.argv[1:] if argv is None else argv))
    terminal = Terminal()
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _run(options, terminal)
    except UnusableInput as error:
        terminal.problem(str(error))
        return UNUSABLE
    except KeyboardInterrupt:
        terminal.problem("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except OSError as error:
        terminal.problem(f"{error.filename}: {error.strerror}")
        return UNUSABLE
    finally:
        signal.signal(signal.SIGTERM, previous)


def _run(options: argparse.Namespace, terminal: Terminal) -> int:
    if options.command == "replay":
        return _replay(options.results, terminal)
    library = _typed(options) if options.command == "try" else load(options.paths).only(options.only)
    for problem in library.problems:
        terminal.problem(problem)
    if not library.claims and not (options.command == "report" and library.figures):
        raise UnusableInput("there is no claim to check")
    if options.command == "list":
        terminal.listing(library.claims)
        return UNUSABLE if library.problems else FAILED if any(c.problem for c in library.claims) else PASSED
    if options.command == "report" and library.problems:
        raise UnusableInput("no report was written, because it would be incomplete")
    target = options.out / "results.json" if options.command == "report" else options.json
    if target is not None:
        check_writable(target, make_folder=options.command == "report")
    budget = Budget(options.effort, options.seed, options.timeout)
    with Pool(getattr(options, "jobs", 1)) as pool:
        records = _check(options, library.claims, budget, pool, terminal)
        if options.command == "report":
            from .report.pages import write_report

            terminal.line(f"wrote {write_report(options.out, library, records, budget, options.paths, pool)}")
    if options.command != "report" and target is not None:
        write_results(target, records, budget)
    if library.problems or (options.command == "try" and library.claims[0].problem):
        return UNUSABLE
    return PASSED if all(record["passed"] for record in records) else FAILED


def _typed(options: argparse.Namespace) -> Library:
    table = {"id": "formula", "shows": options.formula, "given": options.given, "where": options.where}
    table |= {
        "integers": options.integer,
        "reals": options.real,
        **({"vectors": options.vector} if options.vector else {}),
    }
    return Library([read_table(table)])


def _check(
    options: argparse.Namespace, claims: list[Claim], budget: Budget, pool: Pool, terminal: Terminal
) -> list[Result]:
    command, records = options.command, []
    brief = command == "report" or not getattr(options, "paths", True)
    for record in terminal.track(session.verdicts(claims, budget, pool), len(claims), "checking"):
        full = not record["passed"] or getattr(options, "verbose", False) or (len(claims) == 1 and command != "report")
        terminal.result(record, evidence=full, reading=full or not brief)
        records.append(record)
    # A claim that expects its refutation is no news, so it gets repairs only where they are asked for.
    wanted = [n for n, record in enumerate(records) if command in ("typos", "report") or not record["passed"]]
    chosen = [claims[n] for n in wanted], [records[n] for n in wanted]
    count = sum(record["verdict"] in session.MENDABLE for record in chosen[1])
    for record in terminal.track(session.add_repairs(*chosen, budget, pool), count, "looking for repairs"):
        if command != "report":
            terminal.repairs(record)
    if command == "typos":
        count = sum(record["verdict"] in session.PASSING for record in records)
        for record in terminal.track(session.add_slack(claims, records, budget, pool), count, "editing"):
            terminal.slack(record)
    if command != "try":
        terminal.summary(records)
    return records


def _replay(path: Path, terminal: Terminal) -> int:
    try:
        document = json.loads(path.read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise UnusableInput(f"{path}: this is not JSON: {error}") from None
    records = document.get("claims") if isinstance(document, dict) else None
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise UnusableInput(f"{path}: this is not a boundcheck results file")
    if document.get("schema") != SCHEMA:
        raise UnusableInput(f"{path}: it has schema {document.get('schema')!r}, and this version reads schema {SCHEMA}")
    faults = 0
    with Pool(session.cores()) as pool:
        jobs = [Job("verify.run.replay:replay", (record,), Budget("deep").seconds) for record in records]
        for record, outcome in zip(records, session.in_order(pool, jobs), strict=True):
            done, fault = ([], outcome.reason) if isinstance(outcome, Failure) else outcome
            terminal.replayed(str(record.get("id")), done, fault)
            faults += bool(fault)
    terminal.line(f"{len(records) - faults} of {len(records)} claims recheck")
    return FAILED if faults else PASSED
