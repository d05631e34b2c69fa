"""Agrees on a key with X-Wing. Usage: exchange.py TARGET [CA_FILE]"""

import json
import sys
from pathlib import Path

import grpc
from isokex.v1 import key_exchange_pb2 as api
from isokex.v1.key_exchange_pb2_grpc import KeyExchangeServiceStub

# The server keeps no state, so every call is safe to retry, on any replica.
SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "methodConfig": [
        {
            "name": [{"service": "isokex.v1.KeyExchangeService"}],
            "retryPolicy": {
                "maxAttempts": 4,
                "initialBackoff": "0.05s",
                "maxBackoff": "1s",
                "backoffMultiplier": 2,
                "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED"],
            },
        }
    ],
}
DEADLINE_SECONDS = 5


def connect(target: str, ca_file: str | None = None) -> grpc.Channel:
    options = [("grpc.service_config", json.dumps(SERVICE_CONFIG))]
    if ca_file is None:
        return grpc.insecure_channel(target, options)
    credentials = grpc.ssl_channel_credentials(Path(ca_file).read_bytes())
    return grpc.secure_channel(target, credentials, options)


def exchange(service: KeyExchangeServiceStub) -> None:
    suite = api.SUITE_X_WING
    # The receiver publishes a public key.
    pair = service.GenerateKeyPair(
        api.GenerateKeyPairRequest(suite=suite), timeout=DEADLINE_SECONDS
    )
    # The sender keeps the secret, and sends the ciphertext.
    sent = service.Encapsulate(
        api.EncapsulateRequest(suite=suite, public_key=pair.public_key), timeout=DEADLINE_SECONDS
    )
    received = service.Decapsulate(
        api.DecapsulateRequest(
            suite=suite, private_key=pair.private_key, ciphertext=sent.ciphertext
        ),
        timeout=DEADLINE_SECONDS,
    )
    if received.shared_secret != sent.shared_secret:
        sys.exit("the secrets differ")
    print(f"both sides hold the same {len(sent.shared_secret)}-byte secret")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    try:
        with connect(*sys.argv[1:]) as channel:
            exchange(KeyExchangeServiceStub(channel))
    except grpc.RpcError as error:
        reason = dict(error.trailing_metadata() or ()).get("isokex-reason", error.code().name)
        sys.exit(f"{reason}: {error.details()}")
