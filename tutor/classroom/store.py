"""A class folder: its people, settings and events in one SQLite file, and an attempt log for each student."""

import getpass
import hmac
import json
import math
import secrets
import sqlite3
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from tutor.classroom.codes import code_matches, new_code, new_logins
from tutor.classroom.database import ClassDatabase, ClassFileError
from tutor.classroom.events import ClassEvent, ClassEventKind
from tutor.classroom.people import Person, Role, StaffMember, Student
from tutor.errors import TutorError
from tutor.text import nearest

MAX_GUESTS = 2_000
_INSERT_STUDENT = f"INSERT INTO students VALUES ({', '.join('?' * len(Student._fields))})"
_LOGINS = "SELECT login FROM students UNION SELECT login FROM staff"


def _new_record() -> str:
    return secrets.token_hex(8)


def _table_of(person: Person) -> str:
    return "students" if isinstance(person, Student) else "staff"


def account_here() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container may run as a user who has no name.
        return ""


def _append(db: sqlite3.Connection, event: ClassEvent) -> int:
    detail = json.dumps(event.detail, ensure_ascii=False)
    row = *event[:3], detail, event.actor or account_here(), event.time or time.time()
    return db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, NULL)", row).lastrowid or 0


class ClassStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / "class.sqlite"
        self.term_path = folder / "term.yaml"
        self.host_key_path = folder / "host_key"
        self.errors_path = folder / "errors.log"
        self.heartbeat_path = folder / "heartbeat"
        self.locks_folder = folder / "online"
        self._database = ClassDatabase(self.path)

    @classmethod
    def create(cls, folder: Path) -> "ClassStore":
        store = cls(folder.absolute())
        store._database.create()
        store.set_setting("secret", secrets.token_hex(32))
        return store

    @classmethod
    def open(cls, folder: Path) -> "ClassStore":
        store = cls(folder.absolute())
        if not store.path.exists():
            raise TutorError(f"There is no class in {folder}. Make one with olstutor class init.")
        store._database.open()
        return store

    def is_writable(self) -> bool:
        try:
            with self._database.transaction() as db:
                db.execute("DELETE FROM settings WHERE 0")
        except ClassFileError:
            return False
        return True

    def change_counter(self) -> bytes:
        return self._database.change_counter()

    def is_named_in(self, text: str) -> bool:
        """Whether the text gives away where the class, or the tutor itself, is kept on this machine."""
        folders = self.folder, self.folder.resolve(), Path(__file__).parents[2]
        return any(str(folder) in text for folder in folders)

    def setting(self, name: str, default: str | None = None) -> str:
        rows = self._database.query("SELECT value FROM settings WHERE name = ?", name)
        if not rows and default is None:
            raise TutorError(f"{self.path} is damaged: it has no {name}. Restore it from a backup.")
        return str(rows[0][0] if rows else default)

    def set_setting(self, name: str, value: str) -> None:
        with self._database.transaction() as db:
            db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))

    def append(self, *events: ClassEvent) -> list[int]:
        """Store them all or none, and give their ids."""
        with self._database.transaction() as db:
            return [_append(db, event) for event in events]

    def events(
        self, *kinds: ClassEventKind, record: str | None = None, until: float = math.inf, last: int = -1
    ) -> list[ClassEvent]:
        """Oldest first. With no `kinds` or `record`, those of every kind or about anyone."""
        kinds = kinds or tuple(ClassEventKind)
        where = f"kind IN ({', '.join('?' * len(kinds))}) AND record = coalesce(?, record) AND time <= ?"
        sql = f"SELECT * FROM events WHERE {where} ORDER BY id DESC LIMIT ?"
        rows = reversed(self._database.query(sql, *kinds, record, until, last))
        return [
            ClassEvent._make((ClassEventKind(row[0]), *row[1:3], json.loads(row[3]), *row[4:]))
            for row in rows
        ]

    def _students(self, where: str, *parameters: object) -> list[Student]:
        rows = self._database.query(f"SELECT * FROM students WHERE {where} ORDER BY rowid", *parameters)
        return list(map(Student._make, rows))

    def _staff(self, where: str, *parameters: object) -> list[StaffMember]:
        rows = self._database.query(f"SELECT * FROM staff WHERE {where} ORDER BY rowid", *parameters)
        return [
            StaffMember._make((*row[:4], Role(row[4]), tuple(json.loads(row[5])), row[6])) for row in rows
        ]

    def students(self, withdrawn: bool = False) -> list[Student]:
        """Those who are in the class, and with `withdrawn` those who have left it too."""
        return self._students("1" if withdrawn else "NOT withdrawn")

    def staff(self) -> list[StaffMember]:
        return self._staff("1")

    def _admitted(self, where: str, value: str) -> Person | None:
        # SQLite cannot take the surrogates that stand for undecodable bytes, and no login has them.
        value = value.encode(errors="replace").decode()
        people = self._students(f"NOT withdrawn AND {where}", value) or self._staff(where, value)
        return people[0] if people else None

    def by_login(self, login: str) -> Person | None:
        return self._admitted("login = ? AND code != ''", login.lower())

    def by_record(self, record: str) -> Person | None:
        return self._admitted("record = ?", record)

    def by_id(self, student_id: str) -> Student | None:
        return next(iter(self._students("id = ?", student_id)), None)

    def authenticate(self, login: str, code: str) -> Person | None:
        person = self.by_login(login)
        return person if person and code_matches(person.code, code) else None

    def by_account(self, account: str) -> Person | None:
        """The one person whom a system account can be. A domain may be left out, but never differ."""
        people: list[Person] = [*self._students("account != ''"), *self.staff()]
        account = account.casefold()
        name = account.partition("@")[0]

        def is_alike(other: str) -> bool:
            return other == name or other.partition("@")[0] == account

        found = [person for person in people if person.account.casefold() == account]
        found = found or [person for person in people if is_alike(person.account.casefold())]
        return self.by_record(found[0].record) if len(found) == 1 else None

    def find(self, who: str) -> Student:
        """A student by id or login, withdrawn or not, for the instructor."""
        if students := self._students("id = ?", who) or self._students("login = ?", who.lower()):
            return students[0]
        advice = nearest(who, (student.id for student in self._students("1")))
        raise TutorError(f"No student has the id or login '{who}'.{advice}")

    def find_person(self, who: str) -> Person:
        staff = [] if self.by_id(who) else self._staff("login = ?", who.lower())
        return staff[0] if staff else self.find(who)

    def enrol(self, new: Sequence[Student], changed: Iterable[Student] = ()) -> list[Student]:
        """Give each `new` student a login, a code and a record, and store the `changed` ones."""
        with self._database.transaction() as db:
            ids = {row[0].casefold() for row in db.execute("SELECT id FROM students")}
            new = [student for student in new if student.id.casefold() not in ids]
            logins = new_logins([student.account for student in new], (row[0] for row in db.execute(_LOGINS)))
            added = [
                student._replace(login=login, code=new_code(), record=_new_record())
                for student, login in zip(new, logins, strict=True)
            ]
            db.executemany(_INSERT_STUDENT, added)
            for student in added:
                _append(db, ClassEvent(ClassEventKind.ENROL, student.record))
            for student in changed:
                update = "UPDATE students SET name = ?, section = ?, account = ?, identifiers = ?"
                values = student.name, student.section, student.account, student.identifiers
                db.execute(f"{update} WHERE record = ?", (*values, student.record))
                _append(
                    db, ClassEvent(ClassEventKind.UPDATE, student.record, "", {"section": student.section})
                )
        return added

    def add_staff(self, name: str, account: str, role: Role, sections: Sequence[str]) -> StaffMember:
        with self._database.transaction() as db:
            (login,) = new_logins([account], (row[0] for row in db.execute(_LOGINS)))
            member = StaffMember(name, login, new_code(), _new_record(), role, tuple(sections), account)
            row = *member[:5], json.dumps(member.sections), account
            db.execute("INSERT INTO staff VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            _append(db, ClassEvent(ClassEventKind.ENROL, member.record))
        return member

    def guest(self, fingerprint: str, name: str) -> Student | None:
        """The guest who holds this key, enrolled now if there is room."""
        with self._database.transaction() as db:
            db.execute(
                "INSERT OR IGNORE INTO students (id, name, login, code, record) SELECT ?, ?, ?, '', ? "
                "WHERE (SELECT count(*) FROM students WHERE code = '') < ?",
                (fingerprint, name, fingerprint, _new_record(), MAX_GUESTS),
            )
        return next(iter(self._students("id = ? AND NOT withdrawn", fingerprint)), None)

    def reset_code(self, person: Person) -> Person:
        if not person.code:
            raise TutorError(f"{person.name} joined with an SSH key, and has no code.")
        person = person._replace(code=new_code())
        with self._database.transaction() as db:
            db.execute(
                f"UPDATE {_table_of(person)} SET code = ? WHERE record = ?", (person.code, person.record)
            )
            _append(db, ClassEvent(ClassEventKind.RESET, person.record))
        return person

    def set_withdrawn(self, student: Student, withdrawn: bool, reason: str = "") -> None:
        kind = ClassEventKind.WITHDRAW if withdrawn else ClassEventKind.REINSTATE
        with self._database.transaction() as db:
            when = time.time() if withdrawn else 0
            db.execute("UPDATE students SET withdrawn = ? WHERE record = ?", (when, student.record))
            _append(db, ClassEvent(kind, student.record, detail={"reason": reason}))

    def remove(self, person: Person) -> None:
        """The one change that erases events: every one about this person."""
        with self._database.transaction() as db:
            for table in (_table_of(person), "events"):
                db.execute(f"DELETE FROM {table} WHERE record = ?", (person.record,))
            _append(db, ClassEvent(ClassEventKind.REMOVE))

    def erase_records(self, person: Person) -> None:
        log = self.log_path(person)
        for path in (*log.parent.glob(f"{log.name}*"), self.lock_path(person)):
            path.unlink(missing_ok=True)

    def log_path(self, person: Person) -> Path:
        return self.folder / f"students/{person.record}.sqlite"

    def lock_path(self, person: Person) -> Path:
        return self.locks_folder / person.record

    def secret_for(self, student: Student) -> str:
        """What this student's generated data follow from. It says nothing of anyone else's."""
        return hmac.new(self.setting("secret").encode(), student.id.encode(), "sha256").hexdigest()
