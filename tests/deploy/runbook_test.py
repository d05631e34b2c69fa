"""Runs the runbook's commands for a keyring in Vault, and for a revocation, on a real Vault."""

import json
import os
import re
import secrets
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from loadtest.processes import Process, Server, fetch, free_address
from loadtest.programs import ISOKEX, ISOKEXD, ROOT, pinned


def block(command: str) -> str:
    found = re.findall(r"```bash\n(.*?)```", (ROOT / "docs/runbook.md").read_text(), re.DOTALL)
    [script] = (script for script in found if command in script)
    return script


def shows(server: Server, line: str) -> None:
    def page() -> list[str]:
        return fetch(f"http://{server.metrics}/metrics").decode().splitlines()

    server.process.wait_until(lambda: line in page(), f"show {line}")


class Runbook(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.variables = {
            "HOME": str(self.folder),
            "PATH": f"{ISOKEX.parent}:{ISOKEXD.parent}:{os.defpath}",
            "ISOKEX_LISTEN": "127.0.0.1:0",
            "ISOKEX_METRICS_LISTEN": "127.0.0.1:0",
        }

    def command(self, script: str, **variables: str) -> list[str | Path]:
        settings = (f"{name}={value}" for name, value in (self.variables | variables).items())
        return ["env", "-iC", self.folder, *settings, "bash", "-ec", script]

    def run_script(self, script: str, **variables: str) -> str:
        return subprocess.check_output(self.command(script, **variables), text=True)

    def start(self, script: str, **variables: str) -> Process:
        return self.enterContext(Process(self.command(f"exec {script}", **variables)))

    def make_key(self, server: Server, name: str) -> str:
        """Returns the fingerprint that the audit log gives it."""
        files = f"--private-key-out={name}.key --public-key-out={name}.pub"
        self.run_script(f"isokex generate --suite=x-wing --seal --server={server.address} {files}")
        return json.loads((self.folder / "audit").read_text().splitlines()[-1])["key"]

    def use_key(self, server: Server, name: str) -> str:
        """Returns the error, if there is one."""
        script = f"isokex derive-public-key --private-key={name}.key --server={server.address}"
        done = subprocess.run(self.command(script), capture_output=True, text=True)
        self.assertEqual(done.returncode != 0, bool(done.stderr), done.stderr)
        return done.stderr

    def test_revoking_in_a_file(self) -> None:
        self.run_script("isokex keyring add keyring")
        server = Server(self.start("isokexd --keyring=keyring --audit_log=audit"))
        fingerprint = self.make_key(server, "leaked")
        revoke, listing, restore = block("keyring restore").splitlines()
        self.run_script(revoke, FINGERPRINT=fingerprint)
        shows(server, "isokex_revoked_keys 1")
        self.assertIn("KEY_REVOKED", self.use_key(server, "leaked"))
        self.assertIn(fingerprint, self.run_script(listing))
        self.run_script(restore, FINGERPRINT=fingerprint)
        shows(server, "isokex_revoked_keys 0")
        self.assertEqual(self.use_key(server, "leaked"), "")

    def test_a_keyring_in_vault(self) -> None:
        address, root_token = free_address(), secrets.token_hex()
        self.variables["PATH"] += f":{pinned('vault', 'vault').parent}"
        self.variables |= {"VAULT_ADDR": f"http://{address}", "VAULT_TOKEN": root_token}
        vault = self.start(
            f"vault server -dev -dev-no-store-token -dev-listen-address={address}",
            VAULT_DEV_ROOT_TOKEN_ID=root_token,
        )
        vault.wait_until(lambda: "Root Token" in vault.output(), "start")
        self.run_script(block("vault policy write"))
        self.assertFalse((self.folder / "keyring").exists())
        token = self.run_script("vault token create -policy=isokex -field=token")
        server = Server(
            self.start(block("--keyring_command"), VAULT_TOKEN=token, ISOKEX_AUDIT_LOG="audit")
        )
        self.make_key(server, "other")
        fingerprint = self.make_key(server, "leaked")
        self.assertEqual(self.use_key(server, "leaked"), "")

        self.run_script(block("current_version"), FINGERPRINT=fingerprint)
        server.process.child.send_signal(signal.SIGHUP)
        shows(server, "isokex_revoked_keys 1")
        keyring = self.run_script("vault kv get -mount=secret -field=keyring isokex")

        self.run_script("vault operator seal")
        server.process.child.send_signal(signal.SIGHUP)
        shows(server, 'isokex_last_reload_successful{source="keyring_command"} 0')
        self.assertIn("KEY_REVOKED", self.use_key(server, "leaked"))
        self.assertEqual(self.use_key(server, "other"), "")
        [sealing_key] = re.findall(r"(?m)^2027-01 (\S+)$", keyring)
        self.assertNotIn(sealing_key, server.process.output())
