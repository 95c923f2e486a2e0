"""Opens the data folder's database, and brings its schema up to date.

The schema's version is the number of files in migrations/ that have been applied. A released file is
never changed: a change to the schema is a new file.
"""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from appliance.errors import DeskbellError
from appliance.store import room
from appliance.store.folder_lock import FolderLock

FILE_NAME = "deskbell.db"
MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
DAEMON_CHANNELS = ("sip", "widget", "playground")  # Calls on the others belong to a command in a terminal.
PATIENCE_S = 60  # for another writer. The longest is the wipe after an erasure, which copies the whole file.


def private_file(data: Path, name: str) -> Path:
    """A file in the data folder that only the box's user can read. SQLite's side files copy its mode."""
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (data / name).exists():
            (data / name).touch(mode=0o600)
    except OSError as error:
        raise DeskbellError(
            f"Cannot write to {data}: {error.strerror}. Name another folder with --data."
        ) from error
    return data / name


@contextlib.contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if room.is_the_disks(error) and (cause := room.trouble(path.parent)):
            raise DeskbellError(f"Cannot write to {path}: {cause}.") from error
        raise DeskbellError(
            f"{path}: {error}. Check the disk and the file's owner, or move the file away to start a new one."
        ) from error
    except OSError as error:
        raise DeskbellError(f"Cannot use {path}: {error.strerror}.") from error


def connect(data: Path) -> sqlite3.Connection:
    """Where the disk is full or read-only, it may be one that can only read."""
    path = data / FILE_NAME
    try:
        return connect_to_write(data)
    except DeskbellError:
        if not (path.exists() and room.trouble(data)):
            raise
        with explained(path):
            db = connect_to_read(path)
            db.row_factory = sqlite3.Row
            if db.execute("PRAGMA user_version").fetchone()[0] == len(MIGRATIONS):
                return db
        db.close()
        raise


def connect_to_write(data: Path) -> sqlite3.Connection:
    path = private_file(data, FILE_NAME)
    # Two first runs would otherwise both find the database empty.
    with explained(path), FileLock(data / "migration.lock"), contextlib.ExitStack() as on_failure:
        db = sqlite3.connect(path, timeout=PATIENCE_S, check_same_thread=False)
        on_failure.callback(db.close)
        db.row_factory = sqlite3.Row
        _migrate(db, path)
        # FULL, so that what a caller heard confirmed survives a power cut.
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
        db.execute("PRAGMA secure_delete = ON").close()
        db.execute("PRAGMA user_version").close()  # opens the log, which the disk may refuse
        on_failure.pop_all()
    return db


def connect_to_read(path: Path) -> sqlite3.Connection:
    """For a disk that nobody can write to: it takes no locks, and makes no side files.

    `immutable` would pass over a write-ahead log, which holds the last commits before a power cut.
    """
    options = "mode=ro&vfs=unix-none" if Path(f"{path}-wal").exists() else "immutable=1"
    db = sqlite3.connect(f"{path.absolute().as_uri()}?{options}", uri=True, check_same_thread=False)
    db.execute("PRAGMA locking_mode = EXCLUSIVE").close()  # keeps the log's index in memory
    return db


def in_memory() -> sqlite3.Connection:
    """An empty one."""
    db = sqlite3.connect(":memory:")
    db.row_factory = sqlite3.Row
    _migrate(db, Path())
    return db


def _migrate(db: sqlite3.Connection, path: Path) -> None:
    [version] = db.execute("PRAGMA user_version").fetchone()
    if version > len(MIGRATIONS):
        raise DeskbellError(f"{path} was written by a newer deskbell (format {version}). Upgrade this one.")
    for number, script in enumerate(MIGRATIONS[version:], start=version + 1):
        with db:  # rolls back a script that fails half way
            db.executescript(f"BEGIN; {script.read_text()}; PRAGMA user_version = {number}; COMMIT")


def daemon_lock(data: Path) -> FolderLock:
    """Held by the one daemon that answers calls into this folder."""
    return FolderLock(data)


def daemon_runs(data: Path) -> bool:
    try:
        with daemon_lock(data).acquire(blocking=False):
            return False
    except Timeout:
        return True


def folder_of(db: sqlite3.Connection) -> Path:
    return Path(db.execute("PRAGMA database_list").fetchone()["file"]).parent
