"""What a client does besides its methods for single operations, which are generated."""

import abc
import copy
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from ._headers import Headers, trace_headers
from ._operation import AnyOperation, Operation, Result, as_operation, request_of
from ._values import IsokexError, Reader, wrong_type

SomeClient = TypeVar("SomeClient", bound="BaseClient")
# This is an operation with what request_of has made of it.
Request = tuple[Operation[Any], dict[str, Any]]
# Each of these fields has a value for each of several requests.
Columns = dict[str, list[bytes]]

# A server takes no more than this in one Batch.
BATCH_OPERATIONS = 1024


class Transport(abc.ABC):
    """This answers requests, in process or on a server. A refusal is returned, and not raised."""

    @abc.abstractmethod
    def list_suites(self) -> list[Any]: ...

    @abc.abstractmethod
    def answer(self, operation: Operation[Any], fields: dict[str, Any]) -> Any: ...

    @abc.abstractmethod
    def answer_all(self, requests: Sequence[Request]) -> Iterator[Any]: ...

    @abc.abstractmethod
    def close(self) -> None: ...

    def answer_from(self, read: Reader, operation: Operation[Any], fields: dict[str, Any]) -> Any:
        """Answers a GenerateKeyPair with the bytes of a stream."""
        return IsokexError("BAD_FIELD", "random needs local(), since a server draws its own keys")

    def ciphertexts_of(self, shared: Request, columns: Columns) -> Iterator[bytes | IsokexError]:
        """Answers a request once for each row of `columns`, whose values replace its own."""
        operation, fields = shared
        rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
        results = self.answer_all([(operation, fields | row) for row in rows])
        return (each if isinstance(each, IsokexError) else each.ciphertext for each in results)

    def with_headers(self, headers: Headers) -> "Transport":
        """Returns one that shares this one's connection. Only a server is sent any headers."""
        return self


class BaseClient:
    """Threads may share a client. A failure raises IsokexError."""

    def __init__(self, transport: Transport) -> None:
        self._transport: Transport | None = transport
        # A client that traced() has made depends on this one, which it must not close.
        self._origin: BaseClient | None = None

    def traced(
        self: SomeClient, *, traceparent: str | None = None, request_id: str | None = None
    ) -> SomeClient:
        """Returns a client whose calls carry these ids. It is cheap, and shares the connection."""
        traced = copy.copy(self)
        traced._transport = self._open().with_headers(trace_headers(traceparent, request_id))
        traced._origin = self._origin or self
        return traced

    def run(self, operation: Operation[Result]) -> Result:
        """Returns the result of one operation."""
        if not isinstance(operation, Operation):
            operation = as_operation(operation)
        return self._run_from(None, operation)

    def batch(self, operations: Iterable[AnyOperation]) -> list[Any]:
        """Returns each operation's result, in order. One that failed gives a false IsokexError."""
        return list(self.stream(operations))

    def stream(self, operations: Iterable[AnyOperation]) -> Iterator[Any]:
        """Yields what batch would return, in constant memory."""
        taken: Iterator[Operation[Any]] = map(as_operation, operations)
        if isinstance(operations, list | tuple):
            # Their buffers are handed over now, and may change before the first result is wanted.
            taken = iter(list(taken))
        parts = iter(lambda: list(itertools.islice(taken, BATCH_OPERATIONS)), [])
        return (result for part in parts for result in self._answer(part))

    def close(self) -> None:
        """Releases the connection or the engine. The client cannot be used afterwards."""
        transport, self._transport = self._transport, None
        if transport is not None and self._origin is None:
            transport.close()

    def __enter__(self: SomeClient) -> SomeClient:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self) -> Transport:
        transport = self._transport
        if transport is None or (self._origin is not None and self._origin._transport is None):
            raise ValueError("the client is closed")
        return transport

    def _run_from(self, read: Reader | None, operation: Operation[Result]) -> Result:
        result: Result
        if read is None:
            result = self._open().answer(operation, request_of(operation))
        elif callable(read):
            result = self._open().answer_from(read, operation, request_of(operation))
        else:
            raise wrong_type(
                "random", "a function that returns n bytes, such as a file's read", read
            )
        if operation.id is not None:
            object.__setattr__(result, "id", operation.id)
        if isinstance(result, IsokexError):
            raise result
        return result

    def _answer(self, operations: list[Operation[Any]]) -> Iterator[Any]:
        sound, refused = [], {}
        for index, operation in enumerate(operations):
            try:
                sound.append((operation, request_of(operation)))
            except IsokexError as error:
                refused[index] = error.with_traceback(None)
        answers = self._open().answer_all(sound)
        for index, operation in enumerate(operations):
            result = refused[index] if index in refused else next(answers)
            if operation.id is not None:
                object.__setattr__(result, "id", operation.id)
            yield result
