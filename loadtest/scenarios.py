"""Each scenario's stages, and the thresholds that k6 holds them to."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

MIX = ("X_WING", "SIDH_P434", "SIKE_P434", "X_WING", "SIKE_P434_COMPRESSED", "SIDH_P751")
HEAVIEST = ("SIKE_P751_COMPRESSED",)
OPERATIONS = (
    "GenerateKeyPair",
    "Encapsulate",
    "Decapsulate",
    "AcceptExchange",
    "ComputeSharedSecret",
    "Batch",
)
OUTCOMES = ("right", "wrong", "refused", "failed")


@dataclass(frozen=True)
class Stage:
    name: str
    rate: int  # Exchanges a second.
    seconds: int
    suites: tuple[str, ...]
    start: int = 0
    burst: int = 1  # Exchanges that arrive together, on one connection.
    batch: int = 1  # Exchanges that share their calls, which are then Batches.
    connections: int = 32
    flooding: bool = False  # Whether they come from the second caller.
    hostile: bool = False
    may_saturate: bool = False
    must_refuse: bool = False


def in_turn(*stages: Stage) -> list[Stage]:
    return [
        replace(stage, start=sum(earlier.seconds for earlier in stages[:index]))
        for index, stage in enumerate(stages)
    ]


def at_rate(base: Stage, name: str, rate: int) -> Stage:
    # Well below the 1,024 connections that a server takes, even while stages overlap.
    return replace(base, name=name, rate=rate, connections=min(max(32, math.ceil(rate / 4)), 128))


def steady(base: Stage) -> list[Stage]:
    return [at_rate(base, "steady", base.rate)]


def too_much(base: Stage, name: str) -> Stage:
    heavy = replace(base, name=name, rate=base.rate * 32, suites=HEAVIEST, connections=64)
    return replace(heavy, may_saturate=True, must_refuse=True)


def overload(base: Stage) -> list[Stage]:
    return in_turn(
        at_rate(base, "before", base.rate),
        replace(too_much(base, "overload"), burst=32),
        replace(
            at_rate(base, "draining", base.rate), seconds=max(base.seconds, 3), may_saturate=True
        ),
        at_rate(base, "recovered", base.rate),
    )


def flood(base: Stage) -> list[Stage]:
    """A quiet caller, alone and then beside one that floods in single calls and in Batches."""
    rate = math.ceil(base.rate / 5)
    quiet = in_turn(*(at_rate(base, name, rate) for name in ("alone", "quiet-1", "quiet-2")))
    # Both floods come in bursts, since a connection without a certificate is a caller of its own.
    return [
        *quiet,
        replace(too_much(base, "flood-1"), flooding=True, start=quiet[1].start, burst=32),
        replace(too_much(base, "flood-2"), flooding=True, start=quiet[2].start, batch=32, burst=2),
    ]


def hostile(base: Stage) -> list[Stage]:
    return [
        at_rate(base, "good", base.rate),
        replace(at_rate(base, "hostile", base.rate), hostile=True),
    ]


def soak(base: Stage) -> list[Stage]:
    return in_turn(*(at_rate(base, f"part{part}", base.rate) for part in range(1, 7)))


# Each with its default seconds a stage.
SCENARIOS: dict[str, tuple[Callable[[Stage], list[Stage]], int]] = {
    "steady": (steady, 30),
    "ramp": (steady, 10),  # Its first stage. capacity.py chooses the rest as it goes.
    "overload": (overload, 10),
    "flood": (flood, 10),
    "hostile": (hostile, 30),
    "soak": (soak, 600),
}


def metric(name: str, stage: Stage, operation: str = "") -> str:
    return f"{name}{{scenario:{stage.name}{operation and ',operation:'}{operation}}}"


def thresholds(stages: list[Stage], p99_ms: float | None) -> dict[str, list[str]]:
    """An empty list makes k6 report a metric without judging it."""
    limits: dict[str, list[str]] = {}
    for stage in stages:
        timed = p99_ms is not None and not stage.may_saturate
        limits[metric("wrong", stage)] = ["count==0"]
        limits[metric("failed", stage)] = ["count==0"]
        limits[metric("right", stage)] = [] if stage.may_saturate else ["count>0"]
        limits[metric("refused", stage)] = (
            ["count>0"] if stage.must_refuse else ["count==0"] if timed else []
        )
        limits[metric("dropped_iterations", stage)] = ["count==0"] if timed else []
        for operation in () if stage.hostile else OPERATIONS:
            limits[metric("latency", stage, operation)] = [f"p(99)<{p99_ms}"] if timed else []
    return limits
