"""`make bench-delay TEXT=posts.jsonl`: how long a post waits for its tag when the feed is slow."""

import time
from collections.abc import Sequence
from contextlib import closing
from random import Random

import msgspec
import numpy as np
from confluent_kafka import OFFSET_BEGINNING, Consumer, TopicPartition

from benchmarks.processes import Service, cpu_s, wait_until
from benchmarks.rig import Deployment, Rig, learn_model
from benchmarks.text import make_records, read_texts, text_parser

WARM_UP_POSTS = 10


def delays_s(deployment: Deployment, records: Sequence[bytes], per_second: float) -> list[float]:
    """From just before each post is sent until a consumer of the tagged topic has it."""
    kafka, rng = deployment.settings.kafka, Random(0)
    sent_at: dict[str, float] = {}
    delays: dict[str, float] = {}
    listening = {"bootstrap.servers": kafka.bootstrap_servers, "group.id": "onlooker", "enable.auto.commit": False}
    with closing(Consumer(listening)) as consumer, deployment.kafka.producer() as producer:
        consumer.assign([TopicPartition(kafka.topic("tagged"), n, OFFSET_BEGINNING) for n in range(kafka.partitions)])

        def listen(seconds: float) -> None:
            until = time.monotonic() + seconds
            while (left := until - time.monotonic()) > 0:
                if (message := consumer.poll(left)) and (post_id := _id(message.value() or b"")) in sent_at:
                    delays.setdefault(post_id, time.monotonic() - sent_at[post_id])

        for record in records:
            sent_at[_id(record)] = time.monotonic()
            producer.send(kafka.topic("posts"), [record], [record])
            producer.flush()
            listen(rng.expovariate(per_second))
        wait_until("the last tags", lambda: len(delays) == len(records), lambda: listen(5))
    return list(delays.values())


def _id(record: bytes) -> str:
    return str(msgspec.json.decode(record)["id"])


def main() -> None:
    parser = text_parser("delay")
    parser.add_argument("--posts", type=int, default=300)
    parser.add_argument("--per-second", type=float, default=5)
    options = parser.parse_args()

    texts = read_texts(options.files)
    model, records = learn_model(texts), make_records(texts, 0, WARM_UP_POSTS + options.posts, options.per_second)
    with Rig.start() as rig:
        for client in ("kafka-python", "confluent"):
            with rig.deploy(client, model) as deployment, Service("tagger", rig.folder, deployment.config) as tagger:
                deployment.publish(records[:WARM_UP_POSTS])
                wait_until("the tagger to warm up", deployment.is_caught_up)
                began, spent = time.monotonic(), cpu_s(tagger.pid)
                delays = delays_s(deployment, records[WARM_UP_POSTS:], options.per_second)
                share = (cpu_s(tagger.pid) - spent) / (time.monotonic() - began)
            half, most, worst = np.percentile(delays, [50, 99, 100]) * 1000
            print(f"{client}: median {half:.0f} ms, 99% {most:.0f} ms, worst {worst:.0f} ms; {share:.1%} of a core")


if __name__ == "__main__":
    main()
