"""One learner's work on one data set: the marker behind lessons, practice and `check`."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import numpy as np

from tutor.errors import TutorError
from tutor.marking.calculator import resolve
from tutor.marking.hints import hint_ladder
from tutor.marking.marker import Marker
from tutor.marking.reading import Reading, bare_answer, read_number
from tutor.marking.search import ROWS_BY_HAND
from tutor.marking.verdict import Mark, Verdict
from tutor.marking.work import Work
from tutor.stats.expression import calculate
from tutor.stats.problem import Problem, is_column
from tutor.stats.quantities import QUANTITIES
from tutor.stats.ref import Ref
from tutor.stats.rounding import show_number
from tutor.stats.worked import taught_route

_NO_ALIASES: Mapping[str, str] = MappingProxyType({})
_BEST_FIRST = list(Verdict)
_DATA = ("x", "y", "at")


class Sheet:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._work = Work()
        self._known: dict[Ref, str] = {}
        self._usable: dict[Ref, float] = {}
        self._inputs: dict[Ref, list[Ref]] = {}

    def mark(
        self, ref: Ref, typed: str, decimals: int | None = None, aliases: Mapping[str, str] = _NO_ALIASES
    ) -> Mark:
        """Judge an answer, changing nothing. `decimals` is what the question asked for."""
        expected = self.problem.value(ref)
        ref = self.problem.canonical(ref)
        try:
            readings = self._read(ref, typed, aliases)
        except TutorError as error:
            return Mark(Verdict.UNREADABLE, None, expected, message=str(error))
        marks = [Marker(self.problem, self._work, ref, reading, decimals).mark() for reading in readings]
        best = min(
            marks, key=lambda m: (_BEST_FIRST.index(m.verdict), not m.mistake, abs((m.value or 0) - expected))
        )
        if best.verdict == Verdict.WRONG and QUANTITIES[ref.name].share and "%" not in typed:
            share = Marker(self.problem, self._work, ref, readings[-1].as_share(), decimals).mark()
            if share.verdict != Verdict.WRONG:
                return share._replace(
                    message=f"{share.message} I read it as a percentage, which is a valid convention."
                )
        return best

    def record(self, ref: Ref, typed: str, value: float | None, verdict: Verdict) -> None:
        """Remember an answer, so that later ones may build on it."""
        if value is None or verdict == Verdict.UNREADABLE:
            return
        reading = _reading_of(typed, value)
        self._add(ref, reading, verdict)
        if not reading.calculated and not _is_close(value, self.problem.value(ref)):
            self._work.note_rounding(reading)
        if verdict != Verdict.WRONG:
            self._usable[self.problem.canonical(ref)] = value
        if verdict in (Verdict.RIGHT, Verdict.CARRIED):
            self._known[ref] = show_number(value) if reading.calculated else reading.text

    def show(self, ref: Ref) -> None:
        """Make a value known, because it was given or revealed."""
        if is_column(ref):
            self._usable[ref] = self.problem.exact(ref)
            return
        value = self.problem.value(ref)
        self._known[ref] = text = show_number(value)
        self._usable[self.problem.canonical(ref)] = value
        self._add(ref, read_number(bare_answer(text))[0], Verdict.RIGHT, shown=True)

    def knows(self, ref: Ref) -> bool:
        return ref in self._known

    def known(self) -> dict[Ref, str]:
        """What has been earned or shown, in that order. The caller must not change it."""
        return self._known

    def inputs(self, ref: Ref) -> list[Ref]:
        """What the taught route needs, apart from the data. A column is a reference with no position."""
        if ref not in self._inputs:
            route = taught_route(
                self.problem, self.problem.canonical(ref) if QUANTITIES[ref.name].per_row else ref
            )
            self._inputs[ref] = [each for each in (route.inputs if route else ()) if each.name not in _DATA]
        return list(self._inputs[ref])

    def hints(self, ref: Ref) -> list[str]:
        """A nudge, the formula, the formula with their numbers, and the worked solution."""
        return hint_ladder(self.problem, ref, self._known.get)

    def calculate(self, typed: str, aliases: Mapping[str, str] = _NO_ALIASES) -> float:
        return self._read(None, typed, aliases)[0].value

    def _read(self, ref: Ref | None, typed: str, aliases: Mapping[str, str]) -> list[Reading]:
        text = bare_answer(typed)
        if ref and ref.name.startswith(("margin_", "t_crit")):
            text = text.removeprefix("±").removeprefix("+/-").removeprefix("+-").strip()
        if not text:
            raise TutorError("Type a number, or arithmetic such as 47/10.")
        return read_number(text) or [
            Reading.from_calculation(calculate(text, lambda name: self._look_up(name, aliases)))
        ]

    def _look_up(self, name: str, aliases: Mapping[str, str]) -> Any:
        ref = resolve(name, aliases)
        if is_column(ref):
            if ref.name in _DATA or ref in self._usable:
                return self.problem.exact(ref)
            rows = range(1, min(self.problem.sample.n, ROWS_BY_HAND + 1) + 1)
            cells = [self._usable.get(ref._replace(position=row)) for row in rows]
            if None not in cells and len(cells) == self.problem.sample.n:
                return np.array(cells)
        elif ref.name in (*_DATA, "n", "alpha"):
            return np.float64(self.problem.value(ref))
        elif (value := self._usable.get(self.problem.canonical(ref))) is not None:
            return np.float64(value)
        raise TutorError(f"You can use {name[:30]} by name once you have worked it out or been shown it.")

    def _add(self, ref: Ref, reading: Reading, verdict: Verdict, shown: bool = False) -> None:
        """`yhat@43` and `fitted#1` are one value when the first row has x = 43."""
        ref, sample = self.problem.canonical(ref), self.problem.sample
        twins = []
        if ref.name == "yhat" and sample.n <= ROWS_BY_HAND:
            twins = [Ref("fitted", position=int(row) + 1) for row in np.flatnonzero(sample.x == ref.at)]
        elif ref.name == "fitted" and ref.position and len(sample.x_names) == 1:
            twins = [Ref("yhat", float(sample.x[ref.position - 1]))]
        for each in (ref, *twins):
            self._work.add(each, reading, verdict, shown)


def _is_close(first: float, second: float) -> bool:
    return abs(first - second) <= 1e-12 * abs(second)


def _reading_of(typed: str, value: float) -> Reading:
    """The reading that the marker settled on."""
    try:
        readings = read_number(bare_answer(typed))
    except TutorError:
        readings = []
    readings += [reading.as_share() for reading in readings]
    return next(
        (each for each in readings if _is_close(each.value, value)), None
    ) or Reading.from_calculation(value)
