"""Reads as much of MLIR as examples and tests use, and runs it on the reference kernels."""

# C++ that may parse the custom form of an op.
PARSER_MARK = b"::parse("
