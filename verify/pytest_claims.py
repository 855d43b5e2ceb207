"""Claims as tests. `boundcheck_entry.plugin` imports this when it meets one."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from .logic.task import PASSING
from .logic.types import ClaimError
from .readers.claim import Claim
from .readers.files import Library, UnusableInput, duplicate, load
from .report import wording
from .report.folder import ReportFolder
from .run import session
from .run.budget import Budget
from .run.records import Result
from .run.workers import Pool

_POOL = pytest.StashKey[Pool]()
_SEEN = pytest.StashKey[dict[Claim, Path]]()
_FILE_OF_ID = pytest.StashKey[dict[str, Path]]()
_POSITIONS = pytest.StashKey[dict[pytest.Item, int]]()


def check_options(config: pytest.Config) -> None:
    try:
        _budget(config)
        if (folder := _folder(config)) is not None:
            folder.check(Library())
    except (ValueError, UnusableInput) as error:
        raise pytest.UsageError(f"boundcheck: {wording.printable(str(error))}") from None


def _budget(config: pytest.Config) -> Budget:
    return Budget(*(config.getoption(f"boundcheck_{name}") for name in ("effort", "seed", "timeout")))


def _folder(config: pytest.Config) -> ReportFolder | None:
    """From where pytest was started, since a test may change the working folder."""
    path = config.getoption("boundcheck_report")
    return None if path is None else ReportFolder(config.invocation_params.dir / path)


def _pool(config: pytest.Config) -> Pool:
    if _POOL not in config.stash:
        config.stash[_POOL] = Pool(1)
        config.add_cleanup(config.stash[_POOL].close)
    return config.stash[_POOL]


def items_of(file: pytest.File) -> Iterator[pytest.Item]:
    library = load([file.path])
    unreadable = [Claim(f"{file.path.name}:unreadable", shows=ClaimError(text)) for text in library.problems]
    seen = file.config.stash.setdefault(_SEEN, {})
    files = file.config.stash.setdefault(_FILE_OF_ID, {})
    for text in library.skipped:
        file.warn(pytest.PytestCollectionWarning(wording.printable(text)))
    for claim in (*unreadable, *library.claims):
        # A claim that one file imports from another is still one test.
        if seen.setdefault(claim, file.path) != file.path:
            continue
        first = files.setdefault(claim.id, file.path)
        yield item_of(file, duplicate(claim, file.path, first) if first != file.path and not claim.problem else claim)


def item_of(parent: pytest.Collector, claim: Claim) -> pytest.Item:
    name = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in claim.id)
    return ClaimItem.from_parent(parent, name=name, claim=claim)


class ClaimFailed(Exception):
    pass


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: Claim, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.claim = claim
        self.record: Result = {}
        self.add_marker("claim")

    def runtest(self) -> None:
        budget, pool = _budget(self.config), _pool(self.config)
        (self.record,) = session.verdicts([self.claim], budget, pool)
        record = self.record
        if not record["passed"] or self.config.getoption("boundcheck_report"):
            list(session.add_repairs([self.claim], [record], budget, pool))
        lines = [f"{record['id']}: {record['verdict']} {wording.headline(record)}".strip(), *wording.describe(record)]
        lines += wording.diagnosis(record) + wording.describe_edits(record.get("repairs", []))
        # Marked only now, so that no other failure can pass for the expected one.
        if record["passed"] and record["verdict"] not in PASSING:
            self.add_marker(
                pytest.mark.xfail(reason=f"{record['verdict']}, as expected", strict=True, raises=ClaimFailed)
            )
        if not record["passed"] or record["verdict"] not in PASSING:
            raise ClaimFailed(wording.printable("\n".join(lines)))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return str(excinfo.value) if isinstance(excinfo.value, ClaimFailed) else super().repr_failure(excinfo)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"claim {self.name}"

    def as_text(self) -> str:
        """Its place in the run, its file and its record."""
        if _POSITIONS not in self.session.stash:
            self.session.stash[_POSITIONS] = {item: n for n, item in enumerate(self.session.items)}
        return json.dumps([self.session.stash[_POSITIONS].get(self, 0), str(self.path), self.record])


def finish(run: pytest.Session, texts: list[str]) -> list[str]:
    """Writes the report, if one is asked for. Returns the lines that close the run."""
    results = sorted(map(json.loads, texts), key=lambda result: result[0])
    records: list[Result] = [record for _, _, record in results]
    lines = [f"{record['verdict']:<10}{record['id']}" for record in records if not record["passed"]]
    lines += [f"cut short {record['id']}" for record in records if wording.was_cut_short(record)]
    lines.append(wording.summary(records))
    if (folder := _folder(run.config)) is not None:
        try:
            lines.append(_write(run, folder, {record["id"]: Path(path) for _, path, record in results}, records))
        except UnusableInput as error:
            lines.append(f"No report: {error}")
            run.exitstatus = pytest.ExitCode.USAGE_ERROR
    return list(map(wording.printable, lines))


def _write(run: pytest.Session, folder: ReportFolder, files: dict[str, Path], records: list[Result]) -> str:
    from .report.pages import report_of_files

    budget = _budget(run.config)
    if run.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED) and not run.shouldfail:
        return f"Wrote {folder.write(report_of_files(files, records, budget, _pool(run.config)))}."
    collected = [item.claim.id for item in run.items if isinstance(item, ClaimItem)]
    path = folder.write_partial(records, budget, [name for name in collected if name not in files])
    return f"The run was stopped, so there is no report. Its verdicts are in {path}."
