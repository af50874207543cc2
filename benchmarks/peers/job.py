"""What the benchmark tells a peer."""

import sys
from collections.abc import Iterator
from itertools import combinations, pairwise
from pathlib import Path

import msgspec


class Job(msgspec.Struct, frozen=True, kw_only=True):
    kafka: str
    redis: str
    group: str
    posts_topic: str
    tagged_topic: str
    features: dict[str, str]  # By each of their spellings.
    stop_words: frozenset[str]
    pair_words: int  # With none, only single words are counted.


def read_job() -> Job:
    return msgspec.json.decode(Path(sys.argv[1]).read_bytes(), type=Job)


def phrases_and_pairs(stems: list[str], pair_words: int) -> Iterator[str]:
    """What Facetwatch counts besides single words."""
    yield from set(map(" ".join, pairwise(stems)))
    yield from map("+".join, combinations(sorted(set(stems[:pair_words])), 2))
