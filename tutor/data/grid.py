"""Splitting text into cells. Only their positions are kept, so a column costs nothing until it is used."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tutor.data.options import MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from tutor.errors import TutorError

Indexes = NDArray[np.signedinteger]
Flags = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

_NEWLINE, _SPACE, _TAB, _QUOTE = b'\n \t"'
# Work goes in pieces that fit the processor's cache.
_BLOCK_BYTES = 1 << 18
_BATCH_CELLS = 1 << 13
_MAX_ROW_BYTES = 10_000_000
_MAX_LINES = 2 * MAX_ROWS + 1000  # Blank lines may come between rows.
_PACKED_WIDTH = 64
_PREFIX_MASKS = 255 * np.tri(_PACKED_WIDTH + 1, _PACKED_WIDTH, -1, dtype=np.uint8)


@dataclass(frozen=True, eq=False)
class Grid:
    """Rows of cells, as spans of UTF-8 text without their quotes and padding."""

    text: bytes
    separator: str
    starts: Indexes
    ends: Indexes
    first_cells: Indexes  # Of each row.
    widths: Indexes  # Cells in each row.
    used_widths: Indexes  # Up to each row's last cell that is not empty.
    open_quote: bool
    sideways: bool = False  # Each row here was a column of the file.

    def row(self, row: int) -> list[str]:
        """Its cells up to the last that is filled. A row that is past the limit is cut just past it."""
        first = int(self.first_cells[row])
        cells = slice(first, first + min(int(self.used_widths[row]), MAX_COLUMNS + 1))
        spans = zip(self.starts[cells].tolist(), self.ends[cells].tolist(), strict=True)
        return [cell_text(self.text[start:end]) for start, end in spans]

    def place(self, row: int) -> str:
        """Such as "row 12", counted as an editor or spreadsheet does."""
        line = self.text.count(b"\n", 0, self.starts[self.first_cells[row]]) + 1
        return f"{'column' if self.sideways else 'row'} {line:,}"

    def source(self, row: int) -> bytes:
        """The row as written, up to its first line break."""
        start = int(self.starts[self.first_cells[row]])
        return self.text[self.text.rfind(b"\n", 0, start) + 1 : self.text.find(b"\n", start)]

    def column(self, rows: Indexes, column: int, table: bytes | None = None) -> Iterator[list[bytes]]:
        """The column's cells in batches, their bytes translated by `table`. A short row's cell is empty."""
        for offset in range(0, len(rows), _BATCH_CELLS):
            batch = rows[offset : offset + _BATCH_CELLS]
            cells = self.first_cells.take(batch).astype(np.intp) + column
            starts = self.starts.take(cells, mode="clip")
            lengths = (self.ends.take(cells, mode="clip") - starts) * (column < self.widths.take(batch))
            width = 1 << max(int(lengths.max()) - 1, 7).bit_length()  # Powers of two copy fastest.
            if width > _PACKED_WIDTH or starts.max() + width > len(self.text):
                spans = zip(starts.tolist(), lengths.tolist(), strict=True)
                yield [self.text[start : start + length].translate(table) for start, length in spans]
                continue
            # Copy `width` bytes from each start at once, then blank out what lies past each cell's end.
            windows = np.ndarray((len(self.text) - width + 1,), f"S{width}", self.text, strides=(1,))
            packed = windows[starts].view(np.uint8).reshape(-1, width)
            packed &= _PREFIX_MASKS[:, :width].take(lengths, axis=0)
            yield np.frombuffer(packed.tobytes().translate(table) if table else packed, f"S{width}").tolist()


def cell_text(cell: bytes) -> str:
    return cell.decode(errors="replace").replace('""', '"').strip().strip("\ufeff\u200b")


def split(text: bytes, separator: str) -> Grid:
    """Split lines ending in \\n as the csv module would. A space separator is any run of blanks."""
    if not text.endswith(b"\n"):
        text += b"\n"
    # Room for the most that there could be. What is never written to takes no memory.
    spans = np.empty((2, min(len(text), MAX_CELLS)), dtype=np.int32)
    rows = np.empty((3, min(len(text), _MAX_LINES)), dtype=np.int32)
    position, cell_count, row_count, open_quote = 0, 0, 0, False
    while position < len(text):
        block, breaks, open_quote = _next_block(text, position, ord(separator))
        starts, ends, lasts = _cells(block, breaks, ord(separator))
        new_cells = slice(cell_count, cell_count + len(starts))
        new_rows = slice(row_count, row_count + len(lasts))
        if new_cells.stop > MAX_CELLS:
            raise TutorError(f"It has more than {MAX_CELLS:,} cells, which is the limit.")
        if new_rows.stop > _MAX_LINES:
            raise TutorError(f"It has more than {MAX_ROWS:,} rows, which is the limit.")
        firsts = np.concatenate(([0], lasts[:-1] + 1))
        spans[0, new_cells], spans[1, new_cells] = starts + position, ends + position
        rows[0, new_rows], rows[1, new_rows] = firsts + cell_count, lasts + 1 - firsts
        rows[2, new_rows] = _used_widths(ends > starts, firsts, lasts)
        position, cell_count, row_count = position + len(block), new_cells.stop, new_rows.stop
    (starts, ends), (firsts, widths, used_widths) = spans[:, :cell_count], rows[:, :row_count]
    return Grid(text, separator, starts, ends, firsts, widths, used_widths, open_quote)


def _next_block(text: bytes, start: int, separator: int) -> tuple[Bytes, Flags, bool]:
    """Some whole rows, which of their bytes end a cell, and whether the text ends inside quotes."""
    end, reach = start, _BLOCK_BYTES
    while True:
        end = text.find(b"\n", min(end + reach, len(text) - 1)) + 1
        if end - start > _MAX_ROW_BYTES + 2 * _BLOCK_BYTES:
            line = text.count(b"\n", 0, start) + 1
            raise TutorError(
                f"A row at or after row {line:,} is longer than {_MAX_ROW_BYTES // 10**6} MB, which is the "
                "limit. Look for a quotation mark that is never closed."
            )
        block = np.frombuffer(text, np.uint8, end - start, start)
        breaks, open_quote = _breaks(block, separator, text.find(b'"', start, end) >= 0)
        if not open_quote or end == len(text):
            return block, breaks, open_quote
        reach = min(2 * reach, _MAX_ROW_BYTES // 4)


def _breaks(block: Bytes, separator: int, has_quotes: bool) -> tuple[Flags, bool]:
    """Which bytes end a cell, and whether the block ends inside quotes."""
    breaks = (block == separator) | (block == _NEWLINE)
    if separator == _SPACE:
        breaks |= block == _TAB
    if not has_quotes:
        return breaks, False
    quotes = np.flatnonzero(block == _QUOTE)
    if (quotes[1:] - quotes[:-1] == 1).any():
        # A doubled quote changes nothing, so only runs of odd length count.
        run_starts = np.flatnonzero(np.diff(quotes, prepend=-2) > 1)
        quotes = quotes[run_starts[np.diff(run_starts, append=len(quotes)) % 2 == 1]]
    # A quote that starts a cell opens or closes quoting; any other, like that of 5'10", leaves it closed.
    before = quotes - 1 if separator == _SPACE else _skip_padding(block, quotes - 1, -1, separator)
    toggles = breaks.take(before)
    if not toggles[::2].all() or toggles[1::2].any():
        count = np.cumsum(toggles)
        inside = (count - np.maximum.accumulate(count * ~toggles)) % 2 == 1
    else:
        inside = toggles
    lengths = np.diff(quotes, prepend=0, append=len(block))
    breaks &= np.repeat(np.concatenate(([True], ~inside)), lengths)
    open_quote = not breaks[-1]
    breaks[-1] = True
    return breaks, open_quote


def _cells(block: Bytes, breaks: Flags, separator: int) -> tuple[Indexes, Indexes, Indexes]:
    """Where each cell starts and ends, and which cells end a row."""
    ends: Indexes = np.flatnonzero(breaks)
    starts: Indexes = np.concatenate(([0], ends[:-1] + 1))
    ends_row = block.take(ends) == _NEWLINE
    if separator == _SPACE:
        kept = np.flatnonzero(ends_row | (ends > starts))
        starts, ends, ends_row = starts.take(kept), ends.take(kept), ends_row.take(kept)
    else:
        starts = _skip_padding(block, starts, 1, separator)
        ends = np.maximum(_skip_padding(block, ends - 1, -1, separator) + 1, starts)
    quoted = block.take(starts) == _QUOTE
    if quoted.any():
        quoted &= (block.take(ends - 1) == _QUOTE) & (ends - starts > 1)
        starts, ends = starts + quoted, ends - quoted
    return starts, ends, np.flatnonzero(ends_row)


def _skip_padding(block: Bytes, positions: Indexes, step: int, separator: int) -> Indexes:
    """Move each position past blanks. Position −1 is the block's final line break, which stops it."""
    tab = _SPACE if separator == _TAB else _TAB
    found = block.take(positions)
    if not ((found == _SPACE) | (found == tab)).any():
        return positions
    solid = np.concatenate(([True], (block != _SPACE) & (block != tab)))
    rank = np.cumsum(solid, dtype=np.int32).take(positions + (step < 0)) - (step < 0)
    return np.flatnonzero(solid).take(rank) - 1


def _used_widths(filled: Flags, firsts: Indexes, lasts: Indexes) -> Indexes:
    if filled.take(lasts).all():
        return lasts + 1 - firsts
    latest_filled = np.maximum.accumulate(np.arange(1, len(filled) + 1) * filled)
    return np.asarray(np.maximum(latest_filled.take(lasts) - firsts, 0))
