"""Logins and codes: easy to type without an echo, and hopeless to guess."""

import hmac
import re
import secrets
from collections.abc import Container
from itertools import count

# No vowels, so no words; and nothing that a slip could show as another character.
ALPHABET = "bcdfhjkmnpqrstvwxz23456789"
GROUPS = 3
GROUP_LENGTH = 4
_MAX_LOGIN = 32


def new_code() -> str:
    return "-".join("".join(secrets.choice(ALPHABET) for _ in range(GROUP_LENGTH)) for _ in range(GROUPS))


def code_matches(code: str, typed: str) -> bool:
    """Case, hyphens and spaces do not matter."""

    def bare(text: str) -> bytes:
        return re.sub(r"[\s-]", "", text).lower().encode(errors="replace")

    return bool(code) and hmac.compare_digest(bare(code), bare(typed))


def new_login(wanted: str, taken: Container[str]) -> str:
    """As near to `wanted` as is free and needs no quotes in a shell."""
    stem = (
        re.sub(r"[^a-z0-9._-]", "", wanted.partition("@")[0].lower()).lstrip(".-")[:_MAX_LOGIN] or "student"
    )
    logins = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(login for login in logins if login not in taken)
