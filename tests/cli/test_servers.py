"""`publish` and `doctor`, on real servers."""

import json
import re
from pathlib import Path

import pytest

from facetwatch.store import Store
from facetwatch.store.lease import Lease
from facetwatch_services.doctor import kafka as kafka_doctor
from facetwatch_services.kafka import connect
from scripts.servers import RedisServer, Server, free_port
from tests.deploy.receivers import find_alertmanager

POSTS = "id,date,text\n2,2024-03-14,Mail jo@example.com\n3,soon,Bad time\n1,2024-03-13,The battery\n"


@pytest.fixture
def config(command, kafka_settings, redis_settings):
    path = Path("facetwatch.toml")
    path.write_text(f"""
        products = [{{name = "Pipit"}}]
        kafka.bootstrap_servers = "{kafka_settings.bootstrap_servers}"
        kafka.topic_prefix = "{kafka_settings.topic_prefix}"
        kafka.partitions = 1
        redis.url = "{redis_settings.url.get_secret_value()}"
        redis.key_prefix = "{redis_settings.key_prefix}"
    """)
    Path("posts.csv").write_text(POSTS)
    return path


def findings(outcome):
    """The last finding on each subject."""
    found = re.findall(r"^(ok|warning|fault) +(\w+) +(.*)", outcome.out, re.MULTILINE)
    assert outcome.code == any(status == "fault" for status, _, _ in found)
    return {subject: f"{status}: {message}" for status, subject, message in found}


def first_records(consumer):
    return next(fetched[0] for _ in range(60) if (fetched := consumer.poll(10, 1)) and fetched[0].values)


def test_publish_sends_masked_posts_oldest_first(command, config, kafka_settings):
    outcome = command("publish", "posts.csv")
    assert "Published 2 posts" in outcome.succeeded() and "posts.csv line 3" in outcome.error
    with connect(kafka_settings) as kafka, kafka.consumer() as consumer:
        posts = map(json.loads, first_records(consumer).values)
        assert [(post["id"], post["text"]) for post in posts] == [("1", "The battery"), ("2", "Mail [email]")]
        assert list(kafka.read_all(kafka_settings.topic("rejected"))) == [b"posts.csv line 3"]


def test_a_failed_publish_sends_no_post_so_it_can_be_run_again(command, config, kafka_settings):
    assert "none.csv" in command("publish", "posts.csv", "none.csv").failed()
    with connect(kafka_settings) as kafka:
        assert kafka.extents()[0].end == 0


def test_publish_is_loud_when_most_is_rejected(command, config):
    assert "Most of the input" in command("publish", "-", typed=b'{"text": ""}\n' * 2 + b'{"text": "a"}').failed()


def test_publish_without_kafka(command, closed_address):
    outcome = command("publish", "-", typed=b"The battery", FACETWATCH_KAFKA__BOOTSTRAP_SERVERS=closed_address)
    assert closed_address in outcome.failed()


def test_doctor_before_the_first_run_finds_no_fault_and_changes_nothing(command, config, redis_settings):
    for _ in range(2):
        found = findings(outcome := command("doctor"))
        assert "Faults: none" in outcome.succeeded()
        assert found["Topics"].startswith("warning: Not there yet")
    store = Store.connect(redis_settings)
    assert store.keys.redis.keys(f"{redis_settings.key_prefix}*") == []


def test_doctor_tells_working_services_from_stuck_and_stopped_ones(
    command, config, kafka_settings, redis_settings, monkeypatch
):
    monkeypatch.setattr(kafka_doctor, "PATIENCE_S", 0)
    command("publish", "posts.csv").succeeded()
    Lease(Store.connect(redis_settings).keys).acquire()
    with connect(kafka_settings) as kafka, kafka.consumer() as consumer:
        first_records(consumer)
        assert re.match("fault: 1 running, with no progress.*waiting: 2", findings(command("doctor"))["Taggers"])
        consumer.commit({0: 2})
        while kafka.extents()[0].committed != 2:
            consumer.poll(1, 0.1)
        found = findings(command("doctor"))
        assert found["Taggers"].startswith("ok: 1 at work") and found["Analyst"].startswith("ok")
    command("publish", "posts.csv").succeeded()
    assert findings(command("doctor"))["Taggers"].startswith("fault: None is at work; records waiting: 2")


def test_doctor_goes_on_past_each_fault_and_shows_no_secret(command, closed_address):
    Path("facetwatch.toml").write_text(f"""
        products = [{{name = "Pipit", specs = ["none.pdf"]}}]
        learning.encoder_folder = "nowhere"
        kafka.bootstrap_servers = "{closed_address}"
        redis.url = "redis://:hush@{closed_address}"
        alerts.alertmanager_url = "http://me:hush@{closed_address}"
    """)
    found = findings(outcome := command("doctor"))
    faults = [subject for subject, finding in found.items() if finding.startswith("fault")]
    assert faults == ["Documents", "Encoder", "Kafka", "Redis", "Alertmanager"]
    assert "hush" not in outcome.out + outcome.error


def test_doctor_on_a_wrong_config(command):
    Path("facetwatch.toml").write_text("[redis]\npasword = 'hush'")
    outcome = command("doctor")
    assert list(findings(outcome)) == ["Config"] and "did you mean password?" in outcome.out


def test_doctor_knows_a_redis_that_drops_keys_and_a_real_alertmanager(command, config, tmp_path):
    Path("routes.yml").write_text("{route: {receiver: a}, receivers: [{name: a}]}")
    port = free_port()
    flags = [f"--config.file={tmp_path}/routes.yml", f"--storage.path={tmp_path}", "--cluster.listen-address="]
    for name in ("redis", "alerts"):
        Path(name).mkdir()
    with (
        RedisServer(tmp_path / "redis", options=["--maxmemory", "99mb", "--maxmemory-policy", "allkeys-lru"]) as redis,
        Server([find_alertmanager(), *flags, f"--web.listen-address=127.0.0.1:{port}"], tmp_path / "alerts", port),
    ):
        urls = {"FACETWATCH_REDIS__URL": redis.url, "FACETWATCH_ALERTS__ALERTMANAGER_URL": f"http://127.0.0.1:{port}"}
        found = findings(command("doctor", **urls))
    assert re.match("fault: .*allkeys-lru.*noeviction", found["Eviction"])
    assert found["Alertmanager"].startswith("ok: Version")
