"""Whole processes, timed."""

import contextlib
import io
import resource
import statistics
import subprocess
import sys
import tarfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).resolve().parents[2]
COMMAND = str(Path(sys.executable).with_name("boundcheck"))


class Cost(NamedTuple):
    seconds: float
    processor: float  # seconds, with its workers
    megabytes: float  # the most that it and its workers held at one time, if that was watched


def cost(*command, cwd=ROOT, watch_memory=False):
    """A status of 1 only says that a claim is false."""
    before, started, most = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, cwd=cwd)
    while watch_memory and process.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            most = max(most, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
        time.sleep(0.1)
    if process.wait() not in (0, 1):
        sys.exit(f"failed: {command}")
    seconds, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    return Cost(seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, most / 2**20)


def median_seconds(runs, *command, cwd=ROOT):
    return statistics.median(cost(*command, cwd=cwd).seconds for _ in range(runs))


def checkout(commit, folder):
    """With its bytecode, as an installed copy has."""
    archive = subprocess.run(["git", "archive", commit], check=True, capture_output=True, cwd=ROOT).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    subprocess.run([sys.executable, "-m", "compileall", "-q", "verify", "theorems"], check=True, cwd=folder)
    return folder
