"""The Client that computes in this process, through libisokex."""

import ctypes
import dataclasses
import functools
import itertools
import os
from collections.abc import Iterator, Sequence
from typing import Any, cast

from . import _native as native
from ._client import Client
from ._native import FLAGS, library
from ._operations import (
    ENUMS,
    OPERATIONS,
    Operation,
    Result,
    checked_bytes,
    checked_count,
    enum_number,
)
from ._results import CODE_NAMES, IsokexError, KeySizes, SealedKey, SuiteInfo, Verdict

# The reasons that mean an invalid key, up to this number.
LAST_KEY_FAULT = 9


def local(
    *,
    keyring: str | os.PathLike[str] | None = None,
    caller: str | None = None,
    backend: str | None = None,
) -> Client:
    """Computes on the calling thread, without holding the GIL.

    With a `keyring` file it seals and opens private keys, which are bound to `caller`.
    """
    paths = (None if value is None else os.fsencode(value) for value in (backend, keyring, caller))
    failure = native.Response()
    try:
        engine = library.isokex_open(native.Options(*paths), failure)
        if not engine:
            raise _error_of(failure)
        return _LocalClient(_Engine(engine))
    finally:
        library.isokex_free_response(failure)


@functools.lru_cache(maxsize=256)
def suite_number(name: str) -> int:
    number: int = library.isokex_find_suite(name.replace("\0", "?").encode(errors="replace"))
    if not number:
        raise IsokexError("BAD_FIELD", "suite names no suite; list_suites() gives them")
    return number


def _error_of(response: native.Response) -> IsokexError:
    code = CODE_NAMES[response.code]
    reason = library.isokex_reason_name(response.reason).decode() if response.reason else code
    return IsokexError(reason, response.message.decode(errors="replace"), code)


@functools.cache
def _fields_of(name: str) -> list[tuple[str, str]]:
    return [
        (each.name, f"{each.name}_size")
        for each in dataclasses.fields(OPERATIONS[name].result)
        if each.type is bytes
    ]


def _take_result(operation: Operation[Any], response: native.Response) -> Any:
    """Frees the response. A failure is returned, not raised."""
    try:
        if response.code:
            error = _error_of(response)
            if operation.result is Verdict and 0 < response.reason <= LAST_KEY_FAULT:
                return Verdict(valid=False, reason=error.reason, detail=error.message)
            return error
        values = [
            ctypes.string_at(getattr(response, name), getattr(response, size))
            for name, size in _fields_of(operation.name)
        ]
        if operation.name == "seal_private_key" or getattr(operation, "seal", False):
            values[0] = SealedKey(values[0])
        return operation.result(*values)
    finally:
        library.isokex_free_response(response)


class _Engine:
    """Closed when the last call that uses it has let go of it."""

    def __init__(self, address: int) -> None:
        self._as_parameter_ = ctypes.c_void_p(address)
        self._close = library.isokex_close

    def __del__(self) -> None:
        self._close(self)


class _LocalClient(Client):
    def __init__(self, engine: _Engine) -> None:
        self._engine: _Engine | None = engine

    def close(self) -> None:
        self._engine = None

    def list_suites(self) -> list[SuiteInfo]:
        found = itertools.takewhile(bool, map(library.isokex_suite_at, itertools.count()))
        return [_describe(pointer.contents) for pointer in found]

    def run(self, operation: Operation[Result]) -> Result:
        response = native.Response()
        library.isokex_run(self._open_engine(), self._prepare(operation), response)
        result = _take_result(operation, response)
        if isinstance(result, IsokexError):
            raise result
        return cast("Result", result)

    def _open_engine(self) -> _Engine:
        engine = self._engine
        if engine is None:
            raise ValueError("the client is closed")
        return engine

    def _prepare(self, operation: Operation[Any]) -> native.Request:
        request = native.Request(operation.number)
        for name, value in vars(operation).items():
            if name == "suite":
                request.suite = suite_number(value)
            elif name in ENUMS:
                if value is not None:
                    setattr(request, name, enum_number(name, value))
            elif name in FLAGS:
                if value:
                    request.flags |= FLAGS[name]
                if value and name == "derive":
                    request.derive_length = checked_count("derive.length", value.length)
                    _set_bytes(request, "derive_salt", value.salt)
                    _set_bytes(request, "derive_info", value.info)
            elif name == "ttl_seconds":
                request.ttl_seconds = checked_count(name, value)
            else:
                _set_bytes(request, name.removeprefix("peer_"), value)
                if name == "private_key" and isinstance(value, SealedKey):
                    request.flags |= FLAGS["key_is_sealed"]
        return request

    def _answer(self, requests: Sequence[tuple[Operation[Any], Any]]) -> Iterator[Any]:
        count = len(requests)
        array = (native.Request * count)(*(request for _, request in requests))
        responses = (native.Response * count)()
        library.isokex_run_batch(self._open_engine(), array, responses, count)
        # All at once, so that each is freed even if the caller stops early.
        return iter(
            [_take_result(operation, responses[i]) for i, (operation, _) in enumerate(requests)]
        )


def _set_bytes(request: native.Request, name: str, value: object) -> None:
    content = checked_bytes(name, value)
    setattr(request, name, content)
    setattr(request, f"{name}_size", len(content))


def _describe(info: native.SuiteInfo) -> SuiteInfo:
    roles = (None, *ENUMS["role"])
    return SuiteInfo(
        suite=info.name.decode(),
        kind=native.KINDS[info.kind - 1],
        security=native.SECURITIES[info.security - 1],
        security_note=info.security_note.decode(),
        key_sizes=tuple(
            KeySizes(roles[role], *sizes) for role, *sizes in info.key_sizes[: info.key_sizes_count]
        ),
        shared_secret_bytes=info.shared_secret_bytes,
        ciphertext_bytes=info.ciphertext_bytes,
        operations=tuple(
            sorted(
                kind.__name__ for kind in OPERATIONS.values() if info.operations >> kind.number & 1
            )
        ),
    )
