"""Check the same claims in peace, and again while the workers are starved, paused and killed. Needs `pgrep`.

python benchmarks/disturbed.py
"""

import contextlib
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

CLAIMS = Path(__file__).resolve().parent / "textbook.toml"
RIVALS = 4  # busy processes
PAUSE = 4.5  # seconds, which is more than a prover lets z3 have


def disturb(parent, done):
    children = subprocess.run(["pgrep", "-P", str(parent)], capture_output=True, text=True).stdout.split()
    with contextlib.suppress(IndexError, ProcessLookupError):
        worker = int(random.choice(children))
        if random.random() < 0.25:
            os.kill(worker, signal.SIGKILL)
            done["kills"] += 1
        else:
            os.kill(worker, signal.SIGSTOP)
            time.sleep(PAUSE)
            os.kill(worker, signal.SIGCONT)
            done["pauses"] += 1


def records(folder, done=None):
    file = Path(folder, "calm.json" if done is None else "disturbed.json")
    command = [sys.executable, "-m", "verify", "check", CLAIMS, "--jobs", "2", "--json", file]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        while done is not None and run.poll() is None:
            time.sleep(random.uniform(0.2, 1))
            disturb(run.pid, done)
    return json.loads(file.read_text())["claims"]


if __name__ == "__main__":
    random.seed(0)
    done = Counter()
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as rivals:
        calm = records(folder)
        for _ in range(RIVALS):
            rivals.callback(subprocess.Popen([sys.executable, "-c", "while True: pass"]).kill)
        pairs = list(zip(calm, records(folder, done), strict=True))
    changed = [after for before, after in pairs if before != after]
    silent = [after["id"] for after in changed if "cut_short" not in after and "reason" not in after]
    print(f"{dict(done)}: {len(changed)} of {len(pairs)} records differ; in silence: {silent}")
