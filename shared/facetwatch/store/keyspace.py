"""The names of our keys, and plain typed access to them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from redis import Redis, WatchError
from redis.client import Pipeline

from facetwatch.errors import FacetwatchError, OutageError
from facetwatch.store.connection import redis_errors

FORMAT = 1


class ConflictError(OutageError):
    """Retry from what Redis now holds: another process got there first, or Redis lost what we had written."""


class Keyspace:
    def __init__(self, redis: Redis, prefix: str) -> None:
        self.redis = redis
        self._prefix = f"{{{prefix}}}"  # One hash tag, since atomic steps span keys.

    def key(self, *parts: str | int) -> str:
        return ":".join([self._prefix, *map(str, parts)])

    def read(self, command: Callable[[Redis], Any]) -> Any:
        with redis_errors():
            return command(self.redis)

    def check_format(self) -> None:
        stored = self.read(lambda redis: redis.get(self.key("format")))
        if stored is not None and int(stored) != FORMAT:
            raise FacetwatchError(
                f"The stored data has format {int(stored)}, and this release reads format {FORMAT}. "
                "Upgrade Facetwatch, or choose another redis.key_prefix."
            )

    def check_writable(self) -> None:
        self.read(lambda redis: redis.set(self.key("format"), FORMAT))

    @contextmanager
    def atomically(self, expected: dict[str, bytes | None]) -> Iterator[Pipeline]:
        """Apply the queued commands all together, and only if these keys hold the expected values."""
        with redis_errors(), self.redis.pipeline() as step:
            try:
                if expected:
                    step.watch(*expected)  # type: ignore[no-untyped-call]
                    if step.mget(list(expected)) != list(expected.values()):
                        raise WatchError
                step.multi()
                step.set(self.key("format"), FORMAT)
                yield step
                step.execute()
            except WatchError as error:
                raise ConflictError(f"{', '.join(expected)} changed in Redis; resuming from what it holds.") from error
