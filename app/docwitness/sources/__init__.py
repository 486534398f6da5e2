"""Patches, commits and folders, turned into snapshots and changes."""
