"""Listen, and keep an eye on Redis."""

import logging
import socket
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_address

import uvicorn

from facetwatch.analysis import Analysis
from facetwatch.config.web import WebSettings
from facetwatch.errors import FacetwatchError
from facetwatch_services.lifecycle import keep_running
from facetwatch_services.metrics import Health
from facetwatch_services.web.app import create_app
from facetwatch_services.web.guard import require_guard
from facetwatch_services.web.views import Views

MOST_CONNECTIONS = 200
CHECK_EVERY_S = 1

log = logging.getLogger(__name__)


def serve(
    analysis_of: Callable[[], Analysis],
    settings: WebSettings,
    stop: threading.Event,
    health: Health,
    *,
    live: bool = True,
) -> None:
    """Block until `stop`. `live` is false for a finished analysis, which is not stale however old it is."""
    with _listen(settings) as listener, Views(analysis_of, live=live) as views, ThreadPoolExecutor(1) as thread:
        server = uvicorn.Server(
            uvicorn.Config(
                create_app(views, settings),
                log_config=None,
                log_level="warning",
                lifespan="off",
                ws="none",
                server_header=False,
                limit_concurrency=MOST_CONNECTIONS,
                timeout_graceful_shutdown=5,
            )
        )
        serving = thread.submit(server.run, [listener])
        host, port = listener.getsockname()[:2]
        host = "localhost" if ip_address(host).is_unspecified else f"[{host}]" if ":" in host else host
        log.info("The page is at http://%s:%d", host, port)

        def watch_redis() -> None:
            while not (stop.is_set() or serving.done()):
                analysis_of().store.clock_ms()
                health.beat()
                stop.wait(CHECK_EVERY_S)

        try:
            keep_running("page", watch_redis, stop, health)
        finally:
            server.should_exit = True
        serving.result()


def _listen(settings: WebSettings) -> socket.socket:
    try:
        found = socket.getaddrinfo(settings.host, settings.port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        require_guard(str(address[0]), settings)
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise FacetwatchError(
            f"Cannot serve the page on {settings.host}:{settings.port}: {error}. Change web.host or web.port."
        ) from error
