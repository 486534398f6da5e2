"""One module for each command, named after it, with `configure(parser)` and `run(arguments)`."""
