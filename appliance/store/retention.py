"""Deletes what has been kept for long enough. `now` is always a count: see ages.py."""

import json
import sqlite3
import time
from dataclasses import dataclass

from appliance.store import bookings, database, erasure, outbox, recordings
from appliance.store.ages import DAY_S

_AMONG = "IN (SELECT value FROM json_each(?))"
_STRAY = "recording"  # the kind, in `ages`, of one whose call has no record


@dataclass(frozen=True)
class _Rows:
    """In SQL. A row whose `name` changes starts to age again."""

    table: str
    name: str
    ages_if: str = "true"
    ages_after_s: str = "0"


# Both of a booking's times were read from one clock, so their difference holds even if it was wrong.
_BOOKINGS = _Rows("bookings", "key || ' ' || end", ages_after_s="max(0, end - updated)")
_JOBS = _Rows("outbox", "id || ' ' || finished_at", ages_if="finished_at IS NOT NULL")


def note_what_is_new(db: sqlite3.Connection, now: float) -> None:
    """In the caller's transaction. It ignores the limits, so one that is set later applies at once."""
    db.execute("UPDATE calls SET ages_from = ? WHERE ages_from IS NULL", (now,))
    for rows in (_BOOKINGS, _JOBS):
        found = (
            f"SELECT {rows.name} AS name, {rows.ages_after_s} AS wait FROM {rows.table} WHERE {rows.ages_if}"
        )
        db.execute(f"INSERT OR IGNORE INTO ages SELECT ?, name, ? + wait FROM ({found})", (rows.table, now))
        db.execute(
            f"DELETE FROM ages WHERE kind = ? AND name NOT IN (SELECT name FROM ({found}))", (rows.table,)
        )


def delete_recordings(db: sqlite3.Connection, now: float, days: int) -> None:
    """The files first, since a full disk may take no other change."""
    data, limit, strays = database.folder_of(db), now - days * DAY_S, []
    for path in recordings.stored(data):
        found = (
            db.execute("SELECT ages_from FROM calls WHERE id = ?", (recordings.call_of(path),)).fetchone()
            or db.execute(
                "SELECT ages_from FROM ages WHERE kind = ? AND name = ?", (_STRAY, path.name)
            ).fetchone()
        )
        if not found:
            strays.append((_STRAY, path.name, now))
        elif found[0] is not None and found[0] <= limit:
            path.unlink(missing_ok=True)
    with db:
        db.execute(
            "UPDATE calls SET recording = NULL WHERE recording IS NOT NULL AND ages_from <= ?", (limit,)
        )
        db.execute("DELETE FROM ages WHERE kind = ? AND ages_from <= ?", (_STRAY, limit))
        db.executemany("INSERT INTO ages VALUES (?, ?, ?)", strays)


def delete_some_calls(db: sqlite3.Connection, now: float, days: int) -> bool:
    """One batch, oldest first, with their messages, questions and jobs. False once there is none."""
    calls = db.execute(
        f"SELECT * FROM calls WHERE ages_from <= ? AND (outcome IS NOT NULL OR channel NOT {_AMONG})"
        " ORDER BY ages_from LIMIT ?",
        (now - days * DAY_S, json.dumps(database.DAEMON_CHANNELS), erasure.BATCH),
    ).fetchall()
    erasure.delete(db, calls)
    return bool(calls)


def delete_bookings(db: sqlite3.Connection, now: float, days: int) -> None:
    """Counted from their end, and never while their code is good. The clock must agree that they are past."""
    kept_s = max(days * DAY_S, bookings.CODE_KEPT_S)
    _delete(db, _BOOKINGS, now - kept_s, f"end < {int(time.time())}")


def delete_jobs(db: sqlite3.Connection, now: float) -> None:
    _delete(db, _JOBS, now - outbox.KEYS_KEPT.total_seconds(), "state != 'failed'")
    _delete(db, _JOBS, now - outbox.FAILURES_KEPT.total_seconds(), "state = 'failed'")


def _delete(db: sqlite3.Connection, rows: _Rows, limit: float, condition: str) -> None:
    with db:
        db.execute(
            f"DELETE FROM {rows.table} WHERE {condition}"
            f" AND {rows.name} IN (SELECT name FROM ages WHERE kind = ? AND ages_from <= ?)",
            (rows.table, limit),
        )
