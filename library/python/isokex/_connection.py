"""Calls a server through outages, overloads and forks."""

import contextlib
import os
import random
import threading
import time
from collections.abc import Callable, Iterator

import grpc

from ._generated.tables import SERVICE
from ._headers import Headers, TokenFile
from ._values import IsokexError

# The server keeps no state, so every call is safe to retry, on any replica. CANCELLED comes from
# one that is stopping.
_TRANSIENT = ("UNAVAILABLE", "RESOURCE_EXHAUSTED", "CANCELLED")
# gRPC tells only in words that it has rejected a certificate, a server without TLS or a size. No
# retry mends those.
_REJECTIONS = (
    "CERTIFICATE_VERIFY_FAILED",
    "Hostname Verification Check failed",
    "WRONG_VERSION_NUMBER",
    "larger than max",
)
_LONGEST_PAUSE_SECONDS = 1.0
# A channel that reaches no server is replaced at this age. An old one would wait for minutes to
# look up a name that has failed, or to give up a connection that has gone silent.
_RENEWAL_SECONDS = 2.0


class _Forks:
    """gRPC survives a fork only if no thread is inside it, so this counts the running calls."""

    def __init__(self) -> None:
        self.kept: list[grpc.Channel] = []
        self.lock = threading.RLock()
        self.running = 0
        self.is_broken = False
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(
                before=self.lock.acquire,
                after_in_parent=self.lock.release,
                after_in_child=self.adopt,
            )

    @contextlib.contextmanager
    def call(self) -> Iterator[None]:
        if self.is_broken:
            raise IsokexError(
                "FAILED_PRECONDITION",
                "this process was forked while a call to a server was running, which gRPC does not"
                " survive; fork before any call starts, or use multiprocessing's spawn",
                "FAILED_PRECONDITION",
            )
        with self.lock:
            self.running += 1
        try:
            yield
        finally:
            with self.lock:
                self.running -= 1

    def adopt(self) -> None:
        self.is_broken = self.is_broken or self.running > 0
        self.lock.release()


_forks = _Forks()


class Connection:
    """Threads may share one. It opens its channel on first use."""

    def __init__(
        self, open_channel: Callable[[], grpc.Channel], timeout: float, token: TokenFile | None
    ) -> None:
        self.timeout = timeout
        self._token_header: Callable[[], Headers] = dict if token is None else token.header
        self._open_channel = open_channel
        self._channel: grpc.Channel | None = None
        self._opened = 0.0
        self._is_stale = self._is_closed = False
        self._process = 0

    def call(self, rpc: str, request: bytes, headers: Headers) -> bytes:
        """Retries until the timeout is over, and then raises the last failure."""
        deadline = time.monotonic() + self.timeout
        failure, backoff = None, 0.05
        while (left := deadline - time.monotonic()) > 0 or failure is None:
            token = self._token_header()
            with _forks.call():
                outcome = self._attempt(rpc, request, headers | token, left)
            if isinstance(outcome, bytes):
                return outcome
            error, pushback = outcome
            # The token may have been replaced while the call was on its way.
            if error.reason == "BAD_TOKEN" and self._token_header() != token:
                failure = error
                continue
            if error.code not in _TRANSIENT or any(each in error.message for each in _REJECTIONS):
                # The earlier failure says why the time ran out.
                raise (
                    failure if failure is not None and error.code == "DEADLINE_EXCEEDED" else error
                )
            failure, backoff = error, min(2 * backoff, _LONGEST_PAUSE_SECONDS)
            pause = pushback or backoff * random.uniform(0.5, 1)
            time.sleep(max(0, min(pause, deadline - time.monotonic())))
        raise failure

    def close(self) -> None:
        self._is_closed = True
        if self._channel is not None and self._process == os.getpid():
            with _forks.call():
                self._channel.close()

    def _attempt(
        self, rpc: str, request: bytes, headers: Headers, seconds: float
    ) -> bytes | tuple[IsokexError, float]:
        """Returns the reply, or else the failure and the pause that the server asks for."""
        channel = self._current_channel()
        try:
            method = channel.unary_unary(f"/{SERVICE}/{rpc}")
            return bytes(method(request, timeout=seconds, metadata=tuple(headers.items())))
        except grpc.RpcError as error:
            code, trailers = error.code().name, dict(error.trailing_metadata() or ())
            reason = trailers.get("isokex-reason", code)
            is_unanswered = reason in ("UNAVAILABLE", "DEADLINE_EXCEEDED")
            if is_unanswered and time.monotonic() - self._opened > _RENEWAL_SECONDS:
                self._is_stale = True
            pushback = int(trailers.get("grpc-retry-pushback-ms", 0)) / 1000
            return IsokexError(reason, error.details() or "", code), max(pushback, 0)

    def _current_channel(self) -> grpc.Channel:
        with _forks.lock:
            if self._is_closed:
                raise ValueError("the client is closed")
            if not _forks.kept:
                # gRPC shuts down in the background after its last channel, and a child that is
                # forked meanwhile hangs. This channel is never used, and so never connects.
                _forks.kept.append(self._open_channel())
            if self._channel is not None and self._process != os.getpid():
                # The parent's channel can be neither used nor destroyed here.
                _forks.kept.append(self._channel)
                self._channel = None
            if self._channel is None or self._is_stale:
                # Other threads' calls go on in the old channel, which closes after the last.
                self._channel, self._is_stale = self._open_channel(), False
                self._opened, self._process = time.monotonic(), os.getpid()
            return self._channel
