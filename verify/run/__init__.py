"""From claims to results: budgets, workers and records."""
