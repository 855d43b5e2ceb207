"""Checking a whole paper: its statements and its steps become jobs, and their outcomes findings."""
