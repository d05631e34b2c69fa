"""Moves the ciphertexts of some records, and gives each record its two new cells."""

import dataclasses
from collections.abc import Sequence

from .._generated import api
from .._generated.tables import ENUMS
from .._operation import request_of
from .._values import IsokexError
from . import cells
from .layout import Layout
from .table import Dialect, Record

# The contract allows no more.
LONGEST_AAD = 1024
# No suite's longest message needs half as many characters, even in hex.
_LONGEST_CELL = 1 << 19
# Any other failure would strike every row, and so ends the run. The contract numbers the faults
# of a ciphertext before those of a request.
_FAULTS_OF_A_ROW = {"DECRYPTION_FAILED"} | {
    name for name, number in ENUMS["reason"].items() if number < ENUMS["reason"]["BAD_FIELD"]
}


@dataclasses.dataclass
class Tally:
    moved: int = 0
    empty: int = 0
    # Each reason has its count, and the line and the message of its first row.
    failures: dict[str, tuple[int, int, str]] = dataclasses.field(default_factory=dict)

    @property
    def failed(self) -> int:
        return sum(count for count, _, _ in self.failures.values())

    def add_failures(self, reason: str, count: int, line: int, message: str) -> None:
        earlier, line, message = self.failures.get(reason, (0, line, message))
        self.failures[reason] = (earlier + count, line, message)

    def add(self, later: "Tally") -> None:
        self.moved += later.moved
        self.empty += later.empty
        for reason, failures in later.failures.items():
            self.add_failures(reason, *failures)


@dataclasses.dataclass(frozen=True)
class Move:
    """This is what is done to each row."""

    # Its ciphertext is empty, and so are the fields that are in `bound`.
    operation: api.Reencrypt
    # These fields take the cell of the layout's aad_column.
    bound: tuple[str, ...]
    allows_empty: bool


class Mover:
    """Threads may share one."""

    def __init__(self, client: api.Client, move: Move, layout: Layout) -> None:
        self._client, self._move, self._layout = client, move, layout
        # The fields that all rows share are checked only once.
        self._shared = (move.operation, request_of(move.operation))

    def answer(self, records: Sequence[Record]) -> tuple[str, Tally]:
        """Returns their new text. It raises IsokexError for a failure that is not a row's."""
        layout, tally = self._layout, Tally()
        plans: list[cells.Hex | cells.Base64 | IsokexError | str] = []
        ciphertexts: list[bytes] = []
        aads: list[bytes] = []
        for record in records:
            try:
                plans.append(self._plan(record, tally, ciphertexts, aads))
            except IsokexError as error:
                plans.append(error.with_traceback(None))
        results, texts = iter(self._run(ciphertexts, aads)), []
        for record, plan in zip(records, plans, strict=True):
            if isinstance(plan, str):
                texts.append(plan)
                continue
            result = plan if isinstance(plan, IsokexError) else next(results)
            if isinstance(result, IsokexError):
                tally.add_failures(result.reason, 1, record.line, result.message)
                texts.append(layout.extended(record, "", result.reason))
            elif not isinstance(plan, IsokexError):
                tally.moved += 1
                texts.append(layout.extended(record, plan.write(result), ""))
        return "".join(texts), tally

    def _plan(
        self, record: Record, tally: Tally, ciphertexts: list[bytes], aads: list[bytes]
    ) -> cells.Hex | cells.Base64 | str:
        """Adds the record's ciphertext and aad to the lists, and returns the former's spelling.

        For a record that has nothing to move, and is no fault, it returns the new text instead.
        """
        row, layout = record.cells, self._layout
        if row is None:
            raise IsokexError(
                "BAD_QUOTES",
                "a quote is out of place; if the export quotes nothing, give --no-quotes",
            )
        cell = row[layout.column] if layout.column < len(row) else ""
        is_null = cells.is_null(cell)
        if is_null and not any(map(str.strip, row)):
            return layout.extended(record, "", "") if len(row) > 1 else record.text
        if len(row) != layout.width:
            self._check_is_harmlessly_ragged(row)
        if record.has_many_lines:
            self._check_hides_no_rows(record, row)
        if is_null and self._move.allows_empty and len(row) == layout.width:
            tally.empty += 1
            return layout.extended(record, cell.strip(), "")
        if is_null:
            raise IsokexError("EMPTY_CELL", "it has no ciphertext; --allow-empty accepts such rows")
        if len(cell) > _LONGEST_CELL:
            raise IsokexError("WRONG_LENGTH", "the cell is far longer than any ciphertext")
        try:
            ciphertext, spelling = cells.read(cell, layout.base64)
        except ValueError:
            raise IsokexError("BAD_ENCODING", "the cell is neither hex nor base64") from None
        if layout.aad_column is not None:
            aads.append(_aad_of(row[layout.aad_column], layout.dialect))
        ciphertexts.append(ciphertext)
        return spelling

    def _check_is_harmlessly_ragged(self, row: list[str]) -> None:
        """A spreadsheet drops or adds empty cells at a row's end, which does no harm."""
        layout = self._layout
        # A ciphertext that opens shows that the cells before it are in place, and no others.
        is_unproven = layout.aad_column is not None and layout.aad_column > layout.column
        if len(row) <= layout.column or any(row[layout.width :]) or is_unproven:
            raise IsokexError(
                "RAGGED_ROW", f"it has {len(row)} cells, and the table has {layout.width} columns"
            )

    def _check_hides_no_rows(self, record: Record, row: list[str]) -> None:
        """Two stray quotes make one sound cell of all that is between them."""
        layout, text = self._layout, record.text.rstrip("\r\n")
        if layout.width == 1:
            return
        for line in text.replace("\r", "\n").split("\n"):
            hidden = line.split(layout.dialect.separator)
            if len(hidden) != layout.width:
                continue
            cell = hidden[layout.column].strip('"')
            if cell not in row[layout.column] and cells.could_be_ciphertext(cell):
                raise IsokexError(
                    "BAD_QUOTES",
                    "its quotes enclose other rows; if the export quotes nothing, give --no-quotes",
                )

    def _run(self, ciphertexts: list[bytes], aads: list[bytes]) -> list[bytes | IsokexError]:
        columns = {"ciphertext": ciphertexts} | dict.fromkeys(self._move.bound, aads)
        results: list[bytes | IsokexError] = []
        while len(results) < len(ciphertexts):
            rest = {name: values[len(results) :] for name, values in columns.items()}
            try:
                for result in self._client._open().ciphertexts_of(self._shared, rest):
                    if isinstance(result, IsokexError) and result.reason not in _FAULTS_OF_A_ROW:
                        raise result
                    results.append(result)
            except IsokexError as error:
                # A server that is only busy is waited for, as long as that takes.
                if error.reason != "OVERLOADED":
                    raise
        return results


def _aad_of(cell: str, dialect: Dialect) -> bytes:
    """A message that is bound to other bytes than the database holds would never open again."""
    try:
        aad = cell.encode()
    except UnicodeError:
        raise IsokexError("BAD_AAD", "the cell of --aad-column is not UTF-8") from None
    if cells.is_null(cell):
        raise IsokexError("BAD_AAD", "the cell of --aad-column is empty")
    if cell != cell.strip():
        raise IsokexError("BAD_AAD", "the cell of --aad-column has space around it")
    if cell.startswith("\ufeff"):
        raise IsokexError("BAD_AAD", "the cell of --aad-column has a joined file's byte-order mark")
    # PostgreSQL's and MySQL's text formats double a backslash, and spell a tab with one.
    if "\\" in cell and (dialect.separator == "\t" or not dialect.has_quotes):
        raise IsokexError(
            "BAD_AAD", "the cell of --aad-column may have escapes; export CSV with commas"
        )
    if len(aad) > LONGEST_AAD:
        raise IsokexError("BAD_AAD", f"the cell of --aad-column has over {LONGEST_AAD} bytes")
    return aad
