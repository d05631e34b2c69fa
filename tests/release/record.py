"""Writes a release's test data with that release's programs. README.md says when and how.

Usage: ISOKEX_BINARIES=BAZEL_BIN python3 -m tests.release.record FOLDER
"""

import base64
import json
import sys
import time
from pathlib import Path
from typing import Any

from tests.release.programs import (
    ANY_PORTS,
    BARE_FORMATS,
    ISOKEX,
    MUTUAL_TLS,
    TLS,
    Server,
    batch,
    isokex,
    run,
    scratch_folder,
)

# The longest life that the contract allows is 136 years.
LIVES = {"no_expiry": 0, "far_expiry": 2**32 - 1, "expired": 1}
DERIVE = {"length": 40, "salt": "c2FsdA==", "info": "aW5mbw=="}
CONTEXT = {"info": "aW5mbw==", "aad": "AGFhZP8="}
PLAINTEXT = b"\0two\r\nlines\xff"
CIPHERS = ["UNSPECIFIED", "AES_128_GCM", "AES_256_GCM", "CHACHA20_POLY1305"]
POLICY = {
    "callers": [
        {
            "name": "billing",
            "certificates": ["Client.Test"],
            "former_names": ["client.test", ""],
            "operations": ["Decrypt", "Decapsulate", "SealPrivateKey"],
            "suites": ["x-wing", "SUITE_ML_KEM_768"],
            "weight": 2,
        },
        {"name": "web", "certificates": ["spiffe://example/Web"]},
    ]
}


def call(rpc: str, party: dict[str, str], *flags: str | Path, **fields: object) -> dict[str, Any]:
    response: dict[str, Any] = batch([{rpc: party | fields}], *flags)[0]
    if "code" in response:
        raise RuntimeError(f"{rpc} failed for {party}: {response}")
    return response


def fingerprint(party: dict[str, str], raw: str) -> str:
    Path("inspected").write_text(raw)
    found = json.loads(isokex("inspect", "inspected", "--json", "--suite", party["suite"]))
    role = party.get("role", "").removeprefix("ROLE_").lower()
    return next(
        str(each["key"])
        for each in found["candidates"]
        if "key" in each and each.get("role", "") == role
    )


def record_key(party: dict[str, str], operations: list[str]) -> dict[str, Any]:
    """A new key pair, what a peer sent to it, and the secrets that this gives."""
    pair = call("generate_key_pair", party)
    own = {"private_key": pair["private_key"]}
    public = {"public_key": pair["public_key"]}
    key = {"party": party, "raw": pair["private_key"]["raw"], **public, "sealed": {}}
    key["validation"] = call("validate_public_key", party, **public)
    key["fingerprint"] = fingerprint(party, key["raw"])
    if "role" in party:
        key["encodings"] = {
            encoding: call("derive_public_key", party, encoding=encoding, **own)["public_key"]
            for encoding in ("ENCODING_PLAIN", "ENCODING_COMPRESSED")
        }
    if "Encrypt" in operations:
        plaintext = base64.b64encode(PLAINTEXT).decode()
        key["messages"] = []
        for context in [{}, *(CONTEXT | {"aead": f"AEAD_{cipher}"} for cipher in CIPHERS)]:
            sent = call("encrypt", party | context, plaintext=plaintext, **public)
            key["messages"].append({"sent": context | sent, "plaintext": plaintext})
    if "AcceptExchange" in operations:
        other = "ROLE_BOB" if party.get("role") == "ROLE_ALICE" else "ROLE_ALICE"
        peer = party | {"role": other} if "role" in party else party
        sent = call("accept_exchange", peer, peer_public_key=pair["public_key"])
        rpc, key["received"] = "compute_shared_secret", {"peer_public_key": sent["public_key"]}
    else:
        sent = call("encapsulate", party, **public)
        rpc, key["received"] = "decapsulate", {"ciphertext": sent["ciphertext"]}
        zeros = base64.b64encode(bytes(len(base64.b64decode(sent["ciphertext"])) - 1) + b"\x01")
        key["bad_ciphertext"] = zeros.decode()
        rejected = call(
            rpc, party, ciphertext=key["bad_ciphertext"], implicit_rejection=True, **own
        )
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


def record_keys(folder: Path, suites: list[dict[str, Any]]) -> list[dict[str, Any]]:
    keys = [
        record_key(
            {"suite": f"SUITE_{suite['suite']}"}
            | ({"role": f"ROLE_{sizes['role'].upper()}"} if sizes["role"] else {}),
            suite["operations"],
        )
        for suite in suites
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
    return keys


def record_policy(folder: Path, keys: list[dict[str, Any]]) -> None:
    """Writes a policy, and what a server that has it answers to each of its callers."""
    (folder / "policy.json").write_text(json.dumps(POLICY, indent=1) + "\n")
    answers: dict[str, list[Any]] = {"dns": [], "uri": []}
    flags = [f"--keyring={folder}/keyring", f"--policy={folder}/policy.json"]
    with Server(*ANY_PORTS, *TLS, *flags) as server:
        for key in (key for key in keys if "messages" in key):
            raw = {"private_key": {"raw": key["raw"]}}
            # One key is sealed for a name of the policy, and the others for no name of it.
            owner = "dns" if key["party"]["suite"] == "SUITE_X_WING" else "uri"
            named = call("seal_private_key", key["party"], *server.called_by(owner), **raw)
            former = [{"sealed": lives["no_expiry"]} for lives in key["sealed"].values()]
            sent = key["party"] | key["messages"][0]["sent"]
            operations = [{"derive_public_key": key["party"] | raw}] + [
                {"decrypt": sent | {"private_key": sealed}}
                for sealed in [named["private_key"], *former]
            ]
            for client, cases in answers.items():
                responses = batch(operations, *server.called_by(client))
                cases += [
                    (operation, {"reason": answer["reason"]} if "code" in answer else answer)
                    for operation, answer in zip(operations, responses, strict=True)
                ]
    (folder / "policy_answers.json").write_text(json.dumps(answers, indent=1) + "\n")


def record_key_file(stem: Path, suite: dict[str, Any], form: str) -> None:
    """Writes STEM.key, STEM.pub and what goes with them, if the suite has this format."""
    has_roles = len(suite["key_sizes"]) > 1
    named = [f"--suite={suite['suite']}"]
    own = [*named, f"--format={form}", *["--role=alice"] * has_roles]
    outputs = [f"--private-key-out={stem}.key", f"--public-key-out={stem}.pub"]
    if run(ISOKEX, "generate", *own, *outputs).returncode != 0:
        print(f"{suite['suite']} has no --format {form}")
        return
    sealing = [f"--keyring={stem.parents[1]}/keyring", f"--private-key-out={stem}.sealed"]
    if run(ISOKEX, "seal", *own, f"--private-key={stem}.key", *sealing).returncode != 0:
        print(f"{suite['suite']} has no sealed key in --format {form}")
    bare = [*named, f"--format={form if form in BARE_FORMATS else 'hex'}"]
    if "AcceptExchange" in suite["operations"]:
        answer = ["accept", *named, f"--format={form}", *["--role=bob"] * has_roles]
        answer.append(f"--public-key-out={stem}.received")
    else:
        answer = ["encapsulate", *bare, f"--ciphertext-out={stem}.received"]
    isokex(*answer, f"{stem}.pub", f"--secret-out={stem}.secret")
    if "Encrypt" in suite["operations"]:
        Path(f"{stem}.plaintext").write_bytes(PLAINTEXT)
        files = [f"{stem}.plaintext", f"--public-key={stem}.pub"]
        isokex("encrypt", *bare, *files, f"--ciphertext-out={stem}.message")


def record_key_files(folder: Path, suites: list[dict[str, Any]]) -> None:
    """Writes files/SUITE.FORMAT.WHAT. In a suite with roles, the key is Alice's."""
    (folder / "files").mkdir()
    for suite in suites:
        name = suite["suite"].lower().replace("_", "-")
        # A container differs from suite to suite, while bare bytes are written alike in all.
        forms = ["pem", "der", "age"]
        if name in ("x-wing", "x25519", "sike-p503-round1", "sidh-p434", "ctidh-512"):
            forms += BARE_FORMATS
        for form in forms:
            record_key_file(folder / "files" / f"{name}.{form}", suite, form)


def main(folder: Path) -> None:
    if (folder / "keyring").exists():
        sys.exit(f"{folder} is already recorded, and must stay as it is")
    folder.mkdir(exist_ok=True)
    with scratch_folder():
        suites = json.loads(isokex("suites", "--json"))["suites"]
        record_policy(folder, record_keys(folder, suites))
        record_key_files(folder, suites)
    time.sleep(LIVES["expired"])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).absolute())
