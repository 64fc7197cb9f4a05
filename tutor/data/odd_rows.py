"""A quick search of a table of any length for the few rows that are worth a closer look."""

import re
from collections.abc import Iterator

import numpy as np

from tutor.data.grid import Grid, Indexes
from tutor.data.layout import Layout

_ODD_WORDS = (b"total", b"sum", b"mean", b"average", b"#", b"---", b"===", b"___")
_ODD_CELL = re.compile(b"|".join(_ODD_WORDS))
_LOWER_CASE = bytes(range(256)).lower()
_MOST_FOUND = 2_000
_LABEL_COLUMNS = 3
_LONG_FILE = 100_000


def find_odd_rows(grid: Grid, rows: Indexes, layout: Layout, header: list[str]) -> list[int]:
    """Those that may be a subtotal, a rule, a comment or the header again."""
    labels = [each for each in range(layout.width) if each not in layout.number_columns][:_LABEL_COLUMNS]
    if len(rows) > _LONG_FILE and b"total" not in (grid.text[:5000] + grid.text[-5000:]).lower():
        labels = []  # A file with subtotals starts or ends with one.
    searches = [(0, _not_opening_with_a_number(grid, rows)), *((each, rows) for each in labels if each)]
    found: set[int] = set()
    for column, candidates in searches:
        name = header[column].encode().lower() if column < len(header) else b""
        in_column: list[int] = []
        for batch in _search(grid, candidates, column, name):
            in_column += batch
            if len(in_column) > _MOST_FOUND:
                break  # So many are the data themselves.
        else:
            found.update(in_column)
    return sorted(found)


def _not_opening_with_a_number(grid: Grid, rows: Indexes) -> Indexes:
    text = np.frombuffer(grid.text, np.uint8)
    starts = grid.starts.take(grid.first_cells.take(rows))
    doubtful = np.flatnonzero(text.take(starts) - ord("0") > 9)  # Bytes below "0" wrap around.
    first, second = text.take(starts[doubtful]), text.take(starts[doubtful] + 1, mode="clip")
    signed = ((first == ord("-")) | (first == ord("."))) & (second - ord("0") <= 9)
    return np.asarray(rows[doubtful[~signed]])


def _search(grid: Grid, rows: Indexes, column: int, name: bytes) -> Iterator[list[int]]:
    offset = 0
    for cells in grid.column(rows, column, _LOWER_CASE):
        joined = b"\n".join(cells)
        if any(word in joined for word in _ODD_WORDS) or (name and name in joined):
            odd = (i for i, cell in enumerate(cells, offset) if cell == name != b"" or _ODD_CELL.search(cell))
            yield rows[list(odd)].tolist()
        offset += len(cells)
