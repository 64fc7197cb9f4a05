"""Widgets that show plots."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.segment import Segment
from textual.geometry import Region, Size
from textual.reactive import Reactive
from textual.strip import Strip
from textual.widget import Widget

from tutor.messages.notation import Notation
from tutor.plots.plot import Plot
from tutor.plots.render import draw_plot
from tutor.ui.layout.rows import PLAIN


class RowsView(Widget):
    """Rows of segments, made when they are first painted at a size. It has no border or padding."""

    auto_links = Reactive(False)

    def __init__(self) -> None:
        super().__init__()
        self._rows: Sequence[list[Segment]] = ()
        self._strips: dict[int, Strip] = {}
        self._made_for: Size | None = None
        self._strips_for: object = None

    def make_rows(self, width: int, height: int) -> Sequence[list[Segment]]:
        """Rows are cut or padded to `width`."""
        raise NotImplementedError

    def remake(self) -> None:
        """Make the rows again now, and repaint those that changed."""
        width, height = self._made_for = self.size
        before, self._rows = self._rows, self.make_rows(width, height)
        changed = [y for y, (old, new) in enumerate(zip_longest(before, self._rows)) if old != new]
        for y in changed:
            self._strips.pop(y, None)
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._made_for != (size := self.size):
            self._made_for, self._rows, self._strips = size, self.make_rows(*size), {}
        if self._strips_for != (wanted := (size, self.get_line_filters())):
            self._strips_for, self._strips = wanted, {}
        for y in crop.line_range:
            if y not in self._strips:
                self._strips[y] = self.render_line(y)
        strips = [self._strips[y] for y in crop.line_range]
        return strips if crop.width == size.width else [strip.crop(*crop.column_span) for strip in strips]

    def render_line(self, y: int) -> Strip:
        width = self._made_for.width if self._made_for else 0
        row = Segment.adjust_line_length(self._rows[y] if y < len(self._rows) else [], width, PLAIN)
        for line_filter in self.get_line_filters():
            row = line_filter.apply(row, self.styles.background)
        return Strip(row, width)


class PlotView(RowsView):
    DEFAULT_CSS = "PlotView { width: 1fr; height: 1fr; }"

    def __init__(self) -> None:
        super().__init__()
        self.plot: Plot | None = None
        self._notation = Notation()

    def show(self, plot: Plot, notation: Notation) -> None:
        # Drawing waits for the paint, as a new page usually changes the size too.
        if (plot, notation) != (self.plot, self._notation):
            self.plot, self._notation, self._made_for = plot, notation, None
            self.refresh()

    def make_rows(self, width: int, height: int) -> Sequence[list[Segment]]:
        return draw_plot(self.plot, width, height, self._notation).rows if self.plot else ()
