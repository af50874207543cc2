"""The compose stack, run natively with two taggers. The tests follow one feed through time, so their order matters."""

import json
import math
import re
import subprocess
import threading
import time
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from websockets.sync.server import serve

from facetwatch.config.kafka import KafkaSettings
from facetwatch.demo import PRODUCT, generate_posts
from facetwatch_services.kafka import connect
from tests.deploy.compose import NativeStack
from tests.deploy.receivers import ROOT, local_receivers, wait_for

SERVERS = ["redis", "alertmanager", "prometheus", "kafka"]
SERVICES = ["tagger", "tagger-2", "analyst", "web"]
PATIENCE_S = 240
# Fixed, so that the feed is the same in every run.
FAULT_END = datetime(2025, 3, 5, 18, tzinfo=UTC)


def posts_between(first_hour, last_hour, end):
    """Part of the demo feed that ends at `end`. Its fault takes up the last two hours."""
    first, last = ((end + timedelta(hours=hour)).isoformat() for hour in (first_hour, last_hour))
    return [post for post in generate_posts(end) if first <= post["created_at"] < last]


FAULTY = posts_between(-18, 0, FAULT_END)
CALM = posts_between(-18, -10, FAULT_END + timedelta(hours=18))


@pytest.fixture(scope="module")
def receivers():
    with local_receivers() as receivers:
        yield receivers


@pytest.fixture(scope="module")
def stack(tmp_path_factory, receivers):
    stack = NativeStack(tmp_path_factory.mktemp("stack"))
    receivers.configure(stack.mount("alertmanager", "/etc/alertmanager"), PRODUCT.name)
    stack.scrape(SERVICES)
    try:
        for name in SERVERS + SERVICES:
            stack.up(name, FACETWATCH_ALERTS__HOLD_S="1", FACETWATCH_LEARNING__SAMPLE_POSTS="300")
        for name in SERVERS + SERVICES:
            wait_for(lambda name=name: stack.is_healthy(name), PATIENCE_S)
        publish(stack, FAULTY)
        yield stack
    finally:
        stack.down()
        for name in stack.servers.keys() - SERVERS:
            print(f"--- {name}\n{stack.servers[name].log.read_text()[-3000:]}")


def publish(stack, posts):
    path = stack.folder / "posts.jsonl"
    path.write_text("".join(json.dumps(post) + "\n" for post in posts))
    subprocess.run(["facetwatch", "publish", path], env=stack.environment("tagger"), check=True)


def query(stack, expression):
    """The values that Prometheus finds, without those that are not numbers."""
    answer = httpx.get(f"{stack.url(9090)}/api/v1/query", params={"query": expression}).json()
    assert answer["status"] == "success", answer
    return [value for series in answer["data"]["result"] if math.isfinite(value := float(series["value"][1]))]


def committed(stack):
    return sum(query(stack, "max(facetwatch_stored_posts_total)"))


def test_totals_are_right_with_two_taggers(stack):
    wait_for(lambda: committed(stack) >= len(FAULTY) and query(stack, "sum(facetwatch_lag_records)") == [0], PATIENCE_S)
    assert committed(stack) == len(FAULTY)
    assert query(stack, 'sum(facetwatch_ready{service="tagger"})') == [2]


def test_every_panel_and_variable_of_the_dashboards_has_data(stack):
    expressions = set()
    for path in (ROOT / "deploy/grafana/dashboards").glob("*.json"):
        text = path.read_text().replace("$product", PRODUCT.name)
        dashboard = json.loads(re.sub(r"\$__(rate_interval|range)", "10m", text))
        expressions |= {target["expr"] for panel in dashboard["panels"] for target in panel["targets"]}
        for variable in dashboard["templating"]["list"]:
            expressions.add(re.sub(r"label_values\((\w+), (\w+)\)", r'\1{\2!=""}', variable["query"]))
    assert len(expressions) > 25

    def without_data():
        return {expression for expression in expressions if not query(stack, expression)}

    wait_for(lambda: query(stack, "facetwatch_incident_posts") and query(stack, "facetwatch_feature_posts"), PATIENCE_S)
    for _ in range(50):
        if not without_data():
            break
        time.sleep(0.5)
    assert without_data() == set()


def test_the_planted_fault_reaches_the_webhook_once_and_then_resolves(stack, receivers):
    wait_for(lambda: receivers.webhook, PATIENCE_S)
    (alert,) = receivers.webhook[0]["alerts"]
    assert alert["labels"]["product"] == PRODUCT.name
    assert "line" in alert["annotations"]["description"]
    assert alert["generatorURL"].endswith(f"/#/Pipit%203/incidents/{alert['labels']['incident']}")
    assert httpx.get(alert["generatorURL"].replace("localhost", "127.0.0.1")).is_success
    assert httpx.get(f"{stack.url(8080)}/api/posts", params={"incident": alert["labels"]["incident"]}).json()["total"]

    publish(stack, CALM)
    wait_for(lambda: len(receivers.webhook) > 1, PATIENCE_S)
    assert receivers.statuses(alert["labels"]["incident"]) == ["firing", "resolved"]
    assert len(receivers.webhook) == 2


def test_the_bluesky_profile_feeds_the_stack(stack):
    record = {"text": "The battery of my Pipit 3 lasts all day", "createdAt": FAULT_END.isoformat()}
    commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "1", "record": record}
    event = {"did": "did:plc:a", "time_us": int(FAULT_END.timestamp() * 1e6), "kind": "commit", "commit": commit}

    def jetstream(connection):
        connection.send(json.dumps(event))
        list(connection)

    wait_for(lambda: committed(stack) == len(FAULTY) + len(CALM), PATIENCE_S)
    with serve(jetstream, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        stack.up(
            "bluesky", FACETWATCH_COLLECT__BLUESKY__URL=f"ws://127.0.0.1:{server.socket.getsockname()[1]}/subscribe"
        )
        wait_for(lambda: committed(stack) == len(FAULTY) + len(CALM) + 1, PATIENCE_S)
        assert stack.is_healthy("bluesky")
        stack.servers["bluesky"].stop()


def test_the_demo_profile_publishes_its_history_to_an_empty_topic(stack):
    settings = KafkaSettings(bootstrap_servers=stack.url(9092).removeprefix("http://"), topic_prefix="empty")
    with connect(settings) as kafka:  # By the listener that is published to the host.
        kafka.ensure_topics()
        stack.up("demo", FACETWATCH_KAFKA__TOPIC_PREFIX="empty")
        assert wait_for(lambda: sum(extent.end for extent in kafka.extents().values()) > 5000, PATIENCE_S)
