"""Turns operations into the contract's messages, which are built from its descriptors."""

import dataclasses
import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory

from . import _batching
from ._client import Request, Transport
from ._connection import Connection
from ._generated import api
from ._headers import Headers
from ._names import name_of
from ._operation import OPERATIONS, Operation
from ._values import CODE_NAMES, IsokexError, KeyDerivation, SealedKey

# The pool is our own, so that the caller may have generated code for another release.
_POOL = descriptor_pool.DescriptorPool()
_POOL.Add(
    json_format.Parse(
        (Path(__file__).parent / "_generated/contract.json").read_bytes(),
        descriptor_pb2.FileDescriptorProto(),
    )
)


class GrpcTransport(Transport):
    def __init__(self, connection: Connection, headers: Headers) -> None:
        self._connection, self._headers = connection, headers

    def with_headers(self, headers: Headers) -> Transport:
        return GrpcTransport(self._connection, self._headers | headers)

    def close(self) -> None:
        self._connection.close()

    def list_suites(self) -> list[Any]:
        listed = self._call("ListSuites", _message("ListSuitesRequest")())
        return [_convert(api.SuiteInfo, info) for info in listed.suites]

    def answer(self, operation: Operation[Any], fields: dict[str, Any]) -> Any:
        request = getattr(_operation_message(operation, fields), operation.name)
        if _is_too_long(request):
            return _too_long()
        rpc = OPERATIONS[operation.name].__name__
        return _convert(operation.result, self._call(rpc, request))

    def answer_all(self, requests: Sequence[Request]) -> Iterator[Any]:
        messages = [_operation_message(*request) for request in requests]
        weights = [
            (_micros_of(fields["suite"]), message.ByteSize())
            for (_, fields), message in zip(requests, messages, strict=True)
        ]
        for part in _batching.split(weights, self._connection.timeout):
            # One that is too long has a part to itself.
            if _is_too_long(messages[part.start]):
                yield _too_long()
                continue
            reply = self._call("Batch", _message("BatchRequest")(operations=messages[part]))
            for (operation, _), result in zip(requests[part], reply.results, strict=True):
                yield _outcome_of(operation, result)

    def _call(self, rpc: str, request: Any) -> Any:
        reply = self._connection.call(rpc, request.SerializeToString(), self._headers)
        return _message(f"{rpc}Response").FromString(reply)


@functools.cache
def _message(name: str) -> Any:
    return message_factory.GetMessageClass(_POOL.FindMessageTypeByName(f"isokex.v1.{name}"))


@functools.cache
def _micros_of(suite: int) -> int:
    return _batching.micros_of(str(name_of("suite", suite)))


def _is_too_long(message: Any) -> bool:
    return bool(message.ByteSize() + _batching.RESULT_SURPLUS_BYTES > _batching.MESSAGE_BYTES)


def _too_long() -> IsokexError:
    return IsokexError("BAD_FIELD", "the operation is far longer than any valid one")


def _operation_message(operation: Operation[Any], fields: dict[str, Any]) -> Any:
    def nested(name: str, value: Any) -> Any:
        if name == "private_key":
            return {"sealed" if isinstance(value, SealedKey) else "raw": value}
        return dataclasses.asdict(value) if isinstance(value, KeyDerivation) else value

    request = {name: nested(name, value) for name, value in fields.items()}
    return _message("Operation")(**{operation.name: request})


def _outcome_of(operation: Operation[Any], result: Any) -> Any:
    if result.HasField(operation.name):
        return _convert(operation.result, getattr(result, operation.name))
    # A result that is not the operation's own is a failure, whatever else it holds.
    failure = result.failure
    code = CODE_NAMES[failure.code] if 0 < failure.code < len(CODE_NAMES) else "UNKNOWN"
    return IsokexError(name_of("reason", failure.reason) or code, failure.message, code)


def _convert(kind: type[Any], message: Any) -> Any:
    """Returns the dataclass that has the message's fields."""

    def value_of(field: Any) -> Any:
        value = getattr(message, field.name)
        if field.enum_type is not None:
            return name_of(field.enum_type.name.lower(), value)
        if field.name == "private_key":
            return SealedKey(value.sealed) if value.HasField("sealed") else value.raw
        if field.message_type is not None:
            return tuple(_convert(getattr(api, field.message_type.name), each) for each in value)
        return value if isinstance(value, bytes | int | str) else tuple(value)

    return kind(**{field.name: value_of(field) for field in message.DESCRIPTOR.fields})
