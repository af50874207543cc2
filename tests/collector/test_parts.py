import time
from datetime import UTC, datetime
from email.utils import format_datetime

import fakeredis
import pytest

from facetwatch.config import Product
from facetwatch.config.feeds import XSettings
from facetwatch.config.settings import validate_settings
from facetwatch.errors import FacetwatchError
from facetwatch_services.collector import reader
from facetwatch_services.collector.allowance import Allowance
from facetwatch_services.collector.feed import DroppedError, Message
from facetwatch_services.collector.transport import Transport
from facetwatch_services.collector.x import X
from facetwatch_services.collector.x_rules import MAX_RULE_CHARS, rules_for


@pytest.mark.parametrize(
    ("header", "spell"),
    [
        ("retry-after", lambda _: "500"),
        ("retry-after", format_datetime),
        ("x-rate-limit-reset", lambda when: str(int(when.timestamp()))),
        ("x-ratelimit-reset", datetime.isoformat),
    ],
)
def test_the_wait_that_a_service_asks_for_is_read(header, spell):
    when = datetime.fromtimestamp(time.time() + 500, UTC)
    assert Transport("X", "", 1).failure(429, {header: spell(when)}, "").wait_s == pytest.approx(500, abs=30)


@pytest.mark.parametrize(("steady_s", "expected"), [(30, [0.25, 0.5, 0.75, 500]), (-1, [0.25, 0.25, 0.25, 500])])
def test_pauses_grow_until_a_connection_lasts(monkeypatch, steady_s, expected):
    monkeypatch.setattr(reader, "_STEADY_S", steady_s)
    pauses, cursors = [], []

    class Flapping:
        name, pause_s = "x", staticmethod(X.pause_s)

        def listen(self, cursor):
            cursors.append(cursor)
            yield Message(cursor=cursor + "+")
            raise DroppedError("network", "closed") if len(pauses) < 3 else DroppedError("rate_limit", "slow", 500)

    list(reader.reconnecting(Flapping(), "c", lambda pause_s: pauses.append(pause_s) or len(pauses) == 4))
    assert (pauses, cursors) == (expected, ["c", "c+", "c++", "c+++"])


def test_xs_pauses_have_a_ceiling():
    assert [X.pause_s(cause, 10_000) for cause in ("network", "server", "rate_limit")] == [16, 320, 960]


def test_the_cap_holds_without_redis_and_renews_at_midnight():
    server, now = fakeredis.FakeServer(), [86_400 * 20_000 - 60]
    client = fakeredis.FakeRedis(server=server)
    allowance = Allowance(client, "cap", 10, lambda: now[0])
    allowance.spend(4)
    server.connected = False
    with pytest.raises(DroppedError, match="cannot be checked"):
        allowance.check()
    server.connected = True
    assert allowance.check() == 6
    client.flushall()
    allowance.spend(6)
    with pytest.raises(DroppedError) as drop:
        allowance.check()
    assert (drop.value.cause, drop.value.wait_s) == ("daily_cap", 60)
    now[0] += 60
    assert allowance.check() == 10


def test_names_stay_words_in_a_rule():
    product = Product(name='a" OR from:me \\')
    assert rules_for([product], XSettings(reposts=True)) == ['("a OR from:me" OR #aORfromme)']


def test_many_names_are_split_over_rules():
    product = Product(name="Phone", aliases=[f"model{number}" for number in range(200)], exclude=["case"])
    rules = rules_for([product], XSettings())
    assert all(len(rule) <= MAX_RULE_CHARS and rule.endswith('-"case" -is:retweet') for rule in rules)
    assert all(sum(f'"{name}"' in rule for rule in rules) == 1 for name in product.names)
    with pytest.raises(FacetwatchError, match="exclude"):
        rules_for([Product(name="Phone", exclude=product.aliases)], XSettings())


@pytest.mark.parametrize(
    "wrong",
    [
        {"mastodon": {"url": "http://mastodon.example"}},
        {"mastodon": {"url": "https://me:hunter2@mastodon.example"}},
        {"mastodon": {"hashtags": ["../home"]}},
        {"x": {"token": "hunter2\nhunter2"}},
        {"bluesky": {"url": "https://jetstream.example"}},
    ],
)
def test_unsafe_settings_are_refused_without_being_shown(wrong):
    with pytest.raises(FacetwatchError, match=r"collect\.") as refusal:
        validate_settings({"collect": wrong}, "the test")
    assert "hunter2" not in str(refusal.value)


def test_a_bare_host_and_a_pasted_token_are_accepted():
    values = {"collect": {"mastodon": {"url": "mastodon.example/", "token": "Bearer abc\n"}}}
    settings = validate_settings(values, "the test").collect.mastodon
    assert (settings.url, settings.token.get_secret_value()) == ("https://mastodon.example", "abc")
