"""Small pieces of English that feedback shares."""

from collections.abc import Sequence

COUNTS = {2: "both", 3: "all three", 4: "all four", 5: "all five", 6: "all six"}


def listed(names: Sequence[str], joiner: str = "and") -> str:
    if len(names) > 5:
        names = [*names[:4], f"{len(names) - 4} more"]
    return f"{', '.join(names[:-1])} {joiner} {names[-1]}" if len(names) > 1 else "".join(names)


def said(names: Sequence[str], one: str, several: str) -> str:
    """The names with a verb that agrees: `beta0 is`, `beta0 and beta1 are`."""
    return f"{listed(names)} {one if len(names) == 1 else several}"


def sets(count: int) -> str:
    return f"{COUNTS.get(count, f'all {count}')} data sets"
