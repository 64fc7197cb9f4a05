"""The widget that paints a lesson's page, with a lab below when there is one."""

from collections.abc import Callable, Sequence

from rich.segment import Segment
from textual import events
from textual.geometry import Offset, Size

from tutor.labs.lab import Lab
from tutor.messages.notation import Notation
from tutor.ui.layout.lesson_frame import BoxPlace, Frame, lay_out
from tutor.ui.layout.question_panel import PageState
from tutor.ui.layout.rows import PLAIN, Row
from tutor.ui.widgets.lab_view import LabView
from tutor.ui.widgets.lines import WHEEL_LINES

_BAR_ROWS = 2
_NARROWEST = 10


class LessonView(LabView):
    DEFAULT_CSS = "LessonView { margin: 0; }"

    def __init__(
        self, state: PageState, notation: Notation, place_box: Callable[[BoxPlace | None], None]
    ) -> None:
        super().__init__(None, notation)
        self.state = state
        self.frame = Frame([], 0, 0)
        self._place_box = place_box
        self._laid_out_for: tuple[int, int, int | None] | None = None
        self._top: int | None = None

    def turn_page(self, lab: Lab | None) -> None:
        self._top = None
        self.set_lab(lab)

    def show(self, state: PageState) -> None:
        self.state, self._laid_out_for = state, None
        if self.frame.cramped:
            self._top = None
        self.remake()

    def make_rows(self, width: int, height: int) -> Sequence[Row]:
        # Before its first layout the widget has no size, but the window does.
        width, height = Size(width, height) or self.app.size - (0, _BAR_ROWS)
        wanted = max(_NARROWEST, width), max(2, height), self._top
        if wanted != self._laid_out_for:
            self.frame, self._laid_out_for = lay_out(self.state, *wanted), wanted
            self._place_box(self.frame.box)
        rows = list(self.frame.rows)
        if self.lab:
            self.origin = Offset(1, len(rows))
            lab_rows = super().make_rows(max(1, width - 2), max(1, height - len(rows)))
            rows += ([Segment(" ", PLAIN), *row] for row in lab_rows)
        return rows[:height]

    def scroll_lines(self, count: int) -> None:
        top = self.frame.first_top if self._top is None else self._top
        self._top = max(0, min(top + count, self.frame.hidden))
        self.remake()

    def action_page(self, pages: int) -> None:
        self.scroll_lines(pages * max(1, self.frame.page_rows - 2))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.scroll_lines(WHEEL_LINES)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.scroll_lines(-WHEEL_LINES)
