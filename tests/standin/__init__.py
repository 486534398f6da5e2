"""A stand-in for GitHub on loopback, for the tests and the benchmarks."""
