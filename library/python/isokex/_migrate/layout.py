"""Finds a table's separator, header and columns.

The right separator is the one under which the named column holds ciphertexts. That is surer than
csv.Sniffer, which counts characters, and is misled by titles, commas in text and cells with lines.
"""

import collections
import dataclasses
import itertools
import re
from collections.abc import Iterator

from . import Refusal, cells
from .table import Dialect, Record, Table, is_quoted_and_end

SEPARATORS = ",;\t|"
# So many records are searched for the header, and so many filled cells for ciphertexts.
SAMPLE = 200
# Excel writes and reads this line above a table.
_SEPARATOR_LINE = re.compile(r"sep=.\s*")
_NAME = re.compile(r"[^\W\d][^+/=]{0,39}")


@dataclasses.dataclass(frozen=True)
class Wishes:
    """This is what the flags say. A column is a name, or a place that is counted from 0."""

    column: str | int
    aad_column: str | int | None
    separator: str | None
    has_quotes: bool
    has_header: bool | None


@dataclasses.dataclass(frozen=True)
class Layout:
    dialect: Dialect
    # So many records stand above the header, such as a title. They are copied as they are.
    titles: int
    names: list[str] | None
    width: int
    column: int
    aad_column: int | None
    base64: cells.Base64

    def extended(self, record: Record, new: str, error: str) -> str:
        """Returns the record's text with the two cells, which stand in the same columns in all."""
        separator, text = self.dialect.separator, record.text
        end = len(text.rstrip("\r\n"))
        count = text.count(separator) + 1 if record.cells is None else len(record.cells)
        if record.cells and (count > self.width or '"' in text):
            quoted, ends = zip(*is_quoted_and_end(record, self.dialect), strict=True)
            end = ends[min(count, self.width) - 1]
            # Where only some cells have quotes, PostgreSQL takes an empty one without for NULL.
            if self.column < count and quoted[self.column]:
                new, error = (f'"{each}"' if each or all(quoted) else "" for each in (new, error))
        padding = separator * max(self.width - count, 0)
        return f"{text[:end]}{padding}{separator}{new}{separator}{error}{text[end:]}"

    def new_names(self) -> tuple[str, str]:
        taken = {name.strip().casefold() for name in self.names or ()}
        ends = itertools.chain([""], (f"_{number}" for number in itertools.count(2)))
        pairs = ((f"new_ciphertext{end}", f"error{end}") for end in ends)
        return next(pair for pair in pairs if taken.isdisjoint(pair))


@dataclasses.dataclass
class _Reading:
    """This is the top of the table under one separator."""

    dialect: Dialect
    column: int
    titles: int = 0
    names: list[str] | None = None
    filled: int = 0
    ciphertexts: list[str] = dataclasses.field(default_factory=list)
    widths: collections.Counter[int] = dataclasses.field(default_factory=collections.Counter)

    @property
    def width(self) -> int:
        if self.names is not None:
            return len(self.names)
        return self.widths.most_common(1)[0][0] if self.widths else self.column + 1


def find(table: Table, wishes: Wishes) -> Layout:
    is_named = isinstance(wishes.column, str) or isinstance(wishes.aad_column, str)
    if is_named and wishes.has_header is False:
        raise Refusal("with --no-header, a column is given by its number")
    if table.status.st_size == len(table.mark):
        raise Refusal("the table is empty")
    dialects = [Dialect(each, wishes.has_quotes) for each in wishes.separator or SEPARATORS]
    readings = [reading for each in dialects if (reading := _read(table, each, wishes))]
    best = max(
        readings,
        key=lambda each: (len(each.ciphertexts), not each.filled, each.width),
        default=None,
    )
    # A table may have nothing to move, and whoever names the separator may know better.
    if best is None or (best.filled and not best.ciphertexts and wishes.separator is None):
        raise Refusal(_why_not(table, dialects, wishes, has_column=best is not None))
    if any(map(cells.could_be_ciphertext, (best.names or [])[best.column :][:1])):
        raise Refusal("--header: the first row has a ciphertext, and so is no header")
    if best.column >= best.width:
        raise Refusal(f"--column: the header has only {best.width} columns")
    return Layout(
        best.dialect,
        best.titles,
        best.names,
        best.width,
        best.column,
        _aad_column(best, wishes.aad_column),
        cells.usual_base64(best.ciphertexts),
    )


def _read(table: Table, dialect: Dialect, wishes: Wishes) -> _Reading | None:
    """Returns nothing if the header is not found."""
    if isinstance(wishes.column, str):
        reading = _below_named_header(table.records(dialect), dialect, wishes.column, "--column")
    elif isinstance(wishes.aad_column, str):
        records = table.records(dialect)
        reading = _below_named_header(records, dialect, wishes.aad_column, "--aad-column")
        if reading is not None:
            reading.column = wishes.column
    else:
        reading = _below_any_header(
            table.records(dialect), dialect, wishes.column, wishes.has_header
        )
    if reading is None:
        return None
    above = reading.titles + (reading.names is not None)
    for record in itertools.islice(table.records(dialect), above, None):
        row = record.cells or []
        has_cell = reading.column < len(row)
        if not record.text.strip() or (has_cell and cells.is_null(row[reading.column])):
            continue
        if has_cell and cells.could_be_ciphertext(row[reading.column]):
            reading.ciphertexts.append(row[reading.column])
            reading.widths[len(row)] += 1
        reading.filled += 1
        if reading.filled == SAMPLE:
            break
    return reading


def _below_named_header(
    records: Iterator[Record], dialect: Dialect, name: str, flag: str
) -> _Reading | None:
    for titles, record in enumerate(itertools.islice(records, SAMPLE)):
        row = record.cells or []
        if (column := _place_of(name, row, flag)) is not None:
            return _Reading(dialect, column, titles, row)
        if any(map(cells.could_be_ciphertext, row)):
            break
    return None


def _below_any_header(
    records: Iterator[Record], dialect: Dialect, column: int, has_header: bool | None
) -> _Reading | None:
    """A header is the first record that is more than a title, if that reads like names."""
    top: list[Record] = []
    for record in itertools.islice(records, SAMPLE):
        top.append(record)
        if any(map(cells.could_be_ciphertext, record.cells or ())):
            break
    rows = [record.cells or [] for record in top]
    start = 1 if _SEPARATOR_LINE.fullmatch(top[0].text) else 0
    # A title fills one cell, and so does the header of a narrow table or of an unnamed index.
    least = 2 if len(rows[-1]) > 1 else 1
    for place, row in enumerate(rows[start:], start):
        filled = [index for index, cell in enumerate(row) if cell.strip()]
        if len(filled) < least and not (column > 0 and filled == [column]):
            continue
        if has_header or (has_header is None and _reads_like_names(row, rows[-1], column)):
            return _Reading(dialect, column, place, row)
        break
    return None if has_header else _Reading(dialect, column, start)


def _reads_like_names(row: list[str], data: list[str], column: int) -> bool:
    """A first row with a damaged ciphertext is no header. Its other cells tend to show that."""

    def is_value(cell: str, below: str) -> bool:
        shape = re.sub(r"\d+", "0", cell)
        return (
            cell[:1].isdigit() or cell == below != "" or cell != shape == re.sub(r"\d+", "0", below)
        )

    row, data = [cell.strip() for cell in row], [cell.strip() for cell in data]
    if column >= len(row) or cells.is_null(row[column]) or not _NAME.fullmatch(row[column]):
        return False
    # A table without ciphertexts has no other row to compare with.
    others = itertools.zip_longest(row, data if data != row else [], fillvalue="")
    return not any(itertools.starmap(is_value, others))


def _place_of(name: str, names: list[str], flag: str) -> int | None:
    places = [place for place, each in enumerate(names) if each == name] or [
        place for place, each in enumerate(names) if each.strip().casefold() == name.casefold()
    ]
    if len(places) > 1:
        raise Refusal(f"{flag}: {len(places)} columns are called {name!r}; give its number")
    return places[0] if places else None


def _aad_column(reading: _Reading, wish: str | int | None) -> int | None:
    if wish is None:
        return None
    place = _place_of(wish, reading.names or [], "--aad-column") if isinstance(wish, str) else wish
    if place is None:
        raise Refusal(f"--aad-column: the header has no column {wish!r}")
    if place >= reading.width:
        raise Refusal(f"--aad-column: the table has only {reading.width} columns")
    if place == reading.column:
        raise Refusal("--aad-column is the column of the ciphertexts, which is about to change")
    return place


def _why_not(table: Table, dialects: list[Dialect], wishes: Wishes, has_column: bool) -> str:
    if "\0" in next(table.records(dialects[0])).text:
        return (
            "the table is not text, or is UTF-16 without a byte-order mark; export it as CSV in"
            " UTF-8, with the ciphertexts in hex or base64"
        )
    names = [repr(each) for each in (wishes.column, wishes.aad_column) if isinstance(each, str)]
    if has_column:
        cause = (
            f"--column: none of its first {SAMPLE} filled cells is a ciphertext in hex or base64"
        )
    elif names:
        cause = f"no header above the rows has a column {names[0]}"
    else:
        cause = "--header: no line above the rows can be a header"
    for dialect in dialects:
        for record in itertools.islice(table.records(dialect), SAMPLE):
            for place, cell in enumerate(record.cells or (), 1):
                if cells.could_be_ciphertext(cell):
                    return f"{cause}; column {place} seems to hold the ciphertexts"
    return f"{cause}; if the separator is not one of , ; | and the tab, give --separator"
