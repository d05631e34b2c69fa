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
    connections: int = 32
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


def ramp(base: Stage) -> list[Stage]:
    steps = [at_rate(base, f"x{2**step}", base.rate * 2**step) for step in range(6)]
    return in_turn(steps[0], *(replace(step, may_saturate=True) for step in steps[1:]))


def overload(base: Stage) -> list[Stage]:
    burst = 32
    flood = replace(base, name="overload", rate=base.rate * burst, burst=burst, suites=HEAVIEST)
    return in_turn(
        at_rate(base, "before", base.rate),
        replace(flood, connections=64, may_saturate=True, must_refuse=True),
        replace(at_rate(base, "draining", base.rate), seconds=10, may_saturate=True),
        at_rate(base, "recovered", base.rate),
    )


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
    "ramp": (ramp, 10),
    "overload": (overload, 10),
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
