"""The templates of pages, set up so that all that they are given stays text."""

from __future__ import annotations

from typing import Any

import jinja2

from ..notation.latex import latex_name
from ..run.records import Run, parts_of
from . import markup, typeset, wording
from .folder import RESULTS, VERDICT_LIST
from .phrasing import Words
from .results_file import results_json, verdict_list

MOST_OPEN = 6  # findings whose cards start unfolded


def rendered(template: str, run: Run, view: dict[str, Any]) -> dict[str, bytes]:
    """Both pages and both lists of results, by their names."""
    contents = {RESULTS: results_json(run), VERDICT_LIST: verdict_list(run)}
    for suffix, is_html in (("html", True), ("md", False)):
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__),
            finalize=markup.html_text if is_html else markup.markdown_text,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            autoescape=is_html,
        )
        environment.filters |= {
            "math": markup.html_math if is_html else markup.markdown_math,
            "name": latex_name,
            "words": Words,
            "block": markup.markdown_block,
            "in_html": markup.html_in_markdown,
        }
        environment.globals |= {"claims": wording, "typeset": typeset, "voice": typeset.Typeset(), "parts_of": parts_of}
        page = environment.get_template(f"{template}.{suffix}.jinja").render(view, run=run)
        contents[f"report.{suffix}"] = page.encode()
    return contents
