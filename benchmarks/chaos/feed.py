"""The generated records of a chaos run: the demo feed many times over, with repeats and unreadable records."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random

import msgspec

from facetwatch.demo import generate_posts

START = datetime(2025, 3, 3, tzinfo=UTC)
STRETCH = timedelta(days=3)  # One demo feed. Each has a retweet storm, a flood and two incidents.
OVERLAID = 3
REPEATED_SHARE, UNREADABLE_SHARE = 0.01, 0.002
_UNREADABLE = [b'{"id": "1", "text": "cut sho', b"\xff\xfe\x00\x01", b'{"id": "2"}', b"[" * 5000, b"17"]


@dataclass(frozen=True, slots=True)
class Record:
    key: bytes
    value: bytes
    post_id: str | None  # None if it cannot be read.


def generate_records(least_posts: int, rng: Random) -> list[Record]:
    """In time order, and keyed by their text so that copies share a partition."""
    posts: list[dict[str, str]] = []
    end = START
    while len(posts) < least_posts:
        end += STRETCH
        stretch = [post for _ in range(OVERLAID) for post in generate_posts(end, rng.getrandbits(32))]
        posts += sorted(stretch, key=lambda post: post["created_at"])
    records = []
    for post in posts:
        records.append(Record(post["text"].encode(), msgspec.json.encode(post), post["id"]))
        if rng.random() < REPEATED_SHARE:
            records.append(rng.choice(records[-20:]))
        if rng.random() < UNREADABLE_SHARE:
            records.append(Record(rng.randbytes(4), rng.choice(_UNREADABLE), None))
    return records
