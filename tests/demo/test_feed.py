from collections import Counter
from datetime import UTC, datetime, timedelta, timezone

import pytest

from facetwatch.demo import PRODUCT, generate_posts, more_posts
from facetwatch.text import mentions, tokenize

END = datetime(2026, 3, 12, 15, tzinfo=UTC)


@pytest.fixture(scope="module")
def posts():
    return generate_posts(END)


def hours_ago(post):
    return (END - datetime.fromisoformat(post["created_at"])) / timedelta(hours=1)


def test_three_days_in_order_with_distinct_ids(posts):
    ages = [hours_ago(post) for post in posts]
    assert 5500 < len(posts) < 6500
    assert ages == sorted(ages, reverse=True)
    assert 0 < ages[-1] < 0.1
    assert 71.9 < ages[0] <= 72
    assert len({post["id"] for post in posts}) == len(posts)


def test_the_seed_and_the_instant_decide_the_feed(posts):
    assert generate_posts(END.astimezone(timezone(timedelta(hours=9)))) == posts
    assert generate_posts(END, seed=1) != posts


def test_only_retweets_are_copies_and_no_pattern_shows(posts):
    texts = [post["text"] for post in posts if not post["text"].startswith("RT ")]
    assert len(set(texts)) == len(texts) < len(posts) - 100
    assert not [text for text in texts if set(text) & set("{|}")]


def test_the_fault_is_new_still_going_and_mostly_on_one_firmware(posts):
    fault = [post for post in posts if "green line" in post["text"].lower()]
    assert hours_ago(fault[0]) < 2
    assert hours_ago(fault[-1]) < 0.2
    assert Counter(post["firmware"] for post in fault)["3.2.0"] > 0.75 * len(fault) > 45


def test_nothing_trips_the_watch_list(posts):
    assert not mentions(tokenize([post["text"] for post in posts]), PRODUCT.watch).any()


def test_short_stretches_add_up_to_a_feed_in_which_the_fault_goes_on():
    step = timedelta(seconds=5)
    later = [post for i in range(720) for post in more_posts(END + i * step, END + (i + 1) * step, 0)]
    assert 120 < len({post["id"] for post in later}) == len(later) < 240
    assert all(-1 < hours_ago(post) <= 0 for post in later)
    assert sum("green line" in post["text"].lower() for post in later) > 40
