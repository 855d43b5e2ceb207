"""`boundcheck draft`, and claim files that share contexts or lean on a paper."""

from __future__ import annotations

import shutil
import tomllib
from pathlib import Path

import pytest

from boundcheck_entry.recognise import is_claim_file
from verify.cli import main
from verify.readers.files import load
from verify.replay.claims import replay
from verify.run.budget import Budget
from verify.run.results import claim_result
from verify.run.runner import check_tasks

NOTE = Path(__file__).parent / "cases" / "note"
SMALL = r"""\documentclass{article}
\newcommand{\sq}[1]{#1^2}\newtheorem{lemma}{Lemma}\newtheorem{assumption}{Assumption}
\begin{document}
\begin{assumption}\label{ass:large} $x \ge 1$. \end{assumption}
\begin{lemma}\label{cited} Under Assumption~\ref{ass:large}, $\sq{x} \ge x$. \end{lemma}
\begin{lemma}\label{vague} If $y > 0$ is "Ann's" kind, then $\sq{y} \ge y$. \end{lemma}
\begin{lemma} For all $a$, we have $\sq{a} \ge 0$ and $\sq{a} + 1 \ge 2a$. \end{lemma}
\begin{lemma}\label{words} Every set is a set. \end{lemma}
\begin{lemma}\label{two} If $u \ge 0$, then $2u \ge u$. If $u \le 0$, then $2u \le u$. \end{lemma}
\begin{equation}\label{ranged} \sq{t} \ge t \quad \text{for all } t \ge 1 \end{equation}
\end{document}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("main.tex").write_text(SMALL)


def claims(text: str, head: str = "paper = 'main.tex'\n"):
    Path("claims.toml").write_text(head + text)
    return load(["claims.toml"]).claims


def record_of(claim):
    return claim_result(claim, check_tasks(claim.every_task, Budget(searching=0.05)))


@pytest.mark.slow
def test_a_draft_is_checked_as_its_paper_is():
    Path("out").mkdir()
    assert main(["draft", "main.tex", "--out", "out/new.toml"]) == 0
    text = Path("out/new.toml").read_text()
    data = tomllib.loads(text)
    assert data["paper"] == "../main.tex"
    assert data["context"] == {"ass:large": {"given": [r"$x \ge 1$"]}}
    assert data["claim"][0] == {"id": "cited", "source": "main.tex:5", "label": "cited", "uses": ["ass:large"]}
    assert data["claim"][1]["unread"] == ['$y > 0$ is "Ann\'s" kind']
    assert data["claim"][2]["shows"] == r"$\sq{a} \ge 0$"
    assert "# words is left out" in text
    verdicts = [record_of(claim)["verdict"] for claim in load(["out"]).claims]
    assert verdicts == ["proved", "undecided", "proved", "proved", "proved", "proved"]


def test_a_draft_overwrites_nothing(capsys):
    Path("main-claims.toml").write_text("mine")
    Path("link.toml").symlink_to("nowhere")
    for out in ([], ["--out", "link.toml"], ["--out", "main.tex"]):
        assert main(["draft", "main.tex", *out]) == 2
        assert "never overwrites" in capsys.readouterr().err
    assert Path("main-claims.toml").read_text() == "mine"
    assert Path("main.tex").read_text() == SMALL
    assert not Path("nowhere").exists()


def test_macros_contexts_and_labels():
    shutil.copytree(NOTE, "note")
    (claim,) = claims(
        r"""
[context.descent]
given = ['$f$ is convex and $L$-smooth', '$\xs$ minimizes $f$']
where = ['x_{k+1} = x_k - \gamma \grad{x_k}']

[[claim]]
id = 'one-step'
label = 'eq:distance'
uses = ['descent']
given = ['0 < \gamma \le 1/L', 'k \ge 0']
""",
        "paper = 'note/main.tex'\n",
    )
    assert record_of(claim)["verdict"] == "proved"


def test_the_conclusion_is_read_anew():
    table = "[[claim]]\nlabel = 'cited'\ngiven = ['x \\ge 1']\n"
    assert record_of(*claims(table))["verdict"] == "proved"
    Path("main.tex").write_text(SMALL.replace(r"$\sq{x} \ge x$", r"$\sq{x} \ge 2x$"))
    assert record_of(*claims(table))["verdict"] == "refuted"


def test_an_equation_keeps_its_range():
    assert record_of(*claims("[[claim]]\nlabel = 'ranged'\n"))["statement"]["given"] == [r"t \ge 1"]


def test_a_context_needs_no_paper_and_may_come_last():
    tables = "[[claim]]\nid = 'a'\nshows = 'x^2 >= x'\nuses = ['large']\n[[claim]]\nid = 'b'\nshows = 'x^2 >= x'\n"
    found = claims(tables + "[context.large]\ngiven = ['x >= 1']\n", head="")
    assert [record_of(claim)["verdict"] for claim in found] == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("shows", "unread", "verdict"),
    [
        ("x^2 >= x", "$x$ is large", "undecided"),
        ("1/x^2 > 0", "$x$ is large", "undecided"),
        ("x^2 >= 0", "$x$ is large", "proved"),
        ("x^2 >= 0", "$x$ is a complex number", "undecided"),
    ],
)
def test_a_claim_with_an_unread_clause_can_only_be_proved(shows, unread, verdict):
    record = record_of(*claims(f"[[claim]]\nid = 'a'\nshows = '{shows}'\nunread = ['{unread}']\n", head=""))
    assert record["verdict"] == verdict
    assert (unread in record.get("reason", "")) == (verdict == "undecided")
    assert not replay(record).fault


@pytest.mark.parametrize(
    ("head", "table", "message"),
    [
        ("paper = 'main.tex'", "label = 'citde'", "claims.toml:3: the paper has no such label: did you mean cited?"),
        ("paper = 'main.tex'", "label = 'words'", "give the conclusion under shows"),
        ("paper = 'main.tex'", "label = 'ass:large'", "not the label of a statement"),
        ("paper = 'main.tex'", "label = 'two'", "choose one, as in part = 1"),
        ("paper = 'main.tex'", "label = 'two'\npart = 3", "it has no part 3"),
        ("paper = 'main.tex'", "label = 'cited'\nuses = ['none']", "no table [context.none]"),
        ("paper = 'main.tex'", "id = 'a'\nshows = 'x > 0'\nuse = ['a']", "did you mean uses?"),
        ("paper = 'gone.tex'", "label = 'cited'", "claims.toml:1: there is no file gone.tex"),
        ("", "label = 'cited'", "label needs a line paper"),
        ("[context.a]\nshows = 'x > 0'", "id = 'a'\nshows = 'x > 0'\nuses = 'a'", "claims.toml:2: unknown key 'shows'"),
    ],
)
def test_faults_are_named(head, table, message):
    (claim,) = claims(f"\n[[claim]]\n{table}\n", head)
    assert message in claim.problem


def test_a_file_of_labels_alone_is_recognised():
    claims("[[claim]]\nlabel = 'ranged'\n")
    assert is_claim_file(Path("claims.toml"))
    claims("[[claim]]\nlabel = 'ranged'\n", head="paper = 'A4'\n")
    assert not is_claim_file(Path("claims.toml"))
