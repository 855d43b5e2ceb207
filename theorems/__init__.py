"""The catalogue: one package per source, one module per section."""
