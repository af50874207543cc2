"""One chaos run: the feed through a system under faults, and then through one that is left alone."""

import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random

from benchmarks.chaos.faults import Fault, schedule
from benchmarks.chaos.feed import generate_records
from benchmarks.chaos.system import System
from benchmarks.chaos.verdict import Check, Outcome, judge
from scripts.servers import KafkaServer, RedisServer


def run(folder: Path, seed: int, posts: int, faults: int, client: str) -> list[Check]:
    """The seed fixes the feed and the faults. How they fall among the batches is up to the machine."""
    rng = Random(seed)
    records = generate_records(posts, rng)
    with KafkaServer(folder / "kafka") as kafka, RedisServer(folder / "redis") as redis, ExitStack() as stack:
        stack.callback(kafka.kill)
        with closing(System("shaken", folder, kafka, redis, client, records)) as system:
            _shake(system, len(records), schedule(faults, rng), rng)
            shaken, sent = Outcome.of(system), system.sent
        with closing(System("calm", folder, kafka, redis, client, sent)) as system:
            system.start("tagger")
            system.start("analyst")
            for audit in shaken.audits:
                system.send(audit.records - len(system.sent))
                system.audit()
            return list(judge(shaken, Outcome.of(system)))


def _shake(system: System, records: int, faults: Sequence[tuple[str, Fault]], rng: Random) -> None:
    for role in ("tagger", "tagger", "analyst"):
        system.start(role)
    for number, (name, fault) in enumerate(faults, 1):
        system.goal, began = records * number // (len(faults) + 1), time.monotonic()
        fault(system, rng)
        system.wait_for_readiness(True)
        system.send(system.goal - len(system.sent))
        print(f"{number:3} {name:40} {time.monotonic() - began:5.1f} s {len(system.sent):9,} records", flush=True)
    system.send(records - len(system.sent))
    system.audit()
