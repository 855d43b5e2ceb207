"""Which files a paper reads, and which it must not: inclusions, style files, encodings and archives."""

import gzip
import io
import tarfile
import zipfile
from pathlib import Path

import pytest

from verify.logic.types import ClaimError
from verify.readers.paper.reading import is_paper, read_paper
from verify.readers.paper.tex import archives, state

NOTE = Path(__file__).parent / "cases" / "note"


def document(body: str, preamble: str = "") -> str:
    return f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def written(folder: Path, files: dict[str, str]) -> Path:
    """The first file is the main one."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / next(iter(files))


def packed(path: Path, files: dict[str, str], link: str = "") -> Path:
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as zipped:
            for name, text in files.items():
                zipped.writestr(name, text)
        return path
    with tarfile.open(path, "w" if path.suffix == ".tar" else "w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
        if link:
            member = tarfile.TarInfo("link.tex")
            member.type, member.linkname = tarfile.SYMTYPE, link
            archive.addfile(member)
    return path


def test_every_way_to_include(tmp_path: Path) -> None:
    files = {
        "main.tex": document(r"\input a \include{b.tex} \import{p/}{c} \subfile{p/e} $\m$", r"\def\m{m}"),
        "a.tex": "$a$ \\endinput\n$x$",
        "b.tex": "\n$b$",
        "p/c.tex": r"\subimport{q/}{d}",
        "p/q/d.tex": "$d$",
        "p/e.tex": "\\documentclass[../main]{subfiles}\\def\\e{e}\n"
        "\\begin{document}$\\e\\m$\\def\\m{x}\\end{document}$x$",
    }
    paper = read_paper(written(tmp_path, files))
    found = [(paper.text[math.start : math.end], *paper.origins.locate(math.start)) for math in paper.maths]
    assert found == [
        ("a", "a.tex", 1),
        ("b", "b.tex", 2),
        ("d", "p/q/d.tex", 1),
        ("em", "p/e.tex", 2),
        ("m", "main.tex", 3),
    ]
    assert paper.unread == []
    assert read_paper(tmp_path / "b.tex").text.strip() == "$b$"
    (tmp_path / ".git").mkdir()
    assert read_paper(tmp_path / "p/e.tex").text.strip() == "$em$"


def test_a_style_file_gives_its_macros_and_changes_no_structure(tmp_path: Path) -> None:
    style = r"""
        \newif\if@big \DeclareOption{big}{\@bigtrue}\DeclareOption{small}{\@bigfalse}\ProcessOptions\relax
        \if@big\def\N{N}\else\def\N{n}\fi \newtheorem{thm}{Theorem}
        \def\section{\@startsection{section}}\def\label#1{}\renewcommand\bf{\@warn}\def\note#1{\vskip 1pt}
        \renewenvironment{equation}{\hbox\bgroup}{\egroup} Stray text $ { \def\late{1} \iffalse
    """
    body = r"\section{S}\begin{thm}\label{t}\note{a}\begin{equation}\N{\bf x}\late\end{equation}\end{thm}"
    paper = read_paper(written(tmp_path, {"main.tex": document(body, r"\usepackage[big]{url,own}"), "own.sty": style}))
    assert paper.text.strip() == body.replace(r"\N", "N").replace(r"\late", "1")
    assert (paper.blocks[0].label, paper.unread) == ("t", [])


def test_the_authors_macro_overrules_that_of_a_style_file(tmp_path: Path) -> None:
    preamble = r"\usepackage{own}\newcommand\a{2}\newcommand\a{3}\providecommand\b{2}"
    files = {"main.tex": document(r"$\a\b$", preamble), "own.sty": r"\def\a{1}\def\b{1}"}
    assert read_paper(written(tmp_path, files)).text.strip() == "$21$"


def test_no_file_outside_the_papers_tree_is_read(tmp_path: Path) -> None:
    body = rf"\input{{../outside}} \input{{link}} \input{{{tmp_path}/outside}} \input{{gone}} \input{{main}} Kept."
    main = written(tmp_path, {"paper/main.tex": document(body), "outside.tex": "Private"})
    (main.parent / "link.tex").symlink_to(tmp_path / "outside.tex")
    paper = read_paper(main)
    assert "Private" not in paper.text and paper.text.count("Kept") == 1
    problems = [problem.split(" ", 3)[3] for _, problem in paper.unread]
    assert problems == ["lies outside the paper's folder"] * 3 + ["was not found", "includes itself"]
    (tmp_path / ".git").mkdir()
    assert read_paper(main).text.count("Private") == 3


@pytest.mark.parametrize("saved", ["bom", "crlf", "cr", "latin-1"])
def test_files_as_people_save_them(tmp_path: Path, saved: str) -> None:
    for file in NOTE.glob("*.tex"):
        content = file.read_bytes()
        variants = {
            "bom": b"\xef\xbb\xbf" + content,
            "crlf": content.replace(b"\n", b"\r\n"),
            "cr": content.replace(b"\n", b"\r"),
            "latin-1": content + b"% caf\xe9",
        }
        (tmp_path / file.name).write_bytes(variants[saved])
    paper, clean = read_paper(tmp_path / "main.tex"), read_paper(NOTE / "main.tex")
    assert (paper.text, paper.unread) == (clean.text, [])
    assert paper.origins.locate(paper.blocks[-1].begin) == clean.origins.locate(clean.blocks[-1].begin)


def test_a_byte_that_is_not_utf8_never_vanishes_from_a_formula(tmp_path: Path) -> None:
    (tmp_path / "main.tex").write_bytes(b"Caf\xe9\n$x\xb2 \\ge 0$")
    paper = read_paper(tmp_path / "main.tex")
    assert "$x\ufffd " in paper.text
    assert [(place.line, "UTF-8" in problem) for place, problem in paper.unread] == [(2, True)]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b" \n", "is empty"), (b"%PDF-1.5", "is a PDF"), ("$x$".encode("utf-16"), "UTF-16"), (b"\x1f\x8b\x08", "damaged")],
)
def test_unusable_input_is_named(tmp_path: Path, content: bytes, message: str) -> None:
    (tmp_path / "main.tex").write_bytes(content)
    with pytest.raises(ClaimError, match=message):
        read_paper(tmp_path / "main.tex")


def test_sources_past_their_limits(tmp_path: Path) -> None:
    main = written(tmp_path, {"main.tex": r"\input{a}" * state.MAX_FILES, "a.tex": "a"})
    with pytest.raises(ClaimError, match="limit of 2,000 times"):
        read_paper(main)
    written(tmp_path, {"a.tex": "%" * 6_000_000})
    with pytest.raises(ClaimError, match="limit of 10 MB"):
        read_paper(main)


@pytest.mark.parametrize("name", ["a.tar.gz", "a.tgz", "a.tar", "a.zip", "2401.01234v2"])
def test_archives(tmp_path: Path, name: str) -> None:
    files = {f"./src/{file.name}": file.read_text() for file in NOTE.glob("*.tex")}
    files["src/figure.tex"] = r"\documentclass{standalone}\begin{document}\end{document}"
    archive = packed(tmp_path / name, files)
    paper = read_paper(archive)
    assert is_paper(archive) and (paper.main, paper.text) == ("main.tex", read_paper(NOTE / "main.tex").text)
    assert list(tmp_path.iterdir()) == [archive]


def test_a_single_gzipped_file(tmp_path: Path) -> None:
    (tmp_path / "0704.0001").write_bytes(gzip.compress(document("$x$").encode()))
    (tmp_path / "LICENSE").write_text("Words")
    assert read_paper(tmp_path / "0704.0001").text.strip() == "$x$"
    assert [is_paper(tmp_path / name) for name in ("0704.0001", "LICENSE", "a.toml", ".")] == [
        True,
        False,
        False,
        False,
    ]


def test_an_archive_reaches_no_file_outside_itself(tmp_path: Path) -> None:
    outside = written(tmp_path, {"outside.tex": "Private"})
    files = {"main.tex": document(r"\input{link} \input{../up} \input{outside}"), "../up.tex": "Private"}
    paper = read_paper(packed(tmp_path / "a.tgz", files, link=str(outside)))
    assert "Private" not in paper.text and len(paper.unread) == 3


def test_archives_that_are_refused(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    with pytest.raises(ClaimError, match=r"could be the main one \('a.tex', 'b.tex'\)"):
        read_paper(packed(tmp_path / "two.tgz", {"a.tex": document("A"), "b.tex": document("B")}))
    with pytest.raises(ClaimError, match=r"holds no \.tex file"):
        read_paper(packed(tmp_path / "none.zip", {"a.txt": "A"}))
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1_000_000)
    for name in ("big.tgz", "big.zip"):
        with pytest.raises(ClaimError, match="unpacks to more than the limit of 1 MB"):
            read_paper(packed(tmp_path / name, {"a.tex": document("A"), "data": " " * 1_000_000}))
