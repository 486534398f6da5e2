"""The life of each finding on a repository's default branch."""
