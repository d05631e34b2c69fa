"""The ramp: raises the load until the server refuses some, and then narrows down its capacity."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from loadtest.scenarios import Stage

# Exchanges to a call. Larger Batches let k6 offer more load with the same callers and less CPU.
BATCH_SIZES = (1, 8, 64)
# The search ends once a rate that missed is this close above the best that held.
PRECISION = 1.15


@dataclass(frozen=True)
class Trial:
    stage: Stage
    refused: bool = False
    unsent: bool = False
    slow: bool = False  # Some operation's p99 was over the limit.
    faulty: bool = False  # An answer was wrong, or a call failed.

    @property
    def held(self) -> bool:
        return not (self.refused or self.unsent or self.slow or self.faulty)


@dataclass(frozen=True)
class Finding:
    passed: bool
    text: str


class Ramp:
    """`run` offers one stage's load. Without `p99_ms`, no stage is slow."""

    def __init__(self, base: Stage, run: Callable[[Stage], Trial], p99_ms: float | None) -> None:
        self._base = base
        self._run = run
        self._goal = "without refusals" if p99_ms is None else f"at a p99 of {p99_ms:g} ms"
        self._trials: list[Trial] = []

    def find_capacity(self, max_rate: int) -> Finding:
        last = self._offer(self._base.rate, 1)
        while not (last.refused or last.unsent or last.faulty) and last.stage.rate < max_rate:
            last = self._offer(min(2 * last.stage.rate, max_rate), last.stage.batch)
        if last.refused:
            self._narrow_down()
        return self._finding(last)

    def _offer(self, rate: int, least_batch: int) -> Trial:
        """Tries larger Batches for as long as k6 itself may be why the rate is missed."""
        for batch in (size for size in BATCH_SIZES if size >= least_batch):
            # Callers enough for 4 s of load, which is more than a server queues for three calls.
            connections = min(max(32, 4 * rate // batch), 256)
            name = f"{rate}" if batch == 1 else f"{rate}-by-{batch}"
            stage = replace(self._base, name=name, rate=rate, batch=batch, connections=connections)
            trial = self._run(replace(stage, may_saturate=True))
            self._trials.append(trial)
            if trial.refused or trial.faulty or not (trial.unsent or (trial.slow and batch == 1)):
                break
        return trial

    def _best(self, largest_batch: int = BATCH_SIZES[-1]) -> Stage | None:
        held = (t.stage for t in self._trials if t.held and t.stage.batch <= largest_batch)
        return max(held, key=lambda stage: stage.rate, default=None)

    def _narrow_down(self) -> None:
        while not self._trials[-1].faulty:
            best = self._best()
            low = best.rate if best else 0
            high = min(trial.stage.rate for trial in self._trials if trial.stage.rate > low)
            if high <= max(low * PRECISION, low + 1):
                return
            self._offer((low + high) // 2, best.batch if best else 1)

    def _finding(self, peak: Trial) -> Finding:
        if self._trials[-1].faulty:
            return Finding(False, "No capacity was found, since calls failed or were wrong.")
        best, singly = self._best(), self._best(largest_batch=1)
        held = f"No rate held {self._goal}."
        if best:
            least = "" if peak.refused else "at least "
            held = f"Capacity {self._goal}: {least}{_load(best)}."
        if singly and singly != best:
            held += f" The most that held in single calls was {singly.rate}."
        if peak.refused:
            first = min((t.stage for t in self._trials if t.refused), key=lambda stage: stage.rate)
            return Finding(best is not None, f"{held} The server refused part of {_load(first)}.")
        if peak.unsent:
            return Finding(
                False,
                f"The load generator gave out first: k6 could not send {_load(peak.stage)}, and"
                f" the server had refused nothing. Run it on a larger machine. {held}",
            )
        return Finding(best is not None, f"The server refused nothing up to --max-rate. {held}")


def _load(stage: Stage) -> str:
    calls = "single calls" if stage.batch == 1 else f"Batches of {stage.batch}"
    return f"{stage.rate} exchanges a second in {calls}"
