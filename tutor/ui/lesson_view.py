"""The widget that paints a lesson's frame and the answer being typed, with a lab below when there is one."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from rich.segment import Segment
from textual import events

from tutor.stats.notation import Notation
from tutor.ui.lesson_frame import Frame
from tutor.ui.line_editor import LineEditor
from tutor.ui.lines import PLAIN, WHEEL_LINES, Row, scroll_step, to_row
from tutor.ui.plot_view import RowsView

if TYPE_CHECKING:
    from tutor.labs.lab import Lab
    from tutor.ui.lab_view import LabView

_BAR_ROWS = 2
_NARROWEST = 10


class LessonView(RowsView):
    DEFAULT_CSS = "LessonView { height: 1fr; }"

    def __init__(self) -> None:
        super().__init__()
        self.editor = LineEditor()
        self.frame = Frame([], 0, 0)
        self.lab_view: LabView | None = None
        self._lay_out: Callable[[int, int, int | None], Frame] = lambda *_: self.frame
        self._laid_out_for: tuple[int, int, int | None] | None = None
        self._top: int | None = None

    def turn_page(self, lab: "Lab | None", notation: Notation) -> None:
        self._top = None
        if self.lab_view:
            self.lab_view.display = False
            self.lab_view.remove()
            self.lab_view, self.styles.height = None, "1fr"
        if lab:
            from tutor.ui.lab_view import LabView

            self.lab_view = LabView(lab, notation)
            self.screen.mount(self.lab_view, after=self)

    def show(self, lay_out: Callable[[int, int, int | None], Frame]) -> None:
        """`lay_out` takes the width, the height and how far the learner has scrolled."""
        self._lay_out, self._laid_out_for = lay_out, None
        if self.frame.cramped:
            self._top = None
        self.repaint()

    def repaint(self) -> None:
        self._update_frame(*self.size)
        if self.lab_view:
            self.styles.height = len(self.frame.rows)
        self.remake()

    def _update_frame(self, width: int, height: int) -> None:
        if self.lab_view or not height or height < self.screen.size.height // 2:
            height = self.app.size.height - _BAR_ROWS
        wanted = max(_NARROWEST, width or self.app.size.width), max(2, height), self._top
        if wanted != self._laid_out_for:
            self.frame, self._laid_out_for = self._lay_out(*wanted), wanted

    def make_rows(self, width: int, height: int) -> Sequence[Row]:
        self._update_frame(width, height)
        rows = self.frame.rows + [[]] * (height - len(self.frame.rows))
        if entry := self.frame.entry:
            before, after = (to_row(side, side.cell_len) for side in (entry.before, entry.after))
            room = max(1, width - entry.before.cell_len - entry.after.cell_len)
            rows[entry.row] = [*before, *to_row(self.editor.line(room), room), *after]
        return [Segment.adjust_line_length(row, width, PLAIN) for row in rows[:height]]

    def _scroll(self, lines: int) -> None:
        start = self.frame.first_top
        self._top = max(0, min((start if self._top is None else self._top) + lines, self.frame.hidden))
        self.repaint()

    def scroll_by_key(self, key: str) -> None:
        self._scroll(scroll_step(key, self.frame.page_rows, self.frame.hidden))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._scroll(WHEEL_LINES)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._scroll(-WHEEL_LINES)
