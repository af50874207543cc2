import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from facetwatch.config.web import WebSettings
from facetwatch_services.page import PageService
from scripts.servers import free_port, is_listening
from tests.report.scene import staged


@contextmanager
def _serving(analysis, **settings):
    port, stop = free_port(), threading.Event()
    service = PageService(lambda: analysis, WebSettings(port=port, **settings))
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(service.run, stop)
        try:
            while not (is_listening(port) or running.done()):
                stop.wait(0.01)
            yield f"http://127.0.0.1:{port}"
        finally:
            stop.set()
            running.result()


@pytest.fixture(scope="session")
def serving():
    """`with serving(analysis, token=...) as url` runs the real server."""
    return _serving


@pytest.fixture(scope="session")
def scene():
    return staged()


@pytest.fixture(scope="session")
def served(scene):
    with _serving(scene) as url:
        yield url
