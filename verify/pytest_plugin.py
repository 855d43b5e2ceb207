"""Claims as tests. This loads in every pytest run, so it imports the engine only when it meets a claim."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from .readers.recognise import is_claim_file

if TYPE_CHECKING:
    from .readers.claim import Claim
    from .run.budget import Budget
    from .run.records import Result
    from .run.workers import Pool

_POOL = pytest.StashKey["Pool"]()
_SEEN = pytest.StashKey[dict["Claim", Path]]()
_FILE_OF_ID = pytest.StashKey[dict[str, Path]]()
_POSITION = pytest.StashKey[int]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("boundcheck")
    group.addoption("--boundcheck-report", metavar="DIR", type=Path, help="write the report of this run here")
    group.addoption("--boundcheck-seed", metavar="N", type=int, default=0, help="the seed of the search")
    group.addoption("--boundcheck-effort", choices=("quick", "normal", "deep"), default="normal")
    group.addoption("--boundcheck-timeout", metavar="SECONDS", type=float, help="a backstop for each claim")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "claim: a claim checked by boundcheck")
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(_Summary(config), "boundcheck-summary")


def pytest_unconfigure(config: pytest.Config) -> None:
    if _POOL in config.stash:
        config.stash[_POOL].close()


def _budget(config: pytest.Config) -> Budget:
    from .run.budget import Budget

    return Budget(*(config.getoption(f"boundcheck_{name}") for name in ("effort", "seed", "timeout")))


def _pool(config: pytest.Config) -> Pool:
    from .run.workers import Pool

    return config.stash.setdefault(_POOL, Pool(1))


def _is_test_module(path: Path, config: pytest.Config) -> bool:
    return path.suffix == ".py" and any(path.match(pattern) for pattern in config.getini("python_files"))


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Any:
    others = yield
    if _is_test_module(file_path, parent.config) or not is_claim_file(file_path):
        return others
    # pytest would also import a file that is named on its command line, and miss its relative imports.
    return [ClaimFile.from_parent(parent, path=file_path), *(c for c in others if type(c) is not pytest.Module)]


def pytest_pycollect_makeitem(collector: pytest.Collector, obj: Any) -> pytest.Item | None:
    """A claim at the top level of an ordinary test module."""
    module = sys.modules.get(f"{__package__}.readers.claim")
    if module is not None and type(obj) is module.Claim:
        return ClaimItem.from_parent(collector, name=_test_name(obj), claim=obj)
    return None


def pytest_collection_finish(session: pytest.Session) -> None:
    for position, item in enumerate(session.items):
        item.stash[_POSITION] = position


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from .logic.types import ClaimError
        from .readers.claim import Claim
        from .readers.files import duplicate, load

        library = load([self.path])
        unreadable = [Claim(f"{self.path.name}:unreadable", shows=ClaimError(text)) for text in library.problems]
        seen = self.config.stash.setdefault(_SEEN, {})
        files = self.config.stash.setdefault(_FILE_OF_ID, {})
        for claim in (*unreadable, *library.claims):
            # A claim that one file imports from another is still one test.
            if seen.setdefault(claim, self.path) != self.path:
                continue
            first = files.setdefault(claim.id, self.path)
            if first != self.path and not claim.problem:
                claim = duplicate(claim, self.path, first)
            yield ClaimItem.from_parent(self, name=_test_name(claim), claim=claim)


def _test_name(claim: Claim) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in claim.id)


class ClaimFailed(Exception):
    pass


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: Claim, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.claim = claim
        self.record: Result = {}
        self.add_marker("claim")

    def runtest(self) -> None:
        from .report import wording
        from .run import session

        budget, pool = _budget(self.config), _pool(self.config)
        (self.record,) = session.verdicts([self.claim], budget, pool)
        record = self.record
        if not record["passed"] or self.config.getoption("boundcheck_report"):
            list(session.add_repairs([self.claim], [record], budget, pool))
        lines = [f"{record['id']}: {record['verdict']} {wording.headline(record)}".strip(), *wording.describe(record)]
        lines += wording.diagnosis(record) + wording.describe_edits(record.get("repairs", []))
        # Marked only now, so that no other failure can pass for the expected one.
        if record["passed"] and record["verdict"] not in session.PASSING:
            self.add_marker(
                pytest.mark.xfail(reason=f"{record['verdict']}, as expected", strict=True, raises=ClaimFailed)
            )
        if not record["passed"] or record["verdict"] not in session.PASSING:
            raise ClaimFailed(wording.printable("\n".join(lines)))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return str(excinfo.value) if isinstance(excinfo.value, ClaimFailed) else super().repr_failure(excinfo)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"claim {self.name}"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo) -> Any:
    report = yield
    if isinstance(item, ClaimItem) and call.when == "call" and item.record:
        # As text on the report, which is what reaches the controller under pytest-xdist.
        report.boundcheck = json.dumps([item.stash.get(_POSITION, 0), str(item.path), item.record])
    return report


class _Summary:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.results: list[list] = []
        self.written = ""

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "boundcheck"):
            self.results.append(json.loads(report.boundcheck))

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        folder = self.config.getoption("boundcheck_report")
        finished = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED) and not session.shouldfail
        if folder is None or not self.results or not finished:
            return
        from .report.pages import write_report_of_files

        self.results.sort(key=lambda result: result[0])
        files = {record["id"]: Path(path) for _, path, record in self.results}
        records = [record for _, _, record in self.results]
        self.written = str(write_report_of_files(folder, files, records, _budget(self.config), _pool(self.config)))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if not self.results:
            return
        from .report import wording

        records = [record for _, _, record in sorted(self.results, key=lambda result: result[0])]
        terminalreporter.section("boundcheck")
        for record in records:
            if not record["passed"]:
                terminalreporter.line(wording.printable(f"{record['verdict']:<10}{record['id']}"))
        terminalreporter.line(wording.summary(records) + f" Wrote {self.written}." * bool(self.written))
