"""Deadlines, extensions and what lateness costs."""

import math
import re
from datetime import datetime, timedelta, tzinfo

from msgspec import Struct, structs

from grader.errors import GraderError
from grader.result import Adjustment, Result


class Policy(Struct, frozen=True):
    deadline: datetime | None = None
    timezone: tzinfo | None = None
    """Of every time that names no offset."""
    penalty: float = 0
    """Percent of the full marks for each day begun."""
    cap: float = 100
    extensions: dict[str, datetime] = {}


def read_percent(text: str) -> float:
    """Raises ValueError with the cause. The sign is required, as 0.1 could be 10% or a tenth."""
    found = re.fullmatch(r"\s*(\d+(?:[.,]\d+)?)\s*%\s*", text)
    if not found or (percent := float(found[1].replace(",", "."))) > 100:
        raise ValueError(f"`{text}` should be a percentage from 0% to 100%, such as 10%")
    return percent


def read_zone(text: str) -> tzinfo:
    """Raises ValueError with the cause."""
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(text)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"`{text}` is not a time zone, such as Europe/Paris or UTC") from None


def days_late(
    policy: Policy, submitted: datetime | None, marked_late: bool, extension: datetime | None
) -> int:
    """Days begun since the student's deadline. A late mark with no time counts as one."""
    deadline = extension or policy.deadline
    if not (submitted and deadline):
        return int(marked_late and not extension)
    zone = policy.timezone or deadline.tzinfo or (policy.deadline or deadline).tzinfo
    if submitted.tzinfo and not zone:
        raise GraderError(
            f"the deadline {deadline:%Y-%m-%d %H:%M} needs a time zone to be compared with the "
            "download's times. Give --timezone, or `timezone` in the assignment."
        )
    if (deadline.minute, deadline.second) == (59, 0):
        deadline = deadline.replace(second=59)  # 23:59 means the whole of that minute
    submitted, deadline = (t.replace(tzinfo=t.tzinfo or zone) for t in (submitted, deadline))
    return max(0, math.ceil((submitted.replace(microsecond=0) - deadline) / timedelta(days=1)))


def penalised(result: Result, policy: Policy, days: int) -> Result:
    percent = min(days * policy.penalty, policy.cap)
    if not (percent and result.score):
        return result
    lost = round(min(result.score, result.max_score * percent / 100), 4)
    reason = f"{days} day{'s' * (days > 1)} late: {percent:g}% of the full marks"
    return structs.replace(
        result,
        score=round(result.score - lost, 4),
        adjustments=(*result.adjustments, Adjustment(reason, -lost)),
    )
