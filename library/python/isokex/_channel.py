"""A gRPC channel to isokex servers: its TLS, its retries and its balancing."""

import ipaddress
import json
import os
import ssl
from pathlib import Path

import grpc

SERVICE = "isokex.v1.KeyExchangeService"
MESSAGE_BYTES = 4 << 20
FilePath = str | os.PathLike[str]

# The server keeps no state, so every call is safe to retry, on any replica.
SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "retryThrottling": {"maxTokens": 100, "tokenRatio": 0.5},
    "methodConfig": [
        {
            "name": [{"service": SERVICE}],
            "retryPolicy": {
                "maxAttempts": 5,
                "initialBackoff": "0.1s",
                "maxBackoff": "2s",
                "backoffMultiplier": 2,
                "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED"],
            },
        }
    ],
}


def is_on_this_machine(address: str) -> bool:
    def is_loopback(one: str) -> bool:
        host = one.rpartition(":")[0].strip("[]")
        try:
            return host == "localhost" or ipaddress.ip_address(host).is_loopback
        except ValueError:
            return False

    hosts = address.removeprefix("ipv4:").removeprefix("ipv6:").removeprefix("dns:///")
    return address.startswith("unix:") or all(map(is_loopback, hosts.split(",")))


def tls_credentials(
    ca: FilePath | None, cert: FilePath | None, key: FilePath | None
) -> grpc.ChannelCredentials:
    """Checks the files first, since gRPC would only wait for its deadline."""
    if (cert is None) != (key is None):
        raise ValueError("tls_cert and tls_key go together")
    contents = [None if path is None else Path(path).read_bytes() for path in (ca, key, cert)]
    checker = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)

    def refuse_password() -> bytes:
        raise ValueError("tls_key is encrypted")

    try:
        if ca is not None:
            checker.load_verify_locations(ca)
    except ssl.SSLError as error:
        raise ValueError(f"tls_ca is no certificate in PEM: {error}") from None
    try:
        if cert is not None:
            checker.load_cert_chain(cert, key, refuse_password)
    except ssl.SSLError as error:
        raise ValueError(
            f"tls_cert and tls_key are no certificate in PEM and its key: {error}"
        ) from None
    return grpc.ssl_channel_credentials(*contents)


def open_channel(
    address: str, credentials: grpc.ChannelCredentials | None, server_name: str | None
) -> grpc.Channel:
    options = [
        ("grpc.service_config", json.dumps(SERVICE_CONFIG)),
        # gRPC retries only a call that fits here with its headers.
        ("grpc.per_rpc_retry_buffer_size", MESSAGE_BYTES + (64 << 10)),
        ("grpc.max_receive_message_length", 2 * MESSAGE_BYTES),
    ]
    if is_on_this_machine(address):
        options.append(("grpc.enable_http_proxy", 0))
    if server_name is not None:
        options.append(("grpc.ssl_target_name_override", server_name))
    if credentials is None:
        return grpc.insecure_channel(address, options)
    return grpc.secure_channel(address, credentials, options)
