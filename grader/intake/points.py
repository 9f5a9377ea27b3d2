"""Numbers of points, as gradebooks write them in each language."""

import re

DECIMAL = re.compile(r"\d+(?:[.,]\d+)?")
GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[.,\s'’])\d{3}(?:(?P=mark)\d{3})*)"
    r"(?:(?!(?P=mark))[.,](?P<fraction>\d+))?"
)
"""With a mark between the thousands, and another before any decimals."""


def read_points(text: str, trimmed: bool = False) -> float | None:
    """The number in a cell, if it holds one.

    `1,000` is one point to three places, unless the platform writes its numbers `trimmed` of
    trailing zeros, as Blackboard and Brightspace do in their headings.
    """
    is_decimal = DECIMAL.fullmatch(text)
    if (grouped := GROUPED.fullmatch(text)) and (trimmed or not is_decimal):
        return float(f"{grouped['whole'].replace(grouped['mark'], '')}.{grouped['fraction'] or 0}")
    return float(text.replace(",", ".")) if is_decimal else None
