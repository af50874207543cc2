"""What can be checked of the deployment without starting it."""

import json
import re
import subprocess

import pytest

from facetwatch.config import load_settings
from facetwatch.demo import PRODUCT
from facetwatch_services import metrics, store_metrics
from facetwatch_services.collector import metrics as collector_metrics
from scripts.servers import find_program
from tests.deploy.compose import compose_services
from tests.deploy.receivers import ROOT

RULES = (ROOT / "deploy/prometheus/rules.yml").read_text()


@pytest.mark.parametrize("arguments", ["check config prometheus.yml", "test rules rules.test.yml"])
def test_promtool_passes(arguments):
    promtool = find_program("promtool", install="apt-get install prometheus")
    result = subprocess.run([promtool, *arguments.split()], cwd=ROOT / "deploy/prometheus", capture_output=True)
    assert result.returncode == 0, result.stderr.decode()


@pytest.mark.parametrize("alert", re.findall(r"- alert: (\w+)", RULES))
def test_every_rule_has_a_test_and_a_runbook_entry(alert):
    assert f"runbook: docs/alerting.md#{alert.lower()}\n" in (ROOT / "deploy/prometheus/rules.test.yml").read_text()
    assert f"### {alert}\n" in (ROOT / "docs/alerting.md").read_text()


def test_the_rules_and_the_docs_name_the_metrics_that_exist():
    declared = {f"facetwatch_{name}" for name in store_metrics.MEANINGS}
    for module in (metrics, collector_metrics):
        for metric in vars(module).values():
            if type(metric).__module__ == "prometheus_client.metrics":
                (family,) = metric.describe()
                declared.add(family.name + "_total" * (family.type == "counter"))
    assert set(re.findall(r"facetwatch_\w+", RULES)) <= declared
    assert set(re.findall(r"`(facetwatch_\w+)`", (ROOT / "docs/metrics.md").read_text())) == declared


def test_the_shipped_config_is_for_the_demo_feed():
    assert load_settings(ROOT / "deploy/config/facetwatch.toml").products == (PRODUCT,)


def test_images_are_pinned_and_ports_are_on_loopback():
    for name, service in compose_services().items():
        assert "build" in service or re.search(r":v?\d+\.\d+\.\d+", service["image"]), name
        assert all(port["host_ip"] == "127.0.0.1" for port in service.get("ports", [])), name
        assert not any(value for key, value in service.get("environment", {}).items() if re.search("PASS|TOKEN", key))
    assert not {"ports", "container_name"} & compose_services()["tagger"].keys(), "taggers could not be scaled"


def test_grafana_finds_its_dashboards_and_their_data_source():
    grafana = compose_services()["grafana"]
    mounts = {volume["target"]: ROOT / volume["source"] for volume in grafana["volumes"]}
    provisioning = mounts["/etc/grafana/provisioning"]
    folder = re.search(r"path: (\S+)", (provisioning / "dashboards/facetwatch.yml").read_text())[1]
    source = re.search(r"uid: (\S+)", (provisioning / "datasources/prometheus.yml").read_text())[1]
    dashboards = {f"{folder}/{path.name}": json.loads(path.read_text()) for path in mounts[folder].glob("*.json")}
    assert grafana["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"] in dashboards
    for dashboard in dashboards.values():
        panels = dashboard["panels"]
        assert len({panel["id"] for panel in panels}) == len(panels)
        assert {panel["datasource"]["uid"] for panel in panels} == {source}
        assert {panel["type"] for panel in panels} <= {"stat", "bargauge", "table", "timeseries"}, "needs a plugin"
