"""Cuts operations into Batches that a server answers in time, and whose replies can be read."""

from collections.abc import Iterator, Sequence

# Neither a request nor a reply may be larger.
MESSAGE_BYTES = 4 << 20
# A result is no more than this longer than its request, even as the server estimates it.
RESULT_SURPLUS_BYTES = 3 << 10
LANES = 8

# The first part of a suite's name that is found here bounds the microseconds of its operations,
# as the core estimates them. A test compares the two.
_MICROS = {
    "CTIDH_2048": 700_000,
    "CTIDH_1024": 190_000,
    "CTIDH": 60_000,
    "P434": 6_000,
    "X_WING": 500,
    "ML_KEM": 500,
    "X25519": 500,
    "": 30_000,
}


def micros_of(suite: str) -> int:
    return next(micros for part, micros in _MICROS.items() if part in suite)


def split(weights: Sequence[tuple[int, int]], timeout: float) -> Iterator[slice]:
    """Takes the microseconds and the request's bytes of each operation, and yields the Batches."""
    # The rest of the timeout is for a slower CPU, for other callers and for retries.
    most_micros = min(timeout / 8, 4) * 1e6
    start = 0
    while start < len(weights):
        count = micros = size = 0
        for its_micros, its_size in weights[start:]:
            micros, size = micros + its_micros, size + its_size + RESULT_SURPLUS_BYTES
            if count and (micros > most_micros or size > MESSAGE_BYTES):
                # The server computes in lanes, which a Batch should fill.
                count -= count % LANES if count > LANES else 0
                break
            count += 1
        yield slice(start, start + count)
        start += count
