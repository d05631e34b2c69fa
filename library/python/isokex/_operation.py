"""What the classes of all operations have in common. write_bindings.py writes them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Generic, TypeVar

from ._generated.tables import ENUMS
from ._names import number_of
from ._values import IsokexError, Key, KeyDerivation

Result = TypeVar("Result")

OPERATIONS: dict[str, type[Operation[Any]]] = {}
_HALVES = {"private_key": "private", "public_key": "public", "peer_public_key": "public"}
_OTHER_ROLE = {"alice": "bob", "bob": "alice", None: None}


class Operation(Generic[Result]):
    """An operation checks its arguments' types, copies their content, and then cannot change."""

    # These are its field in the contract's Operation, that field's number, and its result's class.
    name: ClassVar[str]
    number: ClassVar[int]
    result: ClassVar[type[Any]]
    positional: ClassVar[tuple[str, ...]]
    field_checks: ClassVar[dict[str, Callable[[str, object], object]]]

    id: str | int | None = None

    def __init_subclass__(cls) -> None:
        OPERATIONS.setdefault(cls.name, cls)

    def _take(self, args: tuple[object, ...], named: dict[str, object]) -> None:
        fields, checks, rpc = self.__dict__, self.field_checks, self.__class__.__name__
        if args:
            names = self.positional
            if not isinstance(args[0], str) and any(isinstance(each, Key) for each in args):
                names = names[1:]
            if len(args) > len(names):
                raise TypeError(f"{rpc} takes {', '.join(names)} by position, and options by name")
            for name, value in zip(names, args, strict=False):
                if name in named:
                    raise TypeError(f"{rpc} got {name} twice")
                named[name] = value
        for name, value in named.items():
            if name not in checks:
                raise TypeError(f"{rpc} has no {name!r}; it has {', '.join(checks)}")
            fields[name] = checks[name](name, value)
        for name in self.positional:
            if fields.get(name) is None and not (name == "suite" and _loaded_keys(fields)):
                raise TypeError(f"{rpc} needs {name}")

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("an operation cannot change; make another")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        shown = (
            f"{name}={'...' if isinstance(value, bytes) else repr(value)}"
            for name, value in vars(self).items()
        )
        return f"{type(self).__name__}({', '.join(shown)})"


AnyOperation = Operation[Any] | Mapping[str, Any]


def as_operation(given: AnyOperation) -> Operation[Any]:
    """This also reads the contract's form: {"id": "row 7", "encapsulate": {"suite": ...}}."""
    if isinstance(given, Operation):
        return given
    names = list(given.keys() - {"id"}) if isinstance(given, Mapping) else []
    if len(names) != 1 or names[0] not in OPERATIONS:
        raise TypeError(f"an operation is an Operation, or a dict with one of {list(OPERATIONS)}")
    make: Callable[..., Operation[Any]] = OPERATIONS[names[0]]
    return make(**given[names[0]], id=given.get("id"))


def request_of(operation: Operation[Any]) -> dict[str, Any]:
    """Returns the fields that are set, with numbers for names, and bytes for loaded keys."""
    request, has_key = operation.__dict__.copy(), False
    for name, value in operation.__dict__.items():
        if type(value) is bytes:
            continue
        if (enum := name.removeprefix("new_")) in ENUMS and value is not None:
            request[name] = number_of(enum, value)
        elif value is None or name == "id":
            del request[name]
        elif isinstance(value, Key):
            request[name], has_key = value.key, True
        elif isinstance(value, KeyDerivation):
            _check_range(f"{name}.length", value.length)
        elif isinstance(value, int):
            _check_range(name, value)
    if has_key:
        if isinstance(key := vars(operation).get("new_public_key"), Key):
            _take_suite("new_public_key", key, "public", request, "new_suite")
        for name, key in _loaded_keys(vars(operation)).items():
            _take_party(name, key, request, has_role="role" in operation.field_checks)
    return request


def _check_range(name: str, value: int) -> None:
    if not 0 <= value < 2**32:
        raise IsokexError("BAD_FIELD", f"{name} must be from 0 to {2**32 - 1}")


def _loaded_keys(fields: dict[str, Any]) -> dict[str, Key]:
    return {name: fields[name] for name in _HALVES if isinstance(fields.get(name), Key)}


def _take_suite(name: str, key: Key, half: str, request: dict[str, Any], field: str) -> None:
    if key.half != half:
        raise IsokexError("BAD_FIELD", f"{name} is a {key.half} key, not a {half} one")
    suite = number_of("suite", key.suite)
    if request.setdefault(field, suite) != suite:
        raise IsokexError(
            "BAD_FIELD", f"{name} is a key of {key.suite}, and the call is for another suite"
        )


def _take_party(name: str, key: Key, request: dict[str, Any], has_role: bool) -> None:
    """Sets the suite and the role that the key implies, unless the request contradicts them."""
    _take_suite(name, key, _HALVES[name], request, "suite")
    # A request's role is that of its own side, and the peer has the other one.
    role = number_of("role", _OTHER_ROLE[key.role] if name == "peer_public_key" else key.role)
    if has_role and role and request.setdefault("role", role) != role:
        raise IsokexError(
            "BAD_FIELD", f"{name} is a key of {key.role}, and the call needs the other role's"
        )
