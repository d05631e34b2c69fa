"""Agrees on keys as production would: with a client certificate, and with sealed private keys.

Usage: exchange.py TARGET [CA_FILE [CERT_FILE KEY_FILE]]
"""

import json
import sys
from pathlib import Path

import grpc
from isokex.v1 import key_exchange_pb2 as api
from isokex.v1.key_exchange_pb2_grpc import KeyExchangeServiceStub

# The server keeps no state, so every call is safe to retry, on any replica.
SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "retryThrottling": {"maxTokens": 100, "tokenRatio": 0.5},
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
# gRPC retries only a call that fits here, and a Batch may have 4 MiB.
RETRY_BUFFER_BYTES = 5 << 20
DEADLINE_SECONDS = 5


def connect(target: str, *tls_files: str) -> grpc.Channel:
    options = [
        ("grpc.service_config", json.dumps(SERVICE_CONFIG)),
        ("grpc.per_rpc_retry_buffer_size", RETRY_BUFFER_BYTES),
    ]
    if not tls_files:
        return grpc.insecure_channel(target, options)
    authority, *identity = (Path(name).read_bytes() for name in tls_files)
    # It takes the key before the certificate.
    credentials = grpc.ssl_channel_credentials(authority, *reversed(identity))
    return grpc.secure_channel(target, credentials, options)


def generate(service: KeyExchangeServiceStub, suite: int) -> api.GenerateKeyPairResponse:
    """The private key comes back sealed, so this program never holds it raw."""
    request = api.GenerateKeyPairRequest(suite=suite, seal=True)
    return service.GenerateKeyPair(request, timeout=DEADLINE_SECONDS)


def with_a_ciphertext(service: KeyExchangeServiceStub) -> tuple[bytes, bytes]:
    suite = api.SUITE_X_WING
    # The receiver publishes a public key.
    pair = generate(service, suite)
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
    return sent.shared_secret, received.shared_secret


def without_talking(service: KeyExchangeServiceStub) -> tuple[bytes, bytes]:
    """Only for parties who cannot send a ciphertext. Each has published a key."""
    suite = api.SUITE_CTIDH_1024_X25519

    def agree(own: api.GenerateKeyPairResponse, peer: api.GenerateKeyPairResponse) -> bytes:
        request = api.ComputeSharedSecretRequest(
            suite=suite,
            private_key=own.private_key,
            peer_public_key=peer.public_key,
            derive={"length": 32},
        )
        return bytes(service.ComputeSharedSecret(request, timeout=DEADLINE_SECONDS).shared_secret)

    first, second = generate(service, suite), generate(service, suite)
    return agree(first, second), agree(second, first)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3, 5):
        sys.exit(__doc__)
    try:
        with connect(*sys.argv[1:]) as channel:
            for name, exchange in {"X-Wing": with_a_ciphertext, "CTIDH": without_talking}.items():
                ours, theirs = exchange(KeyExchangeServiceStub(channel))
                if ours != theirs:
                    sys.exit("the secrets differ")
                print(f"{name}: both sides hold the same {len(ours)}-byte secret")
    except grpc.RpcError as error:
        reason = dict(error.trailing_metadata() or ()).get("isokex-reason", error.code().name)
        sys.exit(f"{reason}: {error.details()}")
