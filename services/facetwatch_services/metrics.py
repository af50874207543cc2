"""What a process tells about itself: /metrics, /healthz and /readyz.

These metrics count one process's own work. Those that describe the whole deployment are in store_metrics.py.
"""

import errno
import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from http.server import ThreadingHTTPServer

from prometheus_client import Counter, Gauge, Histogram, MetricsHandler, disable_created_metrics

from facetwatch.config.service import MetricsSettings
from facetwatch.errors import FacetwatchError

log = logging.getLogger(__name__)

DEFAULT_PORTS = range(9464, 9528)

disable_created_metrics()  # type: ignore[no-untyped-call]

POSTS_TAGGED = Counter("facetwatch_posts_tagged", "Posts sent to the tagged topic, copies included.", ["product"])
RECORDS_READ = Counter("facetwatch_records_read", "Records taken from the posts topic and committed.")
RECORDS_REJECTED = Counter("facetwatch_records_rejected", "Unreadable records sent to the rejected topic.")
BATCH_SECONDS = Histogram(
    "facetwatch_batch_seconds",
    "Time to tag, produce and commit one batch.",
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
)
COMMIT_CONFLICTS = Counter("facetwatch_commit_conflicts", "Batches left uncounted because Redis held another offset.")
OFFSETS_SKIPPED = Counter("facetwatch_offsets_skipped", "Records that Kafka dropped before a tagger had read them.")
ALERTMANAGER_FAILURES = Counter("facetwatch_alertmanager_failures", "Deliveries to Alertmanager that failed.")
OUTAGES = Counter("facetwatch_outages", "Times that a service began to wait for Kafka, Redis or a feed.", ["service"])
READY = Gauge(
    "facetwatch_ready", "1 while a service is at work, 0 while it starts or waits out an outage.", ["service"]
)


class Health:
    """One service's loop. It is ready while it does its work, and alive as long as it turns at all."""

    def __init__(self, name: str, stalled_after_s: float = 300) -> None:
        self.name = name
        self.ready = False
        self._in_outage = False
        self._stalled_after_s = stalled_after_s
        self._beat_at = time.monotonic()
        READY.labels(name).set_function(lambda: self.ready and self.alive)
        OUTAGES.labels(name)

    def beat(self) -> None:
        """Call after each successful turn of the loop, an idle one too."""
        if self._in_outage:
            log.info("The %s is back at work.", self.name)
        self.ready, self._in_outage, self._beat_at = True, False, time.monotonic()

    def waiting(self) -> None:
        """Not ready, but alive: a restart would not bring the missing server back."""
        self.ready, self._in_outage, self._beat_at = False, True, time.monotonic()

    @property
    def alive(self) -> bool:
        return time.monotonic() - self._beat_at < self._stalled_after_s


@contextmanager
def serve_metrics(settings: MetricsSettings, services: Sequence[Health]) -> Iterator[int]:
    """Answer for all the services of this process while the block runs. Yields the port."""

    class Handler(MetricsHandler):
        timeout = 10

        def do_GET(self) -> None:  # noqa: N802
            match self.path.partition("?")[0]:
                case "/metrics":
                    super().do_GET()
                case "/healthz":
                    self._report([f"{each.name} has stalled" for each in services if not each.alive])
                case "/readyz":
                    self._report([f"{each.name} is not ready" for each in services if not (each.ready and each.alive)])
                case _:
                    self.send_error(HTTPStatus.NOT_FOUND, explain="Try /metrics, /healthz or /readyz")

        def _report(self, faults: list[str]) -> None:
            self.send_response(HTTPStatus.SERVICE_UNAVAILABLE if faults else HTTPStatus.OK)
            self.send_header("Content-Type", "text/plain; charset=utf-8")
            self.end_headers()
            self.wfile.write("\n".join([*(faults or ["ok"]), ""]).encode())

    with _listen(settings, Handler) as server:
        log.info("Metrics and health are at http://%s:%d/metrics", settings.host, server.server_port)
        threading.Thread(target=server.serve_forever, name="metrics", daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def _listen(settings: MetricsSettings, handler: type[MetricsHandler]) -> ThreadingHTTPServer:
    ports = DEFAULT_PORTS if settings.port is None else [settings.port]
    for port in ports:
        try:
            return ThreadingHTTPServer((settings.host, port), handler)
        except OSError as error:
            failure = error
            if error.errno != errno.EADDRINUSE:
                break
    raise FacetwatchError(
        f"Cannot serve metrics on {settings.host}:{port}: {failure.strerror}. Change metrics.host or metrics.port."
    )
