"""Slips of the pen, which can spoil the right method on any quantity."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tutor.marking.pool import Pool, gives
from tutor.marking.reading import Reading
from tutor.marking.search import ROWS_BY_HAND, Search
from tutor.stats.quantities import QUANTITIES
from tutor.stats.ref import Ref

_POWERS_OF_TEN = 10.0 ** np.array([-4, -3, -2, -1, 1, 2, 3, 4])
_COLUMN_OF = {quantity.total: name for name, quantity in QUANTITIES.items() if quantity.total} | {
    "SST": "dy2"
}


class Slip(NamedTuple):
    cost: float
    name: str
    message: str


def _cheapest(pool: Pool, matches: np.ndarray) -> float:
    return float(pool.costs[matches.reshape(len(pool.costs), -1).any(axis=1)].min(initial=np.inf))


def swaps(reading: Reading) -> Iterator[Reading]:
    """The typed number with each pair of neighbouring digits changed back."""
    figures = f"{abs(reading.value) / reading.unit:.0f}"
    for i in range(len(figures) - 1):
        if figures[i] != figures[i + 1]:
            swapped = figures[:i] + figures[i + 1] + figures[i] + figures[i + 2 :]
            yield reading._replace(value=float(np.copysign(float(swapped) * reading.unit, reading.value)))


def find_slips(search: Search, honest: Pool, reading: Reading) -> Iterator[Slip]:
    """Each slip that would turn an honest result into the typed number. An impossible one costs infinity."""
    if not reading.value:
        return
    yield Slip(
        _cheapest(honest, gives(-honest.values, reading)),
        "slip.sign",
        "The size is right but the sign is not. Look for a minus sign lost or gained on the way.",
    )
    yield from _row_slips(search, reading)
    if QUANTITIES[search.target.name].unrounded or reading.coarsest.digits < 2:
        return
    moved = honest.values * _POWERS_OF_TEN
    # A moved point can leave zeros that were never significant.
    shifted = gives(moved, reading) | (reading.coarsest.digits > 1) & gives(moved, reading.coarsest)
    yield Slip(
        _cheapest(honest, shifted) + 1,
        "slip.decimal_point",
        "The digits are right but the decimal point has moved. Estimate roughly how big the answer should be.",
    )
    if not reading.calculated and reading.digits < 16:
        yield Slip(
            min((_cheapest(honest, gives(honest.values, each)) for each in swaps(reading)), default=np.inf)
            + 1,
            "slip.swapped_digits",
            "Two neighbouring digits look swapped. Copy the number from your working again.",
        )


def _row_slips(search: Search, reading: Reading) -> Iterator[Slip]:
    target, n = search.target, search.problem.sample.n
    if n > ROWS_BY_HAND:
        return
    if QUANTITIES[target.name].per_row and reading.digits > 1:
        rows = np.flatnonzero(gives(search.problem.exact(Ref(target.name)), reading))
        if len(rows):
            yield Slip(
                1.5, "slip.wrong_row", f"That belongs in row {rows[0] + 1}. This is row {target.position}."
            )
    if target.name not in _COLUMN_OF or (target.position or 1) > 1:
        return
    column = search.pool(Ref(_COLUMN_OF[target.name]))
    totals = column.values.sum(axis=1, keepdims=True)
    for sign, cost, name, message in (
        (-1, 1, "slip.row_left_out", "That is the total without row {}. Add up every row."),
        (1, 2, "slip.row_counted_twice", "That is the total with row {} counted twice. Add each row once."),
    ):
        candidates, rows = gives(totals + sign * column.values, reading).nonzero()
        if len(rows):
            yield Slip(float(column.costs[candidates[0]]) + cost, name, message.format(rows[0] + 1))
