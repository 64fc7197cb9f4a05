"""The one reader of data files: a path or bytes in, a Table out."""

import re
import sys
from pathlib import Path

import numpy as np
from charset_normalizer import from_bytes

from tutor.data.grid import Grid, Indexes
from tutor.data.layout import Layout, find_layout
from tutor.data.numbers import NumberReader
from tutor.data.observations import Sieve
from tutor.data.options import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, ReadOptions
from tutor.data.spelling import is_number, quote
from tutor.data.table import Table
from tutor.errors import TutorError
from tutor.text import nearest, plural, printable

__all__ = ["ReadOptions", "parse_table", "read_table"]

_DEFAULTS = ReadOptions()
_SEPARATOR_LINE = re.compile(rb'\n*"?sep=([,;|\t ])"?[,; \t]*(?=\n)', re.IGNORECASE)
_NOT_TEXT = "It is neither a text file nor an xlsx workbook. Save it as CSV (UTF-8) or xlsx."


def read_table(source: Path | str, options: ReadOptions = _DEFAULTS) -> Table:
    """Read a file, or standard input if `source` is "-"."""
    if source == "-":
        return parse_table(sys.stdin.buffer.read(MAX_BYTES + 1), "standard input", options)
    path = Path(source)
    try:
        _check_size(path.stat().st_size, path.name)
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        neighbours = (each.name for each in path.parent.glob("*"))
        raise TutorError(f"There is no file '{path}'.{nearest(path.name, neighbours)}") from None
    except OSError as error:
        raise TutorError(f"Cannot read '{path}': {error.strerror}.") from None
    return parse_table(content, path.name, options)


def parse_table(content: bytes, name: str, options: ReadOptions = _DEFAULTS) -> Table:
    """Read the content of a text file or xlsx workbook. Messages call it `name`."""
    name = printable(name)
    _check_size(len(content), name)
    try:
        if not content.startswith(b"PK\x03\x04"):
            return _parse_text(_decode(content), name, options)
        from tutor.data.workbook import read_sheet

        sheet = read_sheet(content, options)
        if sheet.has_columns:
            options = options._replace(separator="\t")
        table = _parse_text(sheet.text, name, options, sheet.has_columns)
    except TutorError as error:
        raise TutorError(f"{name}: {error}") from None
    table.notices[:0] = sheet.notices
    return table


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise TutorError(f"{name} is larger than {MAX_BYTES // 10**6} MB, which is the limit.")


def _decode(content: bytes) -> bytes:
    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best()
    if match is None or "\0" in str(match):
        raise TutorError(_NOT_TEXT)
    text = str(match).encode()
    if b"\r" in text:
        text = text.translate(None, b"\r") if b"\n" in text and _only_crlf(text) else _unify_line_ends(text)
    return text.removesuffix(b"\x1a")


def _only_crlf(text: bytes) -> bool:
    return text.count(b"\r") == text.count(b"\r\n")


def _unify_line_ends(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _parse_text(text: bytes, name: str, options: ReadOptions, workbook: bool = False) -> Table:
    # Lines are blanked, not removed, so that every row keeps its number.
    if declared := _SEPARATOR_LINE.match(text):
        options = options._replace(separator=options.separator or declared[1].decode())
        text = b"\n" * declared[0].count(b"\n") + text[declared.end() :]
    if options.skip > 0:
        *skipped, rest = text.split(b"\n", min(options.skip, len(text)))
        text = b"\n" * len(skipped) + rest * (len(skipped) == options.skip)
    grid, layout = find_layout(text, options)
    if grid.open_quote:
        raise TutorError(f"A quotation mark in row {grid.line(len(grid.widths) - 1):,} is never closed.")
    rows: Indexes = np.flatnonzero(grid.used_widths)
    notices = _heading_notices(grid, rows[: np.searchsorted(rows, layout.first_row)], layout)
    rows = rows[np.searchsorted(rows, layout.first_row) :]
    if len(rows) > MAX_ROWS:
        raise TutorError(f"It has more than {MAX_ROWS:,} rows, which is the limit.")
    numbers = NumberReader(grid, layout, options.decimal, workbook)
    sieve = Sieve(grid, layout, options.totals, lambda some, column: numbers.read(some, column)[0])
    rows = sieve.observations(rows)
    if not len(rows):
        raise TutorError("There are no rows of data under the column names.")
    names = _column_names(grid, rows, layout, notices)
    _check_widths(grid, rows, len(names), notices)
    return Table(name, names, rows, numbers, notices + sieve.notices)


def _heading_notices(grid: Grid, above: Indexes, layout: Layout) -> list[str]:
    skipped = [row for row in above.tolist() if row != layout.header]
    if not skipped:
        return []
    first = quote(" ".join(filter(None, grid.row(skipped[0]))))
    return [f"Skipped {plural(len(skipped), 'row')} above the data, from {first}."]


def _column_names(grid: Grid, rows: Indexes, layout: Layout, notices: list[str]) -> tuple[str, ...]:
    if layout.header is None:
        # Under a title, the order of x and y is anyone's guess.
        names = (
            ["x", "y"] if layout.width == 2 and not notices else [f"V{i + 1}" for i in range(layout.width)]
        )
        notices.append(f"No row names the columns, so they are called {', '.join(names[:9])}.")
        return tuple(names)
    names = [" ".join(printable(cell).split()) for cell in grid.row(layout.header)]
    if len(names) > MAX_COLUMNS:
        raise TutorError(f"It has more than {MAX_COLUMNS:,} columns, which is the limit.")
    width = int(grid.used_widths.take(rows).max())
    if width > len(names) and grid.separator != " ":
        names += [""] * (min(width, int(grid.widths[layout.header]), MAX_COLUMNS) - len(names))
    if width == len(names) + 1 and _has_row_names(grid, rows, layout.header, width):
        names.insert(0, "")
    if names[0].startswith("#") and names[0].strip("# "):
        names[0] = names[0].strip("# ")
    elif names[0] == "#" and grid.separator == " " and width < len(names):
        del names[0]
    return tuple(name or f"V{i + 1}" for i, name in enumerate(names))


def _has_row_names(grid: Grid, rows: Indexes, header: int, width: int) -> bool:
    """R and pandas start each row with a label, and give that column no name."""
    if (grid.used_widths.take(rows) != width).any():
        return False
    labels = [grid.row(row)[0] for row in rows[:100].tolist()]
    quoted = grid.source(rows[0]).startswith(b'"') and grid.source(header).startswith(b'"')
    printed = grid.separator == " " and grid.source(header).startswith(b" ")
    counted = grid.separator != "," and labels == [str(i + 1) for i in range(len(labels))]
    worded = grid.separator != "," and not any(map(is_number, labels))
    return len(set(labels)) == len(labels) and (
        quoted or printed or worded or (counted and grid.separator != " ")
    )


def _check_widths(grid: Grid, rows: Indexes, width: int, notices: list[str]) -> None:
    used = grid.used_widths.take(rows)
    spaced = grid.separator == " "
    if (wrong := used != width if spaced else used > width).any():
        row = int(rows[wrong.argmax()])
        if spaced:
            advice = "Between spaces, write NA for a missing value and put quotes around a name with a space."
        elif grid.separator == ",":
            advice = 'Put quotes around a value with a comma in it, as in "1,5".'
        else:
            advice = "Remove the extra value, or name its column."
        raise TutorError(
            f"Row {grid.line(row):,} has {plural(int(grid.used_widths[row]), 'value')}, but there "
            f"{'is' if width == 1 else 'are'} {plural(width, 'column')}. {advice} "
            "If the file is split wrongly, use --separator or --skip."
        )
    if not spaced and (short := grid.widths.take(rows) < width).any():
        notices.append(
            f"{plural(int(short.sum()), 'row')} ended early, from row {grid.line(int(rows[short.argmax()])):,}. "
            "The cells left off the end are read as missing."
        )
