"""The faults. Each strikes while posts flow, checks what the services report meanwhile, and then undoes its cause."""

import signal
from collections.abc import Callable
from functools import partial
from random import Random

from benchmarks.chaos.system import System
from benchmarks.chaos.victim import ANALYST_STEPS, TAGGER_STEPS
from benchmarks.processes import Service

MOST_TAGGERS = 3

Fault = Callable[[System, Random], None]


def kill(role: str, step: str, system: System, rng: Random) -> None:
    _spring_trap(system, rng.choice(system.all(role)), step, signal.SIGKILL).kill()
    system.start(role)


def freeze_tagger(system: System, rng: Random) -> None:
    """It wakes with a batch in hand, after the group has given its partitions to others who have moved on."""
    if len(system.all("tagger")) == 1:
        system.start("tagger")
    frozen = _spring_trap(system, rng.choice(system.all("tagger")), rng.choice(TAGGER_STEPS), signal.SIGSTOP)
    system.send(200)
    system.wait_for_counts()
    _wake(system, frozen)


def add_tagger(system: System, rng: Random) -> None:
    system.start("tagger")
    if len(system.all("tagger")) > MOST_TAGGERS:
        _stop(system, system.all("tagger")[0])


def remove_tagger(system: System, rng: Random) -> None:
    if len(system.all("tagger")) == 1:
        system.start("tagger")
    _stop(system, rng.choice(system.all("tagger")))


def double_analyst(system: System, rng: Random) -> None:
    """The first freezes until the second has taken its lease, and wakes in mid-round. Then either one leaves."""
    (first,) = system.all("analyst")
    _spring_trap(system, first, rng.choice(ANALYST_STEPS), signal.SIGSTOP)
    second = system.start("analyst")
    system.wait("the second analyst to take over", lambda: "This analyst holds" in second.log.read_text())
    logged = len(first.log.read_text())
    _wake(system, first)
    system.wait("the first analyst to stand by", lambda: "Standing by" in first.log.read_text()[logged:])
    _stop(system, rng.choice([first, second]))


def restart_kafka(system: System, rng: Random) -> None:
    system.send(500)
    rng.choice([system.kafka.kill, system.kafka.stop])()
    system.wait_for_readiness(False, traffic=False)
    system.kafka.start()
    system.reconnect()


def restart_redis(system: System, rng: Random) -> None:
    system.send(500)
    rng.choice([system.redis.kill, system.redis.stop])()
    system.wait_for_readiness(False)
    system.redis.start()


def fill_redis(system: System, rng: Random) -> None:
    """Another tenant takes all the memory, and later lets it go."""
    redis = system.store.keys.redis
    limit = system.store.keys.read(lambda redis: redis.info("memory"))["used_memory"] + (8 << 20)
    redis.config_set("maxmemory", limit)
    redis.setrange("ballast", 32 << 20, b"x")
    system.wait_for_readiness(False)
    redis.delete("ballast")
    redis.config_set("maxmemory", 0)


def empty_redis(system: System, rng: Random) -> None:
    system.audit()  # The rebuild would wipe out any error that earlier faults have left in the counters.
    system.send(500)
    system.store.keys.redis.flushall()


def drop_offsets(system: System, rng: Random) -> None:
    """Retention takes records while no tagger runs. They are no part of the feed, so the counters can still match."""
    system.wait_for_counts()
    for tagger in system.all("tagger"):
        system.services.remove(tagger)
        tagger.stop()
    system.produce(rng.sample(system.sent, 200))
    system.topics.drop_records(system.posts_topic)
    system.start("tagger")
    system.wait_for_report("Kafka dropped offsets")


def recreate_topic(system: System, rng: Random) -> None:
    system.wait_for_counts()
    system.topics.delete(system.posts_topic)
    system.reconnect()
    system.wait_for_report("deleted and created again")


FAULTS: dict[str, Fault] = {
    **{f"kill a tagger: {step}": partial(kill, "tagger", step) for step in TAGGER_STEPS},
    "freeze a tagger until it is evicted": freeze_tagger,
    "add a tagger": add_tagger,
    "remove a tagger": remove_tagger,
    "kill the analyst": lambda system, rng: kill("analyst", rng.choice(ANALYST_STEPS), system, rng),
    "double the analyst": double_analyst,
    "restart Kafka": restart_kafka,
    "restart Redis": restart_redis,
    "fill Redis": fill_redis,
    "empty Redis": empty_redis,
}
# These come last, since they take away the records that an emptied Redis is rebuilt from.
LOSSES: dict[str, Fault] = {"drop offsets": drop_offsets, "recreate the topic": recreate_topic}


def schedule(count: int, rng: Random) -> list[tuple[str, Fault]]:
    """Every kind of fault comes once before any comes again."""
    shuffled = [each for _ in range(0, count, len(FAULTS)) for each in rng.sample(list(FAULTS.items()), len(FAULTS))]
    return [*shuffled[:count], *LOSSES.items()]


def _spring_trap(system: System, service: Service, step: str, number: signal.Signals) -> Service:
    system.services.remove(service)
    (draft := service.folder / "trap").write_text(str(number.value))
    trap = draft.rename(service.folder / step)
    system.wait(f"{service.folder.name} to reach the step '{step}'", lambda: not trap.exists())
    return service


def _wake(system: System, service: Service) -> None:
    service.send_signal(signal.SIGCONT)
    system.services.append(service)


def _stop(system: System, service: Service) -> None:
    system.services.remove(service)
    system.send(200)
    service.stop()
