"""Redis, and the analyst whose lease it holds."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from redis import ResponseError

from facetwatch.config import Settings
from facetwatch.minutes import MINUTE_MS, now_ms
from facetwatch.store import Store
from facetwatch.store.connection import redis_errors
from facetwatch.store.keyspace import FORMAT
from facetwatch_services.doctor.finding import Finding, fault, ok, warning

NEARLY_FULL = 0.8
RECENT_MS = 5 * MINUTE_MS


def check_redis(settings: Settings) -> Iterator[Finding]:
    with closing(Store.connect(settings.redis)) as store:  # This refuses data of another format.
        yield ok("Redis", f'It answers, and "{settings.redis.key_prefix}" holds no format but ours, {FORMAT}.')
        with redis_errors():
            try:
                info: Any = store.keys.redis.info()
            except ResponseError:
                yield warning("Redis", "It refuses INFO. See for yourself that maxmemory-policy is noeviction.")
            else:
                yield from _server(info)
        yield from _analyst(store, settings)


def _server(info: dict[str, Any]) -> Iterator[Finding]:
    if info.get("role") == "slave":
        yield fault("Redis", "It is a replica, which takes no writes. Point redis.url at the primary.")

    used, limit, policy = info.get("used_memory", 0), info.get("maxmemory", 0), info.get("maxmemory_policy", "unknown")
    if policy == "noeviction":
        yield ok("Eviction", "Redis never drops keys.")
    else:
        message = f"Redis's policy is {policy}, so when full it may drop counts. Set maxmemory-policy to noeviction."
        yield (fault if limit else warning)("Eviction", message)

    if "err" in (info.get("aof_last_write_status"), info.get("rdb_last_bgsave_status")):
        yield fault("Persistence", "Redis could not save its data. Check its disk and its log.")
    elif info.get("aof_enabled"):
        yield ok("Persistence", "Redis keeps an append-only file.")
    else:
        yield warning("Persistence", "If Redis restarts, lost counts are rebuilt from Kafka. Set appendonly to yes.")

    usage = f"Redis uses {used / 2**20:,.0f} MiB" + (f" of {limit / 2**20:,.0f}." if limit else ", with no limit.")
    if limit and used > NEARLY_FULL * limit:
        yield (fault if used >= limit else warning)("Memory", f"{usage} Raise maxmemory, or lower retention_days.")
    else:
        yield ok("Memory", usage)


def _analyst(store: Store, settings: Settings) -> Iterator[Finding]:
    if store.keys.read(lambda redis: redis.exists(store.keys.key("lease"))):
        yield ok("Analyst", "One is at work.")
    elif any(now_ms() - progress.committed_ms < RECENT_MS for progress in store.partitions.progress().values()):
        yield fault("Analyst", "Posts are being counted, and nothing watches them. Start `facetwatch run analyst`.")
    else:
        yield warning("Analyst", "None is at work. Start `facetwatch run`.")
    for product in settings.products:
        if model := store.findings(product.name).model():
            yield ok("Model", f"{product.name} has {len(model.keywords):,} keywords.")
