"""Recheck a results file from the file alone, with no search. Each word is rebuilt, or is named as taken on trust."""
