"""`make bench TEXT=posts.jsonl`: Kafka in to Kafka out, beside the peers. docs/performance.md has the method."""

import signal
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import msgspec
import numpy as np
import psutil
from rich.console import Console
from rich.table import Table

from benchmarks.peers.job import Job
from benchmarks.processes import FACETWATCH, ROOT, cpu_s, environment, wait_until
from benchmarks.rig import Rig, learn_model
from benchmarks.text import make_records, read_texts, text_parser
from benchmarks.topics import Topics
from facetwatch.config import Settings
from facetwatch.counts.counting import PAIR_WORDS
from facetwatch.keywords import Model
from facetwatch.text.stopwords import STOP_WORDS

POSTS_PER_SECOND = 1000  # In event time.


@dataclass(frozen=True)
class Contender:
    name: str
    client: str = "confluent"  # Ours.
    peer: str | None = None
    pairs: bool = True
    share: float = 1  # Of the posts. The slowest would take minutes over all of them.


OURS = [Contender("Facetwatch, kafka-python", "kafka-python"), Contender("Facetwatch, confluent")]
PEERS = [
    Contender("Plain", peer="plain", share=0.1),
    Contender("Plain, words only", peer="plain", pairs=False, share=0.1),
    Contender("Quix", peer="quix"),
    Contender("Quix, words only", peer="quix", pairs=False),
]


@dataclass(frozen=True)
class Track:
    rig: Rig
    model: Model
    peers_python: Path

    def race(self, contender: Contender, warm_up: list[bytes], records: list[bytes]) -> list[float]:
        """CPU microseconds for each post: in the contender, in Redis and in the broker."""
        warm_up, records = (part[: int(len(part) * contender.share)] for part in (warm_up, records))
        with self.rig.deploy(contender.client, self.model) as deployment, ExitStack() as stack:
            settings, folder = deployment.settings, self.rig.folder
            command = self._peer(contender, settings) if contender.peer else [*FACETWATCH, "run", "tagger"]
            log = stack.enter_context((folder / "contender.log").open("w+"))
            process = psutil.Popen(command, cwd=folder, env=environment(deployment.config), stdout=log, stderr=log)
            stack.callback(process.wait)
            stack.callback(process.kill)

            def finished() -> bool:
                if process.poll() is not None:
                    sys.exit(f"{contender.name} stopped:\n{Path(log.name).read_text()}")
                return deployment.is_caught_up()

            deployment.publish(warm_up)
            wait_until(f"{contender.name} to warm up", finished)
            process.send_signal(signal.SIGSTOP)  # It wakes to a backlog, and never waits for us.
            deployment.publish(records)
            payers = [process.pid, self.rig.redis.pid, self.rig.kafka.pid]
            before = np.array(list(map(cpu_s, payers)))
            process.send_signal(signal.SIGCONT)
            wait_until(f"{contender.name} to finish", finished)
            spent = np.array(list(map(cpu_s, payers))) - before
            if Topics(self.rig.kafka.address).size(settings.kafka.topic("tagged")) != len(warm_up) + len(records):
                sys.exit(f"{contender.name} did not tag each post once.")
        return list(spent / len(records) * 1e6)

    def _peer(self, contender: Contender, settings: Settings) -> list[str]:
        job = Job(
            kafka=self.rig.kafka.address,
            redis=self.rig.redis.url,
            group=settings.kafka.group,
            posts_topic=settings.kafka.topic("posts"),
            tagged_topic=settings.kafka.topic("tagged"),
            features={variant: keyword.term for keyword in self.model.keywords for variant in keyword.variants},
            stop_words=frozenset(STOP_WORDS),
            pair_words=PAIR_WORDS if contender.pairs else 0,
        )
        (path := self.rig.folder / "job.json").write_bytes(msgspec.json.encode(job))
        return [str(self.peers_python.absolute()), "-m", f"benchmarks.peers.{contender.peer}", str(path)]


def _report(rounds: dict[Contender, list[list[float]]]) -> None:
    paid = {contender: [own + redis for own, redis, _ in each] for contender, each in rounds.items()}
    costs = Table("CPU µs a post", "Process", "Redis", "Both (least–most)", "Posts per CPU s", "Broker", box=None)
    for contender, each in rounds.items():
        own, redis, broker = np.median(each, axis=0)
        both = f"{median(paid[contender]):.1f} ({min(paid[contender]):.1f}–{max(paid[contender]):.1f})"
        rate = f"{1e6 / median(paid[contender]):,.0f}"
        costs.add_row(contender.name, f"{own:.1f}", f"{redis:.1f}", both, rate, f"{broker:.1f}")
    peers = [peer for peer in PEERS if peer in paid]
    ratios = Table("Times as fast as", *(peer.name for peer in peers), box=None)
    for ours in filter(paid.__contains__, OURS):
        ratios.add_row(ours.name, *(f"{np.median(np.divide(paid[peer], paid[ours])):.1f}" for peer in peers))
    Console(width=120).print("", costs, "", ratios)


def main() -> None:
    parser = text_parser("speed")
    parser.add_argument("--posts", type=int, default=300_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", default=[""], help="run the contenders whose names hold one of these")
    parser.add_argument("--peers-python", type=Path, default=ROOT / ".venv/peers/bin/python")
    options = parser.parse_args()

    texts = read_texts(options.files)
    print(f"{len(texts):,} texts of {texts.str.len_chars().to_numpy().mean():.0f} characters on average.", flush=True)
    records = make_records(texts, 0, options.posts + options.posts // 10, POSTS_PER_SECOND)
    warm_up, records = records[: -options.posts], records[-options.posts :]

    chosen = [each for each in OURS + PEERS if any(part in each.name for part in options.only)]
    rounds: dict[Contender, list[list[float]]] = {contender: [] for contender in chosen}
    with Rig.start() as rig:
        track = Track(rig, learn_model(texts), options.peers_python)
        for contender in chosen * options.rounds:
            rounds[contender].append(spent := track.race(contender, warm_up, records))
            print(f"{contender.name}: {spent[0] + spent[1]:.1f} µs a post", flush=True)
    _report(rounds)


if __name__ == "__main__":
    main()
