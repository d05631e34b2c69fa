"""Checks the alerts, and the Compose file with what it mounts."""

import json
import re
import subprocess
import unittest
from pathlib import Path

from loadtest.programs import ROOT, pinned

ALERTS = ROOT / "deploy/monitoring/alerts.yaml"
COMPOSE = ROOT / "deploy/compose"


class Monitoring(unittest.TestCase):
    def test_alerts(self) -> None:
        cases = ROOT / "tests/deploy/alerts_test.yaml"
        subprocess.run(["promtool", "test", "rules", cases], check=True)
        tested = set(re.findall(r"alertname: (\w+)", cases.read_text()))
        self.assertEqual(tested, set(re.findall(r"alert: (\w+)", ALERTS.read_text())))

    def test_compose(self) -> None:
        subprocess.run(["promtool", "check", "config", COMPOSE / "prometheus.yaml"], check=True)
        program = pinned("shipping", "docker-compose")
        resolved = subprocess.check_output([program, "config", "--format=json"], cwd=COMPOSE)
        services = json.loads(resolved)["services"]
        scraped = re.findall(r'"([\w-]+):9464"', (COMPOSE / "prometheus.yaml").read_text())
        self.assertEqual(set(services), {"prometheus", "grafana", *scraped})
        for service in services.values():
            self.assertEqual({port["host_ip"] for port in service["ports"]}, {"127.0.0.1"})
            for volume in service.get("volumes", []):
                self.assertTrue(Path(volume["source"]).is_file(), volume)
