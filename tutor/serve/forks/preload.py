"""Work done once before forking, so that every student's process starts with it done and shares it."""

import asyncio
import pkgutil
from collections.abc import Iterator
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path

from textual.events import Key

from tutor.attempt.commands import Answer
from tutor.attempt.learner import Learner
from tutor.attempt.log.policy import HOMEWORK, LESSON, QUIZ, Policy
from tutor.attempt.log.store import AttemptLog
from tutor.attempt.run import Run
from tutor.classroom.people import Student
from tutor.classroom.store import ClassStore
from tutor.classroom.student.coursework import Coursework
from tutor.classroom.student.host import ClassHost
from tutor.classroom.student.screens import AssignmentScreen
from tutor.classroom.term.in_force import term_in_force
from tutor.classroom.term.model import AssignmentKind, Term
from tutor.classroom.term.problems import lesson_for
from tutor.errors import TutorError
from tutor.lesson.course import Course
from tutor.lesson.parser import Lesson
from tutor.ui.app import TutorApp
from tutor.ui.layout.lesson_frame import lay_out
from tutor.ui.layout.question_panel import PageState
from tutor.ui.screens.lesson import LessonScreen

_POLICIES = {AssignmentKind.LESSON: LESSON, AssignmentKind.HOMEWORK: HOMEWORK, AssignmentKind.QUIZ: QUIZ}
_PACKAGES = ("attempt", "labs", "marking", "messages", "plots", "practice", "problem", "study", "ui")
_LIBRARIES = ("numpy.random", "textual.scrollbar")
_KEYS = (*"1.5", "backspace", "backspace", "enter")
_USUAL_PAGE = (80, 22)
# An edited lesson is a new copy, with a new path.
_loaded: set[Path] = set()


def _trial_runs(term: Term, log: AttemptLog) -> Iterator[Run]:
    """The first lesson or problem of each kind of assignment, on a record that is thrown away."""
    firsts = {each.kind: each.materials[0] for each in reversed(list(term.assignments.values()))}
    for kind, material in firsts.items():
        yield Learner(log, Course([])).open(lesson_for(material, 0), policy=_POLICIES[kind])


async def _rehearse(coursework: Coursework) -> None:
    """Show each kind of screen and mark an answer, which loads what Textual and plotext load late."""
    app = TutorApp(coursework.learner, host=ClassHost(coursework))
    async with app.run_test(tooltips=True, notifications=True) as pilot:
        for work in coursework.work()[-1:]:
            await app.push_screen(AssignmentScreen(coursework, work.assignment.id))
        with closing(AttemptLog(None)) as log:
            for run in _trial_runs(coursework.term, log):
                plots = [index for index, step in enumerate(run.lesson.steps) if step.figure]
                for index in plots[:1] + run.open_steps()[:1]:
                    run.go(index)
                    await app.push_screen(LessonScreen(run))
                    for key in _KEYS:
                        await app.on_event(Key(key, key if len(key) == 1 else None))
                    await pilot.pause(0)
                    await app.pop_screen()


def _work_through(lesson: Lesson, policy: Policy) -> None:
    """Answer each part wrongly and rightly. The formulas that this reads are the same for every student."""
    # A fault must not end the fork server. Any student who meets it will have it logged.
    with suppress(Exception), closing(AttemptLog(None)) as log:
        run = Learner(log, Course([])).open(lesson, policy=policy)
        for index in range(len(lesson.steps)):
            run.go(index)
            for part in run.task.parts if run.task else ():
                assert run.task
                for typed in ("1", run.variant.key(run.task, part)):
                    run.select(part)
                    lay_out(PageState(run, run.send(Answer(typed))), *_USUAL_PAGE, None)


def preload_materials(term: Term) -> None:
    for assignment in term.assignments.values():
        for material in (each for each in assignment.materials if each.path not in _loaded):
            _loaded.add(material.path)
            lesson = lesson_for(material, 0)
            for dataset in lesson.datasets.values():
                with suppress(TutorError):
                    _ = dataset.has_fixed_rows and dataset.fixed
            if material.is_skill:
                _work_through(lesson, _POLICIES[assignment.kind])


def preload(store: ClassStore) -> None:
    for package in _PACKAGES:
        for module in pkgutil.walk_packages(import_module(f"tutor.{package}").__path__, f"tutor.{package}."):
            import_module(module.name)
    for library in _LIBRARIES:
        import_module(library)
    preload_materials(term_in_force(store))
    with suppress(TutorError), closing(AttemptLog(None)) as log:
        asyncio.run(_rehearse(Coursework(store, Student("", "", "", "", ""), log)))
