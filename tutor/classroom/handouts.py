"""What the instructor hands out: each person's login and code, as CSV and as slips to print."""

import base64
import hmac
import io
import re
from collections.abc import Sequence
from html import escape
from typing import NamedTuple
from urllib.parse import urlencode

from tutor.classroom.people import Person, StaffMember
from tutor.classroom.spreadsheet import write_csv
from tutor.classroom.store import ClassStore
from tutor.errors import TutorError
from tutor.files import write_whole

DEFAULT_PORT = 2222
_ADDRESS = re.compile(r"(?:(\w[\w.-]*)|\[([0-9A-Fa-f:.]+)\])(?::(\d{1,5}))?")
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>olstutor slips</title>
<style>
  body {{ font: 10pt/1.3 system-ui, sans-serif; margin: 0; display: grid; grid-template-columns: 1fr 1fr }}
  section {{ border: 1px dashed #888; padding: 4mm 5mm; break-inside: avoid; overflow-wrap: anywhere }}
  h2 {{ font-size: 13pt; margin: 0 0 2mm }}
  p {{ margin: 1.5mm 0 }}
  figure {{ float: right; margin: 0 0 0 2mm; font-size: 7.5pt; text-align: center }}
  img {{ display: block; width: 32mm; image-rendering: pixelated }}
  code {{ font: bold 10.5pt ui-monospace, Menlo, Consolas, monospace; display: block }}
  small, small code {{ font-size: 7.5pt; font-weight: normal }}
</style>
{slips}
</html>
"""
_SLIP = """<section>
  {qr}<h2><bdi>{name}</bdi></h2>{browser}
  <p>In a terminal, type <code>{join}</code></p>
  <p>Code, or password (hidden as you type) <code>{code}</code></p>
  <p><small>{mode}</small></p>
  <p><small>The first time, answer yes to ssh if the fingerprint is <code>{fingerprint}</code></small></p>
  {warning}
</section>"""
_QR = '<figure><img alt="QR code" src="{image}"><figcaption>Scan for your first login</figcaption></figure>'
_BROWSER = "\n  <p>In a browser, open <code>{url}</code></p>\n  <p>Your login <code>{login}</code></p>"
_WARNING = "<p><small>If the browser warns you, go on if the certificate's SHA-256 is <code>{}</code></small>"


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


def link_key(person: Person) -> str:
    """Stands in for the code in a login link. It changes with the code, and does not give the code away."""
    digest = hmac.digest(person.code.encode(), f"link {person.record}".encode(), "sha256")
    return base64.urlsafe_b64encode(digest[:15]).decode()


def login_link(web_url: str, person: Person) -> str:
    """What follows the # is sent to no server, and so reaches no log."""
    return f"{web_url}link#{urlencode({'login': person.login, 'key': link_key(person)})}"


def _qr_code(link: str) -> str:
    import segno

    # Trying all eight masks would be most of the time that a large class's slips take.
    return _QR.format(image=segno.make_qr(link, error="m", mask=2).png_data_uri(scale=4))


def _slips(store: ClassStore, people: Sequence[Person], fingerprint: str) -> str:
    address = Address.parse(store.setting("address"))
    url, certificate = store.setting("web_url", ""), store.setting("web_fingerprint", "")

    def slip(person: Person) -> str:
        word = "projector" if isinstance(person, StaffMember) else "plain"
        purpose = "For the projector" if word == "projector" else "For a screen reader, use plain mode"
        in_browser = f"{'follow its link' if word == 'projector' else 'tick its box'} in the browser, or "
        return _SLIP.format(
            name=escape(person.name),
            qr=url and _qr_code(login_link(url, person)),
            browser=url and _BROWSER.format(url=escape(url), login=escape(person.login)),
            join=escape(address.join_line(person.login)),
            code=person.code,
            mode=f"{purpose}: {in_browser * bool(url)}end the ssh line with <b>-t {word}</b>.",
            fingerprint=fingerprint,
            warning=certificate and _WARNING.format(certificate),
        )

    return _PAGE.format(slips="\n".join(map(slip, people)))


def write_handouts(store: ClassStore, fingerprint: str) -> None:
    """Staff have a page of their own, so that theirs are not handed round with the students'."""
    students = [student for student in store.students() if not student.is_guest]
    table = io.StringIO()
    write_csv([("id", "name", "login", "code"), *(student[:4] for student in students)], table)
    write_whole(store.folder / "codes.csv", table.getvalue(), private=True)
    write_whole(store.folder / "slips.html", _slips(store, students, fingerprint), private=True)
    if staff := store.staff():
        write_whole(store.folder / "staff-slips.html", _slips(store, staff, fingerprint), private=True)
    else:
        (store.folder / "staff-slips.html").unlink(missing_ok=True)
