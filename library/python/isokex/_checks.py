"""A check for each type of the contract's fields. It returns a value that cannot change."""

from collections.abc import Mapping

from ._values import Key, KeyDerivation, SealedKey, copy_of, wrong_type
from ._values import count as count


def flag(field: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise wrong_type(field, "True or False", value)
    return value


def name(field: str, value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    raise wrong_type(field, "a str", value)


def identifier(field: str, value: object) -> str | int | None:
    if value is None or isinstance(value, str | int):
        return value
    raise wrong_type(field, "a str or an int", value)


def content(field: str, value: object) -> bytes | Key:
    return value if isinstance(value, (bytes, Key)) else copy_of(field, value)


def private_key(field: str, value: object) -> bytes | Key:
    """This also takes the contract's forms, {"raw": ...} and {"sealed": ...}."""
    if isinstance(value, (bytes, Key)) or not isinstance(value, Mapping):
        return content(field, value)
    if list(value) not in (["raw"], ["sealed"]):
        raise TypeError(f'as a dict, {field} must have either "raw" or "sealed"')
    [(form, given)] = value.items()
    key = content(f"{field}.{form}", given)
    return SealedKey(key) if form == "sealed" and not isinstance(key, Key) else key


def derivation(field: str, value: object) -> KeyDerivation | None:
    if value is None or isinstance(value, KeyDerivation):
        return value
    if isinstance(value, Mapping):
        return KeyDerivation(**value)
    raise wrong_type(field, "a KeyDerivation or a dict", value)
