"""Uses both programs, and lists what a script could rely on as facts, one to a line.

A fact is a command or flag in the help, an exit code, a field of JSON output or of the JSON log,
or a metric's type or label. record.py saves a release's facts, and interface_test.py requires
that each still holds. The names of the cases are part of the facts: add cases, but change none.
"""

import hashlib
import json
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from tests.release.programs import (
    ANY_PORTS,
    ISOKEX,
    ISOKEXD,
    MUTUAL_TLS,
    Server,
    isokex,
    run,
    scratch_folder,
)

# Rewrites a command line in another spelling that must mean the same.
Spelling = Callable[[list[str]], list[str]]

ALICE = "--suite sidh-p434 --role alice"
SIDH = "files/sidh-p434.hex"
KEM = "--suite x-wing"
XW = "files/x-wing.hex"
DERIVE = "--derive-length 20 --derive-salt 00ff --derive-info chat"

# These run in the command's own process and again on a server, which has its own KEYRING.
ANYWHERE = {
    "suites": "suites",
    "health": "health",
    "demo kem": "demo --seal KEYRING",
    "demo exchange": "demo --suite sidh-p434",
    "generate": f"generate {ALICE} --encoding compressed --private-key-out out/a --format base64",
    "generate sealed": f"generate {KEM} --seal --ttl-seconds 60 KEYRING"
    " --private-key-out out/sealed --public-key-out out/public",
    "public-key": f"public-key {ALICE} --encoding compressed --private-key {SIDH}.key",
    "public-key sealed": f"public-key {KEM} --private-key out/sealed KEYRING"
    " --public-key-out out/b --format raw",
    "shared-secret": f"shared-secret {ALICE} --private-key {SIDH}.key {SIDH}.received"
    f" --skip-validation {DERIVE} --format base64 KEYRING",
    "shared-secret to a file": f"shared-secret {ALICE} --private-key {SIDH}.key {SIDH}.received"
    " --secret-out out/c",
    "accept": f"accept --suite sidh-p434 --role bob {SIDH}.pub --encoding plain {DERIVE}",
    "accept to files": f"accept --suite sidh-p434 --role bob {SIDH}.pub --skip-validation"
    " --public-key-out out/d --secret-out out/e --format raw",
    "encapsulate": f"encapsulate {KEM} {XW}.pub --skip-validation {DERIVE}",
    "encapsulate to files": f"encapsulate {KEM} {XW}.pub --ciphertext-out out/f"
    " --secret-out out/g --format raw",
    "decapsulate": f"decapsulate {KEM} --private-key {XW}.key {XW}.received {DERIVE} KEYRING",
    "decapsulate to a file": f"decapsulate {KEM} --private-key {XW}.key {XW}.received"
    " --secret-out out/h --format raw",
    "compress": f"compress {ALICE} {SIDH}.pub",
    "compress to a file": f"compress {ALICE} {SIDH}.pub --public-key-out out/small --format raw",
    "decompress": f"decompress {ALICE} out/small",
    "decompress to a file": f"decompress {ALICE} out/small --public-key-out out/i --format raw",
    "seal": f"seal {ALICE} --private-key {SIDH}.key --ttl-seconds 60 KEYRING"
    " --private-key-out out/j --format hex",
    "validate": f"validate {ALICE} {SIDH}.pub out/small",
    "validate faulty": f"validate {ALICE} {SIDH}.pub high {XW}.pub keyring",
    "batch": "batch requests",
    "batch to a file": "batch requests --out out/k KEYRING",
    "batch too large": "batch many",
    "refused key": "accept --suite sidh-p434 --role bob high",
    "refused length": f"encapsulate {KEM} high",
    "refused field": f"generate {KEM} --ttl-seconds 1 --private-key-out out/l",
    "refused operation": f"compress {KEM} {XW}.pub",
    "refused private key": "public-key --suite sidh-p434 --role bob --private-key high28",
    "refused sealed key": f"public-key {ALICE} --private-key out/sealed KEYRING",
}
WITHOUT_A_SERVER = {
    "inspect public key": f"inspect {SIDH}.pub --suite sidh-p434",
    "inspect private key": f"inspect {XW}.key",
    "inspect ciphertext": f"inspect {XW}.received",
    "inspect sealed key": f"inspect {XW}.sealed",
    "inspect faulty": "inspect high",
    "trace": f"trace {ALICE} --private-key {SIDH}.key",
    "kat": "kat answers --suite sike-p434",
    "keyring add": "keyring add out/ring first",
    "keyring add another": "keyring add out/ring second",
    "keyring promote": "keyring promote out/ring second",
    "keyring retire": "keyring retire out/ring first",
    "keyring list": "keyring list keyring",
    "no keyring": f"public-key {KEM} --private-key {XW}.sealed",
    "expired key": f"public-key {KEM} --private-key expired --keyring keyring",
    "unknown command": "frobnicate",
    "unknown flag": "suites --frobnicate",
    "missing flag": f"generate {KEM}",
    "missing file": f"encapsulate {KEM} missing",
    "existing file": f"generate {KEM} --private-key-out keyring",
    "no server": "health --server unix:nobody-listens",
}

# The values of these fields and labels are names that scripts compare with. Of other values only
# the type is held.
NAMED = {
    *("certificate", "class", "client", "code", "could_be", "field", "id", "key_id", "kind"),
    *("level", "method", "operation", "reason", "result", "role", "sealing_key", "security"),
    *("source", "status", "suite", "transport", "use", "who", "yields"),
}
# These cases print the same whenever they run, so their bytes are held too.
REPEATABLE = {"public-key", "shared-secret", "decapsulate", "compress", "decompress"}


def json_facts(path: str, value: object, name: str = "") -> Iterator[str]:
    yield f"{path} is {type(value).__name__}"
    if isinstance(value, dict):
        for key, member in value.items():
            yield from json_facts(f"{path}.{key}", member, key)
    elif isinstance(value, list):
        for member in value:
            yield from json_facts(f"{path}[]", member)
    elif name in NAMED or isinstance(value, bool):
        yield f"{path} = {value}"


def case_facts(name: str, words: list[str]) -> Iterator[str]:
    done = run(ISOKEX, *words)
    yield f"isokex {name}: exits {done.returncode}"
    if done.stdout:
        printed = json.loads(done.stdout)
        yield from json_facts(f"isokex {name}: output", printed)
        for field, value in printed.items() if name in REPEATABLE else ():
            digest = hashlib.sha256(str(value).encode()).hexdigest()[:16]
            yield f"isokex {name}: output.{field} hashes to {digest}"


def write_inputs(release: Path) -> None:
    shutil.copytree(release / "files", "files")
    Path("keyring").write_bytes((release / "keyring").read_bytes())
    keys = {key["party"]["suite"]: key for key in json.loads((release / "keys.json").read_text())}
    x_wing = keys["SUITE_X_WING"]
    request = x_wing["party"] | {"publicKey": x_wing["public_key"]}
    inputs = {
        "high": "ff" * 330,
        "high28": "ff" * 28,
        "expired": x_wing["sealed"]["nobody"]["expired"],
        "answers": f"count = 0\nseed = {'00' * 48}\npk = 00\nsk = 00\nct = 00\nss = 00\n",
        "requests": json.dumps({"operations": [{"encapsulate": request}, {"encapsulate": {}}]}),
        "many": json.dumps({"operations": [{}] * 1025}),
    }
    for name, text in inputs.items():
        Path(name).write_text(text)


def command_facts(cases: dict[str, str], server: list[str], spell: Spelling = list) -> set[str]:
    """Runs the cases in order, in a folder that write_inputs has filled."""
    shutil.rmtree("out", ignore_errors=True)
    Path("out").mkdir()
    facts: set[str] = set()
    for name, line in cases.items():
        words = line.replace("KEYRING", "" if server else "--keyring keyring").split()
        facts.update(case_facts(name, [*spell(words + server), "--json"]))
    return facts


def every_server_flag(server: Server) -> list[str]:
    return [*server.called_by("dns"), "--tls", "--allow-plaintext", "--timeout-seconds", "100"]


def help_facts() -> Iterator[str]:
    flag = re.compile(r"(?m)^ +(--[a-z_-]+)")
    for name in flag.findall(run(ISOKEXD, "--help").stdout):
        yield f"isokexd has {name}"
    for command in re.findall(r"(?m)^  (\S+)", isokex("--help")):
        for name in flag.findall(isokex(command, "--help")):
            yield f"isokex {command} has {name}"


def metric_facts(page: str) -> Iterator[str]:
    for name, kind in re.findall(r"(?m)^# TYPE (\S+) (\S+)", page):
        yield f"metric {name} is {kind}"
    for name, labels in re.findall(r"(?m)^(\w+)\{(.*)\} ", page):
        for label, value in re.findall(r'(\w+)="([^"]*)"', labels):
            yield f"metric {name} has {label}"
            if label in NAMED and not name.endswith(("_bucket", "_sum")):
                yield f"metric {name} has {label} = {value}"


def log_facts(server: Server) -> Iterator[str]:
    for line in server.log():
        # gRPC's own lines, and the count of lines left out, depend on timing.
        line.pop("suppressed", None)
        if not line["message"].startswith("gRPC"):
            subject = " ".join(re.findall(r"\w+", line["message"])[:2])
            yield from json_facts(f"log '{subject}': line", line)


def trailer_facts(server: Server) -> Iterator[str]:
    """Calls as another client than isokex would, with the headers that the log repeats."""
    options = (
        "-v -cacert server.crt -servername server.test -cert dns.crt -key dns.key"
        " -H traceparent:00-ab-cd-01 -H x-request-id:7"
        f' -d {{"suite":"SUITE_X_WING"}} {server.serving["listen"]}'
        " isokex.v1.KeyExchangeService/Encapsulate"
    )
    for trailer in re.findall(r"(?m)^isokex-.*", run("grpcurl", *options.split()).stdout):
        yield f"trailer {trailer}"


def telemetry_facts() -> Iterator[str]:
    """Makes few calls, so that the log's rate limit drops none of their lines."""
    shutil.copyfile("keyring", "watched")
    policy = ["--keyring=watched", "--require_sealed_keys", "--suites=X_WING,SIDH_P434"]
    extras = ["--probe_listen=127.0.0.1:0", "--log_level=debug"]
    with Server(*ANY_PORTS, *MUTUAL_TLS, *policy, *extras) as server:
        calls = {
            "demo kem": ANYWHERE["demo kem"],
            "batch": ANYWHERE["batch"],
            "refused key": ANYWHERE["refused key"],
            "suite turned off": "demo --seal --suite sike-p434",
            "raw key forbidden": "demo",
        }
        yield from command_facts(calls, server.called_by("dns"))
        yield from command_facts({"caller not allowed": "suites"}, server.called_by("stranger"))
        yield from trailer_facts(server)
        Path("watched").write_text("damaged")
        server.wait_for("reload failed")
        shutil.copyfile("keyring", "watched")
        server.wait_for("reloaded")
        yield from metric_facts(server.metrics())
        yield f"isokexd on SIGTERM: exits {server.stop()}"
        yield from log_facts(server)


def observe(release: Path) -> set[str]:
    """Every fact, with the keys of this release as input."""
    with scratch_folder():
        write_inputs(release)
        facts = {*help_facts(), *command_facts(ANYWHERE | WITHOUT_A_SERVER, [])}
        with Server(*ANY_PORTS, *MUTUAL_TLS, "--keyring=keyring") as server:
            remote = command_facts(ANYWHERE, every_server_flag(server))
        return facts | {f"remote {fact}" for fact in remote} | set(telemetry_facts())
