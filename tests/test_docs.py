"""The manual's examples run, and print what it says. Its generated pages are those that the code gives."""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from string import ascii_lowercase

import pytest

import verify
from docs import generate
from docs.generators import phrase_book
from verify import check, latex_claim
from verify.cli import main
from verify.readers.files import load

ROOT = Path(__file__).parent.parent
README, TUTORIAL = ROOT / "README.md", ROOT / "docs" / "tutorial.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(toml|latex|python|console|diff(?=\n--- ))\n(.*?)^```", re.MULTILINE | re.DOTALL)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def output_of(command, capsys):
    program, *arguments = shlex.split(command)
    if program == "pytest":
        return subprocess.run([sys.executable, "-m", program, *arguments], capture_output=True, text=True).stdout
    assert program == "boundcheck"
    main(arguments)
    return capsys.readouterr().out


def run_console(block, capsys):
    """Each line shown must be printed, in order. An ellipsis stands for anything."""
    for session in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, *shown = session.splitlines()
        output = output_of(command, capsys)
        printed = iter(output.splitlines())
        for line in shown:
            pattern = ".*".join(map(re.escape, line.split("…")))
            assert line == "…" or any(re.fullmatch(pattern, other) for other in printed), f"{line}\n\n{output}"


def apply_edit(block):
    """As a reader would: in the file that is named, one line takes the place of another."""
    header, old, new = block.splitlines()
    file = Path(header.removeprefix("--- "))
    lines = file.read_text().splitlines()
    lines[lines.index(old.removeprefix("-"))] = new.removeprefix("+")
    file.write_text("\n".join(lines) + "\n")


def pages_with_examples():
    """Today's pages, and the released examples that none of them shows any longer."""
    shown = {page: set(BLOCK.findall(page.read_text())) for page in PAGES}
    released = sorted((ROOT / "tests" / "released").glob("*/examples/*.md"))
    gone = [page for page in released if not any(map(set(BLOCK.findall(page.read_text())).issubset, shown.values()))]
    return [page for page in PAGES if shown[page]] + gone


@pytest.mark.slow
@pytest.mark.parametrize("page", pages_with_examples(), ids=name_of)
def test_the_examples_of_a_page(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    text = page.read_text()
    if "released" in page.parts:  # the changelog's upgrade step: a claim that survived may now be proved
        text = text.replace('== "survived"', 'in ("survived", "proved")').replace("[survived]", "[…]")
        text = text.replace("-0.7 < x", "-0.7 ≤ x")  # its witness is at -0.7
    borrowed = BLOCK.findall(TUTORIAL.read_text())[:1] if page == README else []  # it checks the tutorial's draft
    for language, block in borrowed + BLOCK.findall(text):
        named = re.match(r"[#%] (\S+\.(?:toml|tex))\n", block)
        if language == "python":
            exec(block, namespace)
        elif language == "console":
            run_console(block, capsys)
        elif language == "diff":
            apply_edit(block)
        elif named:
            Path(named[1]).write_text(block)
        elif language == "toml":
            Path("example.toml").write_text(block)
            library = load(["example.toml"])
            assert library.claims
            assert not library.problems
            assert [claim.id for claim in library.claims if not check(claim)["passed"]] == []


def links_of(page):
    """Each as a file, and a heading or nothing."""
    prose = re.sub("`[^`\n]+`", "", BLOCK.sub("", page.read_text()))
    links = re.findall(r"\]\(([^)#:\s]*)(?:#([^)\s]*))?\)", prose)
    return [((page.parent / target).resolve() if target else page, heading) for target, heading in links]


def anchors_of(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name_of)
def test_links_lead_somewhere(page):
    broken = [
        link for link in links_of(page) if not link[0].exists() or (link[1] and link[1] not in anchors_of(link[0]))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    assert {page.resolve() for page in PAGES[1:]} <= {file for file, _ in links_of(README)}


def test_the_python_reference_names_the_whole_api():
    reference = (ROOT / "docs" / "reference" / "python-api.md").read_text()
    assert [name for name in verify.__all__ if not re.search(rf"\b{name}\b", reference)] == []


@pytest.mark.parametrize("page", generate.PAGES, ids=lambda page: page.name)
def test_a_generated_page_is_up_to_date(page):
    assert page.read_text() == generate.PAGES[page](), "run make docs"


def fault_in_reading(sentence, section):
    """A word that was taken for a product of letters shows as variables that nobody typed."""
    shows, given = (section.shows, [*section.given, sentence]) if section.shows else (sentence, list(section.given))
    claim = latex_claim("phrase", shows, given=given, where=list(section.where))
    if claim.problem:
        return claim.problem
    typed = re.findall(r"(?<![a-zA-Z])[a-zA-Z](?![a-zA-Z])", " ".join([shows, *given, *section.where]))
    return [name for name in claim.tasks[""].statement.variables if name in set(ascii_lowercase) - set(typed)]


@pytest.mark.slow
def test_the_sentences_of_the_phrase_book_are_read():
    faults = {
        sentence: fault_in_reading(sentence, section)
        for section in phrase_book.sections()
        for row in section.rows
        for sentence in {*row.examples, *row.variants}
    }
    assert {sentence: fault for sentence, fault in faults.items() if fault} == {}


def test_the_refused_phrases_get_the_message_that_is_shown():
    for row in phrase_book.refusals():
        for sentence in {*row.examples, *row.variants}:
            assert row.means in latex_claim("phrase", "y > 0", given=[sentence]).problem, sentence
