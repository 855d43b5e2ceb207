"""A regularization tour of optimization."""
