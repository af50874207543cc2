from random import Random

import pytest

from facetwatch.counts import segment
from facetwatch.counts.tally import Total
from facetwatch.engine.tagger import Reach, Tagger
from facetwatch.errors import FacetwatchError
from facetwatch.minutes import DAY, to_time
from facetwatch.store import Store, compaction
from facetwatch.store.compaction import compact, merge_backlog, purge_deleted
from facetwatch.store.keyspace import ConflictError
from tests.feeds import SETTINGS, START, background, count, frame, post


def at(minute):
    return to_time(START + minute)


def test_terms_and_pairs_are_counted_by_post_and_time(store):
    count(store, [post(0, "battery life, battery"), post(5, "batteries are heavy"), post(70, "heavy battery")])
    window = store.window("Pipit")
    assert window.count("battery").posts == 3
    assert window.count("battery life").posts == 1
    assert window.count("battery", start=at(1), end=at(70)).posts == 1
    assert window.count("heavy", "battery").posts == window.count("battery", "heavy").posts == 2
    widened = window.count("heavy", "battery", at(10), at(20))
    assert (widened.posts, widened.start, widened.end) == (1, at(0), at(60))


@pytest.mark.parametrize("asked", [("the",), ("one two three four",), ("",), ("battery", "battery"), ("ios 5", "bug")])
def test_what_is_never_counted_is_an_error_and_not_a_zero(store, asked):
    with pytest.raises(FacetwatchError):
        store.window("Pipit").count(*asked)


def test_of_two_taggers_with_one_batch_only_the_first_counts_it(store):
    first, second = Tagger(SETTINGS, store), Tagger(SETTINGS, store)
    for tagger in (first, second):
        tagger.resume([0])
    first.commit(first.tag(frame([post(0, "battery")]), {0: Reach(1)}), 0)
    first.check_partitions()
    with pytest.raises(ConflictError):
        second.commit(second.tag(frame([post(0, "battery")]), {0: Reach(1)}), 0)
    with pytest.raises(ConflictError):
        second.check_partitions()
    assert store.window("Pipit").terms.count(Total.POSTS) == 1


def test_counts_and_the_sample_do_not_depend_on_the_number_of_workers(store):
    posts, alone = background(0, 3, per_minute=400), Store.in_memory()
    count(alone, posts)
    Random(0).shuffle(posts)
    for partition in range(3):
        count(store, posts[partition::3], partition=partition)
    for each in (alone, store):
        compact(each.segments("Pipit"), START + DAY, 7)
    assert store.window("Pipit").terms.to_bytes() == alone.window("Pipit").terms.to_bytes()
    assert store.window("Pipit").sample.equals(alone.window("Pipit").sample)


def test_compaction_keeps_segments_few_and_counts_whole(store, monkeypatch):
    monkeypatch.setattr(compaction, "MOST_OPEN_SEGMENTS", 2)
    posts, segments = background(0, 240), store.segments("Pipit")
    for start in range(0, len(posts), 40):
        count(store, posts[start : start + 40])
        compact(segments, START + start // 4, 7)
    assert len(segments.labels()) <= 4
    assert store.window("Pipit").count("wifi").posts == sum("wifi" in post["text"] for post in posts) > 0


def test_a_trickle_of_late_posts_cannot_pile_up_segments(store, monkeypatch):
    monkeypatch.setattr(compaction, "MOST_OPEN_SEGMENTS", 1)
    for number in range(30):
        count(store, [post(0, f"late battery {number}")])
        compact(store.segments("Pipit"), START + 300, retention_days=1)
    assert len(store.segments("Pipit").labels()) <= 25
    assert store.window("Pipit").count("battery").posts == 30


def test_taggers_merge_segments_while_no_analyst_does(store, monkeypatch):
    monkeypatch.setattr(compaction, "BACKLOG_SEGMENTS", 4)
    for minute in range(6):
        count(store, [post(minute, "battery")])
    merge_backlog(store.segments("Pipit"))
    assert len(store.segments("Pipit").labels()) <= 2
    assert store.window("Pipit").count("battery", start=at(2), end=at(5)).posts == 3


def test_a_closed_hour_drops_its_rarest_terms_and_says_how_many_posts_that_may_hide(store, monkeypatch):
    monkeypatch.setattr(segment, "CLOSED_TERMS", 1)
    count(store, [post(0, "battery"), post(1, "battery"), post(2, "battery"), post(3, "hinge")])
    compact(store.segments("Pipit"), START + 180, 7)
    rare = store.window("Pipit").count("hinge")
    assert (rare.posts, rare.error_bound, rare.counted_posts) == (0, 1, 4)
    assert store.window("Pipit").count("battery").posts == 3


def test_retention_follows_event_time(store):
    count(store, [post(0, "battery one"), post(2 * DAY, "battery two")])
    for days, left in [(3, 2), (8, 1), (10, 0)]:
        compact(store.segments("Pipit"), START + days * DAY, 7)
        assert store.window("Pipit").count("battery").posts == len(store.window("Pipit").sample) == left


def test_a_deleted_post_leaves_the_sample_and_changes_no_counter(store):
    count(store, [post(0, "battery secret", id="1"), post(1, "battery fine", id="2")])
    with store.keys.atomically({}) as step:
        store.tombstones.add(step, ["1"])
    assert store.window("Pipit").sample["id"].to_list() == ["2"]
    purge_deleted(store.segments("Pipit"))
    assert [posts["id"].to_list() for posts in store.segments("Pipit").samples().values()] == [["2"]]
    assert store.window("Pipit").count("battery").posts == 2
