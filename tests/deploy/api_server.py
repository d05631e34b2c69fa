"""A real kube-apiserver that enforces the restricted profile, with kubectl and helm for it."""

import json
import secrets
import subprocess
import tempfile
import unittest
from pathlib import Path

from loadtest.certificates import self_signed
from loadtest.processes import Process, free_address
from loadtest.programs import ROOT, pinned

RESTRICTED = [f"pod-security.kubernetes.io/{mode}=restricted" for mode in ("enforce", "warn")]


class WithApiServer(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.certificate, cls.key = self_signed(pinned("libraries", "openssl"), folder, "localhost")
        # Clusters sign their accounts' tokens with RSA.
        signing_key = folder / "accounts.key"
        make = [pinned("libraries", "openssl"), "genrsa", "-out", signing_key, "2048"]
        subprocess.run(make, check=True)
        token = secrets.token_hex()
        (folder / "tokens").write_text(f"{token},admin,1,system:masters\n")
        store, peer, api = f"http://{free_address()}", f"http://{free_address()}", free_address()
        etcd = [f"--data-dir={folder}/etcd", f"--listen-peer-urls={peer}"]
        etcd += [f"--listen-client-urls={store}", f"--advertise-client-urls={store}"]
        cls.enterClassContext(Process([pinned("shipping", "etcd"), *etcd]))
        flags = {
            "etcd-servers": store,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": api.partition(":")[2],
            "endpoint-reconciler-type": "none",
            "service-cluster-ip-range": "10.0.0.0/24",
            "tls-cert-file": cls.certificate,
            "tls-private-key-file": cls.key,
            "token-auth-file": folder / "tokens",
            "service-account-issuer": f"https://{api}",
            "service-account-key-file": signing_key,
            "service-account-signing-key-file": signing_key,
        }
        command = [pinned("shipping", "kube-apiserver"), *(f"--{k}={v}" for k, v in flags.items())]
        server = cls.enterClassContext(Process(command))
        cls.addClassCleanup(server.child.kill)
        cluster = {"server": f"https://{api}", "certificate-authority": str(cls.certificate)}
        config = {
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        (folder / "config").write_text(json.dumps(config))
        for step in [
            ["get", "--raw=/readyz"],
            ["label", "namespace", "default", *RESTRICTED],
            ["apply", "-f", ROOT / "tests/deploy/service_monitor_crd.yaml"],
            ["get", "servicemonitors"],
        ]:
            server.wait_until(lambda step=step: cls.tool("kubectl", *step).returncode == 0, step[0])

    @classmethod
    def tool(
        cls, name: str, *words: str | Path, stdin: str = ""
    ) -> subprocess.CompletedProcess[str]:
        variables = {"HOME": str(cls.folder), "KUBECONFIG": str(cls.folder / "config")}
        command = [pinned("shipping", name), *words]
        return subprocess.run(command, input=stdin, env=variables, capture_output=True, text=True)

    def succeed(self, name: str, *words: str | Path, stdin: str = "") -> str:
        done = self.tool(name, *words, stdin=stdin)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout
