"""The GitHub bot: from a webhook to a check and a review."""
