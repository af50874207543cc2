"""Local stand-ins for a webhook, Slack and a mail server, and the shipped Alertmanager config pointed at them."""

import email
import email.policy
import json
import shutil
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from aiosmtpd.controller import Controller

from scripts.servers import find_program, free_port

ROOT = Path(__file__).parents[2]


def find_alertmanager():
    return find_program("prometheus-alertmanager", "alertmanager", install="apt-get install prometheus-alertmanager")


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"Still waiting after {seconds} s")
        time.sleep(0.1)
    return result


def replace_in(path, replacements):
    text = path.read_text()
    for old, new in replacements.items():
        assert old in text, f"{path.name} no longer has {old!r}"
        text = text.replace(old, new)
    path.write_text(text)


@dataclass
class Receivers:
    webhook: list = field(default_factory=list)
    slack: list = field(default_factory=list)
    mail: list = field(default_factory=list)
    http_url: str = ""
    smtp_address: str = ""

    def statuses(self, incident_id):
        alerts = [alert for message in self.webhook for alert in message["alerts"]]
        return [alert["status"] for alert in alerts if alert["labels"]["incident"] == incident_id]

    def configure(self, folder, product):
        """Copy the shipped config and fill it in as an operator would, with shorter waits."""
        shutil.copytree(
            ROOT / "deploy/alertmanager", folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("secrets")
        )
        (folder / "slack-url").write_text(f"{self.http_url}/slack")
        (folder / "smtp-password").write_text("unused")
        replacements = {
            "Acme Phone": product,
            "/etc/alertmanager/secrets": str(folder),
            "https://hooks.example.com/facetwatch": f"{self.http_url}/webhook",
            "smtp.example.com:587": f"{self.smtp_address}\n        require_tls: false",
            "group_wait: 5s": "group_wait: 200ms",
            "group_interval: 30s": "group_interval: 500ms",
        }
        replace_in(folder / "alertmanager.yml", replacements)

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.mail.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@contextmanager
def local_receivers():
    receivers = Receivers()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            getattr(receivers, self.path.strip("/")).append(json.loads(body))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"ok")

    smtp = Controller(receivers, hostname="127.0.0.1", port=free_port(), server_hostname="localhost")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        receivers.http_url, receivers.smtp_address = f"http://127.0.0.1:{http.server_port}", f"127.0.0.1:{smtp.port}"
        threading.Thread(target=http.serve_forever, args=[0.05], daemon=True).start()
        smtp.start()
        try:
            yield receivers
        finally:
            smtp.stop()
            http.shutdown()
