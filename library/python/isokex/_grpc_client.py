"""The Client that calls a server. Its messages are built from the contract's descriptors."""

import dataclasses
import time
from collections.abc import Iterator, Sequence
from typing import Any, cast

import grpc
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from ._channel import MESSAGE_BYTES, SERVICE
from ._client import Client
from ._local import suite_number
from ._native import FOLDER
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

# A pool of our own, so that the caller may have generated code for another release.
_POOL = descriptor_pool.DescriptorPool()
for _file in descriptor_pb2.FileDescriptorSet.FromString(
    (FOLDER / "contract.binpb").read_bytes()
).file:
    _POOL.Add(_file)

# Half the limit leaves room for results that are longer than their requests.
BATCH_BYTES = MESSAGE_BYTES // 2


def _message(name: str) -> Any:
    return message_factory.GetMessageClass(_POOL.FindMessageTypeByName(f"isokex.v1.{name}"))


def _enum_name(enum: str, number: int) -> str:
    """A newer server may send a number that has no name here."""
    value = _POOL.FindEnumTypeByName(f"isokex.v1.{enum}").values_by_number.get(number)
    return str(number) if value is None else str(value.name).removeprefix(f"{enum.upper()}_")


def _result_of(operation: Operation[Any], response: Any) -> Any:
    if operation.result is Verdict:
        reason = "" if response.valid else _enum_name("Reason", response.reason)
        return Verdict(response.j_invariant, response.valid, reason, response.detail)
    values = {
        each.name: getattr(response, each.name) for each in dataclasses.fields(operation.result)
    }
    if (key := values.get("private_key")) is not None:
        values["private_key"] = SealedKey(key.sealed) if key.HasField("sealed") else key.raw
    return operation.result(**values)


def _outcome_of(operation: Operation[Any], result: Any) -> Any:
    if not result.HasField("failure"):
        return _result_of(operation, getattr(result, operation.name))
    failure = result.failure
    code = CODE_NAMES[failure.code]
    return IsokexError(
        _enum_name("Reason", failure.reason) if failure.reason else code, failure.message, code
    )


class GrpcClient(Client):
    def __init__(self, channel: grpc.Channel, timeout: float) -> None:
        self._channel, self._timeout = channel, timeout

    def close(self) -> None:
        self._channel.close()

    def list_suites(self) -> list[SuiteInfo]:
        return [
            _describe(info)
            for info in self._call("ListSuites", _message("ListSuitesRequest")()).suites
        ]

    def run(self, operation: Operation[Result]) -> Result:
        request = getattr(self._prepare(operation), operation.name)
        response = self._call(OPERATIONS[operation.name].__name__, request)
        return cast("Result", _result_of(operation, response))

    def _call(self, rpc: str, request: Any) -> Any:
        method = self._channel.unary_unary(
            f"/{SERVICE}/{rpc}",
            type(request).SerializeToString,
            _message(f"{rpc}Response").FromString,
        )
        try:
            return method(request, timeout=self._timeout)
        except grpc.RpcError as error:
            code = error.code().name
            reason = dict(error.trailing_metadata() or ()).get("isokex-reason", code)
            raise IsokexError(reason, error.details() or "", code) from None

    def _prepare(self, operation: Operation[Any]) -> Any:
        fields: dict[str, Any] = {}
        for name, value in vars(operation).items():
            if name == "suite":
                fields[name] = suite_number(value)
            elif name in ENUMS:
                fields[name] = enum_number(name, value)
            elif name == "private_key":
                fields[name] = {
                    "sealed" if isinstance(value, SealedKey) else "raw": checked_bytes(name, value)
                }
            elif name == "derive":
                if value is not None:
                    length = checked_count("derive.length", value.length)
                    fields[name] = {
                        "length": length,
                        "salt": checked_bytes("salt", value.salt),
                        "info": checked_bytes("info", value.info),
                    }
            elif name == "ttl_seconds":
                fields[name] = checked_count(name, value)
            else:
                fields[name] = (
                    bool(value)
                    if name in ("seal", "skip_validation")
                    else checked_bytes(name, value)
                )
        request = _message("Operation")(**{operation.name: fields})
        if request.ByteSize() > BATCH_BYTES:
            raise IsokexError("BAD_FIELD", "the operation is far longer than any valid one")
        return request

    def _answer(self, requests: Sequence[tuple[Operation[Any], Any]]) -> Iterator[Any]:
        """Halves a Batch that is too long, or that the server is too slow for."""
        batch = _message("BatchRequest")(operations=[request for _, request in requests])
        results = None
        if len(requests) == 1 or batch.ByteSize() <= BATCH_BYTES:
            try:
                results = self._call_patiently(batch).results
            except IsokexError as error:
                if error.code != "DEADLINE_EXCEEDED" or len(requests) == 1:
                    raise
        if results is None:
            yield from self._answer(requests[: len(requests) // 2])
            yield from self._answer(requests[len(requests) // 2 :])
        else:
            for (operation, _), result in zip(requests, results, strict=True):
                yield _outcome_of(operation, result)

    def _call_patiently(self, batch: Any) -> Any:
        """A long job must not lose its results to a busy moment that outlasts gRPC's retries."""
        give_up = time.monotonic() + self._timeout
        while True:
            try:
                return self._call("Batch", batch)
            except IsokexError as error:
                if error.reason != "OVERLOADED" or time.monotonic() > give_up:
                    raise
            time.sleep(0.25)


def _describe(info: Any) -> SuiteInfo:
    roles = (None, *ENUMS["role"])
    sizes = [each.name for each in dataclasses.fields(KeySizes)[1:]]
    return SuiteInfo(
        suite=_enum_name("Suite", info.suite),
        kind=_enum_name("Kind", info.kind).lower(),
        security=_enum_name("Security", info.security).lower(),
        security_note=info.security_note,
        key_sizes=tuple(
            KeySizes(roles[each.role], *(getattr(each, name) for name in sizes))
            for each in info.key_sizes
        ),
        shared_secret_bytes=info.shared_secret_bytes,
        ciphertext_bytes=info.ciphertext_bytes,
        operations=tuple(sorted(info.operations)),
    )
