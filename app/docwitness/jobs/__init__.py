"""Runs the job of each stored delivery until it is done, on any number of workers."""
