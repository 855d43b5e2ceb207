"""On random claims about vectors, sequences and quantifiers, the statement that is checked is the one typed."""

from collections import Counter, defaultdict
from fractions import Fraction
from random import Random

import pytest
from random_claims import random_claim, random_point

from verify import Budget, check, latex_claim
from verify.exact.instances import from_json
from verify.kernel.witness import Judge
from verify.run.results import reading_of


def read(seed, count):
    """The claims that are read. Few may be refused."""
    random = Random(seed)
    pairs = [(typed := random_claim(random), latex_claim("c", **typed.keys)) for _ in range(count)]
    refused = [claim.problem for _, claim in pairs if claim.problem]
    assert len(refused) <= count / 10, refused
    return [(typed, claim, claim.tasks[""].statement) for typed, claim in pairs if not claim.problem]


def spelt(value):
    if isinstance(value, dict):
        return {"first": "0", "terms": [spelt(term) for term in value.values()]}
    return [spelt(entry) for entry in value] if isinstance(value, list) else str(value)


def parsed(value):
    if isinstance(value, dict):
        return dict(enumerate(map(parsed, value["terms"]), int(value["first"])))
    return list(map(parsed, value)) if isinstance(value, list) else Fraction(value)


def reads_back(seed, count):
    claims = read(seed, count)
    for typed, _, statement in claims:
        printed = reading_of(statement)
        again = latex_claim(
            "c", printed["latex"], given=printed["given"] + printed["variables"], where=printed["where"]
        )
        assert not again.problem, (typed.keys, again.problem)
        assert again.tasks[""].statement.to_json() == statement.to_json(), typed.keys
    return len(claims)


def agrees_at_points(seed, count):
    random, seen = Random(seed), Counter()
    for typed, _, statement in read(seed, count):
        for point in (random_point(random) for _ in range(6)):
            # A conclusion about every t has made t a variable.
            points = [{**point, "t": t} for t in range(4)] if "t" in statement.variables else [point]
            instances = [from_json(statement, {name: spelt(at[name]) for name in statement.variables}) for at in points]
            found = {Judge(statement)(instance)[0].status for instance in instances}
            status = next(status for status in ("violated", "tie", "holds", "outside") if status in found)
            # Balls cannot tell every equality, and an endless hypothesis may fail beyond where we look.
            if status != "tie" and not (statement.endless and status == "outside"):
                meant = typed.status(point | {"last": 3} if statement.endless else point)
                assert status == meant, (typed.keys, point)
            seen[status] += 1
    return seen


def point_of(witness):
    """What the statement leaves out of an instance cannot matter, so it is 0."""
    values = {name: parsed(value) for name, value in witness["values"].items()}
    ends = [max(value, default=0) for value in values.values() if isinstance(value, dict)]
    zero = {"a": 0, "b": 0, "n": 1, "u": [0, 0], "v": [0, 0], "last": min(ends, default=0)}
    return zero | {"p": defaultdict(int), "q": defaultdict(int), "g": defaultdict(lambda: [0, 0])} | values


def agrees_in_verdict(seed, count):
    random, seen = Random(seed), Counter()
    for typed, claim, statement in read(seed, count):
        result = check(claim, Budget("quick", searching=0.1, proving=0.2))
        seen[result["verdict"]] += 1
        asks = result["verdict"] == "error" and "two readings" in result["reason"]
        assert asks or result["verdict"] in ("proved", "survived", "refuted", "undecided"), (typed.keys, result)
        if result["verdict"] == "refuted":
            point = point_of(result["witness"])
            try:
                assert typed.status(point) == "violated", (typed.keys, result["witness"]["text"])
            except KeyError:  # a hypothesis needs a term that the witness gives only by its rule
                assert statement.endless and not typed.shows.value(point), typed.keys
                seen["of which only the conclusion was compared"] += 1
        elif result["verdict"] == "proved":
            assert all(typed.status(random_point(random)) != "violated" for _ in range(200)), typed.keys
    return seen


@pytest.mark.slow
def test_a_printed_statement_reads_back_as_itself():
    assert reads_back(seed=0, count=120) > 110


@pytest.mark.slow
def test_a_statement_has_the_truth_of_the_text_at_random_points():
    seen = agrees_at_points(seed=1, count=80)
    assert min(seen[status] for status in ("holds", "violated", "outside")) > 50


@pytest.mark.slow
def test_a_verdict_agrees_with_the_text():
    seen = agrees_in_verdict(seed=2, count=50)
    assert seen["refuted"] >= 20 and seen["proved"] >= 5
