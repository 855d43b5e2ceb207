"""Each feature through each interface that has it, on a small and a large input."""

import re
import sys
from pathlib import Path

from generated_book import write_book

from .processes import COMMAND, cost

CLAIMS = Path(__file__).with_name("features.toml")
PYTEST = (sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider")
PROGRAM = """
import sys, tomllib
from verify import check, latex_claim
with open(sys.argv[1], "rb") as file:
    (table,) = tomllib.load(file)["claim"]
check(latex_claim(**table))
"""


def row(feature, size, *commands, cwd):
    cells = ["" if command is None else f"{cost(*command, cwd=cwd).seconds:.1f}" for command in commands]
    print(f"| {feature} | {size} | {' | '.join(cells)} |", flush=True)


def features(folder):
    print("| feature | input | command | pytest | Python |\n|---|---|---|---|---|")
    tables = ["[[claim]]" + table for table in CLAIMS.read_text().split("[[claim]]")[1:]]
    for table in tables:
        feature, size = re.search(r"id = '(\w+)-(\w+)'", table).groups()
        (file := folder / f"{feature}-{size}.toml").write_text(table)
        in_python = None if feature == "repairs" else (sys.executable, "-c", PROGRAM, file)
        row(feature, size, (COMMAND, "check", file), (*PYTEST, file), in_python, cwd=folder)
    for pages in (2, 50):
        (home := folder / f"book-{pages}").mkdir()
        check = (COMMAND, "check", "--no-cache", write_book(home, pages))
        row("papers", f"{pages} pages", check, None, None, cwd=folder)
    for count in (1, len(tables)):
        (file := folder / f"report-{count}.toml").write_text("".join(tables[:count]))
        out, size = folder / f"report-{count}", f"{count} claim" + "s" * (count > 1)
        by_pytest = (*PYTEST, file, "--boundcheck-report", f"{out}-pytest")
        row("report", size, (COMMAND, "report", file, "--out", out), by_pytest, None, cwd=folder)
        row("replay", size, (COMMAND, "replay", out / "results.json"), None, None, cwd=folder)
