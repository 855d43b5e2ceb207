"""LaTeX, TOML and Python files become claims."""
