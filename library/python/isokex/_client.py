"""The methods that local() and connect() have in common."""

from __future__ import annotations

import abc
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Concatenate, ParamSpec, TypeVar

from . import _operations as operations
from ._operations import Operation, Result, as_operation
from ._results import IsokexError, SuiteInfo

Fields = ParamSpec("Fields")
SomeClient = TypeVar("SomeClient", bound="Client")
AnyOperation = Operation[Any] | Mapping[str, Mapping[str, Any]]

# The most that a server takes in one Batch.
BATCH_OPERATIONS = 1024


def _method(
    kind: Callable[Fields, Operation[Result]],
) -> Callable[Concatenate[Client, Fields], Result]:
    def method(self: Client, /, *args: Fields.args, **kwargs: Fields.kwargs) -> Result:
        return self.run(kind(*args, **kwargs))

    method.__doc__ = kind.__doc__
    return method


class Client(abc.ABC):
    """Threads may share one. A failure raises IsokexError."""

    generate_key_pair = _method(operations.GenerateKeyPair)
    derive_public_key = _method(operations.DerivePublicKey)
    compute_shared_secret = _method(operations.ComputeSharedSecret)
    accept_exchange = _method(operations.AcceptExchange)
    validate_public_key = _method(operations.ValidatePublicKey)
    compress_public_key = _method(operations.CompressPublicKey)
    decompress_public_key = _method(operations.DecompressPublicKey)
    encapsulate = _method(operations.Encapsulate)
    decapsulate = _method(operations.Decapsulate)
    seal_private_key = _method(operations.SealPrivateKey)
    encrypt = _method(operations.Encrypt)
    decrypt = _method(operations.Decrypt)

    @abc.abstractmethod
    def list_suites(self) -> list[SuiteInfo]: ...

    @abc.abstractmethod
    def run(self, operation: Operation[Result]) -> Result: ...

    def batch(self, operations: Iterable[AnyOperation]) -> list[Any]:
        """The result of each operation, in order. One that failed gives its IsokexError."""
        return list(self.stream(operations))

    def stream(self, operations: Iterable[AnyOperation]) -> Iterator[Any]:
        """As batch, in constant memory."""
        rest = map(as_operation, operations)
        while part := list(itertools.islice(rest, BATCH_OPERATIONS)):
            prepared = [self._try_to_prepare(operation) for operation in part]
            sound = [
                pair
                for pair in zip(part, prepared, strict=True)
                if not isinstance(pair[1], IsokexError)
            ]
            answers = self._answer(sound)
            for request in prepared:
                yield request if isinstance(request, IsokexError) else next(answers)

    @abc.abstractmethod
    def close(self) -> None: ...

    def __enter__(self: SomeClient) -> SomeClient:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abc.abstractmethod
    def _prepare(self, operation: Operation[Any]) -> Any:
        """The request in the form that _answer takes."""

    @abc.abstractmethod
    def _answer(self, requests: Sequence[tuple[Operation[Any], Any]]) -> Iterator[Any]:
        """A result or an IsokexError for each."""

    def _try_to_prepare(self, operation: Operation[Any]) -> Any:
        try:
            return self._prepare(operation)
        except IsokexError as error:
            return error
