"""The search for an invariant and its multipliers. It is untrusted: `kernel.methods` checks what it finds."""
