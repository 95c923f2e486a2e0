"""Deletes calls, and erases all that the box knows of one caller."""

import contextlib
import json
import sqlite3
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from appliance.errors import DeskbellError
from appliance.language.digits import e164
from appliance.store import database, reader
from appliance.store.backup import layout
from appliance.store.private_files import write_private
from appliance.store.recordings import name_for

ERASED_NAME = "Erased"
BATCH = 25  # calls to a transaction, so that a live call's writes get their turn

# What a restore has set aside, and the playground's calendar.
_OTHER_STORES = (f"{layout.ASIDE}-*", "scratch-calendar")
_AMONG = "IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Traces:
    calls: list[sqlite3.Row]  # newest first
    messages: int
    bookings: list[str]  # their uids
    caller: str
    country: str


def traces_of(db: sqlite3.Connection, caller: str, country: str) -> Traces:
    """The calls from or to a number, and those in which it was given for a message or a booking."""
    number = e164(caller, country) or caller
    phones = db.execute("SELECT phone FROM messages UNION SELECT phone FROM bookings").fetchall()
    alike = (phone for (phone,) in phones if phone and phone.endswith(number[-1:]))
    spellings = json.dumps([caller, number, *(each for each in alike if e164(each, country) == number)])
    calls = db.execute(
        f"SELECT * FROM calls WHERE iif(direction = 'outbound', dialled, caller) {_AMONG}"
        f" OR id IN (SELECT call_id FROM messages WHERE phone {_AMONG})"
        f" OR id IN (SELECT call_id FROM bookings WHERE phone {_AMONG})"
        f" OR id IN (SELECT cancel_call_id FROM bookings WHERE phone {_AMONG}) ORDER BY place DESC",
        [spellings] * 4,
    ).fetchall()
    ids = json.dumps([call["id"] for call in calls])
    [messages] = db.execute(f"SELECT count(*) FROM messages WHERE call_id {_AMONG}", (ids,)).fetchone()
    uids = db.execute(
        f"SELECT DISTINCT uid FROM bookings WHERE phone {_AMONG} OR call_id {_AMONG}", (spellings, ids)
    )
    return Traces(calls, messages, [uid for (uid,) in uids], caller, country)


def erase(db: sqlite3.Connection, traces: Traces) -> None:
    """A booking keeps its time, so that nobody else is given it. The erasure is complete after `wipe`."""
    data = database.folder_of(db)
    _refuse_those_in_progress(db, traces.calls)
    _erase_and_note(db, traces, data)
    layout.clear_leftovers(data)
    others = (each.parent for name in _OTHER_STORES for each in data.glob(f"{name}/{database.FILE_NAME}"))
    if failed := [str(other) for other in sorted(others) if not _erase_in_another(other, traces, data)]:
        raise DeskbellError(
            f"The caller is erased, but for {' and '.join(failed)}, whose database cannot be changed."
            " Delete that folder."
        )


def erase_and_wipe(db: sqlite3.Connection, traces: Traces) -> None:
    """A daemon that runs sees to the wipe, between calls."""
    try:
        erase(db, traces)
    finally:
        if is_wipe_due(db) and not database.daemon_runs(database.folder_of(db)):
            wipe(db)


def erase_again(db: sqlite3.Connection, ids: Collection[str]) -> int:
    """For a database from before these calls and bookings were erased. Returns how many it had."""
    wanted = json.dumps(list(ids))
    calls = db.execute(f"SELECT * FROM calls WHERE id {_AMONG}", (wanted,)).fetchall()
    named = db.execute(
        f"SELECT DISTINCT uid FROM bookings WHERE uid {_AMONG} AND name != ?", (wanted, ERASED_NAME)
    )
    uids = [uid for (uid,) in named]
    _erase(db, calls, uids)
    return len(calls) + len(uids)


def erased_ids(data: Path) -> set[str]:
    """Of calls and bookings. They are random, whereas a phone number can be worked out from its hash."""
    try:
        return set((data / layout.ERASED_FILE).read_text(errors="replace").split())
    except FileNotFoundError:
        return set()


def note_erased(data: Path, ids: Collection[str]) -> None:
    """In a file of its own, since a damaged database is the usual reason for a restore."""
    with FileLock(database.private_file(data, "erased.lock")):
        lines = "".join(f"{each}\n" for each in sorted({*erased_ids(data), *ids}))
        write_private(data, layout.ERASED_FILE, lines.encode())


def delete(db: sqlite3.Connection, calls: Sequence[sqlite3.Row]) -> None:
    """With their transcripts, messages, jobs and recordings."""
    _refuse_those_in_progress(db, calls)
    data = database.folder_of(db)
    for start in range(0, len(calls), BATCH):
        began, batch = time.monotonic(), calls[start : start + BATCH]
        for call in batch:  # By its name, since a daemon may have died before it noted the file.
            (data / name_for(call["id"], datetime.fromisoformat(call["started_at"]))).unlink(missing_ok=True)
        with db:
            db.execute(f"DELETE FROM calls WHERE id {_AMONG}", (json.dumps([call["id"] for call in batch]),))
        if len(batch) == BATCH:
            time.sleep(time.monotonic() - began)  # SQLite has no queue: a writer that waits must find a gap.


def is_wipe_due(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM unwiped").fetchall())


def wipe(db: sqlite3.Connection) -> bool:
    """Writes the database afresh, while nobody else can write. False if a reader kept the old one in use.

    A deletion alone leaves words in the index until its segments merge, copies of rows in the unused parts
    of pages that were once split, and whole pages in the write-ahead log.
    """
    [(last,)] = db.execute("SELECT max(id) FROM unwiped")
    with db:
        db.execute("INSERT INTO call_index (call_index) VALUES ('rebuild')")
    db.execute("VACUUM")
    db.execute("PRAGMA busy_timeout = 1000").close()  # Writers wait for as long as the checkpoint does.
    try:
        [(is_still_read, _, _)] = db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        db.execute(f"PRAGMA busy_timeout = {database.PATIENCE_S * 1000}").close()
    if not is_still_read:
        with db:
            db.execute("DELETE FROM unwiped WHERE id <= ?", (last,))
    return not is_still_read


def _erase_in_another(folder: Path, traces: Traces, data: Path) -> bool:
    with (
        contextlib.suppress(sqlite3.Error, DeskbellError),
        contextlib.closing(database.connect(folder)) as db,
    ):
        _erase_and_note(db, traces_of(db, traces.caller, traces.country), data)
        return not is_wipe_due(db) or wipe(db)
    return False


def _erase_and_note(db: sqlite3.Connection, traces: Traces, data: Path) -> None:
    if ids := [*(call["id"] for call in traces.calls), *traces.bookings]:
        note_erased(data, ids)
    _erase(db, traces.calls, traces.bookings)


def _erase(db: sqlite3.Connection, calls: Sequence[sqlite3.Row], uids: Sequence[str]) -> None:
    """A wipe is made due first, in case this is killed, and last, in case one has run meanwhile."""
    if not (calls or uids):
        return
    _make_a_wipe_due(db)
    try:
        delete(db, calls)
        with db:
            db.execute(
                "UPDATE bookings SET name = ?, phone = NULL, email = NULL, version = version + 1"
                f" WHERE uid {_AMONG}",
                (ERASED_NAME, json.dumps(uids)),
            )
    finally:
        _make_a_wipe_due(db)


def _make_a_wipe_due(db: sqlite3.Connection) -> None:
    with db:
        db.execute("INSERT INTO unwiped DEFAULT VALUES")


def _refuse_those_in_progress(db: sqlite3.Connection, calls: Sequence[sqlite3.Row]) -> None:
    """Their next turn would bring the record back."""
    if any(call["channel"] in database.DAEMON_CHANNELS and not reader.outcome_of(db, call) for call in calls):
        raise DeskbellError("The caller is still on the line. Try again when the call has ended.")
