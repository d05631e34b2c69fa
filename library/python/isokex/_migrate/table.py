"""Reads a table's records together with their text, so that they can be copied to the byte."""

import codecs
import collections
import csv
import dataclasses
import hashlib
import io
import os
import stat
from collections.abc import Iterator
from typing import Literal, NamedTuple

from . import Refusal

# These bound the memory that a missing line end or quote can take.
LONGEST_LINE = 64 << 20
LONGEST_RECORD_OF_LINES = 16 << 20
_ENCODINGS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"": "utf-8",
}


class Dialect(NamedTuple):
    separator: str
    has_quotes: bool


# There is one for each row, and slots are made and read faster than a named tuple.
@dataclasses.dataclass(slots=True)
class Record:
    line: int
    # This has all of its lines, with their ends.
    text: str
    # A line whose quotes break the rules of CSV has none.
    cells: list[str] | None
    has_many_lines: bool = False


class Table:
    """Bytes that are not UTF-8 pass through unchanged, so a table may be in Latin-1 or the like."""

    def __init__(self, file: io.BufferedReader) -> None:
        self._file = file
        self.status = os.fstat(file.fileno())
        start = file.read(3)
        self.mark = next(mark for mark in _ENCODINGS if start.startswith(mark))
        self._encoding = _ENCODINGS[self.mark]
        self._errors = "surrogateescape" if self._encoding == "utf-8" else "surrogatepass"
        self._text = io.TextIOWrapper(file, self._encoding, self._errors, newline="")

    @classmethod
    def open(cls, path: str) -> "Table":
        if path == "-" or not stat.S_ISREG(os.stat(path).st_mode):
            raise Refusal("the table is read more than once, so it must be a regular file")
        return cls(open(path, "rb", buffering=1 << 16))  # type: ignore[arg-type]  # noqa: SIM115

    def close(self) -> None:
        self._text.close()

    def encode(self, text: str) -> bytes:
        return text.encode(self._encoding, self._errors)

    def position(self) -> int:
        return self._file.tell()

    def digest(self) -> str:
        digest = hashlib.sha256()
        self._file.seek(0)
        while piece := self._file.read(1 << 18):
            digest.update(piece)
        self._file.seek(0)
        return digest.hexdigest()

    def check_is_unchanged(self) -> None:
        now = os.fstat(self._file.fileno())
        if (now.st_size, now.st_mtime_ns) != (self.status.st_size, self.status.st_mtime_ns):
            raise Refusal("the table changed while it was read; let its export finish first")

    def records(self, dialect: Dialect) -> Iterator[Record]:
        """Starts at the top, and so ends any earlier reading."""
        self._text.seek(len(self.mark))
        csv.field_size_limit(LONGEST_LINE + 1)
        # A quote that is open at the end of a line before `fault` is known to stay unclosed.
        number, size, fault = 1, 0, 0
        taken: list[str] = []
        given_back: collections.deque[str] = collections.deque()

        def next_line() -> str:
            nonlocal size
            if taken and (number < fault or size > LONGEST_RECORD_OF_LINES):
                raise csv.Error
            try:
                line = given_back.popleft() if given_back else self._text.readline(LONGEST_LINE + 1)
            except UnicodeError:
                raise Refusal("the table's UTF-16 is cut off or damaged") from None
            if len(line) > LONGEST_LINE:
                raise Refusal(f"line {number + len(taken)} has over {LONGEST_LINE:,} characters")
            size += len(line)
            taken.append(line)
            return line

        quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if dialect.has_quotes else csv.QUOTE_NONE
        while True:
            lines = iter(next_line, "")
            try:
                for cells in csv.reader(
                    lines, delimiter=dialect.separator, quoting=quoting, strict=True
                ):
                    yield Record(number, "".join(taken), cells, len(taken) > 1)
                    number, size = number + len(taken), 0
                    taken.clear()
                return
            except csv.Error:
                # A stray quote must not take the rows below it along.
                given_back.extendleft(filter(None, reversed(taken[1:])))
                fault = max(fault, number + len(taken) - 1)
                yield Record(number, taken[0], None)
                number, size = number + 1, 0
                taken.clear()


def is_quoted_and_end(record: Record, dialect: Dialect) -> Iterator[tuple[bool, int]]:
    """Says of each cell whether it has quotes, and where in the record's text it ends."""
    end = -1
    for cell in record.cells or ():
        is_quoted = dialect.has_quotes and record.text.startswith('"', end + 1)
        end += 1 + len(cell) + (2 + cell.count('"') if is_quoted else 0)
        yield is_quoted, end
