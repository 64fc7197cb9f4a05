"""A widget for text that is already laid out. It repaints only what changed, and scrolls by itself."""

from collections.abc import Sequence
from typing import Self

from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.reactive import Reactive
from textual.strip import Strip
from textual.widget import Widget

from tutor.ui.layout.rows import to_row, window

WHEEL_LINES = 2


class Lines(Widget):
    auto_links = Reactive(False)
    # Textual asks every widget for its lines in every frame, and nearly always they have not changed.
    _painted: tuple[object, list[Strip]] | None = None

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.lines: Sequence[Text] = ()
        self.top = 0
        self._laid_out_for: Size | None = None

    def show(self, lines: Sequence[Text], top: int | None = None) -> None:
        if lines != self.lines or top not in (None, self.top):
            self.lines, self.top = lines, self.top if top is None else top
            self.refresh()

    def fit(self, height: int) -> None:
        self.styles.height = height
        self.display = height > 0

    @property
    def first_visible(self) -> int:
        return max(0, min(self.top, len(self.lines) - self.size.height))

    @property
    def overflows(self) -> bool:
        return self.display and len(self.lines) > self.size.height

    def scroll_lines(self, count: int) -> None:
        self.show(self.lines, max(0, self.first_visible + count))

    def action_page(self, pages: int) -> None:
        self.scroll_lines(pages * max(1, self.size.height - 2))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.scroll_lines(WHEEL_LINES)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.scroll_lines(-WHEEL_LINES)

    def lay_out(self) -> None:
        """Make the lines again, for a subclass whose lines depend on its size."""

    def refresh(self, *regions: Region, **options: bool) -> Self:
        self._painted = None
        return super().refresh(*regions, **options)

    def render_lines(self, crop: Region) -> list[Strip]:
        wanted = crop, self.outer_size, self.get_line_filters()
        if not self._painted or self._painted[0] != wanted:
            # Waiting for the resize message would paint one empty frame first.
            if self._laid_out_for != self.size:
                self._laid_out_for = self.size
                self.lay_out()
            self._painted = wanted, super().render_lines(crop)
        return self._painted[1]

    def render_line(self, y: int) -> Strip:
        width, height = self.size
        shown = window(self.lines, self.top, height, width)
        return Strip(to_row(shown[y] if y < len(shown) else Text(), width), width)
