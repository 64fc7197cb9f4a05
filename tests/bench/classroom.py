"""The class rows: 30 joining at once, echo and verdict with 300 in one timed quiz, and memory for each.

Half come by SSH and half by the browser's websocket, to a server with the default limits.

python -m tests.bench.classroom [SIZE ...] [--seconds N]
"""

import argparse
import asyncio
import gc
import statistics
import sys
import time
from typing import NamedTuple

import psutil

from tests.bench.classroom_students import QUIZ, Scripted, new_class, work_for
from tests.bench.terminal import empty_app_launch, p95, report
from tests.serve.helpers import Server, tutor_of

JOINING_AT_ONCE = 30


class Measured(NamedTuple):
    joining: float
    echoes: list[float]
    verdicts: list[float]
    memory_mib: float


async def in_waves(students, act):
    """Gives the seconds that the first wave took."""
    seconds = []
    for first in range(0, len(students), JOINING_AT_ONCE):
        began = time.perf_counter()
        await asyncio.gather(*map(act, students[first : first + JOINING_AT_ONCE]))
        seconds.append(time.perf_counter() - began)
    return seconds[0]


def cpu_seconds(server):
    """Of the tutors with their fork server, the front server, the scripted students, and all else."""
    groups = server.descendants(), [psutil.Process(server.process.pid)], [psutil.Process()]
    ours = [sum(sum(process.cpu_times()[:2]) for process in group) for group in groups]
    machine = psutil.cpu_times()
    return [*ours, machine.user + machine.nice + machine.system - sum(ours)]


def timings(what, seconds):
    median = statistics.median(seconds)
    return f"{len(seconds)} {what}, median {1000 * median:.1f} ms, p95 {1000 * p95(seconds):.1f} ms"


async def run_class(store, students, seconds, pause=1.0):
    with Server(store, "--web-port", "0") as server:
        students = [Scripted(store, student, most_moves=seconds) for student in students]
        # A full collection here would be counted as the server's delay.
        gc.collect()
        gc.freeze()
        joining = await in_waves(students, lambda student: student.join(server))
        await in_waves(students, Scripted.start_work)
        await asyncio.sleep(1)
        before = cpu_seconds(server)
        for task in await work_for(seconds, students, pause):
            task.cancel()
        spent = [now - then for now, then in zip(cpu_seconds(server), before, strict=True)]
        memory = [tutor_of(store, each.student).memory_full_info() for each in students]
        await asyncio.gather(*(student.client.drop() for student in students))
    echoes = [each for student in students for each in student.echoes]
    verdicts = [each for student in students for each in student.verdicts]
    turns = [each for student in students for each in student.turns]
    print(
        f"{len(students):>4} students: {timings('keys', echoes)}",
        timings("verdicts", verdicts),
        timings("page turns", turns),
        "CPU seconds: tutors {:.1f}, front server {:.1f}, clients {:.1f}, all else {:.1f}".format(*spent),
        sep="\n" + " " * 15,
        flush=True,
    )
    # Only Linux has PSS.
    memory_mib = statistics.mean(getattr(each, "pss", each.uss) for each in memory) / 2**20
    return Measured(joining, echoes, verdicts, memory_mib)


async def main(sizes, seconds):
    empty = statistics.median(empty_app_launch() for _ in range(5))
    print(f"An empty app launches in {1000 * empty:.0f} ms.")
    # One learner alone, by each transport in turn, and typing faster so as to give enough verdicts.
    with new_class(2, QUIZ) as store:
        alone = [await run_class(store, [student], seconds, 0.4) for student in store.students()]
    echo, verdict = p95(alone[0].echoes + alone[1].echoes), p95(alone[0].verdicts + alone[1].verdicts)
    met = []
    for size in sizes:
        with new_class(size, QUIZ) as store:
            measured = await run_class(store, store.students(), seconds)
        if size >= JOINING_AT_ONCE:
            met.append(report("30 joining at once / empty app's launch", measured.joining / empty, 10))
        met.append(report(f"Key echo p95, {size} at work / one alone", p95(measured.echoes) / echo, 3))
        met.append(report(f"Verdict p95, {size} at work / one alone", p95(measured.verdicts) / verdict, 5))
        met.append(report(f"PSS for each of {size} learners", measured.memory_mib, 20, " MiB"))
    return all(met)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("sizes", nargs="*", type=int, default=[30, 300])
    parser.add_argument("--seconds", type=int, default=30, help="how long each class works")
    sys.exit(not asyncio.run(main(**vars(parser.parse_args()))))
