"""Facetwatch's services as child processes."""

import json
import os
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import psutil

from scripts.servers import Server, free_port

ROOT = Path(__file__).parents[1]
PATIENCE_S = 180
FACETWATCH = [sys.executable, "-c", "from facetwatch_services.cli import main; main()"]


class Service(Server):
    """`facetwatch run ROLE`. `config` holds the sections of its settings."""

    def __init__(self, role: str, folder: Path, config: Mapping[str, Any], program: Sequence[str] = FACETWATCH) -> None:
        port = free_port()
        super().__init__([*program, "run", role], folder, port, environment({**config, "metrics": {"port": port}}))
        self.role = role

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def is_ready(self) -> bool | None:
        """None if it gives no answer, as when it is ending. Whoever waits then finds out why from its log."""
        with suppress(ConnectionError), closing(HTTPConnection(self.address, timeout=PATIENCE_S)) as connection:
            connection.request("GET", "/readyz")
            return connection.getresponse().status == HTTPStatus.OK
        return None


def environment(config: Mapping[str, Any]) -> dict[str, str]:
    """Ours, with these settings in place of any that it has."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("FACETWATCH_")}
    settings = {f"FACETWATCH_{section.upper()}": json.dumps(value) for section, value in config.items()}
    return inherited | settings | {"PYTHONPATH": str(ROOT)}


def cpu_s(pid: int) -> float:
    """User and system time, over all of a process's threads."""
    times = psutil.Process(pid).cpu_times()
    return float(times.user + times.system)


def wait_until(what: str, done: Callable[[], object], meanwhile: Callable[[], None] = lambda: None) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not done():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {PATIENCE_S} s for {what}.")
        meanwhile()
        time.sleep(0.2)
