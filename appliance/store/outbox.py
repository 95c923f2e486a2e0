"""Work that must outlive a call and a restart: mail, webhooks, wrap-up, late tools, approvals.

    held --> waiting --> queued <--> running --> done
      |   (for the call's   ^           |
      v        end)         |           v
    denied                  +------- failed

Every function takes a connection, and belongs in the caller's transaction. Due times are on the machine's
monotonic clock, which all processes share and nobody can set. A reboot restarts that clock, but a daemon
that starts makes everything due anyway.
"""

import json
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

State = Literal["held", "waiting", "queued", "running", "done", "failed", "denied"]

KEYS_KEPT = timedelta(days=7)  # for so long, a job that is done cannot be added again
FAILURES_KEPT = timedelta(days=30)  # for so long, a job that was given up can be retried

_HELD = "state = 'held'"
_TROUBLED = "state IN ('queued', 'running', 'failed') AND error IS NOT NULL"


@dataclass(frozen=True)
class Job:
    id: int
    call_id: str
    kind: str
    payload: dict[str, Any]
    state: State
    attempts: int  # counting the one that is running
    error: str | None
    created_at: str
    key: str = ""
    destination: str = ""


def enqueue(
    db: sqlite3.Connection,
    kind: str,
    payload: Mapping[str, Any],
    *,
    call_id: str,
    key: str,
    held: bool = False,
    after_call: bool = False,
    destination: str = "",
) -> int:
    """A key that is there already adds nothing. Only jobs of one kind and destination wait for each other."""
    if known := db.execute("SELECT id FROM outbox WHERE key = ?", (key,)).fetchone():
        return int(known[0])
    state = "held" if held else _once_allowed(db, call_id, after_call)
    [(job_id,)] = db.execute(
        "INSERT INTO outbox (key, call_id, kind, destination, payload, state, after_call, created_at)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        (key, call_id, kind, destination, json.dumps(dict(payload)), state, after_call, _stamp()),
    )
    return int(job_id)


def save(db: sqlite3.Connection, id: int, payload: Mapping[str, Any]) -> None:
    """Notes how far a job has got, for its next attempt."""
    db.execute(
        "UPDATE outbox SET payload = ? WHERE id = ? AND state NOT IN ('done', 'denied')",
        (json.dumps(dict(payload)), id),
    )


def decide(db: sqlite3.Connection, id: int, allow: bool) -> Job | None:
    """The job in its new state, with its payload even if denied. None if it was not held."""
    row = db.execute("SELECT * FROM outbox WHERE id = ? AND state = 'held'", (id,)).fetchone()
    if not row:
        return None
    state = _once_allowed(db, row["call_id"], row["after_call"]) if allow else "denied"
    if allow:
        db.execute("UPDATE outbox SET state = ? WHERE id = ?", (state, id))
    else:
        _close(db, id, state)
    return _job({**row, "state": state})


def retry(db: sqlite3.Connection, id: int) -> bool:
    """Makes a job that failed due now, with a fresh count of attempts."""
    return bool(
        db.execute(
            "UPDATE outbox SET state = 'queued', due = 0, attempts = 0, finished_at = NULL"
            " WHERE id = ? AND state IN ('queued', 'failed') AND error IS NOT NULL",
            (id,),
        ).rowcount
    )


def get(db: sqlite3.Connection, id: int) -> Job | None:
    return next(iter(_select(db, "id = ?", id)), None)


def held(db: sqlite3.Connection, after: int = 0, limit: int = -1) -> list[Job]:
    return _select(db, f"{_HELD} AND +id > ?", after, limit=limit)


def troubled(db: sqlite3.Connection, after: int = 0, limit: int = -1) -> list[Job]:
    """Those that are being retried, and those that were given up."""
    return _select(db, f"{_TROUBLED} AND +id > ?", after, limit=limit)


def count_held(db: sqlite3.Connection, most: int) -> int:
    return _count(db, _HELD, most)


def count_troubled(db: sqlite3.Connection, most: int) -> int:
    return _count(db, _TROUBLED, most)


def destinations(db: sqlite3.Connection, kind: str) -> Iterator[str]:
    """Those with queued jobs. It hops along the index, where DISTINCT would read every job."""
    first = "SELECT min(destination) FROM outbox WHERE state = 'queued' AND kind = ?"
    [destination] = db.execute(first, (kind,)).fetchone()
    while destination is not None:
        yield destination
        [destination] = db.execute(f"{first} AND destination > ?", (kind, destination)).fetchone()


def due(db: sqlite3.Connection, kind: str, destination: str, now: float, most: int) -> list[Job]:
    """New jobs come before retries."""
    rows = db.execute(
        "SELECT * FROM outbox WHERE state = 'queued' AND kind = ? AND destination = ? AND due <= ?"
        " ORDER BY due, id LIMIT ?",
        (kind, destination, now, most),
    )
    return [_job(row) for row in rows]


def due_in_calls(db: sqlite3.Connection, call_ids: Collection[str], now: float) -> list[Job]:
    # The + keeps SQLite on the index of calls, and off that of every queued job.
    where = "call_id IN (SELECT value FROM json_each(?)) AND +state = 'queued' AND due <= ?"
    return _select(db, where, json.dumps(list(call_ids)), now)


def claim(db: sqlite3.Connection, id: int, courier: str) -> Job:
    """For a job that was found to be due in this same transaction."""
    [row] = db.execute(
        "UPDATE outbox SET state = 'running', courier = ?, attempts = attempts + 1"
        " WHERE id = ? AND state = 'queued' RETURNING *",
        (courier, id),
    )
    return _job(row)


def finish(db: sqlite3.Connection, id: int) -> None:
    _close(db, id, "done")


def withdraw(db: sqlite3.Connection, id: int) -> None:
    """Unlike a job that is done, it can be added again."""
    db.execute("DELETE FROM outbox WHERE id = ?", (id,))


def postpone(db: sqlite3.Connection, id: int, error: str, until: float) -> None:
    db.execute("UPDATE outbox SET state = 'queued', error = ?, due = ? WHERE id = ?", (error, until, id))


def give_up(db: sqlite3.Connection, id: int, error: str) -> None:
    db.execute(
        "UPDATE outbox SET state = 'failed', error = ?, finished_at = ? WHERE id = ?", (error, _stamp(), id)
    )


def couriers(db: sqlite3.Connection) -> list[str]:
    """Those that have claimed a job and not yet said how it went."""
    return [name for (name,) in db.execute("SELECT DISTINCT courier FROM outbox WHERE state = 'running'")]


def take_back(db: sqlite3.Connection, courier: str) -> None:
    db.execute(
        "UPDATE outbox SET state = 'queued', due = 0 WHERE state = 'running' AND courier = ?", (courier,)
    )


def make_all_due(db: sqlite3.Connection) -> None:
    db.execute("UPDATE outbox SET due = 0 WHERE state = 'queued' AND due > 0")


def _once_allowed(db: sqlite3.Connection, call_id: str, after_call: bool) -> State:
    in_progress = "SELECT 1 FROM calls WHERE id = ? AND outcome IS NULL"
    return "waiting" if after_call and db.execute(in_progress, (call_id,)).fetchone() else "queued"


def _close(db: sqlite3.Connection, id: int, state: State) -> None:
    """The caller's words go at once. The key stays a while."""
    db.execute(
        "UPDATE outbox SET state = ?, payload = '{}', error = NULL, finished_at = ? WHERE id = ?",
        (state, _stamp(), id),
    )


def _select(db: sqlite3.Connection, where: str, *values: Any, limit: int = -1) -> list[Job]:
    rows = db.execute(f"SELECT * FROM outbox WHERE {where} ORDER BY +id LIMIT ?", (*values, limit))
    return [_job(row) for row in rows]


def _count(db: sqlite3.Connection, where: str, most: int) -> int:
    [count] = db.execute(
        f"SELECT count(*) FROM (SELECT 1 FROM outbox WHERE {where} LIMIT ?)", (most,)
    ).fetchone()
    return int(count)


def _job(row: sqlite3.Row | Mapping[str, Any]) -> Job:
    fields = {name: row[name] for name in Job.__dataclass_fields__}
    return Job(**fields | {"payload": json.loads(row["payload"])})


def _stamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
