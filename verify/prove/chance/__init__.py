"""Proofs about means and probabilities: pointwise bounds, integrated."""
