"""The search for the certificate of a step."""
