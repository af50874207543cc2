"""Counters keep time in whole minutes since 1970."""

import time
from datetime import UTC, date, datetime, timedelta

from facetwatch.errors import FacetwatchError

MINUTE_MS = 60_000
HOUR = 60
DAY = 24 * HOUR
LAST_MINUTE = (1 << 26) - 1  # In 2097.

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def parse_time(at: date | str) -> datetime:
    """A time that a user has given."""
    try:
        return datetime.fromisoformat(str(at))
    except ValueError:
        raise FacetwatchError(f"{at!r} is not a time like 2025-03-05 or 2025-03-05T18:30.") from None


def to_minute(at: datetime) -> int:
    """A time with no zone is UTC."""
    return (at.replace(tzinfo=at.tzinfo or UTC) - _EPOCH) // timedelta(minutes=1)


def to_time(minute: float) -> datetime:
    return _EPOCH + timedelta(minutes=float(minute))


def hour_start(minute: int) -> int:
    return minute - minute % HOUR
