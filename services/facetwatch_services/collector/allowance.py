"""A cap on the billed posts of a day, kept in Redis so that a restart does not renew it."""

import time
from collections.abc import Callable

import redis

from facetwatch.errors import OutageError
from facetwatch.store.connection import redis_errors
from facetwatch_services.collector.feed import DroppedError
from facetwatch_services.collector.metrics import ALLOWANCE_LEFT

_DAY_S = 86_400


class Allowance:
    def __init__(self, client: redis.Redis, key: str, daily_posts: int, clock: Callable[[], float] = time.time) -> None:
        self._client, self._key, self._daily_posts, self._clock = client, key, daily_posts, clock
        self._unrecorded = 0
        self._day, self._spent = 0, 0  # A floor, in case Redis is emptied.

    def spend(self, posts: int) -> None:
        self._unrecorded += posts

    def check(self) -> int:
        """Record what was spent and give what is left. Drops the feed if nothing is, or if Redis cannot say."""
        day, elapsed_s = divmod(int(self._clock()), _DAY_S)
        key = f"{self._key}:{day}"
        try:
            with redis_errors():
                step = self._client.pipeline()
                step.incrby(key, self._unrecorded)
                step.expire(key, 2 * _DAY_S)
                recorded, _ = step.execute()
        except OutageError as error:
            raise DroppedError("server", f"the daily cap cannot be checked: {error}") from error
        self._spent = max(recorded, self._unrecorded + (self._spent if day == self._day else 0))
        self._day, self._unrecorded = day, 0
        left = max(self._daily_posts - self._spent, 0)
        ALLOWANCE_LEFT.labels("x").set(left)
        if not left:
            reached = f"today's cap of {self._daily_posts:,} posts (collect.x.daily_posts) is reached until 00:00 UTC"
            raise DroppedError("daily_cap", reached, _DAY_S - elapsed_s)
        return left
