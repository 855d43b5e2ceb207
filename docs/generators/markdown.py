"""The little Markdown that the generated pages need."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

NOTICE = "<!-- Generated from the code by `make docs`. Edit docs/generators/, not this page. -->"


def code(texts: Iterable[str]) -> str:
    """Each on a line of its own, in one cell."""
    return "<br>".join(f"`{text}`" for text in dict.fromkeys(texts))


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in (heads, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(heads), *lines[1:]])


def page(title: str, *blocks: str) -> str:
    return "\n\n".join([f"# {title}", NOTICE, *(block.strip() for block in blocks)]) + "\n"
