"""The parts of `python benchmarks speed`."""
