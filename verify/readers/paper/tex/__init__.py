"""LaTeX sources, read as TeX would read them, without running TeX."""
