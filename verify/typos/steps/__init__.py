"""Slips in the steps of a proof."""
