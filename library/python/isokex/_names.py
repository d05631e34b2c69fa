"""Converts between the contract's enums and the names that users write and read."""

import functools

from ._generated.tables import ENUMS
from ._values import IsokexError

# Katzenpost names the halves of this suite in the other order.
_ALIASES = {"x25519ctidh1024": "ctidh1024x25519"}


def _simplified(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")


@functools.lru_cache(maxsize=256)
def number_of(enum: str, name: str | None) -> int:
    """Case, dashes, underscores and the contract's prefix make no difference."""
    if name is None:
        return 0
    values: dict[str, int] = ENUMS[enum]
    wanted = _simplified(name).removeprefix(enum)
    for known, number in values.items():
        if _simplified(known) == _ALIASES.get(wanted, wanted):
            return number
    choices = ", ".join(values).lower().replace("_", "-")
    raise IsokexError("BAD_FIELD", f"{enum} must be one of {choices}")


def name_of(enum: str, number: int) -> str | None:
    """A newer server may send a number that has no name here, which is then its own name."""
    if number == 0:
        return "" if enum == "reason" else None
    name = next((name for name, known in ENUMS[enum].items() if known == number), str(number))
    return str(name if enum in ("suite", "reason") else name.lower())
