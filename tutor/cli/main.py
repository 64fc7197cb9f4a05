"""The `olstutor` command. Each subcommand is a module with `configure(parser)` and `run(args)`."""

import argparse
import gc
import io
import os
import sys
from importlib import import_module

from tutor.errors import TutorError
from tutor.text import nearest, printable

# Name: module, job, example arguments.
COMMANDS = {
    "learn": ("learn", "Work through one lesson", "slope-intercept --plain"),
    "lessons": ("lessons", "List the lessons in course order", "--json"),
    "progress": ("progress", "Show what you have finished", "--json"),
    "practice": ("practice", "Get fresh problems, weakest skill first", "slope"),
    "lab": ("lab", "Add and move points and watch the fit", "cars.csv 'price ~ age'"),
    "study": ("study", "Take the guided analysis on your own data", "cars.csv 'price ~ age'"),
    "fit": ("fit", "Print a summary, ANOVA table and plots", "cars.csv 'price ~ age'"),
    "check": ("check", "Mark work done on paper", "cars.csv 'price ~ age' b=-2.05 a=32.8"),
    "settings": ("settings", "Choose notation and symbols", "--notation b0b1"),
    "author": ("author", "Write lessons: new, lint, key, preview, print", "lint my-lesson.md"),
    "class": ("classroom", "Run a class: init, serve, watch, export", "init stats101 --roster roster.csv"),
}


def _parser_for(command: str | None) -> argparse.ArgumentParser:
    if command is None:
        module, job = "home", "A terminal tutor for ordinary least squares. Alone, it opens the home screen."
        epilog = "commands:\n" + "\n".join(
            f"  {name:<10}{job}\n  {'':<10}  olstutor {name} {example}"
            for name, (_, job, example) in COMMANDS.items()
        )
    elif command in COMMANDS:
        module, job, example = COMMANDS[command]
        epilog = f"example:\n  olstutor {command} {example}"
    else:
        raise TutorError(f"There is no command '{command}'.{nearest(command, COMMANDS)} See olstutor --help.")
    parser = argparse.ArgumentParser(
        prog=f"olstutor {command or ''}".strip(),
        description=job,
        epilog=epilog,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    handler = import_module(f"tutor.cli.{module}")
    handler.configure(parser)
    parser.set_defaults(run=handler.run)
    return parser


def run(arguments: list[str]) -> int:
    """Run one command line and give its exit status."""
    # Options may stand before the command, and only one of those takes a value.
    words = (
        i for i, word in enumerate(arguments) if word[:1] != "-" and arguments[i - 1 : i] != ["--course"]
    )
    index = next(words, None)
    command = None if index is None else arguments[index]
    try:
        args = _parser_for(command).parse_args([word for i, word in enumerate(arguments) if i != index])
        status = args.run(args) or 0
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes stdout again on exit, and would complain a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (TutorError, OSError) as error:
        print(f"olstutor: {printable(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status


def main() -> None:
    # Our matrices are narrow: BLAS threads cost more to start than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Start-up makes many objects and next to no garbage.
    gc.set_threshold(10_000, 10, 100)
    if "class" not in sys.argv:
        # asyncio and hashlib load OpenSSL if they can. It is large, and only the class server needs it.
        sys.modules.update(dict.fromkeys(("ssl", "_hashlib")))  # type: ignore[arg-type]
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    status = run(sys.argv[1:])
    # Spares a last collection over everything that was imported.
    gc.freeze()
    sys.exit(status)
