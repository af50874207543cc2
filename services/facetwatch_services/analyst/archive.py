"""Models, incidents and the analyst's place go to compacted topics, and come back from there."""

import logging

import msgspec

from facetwatch.config import Product
from facetwatch.engine.analyst import MOST_INCIDENTS
from facetwatch.keywords import Model
from facetwatch.minutes import to_minute
from facetwatch.records import Incident
from facetwatch.store import Store
from facetwatch.store.findings import Checkpoint
from facetwatch.store.lease import Lease
from facetwatch_services.kafka import Kafka, Producer

log = logging.getLogger(__name__)


class Archive:
    def __init__(self, store: Store, lease: Lease, kafka: Kafka, producer: Producer) -> None:
        self._store, self._lease, self._kafka, self._producer = store, lease, kafka, producer
        self._incidents, self._models = kafka.settings.topic("incidents"), kafka.settings.topic("models")
        self._published: dict[bytes, object] = {}

    def publish(self, product: Product) -> None:
        """Incidents go first, so that the checkpoint on the topic never passes one that is not there."""
        findings = self._store.findings(product.name)
        incidents, model, checkpoint = findings.unsent("topic"), findings.model(), findings.checkpoint()
        with self._lease.fenced():
            pass  # Had Redis just been emptied, we would be about to publish a blank over what restores it.
        if incidents:
            keys = [incident.id.encode() for incident in incidents]
            self._producer.send(self._incidents, keys, list(map(msgspec.json.encode, incidents)))
            self._producer.flush()
            with self._lease.fenced() as step:
                findings.mark_sent(step, "topic", incidents)
        if model and self._published.get(key := _key("model", product)) != model.id:
            self._publish(key, model.id, model.to_bytes())
        if self._published.get(key := _key("checkpoint", product), Checkpoint()) != checkpoint:
            self._publish(key, checkpoint, msgspec.json.encode(checkpoint))

    def restore(self, products: tuple[Product, ...]) -> None:
        """Put back whatever Redis has lost, so that no incident is raised twice."""
        stored = self._kafka.read_all(self._models)
        incidents = [msgspec.json.decode(v, type=Incident) for v in self._kafka.read_all(self._incidents).values()]
        for product in products:
            self._restore(product, stored, [each for each in incidents if each.product == product.name])

    def _restore(self, product: Product, stored: dict[bytes, bytes], archived: list[Incident]) -> None:
        findings = self._store.findings(product.name)
        held = {incident.id: incident.updated_at for incident in findings.incidents()}
        lost = [each for each in archived[-MOST_INCIDENTS:] if each.id not in held or held[each.id] < each.updated_at]
        checkpoint, model = findings.checkpoint(), stored.get(_key("model", product))
        published = msgspec.json.decode(stored.get(_key("checkpoint", product), b"{}"), type=Checkpoint)
        ends = [checkpoint.detected_until, published.detected_until, *(to_minute(each.updated_at) for each in lost)]
        with self._lease.fenced() as step:
            if model and not findings.model():
                log.warning("%s: Redis has no model. Restoring it from %s.", product.name, self._models)
                findings.save_model(step, Model.from_bytes(model))
                checkpoint = published
            until = max(filter(None, ends), default=None)
            findings.save_checkpoint(step, msgspec.structs.replace(checkpoint, detected_until=until))
            findings.save_incidents(step, lost, outboxes=[])
            # An alert that may still be firing has to be resolved.
            findings.save_incidents(step, [each for each in lost if each.id in held], ["alerts"])

    def _publish(self, key: bytes, version: object, value: bytes) -> None:
        self._producer.send(self._models, [key], [value])
        self._producer.flush()
        self._published[key] = version


def _key(kind: str, product: Product) -> bytes:
    return f"{kind}:{product.name}".encode()
