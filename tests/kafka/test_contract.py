"""What both clients promise, on a real broker."""

import time
from collections import defaultdict
from zlib import crc32

import pytest
from kafka import KafkaAdminClient, KafkaProducer, TopicPartition

from facetwatch.errors import FacetwatchError, OutageError
from facetwatch_services.kafka import MAX_RECORD_BYTES, Extent, connect


@pytest.fixture
def kafka(kafka_settings, client):
    with connect(kafka_settings.model_copy(update={"client": client, "session_timeout_s": 3})) as kafka:
        kafka.ensure_topics()
        yield kafka


@pytest.fixture
def admin(kafka_server):
    admin = KafkaAdminClient(bootstrap_servers=kafka_server.address)
    yield admin
    admin.close()


def publish(kafka, count):
    """Returns the values that each partition should now hold."""
    values = [b"post %d" % number for number in range(count)]
    with kafka.producer() as producer:
        producer.send(kafka.settings.topic("posts"), values, values)
        producer.flush()
    return {partition: [value for value in values if crc32(value) % 3 == partition] for partition in range(3)}


def turns(seconds=30):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        yield
    pytest.fail(f"Still waiting after {seconds} s")


def read(consumer, count, max_records=1000):
    found = defaultdict(list)
    for _ in turns():
        batches = consumer.poll(max_records, 0.1)
        assert sum(len(records.values) for records in batches) <= max_records
        for records in batches:
            found[records.partition] += records.values
        if sum(map(len, found.values())) >= count:
            break
    return defaultdict(list, {partition: values for partition, values in found.items() if values})


def test_a_lone_member_is_given_every_partition_at_once(kafka):
    assignments = []
    with kafka.consumer(lambda partitions: assignments.append(partitions) or dict.fromkeys(partitions, 0)) as consumer:
        for _ in turns():
            consumer.poll(1, 0.1)
            if assignments:
                break
    assert assignments == [[0, 1, 2]]


def test_records_arrive_in_order_in_their_keys_partition(kafka):
    expected = publish(kafka, 5000)
    with kafka.consumer() as consumer:
        assert read(consumer, 5000, max_records=700) == expected


def test_a_record_has_its_offset_and_the_time_of_publishing(kafka):
    before_ms = int(time.time() * 1000)
    publish(kafka, 1)
    with kafka.consumer() as consumer:
        records = next(records for _ in turns() for records in consumer.poll(1000, 1) if records.values)
    assert (records.offsets, records.values, records.next_offset) == ([0], [b"post 0"], 1)
    assert before_ms <= records.timestamps_ms[0] <= time.time() * 1000


def test_only_a_commit_moves_the_group(kafka):
    sizes = {partition: len(values) for partition, values in publish(kafka, 60).items()}
    with kafka.consumer() as consumer:
        read(consumer, 60)
        consumer.commit({1: 4})
    assert kafka.extents() == {0: Extent(0, sizes[0], None), 1: Extent(0, sizes[1], 4), 2: Extent(0, sizes[2], None)}


def test_the_caller_chooses_where_to_start_and_can_go_back(kafka):
    expected = publish(kafka, 60)
    with kafka.consumer(lambda partitions: {partition: partition + 1 for partition in partitions}) as consumer:
        assert read(consumer, 54) == {partition: values[partition + 1 :] for partition, values in expected.items()}
        consumer.seek(2, 1)
        consumer.seek(99, 0)
        assert read(consumer, len(expected[2]) - 1) == {2: expected[2][1:]}


def test_a_failure_to_choose_comes_out_of_poll_before_any_record(kafka):
    def start_at(partitions):
        raise OutageError("Redis is away")

    publish(kafka, 60)
    with kafka.consumer(start_at) as consumer, pytest.raises(OutageError, match="Redis is away"):
        read(consumer, 1)


def test_two_members_share_the_partitions_and_one_takes_them_back(kafka):
    held = {}

    def member(name):
        def start_at(partitions):
            held[name] = partitions
            return dict.fromkeys(partitions, 0)

        return kafka.consumer(start_at)

    expected = publish(kafka, 60)
    with member("first") as first:
        read(first, 60)
        with member("second") as second:
            for _ in turns():
                second.poll(100, 0.05)
                first.poll(100, 0.05)
                first.commit({0: 1})  # Mid-rebalance, and afterwards perhaps for a partition that has moved.
                if held.get("second") and sorted(held["first"] + held["second"]) == [0, 1, 2]:
                    break
        for _ in turns():
            batches = first.poll(1, 0.05)
            if held["first"] == [0, 1, 2]:
                break
        found = read(first, 60 - sum(len(records.values) for records in batches))
        for records in batches:
            found[records.partition][:0] = records.values
        assert found == expected


@pytest.mark.parametrize("offset", [2, 1000], ids=["dropped", "past the end"])
def test_an_offset_out_of_range_is_an_outage(kafka, admin, offset):
    publish(kafka, 60)
    admin.delete_records({TopicPartition(kafka.settings.topic("posts"), partition): 5 for partition in range(3)})
    assert kafka.extents()[0].first == 5
    with (
        kafka.consumer(lambda partitions: dict.fromkeys(partitions, offset)) as consumer,
        pytest.raises(OutageError, match="no longer holds"),
    ):
        read(consumer, 1)


def test_a_recreated_topic_has_a_new_id_and_stops_the_consumer(kafka, admin):
    before = kafka.topic_id()
    kafka.ensure_topics()
    assert kafka.topic_id() == before
    with kafka.consumer() as consumer:
        admin.delete_topics([kafka.settings.topic("posts")])
        for _ in turns():
            if kafka.settings.topic("posts") not in admin.list_topics():
                break
        kafka.ensure_topics()
        assert kafka.topic_id() != before
        with pytest.raises(OutageError):
            read(consumer, 1)


def test_a_compacted_topic_gives_each_keys_latest_value(kafka):
    topic, model = kafka.settings.topic("models"), bytes(4 << 20)
    assert kafka.read_all(topic) == {}
    with kafka.producer() as producer:
        producer.send(topic, [b"a", b"b", b"a"], [b"old", model, b"new"])
        producer.flush()
    assert list(kafka.read_all(topic).items()) == [(b"b", model), (b"a", b"new")]


@pytest.mark.parametrize("size", [2 << 20, MAX_RECORD_BYTES + 1], ids=["for the topic", "for the client"])
def test_a_record_too_large_is_not_an_outage(kafka, size):
    with kafka.producer() as producer, pytest.raises(FacetwatchError, match=r"max\.message\.bytes") as raised:
        producer.send(kafka.settings.topic("posts"), [b"key"], [bytes(size)])
        producer.flush()
    assert not isinstance(raised.value, OutageError)


def test_a_record_without_a_value_is_empty(kafka):
    producer = KafkaProducer(bootstrap_servers=kafka.settings.bootstrap_servers)
    producer.send(kafka.settings.topic("posts"), key=b"tombstone", partition=0)
    producer.close()
    with kafka.consumer() as consumer:
        assert read(consumer, 1) == {0: [b""]}


def test_closing_twice_is_harmless(kafka):
    for closable in (kafka.producer(), kafka.consumer(), kafka):
        closable.close()
        assert closable.close() is None
