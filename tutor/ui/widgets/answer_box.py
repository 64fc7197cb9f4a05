"""The line that answers are typed on."""

from typing import Any, ClassVar

from rich.style import Style
from textual.binding import Binding, BindingType
from textual.geometry import Offset, Region, Size
from textual.reactive import Reactive
from textual.strip import Strip
from textual.widgets import Input

from tutor.errors import TutorError
from tutor.problem.arithmetic.expression import MAX_CHARACTERS
from tutor.text import printable

# Keys that Input would take from the screen: Enter, the look-ups, and its private clipboard.
_LEFT_TO_THE_SCREEN = ("enter", "ctrl+c", "ctrl+d", "ctrl+k", "ctrl+v", "ctrl+x")


class AnswerBox(Input, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        each for each in Binding.make_bindings(Input.BINDINGS) if each.key not in _LEFT_TO_THE_SCREEN
    ]
    # The box's width never follows its text, so a key need not lay out the whole screen again.
    virtual_size = Reactive(Size(0, 0), repaint=False)
    auto_links = Reactive(False)

    def __init__(self, hints: bool = False) -> None:
        """With `hints`, a question mark is left to the screen."""
        super().__init__(compact=True, select_on_focus=False, validate_on=())
        self.cursor_blink = False
        self._hints = hints
        self.is_parked = False
        self._part_styles: dict[tuple[object, ...], Style] = {}

    def get_component_rich_style(self, *names: str, **options: Any) -> Style:
        """Kept until the style changes. Textual works them out again after each key."""
        if (key := (*names, *options.items())) not in self._part_styles:
            self._part_styles[key] = super().get_component_rich_style(*names, **options)
        return self._part_styles[key]

    @property
    def rich_style(self) -> Style:
        return self.visual_style.rich_style

    def notify_style_update(self) -> None:
        self._part_styles = {}
        super().notify_style_update()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self.is_parked

    def check_consume_key(self, key: str, character: str | None) -> bool:
        is_the_screens = self.is_parked or (self._hints and character == "?")
        return not is_the_screens and super().check_consume_key(key, character)

    @property
    def cursor_screen_offset(self) -> Offset:
        """At the end of the text, Textual's is one cell too far to the right."""
        return super().cursor_screen_offset - Offset(int(self.cursor_at_end), 0)

    def place(self, column: int, row: int, width: int) -> None:
        """For a box that floats over a painted page."""
        self.is_parked = False
        self.styles.offset, self.styles.width = Offset(column, row), width

    def park(self) -> None:
        """Wait, empty, on the title row's last cell. Hiding the box would repaint the whole screen."""
        self.reset()
        self.place(self.app.size.width - 1, 0, 1)
        self.is_parked = True

    def render_lines(self, crop: Region) -> list[Strip]:
        # Textual moves the terminal's cursor when the text changes, but not when the box does.
        if self.screen.focused is self:
            self.app.cursor_position = self.cursor_screen_offset
        return super().render_lines(crop)

    @property
    def is_all_selected(self) -> bool:
        return bool(self.value) and self.selected_text == self.value

    def put(self, text: str) -> None:
        """Type or paste at the cursor: all of the text, or none of it."""
        if len(self.value) - len(self.selected_text) + len(text) > MAX_CHARACTERS:
            raise TutorError(f"That is too long for an answer. The limit is {MAX_CHARACTERS} characters.")
        if "\n" in (text := text.replace("\r", "\n").strip("\n")):
            raise TutorError("That paste has several lines. Give one answer at a time.")
        self.replace(printable(text), *self.selection)

    def offer(self, text: str) -> None:
        """Show old text, selected: typing replaces it, and an arrow key keeps it."""
        self.value = text
        self.select_all()

    def reset(self, text: str = "") -> None:
        self.value = text
        self.cursor_position = len(text)
