"""A course is lessons in order: the built-in ones, or any folder of them."""

from collections.abc import Iterable
from pathlib import Path

import tutor
from tutor.errors import TutorError
from tutor.lesson.source import Source, read_source
from tutor.text import nearest


def builtin_folder() -> Path:
    """Inside the package once installed, and beside it in a checkout."""
    package = Path(tutor.__file__).parent
    return package / "lessons" if (package / "lessons").is_dir() else package.parent / "lessons"


def lesson_files(path: Path) -> list[Path]:
    """The file itself, or a folder's lessons in order of file name, 2-a before 10-b."""
    if not path.is_dir():
        return [path]

    def order(file: Path) -> tuple[int, str]:
        digits = file.name[: len(file.name) - len(file.name.lstrip("0123456789"))]
        return int(digits or 0), file.name

    files = (file for file in path.iterdir() if file.suffix.lower() == ".md" and file.name[0] != ".")
    return sorted((file for file in files if file.stem.lower() != "readme"), key=order)


class Course:
    def __init__(self, sources: Iterable[Source]) -> None:
        self.lessons: dict[str, Source] = {}
        for source in sources:
            source.refuse(source.faults)
            if (twin := self.lessons.setdefault(source.id, source)) is not source:
                raise TutorError(
                    f"{twin.path} and {source.path} have the same id, '{source.id}'. Change one."
                )

    def find(self, name: str) -> Source:
        """A lesson by the path of its file, or as for `named`."""
        if not name.lower().endswith(".md"):
            return self.named(name)
        source = read_source(Path(name))
        source.refuse(source.faults)
        return source

    def named(self, name: str) -> Source:
        """A lesson by its id or its number in the course. It opens no file, so a server can offer it."""
        if name in self.lessons:
            return self.lessons[name]
        for number, source in enumerate(self.lessons.values(), 1):
            if name.lstrip("0") == str(number) or name == source.path.stem:
                return source
        raise TutorError(
            f"There is no lesson '{name}'.{nearest(name, self.lessons)} The command lessons lists them."
        )


def load_course(path: Path | None = None) -> Course:
    path = path or builtin_folder()
    if not path.exists():
        raise TutorError(f"There is no course folder {path}.")
    files = lesson_files(path)
    if not files:
        raise TutorError(f"{path} holds no lessons. They are files whose names end in .md.")
    return Course(map(read_source, files))
