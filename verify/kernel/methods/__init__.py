"""Proofs about methods: each is a few polynomial identities between inner products and function values."""
