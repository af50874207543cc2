"""Small feeds for tests of the engine: posts by the minute, and a tagger to count them."""

import json
from datetime import UTC, datetime
from random import Random

import polars as pl

from facetwatch.config import Product, Settings
from facetwatch.config.inputs import InputSettings
from facetwatch.engine.tagger import Reach, Tagger
from facetwatch.minutes import now_ms, to_minute, to_time
from facetwatch.posts.records import read_records

START = to_minute(datetime(2025, 3, 3, tzinfo=UTC))
PRODUCT = Product(name="Pipit", seeds=("battery", "screen", "wifi"), watch=("caught fire", "swollen"))
SETTINGS = Settings(products=(PRODUCT,))

_FILLER = [f"{a}{b}{c}x" for a in "bdfgklmnprst" for b in "aiou" for c in "bdgklmnprt"]


def post(minute, text, **rest):
    """A post so many minutes after START."""
    return {"id": f"{minute}/{text}", "created_at": to_time(START + minute).isoformat(), "text": text} | rest


def filler(rng, words=6):
    return " ".join(rng.sample(_FILLER, words))


def background(first, last, per_minute=4, seed=0):
    """Made-up words at a steady rate. One post in fifty mentions the wifi, and one in fifty the screen."""
    rng = Random(f"{first} {seed}")
    return [
        post(first + i / per_minute, f"{filler(rng)} {rng.choice(['wifi', 'screen', *[''] * 48])}")
        for i in range(int((last - first) * per_minute))
    ]


def wave(first, last, text, per_minute=2, **rest):
    """Different people who say this in different words."""
    rng = Random(f"{first} {text}")
    steps = range(int((last - first) * per_minute))
    return [post(first + i / per_minute, f"{text}. {filler(rng, 3)}", **rest) for i in steps]


def in_order(*feeds):
    return sorted((post for feed in feeds for post in feed), key=lambda post: post["created_at"])


def frame(posts, partition=0):
    values = [json.dumps(post).encode() for post in posts]
    batch = read_records(values, InputSettings(fields=("firmware",)), str)
    assert not batch.rejected
    return batch.posts.with_columns(partition=partition, arrived_ms=pl.lit(now_ms(), pl.Int64))


def count(store, posts, settings=SETTINGS, partition=0):
    """Tag and commit one batch with a tagger that has just started. Returns the tagged posts."""
    tagger = Tagger(settings, store)
    offset = tagger.resume([partition])[partition].offset
    work = tagger.tag(frame(posts, partition), {partition: Reach(offset + len(posts))})
    tagger.commit(work, now_ms())
    return work.tagged
