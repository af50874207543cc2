"""Reaching Redis, and telling an outage from a mistake."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from facetwatch.config.redis import RedisSettings
from facetwatch.errors import FacetwatchError, OutageError


def connect(settings: RedisSettings) -> redis.Redis:
    options: dict[str, Any] = {}
    if settings.password:
        options["password"] = settings.password.get_secret_value()
    url = settings.url.get_secret_value()
    if settings.ca_file:
        if not url.startswith("rediss://"):
            raise FacetwatchError("redis.ca_file is set, but redis.url does not ask for TLS. Start it with rediss://.")
        options["ssl_ca_certs"] = str(settings.ca_file)
    try:
        # No silent retries: after a lost reply, only the caller can tell whether its step was applied.
        return redis.Redis.from_url(
            url, socket_connect_timeout=5, socket_timeout=30, retry=Retry(NoBackoff(), 0), **options
        )
    except ValueError:
        raise FacetwatchError("redis.url is not a URL like redis://host:6379/0, or rediss:// for TLS.") from None


@contextmanager
def redis_errors() -> Iterator[None]:
    """Turn the client's errors into a decision: stop and fix the settings, or wait and retry."""
    try:
        yield
    except (redis.AuthenticationError, redis.exceptions.NoPermissionError) as error:
        raise FacetwatchError(f"Redis refused us ({error}). Check redis.url and redis.password.") from error
    except redis.RedisError as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise FacetwatchError(f"Redis's certificate is not trusted ({error}). Check redis.ca_file.") from error
        if "maxmemory" in str(error):
            raise OutageError(
                "Redis is full. Raise its maxmemory. Then a lower retention_days can free some."
            ) from error
        raise OutageError(
            f"Redis is not available ({str(error)[:200]}). Check redis.url, or start one with `make servers`."
        ) from error
