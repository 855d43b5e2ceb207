"""The reader's property tests, on many more random claims than the test suite has time for.

python benchmarks/random_readings.py [SEED]
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from test_reader_properties import agrees_at_points, agrees_in_verdict, reads_back

if __name__ == "__main__":
    seed = int(sys.argv[1]) if sys.argv[1:] else 100
    print(f"{reads_back(seed, 3000)} of 3,000 claims are read, and each reads back as itself")
    print(f"at points, no disagreement: {dict(agrees_at_points(seed + 1, 2000))}")
    print(f"in verdicts, no disagreement: {dict(agrees_in_verdict(seed + 2, 500))}")
