"""Single edits: repairs for false claims, and slack in true ones."""
