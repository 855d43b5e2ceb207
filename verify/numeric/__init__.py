"""Floats and mpmath: fast or independent, and trusted with no proof or refutation."""
