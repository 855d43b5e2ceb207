"""The test paper, from its sources to its report and the replay of its results."""

import json
import re
from pathlib import Path

import pytest

from verify.cli import main
from verify.replay.claims import replay
from verify.run import workers

NOTE = Path(__file__).parent / "cases" / "note"


@pytest.mark.slow
def test_every_outcome_of_the_note(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(NOTE.parent)
    assert main(["check", "note/main.tex", "--json", str(tmp_path / "out.json")]) == 1
    out, results = capsys.readouterr().out, json.loads((tmp_path / "out.json").read_text())
    records = {record["id"]: record for record in results["claims"] + results["unchecked"]}
    statements = {name: r.get("verdict", "unchecked") for name, r in records.items() if r["kind"] == "statement"}
    assert statements.pop("lem:trace") in ("proved", "survived")
    assert statements.pop("thm:sharp") in ("suspect", "unchecked")
    assert statements == {
        **dict.fromkeys(("lem:young", "lem:distance", "thm:convex"), "proved"),
        **dict.fromkeys(("lem:log", "thm:strong"), "refuted"),
        "prop:minimizers": "unchecked",
    }
    assert r"$x \ge 0$" in records["lem:log"]["mends"][0]["after"]
    assert r"\norm{x_0 - \xs}^2" in records["thm:strong"]["mends"][0]["after"]
    assert re.search("main.tex:80: .*well conditioned", out)
    assert re.search("main.tex:46: unchecked: .*no inequality", out)

    steps = {record["location"]["line"]: record for record in records.values() if record["kind"] == "step"}
    verdicts = {line: step.get("verdict") for line, step in steps.items()}
    assert verdicts == {62: "proved", 63: "proved", 64: "proved", 65: "suspect"}
    assert "\nnote/main.tex:65: suspect: this step holds if + is −\n" in out
    assert r"\frac{2}{L} - \gamma" in steps[65]["mends"][0]["after"]

    assert main(["replay", str(tmp_path / "out.json")]) == 0
    assert "step:main.tex:65: suspect, by its certificate" in capsys.readouterr().out
    assert replay(steps[65] | {"verdict": "proved", "passed": True}).fault
    assert replay(steps[63] | {"witness": records["lem:log"]["witness"]}).fault

    monkeypatch.setattr(workers._Worker, "ask", None)  # the cache has every outcome
    assert main(["report", "note/main.tex", "--out", str(tmp_path)]) == 1
    assert json.loads((tmp_path / "results.json").read_text()) == results
    assert 'class="unset"' not in (tmp_path / "report.html").read_text()
    markdown = (tmp_path / "report.md").read_text()
    (suspect,) = re.findall(r"^- \[\*\*suspect\*\*.*", markdown, re.MULTILINE)
    assert r"\frac{2}{L} + \gamma" in suspect
    alarms = markdown.partition("## The paper, in order")[0]
    assert r"$`x_{k + 1} = x_{k} - \gamma \nabla f(x_{k})`$" in alarms and "It fails at $`x = " in alarms
    assert r"replace $`\lVert x_{0} - x^{*} \rVert`$ with $`\lVert x_{0} - x^{*} \rVert^{2}`$" in alarms
