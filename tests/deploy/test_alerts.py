"""The alert rules: their own tests, and that a server has the series that they read."""

import re
import shutil
import subprocess
from importlib import import_module
from pathlib import Path

import httpx
from prometheus_client import generate_latest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.needs import need
from tests.support.party import PATIENCE

ROOT = Path(__file__).parents[2]
RULES = (ROOT / "deploy/prometheus/alerts.yaml").read_text()
CASES = ROOT / "deploy/prometheus/alerts.test.yaml"


def test_promtool_passes_their_tests():
    need(shutil.which("promtool"), "promtool")
    done = subprocess.run(["promtool", "test", "rules", CASES], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_each_is_seen_to_fire_and_is_in_the_manual():
    alerts = set(re.findall(r"alert: (\w+)", RULES))
    assert alerts == set(re.findall(r"Kozyr[A-Z]\w+", CASES.read_text()))
    assert alerts == set(
        re.findall(r"Kozyr[A-Z]\w+", (ROOT / "docs/operating/guide.md").read_text())
    )


def test_a_server_has_every_series_and_label_that_they_read(server):
    text = httpx.get(f"{server.http_url}/metrics", trust_env=False, timeout=PATIENCE).text
    families = list(text_string_to_metric_families(text))
    samples = [sample for family in families for sample in family.samples]
    # A webhook's series begin with the webhook, so they are looked up where they are declared.
    import_module("kozyr.features.feed.webhook_delivery")
    declared = set(re.findall(r"# TYPE (kozyr_webhook\w+)", generate_latest().decode()))
    read = set(re.findall(r"\b(?:kozyr|process)_\w+", RULES))
    assert read <= {sample.name for sample in samples} | declared
    filters = re.findall(r'(\w+)\{(\w+)=~"(.*?)"', RULES)
    assert filters
    for name, label, values in filters:
        assert set(values.split("|")) <= {s.labels[label] for s in samples if s.name == name}
