"""The templates of pages, set up so that all that they are given stays text."""

from __future__ import annotations

import jinja2

from . import markup


def environment_for(suffix: str) -> jinja2.Environment:
    is_html = suffix == "html"
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        finalize=markup.html_text if is_html else markup.markdown_text,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        autoescape=is_html,
    )
    environment.filters |= {
        "math": markup.mathml if is_html else markup.markdown_math,
        "words": markup.html_words,
        "block": markup.markdown_block,
    }
    return environment
