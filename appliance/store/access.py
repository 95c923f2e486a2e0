"""What opens the web page: the one-time code, passwords, sessions and API tokens. Only hashes are kept."""

import hashlib
import re
import secrets
import sqlite3
import threading
import unicodedata
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple, get_args

from werkzeug.security import check_password_hash, generate_password_hash

from appliance.errors import BadInputError
from appliance.store.clock import LONGEST_STEP_BACK

Account = Literal["owner", "desk"]

SHORTEST_PASSWORD, LONGEST_PASSWORD = 12, 200
SESSION_LIFE = timedelta(days=7)
MOST_TOKENS, LONGEST_TOKEN_NAME = 100, 60

_CODE_SIGNS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that is easily read as another
_one_hash_at_a_time = threading.Lock()  # scrypt takes 32 MiB and a core


class Token(NamedTuple):
    id: int
    name: str
    made_at: str


def new_code(db: sqlite3.Connection) -> str | None:
    """Replaces the one before. There is none once the owner has a password."""
    code = "-".join("".join(secrets.choice(_CODE_SIGNS) for _ in range(4)) for _ in range(3))
    with db:
        made = db.execute(
            "REPLACE INTO passwords SELECT 'newcomer', ?"
            " WHERE NOT EXISTS (SELECT 1 FROM passwords WHERE role = 'owner')",
            (_code_digest(code),),
        )
    return code if made.rowcount else None


def is_code(db: sqlite3.Connection, given: str) -> bool:
    return secrets.compare_digest(_hash_of(db, "newcomer") or "", _code_digest(given))


def has_password(db: sqlite3.Connection, account: Account) -> bool:
    return _hash_of(db, account) is not None


def is_password(db: sqlite3.Connection, account: Account, given: str) -> bool:
    known = _hash_of(db, account)
    with _one_hash_at_a_time:
        is_right = known is not None and check_password_hash(known, _however_typed(given))
    return is_right and known == _hash_of(db, account)  # it may have been changed during the wait


def whose_password(db: sqlite3.Connection, given: str) -> Account | None:
    return next((account for account in get_args(Account) if is_password(db, account, given)), None)


def set_password(db: sqlite3.Connection, account: Account, password: str) -> None:
    """Ends that account's sessions."""
    if len(password.strip()) < SHORTEST_PASSWORD:
        raise BadInputError(f"Use at least {SHORTEST_PASSWORD} characters. A few words make a good password.")
    if len(password) > LONGEST_PASSWORD:
        raise BadInputError(f"A password can have up to {LONGEST_PASSWORD} characters.")
    if is_password(db, "desk" if account == "owner" else "owner", password):
        raise BadInputError("The owner and the front desk need different passwords.")
    with _one_hash_at_a_time:
        hashed = generate_password_hash(_however_typed(password), "scrypt")
    with db:
        _forget(db, account)
        db.execute("INSERT INTO passwords VALUES (?, ?)", (account, hashed))
        if account == "owner":
            _forget(db, "newcomer")


def close_front_desk(db: sqlite3.Connection) -> None:
    with db:
        _forget(db, "desk")


def open_session(db: sqlite3.Connection, account: Account) -> str:
    secret, now = secrets.token_urlsafe(), datetime.now(UTC)
    with db:
        db.execute("DELETE FROM sessions WHERE expires_at <= ?", (now.isoformat(),))
        db.execute(
            "INSERT INTO sessions VALUES (?, ?, ?)",
            (_digest(secret), account, (now + SESSION_LIFE).isoformat()),
        )
    return secret


def whose_session(db: sqlite3.Connection, secret: str) -> Account | None:
    """One that was opened while the clock was years ahead must not last for those years."""
    now = datetime.now(UTC)
    account: Account | None = db.execute(
        "SELECT (SELECT role FROM sessions WHERE hash = ? AND expires_at > ? AND expires_at < ?)",
        (_digest(secret), now.isoformat(), (now + SESSION_LIFE + LONGEST_STEP_BACK).isoformat()),
    ).fetchone()[0]
    return account


def end_session(db: sqlite3.Connection, secret: str) -> None:
    with db:
        db.execute("DELETE FROM sessions WHERE hash = ?", (_digest(secret),))


def new_token(db: sqlite3.Connection, name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_TOKEN_NAME or not name.isprintable():
        raise BadInputError(f"Give the token a name of up to {LONGEST_TOKEN_NAME} characters.")
    if len(tokens(db)) >= MOST_TOKENS:
        raise BadInputError(f"There can be up to {MOST_TOKENS} tokens. Revoke one on the Access page.")
    token = f"deskbell_{secrets.token_hex()}"
    with db:
        db.execute(
            "INSERT INTO tokens (hash, name, made_at) VALUES (?, ?, ?)",
            (_digest(token), name, datetime.now(UTC).isoformat()),
        )
    return token


def is_token(db: sqlite3.Connection, given: str) -> bool:
    return db.execute("SELECT 1 FROM tokens WHERE hash = ?", (_digest(given),)).fetchone() is not None


def tokens(db: sqlite3.Connection) -> list[Token]:
    return [Token(*row) for row in db.execute("SELECT id, name, made_at FROM tokens ORDER BY id DESC")]


def revoke_token(db: sqlite3.Connection, token_id: int) -> None:
    with db:
        db.execute("DELETE FROM tokens WHERE id = ?", (token_id,))


def _hash_of(db: sqlite3.Connection, role: str) -> str | None:
    row = db.execute("SELECT hash FROM passwords WHERE role = ?", (role,)).fetchone()
    return str(row[0]) if row else None


def _forget(db: sqlite3.Connection, role: str) -> None:
    db.execute("DELETE FROM passwords WHERE role = ?", (role,))
    db.execute("DELETE FROM sessions WHERE role = ?", (role,))


def _however_typed(password: str) -> str:
    """Keyboards differ in how they make an accent, and a phone's adds a space after a word."""
    return unicodedata.normalize("NFKC", password).strip()


def _code_digest(code: str) -> str:
    return _digest(re.sub(r"\W", "", code).upper())


def _digest(secret: str) -> str:
    """For what is random, and so needs neither salt nor a slow hash."""
    return hashlib.sha256(secret.encode()).hexdigest()
