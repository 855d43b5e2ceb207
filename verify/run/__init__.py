"""From claims to results: budgets, workers, records and replay."""
