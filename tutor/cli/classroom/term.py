"""The class commands about what is set, and when."""

import math
from collections import Counter
from datetime import tzinfo
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tutor.attempt.log.events import DAY_SECONDS
from tutor.classroom.outages import record_outage
from tutor.classroom.people import Student
from tutor.classroom.store import ClassStore
from tutor.classroom.term.schedule import Dates, LatePolicy, read_time, show_time
from tutor.cli.classroom.class_options import folder_argument
from tutor.cli.classroom.notices import term_with_notice
from tutor.cli.command import PATH, example
from tutor.errors import TutorError
from tutor.files import write_whole
from tutor.text import plural, printable

if TYPE_CHECKING:
    from tutor.classroom.term.model import Assignment, Term

_MAX_VARIANTS = 500


def _dates(dates: Dates, zone: tzinfo | None) -> str:
    return "; ".join(
        f"{name} {show_time(moment, zone)}" for name, moment in dates._asdict().items() if moment
    )


def _late(late: LatePolicy) -> str:
    if not late.days:
        return "no late work"
    return f"late work loses {late.penalty:.0%}{' a day' * late.daily}" + (
        f", for {plural(int(late.days), 'day')}" if late.days < math.inf else ""
    )


def _describe(assignment: "Assignment", term: "Term", students: list[Student]) -> list[str]:
    facts = [plural(sum(len(each.question_ids) for each in assignment.materials), "question")]
    facts += [f"{assignment.minutes:g} minutes"] * (assignment.minutes < math.inf)
    facts += [] if assignment.weight is None else [f"weight {assignment.weight:g}"]
    details = [_dates(assignment.dates, term.zone)]
    details += [f"section {name}: {_dates(dates, term.zone)}" for name, dates in assignment.sections.items()]
    schedules = [term.schedule(assignment, student) for student in students]
    for student, schedule in zip(students, schedules, strict=True):
        if schedule and (dates := term.extensions.get((student.id, assignment.id))):
            details.append(f"student {student.id}: {_dates(dates._replace(due=schedule.due), term.zone)}")
    if term.last_due(assignment) and assignment.minutes == math.inf:
        details.append(_late(assignment.late))
    if assignment.minutes < math.inf:
        sittings = list(filter(None, schedules))
        if early := sum(each.opens == -math.inf for each in sittings):
            details.append(f"no opening time for {plural(early, 'student')}, who need not wait to start it")
        if short := sum(each.due - each.opens < each.seconds for each in sittings):
            details.append(f"open for less than its minutes for {plural(short, 'student')}")
    if left_out := schedules.count(None):
        details.append(f"only for {', '.join(assignment.only)}: not set for {plural(left_out, 'student')}")
    undated = sum(schedule.due == math.inf for schedule in schedules if schedule)
    if undated and assignment.weight != 0 and any(map(term.last_due, term.assignments.values())):
        details.append(
            f"no due time for {plural(undated, 'student')}, so it is in their overall score already"
        )
    title = f": {assignment.title}" * (assignment.title != assignment.id)
    return [
        f"{assignment.kind:<9}{assignment.id}{title} ({', '.join(facts)})",
        *(" " * 11 + line for line in details if line),
    ]


@click.command("term", epilog=example("class term stats101"))
@folder_argument
@click.option("--show", is_flag=True, help="Print the last term.yaml that had no fault.")
def _term(folder: Path, show: bool) -> None:
    """Check term.yaml, and list what it sets."""
    from tutor.classroom.term.in_force import last_version, term_in_force

    store = ClassStore.open(folder)
    term = term_in_force(store)
    if show and (version := last_version(store)):
        print(printable(version.detail["text"]), end="")
        return
    if term.fault:
        raise TutorError(term.fault)
    students = store.students()
    lines = [
        line for assignment in term.assignments.values() for line in _describe(assignment, term, students)
    ]
    if set(sizes := Counter(map(term.section, students))) - {""}:
        lines += [
            "Sections: " + ", ".join(f"{name or 'none'} ({size})" for name, size in sorted(sizes.items()))
        ]
    if term.weights:
        lines += ["Weights: " + ", ".join(f"{kind} {weight:g}" for kind, weight in term.weights.items())]
    if term.extra_time:
        lines += [
            "Extra time: " + ", ".join(f"{who} ({share:.0%})" for who, share in term.extra_time.items())
        ]
    lines += [
        "Lessons keep the original rule: wrong tries and hints cost nothing."
    ] * term.keeps_original_rule
    print(printable("\n".join(lines)))


@click.command("assign", epilog=example("class assign stats101 1 3 4 8 my-lessons/"))
@folder_argument
@click.argument("names", nargs=-1, required=True, metavar="LESSON...")
def _assign(folder: Path, names: tuple[str, ...]) -> None:
    """Change the lessons that have no dates."""
    from tutor.classroom.term.assigning import assign

    term = assign(ClassStore.open(folder), names)
    print(f"From their next login, students get: {', '.join(term.assignments)}.")


@click.command("print", epilog=example("class print stats101 quiz1 --variants 30 -o quiz1.html"))
@folder_argument
@click.argument("name", metavar="ASSIGNMENT")
@click.option(
    "--variants",
    type=click.IntRange(1, _MAX_VARIANTS),
    default=1,
    metavar="N",
    help="How many different papers.",
)
@click.option(
    "--first", type=click.IntRange(1), default=1, metavar="N", help="The number of the first variant."
)
@click.option("--no-keys", is_flag=True, help="Leave the worked keys out.")
@click.option(
    "-o", "--output", type=PATH, metavar="FILE", help="Where to write. By default, standard output."
)
def _print(folder: Path, name: str, variants: int, first: int, no_keys: bool, output: Path | None) -> None:
    """Print an assignment as paper variants with keys, in HTML."""
    from tutor.classroom.term.papers import print_assignment
    from tutor.messages.notation import Notation

    store = ClassStore.open(folder)
    term = term_with_notice(store)
    notation = Notation(term.notation) if term.notation else Notation()
    page = print_assignment(store, term.find(name), range(first, first + variants), notation, not no_keys)
    if output:
        write_whole(output, page, private=True)
    else:
        click.echo(page.encode(), nl=False)


@click.command("outage", epilog=example("class outage stats101 '2027-03-05 10:10' '2027-03-05 10:25'"))
@folder_argument
@click.argument("start")
@click.argument("end")
@click.option("--reason", default="", help="For the class's history.")
def _outage(folder: Path, start: str, end: str, reason: str) -> None:
    """Give back quiz time that a network failure cost."""
    store = ClassStore.open(folder)
    zone = term_with_notice(store).zone
    down, up = read_time(start, zone, is_end=False), read_time(end, zone, is_end=True)
    if up <= down:
        raise TutorError("The outage must end after it starts.")
    # An outage cannot be taken back, and one with a mistyped year would keep a quiz open all term.
    if up - down > DAY_SECONDS:
        raise TutorError("That is over 24 hours. If the dates are right, give each day as its own outage.")
    record_outage(store, down, up, printable(reason))
    print(f"No quiz clock counts the time from {show_time(down, zone)} to {show_time(up, zone)}.")


TERM_COMMANDS = [_term, _assign, _print, _outage]
