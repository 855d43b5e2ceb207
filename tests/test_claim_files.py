"""Loading TOML and Python claim files, sound and faulty."""

import re
from pathlib import Path

import pytest

from verify.notation.text import text
from verify.readers import source
from verify.readers.files import UnusableInput, load

ROOT = Path(__file__).parents[1]
SQUARE = "[[claim]]\nid = 'square'\ngiven = ['x > 0']\nshows = 'x^2 \\ge 0'\n"


@pytest.fixture
def read(tmp_path):
    def written(content):
        file = tmp_path / "paper.toml"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load([file])

    return written


def complaints(library):
    return "\n".join([*library.problems, *(claim.problem for claim in library.claims)])


def trees(library):
    return [(claim.id, claim.tasks[""].statement.to_json()) for claim in library.claims]


@pytest.mark.slow
def test_every_known_case_is_read():
    cases = [ROOT / "tests" / "cases" / f"{name}.toml" for name in ("scalars", "functions", "sequences")]
    library = load([*cases, ROOT / "benchmarks" / "textbook.toml", ROOT / "benchmarks" / "quantified.toml"])
    assert len(library.claims) > 44
    assert [line for line in complaints(library).splitlines() if "already used" not in line and line[:1].strip()] == []


def test_a_byte_order_mark_and_windows_line_ends_change_nothing(read):
    content = SQUARE + "[[claim]]\nid = 'long'\nshows = '''\nx \\le\n x + 1'''\n"
    assert trees(read("\ufeff" + content.replace("\n", "\r\n"))) == trees(read(content))


@pytest.mark.parametrize(
    ("table", "line", "advice"),
    [
        ("id = 'a'\nshows = '1/2x < 1'", 7, "a/bc"),
        ("id = 'a'\nshows = '''\nx <\n1/2x'''", 9, "a/bc"),
        ("id = 'a'\ngiven = [\n 'x > 0',\n '\\foo > 0',\n]\nshows = 'x < 1'", 9, "unknown macro"),
        ("id = 'a'\ngivens = ['x > 0']\nshows = 'x < 1'", 7, "did you mean given?"),
        ("id = 'a'\nfunction = { smoth = 'L' }\nshows = 'x < 1'", 7, "did you mean smooth?"),
        ("id = 'a'\nshows = \"\\theta < 1\"", 7, "single quotes"),
        ("id = 'a'\nshows = \"\\nu < 1\"", 7, "single quotes"),
        ("id = 'a'\nshows = \"x \\le 1\"", 7, "single quotes"),
        ("id = 'a'\nshows = 'x < 1'\nexpect = 'false'", 8, "expect must be"),
        ("id = 'a'\nfunction = { smooth = ['L', 'M'] }\nshows = 'x < 1'", 7, "one formula"),
        ("id = 'a'\ngiven = ['x > 0' 'y > 0']", 7, "a comma"),
        ("id = 'a'\ngiven = 'x > 0', 'y > 0'", 7, "[brackets]"),
        ("id = 'a'\nshows = x < 1", 7, "single quotes"),
        ("id = 'a'\nshows = 'f'(x) < 1'", 7, "three quotes"),
        ("id = 'a'\nnote = 'b'\n\"shows\" = \"\\nu < 1\"", 8, "single quotes"),
        ("id = 'a'\nshows = 3", 7, "formulas"),
        ("id = 'a'", 6, "needs shows"),
        ("shows = 'x < 1'", 5, "id must be given"),
        ("id = 'a'\nshows = ‘x < 1’", 7, "straight quotes"),
        ("note = 'again'\nid = 'square'\nshows = 'x < 1'", 7, "already used"),
    ],
)
def test_a_faulty_claim_names_its_line_and_spares_the_others(read, table, line, advice):
    library = read(f"{SQUARE}[[claim]]\n{table}\n")
    assert re.search(rf"paper\.toml:{line}: .*{re.escape(advice)}", complaints(library))
    assert library.claims[0].tasks


def test_escaped_backslashes_in_double_quotes_are_latex(read):
    (claim,) = read('[[claim]]\nid = "a"\nnote = "one\\nnext"\nshows = "\\\\theta \\\\le 1"').claims
    assert text(claim.tasks[""].statement.shows) == "θ ≤ 1"


EXPECTING = SQUARE + "expect = 'proved'\nfunction = { convex = true }\n"


@pytest.mark.parametrize(
    "typed",
    [
        'title = "On \\nu-smooth maps"\nAuthor = "A. N. Other"\n' + EXPECTING,
        EXPECTING.replace("\n", "\n\xa0\xa0"),
        EXPECTING.replace(" = ", "\xa0=\u202f"),
        "\u200b" + EXPECTING.replace("\n", "\u3000\n"),
        f"```toml\n{EXPECTING}```\n",
        *(EXPECTING.replace("[[claim]]", header) for header in ("[claim]", "[[Claim]]", "[[claims]]", '[[ "CLAIM" ]]')),
        *(EXPECTING.replace("proved", word) for word in ("PROVED", " Proved. ", "ｐｒｏｖｅｄ")),
        EXPECTING.replace("shows", "Shows").replace("id", "ID").replace("convex", "Convex"),
        EXPECTING.replace("function = { convex = true }", "[Claim.Function]\nconvex = true"),
    ],
)
def test_a_file_as_people_type_it_reads_like_a_clean_one(read, typed):
    library = read(typed)
    assert complaints(library) == "" and library.claims[0].expect == "proved"
    assert trees(library) == trees(read(EXPECTING))


def test_a_top_level_key_that_may_be_a_hypothesis_is_refused(read):
    assert "'given' is outside any claim" in complaints(read("given = ['x > 1']\n" + SQUARE))


@pytest.mark.parametrize("table", ["[source]", "[[note]]"])
def test_a_table_named_like_a_title_does_not_swallow_keys(read, table):
    for content in (f"{SQUARE}{table}\ngiven = ['x > 1']", f"{table}\ngiven = ['x > 1']\n{SQUARE}"):
        assert "is outside any claim" in complaints(read(content))


def test_a_key_in_two_spellings_is_refused(read):
    assert "unknown key 'Given'" in complaints(read(SQUARE + "Given = ['x > 1']"))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"with \nu small and \nabla f \neq 0", None),
        (r"\theta, \beta, \rho, \frac{1}{2}, \le, \| \{ \, \underline{x}", None),
        (r"$\nrm x$ and \nrm{x}", None),
        (r"one\nuntil\ne.g. two\n", "one\nuntil\ne.g. two\n"),
        (r"\\nu \"so\" \u03bd\t1", '\\nu "so" ν\t1'),
        ("a\xa0b", None),
    ],
)
@pytest.mark.parametrize("quotes", ['"', '"""'])
def test_latex_in_a_double_quoted_note_stays_latex(read, typed, meant, quotes):
    (claim,) = read(f"{SQUARE}note = {quotes}{typed}{quotes}").claims
    assert (claim.problem, claim.note) == ("", meant or typed)


DOUBLINGS = ", ".join(f"'a_{{{n + 1}}} = a_{{{n}}} + a_{{{n}}}'" for n in range(60))
OVERSIZED = {
    "file": (lambda: SQUARE + "#" * source.LARGEST_FILE, "MB"),
    "claim": (lambda: SQUARE + "\n" * 1_000_000, "a claim may have"),
    "unclosed string": (lambda: SQUARE + 'note = "' + '\\"' * 500_000, "a claim may have"),
    "dotted key": (lambda: SQUARE + "a." * 40_000 + "a = 1", "dots"),
    "nested array": (lambda: SQUARE + "note = " + "[" * 5000, "not valid TOML"),
    "formula": (lambda: SQUARE.replace("x^2", "x+" * 2500 + "x"), "characters"),
    "brackets": (lambda: SQUARE.replace("x^2", "(" * 500 + "x" + ")" * 500), "deep"),
    "roots": (lambda: SQUARE.replace("x^2", "\\sqrt" * 500 + " x"), "deep"),
    "logarithms": (lambda: SQUARE.replace("x^2", "\\log" * 900 + " x"), "deep"),
    "number": (lambda: SQUARE.replace("x^2", "1e999999999"), "too long"),
    "definitions": (lambda: SQUARE.replace("x^2", "a_{60}") + f"where = [{DOUBLINGS}]", "operations"),
    "encoding": (lambda: SQUARE.encode("utf-16"), "UTF-8"),
    "empty": (lambda: "", "no [[claim]]"),
}


@pytest.mark.parametrize("kind", OVERSIZED)
def test_input_past_a_limit_is_refused(read, kind):
    content, advice = OVERSIZED[kind]
    assert advice in complaints(read(content()))


@pytest.mark.parametrize("key", ["shows", "given", "where", "reals", "function.smooth"])
def test_a_toml_file_runs_no_code(read, tmp_path, key):
    trace = tmp_path / "ran"
    shows = "shows = 'x < 1'\n" * (key != "shows")
    library = read(f"""[[claim]]\nid = 'a'\n{shows}{key} = 'open("{trace}", "w").close()'""")
    assert library.claims[0].problem
    assert not trace.exists()


def test_an_id_is_unique_across_files_and_a_file_is_read_once(tmp_path):
    for name in ("a.toml", "b.toml"):
        (tmp_path / name).write_text(SQUARE)
    (tmp_path / "pyproject.toml").write_text("[project]\nname = 'paper'")
    (tmp_path / "sub").mkdir()
    first, second = load([tmp_path, tmp_path / "sub" / ".." / "a.toml"]).claims
    assert not first.problem
    assert re.search(r"b\.toml:2: .*already used in .*a\.toml", second.problem)


def test_a_package_of_theorems_has_relative_imports_and_survives_a_broken_module(tmp_path):
    folder = tmp_path / "theorems"
    folder.mkdir()
    (folder / "base.py").write_text(
        "from verify import Claim, reals\nx, y = reals('x y')\none = Claim('one', shows=x**2 >= 0)"
    )
    (folder / "more.py").write_text("from .base import Claim, one, y\ntwo = Claim('two', shows=y**4 >= 0)")
    (folder / "broken.py").write_text("from .base import x\nbad = 0 < x <= 1")
    library = load([folder])
    assert [claim.id for claim in library.claims] == ["one", "two"]
    assert re.search(r"broken\.py:2: .*write a chain as a list", complaints(library))


def test_a_pattern_that_matches_nothing_is_unusable(read):
    with pytest.raises(UnusableInput, match="no id matches 'cube'"):
        read(SQUARE).only(["squ*", "cube"])
