"""Runs isokex-migrate: this thread reads and writes the tables, and others move the rows."""

import collections
import contextlib
import ctypes
import dataclasses
import hashlib
import itertools
import os
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple, NoReturn

from .._operation import request_of
from .._values import IsokexError
from . import Refusal, layout, options, report
from .layout import Layout
from .mover import Move, Mover, Tally
from .output import Job, Output
from .table import Record, Table

# A piece is what one thread moves at once, and what a kill can cost of its work.
_PIECE_RECORDS = 128
_PIECE_CHARACTERS = 1 << 19
# This bounds the memory, however many cores there are.
_PENDING_CHARACTERS = 8 << 20
_PR_SET_DUMPABLE = 4


class _Piece(NamedTuple):
    answer: Future[tuple[str, Tally]]
    records: int
    characters: int
    position: int


def main() -> NoReturn:
    """Ends the process without waiting for threads that still compute or call."""
    try:
        _forbid_core_dumps()
        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        report.complain("interrupted; --resume goes on from here")
        # A shell stops its script only if the signal itself ends the process.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
        raise
    with contextlib.suppress(OSError):
        sys.stdout.flush()
    os._exit(code)


def run(words: list[str]) -> int:
    """Returns the exit code."""
    flags, output = options.parse(words), None
    try:
        move, wishes = options.plan(flags)
        with contextlib.closing(Table.open(flags.table)) as table:
            output = Output(flags.out, flags.resume, table.status)
            found = layout.find(table, wishes)
            mover = Mover(options.open_client(flags), move, found)
            with output.open(Job(table.digest(), _digest_of(move, found))):
                if not output.is_finished:
                    report.show_layout(found)
                    _copy(table, found, mover, output, options.count_of_threads(flags))
                    table.check_is_unchanged()
                    output.finish()
    except (Refusal, OSError, IsokexError) as error:
        report.complain(_words_for(error))
        if output is not None and output.records and not isinstance(error, Refusal):
            report.complain("the rows so far are kept, and --resume goes on from there")
        return _exit_code_for(error)
    report.show_tally(output.tally)
    return 1 if output.tally.failures else 0


def _copy(table: Table, found: Layout, mover: Mover, output: Output, threads: int) -> None:
    records = table.records(found.dialect)
    head, in_head = b"", 0
    if output.records == 0:
        head, in_head = _head(table, found, records)
    collections.deque(itertools.islice(records, output.records), maxlen=0)
    pending: collections.deque[_Piece] = collections.deque()
    pool = ThreadPoolExecutor(threads)
    try:
        with report.progress(table.position(), table.status.st_size) as advance:

            def write_oldest() -> None:
                nonlocal head, in_head
                piece = pending.popleft()
                text, tally = piece.answer.result()
                # The header waits for the first rows, so a run that fails at once leaves no file.
                output.append(head + table.encode(text), in_head + piece.records, tally)
                head, in_head = b"", 0
                advance(piece.position, output.tally)

            for part, size in _pieces(records):
                pending.append(
                    _Piece(pool.submit(mover.answer, part), len(part), size, table.position())
                )
                while (
                    len(pending) > 2 * threads
                    or sum(piece.characters for piece in pending) > _PENDING_CHARACTERS
                ):
                    write_oldest()
            while pending:
                write_oldest()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _head(table: Table, found: Layout, records: Iterator[Record]) -> tuple[bytes, int]:
    """Takes what stands above the rows, and returns its new bytes and its count of records."""
    texts = [record.text for record in itertools.islice(records, found.titles)]
    if found.names is not None:
        texts.append(found.extended(next(records), *found.new_names()))
    return table.mark + table.encode("".join(texts)), len(texts)


def _pieces(records: Iterator[Record]) -> Iterator[tuple[list[Record], int]]:
    """Yields each with its count of characters. The last may be empty."""
    part, size = [], 0
    for record in records:
        part.append(record)
        size += len(record.text)
        if len(part) == _PIECE_RECORDS or size > _PIECE_CHARACTERS:
            yield part, size
            part, size = [], 0
    yield part, size


def _digest_of(move: Move, found: Layout) -> str:
    """This covers all that shapes the new table."""
    fields = sorted(request_of(move.operation).items())
    described = (fields, move.bound, move.allows_empty, dataclasses.astuple(found))
    return hashlib.sha256(ascii(described).encode()).hexdigest()


def _words_for(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"{error.filename or 'cannot write the new table'}: {error.strerror}"
    return str(error)


def _exit_code_for(error: Exception) -> int:
    """These are the codes of the isokex command."""
    if not isinstance(error, IsokexError):
        return 2
    if error.reason in ("BAD_FIELD", "UNSUPPORTED_OPERATION", "INVALID_ARGUMENT"):
        return 2
    is_unanswered = error.reason == error.code
    turned_away = ("AUDIT_UNAVAILABLE", "CALLER_NOT_ALLOWED", "BAD_TOKEN")
    return 3 if is_unanswered or error.reason in turned_away else 1


def _forbid_core_dumps() -> None:
    """A dump would put the private key into a file."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, *[ctypes.c_ulong(0)] * 4)
