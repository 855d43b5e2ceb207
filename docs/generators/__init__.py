"""The writers of the reference pages that come from the code. `docs/generate.py` runs them."""
