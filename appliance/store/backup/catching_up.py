"""Checks an unpacked database, and tells it what has happened since it was backed up."""

import contextlib
import json
import sqlite3
from pathlib import Path
from typing import NamedTuple

from appliance.errors import BadInputError, DeskbellError
from appliance.store import database, erasure, outbox, recordings
from appliance.store.backup import archive
from appliance.store.backup.snapshot import check_database

# These repeat under the same Message-ID or webhook-id, and a second copy is better than none.
SAFE_TO_REPEAT = ("mail", "webhook")
MAY_HAVE_RUN = "it was waiting when the backup was made, and may have run since"


class _Since(NamedTuple):
    """What the database that is being replaced knows."""

    finished_keys: list[str]
    last_ids: dict[str, int]  # by table


def catch_up(unpacked: Path, sound: Path, data: Path, name: str) -> list[str]:
    """Returns what the owner should know."""
    if erased := erasure.erased_ids(unpacked) | erasure.erased_ids(data):
        erasure.note_erased(unpacked, erased)
    for path in sound.glob("*"):
        if recordings.call_of(path) in erased:
            path.unlink()
    since, notes = _read_the_present(data), []
    if (unpacked / database.FILE_NAME).exists():
        _check(unpacked / database.FILE_NAME, name)
        with contextlib.closing(database.connect_to_write(unpacked)) as db:
            if count := erasure.erase_again(db, erased):
                erasure.wipe(db)
                notes.append(f"Calls and bookings that were erased since, and stay erased: {count}.")
            with db:
                db.execute("DELETE FROM sessions")  # Some have been ended since.
                _pass_over_used_ids(db, since.last_ids)
                if count := _stop_repeats(db, since.finished_keys):
                    notes.append(f"Jobs that may have run since, and wait in `deskbell inbox`: {count}.")
    for lock in unpacked.glob("*.lock"):
        lock.unlink()
    return notes


def _check(path: Path, name: str) -> None:
    try:
        with contextlib.closing(sqlite3.connect(path)) as db:
            [(version,)] = db.execute("PRAGMA user_version")
            if version > len(database.MIGRATIONS):
                raise BadInputError(
                    f"{name} was made by a newer deskbell (database format {version}). Upgrade this one."
                )
            check_database(db)
    except sqlite3.Error as error:
        raise archive.damaged(name, f"{path.name}: {error}") from None


def _read_the_present(data: Path) -> _Since:
    """A database that is missing or damaged knows nothing."""
    path = data / database.FILE_NAME
    try:
        with contextlib.closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)) as db:
            finished = db.execute("SELECT key FROM outbox WHERE state IN ('done', 'denied')").fetchall()
            last_ids = dict(db.execute("SELECT name, seq FROM sqlite_sequence").fetchall())
    except sqlite3.Error:
        return _Since([], {})
    if Path(f"{path}-shm").exists():  # The last to close the database removes it.
        raise DeskbellError(f"Another program, such as `deskbell chat`, has {path} open. End it first.")
    return _Since([key for (key,) in finished], last_ids)


def _pass_over_used_ids(db: sqlite3.Connection, last_ids: dict[str, int]) -> None:
    """People approve jobs and revoke tokens by id, so none is given out twice."""
    for table, last in last_ids.items():
        own = db.execute("DELETE FROM sqlite_sequence WHERE name = ? RETURNING seq", (table,)).fetchall()
        db.execute(
            "INSERT INTO sqlite_sequence VALUES (?, ?)", (table, max([last, *(seq for (seq,) in own)]))
        )


def _stop_repeats(db: sqlite3.Connection, finished_keys: list[str]) -> int:
    """A tool may charge a card or send a text, so a person decides whether it runs. Returns how many wait."""
    among = "IN (SELECT value FROM json_each(?))"
    done = db.execute(f"SELECT id FROM outbox WHERE key {among}", (json.dumps(finished_keys),)).fetchall()
    for (id,) in done:
        outbox.finish(db, id)
    doubtful = db.execute(
        f"SELECT id FROM outbox WHERE state IN ('waiting', 'queued', 'running') AND kind NOT {among}",
        (json.dumps(SAFE_TO_REPEAT),),
    ).fetchall()
    for (id,) in doubtful:
        outbox.give_up(db, id, MAY_HAVE_RUN)
    return len(doubtful)
