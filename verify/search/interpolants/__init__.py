"""Counterexamples from the worst case over a whole class. Each is an explicit member, which the kernel judges."""
