"""Runs a Prometheus, and asks it the dashboard's queries."""

import contextlib
import json
import math
import re
import tempfile
import urllib.parse
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from loadtest.processes import Process, fetch, free_address
from loadtest.programs import ROOT, installed

DASHBOARD = ROOT / "deploy/monitoring/dashboard.json"
POINTS_PER_SERIES = 240

Series = dict[str, list[tuple[float, float]]]


@dataclass(frozen=True)
class Panel:
    title: str
    description: str
    unit: str
    series: Series  # Against seconds since the start.
    unanswered: list[str]  # Queries that gave no number.


class Prometheus:
    def __init__(self, address: str) -> None:
        self.address = address

    def ask(self, path: str, **parameters: object) -> list[Any]:
        url = f"http://{self.address}/api/v1/{path}?{urllib.parse.urlencode(parameters)}"
        return list(json.loads(fetch(url))["data"]["result"])

    def scraped(self) -> int:
        try:
            return len(self.ask("query", query="up == 1"))
        except OSError:
            return 0

    def panels(self, start: float, end: float) -> list[Panel]:
        definitions = json.loads(DASHBOARD.read_text())["panels"]
        return [self._panel(definition, start, end) for definition in definitions]

    def _panel(self, definition: dict[str, Any], start: float, end: float) -> Panel:
        step = math.ceil((end - start) / POINTS_PER_SERIES)
        series: Series = {}
        unanswered = []
        for target in definition["targets"]:
            query = target["expr"].replace("$job", "isokex")
            query = query.replace("$__rate_interval", f"{step + 3}s")
            before = len(series)
            for found in self.ask("query_range", query=query, start=start, end=end, step=step):
                points = [(time - start, float(value)) for time, value in found["values"]]
                if points := [point for point in points if math.isfinite(point[1])]:
                    series[_legend(target["legendFormat"], found["metric"])] = points
            if len(series) == before:
                unanswered.append(query)
        unit = definition["fieldConfig"]["defaults"]["unit"]
        return Panel(definition["title"], definition["description"], unit, series, unanswered)


def _legend(template: str, labels: dict[str, str]) -> str:
    return re.sub(r"{{(\w+)}}", lambda label: labels.get(label[1], ""), template)


@contextlib.contextmanager
def run_prometheus(targets: list[str]) -> Iterator[Prometheus]:
    with tempfile.TemporaryDirectory() as folder:
        job = {"job_name": "isokex", "static_configs": [{"targets": targets}]}
        config = Path(folder, "config.yaml")
        config.write_text(
            json.dumps({"global": {"scrape_interval": "1s"}, "scrape_configs": [job]})
        )
        prometheus = Prometheus(free_address())
        flags = [f"--config.file={config}", f"--storage.tsdb.path={folder}/data"]
        flags += [f"--web.listen-address={prometheus.address}"]
        with Process([installed("prometheus"), *flags]) as process:
            process.wait_until(lambda: prometheus.scraped() == len(targets), f"scrape {targets}")
            yield prometheus
