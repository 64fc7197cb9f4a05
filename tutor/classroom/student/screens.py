"""A student's grades, one assignment, and one of its problems."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tutor.classroom.student import overview
from tutor.classroom.student.coursework import Coursework
from tutor.classroom.student.overview import says
from tutor.classroom.student.set_work import SetWork
from tutor.messages.message import Message
from tutor.text import printable
from tutor.ui.host import HeavyWork
from tutor.ui.layout.page_text import body_lines
from tutor.ui.screens.base import BACK, TutorScreen
from tutor.ui.screens.lesson import LessonScreen
from tutor.ui.screens.menus import MenuScreen, PromptScreen
from tutor.ui.screens.reading import ReadingScreen
from tutor.ui.widgets.lines import Lines
from tutor.ui.widgets.menu import GAP, Menu, MenuRow

_READABLE_WIDTH = 100
_BAR_ROWS = 3
_FEWEST_MENU_ROWS = 4


class _CourseworkScreen(TutorScreen[None]):
    """Some paragraphs and a menu, which follow the clock and whatever the instructor changes."""

    BINDINGS: ClassVar[list[BindingType]] = [
        BACK,
        Binding("pagedown", "page(1)", "read on", key_display="PgDn", priority=True, tooltip="Scroll down"),
        Binding("pageup", "page(-1)", show=False, priority=True, tooltip="Scroll up"),
    ]

    def __init__(self, coursework: Coursework) -> None:
        super().__init__()
        self.coursework = coursework
        self.menu = Menu(classes="sheet narrow")
        self._words = Lines(classes="sheet-top")
        self._overflows = False

    def compose_body(self) -> ComposeResult:
        yield from (self._words, self.menu)

    def redraw(self) -> None:
        raise NotImplementedError

    def show(self, paragraphs: Sequence[str], rows: Sequence[MenuRow], cursor: int | None = None) -> None:
        width, height = self.app.size
        lines = [*body_lines(paragraphs, max(10, min(width - 4, _READABLE_WIDTH)), self.notation), Text()]
        room = max(1, height - _BAR_ROWS - min(len(rows), _FEWEST_MENU_ROWS) - self._notice_bar.size.height)
        self._words.fit(min(len(lines), room))
        self._words.show(lines[:-1])
        self.menu.set_rows(rows, cursor)
        if self._overflows != (len(lines) - 1 > room):
            self._overflows = not self._overflows
            self.refresh_bindings()

    def row(self, label: str, choose: Callable[[], None], detail: Message) -> MenuRow:
        return MenuRow(Text(self.notation.plain(printable(label))), choose, Text(detail.worded()))

    def on_mount(self) -> None:
        self.on_resize()
        self.set_focus(self.menu, scroll_visible=False)

    def on_resize(self) -> None:
        with self.errors_shown():
            self.redraw()

    def on_screen_resume(self) -> None:
        self.on_resize()

    def follow_host(self) -> None:
        super().follow_host()
        self.on_resize()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "page" or self._overflows

    def action_page(self, pages: int) -> None:
        self._words.action_page(pages)

    def read_queries(self) -> None:
        paragraphs = overview.read_queries(self.coursework)
        self.app.push_screen(ReadingScreen("My grades", {"My queries": lambda: paragraphs}))


class GradesScreen(_CourseworkScreen):
    def redraw(self) -> None:
        self.set_title("My grades", self.coursework.student.name)
        rows = [
            self.row(work.assignment.title, partial(self._open, work), overview.brief_mark(work))
            for work in self.coursework.work()
        ]
        if self.coursework.has_queried:
            rows[:0] = MenuRow(Text("My queries, and the replies"), self.read_queries), GAP
        self.show(overview.overall(self.coursework), rows)

    def _open(self, work: SetWork) -> None:
        # Starting a quiz locks this screen, which would close all that is over it.
        show = self.app.switch_screen if overview.can_start(work) else self.app.push_screen
        show(AssignmentScreen(self.coursework, work.assignment.id))


class AssignmentScreen(_CourseworkScreen):
    """The rules before it is started, and then its problems and marks."""

    def __init__(self, coursework: Coursework, assignment_id: str, resume: bool = False) -> None:
        """With `resume`, the problem last worked on opens over it."""
        super().__init__(coursework)
        self._assignment_id, self._resume = assignment_id, resume
        self._cursor: int | None = None

    def on_mount(self) -> None:
        self._clock = self.set_interval(1, self._tick)
        if self._resume:
            with self.errors_shown():
                self._play(self.coursework.problem_last_worked_on(self._assignment_id))

    def on_screen_suspend(self) -> None:
        self._clock.pause()

    def on_screen_resume(self) -> None:
        self._clock.resume()

    def _tick(self) -> None:
        for work in self.coursework.listed:
            if work.is_running and work.assignment.id == self._assignment_id:
                self.set_title(work.assignment.title, overview.heading(work))

    def redraw(self) -> None:
        work, rows = self.coursework.find(self._assignment_id), []
        self.set_title(work.assignment.title, overview.heading(work))
        if overview.can_start(work):
            start = "Start the quiz, and its clock" if work.is_quiz else "Start"
            rows = [MenuRow(Text(start), partial(self._play, 0))]
            # A second press of Enter must not start a clock.
            rows.insert(not work.is_quiz, MenuRow(Text("Not now"), self.action_close))
        elif overview.has_problems(work):
            for index, problem in enumerate(self.coursework.problems(self._assignment_id)):
                label, standing = f"{index + 1}. {problem.material.title}", overview.problem_standing(problem)
                rows.append(self.row(label, partial(self._play, index), standing))
            rows += [GAP, *[MenuRow(Text("Hand in"), self._offer_hand_in)] * work.is_running]
        if overview.can_query(work):
            rows.append(MenuRow(Text("Ask about my mark"), self._offer_query))
            rows += [
                MenuRow(Text("My queries, and the replies"), self.read_queries)
            ] * self.coursework.has_queried
        if work.is_started:
            rows.append(MenuRow(Text("The rules"), partial(self._read_rules, work)))
        rows = rows or [MenuRow(Text("Go back"), self.action_close)]
        self.show(overview.introduction(self.coursework, work), rows, self._cursor)
        self._cursor = None

    def _play(self, problem: int) -> None:
        with self.host.heavy_work(HeavyWork.PAGE):
            screen = ProblemScreen(self.coursework, self._assignment_id, problem)
        self.app.push_screen(screen, partial(self._come_back, screen))

    def _come_back(self, screen: "ProblemScreen", reached_the_end: bool | None) -> None:
        """From the end, the cursor waits at the first problem with work left, or else past them all."""
        with self.errors_shown():
            problems = self.coursework.problems(self._assignment_id)
            left = (index for index, each in enumerate(problems) if each.answered < each.questions)
            all_done = len(problems) + 1 if self.coursework.running_quiz() else 0
            self._cursor = next(left, all_done) if reached_the_end else screen.problem
            self.redraw()

    def _offer_hand_in(self) -> None:
        def hand_in() -> None:
            self.coursework.hand_in()
            self._cursor = 0

        self.app.push_screen(_hand_in_screen(self.coursework, self._assignment_id, hand_in))

    def _offer_query(self) -> None:
        def send(text: str) -> None:
            self.coursework.query_mark(self._assignment_id, text)
            self.tell(Message.of("attempt.query_sent").worded())

        self.app.push_screen(PromptScreen("Ask about my mark", Text(says("query_asks").worded()), send))

    def _read_rules(self, work: SetWork) -> None:
        rules = overview.rules_list(self.coursework, work)
        self.app.push_screen(ReadingScreen(work.assignment.title, {"The rules": lambda: [rules]}))


def _hand_in_screen(coursework: Coursework, assignment_id: str, hand_in: Callable[[], None]) -> MenuScreen:
    """The first row changes nothing, so a stray Enter hands nothing in."""
    rows = [MenuRow(Text("Keep working"), lambda: None), MenuRow(Text("Hand in the whole quiz"), hand_in)]
    warning = overview.hand_in_warning(coursework.problems(assignment_id))
    return MenuScreen(coursework.find(assignment_id).assignment.title, Text(warning), rows)


class ProblemScreen(LessonScreen):
    """Its pages run on into those of the next problem, and back into those of the one before."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "leave", "problems", tooltip="The list of problems; my work is saved")
    ]

    def __init__(self, coursework: Coursework, assignment_id: str, problem: int) -> None:
        super().__init__(coursework.open(assignment_id, problem))
        self.coursework = coursework
        self.problem = problem
        self._assignment = coursework.find(assignment_id).assignment

    def set_title(self, title: str, detail: Text | str = "") -> None:
        if self.seconds_left == 0:
            detail = f"ended  {self.run.page.index + 1}/{len(self.run.lesson.steps)}"
        super().set_title(overview.problem_title(self._assignment, self.problem), detail)

    def _open(self, problem: int, at_its_end: bool) -> None:
        self.save_quietly()
        run = self.coursework.open(self._assignment.id, problem)
        if at_its_end or run.complete or run.finished:
            run.go(len(run.lesson.steps) - 1 if at_its_end else 0)
        self.problem = problem
        self.replace_run(run)

    def go_to(self, index: int) -> None:
        if index < 0 < self.problem:
            self._open(self.problem - 1, at_its_end=True)
        else:
            super().go_to(index)

    def finish(self) -> None:
        if self.problem + 1 < len(self._assignment.materials):
            self._open(self.problem + 1, at_its_end=False)
        elif self.is_active:
            self.dismiss(True)

    def time_is_up(self) -> None:
        if self.is_active:
            self.dismiss(False)

    def offer_hand_in(self) -> None:
        def hand_in() -> None:
            self.coursework.hand_in()
            self.dismiss(False)

        self.app.push_screen(_hand_in_screen(self.coursework, self._assignment.id, hand_in))

    def rules(self) -> list[Message]:
        return self.coursework.rules(self._assignment.id)
