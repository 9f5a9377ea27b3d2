"""Students' text in the log of GitHub Actions, which would obey a printed `::error::`."""

import os


def in_github_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def without_commands(text: str) -> str:
    """The text, with workflow commands switched off around it where there are any."""
    if not in_github_actions():
        return text
    token = os.urandom(16).hex()
    return f"::stop-commands::{token}\n{text}\n::{token}::"
