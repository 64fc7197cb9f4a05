"""What the app and plain mode ask of whoever runs them: the learner's own machine, or a class."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NamedTuple

from tutor.errors import TutorError
from tutor.messages.message import Message

if TYPE_CHECKING:
    from textual.screen import Screen

    from tutor.attempt.run import Run


class Activity(NamedTuple):
    """Somewhere to go from home. Both callables import what they need only when called."""

    # What to type in plain mode, and the name by which a host locks it.
    word: str
    title: str
    screen: Callable[[], "Screen[Any]"]
    # Takes whatever was typed after the word.
    plain: Callable[[str], object]
    # Its key on the home screen.
    key: str = ""
    # Also in every screen's menu, and at every prompt of a lesson.
    everywhere: bool = False
    # With a heading, it is listed above the course, with `detail` beside it.
    heading: str = ""
    detail: str = ""


class QuickAction(NamedTuple):
    """Something in every menu that needs no screen of its own. `run` returns what to tell the learner."""

    word: str
    title: str
    run: Callable[[str], Message]
    # If given, a line of text is asked for with these words and handed to `run`.
    asks: str = ""


class HeavyWork(Enum):
    """What takes several times as long as a typed key."""

    ANSWER = auto()
    PAGE = auto()


class Host:
    # How often the app asks for the `revision`; never, if None.
    poll_seconds: float | None = None
    # What the learner is working on, while they are.
    run: "Run | None" = None
    # A web page wraps plain mode's paragraphs for itself.
    wraps_text = True
    # Whether files may be read and written for the learner. On a class's server they never may.
    own_files = False
    # The activity that plain mode is in.
    open_word = ""

    def revision(self) -> object:
        """Changes whenever the activities, notices or locks may have."""
        return None

    def activities(self) -> Sequence[Activity]:
        return ()

    def quick_actions(self) -> Sequence[QuickAction]:
        return ()

    def notices(self) -> Sequence[Message]:
        """Shown on every screen for as long as they are returned."""
        return ()

    def opening(self, resume: bool) -> Activity | None:
        """Where to go at once, and from Continue, such as a quiz whose clock is running."""
        return None

    def rules(self, lesson_id: str) -> Sequence[Message]:
        """What to read before this lesson starts, in place of its policy's rules."""
        return ()

    def lesson_detail(self, lesson_id: str) -> str:
        """A few words beside a lesson at home, such as when it is due."""
        return ""

    def lock(self, word: str) -> Message | None:
        """Why an activity is shut now, if it is. The course's lessons are `learn`."""
        return None

    def withheld_lessons(self) -> Collection[str]:
        """Ids in the log of graded work that review and mastery must leave out for now."""
        return ()

    def hold(self, lesson_id: str, step: int) -> Message | None:
        """Why the learner may not go forward to this step (counted from 0) now, if they may not."""
        return None

    def heavy_work(self, work: HeavyWork) -> AbstractContextManager[None]:
        """A busy server makes this wait its turn."""
        return nullcontext()

    def error_text(self, error: TutorError) -> str:
        """What the learner is told of an error. A server hides its own paths here."""
        return str(error)

    @contextmanager
    def inside(self, word: str) -> Iterator[None]:
        refuse(self.lock(word))
        outer, self.open_word = self.open_word, word
        try:
            yield
        finally:
            self.open_word = outer


def refuse(reason: Message | None) -> None:
    """Stop here if a host has given a reason to."""
    if reason:
        raise TutorError(reason.worded())
