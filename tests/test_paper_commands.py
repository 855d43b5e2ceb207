"""`check`, `list`, `typos`, `report` and `replay` on papers, as people and scripts see them."""

import json
import re
from pathlib import Path

import pytest
from made_units import made_units
from markdown_it import MarkdownIt

from verify import paper_commands
from verify.cli import main
from verify.report.paper import excerpts, progress
from verify.run.paper import checking
from verify.run.serving import Job

MAIN = r"""\documentclass{article}
\newtheorem{lemma}{Lemma}
\begin{document}
\section{First}
\begin{lemma}[Of $x$] sound: if $x > 0$, then \[ x^2 > 0. \] \end{lemma}
follows
slip
opaque
\input{parts/second}
\end{document}
"""
SECOND = "\\section{Second}\n\\begin{lemma} vague \\end{lemma}\n\\begin{lemma} wordy \\end{lemma}\n"
MEND = {"edit": "+ is −", "before": "  same\n  a + b", "after": "  same\n  a - b"}
HOSTILE = "<script>x</script>\x1b[2J\r\n::error::y ##[group]z 100% [link](http://a.example)"


@pytest.fixture
def records(tmp_path, monkeypatch):
    """What becomes of each word of paper/main.tex. The statements are given last, to show that order is restored."""
    monkeypatch.chdir(tmp_path)
    Path("paper/parts").mkdir(parents=True)
    Path("paper/main.tex").write_text(MAIN)
    Path("paper/parts/second.tex").write_text(SECOND)
    made = {
        "sound": {"verdict": "proved", "message": "it holds"},
        "follows": {"kind": "step", "verdict": "proved", "message": "it follows"},
        "slip": {"kind": "step", "verdict": "suspect", "message": "this step holds if + is −", "mends": [MEND]},
        "opaque": {"kind": "step", "reason": "it does not follow from what was read"},
        "vague": {"reason": "what f is", "needs_input": True},
        "wordy": {"reason": "no inequality"},
    }
    monkeypatch.setattr(paper_commands, "units_of", lambda paper, _: made_units(paper, made)[::-1])
    return made


@pytest.fixture
def run(capsys):
    def command(*arguments):
        status = main(list(arguments))
        return status, *capsys.readouterr()

    return command


def saved(path="out.json"):
    return json.loads(Path(path).read_text())


def test_findings_are_printed_in_the_papers_order_with_paths_from_here(records, run):
    status, out, err = run("check", "paper/main.tex", "--json", "out.json")
    assert (status, err) == (1, "")
    assert out.splitlines()[:-1] == [
        "paper/main.tex:5: proved: it holds [sound]",
        "paper/main.tex:7: suspect: this step holds if + is − [slip]",
        "    1. + is −",
        "       - a + b",
        "       + a - b",
        "paper/parts/second.tex:2: unchecked: needs input: what f is [vague]",
        "paper/parts/second.tex:3: unchecked: out of scope: no inequality [wordy]",
        "",
        "3 statements, 33% with a verdict: 1 proved, 2 unchecked (1 for want of input).",
        "3 steps, 66% with a verdict: 1 proved, 1 suspect, 1 unchecked.",
    ]
    assert "Unchecked does not mean correct" in out.splitlines()[-1]
    assert [record["id"] for record in saved()["claims"]] == ["sound", "follows", "slip"]
    assert [record["id"] for record in saved()["unchecked"]] == ["opaque", "vague", "wordy"]
    assert saved()["unchecked"][1]["location"] == {"file": "parts/second.tex", "line": 2}
    _, out, _ = run("check", "paper/main.tex", "-v", "--json", "out.json")
    assert re.findall(r"main.tex:(\d+): (\w+)", out) == [
        ("5", "proved"), ("6", "proved"), ("7", "suspect"), ("8", "unchecked")
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("verdict", "status"), [("refuted", 1), ("undefined", 1), ("suspect", 1), ("survived", 0), ("proved", 0)]
)
def test_only_an_alarm_fails_a_paper(records, run, verdict, status):
    records.clear()
    records |= {"sound": {"verdict": verdict, "job": None}, "vague": {"reason": "what f is"}}
    assert run("check", "paper/main.tex")[0] == status


def test_what_is_not_read_is_shown_and_counted(records, run):
    Path("paper/parts/second.tex").unlink()
    status, out, _ = run("check", "paper/main.tex", "--only", "s*d", "--json", "out.json")
    assert status == 0
    assert re.match(r"paper/main.tex:9: not read: .*parts/second", out)
    assert "counts only the ids that match s*d" in out
    assert "1 piece of the source could not be read" in out
    assert saved()["unread"][0].startswith("main.tex:9: ")
    assert [record["id"] for record in saved()["claims"] + saved()["unchecked"]] == ["sound"]


def test_a_job_that_crashes_or_hangs_costs_only_itself(records, run):
    records["follows"]["job"] = Job("os:_exit", (3,), 60)
    records["opaque"]["job"] = Job("time:sleep", (60,), 0.2)
    records["wordy"]["job"] = Job("json:loads", ("[1]",), 60)  # an outcome that its unit cannot take
    _, out, _ = run("check", "paper/main.tex")
    assert "second.tex:3: unchecked: the checker failed" in out
    assert "cut 3 checks short" in out
    assert "main.tex:6: unchecked: the checker crashed" in out
    assert "main.tex:8: unchecked: time ran out" in out
    assert "main.tex:5: proved" in out
    assert "main.tex:7: suspect" in out


def test_a_stopped_run_keeps_what_is_finished(records, run, monkeypatch):
    real = checking.outcomes

    def one_then_interrupt(*arguments):
        yield next(pair for pair in real(*arguments) if pair[1]["verdict"] == "suspect")
        raise KeyboardInterrupt

    monkeypatch.setattr(checking, "outcomes", one_then_interrupt)
    with pytest.raises(KeyboardInterrupt):
        run("check", "paper/main.tex", "--json", "out.json")
    assert saved()["partial"] is True
    assert sorted(saved()["unfinished"]) == ["follows", "sound"]
    assert [record["id"] for record in saved()["claims"]] == ["slip"]
    assert len(saved()["unchecked"]) == 3


def test_a_long_run_shows_progress_apart_from_its_findings(records, run, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SPELL", 0)
    _, out, err = run("check", "paper/main.tex")
    assert err.splitlines() == ["boundcheck: checking: 1 of 3 done", "boundcheck: checking: 2 of 3 done"]
    assert "done" not in out


def test_list_runs_no_job(records, run):
    records["sound"]["job"] = Job("os:mkdir", ("ran",), 60)
    status, out, _ = run("list", "paper/main.tex")
    assert status == 0
    assert out.startswith("paper/main.tex:5: to check: statement sound\npaper/parts/second.tex:2: unchecked: ")
    assert "3 statements: 1 to check, 2 unchecked.\n3 steps: 2 to check, 1 unchecked." in out
    assert "step slip" in run("list", "paper/main.tex", "-v")[1]
    assert not Path("ran").exists()


def test_a_paper_and_a_claim_file_share_a_run(records, run):
    Path("claims.toml").write_text("[[claim]]\nid = 'sound'\nshows = 'x^2 \\ge'\n[[claim]]\nid = 'b'\nshows = 'x <'")
    status, out, _ = run("check", "claims.toml", "paper/main.tex", "--only", "sound", "--json", "out.json")
    assert status == 1
    assert "main.tex:5: proved" in out
    assert [(record["id"], record["verdict"]) for record in saved()["claims"]] == [
        ("sound", "proved"), ("sound", "error")
    ]  # fmt: skip
    assert run("check", "claims.toml", "paper/main.tex", "--only", "follows")[0] == 0


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("check none.tex", "none.tex: no such file"),
        ("check paper", "name its main .tex file"),
        ("check wide.tex", "UTF-8"),
        ("check paper/main.tex --only nothing", "no id matches"),
        ("check paper/main.tex --json paper/main.tex", "looks like a source file"),
        ("check paper/main.tex paper/parts/second.tex --json out.json", "holds one paper"),
        ("report paper/main.tex paper", "name it alone"),
        ("worst paper/main.tex --at n=1", "takes claim files"),
    ],
)
def test_unusable_input(records, run, command, said):
    Path("wide.tex").write_text(MAIN, encoding="utf-16")
    status, out, err = run(*command.split())
    assert (status, out) == (2, "")
    assert said in err


def test_annotations_come_in_github_actions_or_when_asked_for(records, run, monkeypatch, tmp_path):
    monkeypatch.chdir("paper")
    assert "::" not in run("check", "main.tex")[1]
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    asked = run("check", "main.tex", "--annotations")[1]
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    assert run("check", "main.tex")[1] == asked
    assert "::" not in run("check", "main.tex", "--no-annotations")[1]
    summary, alarm = (line for line in asked.splitlines() if line.startswith("::"))
    assert summary.startswith("::notice title=boundcheck%3A main.tex::3 statements, 33%25 with a verdict")
    assert alarm.startswith("::warning file=paper/main.tex,line=7,title=suspect%3A slip::this step holds if + is −%0A")


def hostile(records):
    mend = dict.fromkeys(MEND, HOSTILE) | {"after": "::stop-commands::x\n```\n<script>"}
    records["slip"] |= {"id": f"a,b::{HOSTILE}", "message": HOSTILE, "mends": [mend], "unread": [HOSTILE]}
    records["vague"]["reason"] = HOSTILE


def test_a_papers_text_is_never_a_workflow_command_or_an_escape(records, run):
    hostile(records)
    Path("paper/main.tex").rename("::error::.tex")
    _, out, err = run("check", "::error::.tex", "-v", "--annotations", "--json", "out.json")
    everything = out + err + Path("out.json").read_text() + run("check", "::error::x.tex")[2]
    assert not re.search(r"[\x1b\r]|##\[", everything)
    commands = [line for line in everything.splitlines() if line.lstrip().startswith("::")]
    assert [command.split()[0] for command in commands] == ["::notice", "::warning", "::notice"]
    assert re.findall(r"[ ,](\w+)=", commands[1].split("::")[1]) == ["file", "line", "title"]
    assert saved()["claims"][2]["message"] == HOSTILE


def test_the_report_shows_the_paper_in_order(records, run):
    assert run("report", "paper/main.tex", "--out", "report")[0] == 1
    page, markdown = Path("report/report.html").read_text(), Path("report/report.md").read_text()
    for text in (page, markdown):
        order = ["33% with a verdict", "Alarms", "#alarm-3", "Unchecked does not mean", 'id="alarm-3"', "a - b"]
        order += ["First", "it follows", "#alarm-3", "Second", "what f is", "no inequality"]
        assert re.search(".*".join(order), text, re.DOTALL)
    marks = re.findall(r'<article id="finding-\d" class="(\w+) is-(\w+)"', page)
    assert marks[:4] == [("statement", "proved"), ("step", "proved"), ("step", "suspect"), ("step", "unchecked")]
    assert page.count("<math") == 7
    assert "> sound: if $`x \\gt  0`$, then" in markdown
    assert len(saved("report/results.json")["unchecked"]) == 3
    assert "suspect   slip\nunchecked opaque\n" in Path("report/verdicts.txt").read_text()
    assert run("report", "paper/main.tex", "--out", "report")[0] == 1
    Path("report/report.md").write_text("my notes\n" + markdown)
    assert run("report", "paper/main.tex", "--out", "report")[0] == 2


def test_a_papers_text_stays_text_in_the_report(records, run):
    hostile(records)
    tags = "<script>alert(1)</script> <img src=x> [a](b) \x1b"
    formula = r"$\text{<script>`$ `$<img src=x>} \href{javascript:a}{b}$ $\frac{$"
    Path("paper/parts/second.tex").write_text(rf"\section{{{tags}}}\begin{{lemma}}[{tags}] vague {tags} {formula}")
    run("report", "paper/main.tex", "--out", "report")
    for page in (Path("report/report.html").read_text(), MarkdownIt().render(Path("report/report.md").read_text())):
        assert "&lt;script&gt;" in page
        assert not re.search(r'<script|<img|\x1b|<\w+[^<>]* href="(?!#|data:,")', page)


def test_excerpts_drop_layout_and_keep_what_is_said():
    assert excerpts.rows(r"a &= b \label{x} \\[2pt] &\le \begin{cases} 1 & c \\ 2 & d \end{cases} \nonumber") == [
        "a = b",
        r"\le \begin{cases} 1 & c \\ 2 & d \end{cases}",
    ]
    assert excerpts.on_one_row(r"(a \right) &= \text{if $b$} \frac{1}{c") == r"(a ) = \text{if } b \text{} \frac{1}{c}"
    words = r"\emph{H\"older}'s bound~\ref{a}, \label{b}50\% of \unknown"
    assert excerpts.words(words) == r"Hölder's bound [a], 50% of \unknown"
