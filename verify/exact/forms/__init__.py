"""Normal forms of loose expressions: polynomials in whatever algebra cannot open."""
