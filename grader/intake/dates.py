"""Dates and times, as instructors type them and platforms export them."""

import re
from datetime import datetime, time, timedelta, timezone

MONTH_NAMES = (
    "january jan januar jänner janvier enero gennaio janeiro januari",
    "february feb februar février febrero febbraio fevereiro februari",
    "march mar märz mars marzo março maart",
    "april apr avril abril aprile",
    "may mai mayo maggio maio mei",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet julio luglio julho",
    "august aug août agosto augustus",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember décembre diciembre dicembre dezembro",
)
MONTHS = {name: month for month, names in enumerate(MONTH_NAMES, 1) for name in names.split()}

CLOCK = re.compile(
    r"(?<![\d:])(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*(?:([ap])\.? ?m\b\.?)?"
    r"\s*(z|utc|gmt)?\s*(?:([+-])(\d\d?):?(\d\d)?)?\s*(?:uhr)?$"
)


def read_time(text: str, otherwise: time = time(23, 59, 59)) -> datetime:
    """A date with or without a time. A date alone gets the time `otherwise`.

    Raises ValueError with the cause.
    """
    date = re.sub(r"(?<![\d:])(\d\d?) ?([ap]m)\b", r"\1:00\2", text.strip().casefold())
    clock = CLOCK.search(date)
    date = date[: clock.start()] if clock else date
    numbers = re.findall(r"\d+", date)
    months = [MONTHS[word] for word in re.findall(r"[^\W\d]+", date) if word in MONTHS]
    lengths = [len(number) for number in numbers]
    try:
        if re.search("noon|night", date):
            raise ValueError("the hour should be in figures")
        if len(months) == 1 and sorted(lengths) in ([1, 4], [2, 4]):
            day, year = sorted(map(int, numbers))
            month = months[0]
        elif len(numbers) == 3 and lengths[0] == 4 and not months:
            year, month, day = map(int, numbers)
        elif len(numbers) == 3 and lengths[2] == 4 and not months:
            day, month, year = map(int, numbers)
            if "." not in date and day != month and max(day, month) <= 12:
                raise ValueError("the day and month could be either way round")
            day, month = (month, day) if month > 12 else (day, month)
        else:
            raise ValueError("it is not in a known form")
        if not clock:
            return datetime.combine(datetime(year, month, day), otherwise)
        hour, minute, second, half, utc, sign, hours, minutes = clock.groups("0")
        offset = timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if sign == "-" else 1)
        return datetime(
            *(year, month, day),
            int(hour) if half == "0" else int(hour) % 12 + 12 * (half == "p"),
            int(minute),
            int(second),
            tzinfo=None if utc == sign == "0" else timezone(offset),
        )
    except ValueError as error:
        raise ValueError(
            f"cannot read the time `{text}`: {error}. Write it like 2026-03-01 23:59 or "
            "2026-03-01 23:59 -05:00."
        ) from None
