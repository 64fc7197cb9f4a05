"""The lessons that a class is set. They are read where they live, so an edit reaches the next login."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from tutor.classroom.store import ClassStore
from tutor.errors import TutorError
from tutor.lesson.course import Course, lesson_files, load_course
from tutor.lesson.source import Source

_BUILT_IN = "built-in:"


def _sources(entry: str, folder: Path) -> list[Source]:
    if not entry.startswith(_BUILT_IN):
        if not (folder / entry).exists():
            raise TutorError(
                f"The assigned {folder / entry} is gone. Put it back, or use olstutor class assign."
            )
        return list(load_course(folder / entry).lessons.values())
    course, lesson_id = load_course(), entry.removeprefix(_BUILT_IN)
    return [course.find(lesson_id)] if lesson_id else list(course.lessons.values())


def _entry(name: str, folder: Path) -> str:
    path = Path(name).resolve()
    if path.exists():
        # Lessons kept inside the class folder move with it.
        return str(path.relative_to(folder) if path.is_relative_to(folder) else path)
    if "/" in name or name.lower().endswith(".md"):
        raise TutorError(f"There is no lesson file or folder {name}.")
    return _BUILT_IN + ("" if name == "all" else load_course().find(name).id)


def _course(entries: list[str], folder: Path) -> Course:
    sources = (source for entry in entries for source in _sources(entry, folder))
    return Course({source.path: source for source in sources}.values())


def check_lessons(course: Course) -> Course:
    from tutor.lesson.parser import load_lesson

    for source in course.lessons.values():
        load_lesson(source)
    return course


def assign(store: ClassStore, names: Sequence[str]) -> Course:
    """Set lessons by id, number, file or folder. A faulty one is refused now, not in the lab."""
    entries = [_entry(name, store.folder.resolve()) for name in names]
    course = check_lessons(_course(entries, store.folder))
    store.set_setting("lessons", json.dumps(entries))
    return course


def assigned_course(store: ClassStore) -> Course:
    return _course(json.loads(store.setting("lessons")), store.folder)


def version_of_lessons(store: ClassStore) -> object:
    """Cheap to get, and different after any change to the assignment or to the instructor's lessons."""
    entries = json.loads(store.setting("lessons"))
    return entries, version_of_files(file for entry in entries for file in lesson_files(store.folder / entry))


def version_of_files(files: Iterable[Path]) -> object:
    return [(file, (status := file.stat()).st_mtime_ns, status.st_size) for file in files if file.exists()]
