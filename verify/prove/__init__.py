"""Untrusted: propose certificates."""
