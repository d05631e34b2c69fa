"""Runs a load scenario, and writes its report. See docs/load-testing.md."""

import argparse
import contextlib
import re
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

from loadtest.capacity import Finding, Ramp, Trial
from loadtest.k6 import Summary, Target, joined, run_k6
from loadtest.programs import suite_kinds
from loadtest.prometheus import run_prometheus
from loadtest.report import render, stage_table
from loadtest.scenarios import MIX, SCENARIOS, Stage
from loadtest.targets import given_target, start_local_server


def positive(text: str) -> int:
    if int(text) <= 0:
        raise ValueError(text)
    return int(text)


def suites(text: str) -> tuple[str, ...]:
    def simplified(name: str) -> str:
        return re.sub("[-_ ]", "", name).lower()

    known = {simplified(name): name for name in suite_kinds()}
    try:
        return tuple(known[simplified(name)] for name in text.split(","))
    except KeyError as name:
        raise argparse.ArgumentTypeError(f"no suite is called {name}") from None


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="loadtest/run.sh", description=__doc__)
    add = parser.add_argument
    add("scenario", choices=SCENARIOS)
    add("--rate", type=positive, default=50, help="exchanges a second at first (50)")
    add("--max-rate", type=positive, default=1_000_000, help="the most that ramp may offer")
    add("--seconds", type=positive, help="the length of each stage")
    add("--suites", type=suites, default=MIX, help="taken in turn, with commas between")
    add("--p99-ms", type=positive, default=250, help="the limit on each operation's p99 (250)")
    add("--ignore-timing", action="store_true", help="set no threshold on speed")
    add("--report", type=Path, default=Path("loadtest-report.html"), help="the page to write")
    add("--server-flag", action="append", default=[], metavar="FLAG", help="for the local isokexd")
    add("--target", metavar="HOST:PORT", help="a server of yours, in place of a local one")
    add("--metrics", action="append", default=[], metavar="HOST:PORT", help="a replica's metrics")
    add("--seal", action="store_true", help="ask the target for sealed keys")
    for name in ("ca", "cert", "key"):
        add(f"--tls-{name}", type=Path, metavar="FILE", help="for the target, in PEM")
    for name in ("cert", "key"):
        add(f"--flood-{name}", type=Path, metavar="FILE", help="the flooding caller's, in PEM")
    arguments = parser.parse_args()
    if not arguments.target and (arguments.metrics or arguments.tls_ca):
        parser.error("--metrics and --tls-ca need --target")
    if arguments.target and arguments.server_flag:
        parser.error("--server-flag is not for --target")
    if any(flag.startswith("--log_") for flag in arguments.server_flag):
        parser.error("--server-flag cannot change the log, which tells where the server listens")
    if bool(arguments.tls_cert) != bool(arguments.tls_key) or (
        arguments.tls_cert and not arguments.tls_ca
    ):
        parser.error("--tls-cert and --tls-key go together, with --tls-ca")
    two_callers = arguments.scenario == "flood" and bool(arguments.tls_cert)
    if {bool(arguments.flood_cert), bool(arguments.flood_key)} != {two_callers}:
        parser.error("--flood-cert and --flood-key go with flood and --tls-cert, which need them")
    if arguments.max_rate < arguments.rate:
        parser.error("--max-rate is below --rate")
    if not arguments.report.parent.is_dir():
        parser.error("--report is in a folder that does not exist")
    return arguments


def run_ramp(
    target: Target, base: Stage, p99_ms: float | None, max_rate: int
) -> tuple[Summary, Finding]:
    runs: list[Summary] = []
    if "cert" not in target.tls:
        # Each connection is then a caller, and one that has a single call open is never refused.
        base = replace(base, burst=2)

    def run(stage: Stage) -> Trial:
        runs.append(summary := run_k6(target, [stage], None))
        print(f"stage {stage.name}: {summary.value('right', stage):.0f} right", flush=True)
        return Trial(
            stage,
            refused=summary.value("refused", stage) > 0,
            unsent=summary.unsent(stage) > 0,
            slow=p99_ms is not None and summary.worst_p99_ms(stage) >= p99_ms,
            faulty=bool(summary.broken_thresholds()),
        )

    finding = Ramp(base, run, p99_ms).find_capacity(max_rate)
    return joined(runs), finding


def main() -> int:
    arguments = parse_arguments()
    scenario = arguments.scenario
    plan, seconds = SCENARIOS[scenario]
    stages = plan(Stage("", arguments.rate, arguments.seconds or seconds, arguments.suites))
    p99_ms = None if arguments.ignore_timing else arguments.p99_ms
    with contextlib.ExitStack() as stack:
        setting = (
            given_target(arguments)
            if arguments.target
            else start_local_server(stack, arguments.server_flag)
        )
        metrics = setting.metrics
        prometheus = stack.enter_context(run_prometheus(metrics)) if metrics else None
        length = f"{stages[-1].start + stages[-1].seconds} s"
        length += " a stage" if scenario == "ramp" else ""
        print(f"{scenario}: {length} against {setting.description}", flush=True)
        finding = None
        if scenario == "ramp":
            summary, finding = run_ramp(setting.target, stages[0], p99_ms, arguments.max_rate)
        else:
            summary = run_k6(setting.target, stages, p99_ms)
        panels = prometheus.panels(summary.started, time.time()) if prometheus else []

    when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(summary.started))
    used = dict.fromkeys(suite for stage in stages for suite in stage.suites)
    about = f"{when}, against {setting.description}. Suites: {', '.join(used)}."
    findings = [Finding(False, f"Not met: {limit}") for limit in summary.broken_thresholds()]
    findings += [finding] if finding else []
    arguments.report.write_text(render(scenario, about, summary, findings, panels), "utf-8")
    for row in stage_table(summary):
        print(*(f"{cell:>11}" for cell in row))
    for each in findings:
        print(each.text)
    print(f"wrote {arguments.report}")
    return 0 if all(each.passed for each in findings) else 1


if __name__ == "__main__":
    # As an exception, so that what was started is stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
    except (RuntimeError, OSError, subprocess.CalledProcessError) as error:
        print(f"loadtest: {error}", file=sys.stderr)
        sys.exit(2)
