"""The server under load: one that starts for the run, or one that the user names."""

import argparse
import contextlib
import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from loadtest.certificates import self_signed
from loadtest.k6 import Target
from loadtest.processes import run_server
from loadtest.programs import ISOKEX, ISOKEXD, pinned


@dataclass(frozen=True)
class Setting:
    target: Target
    metrics: list[str]  # The address of each replica's page.
    description: str


def start_local_server(stack: contextlib.ExitStack, flags: list[str]) -> Setting:
    """Starts a server as in production, with mutual TLS, a policy, sealed keys and an audit log.

    The policy tells the flooding caller from the quiet one. Half of the cores are left to k6.
    """
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    openssl = pinned("libraries", "openssl")
    certificate, key = self_signed(openssl, folder, "localhost")
    subprocess.run([ISOKEX, "keyring", "add", folder / "keyring"], check=True, capture_output=True)
    if not any(flag.startswith("--workers") for flag in flags):
        flags = [f"--workers={max(1, len(os.sched_getaffinity(0)) // 2)}", *flags]
    files = [f"--tls_cert={certificate}", f"--tls_key={key}", f"--keyring={folder}/keyring"]
    if not any(flag.startswith("--audit_log") for flag in flags):
        files.append(f"--audit_log={folder}/audit.log")
    tls = {name: {"cacerts": str(certificate)} for name in ("quiet", "flooding")}
    authorities = ""
    for name, own in tls.items():
        own["cert"], own["key"] = map(str, self_signed(openssl, folder, name))
        authorities += Path(own["cert"]).read_text()
    (folder / "callers.crt").write_text(authorities)
    policy = {"callers": [{"name": name, "certificates": [name]} for name in tls]}
    (folder / "policy.json").write_text(json.dumps(policy))
    files += [f"--tls_client_ca={folder}/callers.crt", f"--policy={folder}/policy.json"]
    server = stack.enter_context(run_server(ISOKEXD, *files, *flags))
    backend = re.findall(r'backend="(\w+)"', server.process.output())[0]
    return Setting(
        Target(server.address, seal=True, tls=tls["quiet"], flooding_tls=tls["flooding"]),
        [server.metrics],
        f"a local server with mTLS, sealed keys, an audit log, {backend} and {' '.join(flags)}",
    )


def given_target(arguments: argparse.Namespace) -> Setting:
    def checked(certificate: Path | None, key: Path | None) -> dict[str, str]:
        files = {"cacerts": arguments.tls_ca, "cert": certificate, "key": key}
        tls = {name: str(path.resolve(strict=True)) for name, path in files.items() if path}
        # One clear error now, in place of a run in which every call fails.
        flags = [f"--tls-{name.removesuffix('certs')}={path}" for name, path in tls.items()]
        health = [str(ISOKEX), "health", f"--server={arguments.target}", "--allow-plaintext"]
        if subprocess.run([*health, *flags], stdout=subprocess.DEVNULL).returncode != 0:
            raise RuntimeError("--target is not serving")
        return tls

    tls = checked(arguments.tls_cert, arguments.tls_key)
    flooding = checked(arguments.flood_cert, arguments.flood_key) if arguments.flood_cert else tls
    target = Target(arguments.target, arguments.seal, tls, flooding)
    return Setting(target, arguments.metrics, arguments.target)
