"""What a run tells its user. No text from a table or a server can steer the terminal."""

import contextlib
import sys
from collections.abc import Callable, Iterator

from .layout import Layout
from .mover import Tally

# With no success in so many rows, the fault is hardly theirs.
_SUSPICIOUS = 100
_ALL_FAILED = (
    "no row has opened: check --private-key, and the old messages' info, aad, aead and kdf"
    " (--old-aad= says that they have no aad)"
)


def printable(text: str) -> str:
    return text if text.isprintable() else repr(text)[1:-1]


def complain(message: str) -> None:
    print(f"isokex-migrate: {printable(message)}", file=sys.stderr)


def show_layout(layout: Layout) -> None:
    """A header is only inferred, so the user must be able to see what was."""

    def column(place: int) -> str:
        name = "" if layout.names is None else f" ({layout.names[place][:60]!r})"
        return f"column {place + 1}{name}"

    bound = "" if layout.aad_column is None else f", bound to {column(layout.aad_column)},"
    header = "no header" if layout.names is None else "a header"
    titles = f" below {layout.titles} other lines" if layout.titles else ""
    print(
        f"Moving {column(layout.column)}{bound} of {layout.width}, separated by"
        f" {layout.dialect.separator!r}, with {header}{titles}",
        file=sys.stderr,
    )


@contextlib.contextmanager
def progress(start: int, size: int) -> Iterator[Callable[[int, Tally], None]]:
    """Yields a function that takes the place in the table, in bytes, and the rows so far."""
    bar, has_warned = None, False
    if sys.stderr.isatty():
        from tqdm import tqdm  # type: ignore[import-untyped]

        bar = tqdm(initial=start, total=size, unit="B", unit_scale=True, dynamic_ncols=True)

    def advance(position: int, tally: Tally) -> None:
        nonlocal has_warned
        if bar is not None:
            bar.set_postfix_str(f"{tally.moved} moved, {tally.failed} failed", refresh=False)
            bar.update(position - bar.n)
        # The run goes on, since the later rows may be for this key.
        if not has_warned and _none_opened(tally) and tally.failed >= _SUSPICIOUS:
            has_warned = True
            with contextlib.nullcontext() if bar is None else bar.external_write_mode(sys.stderr):
                complain(f"so far, {_ALL_FAILED}")

    with contextlib.nullcontext() if bar is None else bar:
        yield advance


def show_tally(tally: Tally) -> None:
    empty = f", {tally.empty} empty" if tally.empty else ""
    rows = tally.moved + tally.empty + tally.failed
    print(f"{rows} rows: {tally.moved} moved{empty}, {tally.failed} failed")
    for reason, (count, line, message) in sorted(tally.failures.items()):
        print(printable(f"  {reason}: {count}, first on line {line}: {message}"))
    if _none_opened(tally):
        complain(_ALL_FAILED)


def _none_opened(tally: Tally) -> bool:
    return tally.moved == 0 and "DECRYPTION_FAILED" in tally.failures
