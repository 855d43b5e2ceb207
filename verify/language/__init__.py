"""Claims, and the terms that they are made of."""
