"""Proofs about limits, integrals, series, extrema over the reals, and orders of growth."""
