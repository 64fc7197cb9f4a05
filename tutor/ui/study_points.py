"""Typing or pasting a few points for a study, beside a plot that follows them."""

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from tutor.errors import TutorError
from tutor.learning.study_data import (
    Opener,
    is_x_and_y,
    keep_typed,
    last_typed,
    pickable,
    read_typed,
    sample_from,
    typed_lines,
)
from tutor.stats.sample import Sample
from tutor.ui.answer_box import AnswerBox
from tutor.ui.chrome import KeyBar, TitleBar
from tutor.ui.lines import Lines
from tutor.ui.menu import Menu
from tutor.ui.prose import styled, wrap
from tutor.ui.study_picker import PickerScreen
from tutor.ui.study_start import StartScreen

_HOW = (
    "Type a point on each line: `x`, a space, then `y`, such as 43 128. Or paste columns from a spreadsheet. "
    "Enter on an empty line begins."
)


class PointsScreen(StartScreen):
    """The box edits the line under the menu's cursor. The last line is always blank, for a new point."""

    DEFAULT_CSS = """
    PointsScreen Horizontal { height: 1fr; }
    PointsScreen #editor { width: 30; max-height: 30; border: round ansi_cyan; }
    PointsScreen Menu { height: 1fr; }
    PointsScreen AnswerBox {
        & > .input--cursor { background: ansi_default; color: ansi_default; text-style: reverse; }
    }
    """

    def __init__(self, opener: Opener) -> None:
        super().__init__(opener)
        self.lines = [*last_typed(opener.learner), ""]
        self._untouched = True
        self.menu, self.box = Menu(), AnswerBox()
        self._how = Lines(classes="sheet-top")

    def compose(self) -> ComposeResult:
        editor = Vertical(self.menu, self.box, id="editor", classes="box")
        editor.border_title = "Points"
        yield TitleBar("Your own data")
        yield self._how
        yield Horizontal(editor, self.preview)
        keys = [("enter", "add, or begin"), ("up", "edit a line"), ("ctrl+l", "clear"), ("escape", "leave")]
        yield KeyBar(keys)

    def on_mount(self) -> None:
        self.set_focus(self.box)
        self._show(len(self.lines))

    def on_resize(self) -> None:
        lines = wrap(styled(_HOW, self.notation), max(10, min(self.app.size.width - 4, 100)))
        self._how.fit(len(lines))
        self._how.show(lines)

    def save(self) -> None:
        self.lines[self.menu.cursor] = self.box.value.strip()
        keep_typed(self.opener.learner, self.lines)

    def _sample(self) -> Sample:
        table = read_typed(self.lines)
        x, y = ("x", "y") if is_x_and_y(table) else pickable(table)[:2]
        return sample_from(table, y, [x])

    def _show(self, cursor: int) -> None:
        self.lines = [*filter(None, self.lines), ""]
        rows = [(Text(self.notation.glyphs(line or "(new point)")), Text()) for line in self.lines]
        self.menu.set_rows(rows, cursor)
        self.box.reset(self.lines[self.menu.cursor])
        if len(self.lines) > 2:
            self.preview.draw(self._sample, self.notation)
        else:
            self.preview.tell("Your points will be plotted here.", self.notation)

    def take_paste(self, text: str) -> None:
        pasted = text.strip("\r\n").splitlines()
        if len(pasted) < 2:
            self.box.put("".join(typed_lines(pasted)))
            return
        # A fresh table replaces the points of an earlier sitting, and is not mixed with them.
        typed = [*self.lines[: self.menu.cursor], self.box.value, *self.lines[self.menu.cursor + 1 :]]
        self.lines = typed_lines(pasted if self._untouched else [*typed, *pasted])
        self._untouched = False
        self._show(len(self.lines))
        self.save()

    async def take_key(self, event: events.Key) -> None:
        key, cursor = event.key, self.menu.cursor
        if key == "escape":
            self.save()
            self.dismiss(False)
        elif key == "ctrl+l":
            self.lines = []
            self._show(0)
        elif key == "enter" and cursor == len(self.lines) - 1 and not self.box.value.strip():
            await self._start()
        elif key in ("enter", "up", "down", "pageup", "pagedown") or key.startswith("row:"):
            self.lines = typed_lines([*self.lines[:cursor], self.box.value, *self.lines[cursor + 1 :]])
            self.menu.take_key(key)
            target = cursor + 1 if key in ("enter", "down") else self.menu.cursor
            self._show(target - (target > cursor and not self.lines[cursor]))
            self.save()
        elif key == "tab":
            self.box.put(" ")
        else:
            self._untouched = False
            await self.box.take_key(event)

    async def _start(self) -> None:
        if not any(self.lines):
            raise TutorError("Type or paste some points first.")
        self.save()
        table = read_typed(self.lines)
        if is_x_and_y(table):
            await self.begin(sample_from(table, "y", ["x"]), table)
        else:
            await self.app.push_screen(PickerScreen(self.opener, table), self.came_back)
