from itertools import pairwise
from random import Random

import pytest

from facetwatch.counts import copies
from facetwatch.store import Store, partitions
from tests.feeds import count, filler, post

LONG = "my battery went flat before lunch again today"


def counted(*batches):
    store = Store.in_memory()
    return [flag for batch in batches for flag in count(store, batch)["counted"]]


@pytest.mark.parametrize(
    ("second", "counts"),
    [
        (post(1, "an edit", id="first", author="ann"), False),
        (post(1, "row one of another file", id="first", author="bo"), True),
        (post(1, f"RT @ann: {LONG}", author="bo"), False),
        (post(1, f"@shop {LONG.upper()}! https://t.co/x1", author="bo"), False),
        (post(1, LONG.replace("lunch", "dinner"), author="bo"), True),
    ],
)
def test_a_copy_counts_once(second, counts):
    first = post(0, LONG, id="first", author="ann")
    assert counted([first, second]) == counted([first], [second]) == [True, counts]


def test_with_no_authors_a_repeated_id_is_a_copy():
    assert counted([post(0, LONG, id="first"), post(1, "an edit", id="first")]) == [True, False]


def test_strangers_may_write_the_same_few_words():
    authors = ["ann", "bo", None, None, "ann"]
    posts = [post(i, "keeps crashing", author=author) for i, author in enumerate(authors)]
    assert counted(posts) == [True, True, True, True, False]


def test_a_flood_counts_three_times_and_its_author_counts_again_later():
    minutes = [0, 1, 2, 3, 4, 90]
    posts = [post(minute, filler(Random(minute)), author="ann") for minute in minutes]
    assert counted(posts) == [True, True, True, False, False, True]


@pytest.mark.parametrize("seed", range(4))
def test_the_verdicts_do_not_depend_on_batches_or_restarts(seed, monkeypatch):
    for module in (copies, partitions):
        monkeypatch.setattr(module, "MEMORY_POSTS", 25)
    rng = Random(seed)
    texts = [filler(rng, rng.choice([2, 8])) for _ in range(60)]
    posts = [post(i, rng.choice(texts), id=str(rng.randrange(300)), author=f"a{rng.randrange(12)}") for i in range(200)]
    cuts = [0, *sorted(rng.sample(range(1, 200), 8)), 200]
    whole = counted(posts)
    assert 40 < sum(whole) < 160
    assert counted(*(posts[start:end] for start, end in pairwise(cuts))) == whole
