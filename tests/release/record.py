"""Writes a release's test data with that release's programs. README.md says when and how.

Usage: ISOKEX_BINARIES=BAZEL_BIN python3 -m tests.release.record FOLDER
"""

import base64
import json
import sys
import time
from pathlib import Path
from typing import Any

from tests.release.programs import ANY_PORTS, MUTUAL_TLS, Server, batch, isokex, scratch_folder

# The longest life that the contract allows is 136 years.
LIVES = {"no_expiry": 0, "far_expiry": 2**32 - 1, "expired": 1}
DERIVE = {"length": 40, "salt": "c2FsdA==", "info": "aW5mbw=="}


def call(rpc: str, party: dict[str, str], *flags: str | Path, **fields: object) -> dict[str, Any]:
    response: dict[str, Any] = batch([{rpc: party | fields}], *flags)[0]
    if "code" in response:
        raise RuntimeError(f"{rpc} failed for {party}: {response}")
    return response


def record_key(party: dict[str, str]) -> dict[str, Any]:
    """A new key pair, what a peer sent to it, and the secrets that this gives."""
    pair = call("generate_key_pair", party)
    own = {"private_key": pair["private_key"]}
    public = {"public_key": pair["public_key"]}
    key = {"party": party, "raw": pair["private_key"]["raw"], **public, "sealed": {}}
    key["validation"] = call("validate_public_key", party, **public)
    if "role" in party:
        other = "ROLE_BOB" if party["role"] == "ROLE_ALICE" else "ROLE_ALICE"
        sent = call("accept_exchange", party | {"role": other}, peer_public_key=pair["public_key"])
        rpc, key["received"] = "compute_shared_secret", {"peer_public_key": sent["public_key"]}
        key["encodings"] = {
            encoding: call("derive_public_key", party, encoding=encoding, **own)["public_key"]
            for encoding in ("ENCODING_PLAIN", "ENCODING_COMPRESSED")
        }
    else:
        sent = call("encapsulate", party, **public)
        rpc, key["received"] = "decapsulate", {"ciphertext": sent["ciphertext"]}
        zeros = base64.b64encode(bytes(len(base64.b64decode(sent["ciphertext"])) - 1) + b"\x01")
        key["bad_ciphertext"] = zeros.decode()
        rejected = call(rpc, party, ciphertext=key["bad_ciphertext"], **own)
        key["bad_ciphertext_secret"] = rejected["shared_secret"]
    key["shared_secret"] = sent["shared_secret"]
    key["derive"] = DERIVE
    derived = call(rpc, party, derive=DERIVE, **own, **key["received"])
    key["derived_secret"] = derived["shared_secret"]
    return key


def seal(keys: list[dict[str, Any]], caller: str, *flags: str | Path) -> None:
    for key in keys:
        request = key["party"] | {"private_key": {"raw": key["raw"]}}
        operations = [{"seal_private_key": request | {"ttl_seconds": n}} for n in LIVES.values()]
        sealed = [response["private_key"]["sealed"] for response in batch(operations, *flags)]
        key["sealed"][caller] = dict(zip(LIVES, sealed, strict=True))


def record_keys(folder: Path) -> None:
    keys = [
        record_key(
            {"suite": f"SUITE_{suite['suite']}"}
            | ({"role": f"ROLE_{sizes['role'].upper()}"} if sizes["role"] else {})
        )
        for suite in json.loads(isokex("suites", "--json"))["suites"]
        for sizes in suite["key_sizes"]
    ]
    # The keys of no caller are sealed before a rotation, and the others after it.
    keyring = folder / "keyring"
    isokex("keyring", "add", keyring, "old")
    seal(keys, "nobody", "--keyring", keyring)
    isokex("keyring", "add", keyring, "new:2.b_c-d")
    isokex("keyring", "promote", keyring, "new:2.b_c-d")
    with Server(*ANY_PORTS, *MUTUAL_TLS, f"--keyring={keyring}") as server:
        for caller in ("dns", "uri"):
            seal(keys, caller, *server.called_by(caller))
    (folder / "keys.json").write_text(json.dumps(keys, indent=1) + "\n")


def record_key_files(folder: Path) -> None:
    """Writes files/SUITE.FORMAT.WHAT. For a key exchange, the key is Alice's."""
    (folder / "files").mkdir()
    for suite in ("x-wing", "sike-p434-compressed", "sidh-p434"):
        exchange = suite.startswith("sidh")
        for form in ("hex", "base64", "raw"):
            stem = folder / "files" / f"{suite}.{form}"
            peer = [f"--suite={suite}", f"--format={form}"]
            own = [*peer, "--role=alice"] if exchange else peer
            isokex(
                "generate", *own, f"--private-key-out={stem}.key", f"--public-key-out={stem}.pub"
            )
            sealing = [f"--keyring={folder}/keyring", f"--private-key-out={stem}.sealed"]
            isokex("seal", *own, f"--private-key={stem}.key", *sealing)
            if exchange:
                answer = ["accept", "--role=bob", f"--public-key-out={stem}.received"]
            else:
                answer = ["encapsulate", f"--ciphertext-out={stem}.received"]
            isokex(*answer, *peer, f"{stem}.pub", f"--secret-out={stem}.secret")


def main(folder: Path) -> None:
    if (folder / "keyring").exists():
        sys.exit(f"{folder} is already recorded, and must stay as it is")
    folder.mkdir(exist_ok=True)
    with scratch_folder():
        record_keys(folder)
        record_key_files(folder)
    time.sleep(LIVES["expired"])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).absolute())
