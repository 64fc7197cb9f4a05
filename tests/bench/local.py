"""Launch, verdict, page turn, bytes and memory, through a real terminal, beside bare Textual apps.

python -m tests.bench.local [--large]      --large: a 150-lesson course and a year of attempts
"""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from tests.bench.terminal import OLSTUTOR, Terminal, bare_input_echoes, empty_app_launch, p95, report
from tests.support import right_answer
from tutor.attempt.commands import Answer
from tutor.attempt.learner import Learner
from tutor.attempt.log.store import AttemptLog
from tutor.lesson.course import builtin_folder, lesson_files, load_course
from tutor.lesson.parser import load_lesson
from tutor.plots.plot import Plot

YEAR_OF_EVENTS = 50_000
NEXT = "\x0e"
CURSOR_SHOWN = "\x1b[?25h"
LAUNCH_TARGETS = (("home", "home screen", 1.25), ("question", "question", 2.0), ("plot", "plot", 2.6))


def large_course(folder):
    shutil.copytree(builtin_folder() / "data", folder / "data")
    files = lesson_files(builtin_folder())
    for number in range(150):
        text = files[number % len(files)].read_text(encoding="utf-8")
        text = text.replace("\nid: ", f"\nid: n{number}-", 1) if number >= len(files) else text
        (folder / f"{number + 1}-lesson.md").write_text(text, encoding="utf-8")
    return folder


def fill_a_year(home, course):
    """Every lesson really played once, then the same events again as later runs."""
    learner = Learner(AttemptLog(None), course)
    for source in course.lessons.values():
        run = learner.open(source)
        for index in run.open_steps()[:-1]:
            run.go(index)
            run.save_place()
            while run.awaits_answer:
                run.send(Answer(right_answer(run)))
    events, log = learner.log.events(), AttemptLog(home / "progress.sqlite")
    with log.transaction():
        for run_number in range(1, YEAR_OF_EVENTS // len(events) + 2):
            for event in events:
                log.append(event._replace(run=run_number))
    log.close()


def stand_on(home, course, lesson_id, is_wanted):
    learner = Learner(AttemptLog(home / "progress.sqlite"), course)
    run = learner.open(course.find(lesson_id), restart=True)
    while not is_wanted(run):
        run.go(run.page.index + 1)
    run.save_place()
    learner.log.close()


def launches(home, options, count):
    times = {"empty": [], "home": [], "question": [], "plot": []}
    for _ in range(count):
        times["empty"].append(empty_app_launch())
        with Terminal([*OLSTUTOR, *options], OLSTUTOR_HOME=home) as terminal:
            times["home"].append(terminal.wait_for("Course"))
        with Terminal([*OLSTUTOR, "learn", "two-variables", *options], OLSTUTOR_HOME=home) as terminal:
            times["plot"].append(terminal.wait_for("┤"))
        with Terminal([*OLSTUTOR, "learn", "slope-intercept", *options], OLSTUTOR_HOME=home) as terminal:
            terminal.wait_for("Question")
            times["question"].append(terminal.wait_for(CURSOR_SHOWN))
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def play(home, course, lesson_id, options, size, seen):
    """A shadow run in this process says what the program on the terminal is asking."""
    shadow = Learner(AttemptLog(None), course).open(load_lesson(course.find(lesson_id)), seed=11)
    command = [*OLSTUTOR, "learn", lesson_id, "--seed", "11", "--restart", *options]
    with Terminal(command, size, OLSTUTOR_HOME=home) as terminal:
        terminal.wait_for("olstutor")
        terminal.settle(0.6, first=0.6)
        for index in range(len(shadow.lesson.steps)):
            if index:
                shadow.go(index)
                seen["page turn"].append(terminal.press(NEXT))
            wrong_first = shadow.awaits_answer and shadow.part.ref
            while shadow.awaits_answer:
                typed = "123.45" if wrong_first else right_answer(shadow)
                if len(typed) > 1:
                    terminal.press(typed[:-1])
                terminal.press(typed[-1])
                if len(typed) > 1:
                    seen["key bytes"].append(len(terminal.output))
                seen["verdict"].append(terminal.press("\r"))
                shadow.send(Answer(typed))
                wrong_first = False
        terminal.output = b""
        terminal.settle(2, first=2)
        seen["idle bytes"].append(len(terminal.output))
        seen["memory"].append(terminal.rss_mib())


def plain_mode(home, options):
    key = subprocess.check_output(
        [*OLSTUTOR, "author", "key", "testing", "--answers", "--seed", "5", *options]
    )
    learn = [*OLSTUTOR, "learn", "testing", "--plain", "--seed", "5", *options]
    for name, command in {
        "plain mode, a whole lesson": learn,
        "progress": [*OLSTUTOR, "progress", *options],
    }.items():
        started = time.perf_counter()
        subprocess.run(command, input=key, stdout=subprocess.DEVNULL, env={"OLSTUTOR_HOME": home}, check=True)
        print(f"{name}: {1000 * (time.perf_counter() - started):.0f} ms")


def main(scratch, large, size, played, launch_count):
    home = scratch / "home"
    options = ["--course", str(large_course(scratch / "course"))] if large else []
    course = load_course(Path(options[1]) if large else None)
    if large:
        fill_a_year(home, course)
    stand_on(home, course, "two-variables", lambda run: isinstance(run.page.figure, Plot))
    stand_on(
        home,
        course,
        "slope-intercept",
        lambda run: run.awaits_answer and run.part.ref and not run.page.figure,
    )
    # An installed tutor has its bytecode, so one launch of each kind is made to write it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    launches(home, options, 1)
    launch = launches(home, options, launch_count)
    for name, what, target in LAUNCH_TARGETS:
        detail = f"{1000 * launch[name]:.0f} ms; empty app {1000 * launch['empty']:.0f} ms"
        report(f"Launch to a {what}", launch[name] / launch["empty"], target, detail=detail)
    seen = {name: [] for name in ("page turn", "verdict", "key bytes", "idle bytes", "memory")}
    echoes = []
    for lesson_id in played:
        echoes += bare_input_echoes(30, size)
        play(home, course, lesson_id, options, size, seen)
    echo = p95(echoes)
    for name in ("verdict", "page turn"):
        slow = p95(seen[name])
        detail = f"{1000 * slow:.1f} ms of {len(seen[name])}; bare echo p95 {1000 * echo:.1f} ms"
        report(f"{name.capitalize()}, p95", slow / echo, 5, detail=detail)
    report("Bytes for a typed key, most", max(seen["key bytes"]), 400, "")
    report("Bytes when idle for 2 s", max(seen["idle bytes"]), 0, "")
    report("Memory at the end of a lesson, most", max(seen["memory"]), 72, " MiB")
    plain_mode(home, options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true")
    parser.add_argument("--launches", type=int, default=15)
    parser.add_argument("--size", default="80x24")
    parser.add_argument("lessons", nargs="*", help="those to play; by default, all")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(
            Path(folder),
            args.large,
            tuple(map(int, args.size.split("x"))),
            args.lessons or load_course().lessons,
            args.launches,
        )
