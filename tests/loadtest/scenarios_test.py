"""Runs each scenario briefly. Nothing here depends on the machine's speed."""

import json
import re
import subprocess
import sys
import tempfile
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc

from loadtest.certificates import self_signed
from loadtest.chart import line_chart
from loadtest.k6 import Target, run_k6
from loadtest.processes import free_address, run_server
from loadtest.programs import ISOKEXD, ROOT, pinned, suite_kinds
from loadtest.prometheus import DASHBOARD, run_prometheus
from loadtest.scenarios import MIX, Stage, hostile, in_turn


class DisagreeingServer(grpc.GenericRpcHandler):
    def service(self, call: grpc.HandlerCallDetails) -> grpc.RpcMethodHandler:
        # In protobuf, the shared secrets "a" and "b".
        replies = {"Encapsulate": b"\x12\x01a", "Decapsulate": b"\x0a\x01b"}
        reply = replies.get(call.method.rpartition("/")[2], b"")
        return grpc.unary_unary_rpc_method_handler(lambda *_: reply)


class SlowToRefuse(grpc.GenericRpcHandler):
    def service(self, _: grpc.HandlerCallDetails) -> grpc.RpcMethodHandler:
        return grpc.unary_unary_rpc_method_handler(self.refuse)

    def refuse(self, _: bytes, context: grpc.ServicerContext) -> None:
        time.sleep(1)
        context.set_trailing_metadata([("isokex-reason", "OVERLOADED")])
        context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "full")


class Scenarios(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def serve(self, handler: grpc.GenericRpcHandler) -> Target:
        mock = grpc.server(ThreadPoolExecutor(4), [handler])
        target = Target(f"127.0.0.1:{mock.add_insecure_port('127.0.0.1:0')}")
        mock.start()
        self.addCleanup(mock.stop, 0)
        return target

    def run_scenario(self, words: str, code: int = 0, timing: str = "--ignore-timing") -> str:
        report = Path(tempfile.mkdtemp(dir=self.folder)) / "report.html"
        command = [sys.executable, "-m", "loadtest.main", timing, f"--report={report}"]
        self.assertEqual(subprocess.run([*command, *words.split()], cwd=ROOT).returncode, code)
        return report.read_text() if report.exists() else ""

    def test_every_panel_has_an_answer(self) -> None:
        certificate, key = self_signed(pinned("libraries", "openssl"), self.folder, "localhost")
        flags = [f"--tls_cert={certificate}", f"--tls_key={key}", "--max_queue_ms=60000"]
        flags += [f"--audit_log={self.folder / 'audit.log'}"]
        with run_server(ISOKEXD, *flags) as server, run_prometheus([server.metrics]) as prometheus:
            start = time.time()
            target = Target(server.address, tls={"cacerts": str(certificate)})
            summary = run_k6(target, hostile(Stage("", 12, 6, MIX)), None)
            panels = prometheus.panels(start, time.time())
        self.assertEqual(summary.broken_thresholds(), [])
        self.assertEqual([query for panel in panels for query in panel.unanswered], [])
        series = {panel.title: set(panel.series) for panel in panels}
        self.assertEqual(series["Traffic on broken suites"], set(MIX) - {"X_WING"})
        self.assertLessEqual({"WRONG_LENGTH", "NON_CANONICAL"}, series["Invalid keys by reason"])

    def test_overload_and_recovery(self) -> None:
        slow = "--server-flag=--backend=portable --server-flag=--workers=1"
        page = self.run_scenario(f"overload --rate 4 --seconds 3 --suites x-wing {slow}")
        for panel in json.loads(DASHBOARD.read_text())["panels"]:
            self.assertIn(f"<h3>{panel['title']}</h3>", page)
        self.assertNotRegex(page, r"src=|href=|url\(")

    def test_other_scenarios_against_a_given_target(self) -> None:
        certificate, key = self_signed(pinned("libraries", "openssl"), self.folder, "localhost")
        tls = [f"--tls_cert={certificate}", f"--tls_key={key}", f"--tls_client_ca={certificate}"]
        with run_server(ISOKEXD, *tls) as server:
            flags = f"--rate 3 --seconds 1 --suites x-wing --target {server.address}"
            flags += f" --tls-ca {certificate} --tls-cert {certificate} --tls-key {key}"
            scenarios = [
                f"steady --metrics {server.metrics}",
                "ramp --max-rate 6",
                "hostile",
                "soak",
            ]
            with ThreadPoolExecutor(len(scenarios)) as together:
                for page in together.map(self.run_scenario, (f"{s} {flags}" for s in scenarios)):
                    self.assertIn("<td>Decapsulate", page)

    def test_the_ramp_reaches_the_limit_of_the_server(self) -> None:
        slow = "--server-flag=--backend=portable --server-flag=--workers=1"
        slow += " --server-flag=--max_queue_ms=100 --suites sike-p751-compressed"
        page = self.run_scenario(f"ramp --rate 1 --max-rate 512 --seconds 1 {slow}")
        self.assertRegex(page, r"Capacity without refusals: \d+ exch.* The server refused part of")

    def test_a_flood_is_refused_and_the_quiet_caller_is_not(self) -> None:
        slow = "--server-flag=--backend=portable --server-flag=--workers=1"
        page = self.run_scenario(f"flood --rate 8 --seconds 3 --suites x-wing {slow}")
        for stage in ["quiet-1", "quiet-2"]:
            self.assertRegex(page, rf"<td>{stage}<td>2<td>\d+<td>[1-9]\d*<td>0<td>0<td>0<")
        self.assertIn("flooding OVERLOADED", page)

    def test_every_suite_singly_in_batches_and_with_bad_keys(self) -> None:
        # One suite of each family stands for those that differ only in their prime.
        larger = re.compile("P610|P751|P503$|P503_C|2048|1024$")
        suites = tuple(name for name in suite_kinds() if not larger.search(name))
        count = len(suites)
        stages = [
            Stage("single", count, 1, suites),
            Stage("batched", count, 1, suites, batch=count),
            Stage("bad", 4 * count, 1, suites, hostile=True, connections=4 * count),
        ]
        with run_server(ISOKEXD, "--max_queue_ms=60000") as server:
            summary = run_k6(Target(server.address), stages, None)
        self.assertEqual(summary.broken_thresholds(), [])
        for stage in stages:
            self.assertGreaterEqual(summary.value("right", stage), count)

    def test_failed_calls_fail_the_run(self) -> None:
        with run_server(ISOKEXD, "--min_security=post_quantum") as server:
            page = self.run_scenario(f"steady --rate 6 --seconds 2 --target {server.address}", 1)
        self.assertIn("Not met: failed{scenario:steady}", page)

    def test_secrets_that_differ_fail_the_run(self) -> None:
        target = self.serve(DisagreeingServer())
        summary = run_k6(target, [Stage("lies", 3, 1, ("X_WING",))], None)
        self.assertIn("wrong{scenario:lies}: count==0", summary.broken_thresholds())

    def test_slow_calls_fail_the_run(self) -> None:
        # No CPU computes this in a millisecond.
        page = self.run_scenario("steady --rate 2 --seconds 2 --suites sidh-p751", 1, "--p99-ms=1")
        self.assertIn("latency{scenario:steady,operation:AcceptExchange}: p(99)&lt;1", page)

    def test_a_refusal_counts_in_the_stage_where_it_happens(self) -> None:
        stages = in_turn(*(Stage(name, 2, 1, ("X_WING",)) for name in ["calm", "flood"]))
        broken = run_k6(self.serve(SlowToRefuse()), stages, 250).broken_thresholds()
        self.assertNotIn("refused{scenario:calm}: count==0", broken)
        self.assertIn("refused{scenario:flood}: count==0", broken)

    def test_a_target_that_is_down_is_one_error(self) -> None:
        self.assertEqual(self.run_scenario(f"steady --target {free_address()}", 2), "")

    def test_labels_stay_text(self) -> None:
        self.assertIn("&lt;script&gt;", line_chart({"<script>": [(0, 1)]}, "ops", {0: "0"}, 1))
