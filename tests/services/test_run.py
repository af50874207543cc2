"""`facetwatch run` as a process on real Kafka and Redis, followed through one working day."""

import json
import re
import subprocess
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime

import pytest
import tomlkit

from benchmarks.processes import FACETWATCH, Service, environment, wait_until
from benchmarks.topics import Topics
from facetwatch import Analysis, load_settings
from facetwatch.demo import PRODUCT, generate_posts
from facetwatch_services.kafka import connect

POSTS = generate_posts(datetime(2025, 3, 6, tzinfo=UTC))[-1500:]


class Running:
    def __init__(self, folder, kafka, redis):
        self.folder, self.path = folder, folder / "facetwatch.toml"
        self.config = {
            "products": [{"name": PRODUCT.name, "aliases": list(PRODUCT.aliases), "seeds": ["battery"]}],
            "learning": {"sample_posts": 500},
            "kafka": {"bootstrap_servers": kafka.address, "topic_prefix": "run", "partitions": 4},
            "redis": {"url": redis.url, "key_prefix": "run"},
        }
        self.save_config()
        self.settings, self.topics = load_settings(self.path), Topics(kafka.address)
        self.analysis = Analysis.live(self.settings)
        self.taggers = [self.service("tagger", n) for n in range(2)]
        self.analyst = self.service("analyst", 0)

    def service(self, role, number):
        service = Service(role, self.folder / f"{role}-{number}", {})
        service.command = [*service.command, "--config", str(self.path)]
        return service

    def save_config(self):
        self.path.write_text(tomlkit.dumps(self.config))

    def publish(self, posts):
        command = [*FACETWATCH, "publish", "-", "--config", self.path]
        subprocess.run(command, input="\n".join(map(json.dumps, posts)).encode(), env=environment({}), check=True)

    def read(self, topic):
        return [json.loads(value) for value in self.topics.values(self.settings.kafka.topic(topic))]

    def tag(self, id, text):
        self.publish([{"id": id, "text": text}])
        wait_until("the tag", lambda: any(post["id"] == id for post in self.read("tagged")))
        return next(post for post in self.read("tagged") if post["id"] == id)

    def counted(self):
        return sum(progress.posts for progress in self.analysis.store.partitions.progress().values())


@pytest.fixture(scope="module")
def running(tmp_path_factory, kafka_server, redis_server):
    running = Running(tmp_path_factory.mktemp("run"), kafka_server, redis_server)
    with running.taggers[0], running.taggers[1], running.analyst, closing(running.analysis.store):
        running.publish(POSTS)
        wait_until("the counts", lambda: running.counted() == len(POSTS))
        wait_until("a learned model", running.analysis.store.findings(PRODUCT.name).model)
        yield running


def test_every_post_is_tagged_and_the_counters_match_a_recount(running):
    tagged = {post["id"]: post for post in running.read("tagged")}
    assert tagged.keys() >= {post["id"] for post in POSTS}
    counted = [tagged[post["id"]]["text"].lower() for post in POSTS if tagged[post["id"]]["counted"]]
    recount = Counter(word for text in counted for word in set(re.findall(r"(?<![@\w])[a-z]+", text)))
    assert 0.7 * len(POSTS) < len(counted) < len(POSTS)
    for word in ("green", "firmware", "bluetooth"):
        assert running.analysis.count(word).posts == recount[word]
    assert recount["green"] > 30


def test_taggers_take_up_the_learned_model_and_then_an_edit_of_the_config(running):
    learned = running.tag("first", "The camera is blurry and the zorblet too")
    assert learned["features"] == ["camera"]

    running.config["products"][0] |= {"pin": ["zorblet"], "block": ["camera"]}
    running.save_config()
    wait_until("the new model", lambda: "zorblet" in [keyword.term for keyword in running.analysis.keywords()])
    assert running.tag("second", "A blurry camera, and a blurry zorblet")["features"] == ["zorblet"]


def test_a_faulty_edit_of_the_config_is_reported_and_changes_nothing(running):
    running.path.write_text("[products")
    wait_until("the warning", lambda: "is not used" in running.analyst.log.read_text())
    running.save_config()
    assert running.analyst.is_ready()


def test_an_unreadable_record_is_rejected_and_the_stream_goes_on(running):
    with connect(running.settings.kafka) as kafka, kafka.producer() as producer:
        producer.send(running.settings.kafka.topic("posts"), [b"key"], [b'{"text": "call 415-555-0132'])
        producer.flush()
    wait_until("the rejection", lambda: running.read("rejected"))
    (rejected,) = running.read("rejected")
    assert "JSON" in rejected["why"]
    assert "offset" in rejected["where"]
    assert "0132" not in rejected["record"]
    assert running.tag("after", "the battery is fine")["features"] == ["battery"]


def test_a_deleted_post_leaves_the_sample(running):
    def sampled():
        return running.analysis.store.window(PRODUCT.name).sample["id"]

    doomed = sampled()[0]
    running.publish([{"id": doomed, "deleted": True}])
    wait_until("the post to go", lambda: doomed not in sampled())
    stored = running.analysis.store.segments(PRODUCT.name).samples
    wait_until("its words to leave Redis", lambda: all(doomed not in part["id"] for part in stored().values()))


def test_sigterm_ends_a_tagger_cleanly_and_the_other_takes_over(running):
    running.taggers[0].stop()
    assert "Traceback" not in running.taggers[0].log.read_text()
    before = running.counted()
    running.publish([{"id": f"late {n}", "text": f"screen {n}"} for n in range(40)])
    wait_until("the counts", lambda: running.counted() == before + 40)
