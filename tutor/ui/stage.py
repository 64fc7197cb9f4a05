"""The part of a lesson screen that is read and looked at: prose, with a plot or a lab."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text
from textual.containers import Container

from tutor.learning.page import Cells
from tutor.plots.plot import Plot
from tutor.stats.notation import Notation
from tutor.ui.lines import Lines
from tutor.ui.page_text import body_lines, table_lines
from tutor.ui.plot_view import PlotView
from tutor.ui.prose import styled, wrap

if TYPE_CHECKING:
    from tutor.labs.lab import Lab
    from tutor.ui.lab_view import LabView

_PADDING = 3
_READABLE_WIDTH = 88
_SMALLEST_PLOT = (36, 8)
_GOOD_PLOT_ROWS = 13
_LAB_ROWS = 15


def page_lines(
    title: str, body: Sequence[str | Cells], width: int, notation: Notation, described: Plot | None = None
) -> list[Text]:
    heading = Text.assemble((notation.plain(title), "bold magenta"))
    lines = [*wrap(heading, width), *body_lines(body, width, notation)]
    if described:
        lines += [Text(), *wrap(styled(f"Plot: {described.description}", notation), width)]
    return lines


class Stage(Container):
    def __init__(self) -> None:
        self.prose = Lines(id="prose")
        self.plot_view = PlotView()
        self.lab_view: LabView | None = None
        self._lab: Lab | None = None
        super().__init__(self.prose, self.plot_view, id="stage")

    async def set_lab(self, lab: "Lab | None", notation: Notation) -> None:
        if lab is self._lab:
            return
        if self.lab_view:
            await self.lab_view.remove()
        self._lab, self.lab_view = lab, None
        if lab:
            from tutor.ui.lab_view import LabView

            self.lab_view = LabView(lab, notation)
            await self.mount(self.lab_view)

    def show(
        self,
        title: str,
        body: Sequence[str | Cells],
        plot: Plot | None,
        width: int,
        rows: int,
        notation: Notation,
    ) -> None:
        """A plot goes under the prose when that leaves it room, beside it when not, and else into words."""
        width = max(1, width - _PADDING)
        prose_width = min(width - 1, _READABLE_WIDTH) or 1
        lines = page_lines(title, body, prose_width, notation)
        beside = False
        if plot and (rows - len(lines) < _GOOD_PLOT_ROWS or width >= 1.6 * _READABLE_WIDTH):
            tables = (table_lines(item, 0, notation) for item in body if isinstance(item, Cells))
            narrow = max([min(width // 2 - 1, 64), *(table[0].cell_len for table in tables)])
            beside = width - narrow - 2 >= _SMALLEST_PLOT[0] and rows >= _SMALLEST_PLOT[1]
            if beside:
                prose_width, lines = narrow, page_lines(title, body, narrow, notation)
            elif rows - len(lines) < _SMALLEST_PLOT[1] or width < _SMALLEST_PLOT[0]:
                lines, plot = page_lines(title, body, prose_width, notation, described=plot), None
        spare = (
            rows
            - len(lines)
            - (_LAB_ROWS if self.lab_view else _GOOD_PLOT_ROWS if plot and not beside else 0)
        )
        if spare >= 2:
            lines = (
                [Text(), lines[0], Text(), *lines[1:]] if len(lines) > 1 and spare >= 3 else [Text(), *lines]
            )
        self.styles.layout = "horizontal" if beside else "vertical"
        self.prose.styles.width = prose_width + 2 * beside
        if self.lab_view:
            self.prose.fit(min(len(lines), max(3, rows - _LAB_ROWS)))
        else:
            self.prose.fit(len(lines) if plot and not beside else rows)
        self.prose.show(lines)
        self.plot_view.display = plot is not None
        if plot:
            self.plot_view.show(plot, notation)
