"""The worst case of a claim about a method at fixed numbers. It is an estimate in floats, and decides nothing."""
