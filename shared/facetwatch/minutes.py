"""Counters keep time in whole minutes since 1970."""

from datetime import UTC, datetime, timedelta

MINUTE_MS = 60_000
HOUR = 60
DAY = 24 * HOUR
LAST_MINUTE = (1 << 26) - 1  # In 2097.

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def to_minute(time: datetime) -> int:
    """A time with no zone is UTC."""
    return (time.replace(tzinfo=time.tzinfo or UTC) - _EPOCH) // timedelta(minutes=1)


def to_time(minute: float) -> datetime:
    return _EPOCH + timedelta(minutes=float(minute))


def hour_start(minute: int) -> int:
    return minute - minute % HOUR
