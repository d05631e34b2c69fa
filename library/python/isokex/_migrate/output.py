"""Writes the new table so that a run can be killed at any moment, and resumed.

The table grows as NAME.partial, and gets its name when it is whole. NAME.job has a line of JSON
that says which job it is, and then a line that vouches for each piece of the table. Whatever is
not vouched for is computed again, so nothing needs to reach the disk before the end.
"""

import contextlib
import dataclasses
import json
import os
import stat
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from . import Refusal
from .mover import Tally

_TITLE = b"isokex-migrate job 1\n"
_WRITE_BACK_BYTES = 8 << 20


@dataclasses.dataclass(frozen=True)
class Job:
    """These are digests. The way to a server or a keyring may change between runs."""

    table: str
    flags: str


class Output:
    def __init__(self, path: str, resumes: bool, table: os.stat_result) -> None:
        """Checks the names, and changes nothing."""
        self._path, self._partial, self._job = path, f"{path}.partial", f"{path}.job"
        self.records, self.tally = 0, Tally()
        if path == "-" or not os.path.basename(path):
            raise Refusal("--out takes the name of a new file")
        for name in filter(os.path.lexists, (self._path, self._partial, self._job)):
            if os.path.exists(name) and os.path.samestat(os.stat(name), table):
                raise Refusal(f"--out: {name} is the table itself, which is never changed")
            if not stat.S_ISREG(os.lstat(name).st_mode):
                raise Refusal(f"--out: {name} exists, and is not a regular file")
        self.is_finished = os.path.exists(self._path)
        self._is_started = self.is_finished or os.path.exists(self._partial)
        self._name = self._path if self.is_finished else self._partial
        if self.is_finished and not resumes:
            raise Refusal(f"--out: {path} exists, and isokex-migrate never overwrites a file")
        if self._is_started and not resumes:
            raise Refusal(
                f"--out: another run has started {self._partial}; give --resume, or delete it"
            )
        if self._is_started and not os.path.exists(self._job):
            raise Refusal(f"--resume: no {self._job} says that isokex-migrate wrote {self._name}")

    @contextlib.contextmanager
    def open(self, job: Job) -> Iterator[None]:
        """Takes up what an earlier run of this job has left, into `records` and `tally`."""
        with contextlib.ExitStack() as files:
            self._marks = files.enter_context(_open_private(self._job, os.O_CREAT))
            self._lock()
            title = self._marks.readline(len(_TITLE))
            # A full disk may have cut the title short.
            if not _TITLE.startswith(title):
                raise Refusal(f"--out: {self._job} exists, and is not isokex-migrate's")
            if self._is_started:
                self._table = files.enter_context(_open_private(self._name, 0))
                self._catch_up(job)
            else:
                self._table = files.enter_context(
                    _open_private(self._partial, os.O_CREAT | os.O_EXCL)
                )
                self._begin(job)
            try:
                yield
            finally:
                # A run that achieved nothing must not stand in the way of its correction.
                if self.records == 0 and not self.is_finished:
                    os.unlink(self._partial)
                    os.unlink(self._job)

    def append(self, content: bytes, records: int, tally: Tally) -> None:
        self._table.write(content)
        self._table.flush()
        if self._table.tell() % _WRITE_BACK_BYTES < len(content):
            # This starts the writing to the disk, for all of which the end would otherwise wait.
            os.posix_fadvise(self._table.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        self._mark([len(content), zlib.crc32(content), records, dataclasses.astuple(tally)])
        self.records += records
        self.tally.add(tally)

    def finish(self) -> None:
        self._mark("end")
        for file in (self._table, self._marks):
            os.fsync(file.fileno())
        if os.path.lexists(self._path):
            raise Refusal(f"--out: {self._path} has appeared meanwhile; move it away, and --resume")
        os.rename(self._partial, self._path)
        self.is_finished = True
        folder = os.open(os.path.dirname(self._path) or ".", os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)

    def _lock(self) -> None:
        # Windows has no such module, and must get as far as the message that names the platform.
        import fcntl

        try:
            fcntl.flock(self._marks, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refusal("--out: another run is still writing it") from None

    def _mark(self, value: object) -> None:
        self._marks.write(json.dumps(value).encode() + b"\n")
        self._marks.flush()

    def _begin(self, job: Job) -> None:
        self._marks.seek(0)
        self._marks.truncate()
        self._marks.write(_TITLE)
        self._mark(dataclasses.astuple(job))
        os.fsync(self._marks.fileno())

    def _catch_up(self, job: Job) -> None:
        if not self.is_finished and os.fstat(self._table.fileno()).st_size == 0:
            return self._begin(job)
        try:
            earlier = Job(*json.loads(self._marks.readline()))
        except (ValueError, TypeError):
            raise Refusal(f"--resume: {self._job} does not say what {self._name} is") from None
        if earlier.table != job.table:
            raise Refusal(f"--resume: {self._name} was made from another table")
        if earlier.flags != job.flags:
            raise Refusal(f"--resume: {self._name} was made with other keys, columns or options")
        ends, line = (self._table.tell(), self._marks.tell()), b""
        # A kill cuts the last line short, and a crash of the machine may leave zeros.
        with contextlib.suppress(ValueError, TypeError):
            while (line := self._marks.readline()).endswith(b"]\n"):
                size, checksum, records, tally = json.loads(line)
                content = self._table.read(size)
                if (len(content), zlib.crc32(content)) != (size, checksum):
                    break
                self.tally.add(Tally(*tally))
                self.records += records
                ends = self._table.tell(), self._marks.tell()
        if self.is_finished:
            if line != b'"end"\n' or self._table.read(1):
                raise Refusal(f"--resume: {self._path} has changed since it was finished")
            return
        for file, end in zip((self._table, self._marks), ends, strict=True):
            file.seek(end)
            file.truncate()


def _open_private(path: str, flags: int) -> BinaryIO:
    """The other cells of a table may well be confidential."""
    return open(os.open(path, flags | os.O_RDWR | os.O_NOFOLLOW, 0o600), "r+b")
