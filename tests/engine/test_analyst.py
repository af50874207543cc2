"""A feed that comes in batches, as from an hourly export. Between them the clock runs on with the wall's.

posts:  0 ...... 570 | ... 600 ▲▲▲ 630 | ▲▲▲ 690 |
clock:               630               690       750
"""

import pytest

from facetwatch.engine.analyst import Analyst
from facetwatch.keywords import Learner
from facetwatch.keywords.encoder import load_encoder
from facetwatch.minutes import DAY, MINUTE_MS, to_minute
from facetwatch.store import Store
from facetwatch.store.lease import Lease
from tests.feeds import PRODUCT, SETTINGS, START, background, count, in_order, post, wave

CRACKED = "my screen is cracked and it is awful"


@pytest.fixture
def store():
    count(store := Store.in_memory(), background(0, 570))
    return store


@pytest.fixture
def round_at(store):
    (lease := Lease(store.keys)).acquire()
    analyst = Analyst(SETTINGS, store, lease, Learner(load_encoder(None), SETTINGS.learning))

    def take_round(minute):
        clock = analyst.set_clock((START + minute) * MINUTE_MS)
        analyst.detect(PRODUCT, store.window(PRODUCT.name), clock)
        analyst.compact(PRODUCT, clock)
        return store.findings(PRODUCT.name).incidents()

    return take_round


def test_batches_behind_the_clock_raise_an_incident_and_add_to_it(store, round_at):
    assert round_at(630) == []
    count(store, in_order(background(570, 630), wave(600, 630, CRACKED)))
    (opened,) = round_at(630)
    assert 600 < to_minute(opened.detected_at) - START < 610
    round_at(690)
    count(store, in_order(background(630, 690), wave(630, 690, CRACKED)))
    (updated,) = round_at(690)
    assert (updated.id, updated.resolved_at) == (opened.id, None)
    assert updated.observed >= opened.observed + 120


def test_a_batch_that_is_half_counted_is_not_examined(store, round_at):
    round_at(630)
    count(store, wave(570, 630, CRACKED, per_minute=0.3))  # One partition's share, which alone looks like a burst.
    assert round_at(570) == []
    assert store.clock_ms() == (START + 630) * MINUTE_MS


def test_silence_leaves_an_incident_as_it_is_until_it_resolves(store, round_at):
    count(store, in_order(background(570, 630), wave(600, 630, CRACKED)))
    assert round_at(640) == round_at(660)
    assert [bool(incident.resolved_at) for incident in round_at(800)] == [True]


def test_later_batches_of_a_day_that_has_only_a_date_are_examined(store, round_at):
    def on_day(day, posts):
        return [each | {"created_at": post(day * DAY, "")["created_at"]} for each in posts]

    count(store, on_day(1, background(DAY, DAY + 10)))
    assert round_at(DAY + 60) == []
    count(store, on_day(1, wave(DAY, DAY + 15, CRACKED)))
    (opened,) = round_at(DAY + 60)
    count(store, on_day(1, wave(DAY + 15, DAY + 30, CRACKED)))
    assert [(each.id, each.observed) for each in round_at(DAY + 60)] == [(opened.id, opened.observed + 30)]
