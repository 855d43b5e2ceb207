"""What a job is told of a statement. Each text has its formulas between dollars, as the paper spells them."""

from __future__ import annotations

from typing import Literal, NamedTuple

Force = Literal[
    "stated",  # by the statement, or by what it cites
    "standing",  # earlier, and surely meant to hold here
    "guessed",  # an earlier update of its iterates, which it does not name
    "implied",  # it leaves out nothing that the statement can mean
    "possible",  # it may be a hypothesis, or may not
    "earlier",  # another use of one of its symbols
    "distant",  # the same, or an assumption, in another part of the paper
    "convention",  # what a word or a sign means in this paper
]
ASSUMED = ("stated", "standing", "guessed", "implied")


class Clause(NamedTuple):
    text: str
    force: Force = "stated"
    binds: bool = False  # it introduces its subject, as "let" and "for all" do
    is_obscure: bool = False  # it is not to be read, even if it could be


class Conclusion(NamedTuple):
    shows: str
    clauses: tuple[Clause, ...] = ()
    obstacle: str = ""  # why it is out of scope
