import sys
import weakref
from random import Random

import polars as pl
import pytest
from msgspec.structs import replace

from facetwatch.config import Settings
from facetwatch.minutes import DAY, HOUR, to_time
from facetwatch.report import write_report
from facetwatch.report.answers import Mark
from facetwatch.report.buckets import MOST_BUCKETS, Span
from facetwatch.report.bundle import bundle
from facetwatch.report.marks import marked_posts
from facetwatch.report.sample import TaggedSample
from facetwatch.report.view import View
from facetwatch.store.compaction import compact
from tests.feeds import START, in_order, post, wave
from tests.report.scene import END, INCIDENT, PIPIT, POSTS, staged

ALONE = Settings(products=(PIPIT,))


def view_of(analysis):
    return View(analysis, PIPIT, live=False)


@pytest.fixture(scope="module")
def view():
    return view_of(staged())


def test_a_wave_rises_above_its_usual_share_and_a_steady_feature_does_not(view):
    features = {each.term: each for each in view.overview(view.span("6h")).features}
    battery, screen = features["battery"], features["screen"]
    assert (battery.posts, battery.trend, screen.posts, screen.trend) == (70, "rising", 36, "steady")
    assert battery.complaint_share == pytest.approx(60 / 70, abs=0.01)
    assert battery.recent_expected == pytest.approx(0.053 * 200, rel=0.1)
    assert screen.complaint_share == 0


def test_a_long_range_does_not_drown_a_wave_at_its_end():
    view = view_of(
        staged(
            in_order(wave(0, DAY, "battery", 0.2), wave(0, DAY, "hi"), wave(DAY - HOUR, DAY, "battery", 1)), [], ALONE
        )
    )
    assert view.feature_chart("battery", view.span()).figures.trend == "rising"


def test_an_incident_does_not_become_its_own_expected_level(view):
    def last_expected_share(view):
        chart = view.feature_chart("battery", view.span("1h"))
        return sum(chart.figures.expected_series[-10:]) / sum(chart.timeline.counted[-10:])

    assert last_expected_share(view) == pytest.approx(0.053, abs=0.005)
    assert last_expected_share(view_of(staged(incidents=[]))) > 0.08


def test_an_incidents_chart_shows_the_level_that_the_detector_expected(view):
    chart = view.incident_chart(INCIDENT)
    assert chart.timeline.edges[0] < INCIDENT.started_at < chart.timeline.edges[-1]
    assert chart.figures.expected_series == pytest.approx([0.05 * posts for posts in chart.timeline.counted])


def test_the_bars_of_any_range_add_up_to_its_posts(view):
    rng = Random(0)
    for _ in range(30):
        start = START + rng.randrange(-HOUR, END)
        span = Span(start, start + rng.choice([1, 7, HOUR, 500, DAY, 400 * DAY]))
        first, last = (to_time(minute).isoformat() for minute in span)
        truth = sum("battery" in each["text"] and first <= each["created_at"] < last for each in POSTS)
        chart = view.feature_chart("battery", span)
        assert sum(chart.figures.series) == chart.figures.posts == view.posts(span, feature="battery").total == truth
        assert len(chart.timeline.edges) - 1 == len(chart.figures.series) <= MOST_BUCKETS + 1


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("😀👍🏽 My BATTERIES and the screen", ["BATTERIES", "screen"]),
        ("@battery https://example.com/battery the #battery", ["battery"]),
        ("İstanbul face  unlock, not my face", ["face  unlock"]),
        ("screenshot of a screen", ["screen"]),
    ],
)
def test_marks_fall_on_the_words_that_caused_the_tag(text, marked):
    view = view_of(staged([post(0, text)], [], ALONE))
    (found,) = view.posts(view.span()).posts
    assert [found.text[mark.start : mark.end] for mark in found.marks] == marked
    assert found.marks[-1].start == found.text.rindex(marked[-1])


def test_a_reason_that_is_no_keyword_is_marked_too(view):
    rows = view.sample.posts.head(1).with_columns(text=pl.lit("Both ringers broke"), features=pl.lit(["ringer"]))
    assert marked_posts(rows, view.sample.model.keywords)[0].marks == [Mark(5, 12, "ringer")]


def test_a_busy_hour_is_estimated_from_its_sample_and_a_searched_word_is_exact():
    analysis = staged(in_order(wave(0, HOUR, "battery", 20), wave(0, HOUR, "hello", 60)), [], ALONE)
    compact(analysis.store.segments(PIPIT.name), START + DAY, 7)
    view = view_of(analysis)
    feature, term = view.feature_chart("battery", view.span()), view.term_chart("battery", view.span())
    assert (feature.estimated, term.estimated, term.figures.posts) == (True, False, 1200)
    assert feature.figures.posts == pytest.approx(1200, rel=0.1)

    thinned = TaggedSample(analysis.store.window(PIPIT.name), view.sample.model, most=500)
    assert len(thinned.posts) <= 600
    assert thinned.posts["weight"].sum() == 4800


def test_an_old_view_is_freed_at_once():
    view = view_of(staged([post(0, "battery")], [], ALONE))
    view.facets(view.span("1h"), term="battery")
    sample = weakref.ref(view.sample)
    del view
    assert sample() is None


def test_a_report_that_cannot_carry_every_post_keeps_a_rare_features_and_the_total(view, monkeypatch):
    monkeypatch.setattr(sys.modules[bundle.__module__], "FAIR_POSTS", 100)
    monkeypatch.setattr(sys.modules[bundle.__module__], "EXAMPLE_POSTS", 20)
    carried = bundle(view)
    assert len(carried.posts) <= 140
    assert any("face unlock" in each.features for each in carried.posts)
    assert sum(carried.weights) == pytest.approx(len(POSTS) - 1, abs=1)


@pytest.mark.parametrize(
    ("posts", "kind"), [([], "no_input"), ([{"text": "battery"}], "no_times"), ([post(0, "battery")], "too_few")]
)
def test_a_report_says_why_it_could_find_no_incident(posts, kind, tmp_path):
    analysis = staged(posts, [], ALONE)
    assert [notice.kind for notice in view_of(analysis).status().notices] == [kind]
    write_report(analysis, tmp_path / "report.html")
    assert f'"kind":"{kind}"' in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_chart_of_an_incident_has_all_its_wordings(view):
    alone, worded = (
        view.incident_chart(each).figures for each in (INCIDENT, replace(INCIDENT, wordings={"screen": 0.1}))
    )
    assert sum(worded.series) > sum(alone.series)
    assert sum(worded.expected_series) == pytest.approx(3 * sum(alone.expected_series), rel=0.05)
