"""What a result says, in plain sentences. The terminal, pytest and both pages share them."""

from __future__ import annotations

import json
import re
import unicodedata
from collections import Counter
from functools import lru_cache

from ..logic.statement import Statement
from ..logic.task import PASSING, VERDICTS
from ..logic.typing import from_json
from ..notation.latex import FINITE, latex, latex_name
from ..notation.lookalikes import lookalikes
from ..notation.text import plain, plain_name
from ..run.records import Instance, Proof, Reading, Result, Simulation, Slack, parts_of
from . import coverage
from .phrasing import counted, listed

_RULE_NAMES = {
    "z3": "z3", "boxes": "interval subdivision", "monotone": "the sign of a derivative", "concave": "concavity",
    "induction": "induction", "factors": "factoring", "substitute": "a substitution", "split": "cases",
    "logarithms": "logarithms", "normalize": "exact algebra", "summands": "exact algebra", "signs": "sign rules",
    "compare": "a comparison of differential inequalities", "spectral": "spectral reduction",
    "invariant": "induction", "telescope": "telescoping", "termwise": "comparing sums term by term",
    "gram": "a Gram matrix being positive semidefinite", "compute": "exact arithmetic",
    "triangle": "the triangle inequality", "expand_limit": "an asymptotic expansion",
    "expansion": "an asymptotic expansion", "from_infinity": "the sign of a derivative",
    "fundamental": "a primitive", "extremum": "a bound that is attained or approached",
    "outcome": "a bound at each outcome", "expand_means": "the algebra of means",
    "potential": "an invariant", "identity": "a weighted sum of the class's inequalities",
    "eigenvector": "taking an extreme eigenvector", "eigenvalue": "reduction to one eigenvalue",
    "multiply_out": "multiplying out", "combination": "weighted sums of its steps", "either": "cases",
    "summed": "comparing sums term by term", "averaged": "comparing means outcome by outcome",
    "differentiated": "differentiating an identity", "squeeze": "a rate that tends to 0",
    "clusters": "an argument about cluster points", "every instance": "exact arithmetic at each of its instances",
}  # fmt: skip
_LONGEST_TIGHTEST = 300  # characters. The results file has a longer one.


class Voice:
    """How sentences give their mathematics. This one is for plain text, and `typeset.Typeset` is for pages."""

    def formula(self, formula: str) -> str:
        return plain(formula)

    def number(self, decimal: str) -> str:
        return decimal

    def values(self, part: Result, instance: Instance | Simulation) -> list[str]:
        return instance["text"]

    def path(self, part: Result) -> str:
        return part["path"]["text"]

    def own(self, lines: list[str]) -> list[str]:
        """Marks lines that may hold formulas, and hold no text of a user's."""
        return lines


PLAIN = Voice()


def statement_of(part: Result) -> Statement:
    return _statement(json.dumps(part["claim"]))


@lru_cache(maxsize=512)
def _statement(tree: str) -> Statement:
    return from_json(json.loads(tree))


def printable(text: str) -> str:
    """Control characters in a user's text are shown, and never obeyed."""
    if text.isprintable():
        return text
    return "".join(c if c == "\n" or unicodedata.category(c)[0] != "C" else ascii(c)[1:-1] for c in text)


def inert(text: str) -> str:
    """For a terminal or a log. GitHub Actions obeys a line that starts with ::, and ##[ anywhere."""
    return re.sub(r"^([^\S\n]*:):", r"\1\\x3a", printable(text), flags=re.MULTILINE).replace("##[", r"##\x5b")


def on_one_line(text: str) -> str:
    """For a name, which could else pass for further lines of ours."""
    return printable(text).replace("\n", "\\n")


def reading(statement: Reading) -> list[tuple[str, str]]:
    """How a statement was read, as (label, text)."""
    rows = [("shows", [statement["latex"]]), ("given", statement["given"]), ("where", statement["where"])]
    rows.append(("for all", statement["variables"]))
    lines = [(label, ";  ".join(map(plain, formulas))) for label, formulas in rows if formulas]
    if "eventually" in statement:
        lines.append(("once", large_enough(statement)))
    return lines


def large_enough(statement: Reading) -> str:
    return f"{plain_name(statement['eventually'])} is large enough"


def cautions(part: Result) -> list[str]:
    found = lookalikes(statement_of(part)) if "claim" in part else {}
    return [
        on_one_line(f"Mind that {plain(printed)} stands for {listed(meanings)}.") for printed, meanings in found.items()
    ]


def evidence(part: Result, voice: Voice = PLAIN) -> list[str]:
    """What the verdict rests on."""
    lines = [part["reason"]] if "reason" in part else []
    if "explicit" not in part:  # which has a line of its own
        lines += how_far(part)
    if "cut_short" in part:
        lines.append(f"The check was cut short, and another run may differ: {part['cut_short']}.")
    if "link" in part:
        link = part["link"]
        cause = f" ({on_one_line(link['reason'])})" if "reason" in link else ""
        lines.append(
            f"The printed form is unchecked{cause}: "
            "the verdict is about the explicit form alone. "
            f"The claim offers this argument from one to the other. {link['says']}"
        )
    if "consequence" in part:
        lines += voice.own([f"{_consequence(part, voice)} {part['consequence']['says']}"])
    if "witness" in part:
        lines += _witness(part, voice) + second_reading(part, voice)
    lines += _order(part, voice)
    if "trend" in part:
        lines += [part["trend"]["text"], "This is no certificate: no instance that large was computed."]
    if "unfinished" in part:
        lines += voice.own([f"That instance has {'; '.join(voice.values(part, part['unfinished']))}."])
    if "proof" in part:
        lines.append(f"Proved {_method(part['proof'])}")
    if "partial" in part:
        lines.append(f"Proved only {part['partial']['scope']}, {_method(part['partial'])}")
    if "unproved" in part:
        lines.append(f"Its proof outline does not go through: {part['unproved']}.")
    if "simulation" in part:
        lines += voice.own([_simulation(part, voice)])
    if "search" in part and "witness" not in part:
        lines += voice.own(_search(part, voice))
    for example in part.get("examples", ()):
        if example["values"] != part.get("witness", {}).get("values"):
            lines += voice.own([f"Pinned example ({example['status']}): {'; '.join(voice.values(part, example))}."])
    return lines


def _consequence(part: Result, voice: Voice) -> str:
    implied = part["consequence"]
    formula = voice.formula(implied["statement"]["latex"])
    return f"By the trusted rule “{implied['rule']}” it implies {formula}, which is {implied['verdict']}."


def how_far(part: Result) -> list[str]:
    return [line] if (line := coverage.line(part)) else []


def _order(part: Result, voice: Voice) -> list[str]:
    if "path" in part:
        path, hides = part["path"], "for some constant" in part["statement"]["latex"]
        lines = [f"It fails {voice.path(part)}" + ", whatever the constant is" * hides + "."]
        if "growth" in path:
            lines.append(f"In {voice.formula(path['relation'])}, the ratio of the sides grows like {path['growth']}.")
        return voice.own([*lines, "Certified by an asymptotic expansion."])
    if "explicit" in part:
        proved = part["verdict"] == "proved"
        opening = f"It {'holds' if proved else 'was searched'} {part['order']['text']}."
        return [
            opening + " No search can rule out a ratio that grows slowly." * (not proved),
            *evidence(part["explicit"], voice),
        ]
    if "expansion" in part:
        return [
            f"It holds {part['order']['text']}.",
            f"Proved by an asymptotic expansion. {_trusts(part['expansion']['lemmas'])}",
        ]
    return []


def _trusts(lemmas: list[str]) -> str:
    return f"Of named facts it trusts {listed(lemmas)}." if lemmas else "It cites no lemma."


def second_reading(part: Result, voice: Voice = PLAIN) -> list[str]:
    if "witness" not in (other := part.get("other_reading", {})):
        return []
    wider = [voice.formula(given) for given in other["statement"]["given"] if given not in part["statement"]["given"]]
    opening = f"A second reading assumes more{' (' + '; '.join(wider) + ')' if wider else ''}, and fails too."
    return voice.own([opening, *(f"  {line}" for line in _witness(other, voice))])


def _shown_by(witness: Instance) -> str:
    """The verdict that it alone would give. A second reading can make the claim's milder."""
    if "confirmed_by_mpmath" in witness:
        return "refuted"
    return "undefined" if "no real value" in (witness["left"], witness["right"]) else "suspect"


def sides(instance: Instance, voice: Voice = PLAIN) -> str:
    both = instance["left"], instance["right"]
    left, right = (f"has {side}" if side.startswith("no") else f"is {voice.number(side)}" for side in both)
    return f"the left side {left} and the right side {right}"


def stand_ins(part: Result, voice: Voice = PLAIN) -> str:
    """A clause for the variables that a consequence brings in, which its witness names."""
    if "consequence" not in part:
        return ""
    from ..kernel import laws  # the kernel is slow to import

    statement = statement_of(part)
    meanings = [
        f"{voice.formula(latex_name(name))} stands for {voice.formula(latex(term, statement))}"
        for name, term in laws.stand_ins(statement).items()
    ]
    return f", where {listed(meanings)}" if meanings else ""


def _witness(part: Result, voice: Voice) -> list[str]:
    witness, verdict = part["witness"], _shown_by(part["witness"])
    opening = {"undefined": "A side has no real value", "suspect": "It seems to fail"}.get(verdict, "It fails")
    place = " at the pinned example " if witness["pinned"] else " at "
    first, *more = voice.values(part, witness) or [""]
    if " = " not in first.partition(" is ")[0] and " is " in first and not witness["pinned"]:
        place = " where "  # it starts with a law, in words
    lines = [
        f"{opening}{place * bool(first)}{first}{stand_ins(part, voice)}.",
        *(f"{line[0].upper() + line[1:] if line.startswith(('the ', 'its ', 'each ')) else line}." for line in more),
    ]
    whole = witness["relation"] == part.get("consequence", part)["statement"]["latex"]
    if witness["relation"].endswith(FINITE[1]) and verdict == "refuted":
        quantity = witness["relation"].removeprefix(FINITE[0]).removesuffix(FINITE[1])
        lines.append(f"{voice.formula(quantity)} is infinite.")
    else:
        lines.append(
            f"{'There' if whole else 'In ' + voice.formula(witness['relation']) + ','} {sides(witness, voice)}."
        )
        if witness.get("difference") == "0":
            lines.append("The sides are exactly equal.")
        elif witness["left"] == witness["right"] and "difference" in witness:
            lines.append(f"Left minus right is {voice.number(witness['difference'])}.")
    if "completion" in witness:
        lines.append("It is proved to meet the hypotheses at every index and point.")
    if verdict == "suspect":
        lines.append(
            "This is no certificate: the path has no error bound, or the function lacks an assumed derivative."
        )
    elif verdict == "refuted":
        lines.append(
            "Certified in exact arithmetic" + (", and confirmed by mpmath." if witness["confirmed_by_mpmath"] else ".")
        )
    return voice.own(lines)


def _method(proof: Proof) -> str:
    rules = list(dict.fromkeys(name for rule, name in _RULE_NAMES.items() if rule in proof["rules"]))
    axioms = f" Of its variables' classes it uses: {', '.join(proof['axioms'])}." * bool(proof["axioms"])
    count = len(proof["certificate"].get("cited", ()))
    cites = f" It builds on {counted(count, 'other statement')}, proved along with it." * bool(count)
    return f"by {listed(rules) or 'its outline'}.{cites} {_trusts(proof['lemmas'])}{axioms}"


def _search(part: Result, voice: Voice) -> list[str]:
    search = part["search"]
    if not search["certified"]:
        return []
    how = "numerically, with an error estimate and no bound" if search["numerical"] else "in exact arithmetic"
    notes = [f"{search['hypothesis']} from Hypothesis"] * bool(search["hypothesis"])
    notes += [counted(search["ties"], "tie")] * bool(search["ties"] and search["numerical"])
    if part["verdict"] == "survived":  # another line has the count
        line, floats = f"Each instance was checked {how}", f", and {search['screened']:,} were screened in floats"
    else:
        line = f"No violation in {counted(search['certified'], 'instance')} checked {how}"
        floats = f", nor in {search['screened']:,} screened in floats"
    line += f" ({', '.join(notes)})" * bool(notes) + floats * bool(search["screened"])
    open_ones = search["unsettled"] + search["ties"] * (not search["numerical"])
    lines = [line + "." + f" {open_ones} more could not be decided." * bool(open_ones)]
    if search["ranges"]:
        ends = {name: " to ".join(map(coverage.compact, each)) for name, each in search["ranges"].items()}
        spans = (f"{voice.formula(latex_name(name))} from {span}" for name, span in ends.items())
        lines.append(f"Checked ranges: {', '.join(spans)}.")
    tightest = search.get("tightest", {})
    if tightest.get("ratio"):  # against a side that is 0, every ratio is 0
        is_readable = sum(map(len, tightest["text"])) <= _LONGEST_TIGHTEST
        values = "; ".join(voice.values(part, tightest)) if is_readable else "an instance too long to show"
        lines.append(f"Tightest ratio {tightest['ratio']:.6g}{', at ' * bool(values)}{values}.")
    return lines


def _simulation(part: Result, voice: Voice) -> str:
    found = part["simulation"]
    low, high = found["interval"]
    return (
        f"Simulated {counted(found['instances'], 'instance')} in {found['total_trials']:,} trials. The worst, "
        f"{'; '.join(voice.values(part, found))}, failed {found['failures']:,} of {found['trials']:,} fresh trials, "
        f"where the claim allows a rate of {found['allowed']:g}. The exact binomial interval is [{low:g}, {high:g}], "
        f"at false-alarm level {found['false_alarm']:g}. "
        f"A rate above about {found['visible_rate']:g} would have shown."
    )


def diagnosis(record: Result) -> list[str]:
    found = record.get("diagnosis", {})
    lines = [found[key] for key in ("where", "constant", "units") if key in found]
    if record.get("repairs") == []:
        lines.append(f"No repair: {record['no_repair']}.")
    return lines


def change(edit: Result) -> list[tuple[str, str]]:
    """An edit as a difference."""
    return [(sign, plain(formula)) for sign, formula in (("-", edit["before"]), ("+", edit["after"])) if formula]


def slack(found: Slack) -> str:
    if "skipped" in found:
        return f"No edits were tried: {found['skipped']}."
    return (
        f"{counted(found['edits'], 'single edit')}: {found['refuted']} refuted, "
        f"{found['weaker']} weaker or equivalent, "
        f"{len(found['stronger'])} stronger and still standing, {len(found['unsettled'])} unsettled."
    )


def tally(records: list[Result]) -> str:
    counts = Counter(record["verdict"] for record in records)
    return f"{counted(len(records), 'claim')}: {', '.join(f'{counts[v]} {v}' for v in VERDICTS if counts[v])}."


def summary(records: list[Result], unread: int = 0) -> str:
    failed = sum(not record["passed"] for record in records)
    foreseen = sum(record["passed"] and record["verdict"] not in PASSING for record in records)
    outcome = f"{failed} did not pass" if failed else "These passed" if unread else "All passed"
    sentences = [tally(records), outcome + f", with {counted(foreseen, 'expected failure')}" * bool(foreseen) + "."]
    if stopped := sum(map(was_cut_short, records)):
        sentences.append(f"A time limit or a crash cut {counted(stopped, 'check')} short.")
    if unread:
        sentences.append(f"Not everything was read: see the {counted(unread, 'message')} above.")
    return " ".join(sentences)


def by_verdict(records: list[Result]) -> list[Result]:
    return sorted(records, key=lambda record: -VERDICTS.index(record["verdict"]))


def tightest(record: Result) -> str:
    ratios = [part.get("search", {}).get("tightest", {}).get("ratio") for part in parts_of(record)]
    return f"{max(filter(None, ratios)):.4g}" if any(ratios) and "witness" not in record else ""


def finding(record: Result) -> str:
    if "witness" not in record:
        return " ".join(evidence(record)[:2])
    return " ".join(_failure(record, PLAIN))


def _failure(part: Result, voice: Voice) -> list[str]:
    """Without how it was certified."""
    lines = _witness(part, voice)
    return lines[:-1] if _shown_by(part["witness"]) == "refuted" else lines


def against(part: Result, voice: Voice) -> list[str]:
    """The part of the evidence that shows what is wrong."""
    if "witness" in part:
        reason = [part["reason"]] if "reason" in part and part["verdict"] != "refuted" else []
        return reason + voice.own([_consequence(part, voice)] if "consequence" in part else []) + _failure(part, voice)
    return _order(part, voice)[:-1] if "path" in part else evidence(part, voice)[:2]


def headline(record: Result) -> str:
    expected = record.get("expect")
    remarks = ["as expected" if record["passed"] else f"but {expected} was expected"] * bool(expected)
    remarks += ["its check was cut short"] * was_cut_short(record)
    remarks += ["its printed form is unchecked"] * has_link(record)
    return "; ".join(remarks + [inert(narrower(record))] * ("narrower" in record))


def narrower(record: Result) -> str:
    if "narrower" not in record:
        return ""
    return f"narrower than its source: {printable(' '.join(record['narrower'].split()))}"


def was_cut_short(record: Result) -> bool:
    return any("cut_short" in part for part in parts_of(record))


def without_cross_check(part: Result) -> Result:
    """A proof does not rest on the search that went with it."""
    rest = part.copy()
    if part["verdict"] == "proved":
        rest.pop("search", None)
    return rest


def has_link(record: Result) -> bool:
    return any("link" in part for part in parts_of(record))


def describe(record: Result, with_reading: bool = True, with_evidence: bool = True) -> list[str]:
    lines = []
    for part in parts_of(record):
        body = (
            [f"{label:>7}  {text}" for label, text in reading(part["statement"])]
            if with_reading and "statement" in part
            else []
        )
        body += cautions(part) if body else []
        body += evidence(part) if with_evidence else how_far(part)
        if "name" in part and body:
            body = [
                f"part “{on_one_line(part['name'] or 'explicit')}”: {part['verdict']}",
                *(f"  {line}" for line in body),
            ]
        lines += body
    return lines


def describe_edits(edits: list[Result]) -> list[str]:
    lines = []
    for rank, edit in enumerate(edits, 1):
        lines.append(f"{rank}. {edit['edit']}  [{edit['verdict']}{', cut short' * was_cut_short(edit)}]")
        lines += [f"   {sign} {text}" for sign, text in change(edit)]
        lines += [f"   {line}" for line in how_far(edit)]
    return lines
