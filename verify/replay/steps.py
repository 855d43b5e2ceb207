"""The record of a step: its text and its premises are read again, and the kernel checks its certificate."""

from __future__ import annotations

from ..exact.algebra import require
from ..readers.loose.problems import placeless
from ..readers.loose.type_errors import mismatch
from ..run.paper.step_proofs import recheck
from ..run.records import Result


def recheck_step(record: Result) -> None:
    step = record["step"]
    if sides := step["certificate"].get("mismatch"):
        left, sign, right = sides
        found = mismatch(placeless(left), sign, placeless(right))
        require(found and found.says == record["message"] and step["latex"] == " ".join(sides), "its types do agree")
        verdict = "suspect"
    else:
        followed = recheck(step["certificate"])
        require(followed.latex == step["latex"], "the certificate is that of another step")
        require(followed.provided == step["provided"], "the provisos are not those that the certificate needs")
        verdict = "suspect" if record.get("mends") else "survived" if followed.provided else "proved"
    require(record["verdict"] == verdict, f"on this evidence the step is {verdict}")
    require(record["passed"] is (verdict != "suspect"), "whether it passes does not follow from its verdict")
