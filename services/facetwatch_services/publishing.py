"""Posts onto the posts topic, and rejections onto theirs."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from facetwatch.config.inputs import InputSettings
from facetwatch.config.kafka import KafkaSettings
from facetwatch.counts.copies import fingerprints
from facetwatch.engine.lines import rejected_lines
from facetwatch.posts.batch import Rejection
from facetwatch.posts.intake import Intake, OnProgress
from facetwatch.posts.records import write_records
from facetwatch.posts.spool import Spool
from facetwatch.text import tokenize
from facetwatch_services.kafka import Producer, connect

# Partitions keep within this many posts of each other, so that none is left behind the analyst's clock.
STEP_POSTS = 5000


def publish_posts(producer: Producer, topic: str, posts: pl.DataFrame) -> None:
    """Keyed by their words, so that copies share a partition and are counted once."""
    keys = pl.Series(fingerprints(tokenize(posts["text"]))[0]).cast(pl.String).cast(pl.Binary)
    producer.send(topic, keys.to_list(), write_records(posts))


def publish_rejections(producer: Producer, topic: str, rejected: Sequence[Rejection]) -> None:
    producer.send(topic, [each.where.encode(errors="replace") for each in rejected], rejected_lines(rejected))


def publish_files(
    files: Sequence[Path], reading: InputSettings, settings: KafkaSettings, on_progress: OnProgress
) -> Intake:
    """No post is sent until every file has been read, so a command that failed on one can be run again."""
    intake, sent = Intake(), 0
    with connect(settings) as kafka, kafka.producer() as producer, Spool() as spool:
        kafka.ensure_topics()
        for rejected in intake.read(files, reading, spool, on_progress):
            publish_rejections(producer, settings.topic("rejected"), rejected)
            producer.flush()
        while len(posts := spool.take(STEP_POSTS)):
            publish_posts(producer, settings.topic("posts"), posts)
            producer.flush()
            on_progress("Publishing", sent := sent + len(posts), len(spool))
    return intake
