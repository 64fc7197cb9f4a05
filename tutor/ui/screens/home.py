"""The course, how far the learner has come, and the ways in. Nothing heavy is imported until it is chosen."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from tutor.attempt.learner import Learner, Progress
from tutor.errors import TutorError
from tutor.lesson.source import Source
from tutor.text import plural, printable
from tutor.ui.host import Activity
from tutor.ui.layout.course_list import placement_note
from tutor.ui.layout.rows import clickable, wrap
from tutor.ui.screens.base import TutorScreen
from tutor.ui.screens.menus import MenuScreen
from tutor.ui.widgets.lines import Lines
from tutor.ui.widgets.menu import GAP, Menu, MenuRow

_SIDE_NEEDS_WIDTH = 72
_SIDE_CELLS = 20
_BOX_ROWS = 21
_WELCOME = "Welcome. Press Enter to begin. Mistakes are part of learning."


def _points(progress: Progress) -> str:
    """A quiz hides its marks until it closes."""
    return f"{round(score.points, 1):g}/{score.possible:g}" if (score := progress.score) else "opened"


class HomeScreen(TutorScreen[None]):
    DEFAULT_CSS = """
    HomeScreen #home { height: 1fr; align: center middle; }
    HomeScreen #side { width: 24; height: 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "restart", "restart lesson", tooltip="Restart the highlighted lesson"),
        Binding("question_mark,ctrl+g,f1", "help", "help", tooltip="Help"),
        Binding("q", "app.quit", "quit"),
    ]

    def __init__(self, learner: Learner) -> None:
        super().__init__()
        self.learner = learner
        self.menu = Menu(id="course", classes="box")
        self._side = Lines(id="side", classes="box")
        # The lesson on each row of the menu that has one.
        self._sources: dict[int, Source] = {}
        self._has_been_left = False

    def compose_body(self) -> ComposeResult:
        self.menu.border_title, self._side.border_title = "Course", "More"
        yield Horizontal(self.menu, self._side, id="home")

    def on_mount(self) -> None:
        self.set_title("Least squares, by hand", self.learner.name)
        self.on_resize()
        self.redraw()
        self.set_focus(self.menu, scroll_visible=False)

    def on_resize(self) -> None:
        self._side.display = self.app.size.width >= _SIDE_NEEDS_WIDTH

    def on_screen_suspend(self) -> None:
        self._has_been_left = True

    def on_screen_resume(self) -> None:
        if self._has_been_left:
            with self.errors_shown():
                self.redraw()

    def follow_host(self) -> None:
        super().follow_host()
        self.redraw()

    def _heading(self, words: str) -> MenuRow:
        return MenuRow(Text.assemble((self.notation.plain(printable(words)), "bold magenta")))

    def _lesson_row(self, progress: Progress) -> MenuRow:
        source, course = progress.source, self.learner.course
        mark, colour = (
            ("✓", "green") if progress.complete else ("◐", "cyan") if progress.started else ("○", "dim")
        )
        state = _points(progress) if progress.started else f"{source.minutes} min"
        due = self.notation.glyphs(printable(self.host.lesson_detail(source.id)))
        label = Text.assemble(
            (mark, colour), (f" {course.number(source):>2} ", "dim"), self.notation.plain(source.title)
        )
        return MenuRow(label, partial(self._open, source), Text.assemble(due and f"{due}  ", (state, colour)))

    def redraw(self) -> None:
        learner = self.learner
        everything = {each.source.id: each for each in learner.progress_of(learner.course.lessons.values())}
        following = learner.next_lesson()
        verb = "Continue" if any(progress.started for progress in everything.values()) else "Start"
        with_none_left = "Course finished. Keep it fresh with practice" if everything else "Practice"
        first = f"{verb}: {following.title}" if following else with_none_left
        if urgent := self.host.opening(resume=False):
            first = f"Continue: {printable(urgent.title)}"
        rows = [MenuRow(Text.assemble((self.notation.plain(first), "bold")), self.action_continue)]
        self._sources = {0: following} if following else {}
        listed = (each for each in self.host.activities() if each.heading)
        for heading, activities in groupby(listed, lambda each: each.heading):
            rows += [
                GAP,
                self._heading(heading),
                *(self.activity_row(each, each.detail) for each in activities),
            ]
        has_headings = len(rows) > 1
        for part, sources in learner.course.parts().items():
            name = part or "Lessons" * has_headings
            rows += [GAP, self._heading(name)] if name else [GAP]
            for source in sources:
                self._sources[len(rows)] = source
                rows.append(self._lesson_row(everything[source.id]))
                if note := placement_note(learner.course, source):
                    rows.append(MenuRow(Text.assemble((note, "dim")), indent=7))
        self.menu.styles.max_height = self._side.styles.max_height = max(_BOX_ROWS + 1, len(rows) + 2)
        self.menu.set_rows(rows)
        self._side.show([*self._activity_lines(), Text(), *self._totals(list(everything.values()))])

    @property
    def _side_activities(self) -> list[Activity]:
        return [each for each in self.host.activities() if not each.heading]

    def _activity_lines(self) -> list[Text]:
        return [
            Text.assemble(
                Text.assemble(
                    (f"{each.key:<3}", "bold cyan"),
                    self.activity_row(each).label,
                    style=clickable(f"screen.activity({index})"),
                )
            )
            for index, each in enumerate(self._side_activities)
        ]

    def _totals(self, everything: list[Progress]) -> list[Text]:
        if not any(progress.started for progress in everything):
            return wrap(Text(f"{_WELCOME}\nEvery answer is saved as you go."), _SIDE_CELLS)
        finished = sum(progress.complete for progress in everything)
        filled = _SIDE_CELLS * finished // len(everything)
        return [
            Text.assemble(("█" * filled, "green"), ("─" * (_SIDE_CELLS - filled), "dim")),
            Text(f"{finished} of {plural(len(everything), 'lesson')}"),
            Text(f"{plural(sum(progress.correct for progress in everything), 'question')} right"),
        ]

    def menu_rows(self) -> Sequence[MenuRow]:
        return [self.activity_row(each, each.key) for each in self._side_activities]

    def take_key(self, event: events.Key) -> None:
        for activity in self.host.activities():
            if activity.key and activity.key == (event.character or event.key).lower():
                self.open_activity(activity)

    def action_activity(self, index: int) -> None:
        for activity in self._side_activities[index : index + 1]:
            self.open_activity(activity)

    def action_continue(self) -> None:
        if urgent := self.host.opening(resume=False):
            self.open_activity(urgent)
        elif following := self.learner.next_lesson():
            self._open(following)
        else:
            self.open_activity(next(each for each in self.host.activities() if each.word == "practice"))

    def _open(self, source: Source, restart: bool = False) -> None:
        from tutor.ui.screens.course import open_lesson

        open_lesson(self, self.learner, source, restart=restart)

    def action_help(self) -> None:
        from tutor.ui.screens.lesson import LessonScreen
        from tutor.ui.screens.reading import ReadingScreen, help_page

        keys = {each.key: each.title for each in self._side_activities if each.key}
        pages = {
            "At home": partial(help_page, HomeScreen, keys),
            "In a lesson": partial(help_page, LessonScreen),
        }
        self.app.push_screen(ReadingScreen("Help", pages))

    def action_restart(self) -> None:
        source = self._sources.get(self.menu.cursor)
        if source is None or not self.learner.progress(source).started:
            raise TutorError("That lesson has not been started, so there is nothing to restart.")
        words = Text(
            "A restart gives you blank answers and new practice data. Your earlier work stays on record."
        )
        rows = [
            MenuRow(Text("Keep my place"), lambda: None),
            MenuRow(Text("Restart the lesson"), partial(self._open, source, restart=True)),
        ]
        self.app.push_screen(MenuScreen(source.title, words, rows))
