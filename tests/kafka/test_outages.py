"""A broker that dies or freezes is an OutageError from every call, and never a hang or a quiet feed."""

import logging
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from logging.handlers import BufferingHandler

import pytest

from facetwatch.config.kafka import KafkaSettings
from facetwatch.errors import OutageError
from facetwatch_services.kafka import connect
from scripts.servers import KafkaServer, free_port

PATIENCE_S = 30


def test_no_broker_is_an_outage_that_says_where_it_looked():
    address = f"127.0.0.1:{free_port()}"
    with pytest.raises(OutageError, match=address):
        connect(KafkaSettings(bootstrap_servers=address))


def test_one_live_bootstrap_server_is_enough(kafka_settings):
    servers = f"127.0.0.1:{free_port()}, {kafka_settings.bootstrap_servers}"
    with connect(kafka_settings.model_copy(update={"bootstrap_servers": servers})) as kafka:
        kafka.ensure_topics()
        assert list(kafka.extents()) == [0, 1, 2]


def calls_to_break(settings):
    """Healthy clients, and calls on them that each wait for the broker and then close their client."""
    kafka = connect(settings)
    kafka.ensure_topics()
    producer, consumer = kafka.producer(), kafka.consumer()

    def send():
        producer.send(settings.topic("posts"), [b"key"], [b"post"])
        producer.flush()

    def send_and_close():
        with producer:
            send()

    def poll_and_close():
        with consumer:
            while True:
                consumer.poll(10, 0.1)
                consumer.commit({0: 1})

    def idle_and_close():
        with idler:
            while True:
                idler.poll(10, 0.1)

    send()
    assert consumer.poll(10, PATIENCE_S)
    idler = kafka.consumer()
    return kafka, [send_and_close, poll_and_close, idle_and_close, kafka.extents, lambda: connect(settings)]


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP], ids=["dead", "frozen"])
def test_every_call_gives_up_on_a_lost_broker(tmp_path, fault, monkeypatch):
    """Both clients and all calls at once, since each takes its whole timeout."""
    monkeypatch.setattr(logging.root, "handlers", [shown := BufferingHandler(10_000)])
    with KafkaServer(tmp_path) as server, ThreadPoolExecutor(10) as pool, ExitStack() as stack:
        stack.callback(server.kill)
        calls = []
        for client in ("kafka-python", "confluent"):
            settings = KafkaSettings(bootstrap_servers=server.address, client=client, topic_prefix=client, partitions=1)
            kafka, its_calls = calls_to_break(settings)
            stack.enter_context(kafka)
            calls += its_calls
        server.send_signal(fault)
        for future in [pool.submit(call) for call in calls]:
            assert isinstance(future.exception(PATIENCE_S), OutageError)
        # A consumer that could not close in time must finish once Kafka is back, or each outage would leak one.
        server.kill()
        server.start()
        for thread in threading.enumerate():
            if thread.name == "kafka-close":
                thread.join(3 * PATIENCE_S)
                assert not thread.is_alive()
    assert [record for record in shown.buffer if record.name == "librdkafka"] == []
