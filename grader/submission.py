"""What one student handed in for one exercise, as plain data."""

from msgspec import Struct


class Submission(Struct, frozen=True):
    student: str
    source: bytes
    """The script as saved. Python decodes it, so a BOM or a coding line works as usual."""
    file: str = "solution.py"
    """The name that reports show."""
    modules: dict[str, bytes] = {}
    """The student's own modules, by path relative to the script, such as `stats/fit.py`."""
