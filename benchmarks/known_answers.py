"""Claims with known answers: how many false ones are refuted, and how many true ones proved.

python benchmarks/known_answers.py
"""

import time
from collections import Counter
from pathlib import Path

from verify import Budget
from verify.readers.files import load
from verify.run import session
from verify.run.workers import Pool

HERE = Path(__file__).resolve().parent
FILES = [HERE.parent / "tests" / "cases", HERE / "textbook.toml", HERE / "rates.toml"]

if __name__ == "__main__":
    for path in FILES:
        started = time.perf_counter()
        with Pool(session.cores()) as pool:
            records = list(session.verdicts(load([path]).claims, Budget(), pool))
        for label, false in (("false", True), ("true", False)):
            verdicts = Counter(record["verdict"] for record in records if ("expect" in record) == false)
            print(f"{path.name}, {verdicts.total()} {label}: {dict(verdicts)}")
        print(f"{path.name}: {time.perf_counter() - started:.0f} s")
