"""What the benchmarks of the services share: the servers, one product, and a model learned from the text."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

import numpy as np
import polars as pl

from benchmarks.topics import Topics
from facetwatch.config import Product, Settings
from facetwatch.config.settings import validate_settings
from facetwatch.documents import read_documents
from facetwatch.keywords import Learner, Model
from facetwatch.keywords.encoder import load_encoder
from facetwatch.store import Store
from facetwatch_services.kafka import Kafka, connect
from scripts.servers import KafkaServer, RedisServer

PRODUCT = Product(name="Pipit")


@dataclass(frozen=True)
class Deployment:
    config: dict[str, Any]  # For the environment of its services.
    settings: Settings
    kafka: Kafka
    store: Store

    def publish(self, records: Sequence[bytes]) -> None:
        with self.kafka.producer() as producer:
            producer.send(self.settings.kafka.topic("posts"), [b"%d" % n for n in range(len(records))], records)
            producer.flush()

    def is_caught_up(self) -> bool:
        return all((extent.committed or 0) == extent.end for extent in self.kafka.extents().values())


@dataclass(frozen=True)
class Rig:
    folder: Path
    kafka: KafkaServer
    redis: RedisServer

    @classmethod
    @contextmanager
    def start(cls, kafka_properties: Mapping[str, object] | None = None) -> Iterator[Self]:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="facetwatch-bench-")))
            kafka = stack.enter_context(KafkaServer(folder / "kafka", properties=kafka_properties))
            stack.callback(kafka.kill)
            yield cls(folder, kafka, stack.enter_context(RedisServer(folder / "redis")))

    @contextmanager
    def deploy(self, client: str, model: Model | None = None, **sections: object) -> Iterator[Deployment]:
        """New topics, and nothing in Redis but the model."""
        config = {
            "products": [{"name": PRODUCT.name}],
            "kafka": {"bootstrap_servers": self.kafka.address, "client": client, "topic_prefix": uuid4().hex},
            "redis": {"url": self.redis.url},
            "metrics": {"port": 0},
            **sections,
        }
        settings = validate_settings(config, "the benchmark")
        quickest = settings.kafka.model_copy(update={"client": "confluent"})
        with closing(Store.connect(settings.redis)) as store, connect(quickest) as kafka:
            store.keys.redis.flushall()
            if model:
                with store.keys.atomically({}) as step:
                    store.findings(PRODUCT.name).save_model(step, model)
            kafka.ensure_topics()
            yield Deployment(config, settings, kafka, store)
        Topics(self.kafka.address).delete(settings.kafka.topic("posts"))
        Topics(self.kafka.address).delete(settings.kafka.topic("tagged"))


def learn_model(texts: pl.Series) -> Model:
    learning = Settings().learning
    learner = Learner(load_encoder(learning.encoder_folder), learning)
    return learner.learn(texts.head(20_000), PRODUCT, read_documents(PRODUCT), None, np.random.default_rng(0))
