"""Claim files and results of a release still open, whole. The files in `released/` never change."""

import json
import lzma
from pathlib import Path

import pytest

from verify import check
from verify.cli import main
from verify.readers.files import load

FOLDER = Path(__file__).parent / "released" / "schema-1"


def unpacked(name):
    return lzma.decompress((FOLDER / f"{name}.json.xz").read_bytes())


CLAIMS = {claim.id: claim for claim in load([FOLDER / "claims.toml", FOLDER / "claims.py"]).claims}
SAVED = {record["id"]: record for record in json.loads(unpacked("results"))["claims"]}


def test_every_claim_opens():
    assert list(CLAIMS) == list(SAVED)
    assert [name for name, claim in CLAIMS.items() if claim.problem] == ["unreadable"]


@pytest.mark.slow
@pytest.mark.parametrize("name", SAVED)
def test_a_claim_keeps_its_verdict_or_gains_a_proof(name):
    before = SAVED[name]["verdict"]
    assert check(CLAIMS[name])["verdict"] in (before, "proved" if before == "survived" else before)


@pytest.mark.parametrize(
    "name",
    ["results", "edits", *(pytest.param(name, marks=pytest.mark.slow) for name in ("typos", "textbook", "catalogue"))],
)
@pytest.mark.slow
def test_saved_results_replay(name, tmp_path):
    (tmp_path / "saved.json").write_bytes(unpacked(name))
    assert main(["replay", str(tmp_path / "saved.json")]) == 0
