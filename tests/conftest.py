"""Real servers for the tests: one Kafka and one Redis a run, and a namespace of its own in them for each test."""

import uuid

import pytest

from facetwatch.config.kafka import KafkaSettings
from facetwatch.config.redis import RedisSettings
from scripts.servers import KafkaServer, MissingProgramError, RedisServer


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail the run if any test is skipped")


def pytest_configure(config):
    # kafka-python warns twice for each of its protocol schemas.
    config.addinivalue_line("filterwarnings", "ignore:(read|open)_text is deprecated:DeprecationWarning")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter.stats.get("skipped"):
        reporter.write_line("\nTests were skipped, which --no-skips forbids.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A test or fixture that needs a missing program skips, and says how to get it."""
    report = yield
    if call.excinfo and call.excinfo.errisinstance(MissingProgramError):
        report.outcome = "skipped"
        report.longrepr = (str(item.path), 1, str(call.excinfo.value))
    return report


@pytest.fixture(scope="session")
def kafka_server(tmp_path_factory):
    """Shared by all tests. One that stops a broker starts a KafkaServer of its own."""
    server = KafkaServer(tmp_path_factory.mktemp("kafka"))
    server.start()
    yield server
    server.kill()  # A clean shutdown would spend seconds on saving data that no one reads again.


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def kafka_settings(kafka_server):
    prefix = f"test-{uuid.uuid4().hex[:12]}"
    return KafkaSettings(bootstrap_servers=kafka_server.address, topic_prefix=prefix, partitions=3)


@pytest.fixture
def redis_settings(redis_server):
    return RedisSettings(url=redis_server.url, key_prefix=f"test-{uuid.uuid4().hex[:12]}")
