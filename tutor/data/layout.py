"""Working out from the top of a file what separates its cells, and which row names its columns."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from tutor.data.grid import Grid, split
from tutor.data.options import MAX_COLUMNS, SEPARATORS, ReadOptions
from tutor.data.spelling import is_missing, is_number, is_word
from tutor.errors import TutorError

_HEAD_BYTES = 200_000
_HEAD_LINES = 150
# Columns set apart by two spaces or more, so that a name can hold a single one.
_GAP = re.compile(rb"[ \t](?:[ \t]+|(?<=\t))")
_MARGIN = re.compile(rb"(?m)^[ \t]+")
_RULE = re.compile(r"[-=_:+|─━═ ]{3,}")
_UNIT = re.compile(
    r"[(\[].*[)\]]|[%$€£°].?|[kcmµ]?[mgsl][23²³]?|in|ft|lbs?|min|hr?|years?|days?|units?", re.I
)


class Layout(NamedTuple):
    header: int | None  # A row of the grid.
    first_row: int
    width: int
    number_columns: tuple[int, ...]
    sample: list[list[str]]  # The first rows of data.
    score: float  # How much like a table the text is when split this way.


def loose(name: str) -> str:
    """The name without what differs when it is retyped: case, spaces, dots and underscores."""
    return re.sub(r"[\s._]+", "", unicodedata.normalize("NFKC", name).casefold())


def is_rule(cells: list[str]) -> bool:
    """A line drawn under a header or above a total."""
    return any(cells) and all(_RULE.fullmatch(cell) for cell in cells if cell)


def find_layout(text: bytes, options: ReadOptions) -> tuple[Grid, Layout]:
    start = len(text) - len(text.lstrip(b"\n")) if text.startswith(b"\n") else 0
    lines = text[start : start + _HEAD_BYTES].split(b"\n", _HEAD_LINES)
    whole = len(lines) <= _HEAD_LINES and len(text) <= start + _HEAD_BYTES
    head = b"\n".join(lines if whole else lines[:-1] or lines)
    separators = [options.separator] if options.separator else SEPARATORS.values()
    trials = [(each, False) for each in separators if each.encode() in head.replace(b"\t", b"\t ")]
    if " " in separators and b"  " in head:
        trials.append((" ", True))
    best: tuple[Layout, str, bool] | None = None
    for separator, gaps in trials or [(options.separator or "\t", False)]:
        layout = _lay_out(_split(head, separator, gaps), options, best[0].score if best else -1)
        if layout and (best is None or layout.score > best[0].score):
            best = layout, separator, gaps
    if best is None:
        raise TutorError("There are no data in it.")
    layout, separator, gaps = best
    header = None if layout.header is None else layout.header + start
    return _split(text, separator, gaps), layout._replace(header=header, first_row=layout.first_row + start)


def _split(text: bytes, separator: str, gaps: bool) -> Grid:
    if not gaps:
        return split(text, separator)
    from dataclasses import replace

    return replace(split(_GAP.sub(b"\t", _MARGIN.sub(b"", text)), "\t"), separator=" ")


def _lay_out(grid: Grid, options: ReadOptions, score_to_beat: float) -> Layout | None:
    spaced = grid.separator == " "
    counts = (grid.used_widths if spaced else grid.widths).tolist()
    widths = {row: counts[row] for row in grid.used_widths.nonzero()[0].tolist()}
    if not widths:
        return None
    # Later lines count for more, as titles come first.
    votes: Counter[int] = Counter()
    for place, width in enumerate(widths.values()):
        votes[width] += (len(widths) + place) * (width > 1)
    width = votes.most_common(1)[0][0]
    if width > MAX_COLUMNS and score_to_beat < 0:
        raise TutorError(f"It has more than {MAX_COLUMNS:,} columns, which is the limit.")
    regular = [row for row in widths if widths[row] == width]
    score = len(regular) / len(widths) * (width > 1)
    if width > MAX_COLUMNS:
        return None

    typical = [grid.row(row) for row in regular[len(regular) // 3 :][-30:]]
    number_columns = _number_columns(typical, width)
    used = max(map(len, typical))
    score += len(number_columns) / used * score
    rows: dict[int, list[str]] = {}
    streak = 0
    for row in widths:  # The header comes before the first few rows of data.
        rows[row] = cells = grid.row(row)[: MAX_COLUMNS + 1]
        streak = streak + 1 if widths[row] == width and _is_data(cells, number_columns) else 0
        if streak == 8:
            break
    header = _find_header(grid, rows, range(used, width + 1), number_columns, options)
    if header is None:
        data = [row for row, cells in rows.items() if not is_word(cells[0]) or widths[row] == width]
        first_row = min(data or rows)
    else:
        first_row = _after_header(header, rows, number_columns)
        score += 0.5 * (widths[header] == width) + 2 * _share_expected(rows[header], options)
    sample = [cells for row, cells in rows.items() if row >= first_row] + typical[1:]
    return Layout(header, first_row, used, number_columns, sample, score)


def _number_columns(rows: list[list[str]], width: int) -> tuple[int, ...]:
    balance = [0.0] * width
    for cells in rows:
        for column, cell in enumerate(cells):
            balance[column] += 1.01 if is_number(cell) else -is_word(cell)
    return tuple(column for column in range(width) if balance[column] > 0)


def _in_columns(cells: list[str], columns: tuple[int, ...]) -> list[str]:
    return [cells[column] for column in columns if column < len(cells)]


def _is_data(cells: list[str], number_columns: tuple[int, ...]) -> bool:
    values = _in_columns(cells, number_columns)
    return any(map(is_number, values)) and not any(map(is_word, values))


def _share_expected(cells: list[str], options: ReadOptions) -> float:
    if not options.expected:
        return 0
    names = set(map(loose, cells))
    return sum(loose(name) in names for name in options.expected) / len(options.expected)


def _find_header(
    grid: Grid,
    rows: dict[int, list[str]],
    widths: range,
    number_columns: tuple[int, ...],
    options: ReadOptions,
) -> int | None:
    if options.header is not None:
        return min(rows) if options.header else None
    spaced_out = grid.source(max(rows)).count(f"{grid.separator} ".encode())

    def merit(row: int) -> tuple[float, ...]:
        cells = rows[row]
        names = sum(map(_is_name, _in_columns(cells, number_columns)))
        filled = sum(map(bool, cells[1 : widths.start])) + 1
        fits = len(cells) in widths or grid.widths[row] == widths[-1]
        prose = (
            cells[0].startswith("#")
            + cells[0].endswith(":")
            + (row + 1 not in rows)
            + (grid.separator != " " and not spaced_out and f"{grid.separator} ".encode() in grid.source(row))
        )
        # Of two rows of words above several columns of numbers, the upper one is a title.
        lowest = row if names > 1 and not _is_units(cells, number_columns) else 0
        return _share_expected(cells, options) * filled, names, filled, fits, -prose, lowest, -row

    candidates = []
    for row, cells in rows.items():
        values = _in_columns(cells, number_columns)
        if values and not any(map(is_word, cells)) and _is_data(cells, number_columns) and len(cells) > 1:
            if len(cells) in widths or candidates:
                candidates += [row] * (_share_expected(cells, options) == 1)
                break
        elif is_rule(cells) or sum(map(bool, cells)) < min(2, widths.start - 1) + (
            widths[0] == 2 > len(cells)
        ):
            continue
        elif (
            not values or any(map(_is_name, values)) or _are_years(values) or _share_expected(cells, options)
        ):
            candidates.append(row)
    if not candidates:
        return None
    header = max(candidates, key=merit)
    # Words that follow rows of data, with no names above those, are a fault or a footnote.
    earlier = [cells for row, cells in rows.items() if row < header and _is_data(cells, number_columns)]
    later = [cells for row, cells in rows.items() if row > header and _is_data(cells, number_columns)]
    return None if earlier and not later else header


def _is_name(cell: str) -> bool:
    return is_word(cell) and not _RULE.fullmatch(cell)


def _are_years(cells: list[str]) -> bool:
    years = [cell for cell in cells if re.fullmatch(r"(19|20)\d\d", cell)]
    return len(cells) > 1 and cells == sorted(set(years))


def _is_units(cells: list[str], number_columns: tuple[int, ...]) -> bool:
    values = [cell for cell in _in_columns(cells, number_columns) if not is_missing(cell)]
    units = sum(bool(_UNIT.fullmatch(cell)) for cell in values)
    return not any(map(is_number, cells)) and 2 * units >= len(values) > 0


def _after_header(header: int, rows: dict[int, list[str]], number_columns: tuple[int, ...]) -> int:
    """The first row of data: past a rule, or a row of units."""
    first_row = header + 1
    for row, cells in rows.items():
        if row > header:
            if not is_rule(cells) and not _is_units(cells, number_columns):
                break
            first_row = row + 1
    return first_row
