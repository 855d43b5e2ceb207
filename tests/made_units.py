"""Units for tests of what is done with findings. A job only parses its record, unless that names another `job`."""

import json
import re

from verify.run.paper.units import Finding, Unit
from verify.run.serving import Failure, Job


def made_units(paper, records):
    """One unit for each word of the paper that is a key of `records`."""
    return [_unit(paper, found, records[found[0]]) for found in re.finditer(r"\w+", paper.text) if found[0] in records]


def _unit(paper, word, record):
    record = {"id": word[0], "kind": "statement"} | record
    about = {"id": record.pop("id"), "kind": record.pop("kind")}
    about["location"] = paper.origins.locate(word.start())._asdict()
    if "job" in record:
        job = record.pop("job")
    else:
        job = Job("json:loads", (json.dumps(record),), 60) if "verdict" in record else None
    end = next((block.end for block in paper.blocks if block.start <= word.start() < block.end), word.end())

    def findings(outcome):
        found = {"reason": outcome.reason} if isinstance(outcome, Failure) else outcome or record
        return [Finding(word.start(), end, about | found)]

    return Unit((about["id"],), job, findings)
