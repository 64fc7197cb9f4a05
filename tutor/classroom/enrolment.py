"""Making a class and changing who is in it. All of this is safe while the server runs."""

import re
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import asyncssh

from tutor.classroom import session_lock
from tutor.classroom.handouts import Address, write_handouts
from tutor.classroom.people import Identifiers, Person, Role, StaffMember, Student
from tutor.classroom.roster import RosterRow
from tutor.classroom.store import ClassStore
from tutor.classroom.term.assigning import assign
from tutor.classroom.term.in_force import take_in_roster
from tutor.errors import TutorError
from tutor.files import write_whole

_OWN_FILES = ("class.sqlite", "host_key", "codes.csv", "slips.html", "term.yaml")
_OWN_FOLDER = "versions"
# Best first. Any one of them tells a student from every other.
_MATCHED_BY = ("canvas_id", "school_id", "username", "email")


class RosterChanges(NamedTuple):
    """What a roster would change. `changed` holds each such student before and after."""

    new: list[Student]
    changed: list[tuple[Student, Student]]
    withdrawn: list[Student]
    absent: list[Student]


def host_key(store: ClassStore) -> asyncssh.SSHKey:
    try:
        return asyncssh.read_private_key(store.host_key_path)
    except (FileNotFoundError, asyncssh.KeyImportError):
        raise TutorError(
            f"The host key {store.host_key_path} is missing or damaged. Restore it from a backup, or make "
            f"a new one with: ssh-keygen -t ed25519 -N '' -f {store.host_key_path}"
        ) from None


def refresh_handouts(store: ClassStore) -> None:
    write_handouts(store, host_key(store).get_fingerprint())


def set_address(store: ClassStore, address: str) -> None:
    Address.parse(address)
    store.set_setting("address", address)
    refresh_handouts(store)


def _newcomer(row: RosterRow) -> Student:
    """The store gives them their login, code and record."""
    known_as = row.known_as or Identifiers(row.id, username=row.login)
    return Student(row.id, row.name, "", "", "", row.section, row.login or row.id, known_as.to_json())


def create_class(folder: Path, rows: Iterable[RosterRow], lessons: Sequence[str], address: str) -> ClassStore:
    """Either the whole class is made, or nothing is."""
    if (folder / _OWN_FILES[0]).exists():
        raise TutorError(f"{folder} already holds a class. Add students with olstutor class add.")
    if in_the_way := [name for name in (*_OWN_FILES, _OWN_FOLDER) if (folder / name).exists()]:
        raise TutorError(f"{folder / in_the_way[0]} would be overwritten. Move it, or choose another folder.")
    is_new = not folder.exists()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        store = ClassStore.create(folder)
        store.enrol(list(map(_newcomer, rows)))
        assign(store, lessons, is_first=True)
        write_whole(
            store.host_key_path,
            asyncssh.generate_private_key("ssh-ed25519").export_private_key(),
            private=True,
        )
        set_address(store, address)
    except BaseException:
        for name in _OWN_FILES:
            (folder / name).unlink(missing_ok=True)
        shutil.rmtree(folder / _OWN_FOLDER, ignore_errors=True)
        if is_new:
            folder.rmdir()
        raise
    return store


def _keys(student: Student) -> list[tuple[str, str]]:
    known_as = student.known_as._asdict()
    return [(field, known_as[field].casefold()) for field in _MATCHED_BY if known_as[field]] + [
        ("id", student.id.casefold())
    ]


def _words(name: str) -> list[str]:
    return sorted(re.findall(r"\w+", name.casefold()))


def _updated(student: Student, listed: Student) -> Student:
    # What format 1 took for the school's id may have been any id, so a roster's word replaces it.
    before = Identifiers() if student.identifiers == "{}" else student.known_as
    known_as = Identifiers._make(new or old for old, new in zip(before, listed.known_as, strict=True))
    return student._replace(
        name=student.name if _words(student.name) == _words(listed.name) else listed.name,
        section=listed.section or student.section,
        account=listed.known_as.username or student.account,
        identifiers=known_as.to_json(),
    )


def compare_roster(store: ClassStore, rows: Iterable[RosterRow], may_rename: bool = False) -> RosterChanges:
    """A row is a student already here if an identifier and the name agree, or two identifiers do."""
    enrolled = [student for student in store.students(withdrawn=True) if not student.is_guest]
    by_key = {key: student for student in enrolled for key in _keys(student)}
    changes, seen = RosterChanges([], [], [], []), dict[str, Student]()
    for listed in map(_newcomer, rows):
        matches = [(key, by_key[key]) for key in _keys(listed) if key in by_key]
        if not matches:
            changes.new.append(listed)
            continue
        student = matches[0][1]
        agreeing = {value for (_, value), other in matches if other is student}
        if (twin := seen.setdefault(student.record, listed)) is not listed:
            raise TutorError(
                f"{twin.label} and {listed.label} both match {student.label}. Nothing was changed."
            )
        if _words(student.name) != _words(listed.name) and len(agreeing) < 2 and not may_rename:
            raise TutorError(
                f"{matches[0][0][1]} is taken by {student.name}, and is now given for {listed.name}. "
                "If they are one person, add --rename. If not, give each their own. Nothing was changed."
            )
        if (updated := _updated(student, listed)) != student:
            changes.changed.append((student, updated))
        if student.withdrawn:
            changes.withdrawn.append(student)
    changes.absent.extend(each for each in enrolled if each.record not in seen and not each.withdrawn)
    return changes


def apply_roster(store: ClassStore, changes: RosterChanges) -> list[Student]:
    added = store.enrol(changes.new, (updated for _, updated in changes.changed))
    take_in_roster(store)
    refresh_handouts(store)
    return added


def add_staff(store: ClassStore, name: str, login: str, role: Role, sections: Sequence[str]) -> StaffMember:
    if taken := store.by_account(login) or store.by_login(login):
        raise TutorError(f"The login {login} is taken by {taken.label}.")
    member = store.add_staff(name, login, role, sections)
    refresh_handouts(store)
    return member


def _log_out(store: ClassStore, person: Person) -> None:
    session_lock.vacate(store.lock_path(person))


def reset_code(store: ClassStore, person: Person) -> Person:
    """Whoever is logged in with the old code is logged out."""
    person = store.reset_code(person)
    _log_out(store, person)
    refresh_handouts(store)
    return person


def set_withdrawn(store: ClassStore, student: Student, withdrawn: bool, reason: str = "") -> None:
    store.set_withdrawn(student, withdrawn, reason)
    _log_out(store, student)
    refresh_handouts(store)


def remove_student(store: ClassStore, person: Person) -> None:
    store.remove(person)
    _log_out(store, person)
    store.erase_records(person)
    refresh_handouts(store)
