"""Connecting Optimization and Regularization Paths."""
