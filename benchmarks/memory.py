"""`make bench-memory TEXT=posts.jsonl`: memory over a long feed in which every post brings a new word."""

import polars as pl
import psutil

from benchmarks.processes import Service, cpu_s, wait_until
from benchmarks.rig import PRODUCT, Deployment, Rig
from benchmarks.text import make_records, read_texts, text_parser
from facetwatch.minutes import DAY, MINUTE_MS

STEP_POSTS, ROWS = 50_000, 10
# The broker keeps a few steps of each partition, and not the gigabytes of the whole run.
SHORT_RETENTION = {
    "log.retention.bytes": 32 << 20,
    "log.segment.bytes": 16 << 20,
    "log.retention.check.interval.ms": 5000,
}


def feed(deployment: Deployment, texts: pl.Series, first: int, per_second: float) -> None:
    """Send one step, and wait until it is counted and the last is examined: a backlog would be measured too."""
    store = deployment.store
    minute = max((each.latest_ms or 0 for each in store.partitions.progress().values()), default=0) // MINUTE_MS
    deployment.publish(make_records(texts, first, STEP_POSTS, per_second, growing=True))
    wait_until("the tagger", deployment.is_caught_up)
    wait_until("the analyst", lambda: (store.findings(PRODUCT.name).checkpoint().detected_until or 0) >= minute)


def main() -> None:
    parser = text_parser("memory")
    parser.add_argument("--posts", type=int, default=10_000_000)
    parser.add_argument("--per-second", type=float, default=10, help="in event time")
    parser.add_argument("--retention-days", type=int, default=7)
    options = parser.parse_args()

    texts, steps = read_texts(options.files), options.posts // STEP_POSTS
    sections = {"retention_days": options.retention_days, "learning": {"every_minutes": DAY}}
    with (
        Rig.start(SHORT_RETENTION) as rig,
        rig.deploy("confluent", None, **sections) as deployment,
        Service("tagger", rig.folder / "tagger", deployment.config) as tagger,
        Service("analyst", rig.folder / "analyst", deployment.config) as analyst,
    ):
        print("The most MB in use after any step since the last row, and CPU seconds so far.")
        print(f"{'posts':>12} {'days':>6} {'Redis':>8} {'tagger':>8} {'analyst':>8} {'tagger s':>9} {'analyst s':>9}")
        readings = []
        for step in range(1, steps + 1):
            feed(deployment, texts, (step - 1) * STEP_POSTS, options.per_second)
            in_redis = deployment.store.keys.read(lambda redis: redis.info("memory"))["used_memory"]
            readings.append([in_redis, *(psutil.Process(each.pid).memory_info().rss for each in (tagger, analyst))])
            if step * ROWS % steps < ROWS:
                posts, most = step * STEP_POSTS, (f"{max(column) / 1e6:8.0f}" for column in zip(*readings, strict=True))
                spent = (f"{cpu_s(each.pid):9.0f}" for each in (tagger, analyst))
                print(f"{posts:12,} {posts / options.per_second / 60 / DAY:6.1f}", *most, *spent, flush=True)
                readings.clear()


if __name__ == "__main__":
    main()
