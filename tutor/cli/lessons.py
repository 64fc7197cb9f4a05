"""`olstutor lessons`."""

import argparse
import json

from tutor.cli.session import add_course_option
from tutor.lesson.course import load_course


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="a list of id, title and minutes")
    add_course_option(parser)


def run(args: argparse.Namespace) -> None:
    sources = load_course(args.course).lessons.values()
    if args.json:
        print(json.dumps([{"id": s.id, "title": s.title, "minutes": s.minutes} for s in sources], indent=1))
        return
    width = max(len(source.id) for source in sources)
    for number, source in enumerate(sources, 1):
        print(f"{number:>2}  {source.id:<{width}}  {source.minutes:>3} min  {source.title.replace('`', '')}")
