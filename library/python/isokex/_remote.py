"""connect(), which loads gRPC only when it is called."""

import math
import os

from ._checks import flag
from ._generated import api
from ._headers import TokenFile


def connect(
    address: str,
    *,
    tls: bool = False,
    tls_ca: str | os.PathLike[str] | None = None,
    tls_cert: str | os.PathLike[str] | None = None,
    tls_key: str | os.PathLike[str] | None = None,
    tls_server_name: str | None = None,
    allow_plaintext: bool = False,
    token_file: str | os.PathLike[str] | None = None,
    timeout: float = 30,
) -> api.Client:
    """Returns a client for the servers at "HOST:PORT", "ipv4:A:PORT,B:PORT" or "unix:PATH".

    Any of the tls arguments turns TLS on. Without it, only this machine is called unless
    `allow_plaintext` is set. The bearer token in `token_file` is read again for each call, and
    never leaves this machine without TLS. A call is retried for `timeout` seconds.
    """
    from . import _channel, _connection, _grpc_transport

    if not 0 < timeout < math.inf:
        raise ValueError("timeout must be a positive number of seconds")
    credentials = None
    settings = (tls_ca, tls_cert, tls_key, tls_server_name)
    if flag("tls", tls) or any(each is not None for each in settings):
        credentials = _channel.tls_credentials(tls_ca, tls_cert, tls_key)
    elif token_file is not None and not _channel.is_on_this_machine(address):
        raise ValueError("a token never crosses the network unprotected; give tls=True or tls_ca")
    elif not flag("allow_plaintext", allow_plaintext) and not _channel.is_on_this_machine(address):
        raise ValueError(
            "keys would cross the network unprotected;"
            " give tls=True or tls_ca, or else allow_plaintext=True"
        )
    token = None if token_file is None else TokenFile(token_file)
    connection = _connection.Connection(
        lambda: _channel.open_channel(address, credentials, tls_server_name), timeout, token
    )
    return api.Client(_grpc_transport.GrpcTransport(connection, {}))
