"""Reading a column as numbers, with one decimal mark and one unit throughout."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from fastnumbers import try_array

from tutor.data.grid import Grid, Indexes, cell_text
from tutor.data.layout import Layout
from tutor.data.spelling import is_missing, possible_marks, quote, read_number
from tutor.stats.sample import Floats

_SWAP_MARKS = bytes.maketrans(b".,", b",.")
_MARK_NAMES = {".": "point", ",": "comma"}
_ENOUGH_VOTES = 20


@dataclass
class CellError(Exception):
    index: int  # Among the rows that were asked for.
    problem: str


@dataclass(frozen=True)
class NumberReader:
    grid: Grid
    layout: Layout
    decimal: str | None

    def read(self, rows: Indexes, column: int) -> tuple[Floats, list[str]]:
        """The values, with NaN where one is missing, and notices of what was assumed."""
        decimal, notices = self._decimal_mark(rows, column)
        swap = _SWAP_MARKS if decimal == "," else None
        values = np.empty(len(rows))
        units: dict[str, tuple[int, str]] = {}  # The first cell with each.
        absent: set[bytes] = set()
        offset = 0
        for cells in self.grid.column(rows, column, swap):
            batch = values[offset : offset + len(cells)]
            try_array(cells, batch, on_fail=math.nan)
            plain = np.isfinite(batch)
            if "" not in units and batch[plain].any():
                first = int((plain & (batch != 0)).argmax())
                units[""] = offset + first, cell_text(cells[first].translate(swap))
            for index in np.flatnonzero(~plain).tolist():
                if cells[index] in absent:
                    continue
                text = cell_text(cells[index].translate(swap))
                if (number := read_number(text, decimal)) and math.isfinite(number[0]):
                    batch[index] = number[0]
                    if number[0] and number[1] not in units:
                        units[number[1]] = offset + index, text
                elif is_missing(text):
                    absent.add(cells[index])
                else:
                    raise CellError(offset + index, self._why_not(column, text, decimal))
            offset += len(cells)
        if len(units.keys() - {""}) > 1 or ("%" in units and len(units) > 1):
            (_, earlier), (index, text) = sorted(units.values())[-2:]
            raise CellError(
                index, f"{quote(text)} is not in the unit of {quote(earlier)}. Write them one way."
            )
        return values, notices + ["5% is read as 5, not as 0.05."] * ("%" in units)

    def _why_not(self, column: int, text: str, decimal: str) -> str:
        marks = possible_marks(text)
        if decimal in marks:
            return f"{quote(text)} is too large to work with."
        if marks:
            return (
                f"{quote(text)} does not fit this column, which is read with a decimal "
                f"{_MARK_NAMES[decimal]}. Write all its numbers one way."
            )
        if column in self.layout.number_columns:
            return f"{quote(text)} is not a number. Correct it, or write NA if the value is missing."
        return f"{quote(text)} is not a number. To use a category, code it as a column of 0s and 1s."

    def _decimal_mark(self, rows: Indexes, column: int) -> tuple[str, list[str]]:
        """1,234 alone could be either. The column decides, then the rest of the file, then its separator."""
        if self.decimal:
            return self.decimal, []
        separator, elsewhere = self.grid.separator, self._mark_elsewhere
        points_are_plain = elsewhere == "." if elsewhere else separator != ";"
        if points_are_plain and not (self._has_comma_cells and any(self._cells_with(",", rows, column))):
            return ".", []
        votes: Counter[str] = Counter()
        unsure: tuple[int, str] | None = None
        for index, text in self._cells_with(".,", rows, column):
            marks = possible_marks(text)
            if len(marks) == 1:
                votes[marks] += 1
                if votes[marks] == _ENOUGH_VOTES:
                    break
            elif marks and (unsure is None or ("," in text and "," not in unsure[1])):
                unsure = index, text
        if votes or unsure is None:
            return max(".,", key=votes.__getitem__), []
        index, text = unsure
        readings = {mark: f"{number[0]:.15g}" for mark in ".," if (number := read_number(text, mark))}
        mark = elsewhere or {",": ".", ";": "," if "," in text else None}.get(separator)
        if mark is None:
            raise CellError(
                index,
                f"{quote(text)} could be {readings['.']} or {readings[',']}, and nothing in the file says "
                f"which. Use --decimal point for {readings['.']}, or --decimal comma for {readings[',']}.",
            )
        other = _MARK_NAMES["." if mark == "," else ","]
        notice = f"{quote(text)} is read as {readings[mark]}. If that is wrong, use --decimal {other}."
        return mark, [notice] * (mark not in text or not elsewhere)

    def _cells_with(self, marks: str, rows: Indexes, column: int) -> Iterator[tuple[int, str]]:
        offset, codes = 0, marks.encode()
        for cells in self.grid.column(rows, column):
            joined = b"".join(cells)
            if any(code in joined for code in codes):
                for index, cell in enumerate(cells, offset):
                    if codes[0] in cell or codes[-1] in cell:
                        yield index, cell_text(cell)
            offset += len(cells)

    @cached_property
    def _mark_elsewhere(self) -> str | None:
        """The decimal mark that the file's first rows agree on, if they show one."""
        columns = self.layout.number_columns
        cells = (row[each] for row in self.layout.sample for each in columns if each < len(row))
        shown = set(map(possible_marks, cells)) & {".", ","}
        return shown.pop() if len(shown) == 1 else None

    @cached_property
    def _has_comma_cells(self) -> bool:
        return b"," in self.grid.text and (self.grid.separator != "," or b'"' in self.grid.text)
