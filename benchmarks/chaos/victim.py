"""`facetwatch` with a trap at each step of its work, so that the product needs no hooks for faults.

A file in the working folder named for a step, and holding a signal's number, makes the process remove the file and
send itself the signal when it next comes to that step.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

TAGGER_STEPS = ("polled", "sent", "acknowledged", "inside the Redis step", "counted", "committed")
ANALYST_STEPS = ("detected", "sent", "acknowledged", "inside a compaction")
LEASE_S = 4  # Short, so that many takeovers fit in a run.


def _reach(step: str) -> None:
    if (trap := Path(step)).exists():
        number = int(trap.read_text())
        trap.unlink()
        os.kill(os.getpid(), number)


def _trap(owner: type, method: str, before: str | None = None, after: str | None = None) -> None:
    original: Callable[..., Any] = getattr(owner, method)

    def trapped(*args: Any, **kwargs: Any) -> Any:
        if before:
            _reach(before)
        result = original(*args, **kwargs)
        if after:
            _reach(after)
        return result

    setattr(owner, method, trapped)


def main() -> None:
    from facetwatch.store import lease

    lease.LEASE_S = LEASE_S

    from facetwatch.engine.analyst import Analyst
    from facetwatch.engine.tagger import Tagger
    from facetwatch.store.segments import Segments
    from facetwatch_services import cli
    from facetwatch_services.kafka.confluent import ConfluentConsumer, ConfluentProducer
    from facetwatch_services.kafka.kafka_python import PythonConsumer, PythonProducer

    for producer in (PythonProducer, ConfluentProducer):
        _trap(producer, "flush", before="sent", after="acknowledged")
    if "tagger" in sys.argv:
        _trap(Tagger, "tag", before="polled")
        _trap(Segments, "add", after="inside the Redis step")
        _trap(Tagger, "commit", after="counted")
        for consumer in (PythonConsumer, ConfluentConsumer):
            _trap(consumer, "commit", after="committed")
    else:
        _trap(Analyst, "detect", after="detected")
        _trap(Segments, "remove", after="inside a compaction")
    cli.main()


if __name__ == "__main__":
    main()
