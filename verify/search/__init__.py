"""Untrusted: propose instances at which a statement may fail."""
