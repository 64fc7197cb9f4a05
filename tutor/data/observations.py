"""Telling observations from what people put among and under them: totals, means, notes and rules."""

import re
from collections.abc import Callable
from decimal import Decimal

import numpy as np

from tutor.data.grid import Grid, Indexes
from tutor.data.layout import Layout, is_rule
from tutor.data.numbers import CellError
from tutor.data.spelling import is_number, is_word, quote, read_number
from tutor.errors import TutorError
from tutor.stats.sample import Floats
from tutor.text import plural

_TOTAL = "total|sum|mean|average|gesamt|soma|somme|totaal|mittel|moyenne|m[eé]dia|promedio|итого|合计|合計"
_SUMMARY = re.compile(
    rf"(grand |sub-? ?|column |overall |class |sample )?({_TOTAL})(s|e|a|me|wert)?"
    r"|avg|median|variance|st(andar)?d?\.? ?dev(iation)?|[σ∑] ?[xy]?|x̄"
)
# These may just as well be a person, a film or a state.
_MAYBE_SUMMARY = re.compile(
    rf"({_TOTAL})\b.*|.*\b({_TOTAL})|(min|max)(imum)?|n|count|all|overall|sd|var|range"
)
_ODD_CELL = re.compile(rb"total|sum|mean|average|#|---|===|___")
_LOWER_CASE = bytes(range(256)).lower()
_TAIL_ROWS = 40
_MAX_ODD_ROWS = 5_000
_COLUMNS_CHECKED = 12

# The values of one column in some rows. Raises CellError if they are not all numbers.
ReadColumn = Callable[[Indexes, int], Floats]


class Sieve:
    def __init__(self, grid: Grid, layout: Layout, totals: str | None, read_column: ReadColumn) -> None:
        self.grid = grid
        self.layout = layout
        self.totals = totals
        self.read_column = read_column
        self.left_out: dict[str, list[int]] = {}

    @property
    def notices(self) -> list[str]:
        notices = []
        for reason, rows in self.left_out.items():
            others = f" and {plural(len(rows) - 1, 'other')}" * (len(rows) > 1)
            notices.append(f"Left out {self._name(min(rows))}{others}: {reason}.")
        return notices

    def observations(self, rows: Indexes) -> Indexes:
        end = len(rows)
        while end > max(1, len(rows) - _TAIL_ROWS) and self._may_be_footer(int(rows[end - 1])):
            end -= 1
        body = self._without_odd_rows(rows[:end])
        in_footer = False
        for row in rows[end:].tolist():
            cells = self.grid.row(row)
            if is_rule(cells):
                continue
            if self._label(cells) and self._is_summary(row, body, in_footer):
                self._leave_out(row, "a summary of the data, not an observation")
                in_footer = True
            elif self._is_note(row):
                self._leave_out(row, "a note, not an observation")
            else:
                body = np.append(body, row)
        if len(body) > 3 and not in_footer and self._is_unlabelled_summary(int(body[-1]), body[:-1]):
            self._leave_out(int(body[-1]), "a summary of the data, not an observation")
            return body[:-1]
        return body

    def _leave_out(self, row: int, reason: str) -> None:
        self.left_out.setdefault(reason, []).append(row)

    def _name(self, row: int) -> str:
        return f"row {self.grid.line(row):,} ({quote(' '.join(filter(None, self.grid.row(row))))})"

    def _settle(self, row: int, doubt: str) -> bool:
        if self.totals is None:
            raise TutorError(
                f"Cannot tell whether {self._name(row)} is an observation: {doubt}. "
                "Use --totals drop to leave it out, or --totals keep to use it."
            )
        return self.totals == "drop"

    def _label(self, cells: list[str]) -> tuple[int, str] | None:
        """The column and word that may mark the row as a summary."""
        for column, cell in enumerate(cells):
            word = cell[:60].casefold().strip("*:=.() ")
            if _SUMMARY.fullmatch(word) or _MAYBE_SUMMARY.fullmatch(word):
                return column, word
            if is_word(cell) and self.grid.separator != " ":
                break
        return None

    def _after_gap(self, row: int) -> bool:
        """Whether a blank row sets this one apart, in a file that is not double-spaced."""
        used = self.grid.used_widths
        return (
            row > 3
            and not used[row - 1]
            and bool(used[self.layout.first_row : row - 1][-9:].any())
            and (np.count_nonzero(used[self.layout.first_row : row - 1][-9:] == 0) < 2)
        )

    def _may_be_footer(self, row: int) -> bool:
        cells = self.grid.row(row)
        return is_rule(cells) or self._label(cells) is not None or self._is_note(row)

    def _is_note(self, row: int) -> bool:
        cells = self.grid.row(row)
        filled = [cell for cell in cells if cell]
        if not filled or not is_word(filled[0]):
            return not filled
        announced = bool(re.match(r"[#*†©]+ ?[^\W\d]|[^\W\d][\w ]*:", filled[0])) and filled[0] != "#N/A"
        prose = announced or filled[0].count(" ") >= 2 or self._after_gap(row)
        if len(filled) == 1:
            return self.layout.width > 1 and (prose or cells.index(filled[0]) in self.layout.number_columns)
        numbers = [cell for column, cell in enumerate(cells) if column in self.layout.number_columns]
        if self.grid.separator == " " and len(cells) != self.layout.width:
            return (
                announced
                or 2 * sum(map(is_number, cells))
                < len(self.layout.number_columns) + (len(cells) > self.layout.width + 1) * 2
            )
        misfit = len(cells) != self.layout.width
        return any(map(is_word, numbers)) and (
            announced or (not any(map(is_number, numbers)) and (prose or misfit))
        )

    def _is_summary(self, row: int, body: Indexes, in_footer: bool) -> bool:
        cells = self.grid.row(row)
        column, word = self._label(cells) or (0, "")
        if column in self.layout.number_columns or (
            self.grid.separator == " " and len(cells) != self.layout.width
        ):
            return True
        if self.totals:
            return self.totals == "drop"
        certain = bool(_SUMMARY.fullmatch(word))
        if in_footer or (certain and not any(map(is_number, cells))):
            return True
        if any(cells[column].encode() in batch for batch in self.grid.column(body[-10_000:], column)):
            return False  # A category, such as Average beside Good and Poor.
        matches = self._matches(cells, body)
        if certain:
            return any(matches) or self._settle(
                row, "its name says no, but its numbers summarise nothing above it"
            )
        if len(body) < 3 or not matches or not all(matches):
            return False
        if all("sum" in each for each in matches):
            return True
        extreme = {"min", "max"} if word[:3] in ("min", "max") else set()
        fitting = all(each & extreme if extreme else each - {"min", "max"} for each in matches)
        return fitting and self._settle(row, "its name and numbers could be those of a summary")

    def _is_unlabelled_summary(self, row: int, above: Indexes) -> bool:
        cells = self.grid.row(row)
        if self.totals == "keep" or not self._stands_out(cells, row, len(above)):
            return False
        matches = self._matches(cells, above, exact=True)
        apart = self._after_gap(row) or not cells[0]
        if len(matches) < 2 - apart:
            return False
        # An id column takes no part: it may be blank, or simply count on.
        for statistic in ("sum", "mean"):
            if all(statistic in each for each in matches):
                sure = (apart and len(matches) > 1) or (statistic == "sum" and len(above) > 4)
                return sure or self._settle(row, f"each of its numbers is the {statistic} of those above it")
        return False

    def _stands_out(self, cells: list[str], row: int, count: int) -> bool:
        """Whether checking the row is worth reading every column of a long file."""
        if count < 200 or self._after_gap(row) or not cells[0]:
            return True
        for column in self.layout.number_columns:
            usual = [each[column] for each in self.layout.sample if column < len(each)]
            sizes = [abs((read_number(cell, ".") or read_number(cell, ",") or [0])[0]) for cell in usual]
            last = [
                abs(number[0])
                for mark in ".,"
                for cell in cells[column : column + 1]
                if (number := read_number(cell, mark))
            ]
            if last and max(last) <= max(sizes, default=0):
                return False
        return True

    def _matches(self, cells: list[str], rows: Indexes, exact: bool = False) -> list[set[str]]:
        """For each number in the row, the statistics of those rows that it could be."""
        matches = []
        for column in self.layout.number_columns[:_COLUMNS_CHECKED]:
            if column >= len(cells) or not is_number(cells[column]):
                continue
            try:
                values = self.read_column(rows, column)
            except CellError:
                continue
            values = values[~np.isnan(values)]
            if len(values):
                matches.append(_statistics_like(cells[column], values, exact))
                if exact and not matches[-1] & {"sum", "mean"}:
                    break
        return matches

    def _without_odd_rows(self, rows: Indexes) -> Indexes:
        """Drop rules, comments, repeats of the header, and subtotals."""
        header = [] if self.layout.header is None else self.grid.row(self.layout.header)
        dropped: list[int] = []
        labelled: list[int] = []
        for row in self._odd_rows(rows, header):
            cells = self.grid.row(row)
            label = self._label(cells)
            if cells == header:
                self._leave_out(row, "a repeat of the column names")
            elif (
                cells[0].startswith("#")
                and (len(cells[0]) == 1 or cells[0][1] == " " or len(cells) == 1)
                and is_word(cells[0])
            ):
                self._leave_out(row, "a comment")
            elif not is_rule(cells):
                labelled += [row] * (label is not None and self.totals != "keep")
                continue
            dropped.append(row)
        if labelled:
            for row in self._subtotals(labelled, rows[~np.isin(rows, dropped + labelled)]):
                self._leave_out(row, "a summary of the data, not an observation")
                dropped.append(row)
        return rows[~np.isin(rows, dropped)] if dropped else rows

    def _odd_rows(self, rows: Indexes, header: list[str]) -> list[int]:
        """A quick search of the first column, and the first column of text, for rows worth a closer look."""
        text = np.frombuffer(self.grid.text, np.uint8)
        starts = self.grid.starts.take(self.grid.first_cells.take(rows))
        first, second = text.take(starts), text.take(starts + 1)
        numeric = (first - ord("0") < 10) | (
            (first < ord("0")) & (first > ord("#")) & (second - ord("0") < 10)
        )
        searches = [(0, rows[~numeric])]
        worded = [each for each in range(self.layout.width) if each not in self.layout.number_columns]
        if worded and worded[0]:
            searches.append((worded[0], rows))
        found: set[int] = set()
        for column, candidates in searches:
            name = header[column].encode().lower() if column < len(header) else None
            offset = 0
            for cells in self.grid.column(candidates, column, _LOWER_CASE):
                joined = b"\n".join(cells)
                if any(word in joined for word in _ODD_CELL.pattern.split(b"|")) or (name and name in cells):
                    odd = [
                        i for i, cell in enumerate(cells, offset) if cell == name or _ODD_CELL.search(cell)
                    ]
                    found.update(candidates[odd].tolist())
                if len(found) > _MAX_ODD_ROWS:
                    return []  # So many are the data themselves.
                offset += len(cells)
        return sorted(found)

    def _subtotals(self, labelled: list[int], plain: Indexes) -> list[int]:
        """The labelled rows that sum up the run of rows before them, or all the data."""
        places = np.searchsorted(plain, labelled).tolist()
        subtotals = []
        for row, start, end in zip(labelled, [0, *places], places, strict=False):
            cells = self.grid.row(row)
            column, word = self._label(cells) or (0, "")
            run = plain[start:end] if end else plain
            if column in self.layout.number_columns:
                subtotals += [row] * bool(_SUMMARY.fullmatch(word))
            elif len(run) and (matches := self._matches(cells, run)):
                wanted = "sum" if re.search("total|sum", word) else "mean"
                found = [wanted in each for each in matches]
                enough = len(run) > 1 and (wanted == "sum" or len(matches) > 1)
                if (enough and all(found)) or (wanted == "sum" and _SUMMARY.fullmatch(word) and any(found)):
                    subtotals.append(row)
        return subtotals


def _statistics_like(cell: str, values: Floats, exact: bool) -> set[str]:
    """The statistics of the values that round to the cell. If `exact`, rounding to a coincidence won't do."""
    with np.errstate(all="ignore"):
        statistics = {"sum": values.sum(), "mean": values.mean()}
        if not exact:
            statistics |= {"min": values.min(), "max": values.max(), "count": len(values)}
            statistics |= {"median": np.sort(values)[[(len(values) - 1) // 2, len(values) // 2]].mean()}
            for lost in range(min(2, len(values))):
                statistics |= {f"sd{lost}": values.std(ddof=lost), f"var{lost}": values.var(ddof=lost)}
        like = set()
        for number in filter(None, (read_number(cell, mark) for mark in ".,")):
            if not np.isfinite(value := number[0]):
                continue
            decimals = max(0, -int(Decimal(repr(value)).normalize().as_tuple().exponent))
            finer_than_data = decimals and (np.round(values, decimals - 1) == values).all()
            slack = 1e-12 * abs(value) + 0.5001 * 10.0**-decimals * bool(finer_than_data or not exact)
            like |= {name for name, statistic in statistics.items() if abs(statistic - value) <= slack}
    # The sum or mean of zeros, or the mean of a constant, says nothing.
    trivial = exact and (np.ptp(values) == 0 or not statistics["sum"] or np.count_nonzero(values) < 2)
    return like - {"mean"} if trivial and statistics["sum"] else set() if trivial else like
