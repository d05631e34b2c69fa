"""Holds the server, the command, C and Python to the answers and refusals of cases.py."""

import base64
import json
import os
import re
import subprocess
import tempfile
import unittest
from collections.abc import Iterator

import isokex
from isokex._operation import OPERATIONS
from isokex._values import CODE_NAMES

from loadtest.processes import run_server
from tests.front_ends.cases import Case, Outcome, Refusal, check, outcome_of, table
from tests.front_ends.revoked import REVOKED_FINGERPRINT


def as_json(value: object) -> str:
    return json.dumps(value, default=lambda content: base64.b64encode(content).decode())


def from_json(result: dict) -> Outcome:
    """Converts the contract's Result, whose fields may be in either of protobuf's spellings."""
    [(name, fields)] = result.items()
    reason = fields.get("reason", "").removeprefix("REASON_")
    if name == "failure":
        return Refusal(CODE_NAMES[fields["code"]], reason, fields["message"])
    if name.startswith("validate") and not fields.get("valid"):
        return Refusal("INVALID_ARGUMENT", reason, fields["detail"])
    outcome = {}
    for field, value in fields.items():
        [text] = value.values() if isinstance(value, dict) else [value]
        if text and field not in ("valid", "reason"):
            outcome[re.sub("([A-Z])", r"_\1", field).lower()] = base64.b64decode(text)
    return outcome


def grpcurl(address: str, rpc: str, request: dict, *flags: str) -> subprocess.CompletedProcess:
    method = f"isokex.v1.KeyExchangeService/{rpc}"
    command = [os.environ["GRPCURL"], "-plaintext", "-d=@", *flags, address, method]
    return subprocess.run(command, input=as_json(request), capture_output=True, text=True)


def by_batch(address: str, cases: list[Case]) -> list[Outcome]:
    request = {"operations": [{case.name: case.fields} for case in cases]}
    return list(map(from_json, json.loads(grpcurl(address, "Batch", request).stdout)["results"]))


def by_rpc(address: str, case: Case) -> Outcome:
    done = grpcurl(address, OPERATIONS[case.name].__name__, case.fields, "-v")
    if done.returncode == 0:
        contents = done.stdout.partition("Response contents:")[2].partition("Response trailers")[0]
        return from_json({case.name: json.loads(contents)})
    # grpcurl exits with 64 plus the status code.
    reason = re.search("isokex-reason: (.*)", done.stdout)[1]
    message = re.search("Message: (.*)", done.stderr)[1]
    return Refusal(CODE_NAMES[done.returncode - 64], reason, message)


def by_command(keyring: str, cases: list[Case]) -> list[Outcome]:
    lines = "".join(as_json({case.name: case.fields}) + "\n" for case in cases)
    command = ["cli/isokex", "batch", "--lines=-", "--out=-", f"--keyring={keyring}"]
    done = subprocess.run(command, input=lines, stdout=subprocess.PIPE, text=True)
    # The command puts the number of the line before a failure's message.
    results = re.sub(r'"line \d+: ', '"', done.stdout).splitlines()
    return [from_json(json.loads(result)) for result in results]


def by_c(keyring: str, case: Case) -> Outcome:
    def words(fields: dict, prefix: str = "") -> Iterator[str]:
        for name, value in fields.items():
            yield f"{prefix}{name}={value.hex() if isinstance(value, bytes) else value}"
            if isinstance(value, dict):
                yield from words(value, f"{name}.")

    program = ["tests/front_ends/c_front_end", keyring, str(OPERATIONS[case.name].number)]
    printed = subprocess.check_output([*program, *words(case.fields)], text=True)
    fields = dict(line.split("=", 1) for line in printed.splitlines())
    code, reason, message = (fields.pop(name) for name in ("code", "reason", "message"))
    if code != "0":
        return Refusal(CODE_NAMES[int(code)], reason, message)
    return {name: bytes.fromhex(value) for name, value in fields.items() if value}


class Agreement(unittest.TestCase):
    def test_every_front_end_gives_the_same_answers(self) -> None:
        keyring = f"{self.enterContext(tempfile.TemporaryDirectory())}/keyring"
        subprocess.run(["cli/isokex", "keyring", "add", keyring], check=True)
        subprocess.run(
            ["cli/isokex", "keyring", "revoke", keyring, REVOKED_FINGERPRINT], check=True
        )
        server = self.enterContext(run_server("service/isokexd", f"--keyring={keyring}"))
        client = isokex.local(keyring=keyring)
        cases = table(client)
        in_python = client.batch({case.name: case.fields} for case in cases)
        answers = {
            "the server's RPCs": [by_rpc(server.address, case) for case in cases],
            "the server's Batch": by_batch(server.address, cases),
            "the command": by_command(keyring, cases),
            "C": [by_c(keyring, case) for case in cases],
            "Python": list(map(outcome_of, in_python)),
        }
        check(self, cases, answers)


if __name__ == "__main__":
    unittest.main()
