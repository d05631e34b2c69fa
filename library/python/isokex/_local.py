"""local(), whose client computes in this process through libisokex."""

import contextlib
import ctypes
import dataclasses
import functools
import itertools
import json
import os
from collections.abc import Iterator, Sequence
from typing import Any, overload

from . import _study
from ._client import Columns, Request, Transport
from ._generated import abi, api
from ._generated.tables import ENUMS
from ._names import name_of
from ._native import c_string, error_of, library
from ._operation import OPERATIONS, Operation, request_of
from ._values import Bytes, IsokexError, Key, KeyDerivation, Reader, SealedKey, copy_of, wrong_type

_FLAGS = {name.lower(): bit for name, bit in abi.CONSTANTS.items()}
# The default KDF has no flag.
_KDF_FLAGS = {number: abi.CONSTANTS.get(name, 0) for name, number in ENUMS["kdf"].items()}
# Each byte string has two members in a request.
_BYTE_STRINGS = {name: (name, f"{name}_size") for name, *_ in abi.isokex_request._fields_}
_BYTE_STRINGS["peer_public_key"] = _BYTE_STRINGS["public_key"]
_RECIPIENT_FIELDS = {name for name, *_ in abi.isokex_recipient._fields_}
# The contract numbers the faults of a key before those of a request.
_KEY_FAULTS = range(1, ENUMS["reason"]["BAD_FIELD"])


class LocalClient(api.Client):  # type: ignore[misc]
    """This client also shows the curves behind the keys of SIDH, SIKE and CTIDH, for study."""

    def parameters(self, suite: str) -> _study.Parameters:
        """Returns a suite's prime, degrees, starting curve and generators."""
        if not isinstance(suite, str):
            raise wrong_type("suite", "a str", suite)
        return _study.read_parameters(self._ask_for("parameters", api.GenerateKeyPair(suite)))

    @overload
    def inspect(
        self, suite: str, public_key: Bytes, *, role: str | None = None
    ) -> _study.Inspection: ...
    @overload
    def inspect(self, public_key: Key) -> _study.Inspection: ...
    def inspect(self, *args: Any, **named: Any) -> _study.Inspection:
        """Takes (suite, public_key, *, role=None). Returns the key's curve and points."""
        operation = _stand_in("inspect", api.ValidatePublicKey, args, named)
        return _study.read_inspection(self._ask_for("inspect", operation))

    @overload
    def trace(
        self,
        suite: str,
        private_key: Bytes,
        *,
        role: str | None = None,
        peer_public_key: Bytes | None = None,
    ) -> list[_study.Step]: ...
    @overload
    def trace(
        self, private_key: Key, *, peer_public_key: Bytes | None = None
    ) -> list[_study.Step]: ...
    def trace(
        self, *args: Any, peer_public_key: Bytes | None = None, **named: Any
    ) -> list[_study.Step]:
        """Takes (suite, private_key, *, role=None, peer_public_key=None). Returns the key's walk.

        It leads from the starting curve to the public key's, or from the peer's to the shared one.
        """
        kind = api.DerivePublicKey
        if peer_public_key is not None:
            kind, named["peer_public_key"] = api.ComputeSharedSecret, peer_public_key
        return _study.read_walk(self._ask_for("trace", _stand_in("trace", kind, args, named)))

    def _ask_for(self, what: str, operation: Operation[Any]) -> Any:
        native, response = library(), abi.isokex_response()
        request = c_request(operation, request_of(operation))
        try:
            if getattr(native, f"isokex_{what}")(self._open(), request, response):
                raise error_of(response)
            return json.loads(ctypes.string_at(response.plaintext, response.plaintext_size))
        finally:
            native.isokex_free_response(response)


def _stand_in(method: str, kind: Any, args: tuple[Any, ...], named: dict[str, Any]) -> Any:
    """Returns the operation that reads the same keys as a method for study."""
    for name in named.keys() - {*kind.positional, "role"}:
        raise TypeError(f"{method} has no {name!r}")
    try:
        return kind(*args, **named)
    except TypeError as error:
        raise TypeError(str(error).replace(kind.__name__, method)) from None


def local(
    *,
    keyring: str | os.PathLike[str] | None = None,
    keyring_command: str | None = None,
    caller: str | None = None,
    backend: str | None = None,
) -> LocalClient:
    """Returns a client that computes on the calling thread, without holding the GIL.

    With a `keyring` file, or a `keyring_command` that prints one, it seals and opens private keys,
    which are bound to `caller`.
    """
    given = {"keyring": keyring, "caller": caller, "backend": backend}
    options = abi.isokex_options(
        **{
            name: c_string(name, os.fsencode(value))
            for name, value in given.items()
            if value is not None
        }
    )
    command = None
    if keyring_command is not None:
        command = c_string("keyring_command", os.fsencode(keyring_command))
    native, failure = library(), abi.isokex_response()
    try:
        engine = native.isokex_open_with_keyring_command(options, command, failure)
        if not engine:
            raise error_of(failure)
        return LocalClient(_Engine(engine))
    finally:
        native.isokex_free_response(failure)


class _Engine(Transport):
    def __init__(self, address: int) -> None:
        self._as_parameter_ = ctypes.c_void_p(address)
        self._native = library()

    def close(self) -> None:
        """Another thread may still compute, so the engine is closed by its last reference."""

    def __del__(self) -> None:
        self._native.isokex_close(self)

    def list_suites(self) -> list[Any]:
        found = itertools.takewhile(bool, map(self._native.isokex_suite_at, itertools.count()))
        return [_describe(pointer.contents) for pointer in found]

    def answer(self, operation: Operation[Any], fields: dict[str, Any]) -> Any:
        response = abi.isokex_response()
        try:
            recipient = c_recipient(fields) if "new_public_key" in fields else None
            self._run(c_request(operation, fields), recipient, response, 1)
            return _result_of(operation, response)
        finally:
            self._native.isokex_free_response(response)

    def answer_from(self, read: Reader, operation: Operation[Any], fields: dict[str, Any]) -> Any:
        request, response = c_request(operation, fields), abi.isokex_response()
        job, size, given = ctypes.c_void_p(), ctypes.c_size_t(), b""
        try:
            # A callback would lose its exceptions, Ctrl-C among them.
            while self._native.isokex_generate_slice(self, request, given, size, response, job):
                given = copy_of("the result of random", read(size.value)) if size else b""
                size.value = len(given)
            return _result_of(operation, response)
        finally:
            self._native.isokex_cancel(job)
            self._native.isokex_free_response(response)

    def answer_all(self, requests: Sequence[Request]) -> Iterator[Any]:
        count = len(requests)
        array = (abi.isokex_request * count)(*itertools.starmap(c_request, requests))
        recipients = None
        if any("new_public_key" in fields for _, fields in requests):
            recipients = (abi.isokex_recipient * count)(*(c_recipient(f) for _, f in requests))
        with self._responses_to(array, recipients) as responses:
            return iter([_result_of(each[0], responses[i]) for i, each in enumerate(requests)])

    def ciphertexts_of(self, shared: Request, columns: Columns) -> Iterator[bytes | IsokexError]:
        """To fill in each request by itself would take half as long as X-Wing's arithmetic."""
        count = len(columns["ciphertext"])
        requests = _copies(c_request(*shared), count, columns)
        recipients = _copies(c_recipient(shared[1]), count, columns)
        with self._responses_to(requests, recipients) as responses:
            return iter([_ciphertext_of(each) for each in responses])

    @contextlib.contextmanager
    def _responses_to(self, requests: Any, recipients: Any) -> Iterator[list[abi.isokex_response]]:
        """Runs an array of requests, and frees their responses afterwards."""
        array = (abi.isokex_response * len(requests))()
        responses = list(array)
        try:
            self._run(requests, recipients, array, len(requests))
            yield responses
        finally:
            for response in responses:
                self._native.isokex_free_response(response)

    def _run(self, requests: Any, recipients: Any, responses: Any, count: int) -> None:
        job = ctypes.c_void_p()
        try:
            # Python runs its signal handlers between the slices, so Ctrl-C is prompt.
            while self._native.isokex_run_slice(self, requests, recipients, responses, count, job):
                pass
        finally:
            if job:
                self._native.isokex_cancel(job)


def c_request(operation: Operation[Any], fields: dict[str, Any]) -> abi.isokex_request:
    request, flags = abi.isokex_request(operation.number), 0
    for name, value in fields.items():
        if name in _RECIPIENT_FIELDS:
            continue
        if isinstance(value, bytes):
            data, size = _BYTE_STRINGS[name]
            setattr(request, data, value)
            setattr(request, size, len(value))
            if isinstance(value, SealedKey) and name == "private_key":
                flags |= _FLAGS["key_is_sealed"]
        elif name == "suite":
            request.suite = value
        elif isinstance(value, bool):
            flags |= _FLAGS[name] * value
        elif isinstance(value, KeyDerivation):
            flags |= _FLAGS["derive"]
            request.derive_length = value.length
            request.derive_salt, request.derive_salt_size = value.salt, len(value.salt)
            request.derive_info, request.derive_info_size = value.info, len(value.info)
        elif name == "kdf":
            flags |= _KDF_FLAGS[value]
        else:
            setattr(request, name, value)
    request.flags = flags
    return request


def c_recipient(fields: dict[str, Any]) -> abi.isokex_recipient:
    recipient = abi.isokex_recipient()
    for name in _RECIPIENT_FIELDS & fields.keys():
        value = fields[name]
        setattr(recipient, name, _KDF_FLAGS[value] if name == "new_kdf" else value)
        if isinstance(value, bytes):
            setattr(recipient, f"{name}_size", len(value))
    return recipient


def _copies(struct: ctypes.Structure, count: int, columns: Columns) -> Any:
    """The copies point to the byte strings of `struct`, which the caller must keep alive."""
    array = (type(struct) * count).from_buffer_copy(bytes(struct) * count)
    for name in columns.keys() & vars(type(struct)):
        size = f"{name}_size"
        for copy, value in zip(array, columns[name], strict=True):
            setattr(copy, name, value)
            setattr(copy, size, len(value))
    return array


@functools.cache
def _byte_strings_of(operation: str) -> list[tuple[str, str]]:
    fields = dataclasses.fields(OPERATIONS[operation].result)
    return [(each.name, f"{each.name}_size") for each in fields if each.type is bytes]


def _ciphertext_of(response: abi.isokex_response) -> bytes | IsokexError:
    if response.code:
        return error_of(response)
    return ctypes.string_at(response.ciphertext, response.ciphertext_size)


def _result_of(operation: Operation[Any], response: abi.isokex_response) -> Any:
    is_verdict = operation.result is api.Verdict
    if response.code:
        error = error_of(response)
        if is_verdict and response.reason in _KEY_FAULTS:
            return api.Verdict(False, error.reason, error.message, b"")
        return error
    values: list[Any] = []
    for data, size in _byte_strings_of(operation.name):
        value = ctypes.string_at(getattr(response, data), getattr(response, size))
        # An operation that returns a private key, and has no option `seal`, always seals it.
        is_sealed = data == "private_key" and getattr(operation, "seal", True)
        values.append(SealedKey(value) if is_sealed else value)
    return api.Verdict(True, "", "", *values) if is_verdict else operation.result(*values)


def _describe(info: abi.isokex_suite_info) -> Any:
    def convert(kind: type[Any], struct: Any, **others: object) -> Any:
        names = (each.name for each in dataclasses.fields(kind) if each.name not in others)
        values = {name: getattr(struct, name) for name in names}
        enums = {name: name_of(name, values[name]) for name in values.keys() & ENUMS}
        return kind(**values | enums | others)

    sizes = info.key_sizes[: info.key_sizes_count]
    offered = (kind for kind in OPERATIONS.values() if info.operations >> kind.number & 1)
    return convert(
        api.SuiteInfo,
        info,
        key_sizes=tuple(convert(api.KeySizes, each) for each in sizes),
        security_note=info.security_note.decode(),
        operations=tuple(kind.__name__ for kind in sorted(offered, key=lambda kind: kind.number)),
    )
