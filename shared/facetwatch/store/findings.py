"""What the analyst has made of one product: its model, incidents and faceted models."""

from collections.abc import Iterable, Sequence
from typing import Literal, TypeVar, get_args

import msgspec
from redis.client import Pipeline

from facetwatch.keywords import Model
from facetwatch.records import FacetModel, Incident, Indicator, KeywordChange
from facetwatch.store.keyspace import Keyspace
from facetwatch.store.tombstones import Tombstones

MOST_CHANGES = 200
Outbox = Literal["topic", "alerts"]
T = TypeVar("T")


class Checkpoint(msgspec.Struct, frozen=True, kw_only=True):
    """How far the analyst has come. Minutes are event time."""

    detected_until: int | None = None
    learned_at: int | None = None
    learned_ms: int | None = None  # By the wall clock.
    learned_from_posts: int = 0
    counted_posts: int = 0  # In the window at that time.
    learned_with: str = ""  # A hash of the product's settings and documents.
    checked_ms: int | None = None  # When the model was last found to be current, by the wall clock.


class Findings:
    """Reads hide the words of deleted posts. Writes are queued on a step that the analyst's lease fences."""

    def __init__(self, keys: Keyspace, product: str, tombstones: Tombstones) -> None:
        self._keys = keys
        self._product = product
        self._tombstones = tombstones
        self._model: Model | None = None

    def checkpoint(self) -> Checkpoint:
        return self._get("checkpoint", Checkpoint) or Checkpoint()

    def model(self) -> Model | None:
        """Fetched only when it has changed."""
        model_id = self._keys.read(lambda redis: redis.get(self._key("model-id")))
        if model_id is None:
            return None
        if self._model is None or self._model.id != model_id.decode():
            stored = self._keys.read(lambda redis: redis.get(self._key("model")))
            self._model = stored and Model.from_bytes(stored)
        return self._model

    def changes(self) -> list[KeywordChange]:
        """Newest first."""
        return self._get("changes", list[KeywordChange]) or []

    def facets(self) -> list[FacetModel]:
        models = self._get("facets", list[FacetModel]) or []
        return [msgspec.structs.replace(model, indicators=self._live(model.indicators)) for model in models]

    def incidents(self) -> list[Incident]:
        """Oldest first."""
        return list(map(self._without_deleted, self._stored_incidents()))

    def unsent(self, outbox: Outbox) -> list[Incident]:
        """The incidents that have changed since they were last delivered there."""
        ids = self._keys.read(lambda redis: redis.smembers(self._key(f"unsent-{outbox}")))
        return [incident for incident in self.incidents() if incident.id.encode() in ids] if ids else []

    def save_checkpoint(self, step: Pipeline, checkpoint: Checkpoint) -> None:
        step.set(self._key("checkpoint"), msgspec.json.encode(checkpoint))

    def save_model(self, step: Pipeline, model: Model, changes: Sequence[KeywordChange] = ()) -> None:
        step.mset({self._key("model"): model.to_bytes(), self._key("model-id"): model.id})
        step.set(self._key("changes"), msgspec.json.encode([*changes, *self.changes()][:MOST_CHANGES]))

    def save_facets(self, step: Pipeline, models: Sequence[FacetModel]) -> None:
        step.set(self._key("facets"), msgspec.json.encode(models))

    def save_incidents(
        self, step: Pipeline, incidents: Iterable[Incident], outboxes: Sequence[Outbox] = get_args(Outbox)
    ) -> None:
        for incident in incidents:
            step.hset(self._key("incidents"), incident.id, msgspec.json.encode(incident))
            for outbox in outboxes:
                step.sadd(self._key(f"unsent-{outbox}"), incident.id)

    def mark_sent(self, step: Pipeline, outbox: Outbox, incidents: Iterable[Incident]) -> None:
        for incident in incidents:
            step.srem(self._key(f"unsent-{outbox}"), incident.id)

    def forget(self, step: Pipeline, incidents: Sequence[Incident]) -> None:
        for incident in incidents:
            step.hdel(self._key("incidents"), incident.id)
        for outbox in get_args(Outbox):
            self.mark_sent(step, outbox, incidents)

    def purge_deleted(self, step: Pipeline) -> None:
        """Store what reads already show, and send the mended incidents over their old records on the topic."""
        self.save_facets(step, self.facets())
        stored = self._stored_incidents()
        self.save_incidents(step, [new for old in stored if (new := self._without_deleted(old)) != old], ["topic"])

    def _stored_incidents(self) -> list[Incident]:
        stored = self._keys.read(lambda redis: redis.hvals(self._key("incidents")))
        incidents = (msgspec.json.decode(value, type=Incident) for value in stored)
        return sorted(incidents, key=lambda incident: (incident.detected_at, incident.id))

    def _without_deleted(self, incident: Incident) -> Incident:
        gone = self._tombstones.among([example.id for example in incident.examples])
        examples = [example for example in incident.examples if example.id not in gone]
        return msgspec.structs.replace(incident, examples=examples, facets=self._live(incident.facets))

    def _live(self, indicators: list[Indicator]) -> list[Indicator]:
        gone = self._tombstones.among([quote.id for indicator in indicators for quote in indicator.sentences])
        return [
            msgspec.structs.replace(indicator, sentences=[q for q in indicator.sentences if q.id not in gone])
            for indicator in indicators
        ]

    def _get(self, name: str, kind: type[T]) -> T | None:
        stored = self._keys.read(lambda redis: redis.get(self._key(name)))
        return None if stored is None else msgspec.json.decode(stored, type=kind)

    def _key(self, name: str) -> str:
        return self._keys.key(name, self._product)
