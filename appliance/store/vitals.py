"""Judges the disk and the outbox, for the doctor and the alerts alike. Nothing here reads the wall clock."""

import contextlib
import os
import sqlite3
import time
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from appliance.store import database, room

GB = 10**9
SPARE_SHARE, SPARE_BYTES = 0.1, 2 * GB  # A disk is filling below the lesser of these.
SPARE_SHARE_OF_FILES = 0.02
MARGIN = 1.25  # so that a disk which hovers at the limit has one trouble, and not many
STUCK_AFTER_ATTEMPTS = 8  # The courier's pauses before the eighth come to ten minutes.
STUCK_AFTER_S = 600

Kind = Literal["trunk", "engine", "calls", "office", "clock", "disk", "records", "outbox", "given_up"]

_LANES = """
    SELECT kind, destination, count(*) AS jobs, sum(state = 'running') AS running,
        sum(state = 'queued' AND due < :now - 60) AS overdue,
        max(iif(attempts >= :attempts OR due > :now + :long, error, NULL)) AS lasting, max(error) AS error
    FROM outbox WHERE state IN ('queued', 'running') GROUP BY kind, destination
"""
_GIVEN_UP = """
    SELECT kind, destination, count(*) AS jobs, max(id), error
    FROM outbox WHERE state = 'failed' GROUP BY kind, destination
"""


class Reading(NamedTuple):
    kind: Kind
    subject: str  # which trunk, engine or part of the outbox
    fault: str | None  # None while it is well

    @property
    def key(self) -> str:
        return f"{self.kind} {self.subject}".strip()


def nearest_folder(data: Path) -> Path:
    """The data folder, or where it will be made."""
    return next(each for each in (data.absolute(), *data.absolute().parents) if os.path.lexists(each))


def disk(data: Path, troubled: Collection[str] = ()) -> Reading:
    """`troubled` has the keys of what was in trouble before, which takes more to count as well."""
    folder = nearest_folder(data)
    try:
        return Reading("disk", "", _disk_fault(folder, MARGIN if "disk" in troubled else 1))
    except OSError as error:
        return Reading("disk", "", f"{folder} cannot be used: {error.strerror}")


def _disk_fault(folder: Path, margin: float) -> str | None:
    if cause := room.trouble(folder):
        return f"nothing can be written in {folder}: {cause}"
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        return f"{folder} is not a folder that this user may write to"
    space = os.statvfs(folder)
    free, size = space.f_bavail * space.f_frsize, space.f_blocks * space.f_frsize
    if free < margin * min(SPARE_SHARE * size, SPARE_BYTES):
        return f"only {in_units(free)} of {in_units(size)} is free in {folder}"
    if space.f_favail < margin * SPARE_SHARE_OF_FILES * space.f_files:
        return f"there is room for only {space.f_favail:,} more files in {folder}"
    return None


def records(data: Path, troubled: Collection[str] = ()) -> list[Reading]:
    """Whether the database can be read, and then the outbox's troubles. It writes and migrates nothing."""
    path = (data / database.FILE_NAME).absolute()
    try:
        with contextlib.closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
            db.row_factory = sqlite3.Row
            has_outbox = db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'outbox'").fetchone()
            return [Reading("records", "", None), *(_outbox(db, troubled) if has_outbox else ())]
    except sqlite3.Error as error:
        return [Reading("records", "", f"{path}: {error}")]


def _outbox(db: sqlite3.Connection, troubled: Collection[str]) -> Iterator[Reading]:
    limits = {"now": time.monotonic(), "attempts": STUCK_AFTER_ATTEMPTS, "long": STUCK_AFTER_S}
    for lane in db.execute(_LANES, limits):
        well = Reading("outbox", _name(lane), None)
        # A retry by hand starts the count of attempts again, and mends nothing yet.
        error = lane["lasting"] or (well.key in troubled and lane["error"])
        if cause := error or (lane["overdue"] and not lane["running"] and "nothing is sending them"):
            yield well._replace(fault=f"jobs waiting: {lane['jobs']:,}; {cause}")
    for lane in db.execute(_GIVEN_UP):
        yield Reading("given_up", _name(lane), f"jobs given up: {lane['jobs']:,}; {lane['error']}")


def _name(lane: sqlite3.Row) -> str:
    return f"{lane['kind']} {lane['destination']}".strip()


def in_units(size: int) -> str:
    return f"{size / GB:,.1f} GB" if size >= GB else f"{size / 10**6:.0f} MB"
