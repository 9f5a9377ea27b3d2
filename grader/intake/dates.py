"""Dates and times, as instructors type them and platforms export them."""

import re
from datetime import datetime, time, timedelta, timezone

from grader.intake.languages import half_of_day, is_under_a_day, months_named, words

CLOCK = re.compile(
    r"(?<![\d:])(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*(?:([ap])\.? ?m\b\.?)?"
    r"\s*(z|utc|gmt)?\s*(?:([+-])(\d\d?):?(\d\d)?)?\s*(?:uhr)?$"
)
OTHER_CLOCK = re.compile(r"^(\D*\d+\D+\d.*\s\d\d?)(?:\.| ?h ?)(\d\d(?: ?[ap]m)?)$")
"""`23.59` or `23 h 59`, where a day and a year come first, so that it is no part of the date."""


def read_time(text: str, otherwise: time = time(23, 59, 59)) -> datetime:
    """A date with or without a time. A date alone gets the time `otherwise`.

    Raises ValueError with the cause.
    """
    date = re.sub(r"(?<![\d:.])(\d\d?) ?([ap]m)\b", r"\1:00\2", text.strip().casefold())
    date = OTHER_CLOCK.sub(r"\1:\2", date)
    clock = CLOCK.search(date)
    date = date[: clock.start()] if clock else date
    numbers = re.findall(r"\d+", date)
    months = months_named(date) if len(numbers) == 2 else set()
    lengths = [len(number) for number in numbers]
    try:
        if re.search("noon|night", date):
            raise ValueError("the hour should be in figures")
        if len(months) > 1:
            raise ValueError("the month's name means different months in different languages")
        if months and sorted(lengths) in ([1, 4], [2, 4]):
            day, year = sorted(map(int, numbers))
            month = min(months)
        elif len(numbers) == 3 and lengths[0] == 4 and not _names_a_month(date):
            year, month, day = map(int, numbers)
        elif len(numbers) == 3 and lengths[2] == 4 and not _names_a_month(date):
            day, month, year = map(int, numbers)
            if "." not in date and day != month and max(day, month) <= 12:
                raise ValueError("the day and month could be either way round")
            day, month = (month, day) if month > 12 else (day, month)
        else:
            raise ValueError("it is not in a known form")
        if not clock:
            return datetime.combine(datetime(year, month, day), otherwise)
        hour, minute, second, half, utc, sign, hours, minutes = clock.groups("0")
        half = half_of_day(date) if half == "0" else half
        offset = timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if sign == "-" else 1)
        return datetime(
            *(year, month, day),
            int(hour) % 12 + 12 * (half == "p") if half else int(hour),
            int(minute),
            int(second),
            tzinfo=None if utc == sign == "0" else timezone(offset),
        )
    except ValueError as error:
        raise ValueError(
            f"cannot read the time `{text}`: {error}. Write it like 2026-03-01 23:59 or "
            "2026-03-01 23:59 -05:00."
        ) from None


def _names_a_month(date: str) -> bool:
    """As in `2026 March 1 9`, whose third number is no part of the date."""
    return any(len(word) > 2 for word in words(date)) and bool(months_named(date))


def most_days_begun(span: str) -> int:
    """An upper bound for a span such as `2 days 9 hours`, in any language. 0 if there is none."""
    found = re.search(r"(\d{1,6})(\D*)", span)
    if not (found and (unit := words(found[2]))):
        return 0  # A number with no unit, as in a group's name, is no span.
    return 1 if is_under_a_day(unit[0]) else int(found[1]) + 1
