"""Which files of a folder are claim files. A Python file that is taken for one gets run."""

from pathlib import Path

import pytest

from boundcheck_entry.recognise import is_claim_file
from verify.readers.files import load

BODY = "id = 'a'\nshows = 'x < x^2'\n"
MAKES = "from verify import latex_claim\nc = latex_claim('a', '1 < 2')\n"


@pytest.fixture
def first_of(tmp_path):
    def written(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / next(iter(files))

    return written


@pytest.mark.parametrize(
    "content",
    [
        *(f"{header}\n{BODY}" for header in ("[claim]", "[[Claims]]", "\xa0[[ claim ]]", "[claim.a]", "[[lemma]]", "")),
        "id = 'a'\nshows = '(a+b)^2 = a^2+b^2'",
        "[[claim]]\nshwos = 'x < 1'",
        "[[claim]]\nid = 'a'\nstatement = 'x < 1'",
        "claim = [{ id = 'a', shows = 'x = 1' }]",
        "[[claim]]\nid = 'a'\nshow = 'x = 1'",
        "[[claim]]\nid = 'a'\nconclusion = 'x \\le 1'",
        "[[claim]]\rid = 'a'\rshows = 'x = 1'",
        f"[[claim]]\n{BODY}".encode("utf-16"),
    ],
)
def test_toml_that_is_meant_for_us_is_checked_or_refused(first_of, content):
    library = load([first_of({"paper.toml": content}).parent])
    assert (library.claims or library.problems) and not library.skipped


@pytest.mark.parametrize(
    "content",
    [
        "[[claim]]\nholder = 'Ada'\namount = 120",
        "[[claims]]\nid = 'C-17'\nnote = 'hail'\nsource = 'phone'\nwhere = 'Oslo'",
        "[[claims]]\nname = 'age'\nrule = 'age >= 18'",
        "[claims]\nissuer = 'x'\ngiven = 'given_name'\n[ui]\nshows = true",
        "[[claim]]\nid = 'adult'\nrule = 'age >= 18'",
        "[tool.auth]\nclaims = ['sub']\n[project]\nsource = 'a'\nrequires-python = '>=3.11'",
        "shows = ['Tom & Jerry', '<untitled>']",
        "[[claim]]\nstatement = 'sales > 5'",
        "shows = 'https://example.org/shows?page=1'",
        "[tv]\nshows = ['news', 'weather']",
        "[project]\ndependencies = ['numpy>=2']",
    ],
)
def test_other_toml_is_not_ours(first_of, content):
    assert not is_claim_file(first_of({"data.toml": content}))


@pytest.mark.parametrize(
    "files",
    [
        {"paper.py": MAKES},
        {"paper.py": "import verify as v\nc = v.Claim('a')"},
        {"paper.py": "try:\n    from verify import (\n  reals,  # numbers\n  Claim as C)\nfinally:\n    C('a')"},
        {"paper.py": MAKES + "def broken(:"},
        {"paper.py": b"from verify import reals, \\\r\n    Claim\r\nc = Claim('a')\r\n"},
        {"paper.py": "import verify.strategies\nc = verify.Claim('a')"},
        {"paper.py": "from verify import Claim\nC = Claim\nc = C('a')"},
        {"theorems/a.py": "from verify import reals\nfrom library import bound\nc = bound(reals('x'))"},
        {"theorems/a.py": "from .common import verify\nc = verify.Claim('a')", "theorems/common.py": "import verify"},
        {"paper.py": "from verify import Claim\nclass Lemma(Claim): ..."},
        {"paper.py": "from base import *\nClaim('a')", "base.py": "from verify import *"},
        {"theorems/more.py": "from .base import lemma\nc = lemma()", "theorems/base.py": MAKES},
        {"theorems/x/more.py": "from .. import a", "theorems/a.py": "from .b import c", "theorems/b.py": MAKES},
    ],
)
def test_python_that_makes_claims_is_ours(first_of, files):
    assert is_claim_file(first_of(files))


@pytest.mark.parametrize(
    "files",
    [
        {"theorems/run.py": "from .util import go\ngo()", "theorems/util.py": "from .run import go"},
        {"theorems/run.py": "from .util import go", "theorems/util.py": "", "theorems/claims.py": MAKES},
        {"theorems/run.py": "from .model import Claim\nClaim(1)", "theorems/model.py": "class Claim: ..."},
        {"theorems/run.py": "from .missing import x\nfrom ............far import y"},
        {"theorems/run.py": "from verify import signature\nsignature()"},
        {"verify/parser.py": "from verify.models import Claim\nClaim()", "verify/models.py": "class Claim: ..."},
        {"plot.py": "from verify import check\nimport matplotlib.pyplot as plt\nplt.Figure()"},
        {"insure.py": "from verify import signature\nfrom models import Claim\nClaim(1)"},
        {"notes.py": f'"""Use it so:\n{MAKES}"""'},
    ],
)
def test_other_python_is_not_ours(first_of, files):
    assert not is_claim_file(first_of(files))


def test_a_claim_that_no_name_holds_is_reported(first_of):
    source = (
        MAKES + "c = latex_claim('a', '1 < 3')\nlatex_claim('c', '1 < 4')\nnested = {1: [(latex_claim('d', '1 < 5'),)]}"
    )
    library = load([first_of({"paper.py": source})])
    assert [claim.id for claim in library.claims] == ["a", "d"]
    assert [message.split("'")[1] for message in library.skipped] == ["a", "c"]


def test_what_is_skipped_though_it_looks_like_claims_is_reported(first_of, tmp_path):
    first_of({"in/other.toml": "[[claim]]\nid = 'a'", "in/settings.toml": "[tool]", "elsewhere/paper.py": MAKES})
    (tmp_path / "in" / "link").symlink_to(tmp_path / "elsewhere")
    link, other = load([tmp_path / "in"]).skipped
    assert "link to a folder" in link and "other.toml: skipped" in other


def test_a_file_whose_claims_are_out_of_reach_is_reported_and_a_helper_is_not(first_of, tmp_path):
    maker = "from verify import latex_claim\ndef bound(n):\n    return latex_claim(n, '1 < 2')"
    first_of({"helper.py": maker, "lonely.py": maker, "user.py": "from .helper import bound\nc = bound('c')"})
    assert sorted(Path(text.partition(":")[0]).name for text in load([tmp_path]).skipped) == ["lonely.py", "user.py"]


def test_files_whose_names_differ_by_a_dot_are_both_read(first_of, tmp_path):
    first_of({"lemma3.1.py": MAKES, "lemma3_1.py": MAKES.replace("'a'", "'b'")})
    assert sorted(claim.id for claim in load([tmp_path]).claims) == ["a", "b"]
