"""A class as the app and plain mode meet it: what is set, what is locked, and what staff have to say."""

import math
import time
from collections.abc import Collection, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from tutor.attempt.commands import QueryMark
from tutor.attempt.log.events import DAY_SECONDS
from tutor.attempt.log.notes import hand
from tutor.classroom.student import plain
from tutor.classroom.student.announcements import Announcement, hand_up_since
from tutor.classroom.student.coursework import Coursework
from tutor.classroom.student.overview import brief_dates, brief_mark, says
from tutor.classroom.student.screens import AssignmentScreen, GradesScreen
from tutor.classroom.student.set_work import Lockable, SetWork
from tutor.classroom.term.model import AssignmentKind
from tutor.messages.message import Message
from tutor.ui.activities import LocalHost
from tutor.ui.host import Activity, QuickAction

if TYPE_CHECKING:
    from textual.screen import Screen

_NEVER_LOCKED = ("glossary", "formulas", "notation")
# An activity that is not named here is taken to give answers, as Solve does.
_LOCKED_AS = {
    "learn": Lockable.LESSONS,
    "lab": Lockable.LAB,
    "practice": Lockable.PRACTICE,
    "exam": Lockable.PRACTICE,
    "skills": Lockable.REVIEW,
    "grades": Lockable.REVIEW,
    "review": Lockable.REVIEW,
}
# Work that is further off than this, before or after, is listed only under My grades.
_LISTED_SECONDS = 7 * DAY_SECONDS
# With no other news, this often is enough to see that a notice has lapsed or a due time has come nearer.
_AGEING_SECONDS = 15


def _word_for(work: SetWork) -> str:
    """An id such as hw1 is its own word. One that might be another word, or a lesson's number, is not."""
    name = work.assignment.id.lower()
    return name if name[0].isalpha() and name[-1].isdigit() else f"{work.assignment.kind}-{name}"


class ClassHost(LocalHost):
    poll_seconds = 2.0

    def __init__(self, coursework: Coursework) -> None:
        super().__init__(coursework.learner)
        self.coursework = coursework
        self._began = time.monotonic()

    def revision(self) -> object:
        self.coursework.refresh()
        return self.coursework.revision, self.run is None, (time.monotonic() - self._began) // _AGEING_SECONDS

    def _set_work(self) -> list[SetWork]:
        return [work for work in self.coursework.work() if work.assignment.kind != AssignmentKind.LESSON]

    def _activity(self, work: SetWork, resume: bool = False) -> Activity:
        def screen() -> "Screen[Any]":
            return AssignmentScreen(self.coursework, work.assignment.id, resume)

        def in_plain(_: str) -> None:
            plain.visit_assignment(self.terminal(), self.coursework, work.assignment.id, resume)

        detail = (brief_dates(work, self.coursework.term.zone) or brief_mark(work)).worded()
        heading = says("to_do" if work.is_to_do else "finished").worded()
        return Activity(_word_for(work), work.assignment.title, screen, in_plain, "", False, heading, detail)

    def activities(self) -> Sequence[Activity]:
        now = time.time()
        near = [
            work
            for work in self._set_work()
            if work.schedule.opens - _LISTED_SECONDS < now < max(work.ends, work.marks_from) + _LISTED_SECONDS
        ]
        near.sort(key=lambda work: (not work.is_running, not work.is_to_do, work.schedule.due))
        grades = Activity("grades", "My grades", partial(GradesScreen, self.coursework), self._grades, "m")
        return (*map(self._activity, near), *super().activities(), grades)

    def _grades(self, name: str) -> None:
        plain.show_grades(self.terminal(), self.coursework, name)

    def opening(self, resume: bool) -> Activity | None:
        work = self.coursework.running_quiz() or (self.coursework.last_worked_on() if resume else None)
        if work and work.under_way and work.assignment.kind != AssignmentKind.LESSON:
            return self._activity(work, resume=True)
        return None

    def _holding(self, lesson_id: str) -> SetWork | None:
        """The assignment that has this lesson or problem."""
        listed = self.coursework.listed
        return next((w for w in listed if any(m.id == lesson_id for m in w.assignment.materials)), None)

    def lesson_detail(self, lesson_id: str) -> str:
        dates = (work := self._holding(lesson_id)) and brief_dates(work, self.coursework.term.zone)
        return dates.worded() if dates else ""

    def rules(self, lesson_id: str) -> Sequence[Message]:
        """A lesson with no due time starts at once, as in a lab. Its rules are in its menu."""
        self.coursework.refresh()
        if (work := self._holding(lesson_id)) and not work.is_started and work.schedule.due < math.inf:
            return self.coursework.rules(work.assignment.id)
        return ()

    def lock(self, word: str) -> Message | None:
        if word in _NEVER_LOCKED:
            return None
        if word in _LOCKED_AS:
            return self.coursework.lock_on(_LOCKED_AS[word])
        if work := next((work for work in self._set_work() if _word_for(work) == word), None):
            return None if work.is_running else self.coursework.lock_on(Lockable.LESSONS)
        return self.coursework.lock_on(Lockable.SOLVE)

    def withheld_lessons(self) -> Collection[str]:
        return self.coursework.withheld_lessons()

    @property
    def _section(self) -> str:
        return self.coursework.term.section(self.coursework.student)

    @property
    def _hold(self) -> Announcement | None:
        return self.coursework.announcements.hold(self._section)

    def hold(self, lesson_id: str, step: int) -> Message | None:
        self.coursework.refresh()
        is_held = (hold := self._hold) and hold.lesson == lesson_id and step > hold.page
        return says("held") if is_held else None

    def notices(self) -> Sequence[Message]:
        coursework, notices = self.coursework, []
        is_in_quiz = coursework.running_quiz() is not None
        if message := coursework.announcements.message(self._section):
            notices.append(says("message", text=message.text))
        if (hold := self._hold) and not is_in_quiz and (work := self._holding(hold.lesson)):
            notices.append(says("hold", page=hold.page + 1, title=hold.text, lesson=work.assignment.title))
        if hand_up_since(coursework.replay):
            notices.append(says("hand_is_up"))
        if not (self.run or is_in_quiz):
            if coursework.has_unread_reply:
                notices.append(says("new_reply"))
            if not coursework.replay.last_id:
                notices.append(says("is_seen"))
        return notices

    def quick_actions(self) -> Sequence[QuickAction]:
        self.coursework.refresh()
        if hand_up_since(self.coursework.replay):
            actions = [QuickAction("lower", "Lower my hand", partial(self._set_hand, False))]
        else:
            actions = [QuickAction("raise", "Raise my hand", partial(self._set_hand, True))]
        run = self.run
        if run and not run.marks_hidden and QueryMark in run.offers() and self._holding(run.lesson.id):
            asks = says("query_asks").worded()
            actions.append(QuickAction("query", "Ask about this question's mark", self._query, asks))
        return (*super().quick_actions(), *actions)

    def _set_hand(self, raised: bool, _: str) -> Message:
        with self.coursework.log.transaction():
            # A hand that has lapsed is lowered first, or it would keep its old time.
            for is_up in dict.fromkeys((False, raised)):
                self.coursework.log.append(hand(is_up))
        return says("hand_raised" if raised else "hand_lowered")

    def _query(self, text: str) -> Message:
        assert self.run
        return self.run.send(QueryMark(text)).messages[0]
