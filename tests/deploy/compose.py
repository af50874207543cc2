"""Runs the compose file's services as plain processes, with the commands, settings and files that it names.

Only addresses and paths change: each port becomes a free one on loopback, and each volume a local folder.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

from scripts.servers import KafkaServer, Server, find_program, free_port
from tests.deploy.receivers import ROOT, find_alertmanager, replace_in

METRICS_PORT = "9464"
ADDRESS = re.compile(r"\b(?:kafka|redis|alertmanager|localhost|127\.0\.0\.1|0\.0\.0\.0):(\d+)")


@cache
def compose_services():
    """The services as Compose itself reads them, with the defaults for every variable."""
    if shutil.which("docker") and not subprocess.run(["docker", "compose", "version"], capture_output=True).returncode:
        compose = ["docker", "compose"]
    else:
        compose = [find_program("docker-compose", install="Docker, or conda-forge's docker-compose")]
    command = [*compose, "--env-file", os.devnull, "--profile", "*", "config", "--format", "json"]
    return json.loads(subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout)["services"]


class Process(Server):
    """Not every service listens. Its health check says when it is ready."""

    def _is_ready(self):
        return True


class NativeStack:
    def __init__(self, folder):
        self.folder = folder
        self.servers = {}
        self._ports = defaultdict(free_port)
        self._mounts = defaultdict(dict)
        for name, service in compose_services().items():
            for volume in service.get("volumes", []):
                local = self._mounts[name][volume["target"]] = folder / name / volume["target"].strip("/")
                if volume["type"] == "bind":
                    shutil.copytree(volume["source"], local, ignore=shutil.ignore_patterns("secrets"))

    def url(self, port):
        return f"http://127.0.0.1:{self._ports[str(port)]}"

    def mount(self, name, target):
        return self._mounts[name][target]

    def scrape(self, replicas):
        """There is no Compose DNS here, so the replicas of the services that Prometheus names become fixed targets."""
        config = self.mount("prometheus", "/etc/prometheus") / "prometheus.yml"
        discovery = re.search(rf"dns_sd_configs:.*names: \[(.*?)\].*port: {METRICS_PORT}.*", config.read_text(), re.S)
        named = [replica for replica in replicas if replica.partition("-")[0] in discovery[1].split(", ")]
        targets = [f"127.0.0.1:{self._ports[replica]}" for replica in named]
        changes = {
            discovery[0]: f"static_configs: [{{targets: {targets}}}]\n",
            "alertmanager:9093": self._local("prometheus", "alertmanager:9093"),
            "15s": "1s",
        }
        replace_in(config, changes)

    def up(self, replica, **more_env):
        """Start a service. "tagger-2" is another replica of "tagger"."""
        name, folder = replica.partition("-")[0], self.folder / replica
        service, env = compose_services()[name], self.environment(replica) | more_env
        command = [self._local(replica, word) for word in service["command"] or []]
        if name == "kafka":  # As its image does, turn KAFKA_LOG_DIRS into log.dirs.
            properties = {key[6:].lower().replace("_", "."): env[key] for key in service["environment"]}
            folder.mkdir(exist_ok=True)
            (folder / "data").symlink_to(properties["log.dirs"])
            server = KafkaServer(folder, self._ports["19092"], properties=properties)
        elif name == "redis":
            find_program(command[0], install="apt-get install redis-server")
            port = self._ports["6379"]
            server = Server([*command, "--bind", "127.0.0.1", "--port", str(port)], folder, port)
        elif name == "prometheus":
            program = find_program("prometheus", install="apt-get install prometheus")
            server = Server([program, *command], folder, self._ports["9090"])
        elif name == "alertmanager":
            server = Server([find_alertmanager(), *command], folder, self._ports["9093"])
        else:
            server = Process(["facetwatch", *command], folder, self._ports[replica], env)
        self.servers[replica] = server
        server.start()

    def environment(self, replica):
        given = compose_services()[replica.partition("-")[0]].get("environment", {})
        env = {key: value for key, value in os.environ.items() if not key.startswith("FACETWATCH_")}
        env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
        env |= dict(re.findall(r"(FACETWATCH_KAFKA__\w+)=(\S+)", (ROOT / "deploy/Dockerfile").read_text()))
        env |= {key: self._local(replica, value) for key, value in given.items()}
        return env | {
            "FACETWATCH_METRICS__PORT": str(self._ports[replica]),
            "FACETWATCH_WEB__PORT": str(self._ports["8080"]),
        }

    def is_healthy(self, replica):
        kind, *words = compose_services()[replica.partition("-")[0]]["healthcheck"]["test"]
        command = [self._local(replica, word) for word in words]
        result = subprocess.run(command, shell=kind == "CMD-SHELL", env=self.environment(replica), capture_output=True)
        return result.returncode == 0

    def down(self):
        for server in reversed(self.servers.values()):
            server.kill()

    def _local(self, replica, text):
        for target, local in self._mounts[replica.partition("-")[0]].items():
            text = re.sub(rf"(?<![^=]){re.escape(target)}", str(local), text)
        text = ADDRESS.sub(
            lambda found: f"127.0.0.1:{self._ports[replica if found[1] == METRICS_PORT else found[1]]}", text
        )
        text = re.sub(r"(?<=/dev/tcp/127.0.0.1/)\d+", lambda found: str(self._ports[found[0]]), text)
        return text.replace("0.0.0.0", "127.0.0.1")
