"""How the command reaches a server: TLS, outages and their messages."""

import os
import socket
import subprocess
import unittest
from pathlib import Path

from loadtest.processes import run_server
from tests.cli.case import ISOKEX, ISOKEXD, ROOT, Case


class Outage(Case):
    def test_a_call_outlasts_many_failed_attempts(self) -> None:
        # This stands in for a proxy with no server behind it, which hangs up.
        with socket.socket(socket.AF_UNIX) as proxy:
            proxy.bind("socket")
            proxy.listen()
            proxy.settimeout(60)
            command = [ISOKEX, "demo", "--server=unix:socket", "--timeout-seconds=200"]
            demo = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
            self.addCleanup(demo.kill)
            for _ in range(7):
                proxy.accept()[0].close()
        os.remove("socket")
        with run_server(ISOKEXD, "--listen=unix:socket"):
            self.assertIn("secrets_agree: true", demo.communicate()[0])

    def test_a_server_that_stays_away_exits_3_with_the_cause(self) -> None:
        with run_server(ISOKEXD, "--listen=unix:socket"):
            self.call("health --server unix:socket --timeout-seconds 60")
        for words in ["health", "health --timeout-seconds 1", "demo --timeout-seconds 1"]:
            error = self.call(f"{words} --server unix:socket", 3)["error"]
            self.assertEqual(error["code"], "UNAVAILABLE")
            self.assertIn("No such file", error["message"])

    def test_plaintext_stays_on_loopback_unless_allowed(self) -> None:
        with run_server(ISOKEXD) as server:
            port = server.address.rpartition(":")[2]
            self.call(f"health --server ipv4:{server.address}")
            self.isokex(f"health --server 0.0.0.0:{port}", 2)
            self.assertIn("--allow-plaintext", self.stderr)


class MutualTls(Case):
    def setUp(self) -> None:
        super().setUp()
        subprocess.run([ROOT / "tests/cli/make_certificates"], check=True)
        flags = "--tls_cert=server.crt --tls_key=server.key --tls_client_ca=ca.crt"
        self.server = self.enterContext(run_server(ISOKEXD, *flags.split()))
        self.where = (
            f"--server {self.server.address} --tls-ca ca.crt --tls-server-name server.test"
            " --tls-cert client.crt --tls-key client.key"
        )

    def test_a_bad_tls_file_is_named_before_any_call(self) -> None:
        for name in ["client.key", "client.crt", "ca.crt"]:
            lines = Path(name).read_text().splitlines()
            Path(f"cut-{name}").write_text("\n".join(lines[:1] + lines[2:]))
        Path("der.key").write_bytes(b"\x30\x82\0\1")
        for good, bad, cause in [
            ("client.key", "cut-client.key", "--tls-key holds no unencrypted PEM key: it is dam"),
            ("client.key", "encrypted.key", "it is encrypted"),
            ("client.key", "server.key", "--tls-key is not the key of --tls-cert"),
            ("client.key", "client.crt", "--tls-key holds no"),
            ("client.key", "der.key", "not PEM"),
            ("client.crt", "cut-client.crt", "--tls-cert: certificate 1 is damaged"),
            ("ca.crt", "cut-ca.crt", "--tls-ca: certificate 1 is damaged"),
        ]:
            self.isokex(f"health {self.where.replace(good, bad)}", 2)
            self.assertIn(cause, self.stderr)

    def test_tls_files_may_come_from_windows(self) -> None:
        texts = {name: Path(name).read_text() for name in ["client.key", "client.crt", "ca.crt"]}
        where = self.where.replace(" c", " windows-c")
        for encoding in ["utf-8-sig", "utf-16"]:
            for name, text in texts.items():
                Path(f"windows-{name}").write_text(text, encoding, newline="\r\n")
            self.assertEqual(self.isokex(f"health {where}"), "status: SERVING\n")

    def test_a_refused_connection_names_its_cause_at_any_address(self) -> None:
        for host in ["127.0.0.1", "localhost"]:
            where = self.where.replace("127.0.0.1", host)
            for flags, cause in {
                where.partition(" --tls-cert")[0]: "may want a client certificate",
                where.partition(" --tls-ca")[0]: "may want TLS",
                where.replace("client.", "stranger."): "may refuse --tls-cert",
                where.replace("ca.crt", "stranger.crt"): "certificate verify failed",
                where.replace("server.test", "other.test"): "other.test",
            }.items():
                self.isokex(f"health {flags}", 3)
                self.assertIn(cause, self.stderr)

    def test_the_cause_is_still_named_after_retries(self) -> None:
        self.isokex(f"suites {self.where.partition(' --tls-cert')[0]} --timeout-seconds 2", 3)
        self.assertIn("may want a client certificate", self.stderr)

    def test_a_certificate_that_does_not_verify_is_not_waited_for(self) -> None:
        for host in ["127.0.0.1", "localhost"]:
            where = self.where.replace("127.0.0.1", host)
            for good, bad in {"ca.crt": "stranger.crt", "server.test": "other.test"}.items():
                self.isokex(f"suites {where.replace(good, bad)} --timeout-seconds 100000", 3)


if __name__ == "__main__":
    unittest.main()
