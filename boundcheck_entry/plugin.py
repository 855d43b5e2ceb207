"""The pytest plugin. It loads in every pytest run, and hands over to `verify.pytest_claims` when it meets a claim."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from .names import clash, other_verify
from .recognise import doubt_about, is_claim_file, names_a_maker

_CLASH = pytest.StashKey[str]()
_PASSED_OVER = pytest.StashKey[list[Path]]()
_ENGINE = pytest.StashKey[ModuleType]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("boundcheck")
    group.addoption("--boundcheck-report", metavar="DIR", type=Path, help="write the report of this run here")
    group.addoption("--boundcheck-seed", metavar="N", type=int, default=0, help="the seed of the search")
    group.addoption("--boundcheck-effort", choices=("quick", "normal", "deep"), default="normal")
    group.addoption("--boundcheck-timeout", metavar="SECONDS", type=float, help="a backstop for each claim")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "claim: a claim checked by boundcheck")
    config.pluginmanager.register(_Results(config), "boundcheck-results")


def pytest_sessionstart(session: pytest.Session) -> None:
    """Whoever gives one of these options means to check claims, and should hear of a slip in it before the work."""
    option = session.config.getoption
    if option("boundcheck_report") or option("boundcheck_seed") or option("boundcheck_timeout") is not None:
        if problem := _clash(session.config):
            raise pytest.UsageError(problem)
        _engine(session.config).check_options(session.config)


def _clash(config: pytest.Config) -> str:
    other = other_verify()
    return config.stash.get(_CLASH, "" if other is None else clash(other))


def _engine(config: pytest.Config) -> ModuleType:
    if _ENGINE not in config.stash:
        from verify import pytest_claims

        config.stash[_ENGINE] = pytest_claims
    return config.stash[_ENGINE]


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Any:
    others = yield
    is_test = file_path.suffix == ".py" and any(map(file_path.match, parent.config.getini("python_files")))
    if is_test:
        return others
    if not is_claim_file(file_path) or (file_path.suffix == ".py" and _means_another_verify(file_path, parent.config)):
        parent.config.stash.setdefault(_PASSED_OVER, []).append(file_path)
        return others
    # pytest would also import a file that is named on its command line, and miss its relative imports.
    return [ClaimFile.from_parent(parent, path=file_path), *(c for c in others if type(c) is not pytest.Module)]


def _means_another_verify(file: Path, config: pytest.Config) -> bool:
    """Whether the project's own `verify` has a name such as `Claim` too, so that this file need not mean ours."""
    nearby = [str(folder) for folder in file.parents if folder.is_relative_to(config.rootpath)]
    other = other_verify() or other_verify([*nearby, str(config.rootpath / "src")])
    return other is not None and names_a_maker(other)


def pytest_collectstart(collector: pytest.Collector) -> None:
    """pytest is about to put a test's folder first on the path. A `verify` there is the test's, so ours gives way."""
    config = collector.config
    module = collector.path if isinstance(collector, pytest.Module) else collector.path / "conftest.py"
    if _ENGINE not in config.stash or _CLASH in config.stash or config.getoption("importmode") != "prepend":
        return
    if isinstance(collector, pytest.Module | pytest.Directory) and module.is_file():
        root = next(folder for folder in module.parents if not (folder / "__init__.py").exists())
        if (other := other_verify([str(root)])) is not None:
            config.stash[_CLASH] = clash(other)
            for name in [name for name in sys.modules if name.partition(".")[0] == "verify"]:
                del sys.modules[name]


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: Any) -> list[pytest.Item] | None:
    """Claims at the top level of an ordinary test module."""
    claim = getattr(sys.modules.get("verify.readers.claim"), "Claim", None)
    is_list = type(obj) in (list, tuple, dict) and isinstance(collector, pytest.Module)
    if claim is None or not (type(obj) is claim or is_list) or _clash(collector.config):
        return None
    engine = _engine(collector.config)
    if not isinstance(collector, pytest.Module):
        return [engine.item_of(collector, obj)]
    return engine.items_under(collector, name, obj) or None


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """Claims that were collected before the clash came to light."""
    if _CLASH in config.stash:
        for position, item in enumerate(items):
            if isinstance(item, config.stash[_ENGINE].ClaimItem):
                items[position] = _Clash.from_parent(item.parent, name=item.name)


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        if _clash(self.config):
            # A failing test, because an error in collecting would stop the project's other tests.
            yield _Clash.from_parent(self, name="claims")
        else:
            yield from _engine(self.config).items_of(self)


class _Clash(pytest.Item):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.problem = _clash(self.config)
        self.add_marker("claim")

    def runtest(self) -> None:
        pytest.fail(self.problem, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"claims of {self.path.name}"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo) -> Any:
    report = yield
    engine = item.config.stash.get(_ENGINE, None)
    if engine is not None and isinstance(item, engine.ClaimItem) and call.when == "call" and item.record:
        # Only a run with claims hears of doubtful files. The report is what reaches the controller under xdist.
        doubts = ((file, doubt_about(file)) for file in item.config.stash.get(_PASSED_OVER, []))
        report.boundcheck = item.as_text(f"{file}: skipped, because {why}" for file, why in doubts if why)
    return report


class _Results:
    """Gathers the results of claims. Under pytest-xdist they are all that the controller ever sees of them."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.texts: list[str] = []
        self.lines: list[str] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "boundcheck") and not hasattr(self.config, "workerinput"):
            self.texts.append(report.boundcheck)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self.texts and not _clash(self.config):
            self.lines = _engine(self.config).finish(session, self.texts)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.lines:
            terminalreporter.section("boundcheck")
        for line in self.lines:
            terminalreporter.line(line)
