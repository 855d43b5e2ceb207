"""Proofs that have a heading and no environment, and which statement each proof proves."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace

from .document import Block, Paper

_REFERENCE = re.compile(r"\\ref\{([^{}]*)\}")
_WORDS = r"(?:[^{}\n]|\{[^{}\n]{0,100}\})"
_ANNOUNCEMENT = re.compile(
    r"(?:\\(?P<heading>(?:sub)*section|(?:sub)?paragraph)\*?\{|\\(?:textbf|textit|textsc|emph)\{|\{\\(?:bf|it|em|sc)\b)"
    rf"(?P<title>{_WORDS}{{0,200}})\}}"
)
_SAYS_PROOF = re.compile(r"\W*(?:\\\w+\W+)?(?:\w+ )?[Pp]roof(?: sketch)?(?:\W*$| (?:of|for|to)\b)")
_ONLY_NAMES = re.compile(r"(?:[A-Z]\w+\W+)?\\ref\{[^{}]*\}\W*")
_OPENS_WITH_NAME = re.compile(r"[\s({\[]*(?:Proof )?of [^.]{0,40}?\\ref\{[^{}]*\}")
_NUMBERED = re.compile(r"(?:Theorem|Lemma|Proposition|Corollary|Claim)[ ~]*[A-Z]?\.?\d|\\ref\{")
_END_OF_PROOF = re.compile(r"\\(?:qed|Halmos|QED)\b|\$\\(?:square|Box|blacksquare) ?\$")


def add_proofs(paper: Paper, restated: list[tuple[int, int]]) -> None:
    announcements = [
        match
        for match in _ANNOUNCEMENT.finditer(paper.text)
        if _SAYS_PROOF.match(match["title"]) or (match["heading"] and _ONLY_NAMES.fullmatch(match["title"]))
    ]
    bare = _bare_proofs(paper, announcements)
    begins = {block.begin for block in bare}
    paper.blocks = sorted(paper.blocks + bare, key=lambda block: block.begin)
    _link(paper, announcements, restated)
    # A heading such as "Proof of the main result" marks no proof that we can place.
    paper.blocks = [block for block in paper.blocks if block.begin not in begins or block.proves is not None]
    _link(paper, announcements, restated)


def _bare_proofs(paper: Paper, announcements: list[re.Match[str]]) -> list[Block]:
    """Each runs to its closing mark, or else to the next heading, announcement or block that is no aside."""
    outermost: list[Block] = []
    for block in paper.blocks:
        if not outermost or block.begin > outermost[-1].end:
            outermost.append(block)
    begins = [block.begin for block in outermost]
    proofs = {block.begin for block in outermost if block.kind == "proof"}
    stops = [block.begin for block in outermost if block.kind != "aside"]
    stops += [heading.position for heading in paper.headings] + [match.start() for match in announcements]

    def is_free(position: int) -> bool:
        before = bisect_left(begins, position)
        return not before or outermost[before - 1].end < position

    stops = [*sorted(filter(is_free, stops)), len(paper.text)]
    found = []
    for match in announcements:
        end = stops[bisect_left(stops, match.end())]
        mark = _END_OF_PROOF.search(paper.text, match.end(), end)
        if not _SAYS_PROOF.match(match["title"]) or not is_free(match.start()) or (end in proofs and not mark):
            continue
        if mark and is_free(mark.start()):
            end = _past_formula(paper, mark.start())
        if paper.text[match.end() : end].strip():
            found.append(Block("proof", "Proof", match.start(), match.end(), end, match["title"].strip()))
    return found


def _past_formula(paper: Paper, position: int) -> int:
    before = bisect_right(paper.maths, position, key=lambda math: math.start)
    return max(position, paper.maths[before - 1].end) if before else position


def _link(paper: Paper, announcements: list[re.Match[str]], restated: list[tuple[int, int]]) -> None:
    blocks = paper.blocks
    claims = [at for at, block in enumerate(blocks) if block.kind == "statement"]
    begins = [blocks[at].begin for at in claims]

    def around(position: int | None) -> int | None:
        if position is None or not (found := bisect_right(begins, position)):
            return None
        return claims[found - 1] if position < blocks[claims[found - 1]].end else None

    def named(words: str) -> int | None:
        """Nothing, if they name two statements, whose hypotheses may differ."""
        found = {around(paper.labels.get(label)) for label in _REFERENCE.findall(words)} - {None}
        return found.pop() if len(found) == 1 else None

    events: list[tuple[int, str, int | None]] = [(heading.position, "heading", None) for heading in paper.headings]
    events += [
        (match.start(), "announced", named(match["title"]))
        for match in announcements
        if _NUMBERED.search(match["title"])
    ]
    events += [(position, "stated", around(original)) for position, original in restated]
    events += [(blocks[at].end, "stated", at) for at in claims]
    for at, block in enumerate(blocks):
        if block.kind == "proof":
            events += [(block.begin, "proof", at), (block.end - 1, "proved", at)]
        elif block.name.lower().startswith(("example", "exercise")):
            events.append((block.end, "stated", None))

    latest: int | None = None  # what a proof without a title would now prove
    announced: int | None = None  # by a heading, and waiting while lemmas on the way are proved
    for _, event, index in sorted(events, key=lambda event: event[0]):
        if event in ("heading", "announced"):
            latest = announced = index
        elif event == "stated":
            latest = index
        elif event == "proved":
            latest = None
        elif index is not None:
            proof = blocks[index]
            opening = _OPENS_WITH_NAME.match(paper.text, proof.start, proof.start + 200)
            title = proof.title + (opening[0] if opening else "")
            proves = named(title) if _NUMBERED.search(title) else announced if latest is None else latest
            blocks[index] = replace(proof, proves=proves)
            latest = None
            if proves == announced and paper.text.startswith(r"\begin", proof.begin):
                announced = None
