"""The report: what it says, how it looks in a browser, and what the repository keeps of the catalogue's."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import conftest
from verify import Budget, catalogue, check, get_claim
from verify.cli import main
from verify.readers.files import Library, load
from verify.report import pages, review
from verify.report.folder import PAGES, ReportFolder, anchor
from verify.report.mathml import mathml
from verify.run.records import Run

pytestmark = pytest.mark.slow

REPORTS = Path(__file__).parent.parent / "reports"
SCREENS = [(1280, 800), (375, 740)]
HOSTILE = "<script>document.title='run'</script></summary> **bold** [link](http://example.invalid) | $x$"
TERMS = " + ".join(rf"\frac{{{n} \gamma^2}}{{L}} \norm{{x_{n} - y}}^2" for n in range(2, 9))
PAPER = rf"""\documentclass{{article}}\usepackage{{amsmath}}\newcommand{{\norm}}[1]{{\bigl\|#1\bigr\|}}
\begin{{document}}\section{{First}}
\begin{{lemma}}Vaguely, \[ \mathbb{{E}}\left[{TERMS}\right]^2\le{TERMS.replace(" ", "")} \]\end{{lemma}}
\section{{Second}}\begin{{lemma}}If $x > 0$, then $x^2 \le x$.\end{{lemma}}\end{{document}}"""
CLAIMS = f"""
[[claim]]
id = "mistakes"
source = '''{HOSTILE}'''
note = '''{HOSTILE}'''
narrower = '''{HOSTILE}'''
integers = ["k"]
given = ['k \\ge 1', 'g > 0', 'kg \\le \\sqrt{{k}}']
shows = 'k \\le \\frac{{1}}{{\\sqrt{{g}}}}'

[[claim]]
id = "<b>tangent</b>; echo"
given = ['x > -1']
shows = '\\log(1+x) \\le x'

[[claim]]
id = "unreadable"
shows = '\\bogus{{<i>x</i>}} \\le 1'
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "claims.toml").write_text(CLAIMS)
    assert main(["report", str(folder / "claims.toml"), "--out", str(folder / "out"), "--jobs", "1"]) == 1
    return folder / "out"


class NoPictures:
    def run(self, jobs):
        return [(n, (b"", "") if "profile" in job.function else None) for n, job in enumerate(jobs)]


@pytest.fixture(scope="module")
def records():
    """Claims with long formulas, definitions and a correction, and more findings than a screen could list."""
    names = ["paths/theorem-2", "paths/theorem-2-corrected", "paths/corollary-7-path", "tour/gd-stability-literal"]
    found = [check(get_claim(name), Budget("quick", proving=0)) for name in names]
    return found + [found[0] | {"id": f"a-copy-with-a-name-too-long-for-a-phone-to-show-{n}"} for n in range(30)]


@pytest.fixture(scope="module")
def folders(records, tmp_path_factory):
    claims, paper = tmp_path_factory.mktemp("claims"), tmp_path_factory.mktemp("paper")
    ReportFolder(claims).write(pages.report(Library(), Run(records, Budget()), [], NoPictures()))
    (paper / "main.tex").write_text(PAPER)
    assert main(["report", str(paper / "main.tex"), "--out", str(paper), "--effort", "quick", "--jobs", "1"]) == 1
    return {"claims": claims, "paper": paper}


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None and not os.environ.get("CI"):
        pytest.skip("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


def opened(browser, path, width=1280, height=800):
    page, requests = browser.new_page(viewport={"width": width, "height": height}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    return page, [url for url in requests if not url.startswith("data:")]


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")


@pytest.mark.parametrize(("width", "height"), SCREENS)
@pytest.mark.parametrize(("kind", "counts"), [("claims", "33 refuted"), ("paper", "1 refuted, 1 unchecked")])
def test_the_summary_fits_a_screen_and_the_page_is_typeset_and_offline(browser, folders, kind, counts, width, height):
    page, requests = opened(browser, folders[kind] / "report.html", width, height)
    assert len(requests) == 1
    summary = page.locator("header")
    assert counts in summary.inner_text() and summary.locator("a:visible").count() > 0
    assert summary.bounding_box()["y"] + summary.bounding_box()["height"] <= height
    unfold(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.evaluate("document.querySelectorAll('pre').forEach(source => source.remove())")
    assert re.findall(r"\\.|\$", page.evaluate("document.body.textContent")) == []


@pytest.mark.parametrize("kind", ["claims", "paper"])
def test_long_formulas_wrap_on_a_phone(browser, folders, kind):
    page, _ = opened(browser, folders[kind] / "report.html", *SCREENS[1])
    unfold(page)
    scrolling = """[...document.querySelectorAll('math')]
        .filter(each => each.parentElement.scrollWidth > each.parentElement.clientWidth + 1)
        .filter(each => !each.querySelector('mtable')).map(each => each.textContent)"""
    assert page.evaluate(scrolling) == []
    assert page.locator(".formula math").count() > page.locator(".formula").count() > 0


def test_a_line_ends_at_a_relation_sooner_than_at_a_sign(browser, folders):
    page, _ = opened(browser, folders["claims"] / "report.html", *SCREENS[1])
    pieces = page.locator(f"#{anchor('paths/theorem-2')} .formula").first.locator("math").all()
    left = pieces[0].bounding_box()["x"]
    assert [piece.text_content()[0] for piece in pieces if piece.bounding_box()["x"] == left] == ["‖", "≤", "≤"]


@pytest.mark.parametrize(
    ("kind", "target"),
    [
        ("claims", anchor("tour/gd-stability-literal")),
        ("claims", anchor("paths/theorem-2-corrected")),
        ("paper", "finding-2"),
    ],
)
def test_a_link_opens_the_folds_around_its_target(browser, folders, kind, target):
    page, _ = opened(browser, folders[kind] / "report.html")
    assert not page.locator(f"#{target}").is_visible()
    page.locator(f"a[href='#{target}']").first.click()
    assert page.locator(f"#{target}").is_visible() and 0 <= page.locator(f"#{target}").bounding_box()["y"] < 800


def test_every_link_has_one_target_and_in_markdown_it_is_in_no_fold(folders):
    for path in (REPORTS / "report.md", *(folder / name for folder in folders.values() for name in PAGES[:2])):
        html = MarkdownIt().render(path.read_text()) if path.suffix == ".md" else path.read_text()
        targets, depth = [], 0
        for opens, closes, name in re.findall(r'(<details)|(</details)|<\w+ id="([^"]+)"', html):
            depth += bool(opens) - bool(closes)
            targets += [name] if name and (depth == 0 or path.suffix == ".html") else []
        links = set(re.findall(r'href="#([^"]+)"', html))
        assert depth == 0 and links and all(targets.count(link) == 1 for link in links)


def test_a_card_shows_its_hypotheses_definitions_and_counterexample_unfolded(folders, records):
    card = (folders["claims"] / "report.md").read_text().split("<details open>")[1].partition("<details>")[0]
    defined = re.search("^- Where (.*)", card, re.MULTILINE)[1]
    assert re.findall(r"\$`(\S+) = ", defined) == ["c", "g", r"\nu"]
    assert r"$`m \le M`$" in card and r"\text{strongly convex}" in card and "gradient flow of $`f`$" in card
    assert "It fails at $`M = " in card and "$`f(x) = " in card
    assert f"the left side is $`{records[0]['witness']['left']}`$" in card


def test_a_users_text_stays_text_in_the_browser(browser, report):
    page, requests = opened(browser, report / "report.html")
    assert len(requests) == 1
    assert page.title() == "boundcheck report"
    assert page.locator("script, i, b b").count() == 0
    assert HOSTILE in page.inner_text("body")
    assert page.evaluate("document.images.length > 0 && [...document.images].every(i => i.naturalWidth > 0)")


def test_a_users_text_stays_text_in_markdown(report):
    html = MarkdownIt("commonmark").enable("table").render((report / "report.md").read_text())
    assert not re.search('<script|<b>tangent|<i>|<strong>bold|href="http', html)
    assert html.count("<summary>") == html.count("</summary>")
    assert "**bold** [link](http://example.invalid) | $x$" in html


def test_markup_in_a_printed_formula_stays_text():
    assert "<script" not in mathml(r"\text{<script>alert(1)</script>} \href{javascript:x}{y}")
    assert "javascript" not in re.sub(">[^<]*", "", mathml(r"\href{javascript:x}{y}"))


def test_the_markdown_pictures_exist(report):
    for folder in (report, REPORTS):
        pictures = re.findall(r"\]\((report-figures/[^)]+)\)", (folder / "report.md").read_text())
        assert pictures
        assert set(pictures) == {f"report-figures/{path.name}" for path in (folder / "report-figures").iterdir()}


def test_the_mpmath_lines_reproduce_the_violation_without_boundcheck(report):
    (code,) = re.findall(r"```python\n(.*?)```", (report / "report.md").read_text(), re.DOTALL)
    assert "verify" not in code
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    left, right, _ = map(float, printed.split())
    assert left > right


@pytest.mark.parametrize(
    "table",
    [
        {"shows": r"\sum_{i=1}^{n} \lambda^i \le \min\{n, 3\}", "given": [r"\lambda \in (0, 1)"]},
        {"shows": r"a_k \le 2", "where": ["a_0 = 1", r"a_{k+1} = a_k + \frac{1}{c a_k}", r"c = \log_2 8"]},
        {"shows": r"\begin{cases} W(x) & x > 1 \\ |x| & \text{otherwise} \end{cases} \le \sqrt[3]{x}"},
    ],
)
def test_the_mpmath_lines_cover_the_language(table, capsys):
    from verify import check, latex_claim

    record = check(latex_claim("false", **table))
    exec(review.snippet(record), {})
    left, right, _ = map(float, capsys.readouterr().out.split())
    assert (left, right) == pytest.approx(
        (float(record["witness"]["left"]), float(record["witness"]["right"])), rel=1e-6
    )


def test_the_review_paragraph_has_the_counterexample_and_the_repair(report):
    (paragraph,) = re.findall(r"^> (.*)", (report / "report.md").read_text(), re.MULTILINE)
    assert re.search(r"Take g = \S+, k = \d+", paragraph)
    assert "exponent of g" in paragraph


def test_a_failed_run_leaves_the_last_report_whole(report, tmp_path):
    shutil.copytree(report, tmp_path / "out")
    (tmp_path / "broken.py").write_text(
        "from verify import Figure, Source, latex_claim\n"
        "claim = latex_claim('other', '1 < 2')\n"
        "figure = Figure('broken', Source('A')('B'), 'It fails to draw.', lambda _: 1 / 0)\n"
    )
    assert main(["report", str(tmp_path / "broken.py"), "--out", str(tmp_path / "out")]) == 2

    def contents(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    assert contents(tmp_path / "out") == contents(report)


def test_a_second_run_writes_the_same_bytes(report, tmp_path):
    main(["report", str(report.parent / "claims.toml"), "--out", str(tmp_path), "--jobs", "2"])
    for name in (*PAGES, "results.json"):
        assert (tmp_path / name).read_bytes() == (report / name).read_bytes()


def test_the_list_of_verdicts_has_a_line_for_each_claim(report):
    *lines, _stamp = (report / "verdicts.txt").read_text().splitlines()
    assert lines == ["refuted   mistakes", "proved    <b>tangent</b>; echo", "error     unreadable"]


def test_a_fresh_clone_can_write_its_report_over_the_committed_one(tmp_path):
    shutil.copytree(REPORTS, tmp_path / "reports", ignore=shutil.ignore_patterns("*.html", "*.json"))
    folder = ReportFolder(tmp_path / "reports")
    folder.check(load())
    folder.write(pages.report(Library(), Run([], Budget()), [], NoPictures()))
    assert {path.name for path in folder.path.rglob("*.*")} == {*PAGES, "results.json"}


def test_the_committed_page_is_small_and_links_only_to_its_pictures():
    page = (REPORTS / "report.md").read_text()
    assert len(page.encode()) < 400_000
    links = re.findall(r'(?:href|src)="([^"]*)"', MarkdownIt().render(page))
    assert all(link.startswith(("#", "report-figures/")) for link in links)


def test_no_committed_claim_is_gone_and_only_four_of_the_true_ones_may_lack_a_proof():
    """Each verdict is held to this list in conftest.py, as its claim is checked."""
    verdicts, claims = conftest.committed_verdicts(), catalogue()
    assert len(verdicts) > 100 and verdicts.keys() <= claims.keys()
    true = [
        name for name in verdicts if not claims[name].expect and claims[name].source.source.title != "Trusted lemmas"
    ]
    assert {name.partition("/")[2] for name in true if verdicts[name] != "proved"} <= {
        "theorem-3", "regularization-ode", "theorem-6-corrected", "corollary-7-stopping-corrected",
    }  # fmt: skip


def test_a_new_proof_passes_and_a_lost_or_flipped_verdict_fails(report, monkeypatch):
    refuted, proved, _ = json.loads((report / "results.json").read_text())["claims"]

    def hold(record, before):
        monkeypatch.setattr(conftest, "committed_verdicts", lambda: {record["id"]: before} if before else {})
        conftest.hold_to_the_committed_verdict(record)

    for before in ("proved", "survived", None):
        hold(proved, before)
    survived = proved | {"verdict": "survived"}
    for record, before in ((survived, "proved"), (survived, "refuted"), (proved, "refuted"), (refuted, "survived")):
        with pytest.raises(AssertionError, match=f"it was {before}"):
            hold(record, before)
    with pytest.raises(AssertionError):
        hold(refuted | {"witness": refuted["witness"] | {"left": "7"}}, "refuted")
