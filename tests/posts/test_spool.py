import random
import tempfile

import polars as pl
import pytest

from facetwatch.errors import FacetwatchError
from facetwatch.posts.batch import POST_SCHEMA
from facetwatch.posts.spool import Spool


def frame(rows):
    plain = {"record": 0, "repost": False, "deleted": False}
    return pl.DataFrame([plain | row for row in rows], schema=POST_SCHEMA)


def spooled(posts, run_posts=64, take=7):
    with Spool(run_posts) as spool:
        for part in posts.iter_slices(10):
            spool.add(part)
        taken = [spool.take(take) for _ in range(len(posts) // take + 2)]
        assert [len(part) for part in taken[:-2]] == [take] * (len(taken) - 2)
        assert len(spool) == len(posts)
        assert spool.times.tolist() == sorted(posts["created_at"].drop_nulls().to_physical())
    return pl.concat(taken)


@pytest.mark.parametrize("seed", range(4))
def test_any_order_of_adding_gives_the_same_order(seed):
    chance = random.Random(seed)
    posts = frame(
        {"id": str(number), "text": str(chance.randrange(30)), "created_at": chance.randrange(10**seed)}
        for number in range(400)
    )
    in_memory = spooled(posts, run_posts=1000)
    assert in_memory["created_at"].is_sorted()
    assert sorted(in_memory["id"]) == sorted(posts["id"])
    for other in (posts, posts.reverse(), posts.sort("created_at"), posts.sort("created_at", descending=True)):
        assert spooled(other).equals(in_memory)


def test_ids_made_from_line_numbers_do_not_decide_ties():
    texts = [f"post {number}" for number in range(50)]
    forward, backward = (
        spooled(frame({"id": str(line), "text": text, "created_at": 0} for line, text in enumerate(order)))
        for order in (texts, texts[::-1])
    )
    assert forward["text"].equals(backward["text"])


def test_undated_posts_come_last_and_keep_their_order():
    posts = frame({"id": str(n), "text": "a", "created_at": None if n % 3 else -n} for n in range(300))
    assert spooled(posts)["id"].cast(int).to_list() == [*range(297, -1, -3), *(n for n in range(300) if n % 3)]


def test_in_one_moment_a_post_precedes_its_repost_and_its_delete():
    rows = [
        {"id": "1", "text": "", "deleted": True},
        {"id": "0", "text": "a", "repost": True},
        {"id": "1", "text": "a"},
    ]
    posts = frame(row | {"created_at": 0} for row in rows)
    assert spooled(posts).equals(posts.reverse())


def test_an_empty_spool():
    assert spooled(frame([])).schema == POST_SCHEMA


def test_a_full_disk_names_the_fix(monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: open("/dev/full", "wb", buffering=0))  # noqa: PTH123, SIM115
    with pytest.raises(FacetwatchError, match="TMPDIR"):
        spooled(frame([{"id": "1", "text": "a"}] * 100))
