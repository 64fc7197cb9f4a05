"""What the instructor hands out: each student's login and code, as CSV and as slips to print."""

import io
import re
import tempfile
from html import escape
from pathlib import Path
from typing import NamedTuple

from tutor.classroom.spreadsheet import write_csv
from tutor.classroom.store import ClassStore, Student
from tutor.errors import TutorError

DEFAULT_PORT = 2222
_ADDRESS = re.compile(r"(?:(\w[\w.-]*)|\[([0-9A-Fa-f:.]+)\])(?::(\d{1,5}))?")
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>olstutor slips</title>
<style>
  body {{ font: 11pt/1.35 system-ui, sans-serif; margin: 0; display: grid; grid-template-columns: 1fr 1fr }}
  section {{ border: 1px dashed #888; padding: 4mm 5mm; break-inside: avoid; overflow-wrap: anywhere }}
  h2 {{ font-size: 13pt; margin: 0 0 2mm }}
  p {{ margin: 1.5mm 0 }}
  code {{ font: bold 11pt ui-monospace, Menlo, Consolas, monospace; display: block }}
  small, small code {{ font-size: 7.5pt; font-weight: normal }}
</style>
{slips}
</html>
"""
_SLIP = """<section>
  <h2><bdi>{name}</bdi></h2>
  <p>In a terminal, type <code>{join}</code></p>
  <p>Password (hidden as you type) <code>{code}</code></p>
  <p><small>The first time, answer yes if the fingerprint is <code>{fingerprint}</code></small></p>
</section>"""


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "Address":
        match = _ADDRESS.fullmatch(text)
        if not match or not 0 < (port := int(match[3] or DEFAULT_PORT)) < 2**16:
            raise TutorError(f"'{text}' is not an address. Write it like stats.example.edu:{DEFAULT_PORT}.")
        return cls(match[1] or match[2], port)

    def join_line(self, login: str = "LOGIN") -> str:
        return f"ssh -p {self.port} {login}@{self.host}"


def write_private(path: Path, text: str) -> None:
    """Replace the file in one step with one that only its owner can read."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        draft = Path(scratch, path.name)
        draft.touch(mode=0o600)
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)


def write_handouts(store: ClassStore, fingerprint: str) -> None:
    students = store.students("code != ''")
    table = io.StringIO()
    write_csv([("id", "name", "login", "code"), *(student[:4] for student in students)], table)
    write_private(store.folder / "codes.csv", table.getvalue())
    address = Address.parse(store.setting("address"))

    def slip(student: Student) -> str:
        join = escape(address.join_line(student.login))
        return _SLIP.format(name=escape(student.name), join=join, code=student.code, fingerprint=fingerprint)

    write_private(store.folder / "slips.html", _PAGE.format(slips="\n".join(map(slip, students))))
