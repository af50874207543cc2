"""`make chaos` in short: each kind of fault once."""

import socket
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from benchmarks.chaos.faults import FAULTS
from benchmarks.chaos.run import run
from benchmarks.chaos.verdict import raised_twice
from benchmarks.processes import Service
from facetwatch.records import Incident


def test_nothing_is_lost_or_doubled_through_every_kind_of_fault(tmp_path):
    checks = run(tmp_path, seed=1, posts=10_000, faults=len(FAULTS), client="kafka-python")
    assert checks
    assert [claim for holds, claim in checks if not holds] == []


def test_a_service_that_hangs_up_is_neither_ready_nor_waiting(tmp_path):
    service = Service("tagger", tmp_path, {})
    with socket.create_server(("127.0.0.1", service.port)) as listener, ThreadPoolExecutor(1) as thread:
        thread.submit(lambda: listener.accept()[0].close())
        assert service.is_ready() is None


def incident(name, term, first_hour, last_hour, resolved=False):
    first, last = (datetime(2025, 3, 3, tzinfo=UTC) + timedelta(hours=hour) for hour in (first_hour, last_hour))
    times = {"started_at": first, "detected_at": first, "updated_at": last, "resolved_at": last if resolved else None}
    rest = dict.fromkeys(set(Incident.__struct_fields__) - {"id", "terms", *times})
    return Incident(id=name, terms=[term], **times, **rest)


@pytest.mark.parametrize(
    ("versions", "twice"),
    [
        ([incident("a", "wifi", 0, 1), incident("a", "wifi", 0, 2, True), incident("b", "wifi", 5, 6)], []),
        ([incident("a", "wifi", 0, 2), incident("b", "screen", 1, 2)], []),
        ([incident("a", "wifi", 0, 2), incident("b", "wifi", 1, 2)], ["b"]),
        ([incident("a", "wifi", 0, 2, True), incident("a", "wifi", 0, 1)], ["a"]),
    ],
)
def test_the_verdict_sees_an_incident_that_was_raised_twice(versions, twice):
    assert raised_twice(versions) == twice
