"""Every way in which release 0.1.0 let a flag or a command be written still means the same."""

import json
import re
import signal
import unittest
from collections.abc import Callable
from pathlib import Path

from tests.release import interface
from tests.release.programs import (
    ANY_PORTS,
    HERE,
    ISOKEX,
    ISOKEXD,
    MUTUAL_TLS,
    Server,
    isokex,
    run,
    scratch_folder,
)

RELEASE = HERE / "0.1.0"


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.enterContext(scratch_folder())
        interface.write_inputs(RELEASE)


def joined(words: list[str]) -> list[str]:
    """Turns "--suite x" into "--suite=x"."""
    switches = "seal|skip-validation|tls|allow-plaintext"
    return re.sub(rf"(--(?!(?:{switches}) )\S+) ", r"\1=", " ".join(words)).split()


def renamed(rename: Callable[[str], str]) -> interface.Spelling:
    return lambda words: [rename(word[2:]) if word[:2] == "--" else word for word in words]


class Command(Case):
    def test_spellings_of_flags(self) -> None:
        spellings = {
            "--name=value": joined,
            "--snake_case": renamed(lambda name: "--" + name.replace("-", "_")),
            "-OneDash": renamed(lambda name: "-" + name.title().replace("-", "")),
            "---ANY_-MIX": renamed(lambda name: "---" + name.upper().replace("-", "_-", 1)),
        }
        recorded = set((RELEASE / "interface.txt").read_text().splitlines())
        # Between them, these cases and the server's flags use every flag.
        local = ["generate sealed", "shared-secret", "encapsulate to files", "batch to a file"]
        local += ["public-key", "decapsulate"]
        with Server(*ANY_PORTS, *MUTUAL_TLS) as server:
            for style, spell in spellings.items():
                cases = {name: interface.ANYWHERE[name] for name in local}
                facts = interface.command_facts(cases, [], spell)
                remote = interface.every_server_flag(server)
                facts |= interface.command_facts({"health": "health"}, remote, spell)
                names = tuple(f"isokex {name}:" for name in [*local, "health"])
                expected = {fact for fact in recorded if fact.startswith(names)}
                self.assertEqual(expected - facts, set(), style)
                self.assertIn(
                    "keys", json.loads(isokex(*spell(["keyring", "list", "keyring", "--json"])))
                )

    def test_spellings_of_commands(self) -> None:
        for command, rpc in {
            "suites": "ListSuites",
            "generate": "GenerateKeyPair",
            "public-key": "DerivePublicKey",
            "shared-secret": "ComputeSharedSecret",
            "accept": "AcceptExchange",
            "encapsulate": "Encapsulate",
            "decapsulate": "Decapsulate",
            "validate": "ValidatePublicKey",
            "compress": "CompressPublicKey",
            "decompress": "DecompressPublicKey",
            "seal": "SealPrivateKey",
            "batch": "Batch",
        }.items():
            self.assertIn(f"isokex {command} ", isokex(rpc, "--help"))
        key = ["--suite=x-wing", "--private-key=files/x-wing.hex.key"]
        for name in ["PUBLIC_KEY", "publickey", "derive-public-key", "DerivePublicKey"]:
            self.assertIn(Path("files/x-wing.hex.pub").read_text(), isokex(name, *key))

    def test_spellings_of_values(self) -> None:
        key = "--private-key=files/sidh-p434.hex.key"
        expected = isokex("public-key", key, *interface.ALICE.split(), "--encoding=compressed")
        for suite in ["SIDH_P434", "SIDHp434", "SUITE_SIDH_P434"]:
            flags = [f"--suite={suite}", "--role=ALICE", "--encoding=Compressed", "--format=HEX"]
            self.assertEqual(isokex("public-key", key, *flags), expected)

    def test_values_and_operands_are_taken_as_they_are(self) -> None:
        def secret(*words: str) -> str:
            return isokex(
                "decapsulate", "--suite=x-wing", "--private-key=files/x-wing.hex.key", *words
            )

        received = "files/x-wing.hex.received"
        texts = ["-x", "-json", "a=b", "a,b", "a b", '"a"', "a", "[a]", "[[aa]]", "{}", "%%", "++"]
        secrets = {text: secret("--derive-info", text, received) for text in texts}
        self.assertEqual(len(set(secrets.values())), len(texts))
        for text in texts:
            self.assertEqual(secret(received, f"--derive-info={text}"), secrets[text])
        self.assertNotIn(secret(received, "--derive-info=--json"), secrets.values())
        self.assertEqual(len(secret(received, "--derive-length=010").split()[-1]), 20)
        for name in ["--json", "--help", "-x", "[a,b]", "{}", "=", "--"]:
            Path(name).write_bytes(Path(received).read_bytes())
            self.assertEqual(secret("--", name), secret(received))
        self.assertEqual(secret("[a,b]"), secret(received))

    def test_help_and_version(self) -> None:
        for words in [["help"], ["--help"], ["-h"]]:
            self.assertIn("decapsulate", isokex(*words))
        for words in [["help", "trace"], ["trace", "-h"], ["trace", "--unknown", "--help"]]:
            self.assertIn("--private-key", isokex(*words))
        self.assertRegex(isokex("--version"), r"^isokex \d+\.\d+\.\d+")

    def test_usage_errors_exit_2(self) -> None:
        for line in [
            "",
            "demo --suite",
            "demo --suite --json",
            "demo --suite= x-wing",
            "demo --suite x-wing --suite sike-p434",
            "demo --seal=false",
            "demo extra",
            "inspect",
            "inspect -x",
        ]:
            self.assertEqual(run(ISOKEX, *line.split()).returncode, 2, line)


# A value other than the default for every flag. None stands for a switch that is on.
SETTINGS = {
    "listen": "127.0.0.1:0",
    "metrics_listen": "127.0.0.1:0",
    "probe_listen": "unix:probe",
    "workers": "03",
    "backend": "portable",
    "dlog": "on_the_fly",
    "min_security": "classical_only",
    "suites": "x-wing, SIKEp434",
    "max_queue_ms": "0100",
    "max_queue_mib": "10",
    "max_connections": "50",
    "max_streams": "50",
    "max_connection_age_seconds": "0",
    "tls_cert": "server.crt",
    "tls_key": "server.key",
    "tls_client_ca": "clients.crt",
    "allowed_clients": "other.test, client.test",
    "allow_plaintext": None,
    "keyring": "keyring",
    "require_sealed_keys": None,
    "drain_seconds": "77",
    "grace_seconds": "7",
    "log_format": "json",
    "log_level": "debug",
}


def as_flags(rename: Callable[[str], str] = str) -> list[str]:
    return [
        f"--{rename(name)}" + (f"={value}" if value else "") for name, value in SETTINGS.items()
    ]


class Service(Case):
    def expect_settings(self, *flags: str, variables: dict[str, str] | None = None) -> None:
        with Server(*flags, variables=variables) as server:
            expected = {"workers": "3", "backend": "portable", "dlog": "on_the_fly"}
            expected |= {"transport": "mutual_tls", "probe_listen": "unix:probe"}
            try:
                self.assertEqual(server.serving, server.serving | expected)
                self.assertNotEqual(server.serving["listen"], "127.0.0.1:50051")
                self.assertNotEqual(server.serving["metrics_listen"], "127.0.0.1:9464")
                page = server.metrics()
                self.assertRegex(page, r"isokex_queue_work_limit_seconds\S+ 0\.1")
                self.assertRegex(page, r"isokex_queue_limit_bytes\S+ 5242880")
                offered = re.findall(r'isokex_suite_enabled\S+suite="(\w+)"\S+ 1', page)
                self.assertEqual(offered, ["X_WING"])
                isokex("demo", "--seal", *server.called_by("dns"))
                server.wait_for("call served")
                for caller, reason in {"dns": "SEALING_REQUIRED", "uri": "NOT_ALLOWED"}.items():
                    self.assertIn(reason, run(ISOKEX, "demo", *server.called_by(caller)).stderr)
            finally:
                # The second signal, at the end of the block, cuts the drain short.
                server.child.send_signal(signal.SIGINT)
                draining = server.wait_for("draining")
            self.assertEqual((draining["drain_seconds"], draining["grace_seconds"]), ("77", "7"))

    def test_flags_with_equals(self) -> None:
        self.expect_settings(*as_flags())

    def test_flags_with_dashes_and_separate_values(self) -> None:
        flags = as_flags(lambda name: name.replace("_", "-"))
        self.expect_settings(*(word for flag in flags for word in flag.split("=")))

    def test_variables(self) -> None:
        variables = {f"ISOKEX_{name.upper()}": value or "true" for name, value in SETTINGS.items()}
        self.expect_settings(variables=variables | {"ISOKEX_PORT": "set by Kubernetes"})

    def test_a_flag_file(self) -> None:
        flags = as_flags(lambda name: name.replace("_", "-", 1))
        text = "\ufeff# A comment\r\n\r\n--workers=9\r\n" + "".join(f" {f} \r\n" for f in flags)
        Path("flags").write_bytes(text.encode())
        self.expect_settings("--flagfile", "flags")
        self.expect_settings(variables={"ISOKEX_FLAGFILE": "flags"})

    def test_the_command_line_wins_over_variables_and_they_over_the_file(self) -> None:
        Path("flags").write_text("--workers=bad\n--backend=bad\n--dlog=on_the_fly\n--keyring=bad")
        variables = {"ISOKEX_WORKERS": "bad", "ISOKEX_BACKEND": "portable", "ISOKEX_KEYRING": ""}
        flags = ["--workers=bad", "--workers=2", "--metrics_listen=", "--flagfile=flags"]
        with Server(*ANY_PORTS, *flags, "--suites", "", variables=variables) as server:
            expected = {"workers": "2", "backend": "portable", "dlog": "on_the_fly"}
            self.assertEqual(server.serving, server.serving | expected)
            self.assertNotIn("metrics_listen", server.serving)

    def exit_code(self, *flags: str, variable: str = "UNUSED=") -> int:
        """2 if the flags are refused, and otherwise 1, since the certificate is missing."""
        done = run("env", variable, ISOKEXD, *ANY_PORTS, "--tls_cert=no", "--tls_key=no", *flags)
        self.assertRegex(done.stderr, r"\Aisokexd: [^\n]+\n\Z")
        return done.returncode

    def test_switches(self) -> None:
        # Without a keyring, this switch is refused exactly when it is on.
        on = "--require_sealed_keys"
        for off in ["--norequire_sealed_keys", "--norequire-sealed-keys"]:
            self.assertEqual(self.exit_code(on, off), 1)
        for value in ["false", "F", "no", "n", "0"]:
            self.assertEqual(self.exit_code(on, f"{on}={value}"), 1, value)
        for value in ["true", "T", "yes", "y", "1"]:
            self.assertEqual(self.exit_code(f"{on}={value}"), 2, value)
            self.assertEqual(self.exit_code(f"{on}={value}", "--keyring=keyring"), 1, value)
        self.assertEqual(self.exit_code("--noallow_plaintext"), 1)
        self.assertEqual(self.exit_code(variable="ISOKEX_REQUIRE_SEALED_KEYS=0"), 1)

    def test_every_released_value_is_taken(self) -> None:
        most = "--workers=2 --max_queue_ms=86400000 --max_queue_mib=65536 --max_streams=1000000"
        most += " --max_connections=1000000 --max_connection_age_seconds=604800"
        most += " --drain_seconds=86400 --grace_seconds=86400"
        least = "--workers=0 --max_queue_ms=1 --max_queue_mib=1 --max_streams=1"
        least += " --max_connections=+1 --drain_seconds=0 --grace_seconds=0"
        for line in [
            f"{most} --backend=auto --dlog=tables --log_format=text --log_level=warning",
            f"{least} --backend=adx --min_security=broken --log_level=error",
            "--backend=avx512f --min_security=Post-Quantum --log_level=info --listen=[::1]:0",
            "--backend=avx512ifma --listen=localhost:0 --probe_listen= --flagfile=",
        ]:
            self.assertEqual(self.exit_code(*line.split()), 1, line)

    def test_bad_flags_exit_2(self) -> None:
        for line in ["serve", "--unknown", "--keyring", "--keyring --allow_plaintext"]:
            self.assertEqual(self.exit_code(*line.split()), 2, line)
        for flag in ["--allow_plaintext=", "--workers=", "--noworkers", "--flagfile=missing"]:
            self.assertEqual(self.exit_code(flag), 2, flag)
        # Nothing else here shows that these variables are read.
        for name in [
            "ALLOW_PLAINTEXT",
            "MAX_CONNECTIONS",
            "MAX_STREAMS",
            "MAX_CONNECTION_AGE_SECONDS",
        ]:
            self.assertEqual(self.exit_code(variable=f"ISOKEX_{name}=bad"), 2, name)

    def test_help_and_version(self) -> None:
        for flag, text in {"--help": "--listen", "-h": "--listen", "--version": "isokexd "}.items():
            done = run("env", "ISOKEX_WORKERS=bad", ISOKEXD, "--unknown", flag)
            self.assertEqual(done.returncode, 0)
            self.assertIn(text, done.stdout)


if __name__ == "__main__":
    unittest.main()
