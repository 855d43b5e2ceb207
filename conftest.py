"""Tests run apart from the user's own settings, and the committed report must say what the catalogue's run finds."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parent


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
        if in_catalogue and not option("boundcheck_report") and option("boundcheck_effort") == "normal":
            reported = json.loads((ROOT / "reports" / "results.json").read_text())["claims"]
            verdicts = {entry["id"]: entry["verdict"] for entry in reported}
            if record["passed"]:
                assert verdicts.get(record["id"]) == record["verdict"], "reports/ is out of date: run make report"
