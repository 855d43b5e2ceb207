"""Worst cases as text, as JSON, and as a report's caption."""

from __future__ import annotations

import json
from collections.abc import Sequence

from ..notation.text import plain_name
from ..run.records import SCHEMA
from ..run.worst_cases import Curve, Row, WorstCase
from .wording import on_one_line

CAUTION = "Each ratio is the largest of left side / right side over the class: a numerical estimate, and no proof."


def table(record: WorstCase) -> list[str]:
    """The values that no row changes go in the heading."""
    rows, name = record["worst"], on_one_line(record["id"])
    if "reason" in record:
        return [name, *_indented(f"no estimate: {record['reason']}".split("\n")), ""]
    names = list(rows[0]["at"])
    columns = [key for key in names if len({row["at"][key] for row in rows}) > 1] or names[-1:]
    fixed = {plain_name(key): rows[0]["at"][key] for key in names if key not in columns}
    heading = f"{name}  at {_listed(fixed)}" if fixed else name
    if len(rows) > 1 and len({row.get("reason") for row in rows}) == 1 and "reason" in rows[0]:
        return [heading, *_indented([_ratio(rows[0])]), ""]
    cells = [
        [*map(plain_name, columns), "worst ratio"],
        *([*(row["at"][k] for k in columns), _ratio(row)] for row in rows),
    ]
    widths = [max(len(line[place]) for line in cells) for place in range(len(columns))]
    lines = ["  ".join([*map(str.rjust, line, widths), line[-1]]) for line in cells]
    if reasons := list(dict.fromkeys(reason for row in rows for reason in row.get("relaxed", ()))):
        lines.append(_upper_estimate(reasons))
    return [heading, *_indented(lines), ""]


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def _listed(values: dict[str, str]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def _ratio(row: Row) -> str:
    if row.get("unbounded"):
        return "no bound is found" if "relaxed" in row else "unbounded, or too large to compute"
    if row["ratio"] is None:
        return f"no estimate: {row['reason']}"
    return "≤ " * ("relaxed" in row) + f"{row['ratio']:#.5g}".removesuffix(".")


def _upper_estimate(reasons: list[str]) -> str:
    return f"It is only an upper estimate: {'; '.join(reasons)}."


def caption(curve: Curve) -> str:
    at = f", at {_listed(curve.at)}" if curve.at else ""
    text = f"The largest ratio of the left side to the right over the whole class{at}. This is a numerical estimate."
    return f"{text} {_upper_estimate(curve.relaxed)}" if curve.relaxed else text


def as_json(records: list[WorstCase], unread: Sequence[str], partial: bool = False) -> bytes:
    document: dict[str, object] = {"schema": SCHEMA, "command": "worst"}
    if partial:
        document["partial"] = True
    if unread:
        document["unread"] = list(unread)
    return (json.dumps(document | {"claims": records}, indent=1, allow_nan=False) + "\n").encode()
