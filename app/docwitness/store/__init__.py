"""Runs, findings and their history, in SQLite or PostgreSQL."""
