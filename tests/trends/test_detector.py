"""Each feed has ten quiet hours, and whatever happens begins at minute 600.

0 ............ background ............ 600 ▲▲▲ 640 ............ 900
"""

from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from facetwatch.config import Product, Settings
from facetwatch.config.incidents import IncidentSettings
from facetwatch.counts.window import Window
from facetwatch.minutes import DAY, to_minute
from facetwatch.records import Keyword
from facetwatch.store import Store
from facetwatch.trends.detector import detect
from tests.feeds import PRODUCT, START, background, count, in_order, post, wave

QUIET = background(0, 900)
KEYWORDS = [Keyword(term=term, variants=[term], probability=1, posts=1, origin="seed") for term in ("wifi", "screen")]
GREEN_LINE = wave(600, 640, "a green line on the screen")


def verdict(matters):
    """In place of the encoder, which can make nothing of the made-up words."""
    return SimpleNamespace(
        matters=lambda *_: matters,
        most_telling=lambda names: names[0],
        complaint_share=lambda _, posts: posts["complaint"].mean(),
        gist=lambda *_: np.zeros(1),
    )


ALL_MATTERS = verdict(True)


def window_of(*feeds, complaining=True):
    count(store := Store.in_memory(), in_order(*feeds))
    window = store.window(PRODUCT.name)
    sample = window.sample.with_columns(complaint=pl.lit(complaining))
    return Window(window.terms, window.closed_until, window.load_pairs, lambda: sample)


def incidents(window, ends=(900,), relevance=ALL_MATTERS, **settings):
    """One pass up to each of the ends, with nothing kept in between but the records."""
    known, start = {}, START
    for end in ends:
        chosen = IncidentSettings(**settings)
        found = detect(PRODUCT, chosen, window, KEYWORDS, relevance, [*known.values()], start, START + end)
        known |= {incident.id: incident for incident in found}
        start = START + end
    return list(known.values())


def minute(time):
    return to_minute(time) - START


@pytest.mark.parametrize(
    ("feed", "feature", "lead", "within"),
    [
        (GREEN_LINE, "screen", "green line", 3),
        (wave(600, 640, "wifi"), "wifi", "wifi", 8),
        (wave(600, 640, "it crashes"), "crashes", "crashes", 3),
    ],
)
def test_a_burst_is_one_incident_that_opens_and_resolves(feed, feature, lead, within):
    (incident,) = incidents(window_of(QUIET, feed))
    assert (incident.feature, incident.terms[0], incident.severity) == (feature, lead, "critical")
    assert 595 <= minute(incident.started_at) < minute(incident.detected_at) <= 600 + within
    assert 640 < minute(incident.resolved_at) <= 690
    assert 80 <= incident.authors == incident.observed < 100
    assert incident.expected < 15
    assert len({example.text for example in incident.examples}) == 3


def test_passes_of_any_length_find_the_same_incident():
    window = window_of(QUIET, GREEN_LINE)
    (whole,), (stepped,) = incidents(window), incidents(window, ends=[590, *range(601, 610), 640, 683, 700, 900])
    for field in ("id", "feature", "started_at", "detected_at", "resolved_at", "observed", "authors", "examples"):
        assert getattr(stepped, field) == getattr(whole, field)


@pytest.mark.parametrize(
    "decoy",
    [
        [],
        [post(600 + i / 9, f"RT @star: the hinge gave me a shock https://t.co/{i}") for i in range(300)],
        wave(600, 640, "the hinge is broken", author="ann"),
        background(600, 630, per_minute=40, seed=1),
        wave(600, 602, "the hinge is broken"),
    ],
    ids=["nothing", "a retweet storm", "one account", "a surge of volume", "four people"],
)
def test_what_is_no_incident(decoy):
    assert incidents(window_of(QUIET, decoy)) == []


def test_a_flood_that_was_spread_over_partitions_is_still_one_account():
    store, flood = Store.in_memory(), wave(600, 610, "the hinge is broken", author="ann")
    count(store, QUIET)
    for partition in range(1, 7):
        count(store, flood[partition::6], partition=partition)
    assert store.window(PRODUCT.name).count("hinge").posts > 15
    assert incidents(store.window(PRODUCT.name)) == []


def test_a_burst_about_no_feature_or_fault_is_dropped():
    assert incidents(window_of(QUIET, GREEN_LINE), relevance=verdict(False)) == []


def test_praise_pages_no_one():
    assert [each.severity for each in incidents(window_of(QUIET, GREEN_LINE, complaining=False))] == ["info"]


def test_a_slow_rise_is_found_and_sooner_at_a_higher_sensitivity():
    window = window_of(QUIET, wave(600, 900, "wifi", per_minute=0.17))
    (usual,), (eager,) = incidents(window), incidents(window, chance_alarms_per_year=1000)
    assert (usual.feature, usual.kind, usual.resolved_at) == ("wifi", "rise", None)
    assert eager.detected_at < usual.detected_at


def test_a_slow_feed_is_watched_over_a_day():
    window = window_of(background(0, 6 * DAY, 0.02), wave(5 * DAY, 6 * DAY, "the hinge", per_minute=0.012))
    assert [each.feature for each in incidents(window, ends=[6 * DAY])] == ["hinge"]


def test_a_feed_of_three_posts_a_day_has_a_baseline_and_a_long_wave_is_one_incident():
    quiet, crashes = background(0, 210 * DAY, 3 / DAY), wave(200 * DAY, 202 * DAY, "it crashes", per_minute=8 / DAY)
    (incident,) = incidents(window_of(quiet, crashes), ends=[210 * DAY])
    assert incident.feature == "crashes"
    assert minute(incident.detected_at) < 201 * DAY < 202 * DAY < minute(incident.resolved_at)


def test_a_wave_of_three_days_in_a_feed_with_only_dates_is_one_incident():
    feed = in_order(background(0, 25 * DAY, 80 / DAY), wave(18 * DAY, 21 * DAY, "it crashes", per_minute=40 / DAY))
    dated = [each | {"created_at": each["created_at"][:10]} for each in feed]
    (incident,) = incidents(window_of(dated), ends=[25 * DAY])
    assert (minute(incident.detected_at), incident.observed) == (18 * DAY + 1, 120)


def test_an_incident_resolves_when_the_feed_falls_silent():
    window = window_of(background(0, 640), GREEN_LINE)
    assert [each.resolved_at for each in incidents(window, ends=[660])] == [None]
    assert [minute(each.resolved_at) < 800 for each in incidents(window, ends=[660, 900])] == [True]


def test_a_long_incident_does_not_become_its_own_baseline():
    (incident,) = incidents(window_of(background(0, 2400, 1), wave(600, 2400, "wifi", 0.5)), ends=range(700, 2401, 340))
    assert incident.resolved_at is None
    assert incident.observed > 10 * incident.expected


def test_two_faults_that_share_a_lesser_term_are_two_incidents():
    lines = wave(600, 680, "green line", 1), wave(600, 680, "green line after the update", 1)
    found = incidents(window_of(QUIET, *lines, wave(630, 680, "it overheats since the update")))
    assert [each.feature for each in found] == ["green line", "overheats"]


def test_a_fault_told_in_other_words_later_is_still_one_incident():
    usual = wave(0, 900, "wallet", per_minute=0.7)
    first, later = wave(600, 610, "the wallet has declined"), wave(615, 660, "the wallet lost my card", per_minute=1)
    assert len(incidents(window_of(QUIET, usual, first, later))) == 1


def test_posts_that_come_after_their_minute_was_examined_are_observed():
    (early,) = incidents(window_of(QUIET, GREEN_LINE), ends=[620])
    window = window_of(QUIET, GREEN_LINE, wave(610, 615, "green line again"))
    (later,) = detect(PRODUCT, IncidentSettings(), window, KEYWORDS, ALL_MATTERS, [early], START + 620, START + 621)
    assert later.observed == later.authors == early.observed + 12


def test_a_fault_that_comes_back_is_a_new_incident():
    found = incidents(window_of(QUIET, GREEN_LINE, wave(800, 840, "a green line on the screen")))
    assert [(each.feature, minute(each.detected_at) // 100) for each in found] == [("screen", 6), ("screen", 8)]


def test_a_watched_phrase_needs_two_people_and_no_history():
    fires = [post(3, "it caught fire", author="ann"), post(9, "yes it caught fire", author="ann")]
    assert incidents(window_of(QUIET, fires), ends=[60]) == []
    (incident,) = incidents(window_of(QUIET, fires, [post(50, "mine caught fire too", author="bo")]), ends=[60])
    assert (incident.feature, incident.kind, incident.authors) == ("caught fire", "watch", 2)
    assert minute(incident.detected_at) == 51


def test_an_over_represented_field_is_named():
    usual = [post | {"firmware": f"1.{number % 4}"} for number, post in enumerate(QUIET)]
    (incident,) = incidents(window_of(usual, wave(600, 640, "green line", firmware="1.3")))
    (lift,) = incident.over_represented
    assert (lift.field, lift.value, lift.share, lift.usual_share) == ("firmware", "1.3", 1, 0.25)


@pytest.mark.parametrize(
    ("term", "text"),
    [("発火", "充電中に{}しました"), ("爆炸", "手机{}了"), ("폭발", "배터리가 {}했어요"), ("ไฟไหม้", "เครื่อง{}แล้ว")],
)
def test_a_watched_term_is_found_in_a_script_without_spaces(term, text):
    product = Product(name="Pipit", watch=[term])
    posts = [
        post(3, text.format(term), author="ann"),
        post(9, f"Pipit{term}", author="bo"),
        post(12, text, author="cy"),
    ]
    count(store := Store.in_memory(), posts, Settings(products=[product]))
    window = store.window(product.name)
    (incident,) = detect(product, IncidentSettings(), window, [], ALL_MATTERS, [], START, START + 60)
    assert (incident.feature, incident.terms[0], incident.authors) == (term, term, 2)


def test_a_watched_term_is_raised_each_time_it_comes_back():
    fires = [post(day * DAY + n, f"it caught fire {day} {n}") for day in range(0, 10, 2) for n in (100, 110)]
    found = incidents(window_of(background(0, 10 * DAY, 0.4), fires), ends=[10 * DAY])
    assert [minute(each.detected_at) % DAY for each in found] == [111] * 5


def test_watched_reports_hours_apart_are_raised():
    fires = [post(100, "it caught fire"), post(700, "mine caught fire too")]
    assert [each.authors for each in incidents(window_of(QUIET, fires))] == [2]


def test_a_watched_word_that_the_feed_uses_all_the_time_is_soon_let_be():
    window = window_of(background(0, 10 * DAY, 0.2), wave(0, 10 * DAY, "my swollen inbox", per_minute=0.02))
    assert [each for each in incidents(window, ends=[10 * DAY]) if minute(each.detected_at) > 6 * DAY] == []


def test_a_large_incident_does_not_make_a_watched_term_routine():
    fires = wave(DAY, DAY + 60, "it caught fire"), wave(4 * DAY, 4 * DAY + 1, "it caught fire")
    found = incidents(window_of(background(0, 5 * DAY, 0.4), *fires), ends=[5 * DAY])
    assert [each.authors for each in found if each.kind == "watch"] == [120, 2]


def test_two_features_that_are_both_called_broken_are_two_incidents_with_all_their_posts():
    usual = wave(0, 900, "wifi", per_minute=0.2), wave(0, 900, "screen", per_minute=0.2)
    wifi = wave(600, 640, "wifi broken", per_minute=0.8), wave(602, 640, "no wifi", per_minute=2)
    screen = wave(600, 640, "screen broken", per_minute=0.6), wave(602, 640, "no screen", per_minute=2)
    found = incidents(window_of(QUIET, *usual, *wifi, *screen))
    assert sorted(each.feature for each in found) == ["screen", "wifi"]
    assert all(each.observed >= 100 for each in found)
