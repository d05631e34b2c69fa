"""Runs k6, and reads its summary."""

import json
import subprocess
import tempfile
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from loadtest.programs import ROOT, pinned, suite_kinds
from loadtest.scenarios import OPERATIONS, Stage, metric, thresholds

THRESHOLDS_FAILED = 99


@dataclass(frozen=True)
class Target:
    address: str
    seal: bool = False
    # PEM files by k6's names for them: cacerts, cert and key.
    tls: dict[str, str] = field(default_factory=dict)
    flooding_tls: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Summary:
    stages: list[Stage]
    started: float  # Unix time.
    metrics: dict[str, Any]

    def value(
        self, name: str, stage: Stage, statistic: str = "count", operation: str = ""
    ) -> float:
        return float(self.metrics[metric(name, stage, operation)]["values"][statistic])

    def unsent(self, stage: Stage) -> float:
        return self.value("dropped_iterations", stage) * stage.burst * stage.batch

    def worst_p99_ms(self, stage: Stage) -> float:
        return max(self.value("latency", stage, "p(99)", operation) for operation in OPERATIONS)

    def broken_thresholds(self) -> list[str]:
        return sorted(
            f"{name}: {limit}"
            for name, measured in self.metrics.items()
            for limit, outcome in measured.get("thresholds", {}).items()
            if not outcome["ok"]
        )


def joined(runs: list[Summary]) -> Summary:
    """Runs that followed each other, as one whose stages are in the order of their load."""
    started = runs[0].started
    stages = [
        replace(stage, start=stage.start + round(run.started - started))
        for run in runs
        for stage in run.stages
    ]
    metrics = {name: value for run in runs for name, value in run.metrics.items()}
    return Summary(sorted(stages, key=lambda stage: (stage.rate, stage.batch)), started, metrics)


def run_k6(target: Target, stages: list[Stage], p99_ms: float | None) -> Summary:
    with tempfile.NamedTemporaryFile() as file:
        plan = asdict(target) | {
            "stages": [asdict(stage) for stage in stages],
            "kinds": suite_kinds(),
            "thresholds": thresholds(stages, p99_ms),
            "summary": file.name,
        }
        # Without an address, k6 opens no port of its own.
        flags = ["--quiet", "--no-usage-report", "--address=", f"--env=PLAN={json.dumps(plan)}"]
        done = subprocess.run([pinned("k6", "k6"), "run", *flags, ROOT / "loadtest/script/main.js"])
        if done.returncode not in (0, THRESHOLDS_FAILED):
            raise RuntimeError(f"k6 failed with exit code {done.returncode}")
        summary = json.loads(Path(file.name).read_text())
    return Summary(stages, summary["setup_data"]["started"], summary["metrics"])
