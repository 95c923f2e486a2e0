"""Runs a store's transactions, and carries on through a disk that is full or read-only."""

import logging
import sqlite3
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from appliance.errors import DeskbellError
from appliance.store import database, room

log = logging.getLogger(__name__)

RETRY_S = 1.0
MOST_OWED = 20_000  # notes, of which a call makes a few dozen. Beyond it the oldest are dropped.
BYTES_PER_NOTE = 1000

Note = Callable[[sqlite3.Connection], None]


class Scribe:
    """For one thread. While the disk is at fault, transactions fail at once, and notes wait in memory."""

    def __init__(self, data: Path) -> None:
        self.fault: str | None = None
        self._data = data
        self._db: sqlite3.Connection | None = None
        self._owed: deque[Note] = deque(maxlen=MOST_OWED)
        self._retry_at = 0.0
        try:
            self._db = database.connect_to_write(data)
        except DeskbellError:
            if not (cause := room.trouble(data)):
                raise
        else:
            cause = room.trouble(data)
        if cause:
            self._fail(cause)

    def transact[Result](self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        if self.fault and time.monotonic() >= self._retry_at:
            self._try_again()
        if not self._db:
            raise _refusal(self.fault)
        try:
            with self._db as db:
                db.execute("BEGIN IMMEDIATE")
                return work(db)
        except sqlite3.Error as error:
            if room.is_the_disks(error):
                self._fail(room.trouble(self._data) or str(error))
            else:
                log.error("Cannot write to the call records: %s", error)
            raise

    def note(self, work: Note) -> None:
        try:
            self.transact(work)
        except sqlite3.Error:
            if self.fault:
                self._owed.append(work)
            raise

    def close(self) -> None:
        if self.fault:
            self._try_again()
        if self._db:
            self._db.close()

    def _fail(self, cause: str) -> None:
        if not self.fault:
            log.error(
                "Cannot write to %s: %s. Calls are answered, but nothing is booked, and a message is taken"
                " only if it can be sent on at once.",
                self._data,
                cause,
            )
        if self._db:  # One that was opened on a read-only disk would stay read-only.
            self._db.close()
        self.fault, self._db, self._retry_at = cause, None, time.monotonic() + RETRY_S

    def _try_again(self) -> None:
        if cause := room.trouble(self._data, room.LEAST_BYTES + BYTES_PER_NOTE * len(self._owed)):
            self._fail(cause)
            return
        try:
            self._db = database.connect_to_write(self._data)
            with self._db as db:
                db.execute("BEGIN IMMEDIATE")
                for work in self._owed:
                    _make_up(work, db)
        except (sqlite3.Error, DeskbellError) as error:
            self._fail(str(error))
            return
        self._owed.clear()
        self.fault = None
        log.info("%s can be written to again", self._data)


def _make_up(work: Note, db: sqlite3.Connection) -> None:
    """One that is at fault itself, as when its call was among the dropped, must not hold up the rest."""
    try:
        work(db)
    except Exception as error:
        if room.is_the_disks(error):
            raise
        log.warning("Part of a call's record is dropped: %s", type(error).__name__)


def _refusal(cause: str | None) -> sqlite3.Error:
    error = sqlite3.OperationalError(cause or "the store is closed")
    error.sqlite_errorcode = sqlite3.SQLITE_READONLY
    return error
