"""What must hold for the oldest Python that is supported, whichever one runs the tests."""

import re
from pathlib import Path

import grader

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")


def test_no_pattern_repeats_a_group_possessively():
    """Before 3.11.5, as in Debian 12, `(?:ab?c)*+` matches wrongly. `(?>(?:ab?c)*)` does not."""
    package = Path(grader.__file__).parent
    found = [
        f"{path.relative_to(package)}:{number}"
        for path in sorted(package.rglob("*.py"))
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
        if POSSESSIVE_GROUP.search(line)
    ]
    assert found == []
