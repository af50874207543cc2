"""Kafka as the services see it: batches of bytes, and two kinds of error.

Any call may raise OutageError, after which the caller closes its clients and connects again, or FacetwatchError,
which waiting cannot fix. Records move through kafka-python or confluent-kafka, as `kafka.client` says. Everything
that happens rarely (topics, offsets, finding out why a connection fails) goes through kafka-python with either.
"""

from facetwatch_services.kafka.clients import MAX_RECORD_BYTES, Consumer, Producer, Records
from facetwatch_services.kafka.cluster import Extent, Kafka, connect

__all__ = ["MAX_RECORD_BYTES", "Consumer", "Extent", "Kafka", "Producer", "Records", "connect"]
