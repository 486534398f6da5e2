"""Runs checks over snapshots, and remembers what each result depends on."""
