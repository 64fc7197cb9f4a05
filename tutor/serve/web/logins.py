"""Which browsers are logged in.

Each login is a small file, so it outlasts a restart of the server. The file's name is a hash of the cookie
and the person's code: the folder gives no way in, and a new code ends every login made with the old one.
"""

import hashlib
import hmac
import secrets
import time
from pathlib import Path
from typing import NamedTuple, Protocol

from tutor.classroom.handouts import link_key
from tutor.classroom.people import Person

_MOST_FOR_A_PERSON = 10


class Accounts(Protocol):
    def by_login(self, login: str) -> Person | None: ...

    def by_record(self, record: str) -> Person | None: ...

    def authenticate(self, login: str, code: str) -> Person | None: ...


class BrowserLogin(NamedTuple):
    person: Person
    cookie: str


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:32]


class BrowserLogins:
    def __init__(
        self, accounts: Accounts, folder: Path, unused_seconds: float, links_work_once: bool
    ) -> None:
        self.accounts = accounts
        self._folder = folder
        self._unused_seconds = unused_seconds
        self._links_work_once = links_work_once
        folder.mkdir(mode=0o700, exist_ok=True)
        for path in folder.glob("*.login"):
            if not self._is_fresh(path):
                path.unlink()

    def _path(self, login: BrowserLogin) -> Path:
        return (
            self._folder / f"{_digest(login.person.record)}-{_digest(login.person.code, login.cookie)}.login"
        )

    def _is_fresh(self, path: Path) -> bool:
        try:
            return time.time() - path.stat().st_mtime < self._unused_seconds
        except FileNotFoundError:
            return False

    def follow_link(self, login: str, key: str, current: BrowserLogin | None) -> Person | None:
        """A browser's history keeps the link, so once used it opens nothing that is not open already."""
        person = self.accounts.by_login(login)
        if not (person and hmac.compare_digest(_digest(key), _digest(link_key(person)))):
            return None
        is_logged_in = current is not None and current.person.record == person.record
        if self._links_work_once:
            try:
                (self._folder / f"{_digest(key)}.spent").touch(mode=0o600, exist_ok=is_logged_in)
            except FileExistsError:
                return None
        return person

    def begin(self, person: Person) -> BrowserLogin:
        earlier = sorted(
            self._folder.glob(f"{_digest(person.record)}-*"), key=lambda each: each.stat().st_mtime
        )
        for path in earlier[: 1 - _MOST_FOR_A_PERSON]:
            path.unlink()
        login = BrowserLogin(person, f"{person.record}.{secrets.token_urlsafe(32)}")
        self._path(login).touch(mode=0o600)
        return login

    def find(self, cookie: str) -> BrowserLogin | None:
        """The login that this cookie stands for, which now counts as used."""
        record = cookie.partition(".")[0]
        person = self.accounts.by_record(record) if record.isascii() and record.isalnum() else None
        if not person or not self._is_fresh(path := self._path(login := BrowserLogin(person, cookie))):
            return None
        path.touch()
        return login

    def end(self, login: BrowserLogin) -> None:
        self._path(login).unlink(missing_ok=True)
