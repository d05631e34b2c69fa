"""Runs a load scenario, and writes its report. See docs/load-testing.md."""

import argparse
import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from loadtest.certificates import self_signed
from loadtest.k6 import Target, run_k6
from loadtest.processes import run_server
from loadtest.programs import ISOKEX, ISOKEXD, pinned
from loadtest.prometheus import run_prometheus
from loadtest.report import render, stage_table
from loadtest.scenarios import MIX, SCENARIOS, Stage


def positive(text: str) -> int:
    if int(text) <= 0:
        raise ValueError(text)
    return int(text)


def suites(text: str) -> tuple[str, ...]:
    def simplified(name: str) -> str:
        return re.sub("[-_ ]", "", name).lower()

    listed = json.loads(subprocess.check_output([ISOKEX, "suites", "--json"]))["suites"]
    known = {simplified(suite["suite"]): suite["suite"] for suite in listed}
    try:
        return tuple(known[simplified(name)] for name in text.split(","))
    except KeyError as name:
        raise argparse.ArgumentTypeError(f"no suite is called {name}") from None


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="loadtest/run.sh", description=__doc__)
    add = parser.add_argument
    add("scenario", choices=SCENARIOS)
    add("--rate", type=positive, default=50, help="exchanges a second at first (50)")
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
    if not arguments.report.parent.is_dir():
        parser.error("--report is in a folder that does not exist")
    return arguments


def start_local_server(
    stack: contextlib.ExitStack, flags: list[str]
) -> tuple[Target, list[str], str]:
    """As in production, with TLS and sealed keys. Half of the cores are left to k6."""
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    certificate, key = self_signed(pinned("libraries", "openssl"), folder, "localhost")
    subprocess.run([ISOKEX, "keyring", "add", folder / "keyring"], check=True, capture_output=True)
    if not any(flag.startswith("--workers") for flag in flags):
        flags = [f"--workers={max(1, len(os.sched_getaffinity(0)) // 2)}", *flags]
    files = [f"--tls_cert={certificate}", f"--tls_key={key}", f"--keyring={folder}/keyring"]
    server = stack.enter_context(run_server(ISOKEXD, *files, *flags))
    backend = re.findall(r'backend="(\w+)"', server.process.output())[0]
    target = Target(server.address, seal=True, tls={"cacerts": str(certificate)})
    return (
        target,
        [server.metrics],
        f"a local server with TLS, sealed keys, {backend} and {' '.join(flags)}",
    )


def given_target(arguments: argparse.Namespace) -> tuple[Target, list[str], str]:
    files = {"cacerts": arguments.tls_ca, "cert": arguments.tls_cert, "key": arguments.tls_key}
    tls = {name: str(path.resolve(strict=True)) for name, path in files.items() if path}
    # One clear error now, in place of a run in which every call fails.
    flags = [
        f"--{flag}={tls[name]}"
        for name, flag in zip(files, ("tls-ca", "tls-cert", "tls-key"), strict=True)
        if name in tls
    ]
    health = [str(ISOKEX), "health", f"--server={arguments.target}", "--allow-plaintext", *flags]
    if subprocess.run(health, stdout=subprocess.DEVNULL).returncode != 0:
        raise RuntimeError("--target is not serving")
    return Target(arguments.target, arguments.seal, tls), arguments.metrics, arguments.target


def main() -> int:
    arguments = parse_arguments()
    plan, seconds = SCENARIOS[arguments.scenario]
    stages = plan(Stage("", arguments.rate, arguments.seconds or seconds, arguments.suites))
    with contextlib.ExitStack() as stack:
        target, metrics, described = (
            given_target(arguments)
            if arguments.target
            else start_local_server(stack, arguments.server_flag)
        )
        prometheus = stack.enter_context(run_prometheus(metrics)) if metrics else None
        print(
            f"{arguments.scenario}: {stages[-1].start + stages[-1].seconds} s against {described}",
            flush=True,
        )
        summary = run_k6(target, stages, None if arguments.ignore_timing else arguments.p99_ms)
        panels = prometheus.panels(summary.started, time.time()) if prometheus else []

    when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(summary.started))
    used = dict.fromkeys(suite for stage in stages for suite in stage.suites)
    setting = f"{when}, against {described}. Suites: {', '.join(used)}."
    arguments.report.write_text(render(arguments.scenario, setting, summary, panels), "utf-8")
    for row in stage_table(summary):
        print(*(f"{cell:>10}" for cell in row))
    for limit in summary.broken_thresholds():
        print(f"not met: {limit}")
    print(f"wrote {arguments.report}")
    return 1 if summary.broken_thresholds() else 0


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
