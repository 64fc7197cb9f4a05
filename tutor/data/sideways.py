"""Textbooks print a row for x and a row for y. This gives such a table a column for each."""

from dataclasses import replace

import numpy as np

from tutor.data.grid import Grid
from tutor.data.layout import Layout, find_layout, loose
from tutor.data.options import ReadOptions
from tutor.errors import TutorError

_MOST_VARIABLES = 20


def turned_upright(grid: Grid, layout: Layout, options: ReadOptions) -> tuple[Grid, Layout]:
    """The table as it is, unless its rows are variables."""
    if options.header is not None or not 2 <= np.count_nonzero(grid.used_widths) <= _MOST_VARIABLES:
        return grid, layout
    top = layout.first_row if layout.header is None else layout.header
    table = [grid.row(row) for row in np.flatnonzero(grid.used_widths).tolist() if row >= top]
    if options.expected:
        labels = {loose(cells[0]) for cells in table}
        named = len(options.expected) > 1 and set(map(loose, options.expected)) <= labels
    else:
        named = len(table) == 2 and layout.header is None
    if not named or layout.width < 3 or layout.number_columns != tuple(range(1, layout.width)):
        return grid, layout
    if any(len(cells) != layout.width for cells in table):
        raise TutorError("Each row seems to be a variable, but they differ in length. Write NA for a gap.")
    lines = ("\t".join(" ".join(cell.split()) for cell in each) for each in zip(*table, strict=True))
    grid, layout = find_layout("\n".join(lines).encode(), options._replace(separator="\t", header=True))
    return replace(grid, sideways=True), layout
