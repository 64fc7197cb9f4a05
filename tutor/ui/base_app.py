"""What every olstutor app shares: colours, keys taken in order, the menu, and a safe way to end."""

import asyncio
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.css.stylesheet import Stylesheet
from textual.driver import Driver
from textual.filter import LineFilter
from textual.widget import AwaitMount

from tutor.errors import TutorError
from tutor.messages.notation import Notation
from tutor.text import printable
from tutor.ui.host import Host
from tutor.ui.keys import MENU_KEYS
from tutor.ui.screens.base import QUIT, TutorScreen
from tutor.ui.screens.menus import ActionMenu
from tutor.ui.theme import ASCII_FILTER, THEME

APOLOGY = (
    "Sorry, the tutor hit a fault of its own and had to stop. Your work is saved: start it again to go on."
)
_KEY_NAMES = {"escape": "esc", "question_mark": "?", "slash": "/", "up": "↑", "down": "↓"}
# One for each kind of app, so that a forked tutor finds its CSS parsed.
_stylesheets: dict[type, Stylesheet] = {}


class BaseApp(App[None], inherit_bindings=False):
    CSS_PATH = Path(__file__).with_name("app.tcss")
    AUTO_FOCUS = None
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        QUIT,
        Binding(MENU_KEYS, "menu", "menu", key_display="F2/^y", priority=True),
    ]

    def __init__(
        self, notation: Notation | None = None, hosted: bool = False, host: Host | None = None
    ) -> None:
        """A `hosted` app runs on someone else's machine, so a fault shows nothing of its insides."""
        super().__init__(ansi_color=True)
        self.notation = notation or Notation()
        self.hosted = hosted
        self.host = host or Host()
        # The traceback of any fault that ended the app.
        self.crash_report = ""
        self._cursor_shown = False
        self._followed_revision: object = None
        self.register_theme(THEME)
        # Assigning the theme would have all the CSS parsed a second time.
        self.set_reactive(App.theme, THEME.name)
        if type(self) not in _stylesheets:
            _stylesheets[type(self)] = Stylesheet(variables=self.get_css_variables())
        self.stylesheet = _stylesheets[type(self)]

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            return super().get_driver_class()
        from tutor.ui.driver import TolerantDriver

        return TolerantDriver

    def get_line_filters(self) -> Sequence[LineFilter]:
        filters = super().get_line_filters()
        return [*filters, ASCII_FILTER] if self.notation.ascii else filters

    def get_key_display(self, binding: Binding) -> str:
        name = binding.key_display or _KEY_NAMES.get(binding.key, binding.key.replace("ctrl+", "^"))
        return self.notation.glyphs(name)

    def on_load(self) -> None:
        if self.host.poll_seconds:
            self._followed_revision = self.host.revision()
            self.set_interval(self.host.poll_seconds, self._poll_host)

    def on_ready(self) -> None:
        if sys.platform != "win32" and not self.is_headless:
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.leave, 128 + signal.SIGTERM)

    def _poll_host(self) -> None:
        if (revision := self.host.revision()) == self._followed_revision:
            return
        if self.screen_stack and isinstance(self.screen, TutorScreen):
            with self.screen.errors_shown():
                self.screen.follow_host()
                self._followed_revision = revision

    async def on_event(self, event: events.Event) -> None:
        """Finish with each key before taking the next.

        Textual queues a letter on the focused widget but acts on Enter and Backspace in the app, so keys
        that arrive together would overtake one another.
        """
        if not isinstance(event, events.Key | events.Paste) or not self.screen_stack:
            await super().on_event(event)
            return
        while not self.screen.is_mounted:
            await AwaitMount(self.screen, [self.screen])
        self.app_focus = True
        if isinstance(screen := self.screen, TutorScreen):
            await screen.take_input(event)

    async def run_action(self, *arguments: Any, **named: Any) -> bool:
        """Whether a key, a click or the menu began it, an action's TutorError is shown on the screen."""
        try:
            return await super().run_action(*arguments, **named)
        except TutorError as error:
            if not isinstance(self.screen, TutorScreen):
                raise
            self.screen.show_error(self.host.error_text(error))
            return True

    def post_display_hook(self) -> None:
        """Show the terminal's own cursor where typing goes, for braille displays and magnifiers."""
        screen = self.screen if self.screen_stack else None
        wanted = isinstance(screen, TutorScreen) and screen.typing_box is not None
        # Textual hides the cursor and has no public way to show it.
        if wanted != self._cursor_shown and self.is_running and self._driver:
            self._cursor_shown = wanted
            self._driver.write("\x1b[?25h" if wanted else "\x1b[?25l")
            self._driver.flush()

    def action_menu(self) -> None:
        if isinstance(self.screen, ActionMenu):
            self.screen.dismiss()
        elif isinstance(self.screen, TutorScreen):
            self.push_screen(ActionMenu(self.screen))

    async def action_quit(self) -> None:
        self.leave()

    def leave(self, return_code: int = 0) -> None:
        try:
            for screen in self.screen_stack:
                if isinstance(screen, TutorScreen):
                    screen.save()
        except TutorError as error:
            self.exit(return_code=1, message=Text(printable(self.host.error_text(error))))
        else:
            self.exit(return_code=return_code)

    def open_url(self, url: str, *, new_tab: bool = True) -> None:
        """Never start a browser: on a server it would not be the learner's."""

    def panic(self, *renderables: RenderableType) -> None:
        with self.console.capture() as capture:
            self.console.print(*renderables)
        self.crash_report = self.crash_report or Text.from_ansi(capture.get()).plain
        super().panic(*([Text(APOLOGY)] if self.hosted else renderables))

    def _fatal_error(self) -> None:
        """Textual's own report lists local variables, and with them the answer key. It has no public hook."""
        import traceback

        error = self._exception
        self.crash_report = "".join(traceback.format_exception(error))
        if isinstance(error, TutorError):
            super().panic(Text(f"olstutor: {printable(self.host.error_text(error))}"))
        else:
            self.panic(Text(printable(self.crash_report) + APOLOGY))
