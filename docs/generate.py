"""Write the reference pages that come from the code.

python -m docs.generate
"""

from __future__ import annotations

from pathlib import Path

from docs.generators import phrase_book, trusted_facts

REFERENCE = Path(__file__).parent / "reference"
PAGES = {REFERENCE / "phrases.md": phrase_book.text, REFERENCE / "trusted-facts.md": trusted_facts.text}

if __name__ == "__main__":
    for path, text in PAGES.items():
        path.write_text(text(), encoding="utf-8")
