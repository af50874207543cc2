"""One analyst at a time. Each tenure has its own token, and every write of the analyst's is fenced by it."""

from contextlib import AbstractContextManager, suppress
from uuid import uuid4

from redis.client import Pipeline

from facetwatch.errors import OutageError
from facetwatch.store.keyspace import Keyspace

LEASE_S = 15


class Lease:
    """Two keys: one that expires, and one that names the last holder. So renewing never disturbs a fenced write."""

    def __init__(self, keys: Keyspace) -> None:
        self._keys = keys
        self._lease_key, self._holder_key = keys.key("lease"), keys.key("lease-holder")
        self._token = uuid4().bytes

    def acquire(self) -> bool:
        if self._keys.read(lambda redis: redis.exists(self._lease_key)):
            return False
        with self._keys.atomically({self._lease_key: None}) as step:
            step.set(self._lease_key, self._token, ex=LEASE_S)
            step.set(self._holder_key, self._token)
        return True

    def fenced(self) -> AbstractContextManager[Pipeline]:
        """An atomic step that raises ConflictError if another analyst has taken over, or Redis was emptied."""
        return self._keys.atomically({self._holder_key: self._token})

    def renew(self) -> None:
        with self.fenced() as step:
            step.set(self._lease_key, self._token, ex=LEASE_S)

    def release(self) -> None:
        with suppress(OutageError), self.fenced() as step:
            step.delete(self._lease_key)
