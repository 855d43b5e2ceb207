"""The chains of a paper, each with what is in scope where it stands."""
