"""Whether one step of a proof follows from its premises."""
