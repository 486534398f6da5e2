"""How an attempt at a job can end early. An `InputError` fails the job for good."""


class TransientError(Exception):
    """The job is tried again, after a pause that doubles each time."""


class RateLimitedError(Exception):
    """The job is tried again when the limit lifts, however often that takes."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"waiting {seconds:.0f} s for GitHub's rate limit")
        self.seconds = seconds


class TakenOverError(Exception):
    """The job belongs to another attempt now, so this one must change nothing more."""
