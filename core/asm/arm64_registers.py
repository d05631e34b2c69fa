"""Gives aarch64's registers to the values of straight-line code, and adds the loads and stores.

When registers run out, the value that is needed last gives way (Belady, 1966). Neighbours in memory
move in pairs.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from machine import Cell

CALLEE_SAVED = tuple(f"x{i}" for i in range(19, 29))
# x18 is the platform's. x29 and x30 are left alone, so that profilers can follow frame pointers.
REGISTERS = (*(f"x{i}" for i in range(18)), *CALLEE_SAVED)
# These hold the three arguments and the address of the constants.
POINTERS = ("x0", "x1", "x2", "x3")
COUNTER = "x4"
# LDP and STP reach no further.
MAX_PAIR_OFFSET = 504
# A value is stored with one of this many that would give way after it.
SPILL_CHOICES = 4
NEVER = 1 << 30


@dataclass(eq=False)
class Value:
    # A place in memory that holds it.
    home: Cell | None = None
    # How many instructions of its block it waits for.
    ready: int = 0


ZERO = Value()


@dataclass
class Instruction:
    operation: str
    operands: Sequence[Value]
    result: Value
    suffix: str


@dataclass
class Store:
    """Of one word, or of two neighbours."""

    target: Cell
    operands: Sequence[Value]


@dataclass
class Block:
    """Code without a branch, which starts and ends with everything in memory."""

    steps: list[Instruction | Store] = field(default_factory=list)
    inputs: dict[Cell, Value] = field(default_factory=dict)
    ending: Sequence[str] = ()

    def value_in(self, cell: Cell) -> Value:
        return self.inputs.setdefault(cell, Value(home=cell))

    def compute(self, operation: str, operands: Sequence[Value], suffix: str) -> Value:
        result = Value(ready=len(self.steps) + 1)
        self.steps.append(Instruction(operation, operands, result, suffix))
        return result

    def end(self, outputs: dict[Cell, Value], ending: Sequence[str]) -> None:
        """Each output is stored as soon as it is known, which frees its register."""
        self.ending = ending
        changed = {cell: value for cell, value in outputs.items() if value.home != cell}
        stores = []
        for cell in sorted(changed):
            if cell in changed:
                cells = [cell, _beside(cell, 1)] if cell.offset <= MAX_PAIR_OFFSET else [cell]
                stores.append(Store(cell, [changed.pop(each) for each in cells if each in changed]))
        due = [(max(value.ready for value in store.operands), store) for store in stores]
        for position, store in reversed(sorted(due, key=lambda pair: pair[0])):
            self.steps.insert(position, store)

    def cells(self) -> list[Cell]:
        return [*self.inputs, *(step.target for step in self.steps if isinstance(step, Store))]

    def bases(self) -> set[str]:
        return {cell.base for cell in self.cells()}


def _beside(cell: Cell, words: int) -> Cell:
    return replace(cell, offset=cell.offset + 8 * words)


class Allocator:
    """Serves the blocks of one function. What gives way goes on the stack, from `spill_from`."""

    def __init__(self, spill_from: int) -> None:
        self._spill_from = self.frame_bytes = spill_from
        self.used: set[str] = set()

    def lines(self, block: Block) -> list[str]:
        self._lines: list[str] = []
        self._free = [r for r in REGISTERS if r not in POINTERS]
        self._registers: dict[Value, str] = {}
        self._memory = dict(block.inputs)
        self._uses: dict[Value, deque[int]] = defaultdict(deque)
        for position, step in enumerate(block.steps):
            for value in dict.fromkeys(step.operands):
                self._uses[value].append(position)

        self._indexed = {}
        for base in sorted({cell.base for cell in block.cells() if cell.indexed}):
            self._free = [r for r in self._free if r != COUNTER]
            self._indexed[base] = self._free.pop(0)
            self._lines.append(f"  add {self._indexed[base]}, {base}, {COUNTER}, lsl 3")

        for self._now, step in enumerate(block.steps):
            if isinstance(step, Store):
                self._store(step)
            else:
                self._compute(step)
        return [*self._lines, *block.ending]

    def _next_use(self, value: Value) -> int:
        return self._uses[value][0] if self._uses[value] else NEVER

    def _compute(self, step: Instruction) -> None:
        operands = self._consume(step.operands)
        # An addition that only sets the flags needs no register.
        result = self._take(step.result) if self._uses[step.result] else "xzr"
        self._lines.append(f"  {step.operation} {', '.join([result, *operands])}{step.suffix}")

    def _store(self, step: Store) -> None:
        cells = [_beside(step.target, i) for i in range(len(step.operands))]
        # What is about to be overwritten may still be needed.
        displaced = [old for old in map(self._memory.get, cells) if old and self._uses[old]]
        for old in displaced:
            self._uses[old].appendleft(self._now)
        for old in displaced:
            self._load(old)
            old.home = None
        for value in step.operands:
            self._load(value)
        for old in displaced:
            self._uses[old].popleft()
        self._access("st", self._consume(step.operands), step.target)
        for cell, value in zip(cells, step.operands, strict=True):
            self._memory.pop(cell, None)
            if value is not ZERO and not value.home:
                value.home, self._memory[cell] = cell, value

    def _consume(self, operands: Sequence[Value]) -> list[str]:
        """Returns the operands' registers, and frees those that are not needed again."""
        for value in operands:
            self._load(value)
        names = [self._registers.get(value, "xzr") for value in operands]
        for value in dict.fromkeys(operands):
            self._uses[value].popleft()
            if value is not ZERO and not self._uses[value]:
                self._free.append(self._registers.pop(value))
        return names

    def _load(self, value: Value) -> None:
        if value is ZERO or value in self._registers:
            return
        home = value.home
        assert home, "a value is in a register or in memory"
        register = self._take(value)
        neighbours = [self._memory.get(_beside(home, side)) for side in (1, -1)]
        waiting = [each for each in neighbours if each and each not in self._registers]
        other = min(waiting, key=self._next_use, default=None)
        # It comes along only if what would give way to it is needed later still.
        limit = NEVER if self._free else max(map(self._next_use, self._registers))
        if other and other.home and self._next_use(other) < limit:
            first = min(home, other.home)
            if first.offset <= MAX_PAIR_OFFSET:
                pair = [register, self._take(other)]
                self._access("ld", pair if first == home else pair[::-1], first)
                return
        self._access("ld", [register], home)

    def _take(self, value: Value) -> str:
        if not self._free:
            self._make_room()
        register = min(self._free, key=REGISTERS.index)
        self._free.remove(register)
        self._registers[value] = register
        self.used.add(register)
        return register

    def _make_room(self) -> None:
        victim, *others = sorted(self._registers, key=self._next_use, reverse=True)
        if not victim.home:
            # The next to give way is stored by the same instruction.
            values = [victim, *[each for each in others[:SPILL_CHOICES] if not each.home][:1]][::-1]
            slot = self._free_slot()
            self._access("st", [self._registers[each] for each in values], slot)
            for i, each in enumerate(values):
                each.home = _beside(slot, i)
                self._memory[each.home] = each
        self._free.append(self._registers.pop(victim))

    def _free_slot(self) -> Cell:
        """Two words, of which nothing is needed any more."""
        for offset in count(self._spill_from, 16):
            cells = [Cell("sp", False, offset), Cell("sp", False, offset + 8)]
            if not any(self._uses[self._memory[cell]] for cell in cells if cell in self._memory):
                break
        for cell in cells:
            self._memory.pop(cell, None)
        self.frame_bytes = max(self.frame_bytes, offset + 16)
        return cells[0]

    def _access(self, direction: str, registers: Sequence[str], cell: Cell) -> None:
        base = self._indexed[cell.base] if cell.indexed else cell.base
        if len(registers) == 2 and cell.offset <= MAX_PAIR_OFFSET:
            self._lines.append(f"  {direction}p {', '.join(registers)}, [{base}, {cell.offset}]")
            return
        for i, register in enumerate(registers):
            self._lines.append(f"  {direction}r {register}, [{base}, {cell.offset + 8 * i}]")
