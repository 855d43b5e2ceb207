"""How much code a verdict rests on, in lines of source with comments and blank lines, by part of `verify`.

python benchmarks/trusted_size.py [RESULTS.json]

The file is replayed in this process, to see which modules that loads. By default it is the one of `make report`.
"""

import sys
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

import grimp

from verify.replay.claims import replay
from verify.replay.document import read_results

ROOT = Path(__file__).resolve().parent.parent
GROUPS = {
    "decides verdicts": ("kernel", "exact", "logic"),
    "reads statements": ("readers",),
    "prints statements": ("notation",),
    "rechecks records": ("replay",),
}
REST = "the rest"


def loaded_by_replay(path):
    for record in read_results(path)["claims"]:
        assert not replay(record).fault, record["id"]
    return {name for name in sys.modules if name.split(".")[0] == "verify"}


def importable_from(graph, package):
    """Also by an import inside a function, which may never run."""
    return graph.find_upstream_modules(package, as_package=True) | graph.find_descendants(package) | {package}


def lines_by_group(modules):
    group_of = {part: group for group, parts in GROUPS.items() for part in parts}
    lines = Counter()
    for name in modules:
        part = name.removeprefix("verify.").split(".")[0]
        lines[group_of.get(part, REST)] += len(Path(find_spec(name).origin).read_text(encoding="utf-8").splitlines())
    return lines


if __name__ == "__main__":
    loaded = loaded_by_replay(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "reports" / "results.json")
    graph = grimp.build_graph("verify", exclude_type_checking_imports=True, cache_dir=None)
    columns = {
        "all": lines_by_group(graph.modules),
        "kernel can load": lines_by_group(importable_from(graph, "verify.kernel")),
        "replay can load": lines_by_group(importable_from(graph, "verify.replay")),
        "replay loaded": lines_by_group(loaded),
    }
    print(f"{'lines of code that':<20}" + "".join(f"{title:>17}" for title in columns))
    for group in (*GROUPS, REST):
        print(f"{group:<20}" + "".join(f"{lines[group]:>17,}" for lines in columns.values()))
    print(f"{'in all':<20}" + "".join(f"{lines.total():>17,}" for lines in columns.values()))
