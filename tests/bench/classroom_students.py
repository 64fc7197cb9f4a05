"""Scripted students who work through lessons, or sit a quiz, by SSH or websocket, mistakes included."""

import asyncio
import random
import re
import shutil
import tempfile
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tests.classroom.helpers import set_term
from tests.serve.helpers import Client, WebClient
from tutor.attempt.commands import Answer
from tutor.attempt.log.store import AttemptLog
from tutor.classroom.enrolment import create_class
from tutor.classroom.roster import RosterRow
from tutor.classroom.student.coursework import Coursework

LESSONS = "lessons: [slope-intercept, fitted-sse, standard-errors, testing]"
QUIZ = """
time_zone: UTC
lessons: [all]
assignments:
  - quiz: quiz1
    title: Quiz 1
    skills: [slope, intercept, residuals, sse, standard-errors, slope-test, slope-interval, anova, r-squared]
    minutes: 50
    due: 2099-01-01
"""
# A headline that is the same as the last one is not sent again, but a worksheet's cell gets its sign.
VERDICTS = ("Right", "Not yet", "Nearly there", "✓", "✗", "Saved", "●")
# Anything written below the title, where a quiz's clock ticks by itself.
_BELOW_THE_TITLE = re.compile(r"\x1b\[(?!1;)\d+;\d+H(?:\x1b\[[\d;]*m)*[^\x1b]")
WRONG_SHARE = 0.2


class Move(NamedTuple):
    """Keys to type before Enter, and the answer that the log must then hold. Both empty: a page turn."""

    keys: str = ""
    logged: tuple[str, ...] = ()


@contextmanager
def new_class(size, term=LESSONS):
    with tempfile.TemporaryDirectory() as scratch:
        entries = [RosterRow(f"{number:05}", f"Student {number}") for number in range(size)]
        store = create_class(Path(scratch, "class"), entries, ["1"], "localhost")
        store.set_setting("secret", "the same numbers in every run")
        set_term(store, term)
        yield store


def play(run, chance):
    """Work through the rest of a lesson, giving each move as it is made."""
    while True:
        while run.awaits_answer and not run.answered:
            task, part = run.task, run.part
            keys = run.variant.key(task, part)
            earlier = run.record.part(task, part).answer
            if part.ref:
                slipped = chance.random() < WRONG_SHARE and not earlier
                keys = f"{float(keys) * 1.5 + 1:.4g}" if slipped else f"{float(keys):.5g}"
            run.send(Answer(keys))
            yield Move(keys, (run.lesson.id, task.id, part.id, run.record.part(task, part).events[-1].typed))
        if run.page.index + 1 == len(run.lesson.steps):
            return
        run.go(run.page.index + 1)
        run.save_place()
        yield Move()


def sit(coursework, chance):
    """The rest of the quiz, from the problem last worked on."""
    for problem in range(coursework.problem_last_worked_on("quiz1"), len(coursework.problems("quiz1"))):
        yield from play(coursework.open("quiz1", problem), chance)
        yield Move()


def plan(store, student, most):
    """The student's next moves, rehearsed on a copy of their log."""
    with tempfile.TemporaryDirectory() as scratch:
        for file in store.log_path(student).parent.glob(f"{student.record}*"):
            shutil.copy(file, scratch)
        with closing(AttemptLog(Path(scratch, store.log_path(student).name))) as log:
            log.query("PRAGMA synchronous = OFF")
            coursework, chance = Coursework(store, student, log), random.Random(student.id)
            if "quiz1" in coursework.term.assignments:
                return list(islice(sit(coursework, chance), most))
            return list(islice(play(coursework.learner.open(coursework.learner.next_lesson()), chance), most))


class Scripted:
    def __init__(self, store, student, most_moves):
        self.student = student
        self.moves = plan(store, student, most_moves)
        self.echoes, self.verdicts, self.turns, self.shown = [], [], [], []

    async def join(self, server, port=None):
        """Where the server has a web port, every second student uses it."""
        if server.url and int(self.student.id) % 2:
            self.client = await WebClient.join(server, self.student)
        else:
            self.client = await Client.join(server, self.student, port)
        await self.client.until(lambda: "quit" in self.client.output or "problems" in self.client.output)

    async def start_work(self):
        """A quiz that is already running opens by itself."""
        if "problems" in self.client.output:
            return
        if "Quiz 1" in self.client.output:
            await self.client.type("j\r", "Start the quiz")
            await self.client.type("j\r", "problems")
        else:
            await self.client.type("\r", "back")

    async def _press(self, keys, pause, has_come):
        client = self.client
        await asyncio.sleep(pause)
        client.send(keys)
        await client.until(lambda: has_come(client.output))
        return client.received_at - client.sent_at

    async def work(self, pause, key_by_key=True):
        """Every answer goes into `shown` once its verdict has come to the screen."""
        await asyncio.sleep(random.Random(self.student.id).random())
        for move in self.moves:
            for key in move.keys if key_by_key else ():
                self.echoes.append(await self._press(key, pause, _BELOW_THE_TITLE.search))
            keys = "\r" if key_by_key else move.keys + "\r"
            if not move.logged:
                self.turns.append(await self._press(keys, pause, _BELOW_THE_TITLE.search))
                continue
            self.verdicts.append(await self._press(keys, pause, lambda out: any(v in out for v in VERDICTS)))
            self.shown.append((self.student.id, *move.logged))


async def work_for(seconds, students, pause, key_by_key=True, then=lambda: None):
    """A student who is thrown out, or whose screen never answers, fails the run."""
    tasks = [asyncio.create_task(student.work(pause, key_by_key)) for student in students]
    done, _ = await asyncio.wait(tasks, timeout=seconds)
    then()
    for task in done:
        task.result()
    return tasks
