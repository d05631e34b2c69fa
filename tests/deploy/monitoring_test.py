"""Checks the alerts, and the Compose file with what it mounts."""

import json
import os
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

    def test_compose_with_callers(self) -> None:
        command = [pinned("shipping", "docker-compose"), "-f", "compose.yaml", "-f", "callers.yaml"]
        command += ["config", "--format=json"]
        variables = os.environ | {"ISOKEX_FILES": "/srv/isokex"}
        services = json.loads(subprocess.check_output(command, cwd=COMPOSE, env=variables))
        for name in ["isokex-1", "isokex-2"]:
            replica = services["services"][name]
            self.assertNotIn("--allow_plaintext", replica["command"])
            [volume] = replica["volumes"]
            self.assertEqual(volume["source"], "/srv/isokex")
            self.assertIn(f"--policy={volume['target']}/policy.json", replica["command"])
        unset = subprocess.run(command, cwd=COMPOSE, capture_output=True, text=True)
        self.assertIn("must name the folder", unset.stderr)
