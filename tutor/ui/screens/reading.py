"""Text to read and scroll: the data, results so far, formulas, tables, help and longer explanations."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tutor.attempt.reference import CALCULATOR, REFERENCES
from tutor.attempt.run import Run
from tutor.attempt.state.page import Cells
from tutor.ui.layout.page_text import body_lines
from tutor.ui.layout.rows import clickable
from tutor.ui.screens.base import BACK, QUIT, TutorScreen, key_in_words
from tutor.ui.widgets.lines import Lines

Body = Callable[[], Sequence[str | Cells]]

_WIDEST = 100
_ROOM_FOR_TABS = 60
_MENU_HELP = (
    "**F2 or Ctrl+Y opens a menu of everything that you can do**, in case your browser or editor keeps a key "
    "for itself. In the bottom row, ^ means Ctrl."
)
LOOK_UP_BINDINGS = [
    Binding("ctrl+d", "look_up('Data')", "data", tooltip="The data"),
    Binding("ctrl+r", "look_up('Results')", show=False, tooltip="My results so far"),
    Binding("ctrl+f", "look_up('Formulas')", show=False, tooltip="This question's formula"),
    Binding("ctrl+t", "look_up('t table')", show=False, tooltip="The t and F tables"),
    Binding("ctrl+g,f1", "look_up('Help')", show=False, tooltip="Help"),
]


class ReadingScreen(TutorScreen[None]):
    DEFAULT_CSS = "ReadingScreen #tabs { padding: 0 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        BACK,
        Binding("enter,q", "close", show=False),
        Binding("right,tab", "turn(1)", "other pages", key_display="←→", tooltip="The next page"),
        Binding("left,shift+tab", "turn(-1)", show=False, tooltip="The page before"),
        Binding("up", "scroll(-1)", "scroll", key_display="↑↓"),
        Binding("down", "scroll(1)", show=False),
        Binding("pageup", "page(-1)", show=False, tooltip="Scroll up"),
        Binding("pagedown,space", "page(1)", show=False, tooltip="Scroll down"),
        Binding("home", "page(-1000)", show=False),
        Binding("end", "page(1000)", show=False),
        *(Binding(each.key, each.action, show=False) for each in LOOK_UP_BINDINGS),
    ]

    def __init__(self, title: str, pages: Mapping[str, Body], tab: str = "") -> None:
        super().__init__()
        self._heading, self._pages = title, pages
        self.tab = tab or next(iter(pages))
        self._tabs = Lines(id="tabs")
        self.sheet = Lines(classes="sheet")

    def compose_body(self) -> ComposeResult:
        yield self._tabs
        yield self.sheet

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "turn" or len(self._pages) > 1

    def on_mount(self) -> None:
        self.set_title(self._heading)
        self.on_resize()

    def on_resize(self) -> None:
        width = max(10, min(self.app.size.width - 4, _WIDEST))
        tabs = Text()
        for index, name in enumerate(self._pages):
            if width >= _ROOM_FOR_TABS or name == self.tab:
                style = "bold reverse cyan" if name == self.tab else ""
                tabs.append_text(
                    Text.assemble((f" {name} ", style), " ", style=clickable(f"screen.tab({index})"))
                )
        self._tabs.fit(1 + (self.app.size.height > 12))
        self._tabs.show([tabs])
        with self.errors_shown():
            self.sheet.show(body_lines(self._pages[self.tab](), width, self.notation))

    def action_tab(self, index: int) -> None:
        self.tab, self.sheet.top = list(self._pages)[index % len(self._pages)], 0
        self.on_resize()

    def action_turn(self, by: int) -> None:
        self.action_tab(list(self._pages).index(self.tab) + by)

    def action_look_up(self, tab: str) -> None:
        """The key that opened a page closes it."""
        if tab == self.tab:
            self.action_close()
        elif tab in self._pages:
            self.action_tab(list(self._pages).index(tab))

    def action_scroll(self, lines: int) -> None:
        self.sheet.scroll_lines(lines)

    def action_page(self, pages: int) -> None:
        self.sheet.action_page(pages)


def help_page(screen: type[TutorScreen[Any]], other_keys: Mapping[str, str] = {}) -> list[str]:
    """The screen's keys, from the bindings that make them work."""
    keys = dict(other_keys)
    for binding in Binding.make_bindings([*screen.BINDINGS, QUIT]):
        if binding.tooltip and binding.tooltip not in keys.values():
            keys[binding.key] = binding.tooltip
    rows = "".join(f"| {key_in_words(key) or 'In the menu'} | {job} |\n" for key, job in keys.items())
    return [_MENU_HELP, CALCULATOR, f"| Key | What it does |\n|---|---|\n{rows}"]


def look_up_screen(screen: TutorScreen[Any], run: Run, tab: str) -> ReadingScreen:
    pages: dict[str, Body] = {name: partial(reference, run) for name, reference in REFERENCES.items()}
    return ReadingScreen(run.lesson.title, {**pages, "Help": partial(help_page, type(screen))}, tab)
