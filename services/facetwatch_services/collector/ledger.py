"""What a collector remembers in Redis: its place in the feed, and the latest posts that it took.

    <key>:cursor  the feed's own cursor
    <key>:names   entries, in lexical order, so that a prefix finds one post or all of an account's
    <key>:ages    the same entries, by when they were taken, so that the oldest can be forgotten

An entry is the feed's name for a post, a line break, and the post's id.
"""

import time
from collections.abc import Collection, Sequence
from typing import Any

import redis

from facetwatch.config.redis import RedisSettings

_VERSION = 1


def key_for(settings: RedisSettings, source: str) -> str:
    return f"{settings.key_prefix}:collector:{_VERSION}:{{{source}}}"


def entry(name: str, post_id: str) -> str:
    return f"{' '.join(name.split())}\n{post_id}"


def id_in(entry: str) -> str:
    return entry.partition("\n")[2]


class Ledger:
    def __init__(self, client: redis.Redis, key: str, remembered_posts: int) -> None:
        self._client: Any = client
        self._cursor, self._names, self._ages = f"{key}:cursor", f"{key}:names", f"{key}:ages"
        self._remembered_posts = remembered_posts

    def cursor(self) -> str | None:
        saved: bytes | None = self._client.get(self._cursor)
        return saved.decode() if saved else None

    def holds(self, entries: Sequence[str]) -> list[bool]:
        return [age is not None for age in self._client.zmscore(self._ages, entries)] if entries else []

    def starting_with(self, prefixes: Collection[str]) -> set[str]:
        lookups = self._client.pipeline(transaction=False)
        for prefix in map(str.encode, prefixes):
            lookups.zrangebylex(self._names, b"[" + prefix, b"(" + prefix + b"\xff")
        return {found.decode() for entries in lookups.execute() for found in entries}

    def save(self, cursor: str | None, taken: Collection[str], gone: Collection[str]) -> None:
        """Move the cursor and the entries together."""
        kept = max(self._remembered_posts - len(taken), 0)
        oldest = self._client.zrange(self._ages, 0, -kept - 1) if taken else []
        step = self._client.pipeline()
        if cursor:
            step.set(self._cursor, cursor)
        if taken:
            step.zadd(self._names, dict.fromkeys(taken, 0)).zadd(self._ages, dict.fromkeys(taken, time.time()))
        if dropped := [*gone, *oldest]:
            step.zrem(self._names, *dropped).zrem(self._ages, *dropped)
        step.execute()
