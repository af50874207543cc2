"""What one poll brought, read as posts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
import polars as pl

from facetwatch.arrays import Bools
from facetwatch.config.inputs import InputSettings
from facetwatch.engine.tagger import Reach
from facetwatch.posts.batch import Rejection
from facetwatch.posts.records import read_records
from facetwatch_services.kafka import Records


@dataclass(frozen=True)
class Arrivals:
    posts: pl.DataFrame  # As `Tagger.tag` takes them.
    rejected: list[Rejection]
    reach: dict[int, Reach]
    unproduced: Bools  # For each record.

    @classmethod
    def read(
        cls, polled: Sequence[Records], produced: Mapping[int, int], topic: str, settings: InputSettings, now_ms: int
    ) -> Self:
        sizes = [len(records.offsets) for records in polled]
        partition = np.repeat([records.partition for records in polled], sizes)
        offset = np.fromiter(chain.from_iterable(records.offsets for records in polled), np.int64)
        stamp_ms = np.fromiter(chain.from_iterable(records.timestamps_ms for records in polled), np.int64)
        arrived_ms = np.where((stamp_ms > 0) & (stamp_ms < now_ms), stamp_ms, now_ms)  # The producer sets the stamp.

        values = list(chain.from_iterable(records.values for records in polled))
        batch = read_records(values, settings, lambda i: f"{topic} partition {partition[i]} offset {offset[i]}")
        record = batch.posts["record"].to_numpy()
        rejected_in = partition[[rejection.index for rejection in batch.rejected]]
        return cls(
            posts=batch.posts.with_columns(partition=partition[record], arrived_ms=arrived_ms[record]),
            rejected=batch.rejected,
            reach={r.partition: Reach(r.next_offset, int(np.sum(rejected_in == r.partition))) for r in polled},
            unproduced=offset >= np.repeat([produced[records.partition] for records in polled], sizes),
        )
