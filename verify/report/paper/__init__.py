"""The findings of a paper: in the terminal, as annotations, and as pages."""
