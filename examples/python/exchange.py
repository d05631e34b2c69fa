"""Agrees on keys as production would: with a client certificate, and with sealed private keys.

Usage: exchange.py TARGET [CA_FILE [CERT_FILE KEY_FILE]]
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import grpc
from isokex.v1 import key_exchange_pb2 as api
from isokex.v1.key_exchange_pb2_grpc import KeyExchangeServiceStub

OPTIONS = [
    ("grpc.lb_policy_name", "round_robin"),
    # After a long outage, gRPC would otherwise wait for two minutes before it tried again.
    ("grpc.max_reconnect_backoff_ms", 2000),
]
DEADLINE_SECONDS = 5


class Retries(grpc.UnaryUnaryClientInterceptor):  # type: ignore[misc]
    """The server keeps no state, so every call is safe to retry, on any replica.

    gRPC's own retry policy gives up after five attempts. This goes on until the deadline.
    """

    def intercept_unary_unary(
        self, attempt: Callable[..., grpc.Call], details: grpc.ClientCallDetails, request: object
    ) -> grpc.Call:
        deadline = time.monotonic() + details.timeout
        while True:
            call = attempt(details._replace(timeout=deadline - time.monotonic()), request)
            if call.code() not in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.RESOURCE_EXHAUSTED):
                return call
            # An overloaded server says how long to stay away.
            trailers = dict(call.trailing_metadata() or ())
            pause = int(trailers.get("grpc-retry-pushback-ms", 200)) / 1000
            # An attempt with no time left would hide this failure behind DEADLINE_EXCEEDED.
            if time.monotonic() + pause + 0.1 >= deadline:
                return call
            time.sleep(pause)


def connect(target: str, *tls_files: str) -> grpc.Channel:
    if tls_files:
        authority, *identity = (Path(name).read_bytes() for name in tls_files)
        # It takes the key before the certificate.
        credentials = grpc.ssl_channel_credentials(authority, *reversed(identity))
        channel = grpc.secure_channel(target, credentials, OPTIONS)
    else:
        channel = grpc.insecure_channel(target, OPTIONS)
    return grpc.intercept_channel(channel, Retries())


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
