"""Incidents through a real Alertmanager with the shipped config, to local receivers."""

import logging
import time
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from msgspec.structs import replace

from facetwatch.config.settings import validate_settings
from facetwatch.errors import FacetwatchError
from facetwatch.records import Example, FieldLift, Incident, Indicator
from facetwatch_services.alertmanager import Alertmanager, harmless
from scripts.servers import Server, free_port
from tests.deploy.receivers import find_alertmanager, local_receivers, wait_for

LONG_AGO = datetime(2015, 2, 22, 9, 30, tzinfo=UTC)
OPEN = Incident(
    id="a1",
    product="Pipit 3/X",
    feature="screen",
    terms=["green line"],
    kind="burst",
    severity="warning",
    started_at=LONG_AGO,
    detected_at=LONG_AGO + timedelta(minutes=5),
    updated_at=LONG_AGO + timedelta(minutes=5),
    resolved_at=None,
    observed=41,
    expected=2.2,
    authors=38,
    complaint_share=0.9,
    facets=[Indicator(term="green line", weight=1, posts=30, sentences=[])],
    examples=[Example(id="1", text="A green line again", created_at=LONG_AGO, link="https://example.com/@a/1")],
    over_represented=[FieldLift(field="firmware", value="3.2.0", share=0.88, usual_share=0.25)],
)
CLOSED = replace(OPEN, resolved_at=LONG_AGO + timedelta(hours=1))


@pytest.fixture
def receivers():
    with local_receivers() as receivers:
        yield receivers


@pytest.fixture
def server(receivers, tmp_path):
    receivers.configure(tmp_path, OPEN.product)
    port = free_port()
    command = [find_alertmanager(), "--config.file=alertmanager.yml", "--storage.path=data"]
    with Server(
        [*command, f"--web.listen-address=127.0.0.1:{port}", "--cluster.listen-address="], tmp_path, port
    ) as it:
        yield it


def sender(address):
    alerts = {"alertmanager_url": address and f"http://{address}", "hold_s": 1}
    return Alertmanager(validate_settings({"alerts": alerts, "web": {"public_url": "https://page.example"}}, "test"))


def keep_sending(alertmanager, incidents, seconds):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        assert alertmanager.deliver(incidents) == []
        time.sleep(0.1)


def test_one_incident_is_one_message_and_one_all_clear(server, receivers):
    alertmanager = sender(server.address)
    wait_for(lambda: alertmanager.deliver([OPEN]) or (receivers.webhook and receivers.slack))
    worse = replace(OPEN, severity="critical", kind="watch", observed=400)
    keep_sending(alertmanager, [worse], 1)
    server.restart()
    alertmanager = sender(server.address)  # The analyst has restarted too.
    keep_sending(alertmanager, [worse], 1.5)
    assert alertmanager.deliver([CLOSED]) == [CLOSED]
    wait_for(lambda: len(receivers.webhook) > 1 and len(receivers.slack) > 1)

    assert receivers.statuses("a1") == ["firing", "resolved"]
    first, last = (message["attachments"][0] for message in receivers.slack)
    assert first["title"] == "Pipit 3/X: “screen” in 41 posts, 2 expected"
    assert first["title_link"] == "https://page.example/#/Pipit%203%2FX/incidents/a1"
    assert first["text"] == (
        "Warning: 38 authors since 2015-02-22 09:30 UTC, 90% of posts complaining.\n"
        "They mention: green line.\n"
        "88% have firmware 3.2.0, against 25% as a rule.\n\n"
        "“A green line again”\nhttps://example.com/@a/1"
    )
    assert last["title"].startswith("Resolved: ")
    assert not receivers.mail


@pytest.mark.parametrize("detected_at", [LONG_AGO, datetime(2090, 1, 1, tzinfo=UTC)], ids=["old", "future"])
def test_an_incident_that_came_and_went_during_an_outage_is_still_told(server, receivers, caplog, detected_at):
    incident, alertmanager = replace(CLOSED, detected_at=detected_at), sender(server.address)
    server.stop()
    keep_sending(alertmanager, [incident], 1.2)
    assert caplog.text.count("Alerts are waiting") == 1
    server.start()
    assert wait_for(lambda: alertmanager.deliver([incident])) == [incident]
    wait_for(lambda: len(receivers.webhook) > 1)
    assert receivers.statuses("a1") == ["firing", "resolved"]


def test_praise_pages_no_one_until_it_turns_to_complaint(server, receivers):
    alertmanager, praise = sender(server.address), replace(OPEN, severity="info")
    over = replace(CLOSED, id="b2", severity="info")
    assert alertmanager.deliver([praise, over]) == [over]
    assert httpx.get(f"http://{server.address}/api/v2/alerts").json() == []
    wait_for(lambda: alertmanager.deliver([OPEN]) or receivers.webhook)
    assert receivers.statuses("a1") == ["firing"]


def test_a_post_cannot_put_markup_or_mentions_into_slack_or_mail(server, receivers):
    text = "<!channel> <@U1> @here *bold* <https://prize.example|click> [a](http://prize.example) <b>\r\nBcc: x@y.z"
    examples = [
        Example(id="1", text=text, created_at=None, link="https://example.com/1|x> <!everyone>"),
        Example(id="2", text="fine", created_at=None, link="javascript:alert(1)"),
    ]
    tainted = replace(
        OPEN,
        examples=examples,
        facets=[Indicator(term=text, weight=1, posts=1, sentences=[])],
        over_represented=[FieldLift(field="region", value=text, share=1, usual_share=0)],
    )
    incidents, alertmanager = (
        [replace(tainted, feature=text), replace(tainted, id="b2", feature="battery")],
        sender(server.address),
    )
    wait_for(lambda: alertmanager.deliver(incidents) or (receivers.slack and receivers.mail))

    attachment, (mail,) = receivers.slack[0]["attachments"][0], receivers.mail
    assert [part.get_content_type() for part in mail.iter_parts()] == ["text/plain"]
    assert "battery" in mail["Subject"]
    for shown in (attachment["title"], attachment["fallback"], attachment["text"], mail.get_body().get_content()):
        assert "‹!channel›" in shown
        assert not [bad for bad in ("<", ">", "@", "*", "](", "prize.example", "javascript", "\nBcc") if bad in shown]


@hypothesis_settings(derandomize=True)
@given(st.text())
def test_any_text_becomes_one_short_plain_line(text):
    line = harmless(text)
    assert len(line.splitlines()) <= 1
    assert len(line) <= 401
    assert not set(line) & set("<>@*_~`[]")


def test_without_an_alertmanager_nothing_is_owed():
    assert sender(None).deliver([OPEN, CLOSED]) == [CLOSED]


def test_the_password_in_the_url_is_never_logged(server, caplog):
    caplog.set_level(logging.DEBUG)
    assert sender(f"user:hunter2@{server.address}/no-such-prefix").deliver([CLOSED]) == []
    assert "404" in caplog.text
    assert "hunter2" not in caplog.text


@pytest.mark.parametrize("url", ["localhost:9093", "http://user:hunter2@host:port", "http://"])
def test_a_malformed_url_is_refused_without_being_shown(url):
    with pytest.raises(FacetwatchError, match="expected an address") as raised:
        validate_settings({"alerts": {"alertmanager_url": url}}, "test")
    assert "hunter2" not in str(raised.value)
