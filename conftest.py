"""Tests run apart from the user's own settings, and no claim of the catalogue may fall below its committed verdict."""

import gc
import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parent
gc.set_threshold(50_000)  # as in a worker, since many tests check claims in this process


def committed_verdicts():
    *lines, _stamp = (ROOT / "reports" / "verdicts.txt").read_text().splitlines()
    return {name: verdict for verdict, name in (line.split(maxsplit=1) for line in lines)}


def hold_to_the_committed_verdict(record):
    """A new claim or a new proof passes, so neither has to wait for `make report`."""
    from verify.replay.claims import replay
    from verify.run.records import parts_of

    before, now = committed_verdicts().get(record["id"]), record["verdict"]
    assert before in (None, now) or (before, now) == ("survived", "proved"), (
        f"it was {before}, and is now {now}; if that is meant, run make report"
    )
    assert not any("link" in part for part in parts_of(record)), "its printed form is unchecked"
    assert replay(json.loads(json.dumps(record))).fault == ""


@pytest.fixture(autouse=True, scope="session")
def surroundings(tmp_path_factory):
    """No test touches the user's cache, or annotates the CI run that it is in."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BOUNDCHECK_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("GITHUB_ACTIONS", raising=False)
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    try:
        return (yield)
    finally:
        record, option = getattr(item, "record", None), item.config.getoption
        in_catalogue = record and item.path.is_relative_to(ROOT / "theorems")
        is_ordinary = in_catalogue and not option("boundcheck_report") and option("boundcheck_effort") == "normal"
        if is_ordinary and record["passed"]:
            hold_to_the_committed_verdict(record)
