"""`olstutor progress`."""

import argparse
import json

from tutor.cli.session import add_course_option, open_learner

_FIELDS = ("questions", "correct", "revealed", "complete")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help=f"a list of id, {', '.join(_FIELDS)}")
    add_course_option(parser)


def run(args: argparse.Namespace) -> None:
    learner = open_learner(args)
    sources = [*learner.course.lessons.values(), *learner.other_lessons()]
    rows = {row.source.id: row for row in learner.progress_of(sources)}
    if args.json:
        fields = [{"id": id_, **{name: getattr(row, name) for name in _FIELDS}} for id_, row in rows.items()]
        print(json.dumps(fields, indent=1))
        return
    width = max(map(len, rows))
    for lesson_id, row in rows.items():
        print(f"{lesson_id:<{width}}  {row.in_words}")
