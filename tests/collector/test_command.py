import os
import signal
import subprocess
import sys

import httpx
import pytest

from scripts.servers import free_port, is_listening
from tests.collector.conftest import until

COMMAND = "import typer; from facetwatch_services.cli.collect import collect; typer.run(collect)"


@pytest.mark.parametrize("rig", ["x"], indirect=True)
def test_the_command_collects_reports_and_stops_on_a_signal(rig, kafka_settings, redis_server, tmp_path):
    port, feed = free_port(), rig.feed.settings["x"]
    (tmp_path / "facetwatch.toml").write_text(f"""
        products = [{{name = "Pixel"}}]
        kafka.bootstrap_servers = "{kafka_settings.bootstrap_servers}"
        kafka.topic_prefix = "{kafka_settings.topic_prefix}"
        redis = {{url = "{redis_server.url}", key_prefix = "{kafka_settings.topic_prefix}"}}
        metrics.port = {port}
        collect.x.url = "{feed["url"]}"
    """)
    environment = os.environ | {"FACETWATCH_COLLECT__X__TOKEN": feed["token"]}
    with subprocess.Popen([sys.executable, "-c", COMMAND, "x"], cwd=tmp_path, env=environment) as process:
        try:
            until(lambda: is_listening(port) and httpx.get(f"http://127.0.0.1:{port}/readyz").is_success, 60)
            rig.feed.post(1, "pixel")
            until(lambda: 'posts_total{feed="x"} 1.0' in httpx.get(f"http://127.0.0.1:{port}/metrics").text)
            rig.feed.stall()  # The reading thread is now inside a read, which must not hold up the exit.
            process.send_signal(signal.SIGTERM)
            assert process.wait(20) == 0
        finally:
            process.kill()
