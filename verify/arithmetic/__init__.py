"""One evaluator of terms, over floats, exact numbers and balls, and mpmath."""
