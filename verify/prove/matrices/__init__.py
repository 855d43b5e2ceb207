"""Tactics for goals about matrices. Each ends in a goal about numbers."""
