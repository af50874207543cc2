"""Real Kafka and Redis on loopback, without Docker: for `make servers`, the tests, the benchmarks and the chaos run.

with KafkaServer(folder / "kafka") as kafka, RedisServer(folder / "redis") as redis:
    ...  # Connect to kafka.address and redis.url. stop(), kill() and restart() keep the port and the data.
"""

import hashlib
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from facetwatch_services.lifecycle import stop_on_signals

KAFKA_POM = Path(__file__).with_name("kafka-pom.xml")
START_TIMEOUT_S = 120
_UNUSED_PORTS = iter(random.SystemRandom().sample(range(20_000, 32_000), 12_000))


class MissingProgramError(Exception):
    """A program is not installed. The message says how to get it."""


def find_program(*names: str, install: str) -> str:
    """The path of a program that may go by several names."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    raise MissingProgramError(f"{names[0]} is not on PATH. Install it with: {install}")


def free_port() -> int:
    """A port below the range that the system lends to clients, which could take it while its server is down."""
    for port in _UNUSED_PORTS:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise RuntimeError("No port is free.")


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Server:
    """A process that listens on a loopback port and keeps its data and its log in one folder."""

    def __init__(self, command: Sequence[str], folder: Path, port: int, env: Mapping[str, str] | None = None) -> None:
        self.command, self.folder, self.port, self.env = command, folder, port, env
        self.address = f"127.0.0.1:{port}"
        self.log = folder / "server.log"
        self._process: subprocess.Popen[bytes] | None = None
        folder.mkdir(parents=True, exist_ok=True)

    @property
    def pid(self) -> int:
        assert self._process, "The server is not running."
        return self._process.pid

    def start(self) -> None:
        """Return once the server is ready for clients."""
        if is_listening(self.port):
            raise RuntimeError(f"Port {self.port} is taken. Stop whatever listens on it.")
        with self.log.open("wb") as log:
            self._process = subprocess.Popen(self.command, cwd=self.folder, env=self.env, stdout=log, stderr=log)
        deadline = time.monotonic() + START_TIMEOUT_S
        while not self._is_ready():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"{self.command[0]} did not start:\n{self.log.read_text()[-3000:]}")
            time.sleep(0.05)

    def stop(self) -> None:
        """Shut down cleanly."""
        self._end(signal.SIGTERM)

    def kill(self) -> None:
        """Crash."""
        self._end(signal.SIGKILL)

    def restart(self) -> None:
        self.stop()
        self.start()

    def send_signal(self, number: int) -> None:
        """SIGSTOP freezes the server with its connections open, and SIGCONT wakes it."""
        if self._process:
            self._process.send_signal(number)

    def _end(self, number: int) -> None:
        if self._process:
            self.send_signal(number)
            self.send_signal(signal.SIGCONT)
            self._process.wait()
            self._process = None

    def _is_ready(self) -> bool:
        return is_listening(self.port)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


class RedisServer(Server):
    """Redis with an append-only file, so that a restart keeps its data. `options` go on its command line."""

    def __init__(self, folder: Path, port: int | None = None, options: Sequence[str] = ()) -> None:
        program = find_program("redis-server", install="apt-get install redis-server, or brew install redis")
        port = port or free_port()
        command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", "", "--appendonly", "yes", *options]
        super().__init__(command, folder, port)
        self.url = f"redis://{self.address}/0"

    def _is_ready(self) -> bool:
        return b"Ready to accept connections" in self.log.read_bytes()


class KafkaServer(Server):
    """One Apache Kafka broker that is its own controller.

    `listeners` adds a port for each further security protocol, and `properties` go into server.properties.
    """

    def __init__(
        self,
        folder: Path,
        port: int | None = None,
        listeners: Mapping[str, int] | None = None,
        properties: Mapping[str, object] | None = None,
    ) -> None:
        java = find_program("java", install="apt-get install default-jre-headless, or brew install openjdk (17+)")
        # The quick compiler and the simple collector start a small broker in half the CPU time.
        java_command = [java, "-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", f"{kafka_jars()}/*"]
        port = port or free_port()
        super().__init__([*java_command, "kafka.Kafka", "server.properties"], folder, port)
        values = {**_broker_properties({"PLAINTEXT": port, **(listeners or {})}), **(properties or {})}
        (folder / "server.properties").write_text("".join(f"{key}={value}\n" for key, value in values.items()))
        if not (folder / "data" / "meta.properties").exists():
            format_storage = ["kafka.tools.StorageTool", "format", "-t", "facetwatch-local-kafkA", "-c"]
            subprocess.run(
                [*java_command, *format_storage, "server.properties"], cwd=folder, check=True, stdout=subprocess.DEVNULL
            )


def _broker_properties(listeners: Mapping[str, int]) -> dict[str, object]:
    controller = f"127.0.0.1:{free_port()}"
    addresses = ",".join(f"{protocol}://127.0.0.1:{port}" for protocol, port in listeners.items())
    return {
        "process.roles": "broker,controller",
        "node.id": 1,
        "controller.quorum.voters": f"1@{controller}",
        "controller.listener.names": "CONTROLLER",
        "listeners": f"{addresses},CONTROLLER://{controller}",
        "advertised.listeners": addresses,
        "listener.security.protocol.map": ",".join(["CONTROLLER:PLAINTEXT", *(f"{name}:{name}" for name in listeners)]),
        "log.dirs": "data",
        "auto.create.topics.enable": "false",
        "offsets.topic.num.partitions": 1,
        "offsets.topic.replication.factor": 1,
        "transaction.state.log.num.partitions": 1,
        "transaction.state.log.replication.factor": 1,
        "transaction.state.log.min.isr": 1,
        "group.initial.rebalance.delay.ms": 0,
        "group.min.session.timeout.ms": 1000,
        "log.cleaner.dedupe.buffer.size": 8 << 20,
    }


def kafka_jars() -> Path:
    """The folder of Kafka's jars, which Maven fetches on first use."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "facetwatch"
    jars = cache / f"kafka-{hashlib.sha256(KAFKA_POM.read_bytes()).hexdigest()[:12]}"
    if not jars.exists():
        maven = find_program("mvn", install="apt-get install maven, or brew install maven (it fetches Kafka)")
        print(f"Fetching Kafka into {jars}", file=sys.stderr)
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:  # An interrupted fetch leaves no half of a broker.
            fetch = ["dependency:copy-dependencies", f"-DoutputDirectory={scratch}/jars"]
            subprocess.run([maven, "--batch-mode", "--quiet", "--file", str(KAFKA_POM), *fetch], check=True)
            Path(scratch, "jars").rename(jars)
    return jars


def main() -> None:
    folder = Path(".servers").resolve()
    stop = stop_on_signals()
    try:
        with RedisServer(folder / "redis", 6379) as redis, KafkaServer(folder / "kafka", 9092) as kafka:
            print(f"Kafka is on {kafka.address} and Redis on {redis.address}, with data in {folder}.", flush=True)
            print("Ctrl-C stops them.", flush=True)
            stop.wait()
    except (MissingProgramError, RuntimeError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
