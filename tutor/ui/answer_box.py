"""The line that answers are typed on."""

from textual import events
from textual.binding import Binding
from textual.widgets import Input

from tutor.errors import TutorError
from tutor.learning.run import MAX_KEPT_CHARACTERS
from tutor.text import printable

_EDITING = {
    key: binding.action
    for binding in Input.BINDINGS
    if isinstance(binding, Binding) and binding.action.startswith(("cursor_", "delete_", "home", "end"))
    for key in binding.key.split(",")
}


class AnswerBox(Input):
    """Compact and unblinking, which keeps a key to a few hundred bytes and an idle screen to none."""

    def __init__(self) -> None:
        super().__init__(compact=True, select_on_focus=False)
        self.cursor_blink = False

    def put(self, text: str) -> None:
        """Type or paste over the selection."""
        if len(text) + len(self.value) - len(self.selected_text) > MAX_KEPT_CHARACTERS:
            raise TutorError(
                f"That is too long for an answer. The limit is {MAX_KEPT_CHARACTERS} characters."
            )
        if "\n" in (text := text.replace("\r", "\n").strip("\n")):
            raise TutorError("That paste has several lines. Give one answer at a time.")
        self.replace(printable(text), *self.selection)

    async def take_key(self, event: events.Key) -> None:
        if event.is_printable and event.character:
            self.put(event.character)
        elif event.key in _EDITING:
            await self.run_action(_EDITING[event.key])

    def reset(self, text: str) -> None:
        self.value = text
        self.cursor_position = len(text)
