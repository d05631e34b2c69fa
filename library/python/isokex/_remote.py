"""connect(), which loads gRPC only when it is called."""

import os

from ._client import Client


def connect(
    address: str,
    *,
    tls: bool = False,
    tls_ca: str | os.PathLike[str] | None = None,
    tls_cert: str | os.PathLike[str] | None = None,
    tls_key: str | os.PathLike[str] | None = None,
    tls_server_name: str | None = None,
    allow_plaintext: bool = False,
    timeout: float = 30,
) -> Client:
    """Calls the servers at "HOST:PORT", "ipv4:A:PORT,B:PORT" or "unix:PATH" in turn.

    Any of the tls arguments turns TLS on. Without it, only this machine is called unless
    `allow_plaintext` is set. `timeout` is each call's deadline in seconds, with its retries.
    """
    from . import _channel, _grpc_client

    credentials = None
    if tls or tls_ca or tls_cert or tls_key or tls_server_name:
        credentials = _channel.tls_credentials(tls_ca, tls_cert, tls_key)
    elif not allow_plaintext and not _channel.is_on_this_machine(address):
        raise ValueError(
            "keys would cross the network unprotected;"
            " give tls=True or tls_ca, or else allow_plaintext=True"
        )
    return _grpc_client.GrpcClient(
        _channel.open_channel(address, credentials, tls_server_name), timeout
    )
