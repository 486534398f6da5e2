"""Every module here has a `router`, which the service includes."""
