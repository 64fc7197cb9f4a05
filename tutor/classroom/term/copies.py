"""The class's own copies of its lessons and their data. Students never read a file that is being edited."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from tutor.classroom.term.model import Material
from tutor.errors import TutorError
from tutor.files import write_whole
from tutor.lesson.course import builtin_folder, load_course
from tutor.lesson.source import Source, read_source

if TYPE_CHECKING:
    from tutor.lesson.parser import Lesson

Stamps: TypeAlias = dict[str, list[int]]

# While one file is faulty the others are looked at again and again, and need not be checked each time.
_checked: dict[tuple[Path, Path], tuple[Stamps, Material]] = {}


def inside(path: Path, folder: Path) -> str:
    """What is kept inside the class folder moves with it."""
    return str(path.relative_to(folder) if path.is_relative_to(folder) else path)


def stamp_of(path: Path) -> list[int]:
    """Cheap to get, and different after this file or folder has changed."""
    try:
        status = path.stat()
    except OSError:
        return []
    return [status.st_mtime_ns, status.st_size]


def stamps_of(names: Iterable[str], folder: Path) -> Stamps:
    return {name: stamp_of(folder / name) for name in names}


def is_path(name: str) -> bool:
    return "/" in name or name.lower().endswith(".md")


def _has_own_numbers(lesson: "Lesson") -> bool:
    worked_on = {question.dataset for question in lesson.questions if question.asked(1)}
    return bool(worked_on) and all(lesson.datasets[name].is_random for name in worked_on)


def _play(lesson: "Lesson") -> None:
    from tutor.lesson.variant import Variant

    try:
        Variant(lesson, 1).check_playable()
    except TutorError as error:
        raise TutorError(f"{lesson.source.path}: {error}") from None


class Copier:
    """Finds, checks and copies what a term file names. `stamps` are of every file that it has read."""

    def __init__(self, folder: Path, may_write: bool) -> None:
        self.folder = folder
        self.may_write = may_write
        self.stamps: Stamps = {}

    def _watch(self, paths: Iterable[Path]) -> Stamps:
        stamps = stamps_of((inside(path, self.folder) for path in paths), self.folder)
        self.stamps = stamps | self.stamps
        return stamps

    def find(self, name: str, is_skill: bool) -> list[Material]:
        if is_skill:
            return [self._skill(name)]
        if is_path(name):
            self._watch([path := self.folder / name])
            if not path.exists():
                raise TutorError(f"There is no lesson file or folder {path}.")
            return [self._lesson(source, False) for source in load_course(path).lessons.values()]
        self._watch([builtin_folder()])
        if (self.folder / name).is_dir() and name != "all":
            raise TutorError(f"For the folder, write '{name}/'.")
        course = load_course()
        return [
            self._lesson(source, True)
            for source in (course.lessons.values() if name == "all" else [course.named(name)])
        ]

    def _skill(self, name: str) -> Material:
        from tutor.classroom.term.problems import questions_of_skill
        from tutor.practice.skills import find_skill

        skill = find_skill(name)
        self._watch([skill.template.path])
        copy = self._copy(skill.template, [])
        question_ids, has_own_numbers = questions_of_skill(skill)
        return Material(skill.id, skill.title, copy, question_ids, True, True, has_own_numbers)

    def _lesson(self, source: Source, is_built_in: bool) -> Material:
        from tutor.lesson.parser import parse_lesson

        stamps, material = _checked.get((self.folder, source.path), ({}, None))
        if (
            material
            and material.path.exists()
            and self._watch(self.folder / name for name in stamps) == stamps
        ):
            return material
        lesson, faults = parse_lesson(source)
        source.refuse(faults)
        data = sorted(lesson.files)
        stamps = self._watch([source.path, *data])
        if not is_built_in:
            _play(lesson)
        copy = self._copy(source, data)
        if stamps_of(stamps, self.folder) != stamps or read_source(source.path).text != source.text:
            raise TutorError(f"{source.path} or its data changed while they were being checked.")
        material = Material(
            source.id, source.title, copy, lesson.question_ids, False, is_built_in, _has_own_numbers(lesson)
        )
        if self.may_write:
            _checked[self.folder, source.path] = stamps, material
        return material

    def _copy(self, source: Source, data: list[Path]) -> Path:
        """Into a folder named for what it holds, which appears whole or not at all."""
        if not self.may_write:
            return source.path
        home = source.path.parent.resolve()
        files = {Path(source.path.name): source.text.encode()} | {
            file.relative_to(home): file.read_bytes() for file in data
        }
        digest = hashlib.sha256()
        for name, content in files.items():
            digest.update(f"{name} {len(content)} ".encode() + content)
        target = self.folder / "versions" / digest.hexdigest()[:20]
        if not target.exists():
            target.parent.mkdir(mode=0o700, exist_ok=True)
            draft = Path(tempfile.mkdtemp(prefix=".", dir=target.parent))
            try:
                for name, content in files.items():
                    (draft / name).parent.mkdir(parents=True, exist_ok=True)
                    write_whole(draft / name, content)
                draft.rename(target)
            except OSError:
                # Another process may have made the same copy first.
                if not target.exists():
                    raise
            finally:
                shutil.rmtree(draft, ignore_errors=True)
        return target / source.path.name
