"""Nothing that boundcheck did not write is replaced or removed."""

import json
import os
import re
import shutil
import stat
from pathlib import Path

import pytest

from verify import Budget
from verify.cli import main
from verify.readers.files import Library, UnusableInput
from verify.report import pages
from verify.report.files import write_together
from verify.report.folder import ReportFolder
from verify.report.results_file import results_json, write_partial_results, write_results
from verify.run.records import Run
from verify.run.serving import Failure
from verify.run.workers import Pool

EMPTY = Run([], Budget())
PICTURE = "report-figures/old-0a1b.svg"
REPORT = {"results.json": results_json(EMPTY), "report.html": b"<p>page</p>", "report.md": b"page\nof ours\n"}
FALSE = "[[claim]]\nid = 'false'\ngiven = ['x > 0']\nshows = 'x \\le x^2'\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("paper.toml").write_text(FALSE)
    Path("out/report-figures").mkdir(parents=True)
    return ReportFolder(Path("out"))


def contents(path="out"):
    return {str(file.relative_to(path)): file.read_bytes() for file in Path(path).rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("results.json", '{"accuracy": 0.9}'),
        ("results.json", '{"schema": 1, "claims": []}'),
        ("results.json", '{"schema": 2, "seed": 0, "effort": "normal", "claims": []}'),
        ("report.md", "# boundcheck report\n\nMy notes on it."),
        ("report.html", "<!DOCTYPE html><title>Mine</title>"),
        ("verdicts.txt", "proved    by me"),
        (pages.picture_name("false"), "<svg/>"),
    ],
)
def test_a_report_is_refused_before_the_work_where_a_file_is_not_ours(name, content, capsys):
    Path("out", name).write_text(content)
    assert main(["report", "paper.toml", "--out", "out"]) == 2
    output, errors = capsys.readouterr()
    assert output == "" and f"{name} is not boundcheck's own" in errors
    assert contents() == {name: content.encode()}


def test_only_our_own_unchanged_pictures_are_removed(folder):
    edited = "report-figures/edited-0a1b.svg"
    folder.write(REPORT | {PICTURE: b"<svg/>", edited: b"<svg/>"})
    Path("out", edited).write_text(Path("out", edited).read_text().replace("<svg", "<svg width='1'"))
    shutil.copy(Path("out", PICTURE), "out/report-figures/copy-2024.svg")
    Path("out/report-figures/loss-2024.svg").write_text("<svg/>")
    folder.write(REPORT)
    assert sorted(os.listdir("out/report-figures")) == ["copy-2024.svg", "edited-0a1b.svg", "loss-2024.svg"]


@pytest.mark.parametrize("edit", [lambda page: page + b"A note.", lambda page: page.replace(b"ours", b"mine")])
def test_a_page_that_was_edited_is_kept(folder, edit):
    folder.write(REPORT)
    Path("out/report.md").write_bytes(edit(Path("out/report.md").read_bytes()))
    before = contents()
    with pytest.raises(UnusableInput, match="edited since"):
        folder.write(REPORT | {"report.html": b"new"})
    assert contents() == before


def test_a_page_whose_line_ends_were_changed_is_still_ours(folder):
    folder.write(REPORT)
    Path("out/report.md").write_bytes(Path("out/report.md").read_bytes().replace(b"\n", b"\r\n"))
    folder.write(REPORT | {"report.md": b"new"})
    assert contents()["report.md"].startswith(b"new")


def test_a_report_of_the_first_release_is_ours_with_the_pictures_that_it_shows(folder):
    shutil.unpack_archive(Path(__file__).parent / "released" / "schema-1" / "report.tar.xz", "out")
    (picture,) = Path("out/report-figures").iterdir()
    shutil.copy(picture, "out/report-figures/loss-2024.svg")
    folder.check(Library())
    folder.write(REPORT)
    assert contents().keys() == {*REPORT, "report-figures/loss-2024.svg"}


@pytest.mark.parametrize("option", [["check", "--json", "notes.json"], ["report", "--out", "notes.json"]])
def test_an_option_aimed_at_a_users_file_is_refused(option, capsys):
    Path("notes.json").write_text("{}")
    assert main([*option, "paper.toml"]) == 2
    assert "notes.json" in capsys.readouterr().err
    assert Path("notes.json").read_text() == "{}"


def test_results_replace_an_empty_file_or_results_and_keep_its_link_and_mode():
    Path("real.json").touch(0o600)
    Path("link.json").symlink_to("real.json")
    for seed in (1, 2):
        write_results(Path("link.json"), Run([], Budget(seed=seed)))
    assert json.loads(Path("real.json").read_text())["seed"] == 2
    assert Path("link.json").is_symlink() and stat.S_IMODE(Path("real.json").stat().st_mode) == 0o600


def test_partial_results_replace_only_partial_results():
    path = Path("out.json")
    assert [write_partial_results(path, EMPTY, ["a"]) for _ in range(2)] == [path, path]
    write_results(path, EMPTY)
    Path("out.partial.json").write_text("mine")
    assert write_partial_results(path, EMPTY, ["a"]) == Path("out.partial-2.json")
    assert "partial" not in json.loads(path.read_text()) and Path("out.partial.json").read_text() == "mine"


def test_a_write_that_fails_names_its_file_and_changes_nothing():
    resource = pytest.importorskip("resource")
    Path("out/a").write_text("old")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
    try:
        with pytest.raises(UnusableInput, match="out/b: cannot write it: File too large"):
            write_together({Path("out/a"): b"new", Path("out/b"): bytes(1000)})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert contents() == {"a": b"old"}


@pytest.mark.slow
def test_a_matplotlibrc_changes_nothing(monkeypatch):
    Path("figure.py").write_text(
        "from verify import Figure, Source\n"
        "figure = Figure('line', Source('A')('B'), 'A line.', lambda f: f.subplots().plot([0, 1]) and [])"
    )
    report = ["report", ".", "--effort", "quick", "--out"]
    assert main([*report, "plain"]) == 1
    Path("matplotlibrc").write_bytes(b"text.usetex: True\nlines.linewidth: 9\nbackend: qtagg\n# r\xe9glages")
    monkeypatch.setenv("MPLBACKEND", "no such thing")
    assert main([*report, "styled"]) == 1
    assert contents("styled") == contents("plain") and len(os.listdir("plain/report-figures")) == 2


@pytest.mark.slow
def test_a_picture_that_fails_leaves_a_word_in_its_place(monkeypatch):
    assert main(["check", "paper.toml", "--effort", "quick", "--json", "out.json"]) == 1
    monkeypatch.setattr(Pool, "run", lambda *_: [(0, Failure("error", "it broke"))])
    files = pages.report(Library(), Run(json.loads(Path("out.json").read_text())["claims"], Budget()), [], Pool(1))
    for page in ("report.md", "report.html"):
        assert b"could not be drawn: it broke" in files[page] and not re.search(rb"<img|!\[", files[page])
