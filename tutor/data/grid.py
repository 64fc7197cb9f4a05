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
_BLOCK_BYTES = 1 << 17
_BATCH_CELLS = 1 << 13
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
            if width > _PACKED_WIDTH:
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
    text += b"\n" + bytes(_PACKED_WIDTH)
    size = len(text) - _PACKED_WIDTH
    everything = np.frombuffer(text, np.uint8)
    blocks, position, cell_count, row_count, open_quote = [], 0, 0, 0, False
    while position < size:
        end, reach = position, _BLOCK_BYTES
        while True:  # A block ends with a row, so one that ends inside quotes has to grow.
            end = text.find(b"\n", min(end + reach, size - 1)) + 1
            block = everything[position:end]
            breaks, open_quote = _breaks(block, ord(separator), text.find(b'"', position, end) >= 0)
            if not open_quote or end == size:
                break
            reach *= 2
        if cell_count + np.count_nonzero(breaks) * (separator != " ") > MAX_CELLS:
            raise TutorError(f"The file has more than {MAX_CELLS:,} cells, which is the limit.")
        starts, ends, last_cells = _cells(block, breaks, ord(separator))
        widths = np.diff(last_cells, prepend=-1)
        firsts = last_cells + 1 - widths
        used = _used_widths(ends > starts, firsts, last_cells)
        parts = (starts + position, ends + position, firsts + cell_count, widths, used)
        blocks.append([part.astype(np.int32) for part in parts])
        position, cell_count, row_count = end, cell_count + len(starts), row_count + len(widths)
        if row_count > 2 * MAX_ROWS + 1000:  # Blank lines may come between rows.
            raise TutorError(f"The file has more than {MAX_ROWS:,} rows, which is the limit.")
    starts, ends, firsts, widths, used = map(np.concatenate, zip(*blocks, strict=True))
    return Grid(text, separator, starts, ends, firsts, widths, used, open_quote)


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
