"""The numbers that parameters(), inspect() and trace() return, read from the C library's JSON."""

import itertools
from dataclasses import dataclass
from typing import Any, NamedTuple


class Fp2(NamedTuple):
    """This is real + imag * i, where i * i is -1."""

    real: int
    imag: int


# CTIDH works over Fp, and SIDH's family over Fp2.
Element = int | Fp2


class Curve(NamedTuple):
    """This is y^2 = x^3 + a x^2 + x."""

    a: Element
    j_invariant: Element


class Points(NamedTuple):
    """These are the x-coordinates of P, Q and P - Q, which fix P and Q up to a common sign."""

    p: Element
    q: Element
    p_minus_q: Element


class DegreeBatch(NamedTuple):
    """A private key of CTIDH walks at most `bound` isogenies of these degrees in all."""

    degrees: tuple[int, ...]
    bound: int


@dataclass(frozen=True, slots=True)
class Parameters:
    """SIDH's `degrees` are those of Alice's and Bob's secret isogenies. CTIDH's are its primes."""

    p: int
    degrees: tuple[int, ...]
    curve: Curve
    generators: dict[str, Points]
    batches: tuple[DegreeBatch, ...]


@dataclass(frozen=True, slots=True)
class Inspection:
    """A compressed key has the `scalars` (a0, b0, a1, b1) of its points over a `basis`."""

    curve: Curve
    points: Points | None
    basis: Points | None
    scalars: tuple[int, ...] | None


@dataclass(frozen=True, slots=True)
class Step:
    """An isogeny leads from `domain` to `curve`. The point with x = `kernel` generates its kernel.

    A walk reveals its private key, and so does this repr.
    """

    degree: int
    domain: Curve
    kernel: Element
    curve: Curve
    on_twist: bool


def read_parameters(described: dict[str, Any]) -> Parameters:
    roles = described.get("roles", {})
    batches = [DegreeBatch(tuple(b["degrees"]), b["bound"]) for b in described.get("batches", [])]
    degrees = [role["ell"] ** role["exponent"] for role in roles.values()]
    degrees += [degree for batch in batches for degree in batch.degrees]
    generators = {name: _points(role["generators"]) for name, role in roles.items()}
    p = int(described["p_decimal"])
    return Parameters(p, tuple(degrees), _curve(described), generators, tuple(batches))


def read_inspection(described: dict[str, Any]) -> Inspection:
    points, basis, scalars = map(described.get, ("points", "basis", "scalars_decimal"))
    return Inspection(
        _curve(described),
        _points(points) if points else None,
        _points(basis) if basis else None,
        tuple(map(int, scalars)) if scalars else None,
    )


def read_walk(described: dict[str, Any]) -> list[Step]:
    steps = described["steps"]
    return [
        Step(
            step["degree"],
            _curve(before),
            _element(step, "kernel_x"),
            _curve(step),
            step.get("on_twist", False),
        )
        for before, step in itertools.pairwise(steps)
    ]


def _element(described: dict[str, Any], name: str) -> Element:
    imag, has_imag, real = described[f"{name}_decimal"].rpartition("*i + ")
    return Fp2(int(real), int(imag)) if has_imag else int(real)


def _curve(described: dict[str, Any]) -> Curve:
    return Curve(_element(described, "curve_a"), _element(described, "j_invariant"))


def _points(described: dict[str, Any]) -> Points:
    return Points(*(_element(described, f"x_{name}") for name in Points._fields))
