"""isokex-migrate, which moves a table's ciphertexts to a new key. docs/migration.md is its manual.

`command` reads the `options`, finds the `layout` of a `table`, has a `mover` answer its rows on
several threads, and appends them to the `output`. `cells` reads and writes ciphertexts as text.
"""


class Refusal(Exception):
    """The run cannot start or go on with these files or flags. The message says what to change."""
