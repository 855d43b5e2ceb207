"""What the names in a claim's formulas stand for."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..language.terms import Term
from .grammar import Node
from .source import Formula
from .tokens import Token

_NAME_MARKS = ("star", "dagger", "plus")


@dataclass
class Names:
    declared: set[str] = field(default_factory=set)
    plain: set[str] = field(default_factory=set)  # used somewhere without a bracket after it
    lone: set[str] = field(default_factory=set)  # letters that occur outside long runs
    sequences: dict[str, str] = field(default_factory=dict)  # the script that holds the index: SUB or SUP
    functions: dict[str, tuple[list[str], Term]] = field(default_factory=dict)
    model: str = ""
    minimizer: Term | None = None
    dimension: Term | None = None
    integers: set[str] = field(default_factory=set)
    reals: set[str] = field(default_factory=set)
    vectors: set[str] = field(default_factory=set)
    places: dict[Term, tuple[Formula, int]] = field(default_factory=dict)

    def notice(self, tree: Node) -> None:
        """Record how a formula uses its letters, before any formula is read."""
        for term in tree.nodes("term"):
            for item, following in zip(term.children, [*term.children[1:], None], strict=True):
                if item.type == "factor" and item.children[0].type == "NAME":
                    spelt, token = Spelling(item), item.children[0]
                    if not is_call_bracket(following) or any(s.type != "MARK" for s in spelt.rest if s):
                        self.plain.add(spelt.name)
                    if len(token.run) < 3 or (
                        len(token.run) == 3 and not is_call_bracket(_after_run(term, item))
                    ):
                        self.lone.add(token.value)


def _after_run(term: Node, item: Node) -> Node | None:
    run = item.children[0].run
    later = term.children[term.children.index(item) :]
    return next(
        (other for other in later if other.type != "factor" or getattr(other.children[0], "run", "") != run),
        None,
    )


def is_call_bracket(item: Node | Token | None) -> bool:
    if not isinstance(item, Node) or item.children[0].type != "bracket":
        return False
    return item.children[0].children[0].value in ("(", "[")


class Spelling:
    """A factor that starts with a letter, split into its name, its subscript and what else follows."""

    def __init__(self, factor: Node, index_script: str = "SUB") -> None:
        token, *scripts = factor.children
        self.stem, self.marks = token.value, ""
        self.index: Node | None = None
        self.rest: list[Node | Token] = []
        for script in scripts:
            if script.type == "MARK" and script.value == "prime":
                self.stem += "prime"
            elif script.type == "MARK" and script.value in _NAME_MARKS:
                self.marks += f"_{script.value}"
            elif script.type == "MARK" and script.value not in ("top", "positive"):
                self.stem += f"_{script.value}"
            elif script.type == "script" and script.children[0].type == index_script and self.index is None:
                self.index = script.children[1]
            else:
                self.rest.append(script)

    @property
    def sequence(self) -> str:
        return self.stem + self.marks

    @property
    def name(self) -> str:
        if self.index is None:
            return self.sequence
        inner = [t for t in self.index.tokens() if t.type not in ("LBRACE", "RBRACE", "OPEN", "CLOSE")]
        return f"{self.stem}_{''.join('_' if t.type == 'COMMA' else t.value for t in inner)}{self.marks}"
