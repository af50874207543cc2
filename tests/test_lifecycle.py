"""Outliving an outage, stopping on a signal, and what /healthz and /readyz say meanwhile."""

import signal
import subprocess
import sys
import threading

import httpx
import pytest

from facetwatch.config.service import MetricsSettings
from facetwatch.errors import FacetwatchError, OutageError
from facetwatch_services.lifecycle import keep_running
from facetwatch_services.metrics import Health, serve_metrics

ANY_PORT = MetricsSettings(port=0)


def get(port, path):
    return httpx.get(f"http://127.0.0.1:{port}{path}")


def test_each_outage_is_logged_once_and_the_service_is_alive_but_not_ready(caplog):
    health, stop, seen = Health("tagger"), threading.Event(), []
    attempts = iter(["down", "down", "up then down", "up"])

    def work():
        seen.append((get(port, "/healthz").status_code, get(port, "/readyz").status_code))
        if (attempt := next(attempts)) != "down":
            health.beat()
            seen.append(get(port, "/readyz").status_code)
        if attempt != "up":
            raise OutageError("Kafka is away")

    with serve_metrics(ANY_PORT, [health]) as port:
        keep_running("tagger", work, stop, health)
        assert 'facetwatch_ready{service="tagger"} 1.0' in get(port, "/metrics").text
    assert seen == [(200, 503), (200, 503), (200, 503), 200, (200, 503), 200]
    assert caplog.text.count("Kafka is away") == 2


def test_a_fault_that_waiting_cannot_fix_is_raised():
    def work():
        raise FacetwatchError("wrong password")

    with pytest.raises(FacetwatchError, match="wrong password"):
        keep_running("tagger", work, threading.Event(), Health("tagger"))


def test_one_stalled_loop_fails_the_process_and_is_named():
    services = [Health("tagger"), Health("analyst", stalled_after_s=0)]
    for health in services:
        health.beat()
    with serve_metrics(ANY_PORT, services) as port:
        response = get(port, "/healthz")
        assert (response.status_code, response.text) == (503, "analyst has stalled\n")
        assert get(port, "/readyz").status_code == 503


def test_a_second_process_takes_the_next_port_unless_one_was_chosen():
    with serve_metrics(MetricsSettings(), []) as first, serve_metrics(MetricsSettings(), []) as second:
        assert second > first
        with pytest.raises(FacetwatchError, match=r"metrics\.port"), serve_metrics(MetricsSettings(port=first), []):
            pass


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_the_first_signal_asks_and_the_second_insists(number):
    script = (
        "from facetwatch_services.lifecycle import stop_on_signals; stop = stop_on_signals();"
        "print('working'); stop.wait(); print('finishing'); input()"
    )
    with subprocess.Popen([sys.executable, "-uc", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for line in (b"working\n", b"finishing\n"):
            assert process.stdout.readline() == line
            process.send_signal(number)
        assert process.wait(30) == -number
