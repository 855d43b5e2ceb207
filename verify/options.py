"""The command line's grammar."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable
from pathlib import Path

from .run.budget import EFFORTS
from .run.workers import cores

_PATHS = "a paper's main .tex file or its archive, claim files, or folders of them; the catalogue if none"


def parse(argv: list[str]) -> argparse.Namespace:
    return _parser().parse_args(_with_formulas_protected(argv))


def _path(text: str) -> Path:
    """A shell leaves the ~ of --out=~/x as it is."""
    return Path(os.path.expanduser(text))


def _seed(text: str) -> int:
    if not text.strip().isdecimal():
        raise argparse.ArgumentTypeError(f"a seed is a whole number, 0 or more, not {text!r}")
    return int(text)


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
        sub.set_defaults(jobs=1 if name == "try" else cores())
        if paths:
            sub.add_argument("paths", nargs="*", metavar="PATH", help=_PATHS)
            sub.add_argument("--only", action="append", default=[], metavar="GLOB", help="ids to take; may be repeated")
        if runs:
            sub.add_argument("--seed", type=_seed, default=0, metavar="N", help="the same seed gives the same results")
            sub.add_argument("--effort", choices=EFFORTS, default="normal", help="how hard to search")
            sub.add_argument("--timeout", type=_positive(float), metavar="SECONDS", help="a backstop for each claim")
        if paths and runs:
            sub.add_argument("--jobs", type=_positive(int), metavar="N", help="worker processes")
            sub.add_argument("--no-cache", action="store_true", help="check all of a paper anew, and keep nothing")
            sub.add_argument(
                "--annotations",
                action=argparse.BooleanOptionalAction,
                default=os.environ.get("GITHUB_ACTIONS") == "true",
                help="annotate a paper's alarms for GitHub Actions; on by default there",
            )
        if paths and name != "worst":
            sub.add_argument("-v", "--verbose", action="store_true", help="show all evidence, and a paper's every step")
        if runs and name != "report":
            sub.add_argument("--json", type=_path, metavar="FILE", help="write the results here")
        return sub

    command("check", "check a paper or claims, and suggest repairs for what fails")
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
        "--out", type=_path, default=Path("reports"), metavar="DIR", help="the folder to write to (default: reports)"
    )
    worst = command("worst", "estimate the worst ratio of a method's two sides, over its whole class", runs=False)
    worst.add_argument(
        "--at",
        action="extend",
        nargs="+",
        default=[],
        metavar="NAME=VALUE",
        help="the value of each parameter, as in L=1 gamma=1/2 mu=0.1, or a range, as in n=1..40",
    )
    worst.add_argument("--timeout", type=_positive(float), default=120, metavar="SECONDS", help="for each row")
    worst.add_argument("--jobs", type=_positive(int), metavar="N", help="worker processes")
    worst.add_argument("--json", type=_path, metavar="FILE", help="write the estimates here")
    draft = command("draft", "write a claim file for the statements of a paper", paths=False, runs=False)
    draft.add_argument("paper", type=_path, metavar="MAIN.tex")
    draft.add_argument("--out", type=_path, metavar="FILE", help="a new file (default: MAIN-claims.toml, beside it)")
    replay = command("replay", "recheck the witnesses and proofs in a results file", paths=False, runs=False)
    replay.add_argument("results", type=_path, metavar="RESULTS.json")
    replay.add_argument("--effort", choices=EFFORTS, help="the limit on work (default: that of the file)")
    replay.add_argument("--timeout", type=_positive(float), metavar="SECONDS", help="a backstop for each claim")
    command("list", "list claims without checking them", runs=False).add_argument(
        "--facts", action="store_true", help="list the named facts that proofs trust instead"
    )
    return parser


def _with_formulas_protected(argv: list[str]) -> list[str]:
    """argparse would take a formula that starts with a minus sign for an option. A space hides the sign."""
    if argv[:1] != ["try"]:
        return argv
    return [
        f" {arg}"
        if arg[:1] == "-" and arg[1:2] != "-" and arg != "-h" and before not in ("--seed", "--timeout")
        else arg
        for before, arg in zip(["", *argv], argv, strict=False)
    ]
