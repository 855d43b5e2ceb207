"""No false rate is proved, no altered certificate is accepted, and each witness is made of members of its classes.

python -m benchmarks.false_rates [COUNT] [--seed N]
"""

import argparse
import contextlib
import copy
import itertools
import json
import sys
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from random import Random

from benchmarks.memberships import is_in_its_class, members_of
from benchmarks.near_misses import ROOT, NearMiss, claims_in, is_false_proof
from verify import Budget
from verify.exact.algebra import Rejected
from verify.kernel.certificate import check_certificate
from verify.logic.task import Task
from verify.logic.terms import le, num, op, upward
from verify.logic.types import ClaimError
from verify.logic.typing import typed
from verify.logic.wellformed import validated
from verify.prove.methods.search import MethodProver
from verify.run.proving import attempt
from verify.search.hunt import Hunt
from verify.search.interpolants.scouting import counterexample
from verify.typos.edits import edits_of

SOURCES = (ROOT / "tests" / "cases" / "methods.toml", ROOT / "benchmarks" / "more_methods.toml")
SEARCH_WORK, HAIR = 4e5, Fraction(1, 10**4)


def proved_rates(sources=SOURCES):
    for claim in (claim for file in sources for claim in claims_in(file) if claim.expect is None):
        statement = claim.tasks[""].statement
        if certificate := MethodProver(statement, Budget().method_allowance).whole():
            yield claim.id, statement, json.loads(json.dumps(certificate))


def rescalings(statement):
    """The bound shrunk by a hair, and then bounds that a change of units does not keep."""
    if statement.shows.op not in ("le", "ge"):
        return
    low, high = upward(statement.shows).args
    reals = [statement.symbol(name) for name, variable in statement.variables.items() if variable.kind == "real"]
    others = {"minus a hair": high - num(HAIR), "squared": high**2, "at most 1": op("min", high, num(1))}
    others |= {f"times {real.name}": high * real for real in reals[:2]}
    bounds = [("shrunk", "shrunk", high * num(1 - HAIR)), *(("not homogeneous", *other) for other in others.items())]
    for kind, description, bound in bounds:
        yield kind, description, replace(statement, shows=le(low, bound))


def variants(statement, random):
    yield from rescalings(statement)
    edits = edits_of(statement)
    random.shuffle(edits)
    yield from (("edited", edit.description, edit.statement) for edit in edits if edit.is_well_formed(statement))


def certified(name, statement, kind, seed):
    """A tight bound is worth the whole search, and the worst case over the class."""
    hunt = Hunt(statement, Budget().allowance(statement) if kind == "shrunk" else SEARCH_WORK, seed)
    hunt.run(0)
    witness = hunt.ledger.against.get("violated")
    witness = witness or (kind == "shrunk" and counterexample(hunt.ledger, Budget().allowance(statement)))
    return NearMiss(name, statement, witness) if witness and not statement.endless else None


def false_rates(rates, seed):
    """With the certificate of the true rate that each comes from. The rates take turns."""
    random = Random(seed)
    queues = [zip(itertools.repeat((name, proof)), variants(statement, random)) for name, statement, proof in rates]
    for (name, proof), (kind, description, edited) in filter(None, itertools.chain(*itertools.zip_longest(*queues))):
        with contextlib.suppress(ClaimError):
            if miss := certified(f"{name}, {description}", validated(typed(edited)), kind, seed):
                yield kind, miss, proof


def is_accepted(statement, certificate):
    try:
        check_certificate(statement, certificate)
    except (Rejected, ClaimError):
        return False
    return True


def numbers_in(value, path=()):
    """Where an identity has a rational: in its weight, its multipliers and its matrices."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers_in(inner, (*path, key)) if key not in ("factors", "entries") else ()
    elif isinstance(value, str):
        yield path


def alterations(certificate):
    """Each rational is moved by a hair, and negated; each multiplier, square, identity and side proof is left out."""

    def altered(path, change):
        holder = forged = copy.deepcopy(certificate)
        for key in path[:-1]:
            holder = holder[key]
        if change is None:
            del holder[path[-1]]
        else:
            holder[path[-1]] = str(change(Fraction(holder[path[-1]])))
        return forged

    yield from (altered(("proofs", n), None) for n in range(len(certificate["proofs"])))
    for a, argument in enumerate(certificate["arguments"]):
        for i, identity in enumerate(argument["identities"]):
            place = ("arguments", a, "identities", i)
            yield altered(place, None)
            yield from (altered((*place, "multipliers", label), None) for label in identity["multipliers"])
            yield from (altered((*place, "squares", n), None) for n in range(len(identity["squares"])))
            is_empty = not identity["multipliers"] and not identity["squares"]  # then any weight is right
            for path in () if is_empty else numbers_in(identity, place):
                yield altered(path, lambda value: value + HAIR)
                yield altered(path, lambda value: -value or -1)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("count", type=int, nargs="?", default=500, help="how many false rates to try")
    parser.add_argument("--seed", type=int, default=0)
    options, rates, counts, faults = parser.parse_args(), list(proved_rates()), Counter(), []
    for name, statement, certificate in rates:
        forged = list(alterations(certificate))
        forged = Random(options.seed).sample(forged, min(40, len(forged)))
        counts["altered certificates"] += len(forged)
        faults += [f"{name}: an altered certificate is accepted" for each in forged if is_accepted(statement, each)]
    print(f"{len(rates)} proved rates; {dict(counts)}; {faults}", flush=True)
    for kind, miss, certificate in itertools.islice(false_rates(rates, options.seed), options.count):
        members = members_of(miss.statement, miss.witness.instance)
        counts.update([kind, *(type(member).__name__ for member in members)])
        found = {
            "it is proved": is_false_proof(attempt(Task(miss.statement), Budget(), guided=False), miss),
            "the true rate's certificate is accepted": is_accepted(miss.statement, certificate),
            "a member of its witness is outside its class": not all(map(is_in_its_class, members)),
        }
        faults += [f"{miss.name}: {fault}" for fault, is_found in found.items() if is_found]
        print(miss.name, *(fault for fault, is_found in found.items() if is_found), sep="; ", flush=True)
    print(dict(counts), f"{len(faults)} faults", *faults, sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
