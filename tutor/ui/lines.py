"""A widget for text that is already laid out. It repaints only what changed, and scrolls by itself."""

from collections.abc import Sequence

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widget import Widget

_MORE = Style(color="cyan", reverse=True)
_WHEEL_LINES = 2


def clickable(key: str) -> Style:
    """A style whose text, when clicked, acts as this key."""
    return Style.from_meta({"key": key})


class Lines(Widget):
    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.lines: Sequence[Text] = ()
        self.top = 0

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

    def scroll_by_key(self, key: str) -> bool:
        page = max(1, self.size.height - 2)
        moves = {"up": -1, "down": 1, "pageup": -page, "pagedown": page}
        moves |= {"home": -len(self.lines), "end": len(self.lines)}
        if key in moves:
            self.scroll_lines(moves[key])
        return key in moves

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.scroll_lines(_WHEEL_LINES)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.scroll_lines(-_WHEEL_LINES)

    def render_line(self, y: int) -> Strip:
        width, height = self.size
        index = self.first_visible + y
        if index >= len(self.lines):
            return Strip.blank(width, Style.null())
        strip = Strip(Segment.apply_style(self.lines[index].render(self.app.console), Style.null()))
        if height > 2 and y == height - 1 and index < len(self.lines) - 1:
            return self._marked(strip, " ↓ PgDn ", "pagedown")
        if height > 2 and y == 0 and index:
            return self._marked(strip, " ↑ PgUp ", "pageup")
        return strip.adjust_cell_length(width, Style.null())

    def _marked(self, strip: Strip, marker: str, key: str) -> Strip:
        kept = strip.adjust_cell_length(max(0, self.size.width - len(marker)), Style.null())
        return Strip([*kept, Segment(marker, _MORE + clickable(key))]).crop(0, self.size.width)
