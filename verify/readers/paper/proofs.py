"""Which statement each proof proves."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import replace

from .document import Block, Paper

_REFERENCE = re.compile(r"\\ref\{([^{}]*)\}")
_ANNOUNCED = re.compile(
    r"\\(?:(?:sub)*section|(?:sub)?paragraph|textbf|textit|emph|bf|it|em)\b[^.\n]{0,30}?"
    r"\b[Pp]roofs? (?:[a-z]+ )?(?:of|for)\b[^.\n]{0,60}?\\ref\{([^{}]*)\}"
)
_NAMES_ANOTHER = re.compile(r"(?:Theorem|Lemma|Proposition|Corollary|Claim)[ ~]*[A-Z]?\.?\d|\\ref\{")


def with_proofs_linked(paper: Paper, restated: list[tuple[int, int]]) -> list[Block]:
    blocks = paper.blocks
    claims = [at for at, block in enumerate(blocks) if block.kind == "statement"]
    begins = [blocks[at].begin for at in claims]

    def around(position: int | None) -> int | None:
        if position is None or not (found := bisect_right(begins, position)):
            return None
        return claims[found - 1] if position < blocks[claims[found - 1]].end else None

    def named(words: str) -> int | None:
        found = (around(paper.labels.get(label)) for label in _REFERENCE.findall(words))
        return next((at for at in found if at is not None), None)

    # In order of position: what the next proof without a title would prove.
    events: list[tuple[int, str, int | None]] = [(heading.position, "heading", None) for heading in paper.headings]
    events += [(match.end(), "announced", named(match[0])) for match in _ANNOUNCED.finditer(paper.text)]
    events += [(position, "stated", around(original)) for position, original in restated]
    events += [(blocks[at].end, "stated", at) for at in claims]
    for at, block in enumerate(blocks):
        if block.kind == "proof":
            events += [(block.begin + 1, "proof", at), (block.end + 1, "proved", at)]

    linked = list(blocks)
    latest: int | None = None
    announced: int | None = None  # by the heading, and waiting while lemmas on the way are proved
    for _, event, at in sorted(events, key=lambda event: event[0]):
        if event == "heading":
            latest = announced = None
        elif event == "announced":
            latest = announced = at
        elif event == "stated":
            latest = at
        elif event == "proved":
            latest = None
        elif at is not None:
            proof = blocks[at]
            opening = re.match(
                r"\s*[({\[]*(?:Proof )?of [^.]{0,40}?\\ref\{[^{}]*\}", paper.text[proof.start : proof.start + 200]
            )
            title = proof.title or (opening[0] if opening else "")
            proves = named(title)
            if proves is None and not _NAMES_ANOTHER.search(title):
                proves = announced if latest is None else latest
            linked[at] = replace(proof, proves=proves)
            latest = None
            announced = None if proves == announced else announced
    return linked
