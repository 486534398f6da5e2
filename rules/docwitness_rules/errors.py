"""The errors that a user can cause."""


class InputError(ValueError):
    """The input or the call is wrong. The message is one line that names the cause."""


class UnreadableError(Exception):
    """A file's content cannot be had now. It is reported as skipped, and nothing is cached."""

    @classmethod
    def too_large(cls, most: int) -> "UnreadableError":
        return cls(f"it is larger than {most} bytes (DOCWITNESS_MAX_FILE_BYTES)")


class TooLargeError(InputError):
    """The input is past a stated limit."""
