"""One line for each `survived`: how far the search went, and how near it came."""

from __future__ import annotations

import math
from decimal import Decimal

from ..logic.terms import conjuncts, from_tree
from ..notation.text import plain_name
from ..run.records import Result, Search, Simulation
from .phrasing import counted, listed

_PLAIN = (Decimal("0.001"), Decimal(10**7))  # beyond these, a number gets an exponent


def line(part: Result) -> str:
    """Empty for any other verdict. It speaks of what the kernel judged, and floats may have gone further."""
    if part["verdict"] != "survived":
        return ""
    if "step" in part:
        return "No search was made: with that proviso it is proved."
    if "explicit" in part:
        return f"It was searched {part['order']['text']}. {line(part['explicit'])}"
    if "paths" in part:
        return f"It was shown to hold from some point on, along {counted(len(part['paths']), 'path')}, and no others."
    if "simulation" in part:
        return _simulated(part["simulation"])
    return _searched(part) if "search" in part else ""


def compact(decimal: str) -> str:
    """As 20,000, 0.25 or 1e100. The exponent may be past the range of a float."""
    mantissa, _, exponent = decimal.partition("e")
    if exponent and abs(Decimal(exponent)) > 20:
        return f"{mantissa}e{exponent.lstrip('+')}"
    value = Decimal(decimal).normalize()
    if not value or _PLAIN[0] <= abs(value) < _PLAIN[1]:
        return f"{value:,f}"
    return f"{value:e}".replace("e+", "e")


def _searched(part: Result) -> str:
    search, variables = part["search"], part["claim"]["variables"]
    extent = []
    for kind in ("integer", "dimension"):
        largest = {n: ends[1] for n, ends in search["ranges"].items() if variables[n]["kind"] == kind}
        if largest:
            name = max(largest, key=lambda name: Decimal(largest[name]))
            shown = plain_name(name) if kind == "integer" else kind
            extent.append(f"{shown} up to {compact(largest[name])}")
    if "magnitudes" in search:
        least, most = map(compact, search["magnitudes"])
        extent.append(f"magnitudes from {least} to {most}" if least != most else f"magnitude {most}")
    instances = counted(search["certified"], "numerical instance" if search["numerical"] else "instance")
    reached = f", with {listed(extent)}" if extent else ""
    return f"No violation in {instances}{reached}; {_nearness(search, part['claim']['shows'])}."


def _nearness(search: Search, shows: list) -> str:
    tightest = search.get("tightest", {})
    if any(link.op == "or" for link in conjuncts(from_tree(shows))):
        return "no one ratio measures an “or”"
    if tightest.get("sense") == "eq":
        return "the sides of its equation agreed"
    if "gap" in search:
        return f"smallest gap {compact(search['gap'])}"
    if (ratio := tightest.get("ratio")) is None:
        return "the gap between its sides was not measured"
    if ratio > 1:
        return "the sides came within the error estimate"
    digits = 4 if ratio == 1 else max(4, 1 - math.floor(math.log10(1 - ratio)))  # so that only 1 prints as 1
    return f"nearest ratio {compact(f'{ratio:.{digits}g}')}"


def _simulated(found: Simulation) -> str:
    return (
        f"No alarm in {found['total_trials']:,} trials of {counted(found['instances'], 'instance')}; the worst "
        f"failed at a rate of {found['failures'] / max(1, found['trials']):.3g}, where {found['allowed']:g} is allowed."
    )
