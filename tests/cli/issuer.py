"""Signs tokens, and sets up a server that takes them, in the current folder."""

import base64
import json
import os
import subprocess
import time
from pathlib import Path

TRACE_ID = "4bf92f3577b34da6a3ce929d0e0e4736"
TRACEPARENT = f"00-{TRACE_ID}-00f067aa0ba902b7-01"
BAD_TRACEPARENTS = [
    TRACE_ID,
    TRACEPARENT.upper(),
    TRACEPARENT + "-00",
    TRACEPARENT + "\n",
    TRACEPARENT.replace(TRACE_ID, "0" * 32),
    f"00-{TRACE_ID}-{'0' * 16}-01",
    "ff" + TRACEPARENT[2:],
]
BAD_REQUEST_IDS = ["a\nb", "é", " a", "a ", "a" * 129]
BAD_TOKEN_FILES = ["", "\n", "Bearer hidden", "hidden\nhidden", '"hidden"', "hidden" * 2000]


def _base64url(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def audited(*fields):
    """Returns these fields of each line of the audit log."""
    lines = map(json.loads, Path("audit").read_text().splitlines())
    return [tuple(line[field] for field in fields) for line in lines if "operation" in line]


def replace(path, content):
    Path("next").write_text(content)
    os.replace("next", path)


class Issuer:
    server_flags = (
        "--token_keys=jwks.json",
        "--token_issuer=https://issuer.test",
        "--token_audience=isokex",
        "--policy=policy.json",
        "--audit_log=audit",
    )

    def __init__(self, openssl, **rules):
        """The callers are "web" and "job", and the second has these rules."""
        self.openssl = openssl
        self.run("genrsa -out issuer.key 2048")
        modulus = bytes.fromhex(self.run("rsa -in issuer.key -noout -modulus").decode()[8:])
        key = {"kty": "RSA", "kid": "1", "alg": "RS256", "n": _base64url(modulus), "e": "AQAB"}
        Path("jwks.json").write_text(json.dumps({"keys": [key]}))
        callers = [{"name": name, "subjects": [f"the-{name}"]} for name in ["web", "job"]]
        callers[1] |= rules
        Path("policy.json").write_text(json.dumps({"callers": callers}))

    def run(self, words, stdin=b""):
        return subprocess.check_output([self.openssl, *words.split()], input=stdin)

    def token(self, caller, seconds=3600):
        claims = {"iss": "https://issuer.test", "aud": "isokex", "sub": f"the-{caller}"}
        parts = [{"alg": "RS256", "kid": "1"}, claims | {"exp": int(time.time()) + seconds}]
        signed = ".".join(_base64url(json.dumps(part).encode()) for part in parts)
        return f"{signed}.{_base64url(self.run('dgst -sha256 -sign issuer.key', signed.encode()))}"
