"""Applies fixes: first in memory, then as a patch or to the files on disk."""
