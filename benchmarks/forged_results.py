"""Change each word of a results file in turn, and count the changes that `replay` lets through.

python benchmarks/forged_results.py [RESULTS.json]

With no file, it takes the results of the catalogue, which `make report` writes.
"""

import json
import re
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from forgeries import MAY_CHANGE, forgeries  # noqa: E402

from verify.replay.claims import replay  # noqa: E402

MOST_EACH = 60  # changes of one record, evenly spread: each takes a whole replay


def outcomes(record):
    assert not replay(record).fault, record["id"]
    changes = [(path, forged) for path, forged in forgeries(record) if not MAY_CHANGE.search(path)]
    return [(path, bool(replay(forged).fault)) for path, forged in changes[:: 1 + len(changes) // MOST_EACH]]


if __name__ == "__main__":
    results = Path(sys.argv[1] if sys.argv[1:] else ROOT / "reports" / "results.json")
    if not results.is_file():
        sys.exit(f"{results} is missing: name a results file, or run make report")
    records = json.loads(results.read_text())["claims"]
    with ProcessPoolExecutor() as pool:
        found = [outcome for each in pool.map(outcomes, records) for outcome in each]
    print(f"{sum(rejected for _, rejected in found)} of {len(found)} changes are rejected")
    for path, count in Counter(re.sub(r"\.\d+", "", path) for path, rejected in found if not rejected).most_common():
        print(f"{count} accepted: {path}")
