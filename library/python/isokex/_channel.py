"""A gRPC channel to isokex servers: its TLS and its balancing."""

import ipaddress
import os
import ssl
from pathlib import Path

import grpc

from ._text import decoded, is_utf_16

FilePath = str | os.PathLike[str]

_OPTIONS = {
    "grpc.lb_policy_name": "round_robin",
    # _connection.py retries, and a second set of retries would multiply its attempts.
    "grpc.enable_retries": 0,
    # gRPC would wait for up to two minutes before it tried a lost replica again.
    "grpc.max_reconnect_backoff_ms": 2000,
    # This is the time for one attempt to connect. The kernel resends a lost SYN after 1, 3 and
    # 7 seconds, and then ever more slowly.
    "grpc.min_reconnect_backoff_ms": 7500,
    # A new channel must not inherit the waits of the one that it replaces.
    "grpc.use_local_subchannel_pool": 1,
}


def is_on_this_machine(address: str) -> bool:
    """This is the rule of base/net/loopback.cc, for a client that has no C library."""

    def is_loopback(one: str) -> bool:
        host = one[1:].partition("]")[0] if one.startswith("[") else one.rsplit(":", 1)[0]
        try:
            number = (ipaddress.IPv6Address if one.startswith("[") else ipaddress.IPv4Address)(host)
        except ValueError:
            return one.rsplit(":", 1)[0].lower() == "localhost"
        return (getattr(number, "ipv4_mapped", None) or number).is_loopback

    if address.startswith(("ipv4:", "ipv6:")):
        return all(map(is_loopback, address.partition(":")[2].split(",")))
    return address.startswith("unix:") or is_loopback(address.removeprefix("dns:///"))


def tls_credentials(
    ca: FilePath | None, cert: FilePath | None, key: FilePath | None
) -> grpc.ChannelCredentials:
    """Checks the files first, since gRPC would only wait for its deadline."""
    if (cert is None) != (key is None):
        raise ValueError("tls_cert and tls_key go together")
    contents = [b"" if path is None else Path(path).read_bytes() for path in (ca, key, cert)]
    texts = [decoded(content).encode("ascii", "replace") for content in contents]
    checker = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)

    def refuse_password() -> bytes:
        raise ValueError("tls_key is encrypted")

    try:
        if ca is not None:
            # The line break keeps an empty file from counting as no argument.
            checker.load_verify_locations(cadata=texts[0].decode() + "\n")
    except ssl.SSLError as error:
        raise ValueError(f"tls_ca is no certificate in PEM: {error}") from None
    try:
        # The ssl module reads these two only from their files, and so cannot check UTF-16.
        if cert is not None and not any(map(is_utf_16, contents[1:])):
            checker.load_cert_chain(cert, key, refuse_password)
    except ssl.SSLError as error:
        raise ValueError(
            f"tls_cert and tls_key are no certificate in PEM and its key: {error}"
        ) from None
    return grpc.ssl_channel_credentials(*(text or None for text in texts))


def open_channel(
    address: str, credentials: grpc.ChannelCredentials | None, server_name: str | None
) -> grpc.Channel:
    options = list(_OPTIONS.items())
    if is_on_this_machine(address):
        options.append(("grpc.enable_http_proxy", 0))
    if server_name is not None:
        options.append(("grpc.ssl_target_name_override", server_name))
    if credentials is None:
        return grpc.insecure_channel(address, options)
    return grpc.secure_channel(address, credentials, options)
