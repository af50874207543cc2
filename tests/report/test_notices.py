import pytest

from facetwatch.minutes import MINUTE_MS, now_ms
from facetwatch.report.notices import live_notices
from facetwatch.store import Store
from facetwatch.store.findings import Checkpoint
from facetwatch.trends.bursts import LEAST_BASELINE_POSTS
from tests.feeds import count, post


@pytest.mark.parametrize(
    ("counted", "input_age", "analyst_age", "clock_age", "titles"),
    [
        (5000, 1, 1, 1, []),
        (0, 1, 1, 1, ["No posts yet"]),
        (5000, 1, None, 1, ["Warming up"]),
        (LEAST_BASELINE_POSTS - 1, 1, 1, 1, ["Warming up"]),
        (5000, 16, 1, 1, ["No input"]),
        (5000, 1, 11, 11, ["Stale"]),
        (5000, 1, 1, 31, ["Behind"]),
        (5000, 600, 600, 600, ["No input", "Stale"]),
    ],
)
def test_each_reason_for_doubt_has_its_notice(counted, input_age, analyst_age, clock_age, titles):
    store = Store.in_memory()
    count(store, [post(0, "hello")])
    now = now_ms() + input_age * MINUTE_MS
    with store.keys.atomically({}) as step:
        checkpoint = Checkpoint(checked_ms=analyst_age and now - analyst_age * MINUTE_MS)
        store.findings("Pipit").save_checkpoint(step, checkpoint)
        store.save_clock(step, now - clock_age * MINUTE_MS)
    assert [notice.title for notice in live_notices(store, "Pipit", counted, now)] == titles
