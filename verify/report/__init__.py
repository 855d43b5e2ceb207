"""Results for people: the terminal, JSON, HTML and Markdown."""
